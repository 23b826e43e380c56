use std::fmt;
use std::sync::Arc;

use aeromd_core::Store;

use super::{EditPlan, PlanError};

/// How many plans are kept.
const KEPT: usize = 64;
const PREFIX: &str = "plan-";

/// The latest plans, so that one can be applied by its id. With a store that lasts, a later process
/// can apply it.
///
/// Each is kept as its JSON, under a name that holds its number in order and its id.
#[derive(Clone)]
pub struct PlanCache(Arc<dyn Store>);

impl PlanCache {
    /// The plans in a store, which must serve one workspace and lie outside it.
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self(store)
    }

    /// Keeps a plan, in place of the oldest if there are 64.
    ///
    /// # Errors
    /// If the store fails.
    pub fn keep(&self, plan: &EditPlan) -> Result<(), PlanError> {
        let kept = self.entries()?;
        let name = format!("{PREFIX}{}-{}.json", kept.last().map_or(0, |it| it.0 + 1), plan.id());
        let json = serde_json::to_vec(plan).map_err(std::io::Error::from);
        json.and_then(|json| self.0.write(&name, &json)).map_err(PlanError::Store)?;
        let (same, others): (Vec<_>, Vec<_>) = kept.iter().partition(|it| has_id(&it.1, plan.id()));
        let mut outdated = others.into_iter().rev().skip(KEPT - 1).chain(same);
        outdated.try_for_each(|(_, name)| self.0.remove(name)).map_err(PlanError::Store)
    }

    /// The plan with this [id](EditPlan::id).
    ///
    /// # Errors
    /// If no plan is kept under it, or the store fails.
    pub fn get(&self, id: &str) -> Result<EditPlan, PlanError> {
        let entry = self.entries()?.into_iter().rfind(|(_, name)| has_id(name, id));
        let bytes =
            entry.map(|(_, name)| self.0.read(&name)).transpose().map_err(PlanError::Store)?;
        let json = serde_json::from_slice(
            &bytes.flatten().ok_or_else(|| PlanError::UnknownId(id.into()))?,
        );
        EditPlan::from_json(&json.map_err(|error| PlanError::Damaged(error.to_string()))?)
    }

    /// The number and the name of each plan, oldest first.
    fn entries(&self) -> Result<Vec<(u64, String)>, PlanError> {
        let numbered = |name: String| {
            Some((name.strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok()?, name))
        };
        let names = self.0.names().map_err(PlanError::Store)?;
        let mut entries: Vec<_> = names.into_iter().filter_map(numbered).collect();
        entries.sort();
        Ok(entries)
    }
}

fn has_id(name: &str, id: &str) -> bool {
    name.strip_suffix(".json").and_then(|it| it.rsplit_once('-')).is_some_and(|it| it.1 == id)
}

impl fmt::Debug for PlanCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlanCache").finish_non_exhaustive()
    }
}
