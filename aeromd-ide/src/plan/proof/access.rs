//! Finds the uses that a move takes out of the reach of what they mean.

use std::collections::BTreeSet;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::UseKind;
use aeromd_symbols::edits::{Access, Meant};

use super::{Proof, concern};
use crate::moves::{module_folder, package_clause};
use crate::{Concern, ConcernCode};

impl Proof<'_> {
    /// One concern for each name.
    pub(super) fn forbidden_uses(
        &self,
        file: &WorkspacePath,
        old: &[Meant],
        new: &[Meant],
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

fn is_forbidden(snapshot: &Snapshot, user: &WorkspacePath, meant: &Meant) -> bool {
    let is_visible =
        |(home, access): &(WorkspacePath, Access)| match (Language::of(user.name()), access) {
            (_, Access::Public) => true,
            _ if home == user => true,
            (Some(Language::Rust), _) => {
                let mut around = module_folder(home).ancestors();
                let reach = around.nth(usize::from(*access == Access::Internal));
                reach.is_none_or(|it| module_folder(user).below(&it).is_some())
            }
            (Some(Language::Java), _) => {
                let package = |file| package_clause(snapshot, file).map(|it| it.target());
                package(home) == package(user)
            }
            (Some(Language::Go), _) => home.parent() == user.parent(),
            _ => true,
        };
    meant.kind != UseKind::Mention && !meant.targets.iter().all(|it| is_visible(&it.access))
}
