//! What became of the lines of a stale trace, by the commit that its map was saved at.

use aeromd_changes::{Changes, Status};
use aeromd_core::{Git, Task};
use aeromd_graph::Snapshot;
use aeromd_symbols::{Symbol, SymbolGraph};
use serde::Serialize;
use similar::TextDiff;

use crate::anchors::Hashes;
use crate::cited::{Files, listed, spelled};
use crate::{Check, Location, Report, TraceStatus};

const LONGEST_DIFF: usize = 2000;

/// How the declaration around a stale location has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Drift {
    /// The id that it had.
    pub symbol: String,
    /// Its id now, if it has been renamed or moved.
    pub new_symbol: Option<String>,
    /// Its lines now, unless it is gone.
    pub now: Option<Location>,
    /// Its changed lines, each after `-` or `+`.
    pub diff: String,
}

impl Report {
    /// Gives each stale step its [`drift`](crate::Step::drift). That takes the commit that the map was
    /// saved at, and cited lines that were committed then.
    #[must_use]
    pub fn with_drift(mut self, snapshot: &Snapshot, git: &dyn Git, task: &Task) -> Self {
        let commit =
            self.codemap.repo.commit.as_ref().filter(|_| self.count(TraceStatus::Stale) > 0);
        let past = commit.and_then(|commit| snapshot.past(git, commit, task).ok());
        let Some(changes) = past.and_then(|it| Changes::since(&it, snapshot, task).ok()) else {
            return self;
        };
        let earlier = changes.symbol_graph().at(changes.base());
        let mut files = [changes.base(), snapshot].map(|it| Files::new(it, task));
        for step in &mut self.steps {
            let locations = self.codemap.traces[step.place].locations.iter().zip(&step.checks);
            for (location, _) in locations.filter(|it| *it.1 == Check::Stale) {
                let Some(file) =
                    files[0].get(&location.file).ok().filter(|it| it.has(location.lines()))
                else {
                    continue;
                };
                let content = Some(Hashes::new(&file).content(location.lines()));
                let was_committed =
                    self.anchors.iter().any(|it| it.location == *location && it.content == content);
                let symbol = around(&earlier, &file.path, location, task).filter(|_| was_committed);
                step.drift.extend(symbol.map(|it| drift(&it, &changes, &mut files, task)));
            }
        }
        self
    }
}

/// The innermost declaration that holds all of a location, or else the first that is in it.
fn around(
    graph: &SymbolGraph,
    path: &aeromd_core::WorkspacePath,
    location: &Location,
    task: &Task,
) -> Option<Symbol> {
    let symbols = graph.declarations(path, task)?.1;
    let holds = |symbol: &&Symbol| {
        symbol.range.start.line < location.start_line
            && location.end_line <= symbol.range.end.line + 1
    };
    let is_inside = |symbol: &&Symbol| {
        (location.start_line..=location.end_line).contains(&(symbol.range.start.line + 1))
    };
    symbols.iter().rfind(holds).or(symbols.iter().find(is_inside)).cloned()
}

fn drift(
    old: &Symbol,
    changes: &Changes,
    [before, after]: &mut [Files<'_>; 2],
    task: &Task,
) -> Drift {
    let change = changes.symbols().iter().find(|it| it.previous_id.as_ref() == Some(&old.id));
    let is_gone =
        changes.symbols().iter().any(|it| it.symbol.id == old.id && it.status == Status::Removed);
    let unmoved =
        || changes.symbol_graph().find(&old.id, task).ok()?.items.pop().filter(|_| !is_gone);
    let new = change.map(|it| it.symbol.clone()).or_else(unmoved);

    let place = |symbol: &Symbol| {
        Location::new(spelled(&symbol.path), symbol.range.start.line + 1, symbol.range.end.line + 1)
    };
    let text = |files: &mut Files<'_>, location: &Location| {
        let file = files.get(&location.file).ok()?;
        Some(file.lines(location.lines()).flat_map(|(_, line)| [line, "\n"]).collect::<String>())
    };
    let now = new.as_ref().map(place);
    let [old_text, new_text] =
        [text(before, &place(old)), now.as_ref().and_then(|it| text(after, it))]
            .map(Option::unwrap_or_default);
    let diff = TextDiff::from_lines(&old_text, &new_text);
    let changed = diff.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal);
    Drift {
        symbol: old.id.to_string(),
        new_symbol: change.map(|it| it.symbol.id.to_string()),
        diff: listed(
            changed.map(|it| format!("{}{}", it.tag(), it.value().trim_end())),
            LONGEST_DIFF,
        ),
        now,
    }
}
