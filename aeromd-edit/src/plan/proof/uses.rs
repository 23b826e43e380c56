//! Compares what the names in code mean before a plan and after it.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_symbols::edits::{BoundName, Referent};
use aeromd_symbols::{Certainty, UseKind};

use super::shift::starts_in;
use super::{Promise, Proof, concern};
use crate::mentions::words;
use crate::{Concern, ConcernCode, EditError};

impl Proof<'_> {
    pub(super) fn broken_uses(&self) -> Result<Vec<Concern>, EditError> {
        let (names, whole) = (self.changed_names()?, self.moved_or_near());
        let mut files = whole.clone();
        files.extend(self.shift.edited().cloned());
        for name in names.intersection(&self.shared_names()?) {
            let holders = self.before.holders(name, self.task).into_iter();
            files.extend(
                holders.filter(|it| !aeromd_core::LanguageInfo::is_page(it.name())).cloned(),
            );
        }
        files.retain(|file| self.plan.deletions.iter().all(|it| *file != *it.path));
        let files = Vec::from_iter(files);
        let moved: Vec<_> = files.iter().map(|it| self.shift.moves.moved(it)).collect();
        let whole: BTreeSet<_> =
            whole.iter().flat_map(|it| [it.clone(), self.shift.moves.moved(it)]).collect();
        let is_wanted =
            |file: &WorkspacePath, name: &str| whole.contains(file) || names.contains(name);
        let old = self.before.meanings(&files, is_wanted, self.task)?;
        let new = self.after.meanings(&moved, is_wanted, self.task)?;

        let mut found = Vec::new();
        for ((file, moved), (old, new)) in files.iter().zip(&moved).zip(old.iter().zip(&new)) {
            found.extend(old.iter().filter_map(|it| self.change(file, it, new)));
            if !self.plan.moves.is_empty() {
                found.extend(self.forbidden_uses(file, old, new));
            }
            if self.before.gap(file, self.task).is_none()
                && let Some(gap) = self.after.gap(moved, self.task)
            {
                let message = format!("after the plan, it {}", gap.message);
                found.push(concern(ConcernCode::SyntaxError, file, None, message));
            }
        }
        Ok(found)
    }

    /// The words that the plan takes away or brings in.
    fn changed_names(&self) -> Result<BTreeSet<String>, EditError> {
        let mut names = BTreeSet::new();
        for file in &self.plan.edits {
            let source = self.before.snapshot().read(&file.path)?;
            let (text, lines) = (source.as_str(), aeromd_core::LineIndex::new(source.as_str()));
            for edit in &file.edits {
                // A provider can edit a part of a word.
                let bytes = lines.span(edit.range).unwrap_or_default().bytes();
                let before = &text[text[..bytes.start]
                    .trim_end_matches(crate::mentions::is_word)
                    .len()..bytes.start];
                let after = text[bytes.end..]
                    .split(|c| !crate::mentions::is_word(c))
                    .next()
                    .unwrap_or_default();
                for middle in [&edit.old_text, &edit.new_text] {
                    let whole = format!("{before}{middle}{after}");
                    names.extend(
                        words(&whole)
                            .flat_map(|it| [it.into(), format!("#{it}"), format!("r#{it}")]),
                    );
                }
            }
        }
        for deleted in &self.plan.deletions {
            let path = self.before.snapshot().path(&deleted.path)?;
            names.extend(self.before.shared_names(&path, self.task));
        }
        names.extend(self.shift.moves.stems().map(String::from));
        Ok(names)
    }

    /// The names through which the plan can bear on files that it does not touch.
    fn shared_names(&self) -> Result<BTreeSet<String>, EditError> {
        let mut names = BTreeSet::from_iter(self.shift.moves.stems().map(String::from));
        for file in self.shift.edited() {
            names.extend(self.before.shared_names(file, self.task));
            names.extend(self.after.shared_names(&self.shift.moves.moved(file), self.task));
        }
        for deleted in &self.plan.deletions {
            names.extend(
                self.before.shared_names(&self.before.snapshot().path(&deleted.path)?, self.task),
            );
        }
        Ok(names)
    }

    /// The files in which a move can change what any name means.
    fn moved_or_near(&self) -> BTreeSet<WorkspacePath> {
        let snapshot = self.before.snapshot();
        let moved = self.shift.moves.files(snapshot);
        // Where only a path names a module, a reference that holds is proof enough.
        let by_name = moved.iter().filter(|it| !crate::languages::is_script(it));
        let users =
            by_name.clone().filter_map(|it| snapshot.backlinks(it).ok()).flat_map(|it| it.items);
        users.map(|it| it.source).chain(by_name.cloned()).collect()
    }

    fn change(&self, file: &WorkspacePath, old: &BoundName, new: &[BoundName]) -> Option<Concern> {
        let is_rewritten = match self.promise {
            Promise::KeepsAll => self.shift.swallows(file, old.range),
            Promise::KeepsTheRest => self.shift.touches(file, old.range),
        };
        // A doc comment's link to a name that two things have says too little.
        if is_rewritten || (old.kind == UseKind::Mention && old.targets.len() != 1) {
            return None;
        }
        let place = self.shift.range(file, old.range);
        let first = new.partition_point(|it| it.range.start < place.start);
        let count = new[first..].iter().take_while(|it| starts_in(it.range, place)).count();
        let there = &new[first..first + count];
        let means_the_same = |new: &BoundName| match old.certainty {
            Some(Certainty::Unresolved) if self.promise == Promise::KeepsTheRest => true,
            Some(Certainty::Unresolved) => {
                new.targets.is_empty() || self.shift.touches(file, old.range)
            }
            _ if old.targets.is_empty() => new.certainty == old.certainty,
            _ => {
                self.are_alike(&old.targets, &new.targets)
                    || self.are_alike(&old.namers, &new.namers)
            }
        };
        if there.iter().any(means_the_same) || (there.is_empty() && old.targets.is_empty()) {
            return None;
        }
        let is_elsewhere = |meant: &&BoundName| {
            matches!(meant.certainty, Some(Certainty::Exact | Certainty::Candidates) | None)
        };
        let (code, message) = match there.iter().find(is_elsewhere) {
            Some(new) => (
                ConcernCode::Shadowing,
                format!(
                    "`{}` would mean something else here; choose a name that hides no other",
                    new.name
                ),
            ),
            None => (
                ConcernCode::Unrepaired,
                format!("`{}` will no longer mean what it did; mend it", old.name),
            ),
        };
        Some(concern(code, file, old.range, message))
    }

    fn are_alike(&self, old: &[Referent], new: &[Referent]) -> bool {
        let becomes = |old: &Referent, new: &Referent| {
            let is_there = match (old.range, new.range) {
                (Some(before), Some(after)) => {
                    starts_in(after, self.shift.range(&old.path, before))
                }
                (before, after) => before == after,
            };
            (is_there && self.shift.moves.moved(&old.path) == new.path)
                || self.is_declared_anew(old, new)
        };
        !new.is_empty()
            && old.iter().all(|old| new.iter().any(|new| becomes(old, new)))
            && new.iter().all(|new| old.iter().any(|old| becomes(old, new)))
    }

    /// A refactor can take a declaration away, and write it somewhere else.
    fn is_declared_anew(&self, old: &Referent, new: &Referent) -> bool {
        let was_taken = || old.range.is_some_and(|it| self.shift.swallows(&old.path, it));
        let is_written = || {
            self.plan.creations.iter().any(|it| new.path == *it.path)
                || new.range.is_some_and(|it| self.shift.author(&new.path, it).is_some())
        };
        self.promise == Promise::KeepsTheRest && was_taken() && is_written()
    }
}
