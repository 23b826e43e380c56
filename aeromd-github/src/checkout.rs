use aeromd_core::git::{self, GitError};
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
    ///
    /// A root need not be in a checkout, nor Git be installed. It fails if Git does not trust one.
    pub fn detect(
        snapshot: &Snapshot,
        git: &dyn Git,
        overrides: &[(usize, Repository)],
        is_known: impl Fn(&Repository) -> bool,
        task: &Task,
    ) -> Result<Vec<Self>, ProviderError> {
        let mut found = Vec::new();
        for (number, root) in snapshot.roots().enumerate() {
            let chosen =
                overrides.iter().find(|(root, _)| *root == number).map(|(_, it)| it.clone());
            let asked = git::Repository::open(git, root, task)
                .and_then(|it| Ok((it.remotes()?, it.prefix().to_owned())));
            let (remotes, prefix) = match asked {
                Err(error @ GitError::Untrusted(_)) if chosen.is_none() => return Err(error.into()),
                Err(_) => task.check().map(|()| Default::default())?,
                Ok(answer) => answer,
            };
            let known = remotes.iter().filter_map(|(name, url)| {
                Some((name, url.parse().ok().filter(|it| url.contains(':') && is_known(it))?))
            });
            let rank = |name: &str| {
                ["upstream", "github", "origin"]
                    .iter()
                    .position(|it| *it == name)
                    .unwrap_or(usize::MAX)
            };
            let repository = chosen.or_else(|| Some(known.min_by_key(|(name, _)| rank(name))?.1));
            found.extend(repository.map(|repository| Self { root: number, repository, prefix }));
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
