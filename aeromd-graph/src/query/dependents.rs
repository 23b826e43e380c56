use std::collections::BTreeMap;

use aeromd_core::{Coverage, WorkspacePath};
use serde::Serialize;

use super::{Direction, Reached, Role, Traversal};
use crate::index::Question;
use crate::{Error, Snapshot};

/// All that depends on a set of changed files, directly or not. Each list is nearest first, then
/// by path, and leaves out the changed files themselves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Dependents {
    /// Code that is no test.
    pub code: Vec<Reached>,
    /// Tests.
    pub tests: Vec<Reached>,
    /// Pages, and what arranges them.
    pub documents: Vec<Reached>,
    /// Changed paths that are no discovered file. What depended on a deleted file now has a
    /// `missing` problem, or resolves elsewhere: ask a snapshot from before the deletion.
    pub unknown: Vec<WorkspacePath>,
    /// What the graph was built from.
    #[serde(flatten)]
    pub coverage: Coverage,
}

impl Snapshot {
    /// Follows edges backwards from `changed`, whatever direction `traversal` has. A changed file
    /// need not be a node: an image reaches the pages that show it.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn dependents(
        &self,
        changed: impl IntoIterator<Item: AsRef<str>>,
        traversal: Traversal,
    ) -> Result<Dependents, Error> {
        let changed = changed.into_iter().map(|it| self.path(it)).collect::<Result<_, _>>()?;
        Ok(self.dependents_of(changed, traversal))
    }

    fn dependents_of(&self, mut changed: Vec<WorkspacePath>, traversal: Traversal) -> Dependents {
        let (topology, index) = (self.topology(), self.index());
        let (mut starts, mut unknown, mut users_of_assets) =
            (Vec::new(), Vec::new(), BTreeMap::new());
        changed.sort_unstable();
        changed.dedup();
        for path in changed.iter().cloned() {
            let Ok((target, _)) = self.file(path.as_str()) else {
                unknown.push(path);
                continue;
            };
            if let Some(node) = topology.node(target) {
                starts.push((node, 0));
                continue;
            }
            for (id, user) in index.under(Question::Backlinks(target)) {
                let mut links =
                    user.links().filter(|(_, link)| link.outcome.target() == Some(target));
                if links.any(|(reference, _)| traversal.follows(reference.kind().into())) {
                    starts.extend(topology.node(id).map(|node| (node, 1)));
                    users_of_assets.entry(user.path()).or_insert_with(|| path.clone());
                }
            }
        }

        let arrivals =
            topology.spread(&starts, traversal.direction(Direction::Incoming), &|_| true);
        let (code, tests, documents) = Default::default();
        let reached = topology.reached(&arrivals);
        let coverage = self.coverage_about(changed.iter().chain(reached.iter().map(|it| &it.id)));
        let mut dependents = Dependents { code, tests, documents, unknown, coverage };
        for mut reached in reached.into_iter().filter(|it| it.distance > 0) {
            reached.via = reached.via.or_else(|| users_of_assets.remove(&reached.id));
            match Role::of(&reached.id) {
                Role::Code => dependents.code.push(reached),
                Role::Test => dependents.tests.push(reached),
                Role::Document => dependents.documents.push(reached),
            }
        }
        dependents
    }
}
