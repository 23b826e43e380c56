//! Compares what the ignore files hide before a plan's moves and after them.

use std::collections::BTreeSet;

use aeromd_core::discovery::{GIT_IGNORE_FILES, Patterns};
use aeromd_core::{DiscoveryRules, WorkspacePath};
use aeromd_graph::Snapshot;

use super::{Proof, concern};
use crate::moves::{files_below, is_ignore_file, undiscovered_below};
use crate::{Concern, ConcernCode, EditError};

impl Proof<'_> {
    pub(super) fn broken_ignores(&self) -> Result<Vec<Concern>, EditError> {
        if self.plan.moves.is_empty() {
            return Ok(Vec::new());
        }
        let mut found = self.changes_for_git()?;
        let before = self.before.snapshot();
        let mut ignore_files = [before.files(), before.left_out()].concat();
        ignore_files.retain(|it| is_ignore_file(it) && !GIT_IGNORE_FILES.contains(&it.name()));
        if ignore_files.is_empty() {
            return Ok(found);
        }
        let mut affected = BTreeSet::new();
        for place in self.affected_places() {
            affected.extend(before.files().into_iter().filter(|it| it.below(&place).is_some()));
            affected.extend(undiscovered_below(before, &place, self.task)?);
        }
        found.extend(ignore_files.iter().filter_map(|it| self.exposed_by(it, &affected)));
        Ok(found)
    }

    /// What moves, and the folders that an ignore file leaves or enters.
    fn affected_places(&self) -> BTreeSet<WorkspacePath> {
        let places = self.shift.moves.iter().flat_map(|(from, to)| {
            let ruled = [from, to].into_iter().filter(|it| is_ignore_file(it));
            ruled.filter_map(WorkspacePath::parent).chain([from.clone()])
        });
        places.collect()
    }

    /// Git's rules come from several files, some outside the workspace, so its own view is compared.
    fn changes_for_git(&self) -> Result<Vec<Concern>, EditError> {
        let (rules, moves) = (DiscoveryRules::only(&GIT_IGNORE_FILES), &self.shift.moves);
        let (mut before, mut after) = (BTreeSet::new(), BTreeSet::new());
        for place in self.affected_places() {
            before.extend(files_below(self.before.snapshot(), &place, &rules, self.task)?);
            after.extend(files_below(
                self.after.snapshot(),
                &moves.moved(&place),
                &rules,
                self.task,
            )?);
        }
        let is_deleted =
            |it: &WorkspacePath| self.plan.deletions.iter().any(|gone| *it == *gone.path);
        let is_created =
            |it: &WorkspacePath| self.plan.creations.iter().any(|new| *it == *new.path);
        let expected: BTreeSet<_> = before.iter().map(|it| moves.moved(it)).collect();
        let exposed = after.difference(&expected).filter(|it| !is_created(it));
        let hidden =
            before.iter().filter(|it| !after.contains(&moves.moved(it)) && !is_deleted(it));
        let reversed = moves.reversed();
        let concerns = [
            about(exposed.map(|it| reversed.moved(it)), "Git will no longer ignore"),
            about(hidden.cloned(), "Git will start to ignore"),
        ];
        Ok(concerns.into_iter().flatten().collect())
    }

    /// Each of the other ignore files is for a tool of its own, and is judged alone.
    fn exposed_by(
        &self,
        ignore_file: &WorkspacePath,
        affected: &BTreeSet<WorkspacePath>,
    ) -> Option<Concern> {
        let moves = &self.shift.moves;
        let (old_folder, old) = read(self.before.snapshot(), ignore_file)?;
        let new = read(self.after.snapshot(), &moves.moved(ignore_file));
        let stays_ignored = |file: &WorkspacePath| {
            new.as_ref().is_some_and(|(folder, patterns)| match moves.moved(file).below(folder) {
                Some(path) => patterns.ignores(path, false),
                // Docker sees nothing outside the folder that it builds from.
                None => Patterns::are_anchored(ignore_file.name()),
            })
        };
        let was_ignored =
            |file: &WorkspacePath| file.below(&old_folder).is_some_and(|it| old.ignores(it, false));
        let exposed = affected.iter().filter(|it| was_ignored(it) && !stays_ignored(it));
        about(exposed.cloned(), &format!("`{ignore_file}` will no longer ignore"))
    }
}

/// The folder that an ignore file rules and its patterns, if it can be used.
fn read(snapshot: &Snapshot, file: &WorkspacePath) -> Option<(WorkspacePath, Patterns)> {
    let (text, _) = snapshot.sources().read(file, snapshot.budgets().file_bytes).ok()?;
    Some((file.parent()?, Patterns::parse(file.name(), text.as_str()).ok()?))
}

/// One concern for all the files, since a folder of dependencies has thousands.
fn about(mut files: impl Iterator<Item = WorkspacePath>, change: &str) -> Option<Concern> {
    let first = files.next()?;
    let others = match files.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let message = format!("{change} this file{others}; change the pattern first");
    Some(concern(ConcernCode::Unrepaired, &first, None, message))
}
