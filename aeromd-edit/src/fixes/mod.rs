//! Repairs of the problems that a check finds: those that are certain, and those that a person picks.

mod anchors;
mod history;
mod paths;
mod quick;

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Git, Scope, Task, WorkspacePath};
use aeromd_graph::{CheckOptions, Problem, ProblemCode, Severity, Snapshot};
use aeromd_parse::Generator;
use history::History;
pub use quick::{QuickFix, quick_fixes};

use crate::text::Edits;
use crate::{Draft, EditError, Preview};

/// Some references of each file, by their places in its list.
type Chosen = BTreeMap<WorkspacePath, BTreeSet<usize>>;

/// What a repair rests on, the weaker first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// Something has a name like it. A program that is not modelled may follow the link as it is.
    Name,
    Evidence,
}

impl Basis {
    /// A change of letter case alone needs no other evidence.
    fn of_change(self, old: &str, new: &str) -> Self {
        if old.to_lowercase() == new.to_lowercase() { Self::Evidence } else { self }
    }

    /// A generator whose spelling is modelled is evidence for that spelling.
    fn of_spelling(generator: Option<Generator>) -> Self {
        if generator.is_some_and(|it| it != Generator::Framework) {
            Self::Evidence
        } else {
            Self::Name
        }
    }
}

/// Plans the repairs of `problems` for which there is evidence, if there are any. It never picks
/// between two targets, and once the plan is applied there is nothing left for a second one.
///
/// | Problem | Is repaired if |
/// |---|---|
/// | `missing`, `ambiguous` | Git saw the file or its target move, or only the letter case differs |
/// | `inexact` | Only the letter case differs, or its site has another spelling |
/// | `missing-anchor` | The same, or Git shows that the heading was renamed |
///
/// A link can also come to lead elsewhere with no problem to show for it. That is repaired too, if
/// its file is in `scope`, and has moved but not changed since the last commit.
///
/// ```
/// use aeromd_graph::Workspace;
///
/// let snapshot = Workspace::from_files([("a.md", "[B](./Docs/b.md)"), ("docs/b.md", "")])?.snapshot();
/// let problems = snapshot.check(&Default::default()).problems;
/// let fixes = aeromd_edit::plan_fixes(&snapshot, &problems, &Default::default(), None, &Default::default())?;
/// assert!(fixes.is_some_and(|it| it.diff.contains("+[B](./docs/b.md)")));
/// # Ok::<(), aeromd_edit::EditError>(())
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
) -> Result<Option<Preview>, EditError> {
    plan(snapshot, problems, scope, git, Basis::Evidence, task)
}

/// Plans [those repairs](plan_fixes) and the ones that rest on a name alone: the one file that has
/// the name, GitHub's spelling, and the one heading that differs only in punctuation. They break a
/// link that works where something that is not modelled publishes the page.
///
/// # Errors
/// If a file cannot be read, or the task is stopped.
pub fn plan_unsafe_fixes(
    snapshot: &Snapshot,
    problems: &[Problem],
    scope: &Scope,
    git: Option<&dyn Git>,
    task: &Task,
) -> Result<Option<Preview>, EditError> {
    plan(snapshot, problems, scope, git, Basis::Name, task)
}

fn plan(
    snapshot: &Snapshot,
    problems: &[Problem],
    scope: &Scope,
    git: Option<&dyn Git>,
    least: Basis,
    task: &Task,
) -> Result<Option<Preview>, EditError> {
    use ProblemCode::{Ambiguous, Inexact, Missing, MissingAnchor, Unchecked};
    let history = History::read(snapshot, git, task)?;
    let mut astray = chosen(snapshot, problems, &[Missing, Ambiguous, Inexact, MissingAnchor]);
    if !history.moved.is_empty() {
        // Where a site can have routes of its own, a link to a page that moved is only unchecked.
        let options =
            CheckOptions::default().scope(scope.clone()).severity(Unchecked, Severity::Note);
        for (file, places) in chosen(snapshot, &snapshot.check(&options).problems, &[Unchecked]) {
            astray.entry(file).or_default().extend(places);
        }
    }
    let mut edits = Edits::default();
    let repaired = paths::repair(snapshot, &astray, scope, &history, least, &mut edits, task)?;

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
    anchors::repair((snapshot, &after), &lacking, &history, least, &mut edits, task)?;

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
