//! Holds a map to the workspace, with no model.

use std::collections::{BTreeMap, HashMap};

use aeromd_core::{Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;

use crate::anchors::{Anchor, Content, Hashes};
use crate::cited::{self, File, Files};
use crate::tree::{Placed, Tree, check_size};
use crate::{
    Check, Claim, Codemap, CodemapError, Confidence, Evidence, Location, Report, Step, Trace,
    TraceStatus, diagram, prose,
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
    against(snapshot, as_claimed(map)?, &Memory::default(), task)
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

/// What is known of a map from when it was saved.
#[derive(Default)]
pub(crate) struct Memory {
    /// What its lines said.
    pub(crate) anchors: Vec<Anchor>,
    /// The new path of each file that Git has seen renamed since.
    pub(crate) renamed: BTreeMap<WorkspacePath, WorkspacePath>,
}

/// Verifies a map against the workspace, and against what is remembered of it.
pub(crate) fn against(
    snapshot: &Snapshot,
    mut map: Codemap,
    Memory { anchors, renamed }: &Memory,
    task: &Task,
) -> Result<Report, CodemapError> {
    check_size(&map)?;
    let Tree { order, faults: mut warnings } = Tree::new(&map.traces);
    let remembered = anchors.iter().map(|it| (&it.location, it.content.as_ref())).collect();
    let files = Files::new(snapshot, task);
    let mut checker =
        Checker { files, remembered, renamed, hashes: HashMap::new(), anchors: Vec::new() };

    let mut steps = Vec::new();
    for Placed { trace: place, parent, label } in order {
        task.check()?;
        task.report("verify", steps.len(), Some(map.traces.len()));
        let parent = parent.map(|parent| map.traces[parent].id.clone());
        let trace = &mut map.traces[place];
        let checks: Vec<_> = trace.locations.iter_mut().map(|it| checker.check(it)).collect();
        let standing = checks.iter().map(Check::standing).max().unwrap_or(TraceStatus::Unverified);
        trace.confidence = Some(confidence(&mut checker.files, trace, standing));
        let claim = match standing {
            TraceStatus::Verified => {
                Claim::check(&mut checker.files, &trace.texts(), &trace.locations)
                    .graded(trace.grounding())
            }
            _ => Claim::default(),
        };
        let (id, confirmed, drift) = (trace.id.clone(), Vec::new(), Vec::new());
        steps.push(Step { id, label, parent, standing, claim, checks, confirmed, drift, place });
    }

    warnings.extend(unknown_ids(&map));
    warnings.extend(steps.is_empty().then(|| "the map has no traces".into()));
    let graph = SymbolGraph::new(snapshot);
    for step in &mut steps {
        step.confirmed = diagram::confirmed(&graph, &map, &map.traces[step.place], task);
    }
    task.check()?;
    let (diagram, anchors) = (diagram::draw(&map, &steps), checker.anchors);
    let mut report = Report { codemap: map, steps, overview: None, diagram, warnings, anchors };
    let overview = report.codemap.overview.as_deref().filter(|it| !it.trim().is_empty());
    report.overview =
        overview.map(|it| Claim::check(&mut checker.files, &[it], &report.verified_locations()));
    Ok(report)
}

struct Checker<'a> {
    files: Files<'a>,
    remembered: HashMap<&'a Location, Option<&'a Content>>,
    renamed: &'a BTreeMap<WorkspacePath, WorkspacePath>,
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

    /// Looks for remembered lines in their file, wherever Git has seen it go. If it is lost, they may
    /// be in a file of its name.
    fn follow(&mut self, location: &mut Location, content: &Content) -> Check {
        const MOST_NAMESAKES: usize = 50;
        let old = cited::path_of(self.files.snapshot, &location.file).ok();
        let moved = old.and_then(|it| self.renamed.get(&it));
        let own = self.files.get(moved.map_or(&location.file, |it| it.as_str()));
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
    let ends = map.edges.iter().flat_map(|it| [&*it.from, &*it.to]);
    let mut named: Vec<_> = prose::citations(map.overview.as_deref().unwrap_or_default())
        .chain(children)
        .chain(ends)
        .collect();
    named.sort_unstable();
    named.dedup();
    named.retain(|id| map.traces.iter().all(|it| it.id != *id));
    named
        .iter()
        .map(|id| {
            format!("`{id}` is cited, or is a child or an edge's end, and no trace has that id")
        })
        .collect()
}
