//! What nothing needs.

use aeromd_symbols::dead::{DeadCode, Life, Liveness, Step};

use crate::target::Preference;
use crate::{Error, Item, Scope, Snapshot, Target};

impl Snapshot {
    /// The declarations, files and dependencies in a scope that no use leads to from an entry.
    /// [`Edit::dead_code`](crate::Edit::dead_code) deletes them.
    ///
    /// # Errors
    /// If the workspace has no entry, the snapshot is stale, or the task is stopped.
    pub fn dead_code(&self, scope: &Scope) -> Result<DeadCode, Error> {
        Ok(self.liveness()?.report().within(scope))
    }

    /// Whether a symbol or a file of code is needed, and a shortest way to it from an entry.
    ///
    /// # Errors
    /// If the target is unknown, ambiguous or no code, or as for [`dead_code`](Self::dead_code).
    pub fn why_alive(&self, target: impl Into<Target>) -> Result<(Life, Vec<Step>), Error> {
        let target = target.into();
        let found = match self.resolve(&target, Preference::Path)? {
            Item::Symbol(parts) => Some(self.liveness()?.why(parts.first(), self.task())?),
            Item::File(path) => self.liveness()?.why_file(&path),
            _ => None,
        };
        found.ok_or_else(|| target.is_not("a symbol or a file of code"))
    }

    /// It is worked out once for each snapshot.
    pub(super) fn liveness(&self) -> Result<&Liveness, Error> {
        if let Some(known) = self.liveness.get() {
            return Ok(known);
        }
        let found = self.symbol_graph().liveness(self.task())?;
        Ok(self.liveness.get_or_init(|| found))
    }
}
