//! What a change leaves unused.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::words;
use aeromd_core::{Task, WorkspacePath};
use aeromd_parse::UseKind;
use aeromd_symbols::dead::{DeadCode, DeadItem};
use aeromd_symbols::{SymbolError, SymbolGraph};

use crate::{ChangeError, Changes};

impl Changes {
    /// The dead code of the later snapshot that the earlier one did not have.
    ///
    /// # Errors
    /// If the later snapshot has no entry, a snapshot is stale, or the task is stopped.
    pub fn dead_code(&self, task: &Task) -> Result<DeadCode, ChangeError> {
        let mut now = self.head.liveness(task)?.report();
        let mut earlier = match self.base.liveness(task) {
            Err(SymbolError::NoEntry) => return Ok(now),
            earlier => earlier?.report(),
        };
        for (list, known) in now.lists_mut().into_iter().zip(earlier.lists_mut()) {
            let known = BTreeMap::from_iter(
                known.iter().map(|it| ((self.followed(&it.path), it.name.as_deref()), it.certain)),
            );
            list.retain(|item| {
                let holders = item
                    .name
                    .iter()
                    .flat_map(|name| name.match_indices('.').map(|it| &name[..it.0]));
                let mut names = [item.name.as_deref(), None].into_iter().chain(holders.map(Some));
                !names.any(|name| {
                    known
                        .get(&(&item.path, name))
                        .is_some_and(|&was_certain| was_certain || !item.certain)
                })
            });
        }
        Ok(now)
    }

    /// What is certainly dead because of the change. The whole search is made only if a last use has gone.
    pub(crate) fn left_unused(&self, task: &Task) -> Result<Vec<DeadItem>, ChangeError> {
        if !self.has_lost_a_last_use(task)? {
            return Ok(Vec::new());
        }
        match self.dead_code(task) {
            Err(ChangeError::Symbol(SymbolError::NoEntry)) => Ok(Vec::new()),
            found => Ok(found?.items.into_iter().filter(|it| it.certain).collect()),
        }
    }

    fn has_lost_a_last_use(&self, task: &Task) -> Result<bool, ChangeError> {
        for file in &self.revised {
            let path = file.change.previous_path.as_ref().unwrap_or(&file.change.path);
            let mut counts = BTreeMap::<&str, i64>::new();
            words(&file.before.text).for_each(|it| *counts.entry(it).or_default() += 1);
            words(&file.after.text).for_each(|it| *counts.entry(it).or_default() -= 1);
            let fewer = BTreeSet::from_iter(
                counts.into_iter().filter(|it| it.1 > 0).map(|it| it.0.to_owned()),
            );
            let meant = BTreeSet::from_iter(
                self.base.statuses(path, &fewer, task).into_iter().flat_map(|it| it.targets),
            );
            for id in meant.iter().filter(|it| !it.contains('@')) {
                if is_unused(&self.head, id, task)? {
                    return Ok(true);
                }
            }
            if self.base().targets(path).iter().any(|it| self.is_no_longer_imported(it)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_no_longer_imported(&self, file: &WorkspacePath) -> bool {
        self.head().is_node(file) && self.head().referrers(file).next().is_none()
    }
}

/// Whether a symbol is there, and no code outside it uses it.
fn is_unused(graph: &SymbolGraph, id: &str, task: &Task) -> Result<bool, SymbolError> {
    let found = match graph.bound_references(id, task) {
        Err(SymbolError::NotFound(_) | SymbolError::Ambiguous { .. }) => return Ok(false),
        found => found?,
    };
    let mut uses =
        found.sites.iter().filter(|it| !matches!(it.kind, UseKind::Import | UseKind::Mention));
    Ok(uses.all(|it| it.within.as_deref() == Some(id)))
}
