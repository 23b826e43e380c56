//! Holds a map to the workspace, with no model.

use std::collections::HashMap;

use aeromd_core::{Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;

use crate::anchors::{Anchor, Content, Hashes};
use crate::cited::{self, File, Files};
use crate::tree::{Placed, Tree, check_size};
use crate::{
    Check, Codemap, CodemapError, Confidence, Evidence, Location, Report, Step, Trace, TraceStatus,
    diagram, prose,
};

/// Recomputes each trace's confidence, whatever the map claims. A trace is verified only if it has
/// locations and every one lies in a discovered file; none is dropped.
///
/// It refuses traces that share an id or are their own ancestors. For a map that has been saved,
/// [`Library::verify`](crate::Library::verify) also finds what has changed since.
///
/// # Errors
/// If the traces are no tree or are too many, or the task is stopped.
pub fn verify(snapshot: &Snapshot, map: Codemap, task: &Task) -> Result<Report, CodemapError> {
    against(snapshot, as_claimed(map)?, &[], task)
}

/// A map from outside, without the grades that it gives itself.
pub(crate) fn as_claimed(mut map: Codemap) -> Result<Codemap, CodemapError> {
    check_size(&map)?;
    if let Some(fault) = Tree::new(&map.traces).faults.first() {
        return Err(CodemapError::Invalid(format!(
            "is no tree: {fault}; mend its ids and `children`"
        )));
    }
    map.traces.iter_mut().for_each(|trace| trace.confidence = None);
    Ok(map)
}

/// Verifies a map whose lines once said what `anchors` remember.
pub(crate) fn against(
    snapshot: &Snapshot,
    mut map: Codemap,
    anchors: &[Anchor],
    task: &Task,
) -> Result<Report, CodemapError> {
    check_size(&map)?;
    let Tree { order, faults: mut warnings } = Tree::new(&map.traces);
    let remembered = anchors.iter().map(|it| (&it.location, it.content.as_ref())).collect();
    let files = Files::new(snapshot, task);
    let mut checker = Checker { files, remembered, hashes: HashMap::new(), anchors: Vec::new() };

    let mut steps = Vec::new();
    for Placed { trace: place, parent, label } in order {
        task.check()?;
        task.report("verify", steps.len(), Some(map.traces.len()));
        let parent = parent.map(|parent| map.traces[parent].id.clone());
        let trace = &mut map.traces[place];
        let checks: Vec<_> = trace.locations.iter_mut().map(|it| checker.check(it)).collect();
        let standing = checks.iter().map(Check::standing).max().unwrap_or(TraceStatus::Unverified);
        trace.confidence = Some(confidence(&mut checker.files, trace, standing));
        let (id, confirmed, drift) = (trace.id.clone(), Vec::new(), Vec::new());
        steps.push(Step { id, label, parent, standing, checks, confirmed, drift, place });
    }

    warnings.extend(unknown_ids(&map));
    warnings.extend(steps.is_empty().then(|| "the map has no traces".into()));
    let graph = SymbolGraph::new(snapshot);
    for step in &mut steps {
        step.confirmed = diagram::confirmed(&graph, &map, &map.traces[step.place], task);
    }
    let (supported_edges, unsupported): (Vec<_>, _) = map.edges.iter().cloned().partition(|edge| {
        diagram::is_confirmed(&steps, edge) || diagram::is_supported(&mut checker.files, &map, edge)
    });
    let undrawn = |edge: crate::Edge| {
        format!(
            "no arrow is drawn from `{}` to `{}`, since their lines show none",
            edge.from, edge.to
        )
    };
    warnings.extend(unsupported.into_iter().map(undrawn));
    task.check()?;
    let diagram = diagram::draw(&map, &steps, &supported_edges);
    Ok(Report { codemap: map, steps, diagram, warnings, supported_edges, anchors: checker.anchors })
}

struct Checker<'a> {
    files: Files<'a>,
    remembered: HashMap<&'a Location, Option<&'a Content>>,
    hashes: HashMap<WorkspacePath, Hashes>,
    /// What to remember if the map is saved now.
    anchors: Vec<Anchor>,
}

impl Checker<'_> {
    fn check(&mut self, location: &mut Location) -> Check {
        let invalid = |reason| (Check::Invalid { reason }, None);
        let (check, content) =
            match (self.remembered.get(location).copied(), self.files.get(&location.file)) {
                (Some(Some(content)), _) => (self.follow(location, content), Some(content.clone())),
                (_, Err(error)) => invalid(error.to_string()),
                (_, Ok(file)) if !file.has(location.lines()) => invalid(format!(
                    "`{}` has {} lines; cite some of those, the first before the last",
                    location.file,
                    file.line_count()
                )),
                (Some(None), _) => {
                    invalid("these lines did not exist when the map was saved".into())
                }
                (None, Ok(file)) => {
                    (Check::Found, Some(self.hashes(&file).content(location.lines())))
                }
            };
        self.anchors.push(Anchor { location: location.clone(), content });
        check
    }

    /// Looks for remembered lines in their file or, if that has gone, in the files of its name.
    fn follow(&mut self, location: &mut Location, content: &Content) -> Check {
        const MOST_NAMESAKES: usize = 50;
        let own = self.files.get(&location.file);
        let is_own_file = own.is_ok();
        let homes = own.map(|file| vec![file]).unwrap_or_else(|_| {
            let name = location.file.rsplit('/').next();
            let namesakes =
                self.files.snapshot.files().into_iter().filter(|it| Some(it.name()) == name);
            namesakes
                .take(MOST_NAMESAKES)
                .filter_map(|it| self.files.get(it.as_str()).ok())
                .collect()
        });
        let found = homes.iter().filter_map(|file| {
            let lines = self.hashes(file).find(location.lines(), content, is_own_file)?;
            Some(Location::new(cited::spelled(&file.path), lines.start_line, lines.end_line))
        });
        match <[Location; 1]>::try_from(Vec::from_iter(found)) {
            Ok([now]) if now == *location => Check::Found,
            Ok([now]) => Check::Moved { from: std::mem::replace(location, now) },
            Err(_) => Check::Stale,
        }
    }

    fn hashes(&mut self, file: &File) -> &Hashes {
        self.hashes.entry(file.path.clone()).or_insert_with(|| Hashes::new(file))
    }
}

fn confidence(files: &mut Files<'_>, trace: &Trace, standing: TraceStatus) -> Confidence {
    let title = trace.title.to_lowercase();
    let is_named = |name: &str| {
        cited::names(&title, &name.to_lowercase()) || cited::names(&trace.summary, name)
    };
    let names_a_symbol = |it: &Location| files.symbols_at(it).iter().any(|it| is_named(&it.name));
    let location_evidence = match standing {
        TraceStatus::Verified if trace.locations.iter().any(names_a_symbol) => Evidence::Symbol,
        TraceStatus::Verified => Evidence::FileLine,
        _ => Evidence::None,
    };
    let location_verified = standing == TraceStatus::Verified;
    let summary_grounded =
        trace.grounding().filter(|it| location_verified && (0.0..=1.0).contains(it));
    Confidence { location_verified, location_evidence, summary_grounded }
}

fn unknown_ids(map: &Codemap) -> Vec<String> {
    let children = map.traces.iter().flat_map(|it| &it.children).map(String::as_str);
    let mut named: Vec<_> =
        prose::citations(map.overview.as_deref().unwrap_or_default()).chain(children).collect();
    named.sort_unstable();
    named.dedup();
    named.retain(|id| map.traces.iter().all(|it| it.id != *id));
    named
        .iter()
        .map(|id| format!("`{id}` is cited or listed as a child, and no trace has that id"))
        .collect()
}
