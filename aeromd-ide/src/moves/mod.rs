//! Moves a file or folder, and repairs what refers to it and what it refers to.
//!
//! The move is first tried in memory. A reference that no longer leads where it did is spelled
//! anew, in its author's style first, and the resolver has the last word on each spelling.

mod leftovers;
mod python;
pub(crate) mod python_names;
mod several;

use aeromd_core::{LineIndex, Span, Task, WorkspacePath};
use aeromd_graph::{Change, Resolution, Rule, Snapshot, Target};
use aeromd_parse::{Notation, Reference};
pub use several::plan_moves;

use crate::{Concern, ConcernCode, Draft, IdeError, PlanError, Preview};

/// Plans a move. `to` is the new path in full, where nothing may be.
///
/// The preview's concerns are the references that could not be repaired.
pub fn plan_move(
    snapshot: &Snapshot,
    from: impl AsRef<str>,
    to: impl AsRef<str>,
    task: &Task,
) -> Result<Preview, IdeError> {
    let (from, to) = (snapshot.path(from)?, snapshot.path(to)?);
    if snapshot.exists(&to) {
        return Err(PlanError::Exists(to).into());
    }
    let after = snapshot.with_changes([Change::rename(&from, &to)], task)?;
    let mover = Mover { before: snapshot, after: &after, from: &from, to: &to, task };

    let mut draft = Draft::default();
    for file in snapshot.files() {
        task.check()?;
        mover.repair(&file, &mut draft)?;
    }
    python::attributes::repair(mover, &mut draft)?;
    let moved: Vec<_> =
        snapshot.files().into_iter().filter(|it| it.below(&from).is_some()).collect();
    let coverage = snapshot.coverage_about(&moved);
    let gaps = coverage
        .skipped()
        .map(|gap| Concern::new(ConcernCode::IncompleteScope, &gap.path, None, &gap.message));
    draft.concerns.extend(gaps.map(|it| it.noticed_by(SOURCE)));
    draft.rename(from.clone(), to.clone());
    let mut preview = draft.preview(snapshot, &format!("Move `{from}` to `{to}`"), task)?;
    preview.mentions = mover.mentions(&preview)?;
    Ok(preview)
}

const SOURCE: &str = "aeromd-move";

#[derive(Clone, Copy)]
struct Mover<'a> {
    before: &'a Snapshot,
    after: &'a Snapshot,
    from: &'a WorkspacePath,
    to: &'a WorkspacePath,
    task: &'a Task,
}

/// One file whose references are being repaired.
struct Source<'a> {
    mover: Mover<'a>,
    /// Its path before the move, and after.
    old: &'a WorkspacePath,
    new: WorkspacePath,
    text: &'a str,
}

type Edit = (Span, String);

impl Source<'_> {
    /// The likeliest spelling that leads where the reference led. A query and a fragment stay.
    fn respell(&self, reference: &Reference, before: &Resolution) -> Option<Edit> {
        let Mover { after, .. } = self.mover;
        let (old, rule) = match before {
            Resolution::Resolved { path, rule, .. } => (path.clone(), *rule),
            Resolution::Excluded => {
                (self.mover.before.sought(self.old, reference)?.0, Rule::Relative)
            }
            _ => return None,
        };
        let (span, spellings) = after.spellings(
            (&self.new, self.text),
            reference,
            (&old, rule),
            &self.mover.moved(&old),
        )?;
        let leads_there = |spelling: &String| {
            let found = after.resolve(&self.new, &reference.respelled(spelling));
            found.first().is_some_and(|target| self.mover.agrees(before, &target.resolution))
        };
        Some((span, spellings.into_iter().find(leads_there)?))
    }
}

impl Mover<'_> {
    fn moved(&self, path: &WorkspacePath) -> WorkspacePath {
        path.moved(self.from, self.to)
    }

    fn repair(&self, file: &WorkspacePath, draft: &mut Draft) -> Result<(), IdeError> {
        let (Ok(facts), new) = (self.before.facts(file), self.moved(file)) else { return Ok(()) };
        let broken = facts.references().iter().filter_map(|reference| {
            let targets = self.before.resolve(file, reference);
            (!self.still_holds(file, reference, &targets)).then_some((reference, targets))
        });
        let broken: Vec<_> = broken.collect();
        if broken.is_empty() {
            return Ok(());
        }

        let text = self.before.read(file)?;
        let (source, lines) = (
            Source { mover: *self, old: file, new, text: text.as_str() },
            LineIndex::new(text.as_str()),
        );
        for (reference, targets) in broken {
            let edits = match reference.notation() {
                _ if text.encoding_gap(file).is_some() => None,
                Notation::PythonModule => python::repair(&source, facts, reference, &targets),
                _ => targets
                    .first()
                    .and_then(|it| source.respell(reference, &it.resolution))
                    .map(|edit| vec![edit]),
            };
            match edits {
                Some(edits) => edits
                    .into_iter()
                    .for_each(|(span, new)| draft.edit(file, lines.range(span), new)),
                None => draft.concerns.push(self.unrepaired(file, reference, &targets)),
            }
        }
        Ok(())
    }

    /// Whether a reference means after the move what it meant before.
    fn still_holds(&self, file: &WorkspacePath, reference: &Reference, before: &[Target]) -> bool {
        let after = self.after.resolve(&self.moved(file), reference);
        let is_same = |(old, new): (&Target, &Target)| {
            old.name == new.name
                && self.agrees(&old.resolution, &new.resolution)
                && !python::runtime::needs_new_root(*self, file, reference, old)
        };
        // A link into a left-out folder says no more than that, so it is worked out again.
        let is_unlisted = before.iter().any(|it| it.resolution == Resolution::Excluded);
        if is_unlisted
            && reference.notation() == Notation::Url
            && file.below(self.from).is_some()
            && !reference.target().starts_with('/')
        {
            return false;
        }
        // Code that only looked like a path is no reference, whatever it comes to name.
        before.is_empty() || (before.len() == after.len() && before.iter().zip(&after).all(is_same))
    }

    fn agrees(&self, old: &Resolution, new: &Resolution) -> bool {
        match (old, new) {
            (
                Resolution::Resolved { path, inexact, .. },
                Resolution::Resolved { path: now, inexact: is_inexact, .. },
            ) => self.moved(path) == *now && is_inexact <= inexact,
            (Resolution::Resolved { .. }, _) => false,
            (Resolution::Missing | Resolution::Ambiguous { .. }, _) => true,
            _ => old == new,
        }
    }

    fn unrepaired(
        &self,
        file: &WorkspacePath,
        reference: &Reference,
        targets: &[Target],
    ) -> Concern {
        let written = reference.target();
        let message = match targets.iter().find_map(|target| target.resolution.target()) {
            Some(target) => format!(
                "`{written}` should lead to `{}`, and cannot be respelled to; mend it, or its configuration",
                self.moved(target)
            ),
            None => format!(
                "`{written}` leads to no discovered file, and the move changes what it means; check it"
            ),
        };
        Concern::new(ConcernCode::Unrepaired, file, reference.range(), message).noticed_by(SOURCE)
    }
}
