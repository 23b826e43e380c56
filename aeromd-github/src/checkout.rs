use aeromd_core::{Git, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use serde::Serialize;

use crate::Repository;

/// Says which repository a root of the workspace shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checkout {
    /// The root's number.
    pub root: usize,
    /// The repository.
    pub repository: Repository,
    /// The root's path in it, with a final `/`, or nothing for its top.
    pub prefix: String,
}

impl Checkout {
    /// A root that is the top of a repository.
    pub fn new(root: usize, repository: Repository) -> Self {
        Self { root, repository, prefix: String::new() }
    }

    /// Asks Git about each root. Of the remotes that `is_known` accepts it prefers `upstream`,
    /// `github` and `origin`, as `gh` does. A host's own `overrides`, by root, come first.
    pub fn detect(
        snapshot: &Snapshot,
        git: &dyn Git,
        overrides: &[(usize, Repository)],
        is_known: impl Fn(&Repository) -> bool,
        task: &Task,
    ) -> Result<Vec<Self>, ProviderError> {
        let mut found = Vec::new();
        for (number, root) in snapshot.roots().enumerate() {
            // A root need not be in a checkout, nor Git be installed.
            let ask = |arguments: &[&str]| {
                git.text(root, arguments, task).or_else(|_| task.check().map(|()| String::new()))
            };
            let remotes = ask(&["remote", "--verbose"])?;
            let remotes = remotes.lines().filter_map(|line| {
                line.strip_suffix(" (fetch)")
                    .or_else(|| Some(line.split_once(" (fetch) ")?.0))?
                    .split_once('\t')
            });
            let remotes = remotes.filter_map(|(name, url)| {
                Some((name, url.parse().ok().filter(|it| url.contains(':') && is_known(it))?))
            });
            let rank = |name: &str| {
                ["upstream", "github", "origin"]
                    .iter()
                    .position(|it| *it == name)
                    .unwrap_or(usize::MAX)
            };
            let chosen =
                overrides.iter().find(|(root, _)| *root == number).map(|(_, it)| it.clone());
            if let Some(repository) =
                chosen.or_else(|| Some(remotes.min_by_key(|(name, _)| rank(name))?.1))
            {
                found.push(Self {
                    root: number,
                    repository,
                    prefix: ask(&["rev-parse", "--show-prefix"])?,
                });
            }
        }
        Ok(found)
    }

    /// The id of a path of the repository, if that lies in the root and is spelled plainly.
    pub fn id(&self, snapshot: &Snapshot, path: &str) -> Option<WorkspacePath> {
        let relative = path.strip_prefix(&self.prefix)?;
        WorkspacePath::of_root(self.root, snapshot.roots().len())
            .join(relative)
            .filter(|id| id.relative() == relative)
    }
}
