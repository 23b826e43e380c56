use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::{EditPlan, PlanError};

/// How many plans are kept.
const KEPT: usize = 64;

/// The latest plans that a server has made, so that one can be applied by its id. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct PlanShelf(Arc<Mutex<VecDeque<EditPlan>>>);

impl PlanShelf {
    /// Keeps a plan, in place of the oldest if there are 64.
    pub fn keep(&self, plan: &EditPlan) {
        let mut plans = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        plans.retain(|it| it.id() != plan.id());
        plans.truncate(KEPT - 1);
        plans.push_front(plan.clone());
    }

    /// The plan with this [id](EditPlan::id).
    ///
    /// # Errors
    /// If no plan is kept under it.
    pub fn get(&self, id: &str) -> Result<EditPlan, PlanError> {
        let plans = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        plans
            .iter()
            .find(|it| it.id() == id)
            .cloned()
            .ok_or_else(|| PlanError::UnknownId(id.into()))
    }
}
