//! Repairs of the problems that a check finds: those that are certain, and those that a person picks.

mod anchors;
mod history;
mod paths;
mod quick;

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Git, Scope, Task, WorkspacePath};
use aeromd_graph::{CheckOptions, Problem, ProblemCode, Snapshot};
use history::History;
pub use quick::{QuickFix, quick_fixes};

use crate::text::Edits;
use crate::{Draft, IdeError, Preview};

/// Some references of each file, by their places in its list.
type Chosen = BTreeMap<WorkspacePath, BTreeSet<usize>>;

/// Plans the repairs of `problems` that need no choice, if there are any. It never picks between two
/// targets, and once the plan is applied there is nothing left for a second one.
///
/// | Problem | Is repaired if |
/// |---|---|
/// | `missing`, `ambiguous` | Git saw the file or its target move, or just one file has the name |
/// | `inexact` | The link has an exact spelling |
/// | `missing-anchor` | Git shows that the heading was renamed, or only case or punctuation differs |
///
/// A link can also come to lead elsewhere with no problem to show for it. That is repaired too, if
/// its file is in `scope`, and has moved but not changed since the last commit.
///
/// ```
/// use aeromd_graph::Workspace;
///
/// let snapshot = Workspace::from_files([("a.md", "[B](./b.md)"), ("docs/b.md", "")])?.snapshot();
/// let problems = snapshot.check(&Default::default()).problems;
/// let fixes = aeromd_ide::plan_fixes(&snapshot, &problems, &Default::default(), None, &Default::default())?;
/// assert!(fixes.is_some_and(|it| it.diff.contains("+[B](./docs/b.md)")));
/// # Ok::<(), aeromd_ide::IdeError>(())
/// ```
///
/// # Errors
/// If a file cannot be read, or the task is stopped.
pub fn plan_fixes(
    snapshot: &Snapshot,
    problems: &[Problem],
    scope: &Scope,
    git: Option<&dyn Git>,
    task: &Task,
) -> Result<Option<Preview>, IdeError> {
    use ProblemCode::{Ambiguous, Inexact, Missing, MissingAnchor};
    let history = History::read(snapshot, git, task)?;
    let astray = chosen(snapshot, problems, &[Missing, Ambiguous, Inexact, MissingAnchor]);
    let mut edits = Edits::default();
    let repaired = paths::repair(snapshot, &astray, scope, &history, &mut edits, task)?;

    // A fragment is judged against the page that its link has come to lead to.
    let after = snapshot.with_changes(edits.changes(snapshot)?, task)?;
    let mut lacking = chosen(snapshot, problems, &[MissingAnchor]);
    if !repaired.is_empty() {
        lacking = chosen(&after, &after.check(&CheckOptions::default()).problems, &[MissingAnchor]);
        for (file, places) in &mut lacking {
            places.retain(|place| {
                [&astray, &repaired]
                    .iter()
                    .any(|all| all.get(file).is_some_and(|own| own.contains(place)))
            });
        }
    }
    anchors::repair((snapshot, &after), &lacking, &history, &mut edits, task)?;

    let mut draft = Draft::default();
    edits.add_to(&mut draft, snapshot)?;
    draft
        .has_edits()
        .then(|| draft.unproved(snapshot, "Repair broken references", task))
        .transpose()
}

fn chosen(snapshot: &Snapshot, problems: &[Problem], codes: &[ProblemCode]) -> Chosen {
    let mut chosen = Chosen::new();
    for problem in problems.iter().filter(|it| codes.contains(&it.code)) {
        let place = || {
            let all = snapshot.facts(&problem.path).ok()?.references();
            all.element_offset(snapshot.reference_of(problem)?)
        };
        chosen.entry(problem.path.clone()).or_default().extend(place());
    }
    chosen
}
