use aeromd_core::git::{self, GitError, Remote};
use aeromd_core::{Git, Order, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use serde::Serialize;

use crate::Repository;
use crate::repository::PUBLIC_HOST;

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

    /// Asks Git about each root. Of the remotes that `is_known` accepts it prefers the one that
    /// `gh repo set-default` chose, then `upstream`, `github` and `origin`. A host's own `overrides`,
    /// by root, come first.
    ///
    /// A root need not be in a checkout, nor Git be installed.
    ///
    /// # Errors
    /// If Git does not trust a checkout, or the task is stopped.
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
            let repository = chosen.or_else(|| preferred(remotes, git, &is_known, task));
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

fn preferred(
    mut remotes: Vec<Remote>,
    git: &dyn Git,
    is_known: impl Fn(&Repository) -> bool,
    task: &Task,
) -> Option<Repository> {
    remotes.order_by_key(|remote| {
        let rank = ["upstream", "github", "origin"].iter().position(|it| *it == remote.name);
        (remote.gh_resolved.is_none(), rank.unwrap_or(usize::MAX))
    });
    remotes.iter().filter(|it| it.address.contains(':')).find_map(|remote| {
        let written: Repository = remote.address.parse().ok()?;
        // `gh` stores `base`, or the name of a repository that is no remote.
        let resolved = |repository: Repository| {
            let named = remote.gh_resolved.as_ref().filter(|name| *name != "base");
            Some(named.and_then(|name| repository.sibling(name)).unwrap_or(repository))
                .filter(&is_known)
        };
        resolved(written.clone()).or_else(|| {
            let alias = ssh_host(&remote.address).filter(|_| written.host() != PUBLIC_HOST)?;
            let host = git.ssh_host_name(alias, task)?;
            resolved(format!("{host}/{}/{}", written.owner(), written.name()).parse().ok()?)
        })
    })
}

/// The host of an address that Git reaches through SSH, as it is written.
fn ssh_host(address: &str) -> Option<&str> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("ssh", address));
    let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
    rest.split([':', '/']).next().filter(|_| scheme.contains("ssh"))
}
