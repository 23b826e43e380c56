//! Finds the uses that a move takes out of the reach of what they mean.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_graph::Snapshot;
use aeromd_symbols::UseKind;
use aeromd_symbols::edits::{Access, BoundName};

use super::{Proof, concern};
use crate::{Concern, ConcernCode, languages};

impl Proof<'_> {
    /// One concern for each name.
    pub(super) fn forbidden_uses(
        &self,
        file: &WorkspacePath,
        old: &[BoundName],
        new: &[BoundName],
    ) -> Vec<Concern> {
        // What looks forbidden in code that compiled is allowed by a rule that is not known here.
        let was_forbidden = old.iter().filter(|it| is_forbidden(self.before.snapshot(), file, it));
        let mut seen = BTreeSet::from_iter(was_forbidden.map(|it| &it.name));
        let moved = self.shift.moves.moved(file);
        let forbidden = new.iter().filter(|it| is_forbidden(self.after.snapshot(), &moved, it));
        let concerns = forbidden.filter(|it| seen.insert(&it.name)).map(|hidden| {
            let message =
                format!("`{}` will not be visible from here; widen its visibility", hidden.name);
            concern(ConcernCode::Unrepaired, file, self.shift.origin(file, hidden.range), message)
        });
        concerns.collect()
    }
}

pub(crate) fn is_forbidden(snapshot: &Snapshot, user: &WorkspacePath, used: &BoundName) -> bool {
    let is_visible = |(home, access): &(WorkspacePath, Access)| {
        *access == Access::Public
            || home == user
            || languages::of(user).is_some_and(|it| it.can_see(snapshot, user, home, *access))
    };
    used.kind != UseKind::Mention && !used.targets.iter().all(|it| is_visible(&it.access))
}
