//! The issues, the pull requests and the hotspots of the workspace's repositories.

use aeromd_github::hotspots::{self, HotspotError, Options, Report};
use aeromd_github::{Checkout, GitHub, ItemFilter, Repository, WorkGraph};

use crate::git::{self, GitError};
use crate::{Error, ProviderError, Snapshot};

/// The most repositories of one workspace that are captured.
const MOST_REPOSITORIES: usize = 5;

/// How captures are got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fetch {
    /// From the cache, however old, and never from the network.
    Never,
    /// From the cache if it is fresh.
    IfStale,
    /// From the network.
    Always,
}

/// Why a repository's issues and pull requests are missing or out of date.
#[derive(Debug)]
#[non_exhaustive]
pub struct CaptureFailure {
    /// The repository.
    pub repository: Repository,
    /// The cause.
    pub error: Error,
}

impl Snapshot {
    /// The workspace's issues and pull requests, and what stood in the way of any.
    ///
    /// # Errors
    /// If the host has no GitHub client, or the task is stopped.
    pub fn work_graph(
        &self,
        selection: ItemFilter,
        fetch: Fetch,
    ) -> Result<(WorkGraph, Vec<CaptureFailure>), Error> {
        let (github, task) = (self.github()?, self.task());
        // Finding a token can start a program, which a look at the cache does not need.
        let checkouts = self.checkouts(|checkout| match fetch {
            Fetch::Never => github.cached(checkout, selection).is_some(),
            Fetch::IfStale | Fetch::Always => github.knows(checkout),
        })?;
        let mut repositories: Vec<_> = checkouts.iter().map(|it| &it.repository).collect();
        repositories.sort_unstable();
        repositories.dedup();
        let (mut captures, mut failures) = (Vec::new(), Vec::new());
        for (number, repository) in repositories.into_iter().enumerate() {
            let mut fail =
                |error| failures.push(CaptureFailure { repository: repository.clone(), error });
            let captured = match fetch {
                _ if number >= MOST_REPOSITORIES => {
                    fail(Error::unavailable(format!(
                        "`{repository}` is past the limit of {MOST_REPOSITORIES} repositories; open fewer roots"
                    )));
                    continue;
                }
                Fetch::Never => Ok((github.cached(repository, selection), None)),
                Fetch::IfStale => github
                    .capture(repository, selection, task)
                    .map(|it| (Some(it.capture), it.failure)),
                Fetch::Always => github
                    .refresh(repository, selection, task)
                    .map(|it| (Some(it.capture), it.failure)),
            };
            let (capture, failure) = captured.unwrap_or_else(|error| (None, Some(error)));
            captures.extend(capture);
            failure.into_iter().for_each(|error| fail(error.into()));
        }
        Ok((WorkGraph::new(self, &checkouts, captures), failures))
    }

    /// Hotspots from the root's own history, or from GitHub if it is in no checkout.
    ///
    /// # Errors
    /// If there is no such root, or neither Git nor GitHub gives its history.
    pub fn hotspots(&self, options: &Options) -> Result<Report, Error> {
        let root = self.roots().nth(options.root).ok_or(HotspotError::NoRoot(options.root))?;
        let open = |git| git::Repository::open(git, root, self.task()).map(|_| git);
        let cause = match self.services.git.as_deref().map(open) {
            Some(Ok(git)) => return Ok(hotspots::from_git(self, git, options, self.task())?),
            Some(Err(
                error @ (GitError::NoCheckout(_)
                | GitError::Provider(ProviderError::Unavailable(_))),
            )) => error.to_string(),
            Some(Err(error)) => return Err(ProviderError::from(error).into()),
            None => "this host has no Git; build it with the `git` feature".into(),
        };
        let checkouts = self.checkouts(|_| true).unwrap_or_default();
        let checkout = checkouts.iter().find(|it| it.root == options.root);
        let Some((github, checkout)) = self.services.github.as_ref().zip(checkout) else {
            return Err(Error::unavailable(format!(
                "there is no history ({cause}); open a checkout, or name the repository to the host"
            )));
        };
        Ok(hotspots::from_api(self, github, checkout, options, self.task())?)
    }

    pub(crate) fn checkouts(
        &self,
        is_known: impl Fn(&Repository) -> bool,
    ) -> Result<Vec<Checkout>, Error> {
        let named = &self.services.repositories;
        match &self.services.git {
            Some(git) => Ok(Checkout::detect(self, &**git, named, is_known, self.task())?),
            None => Ok(named.iter().map(|(root, it)| Checkout::new(*root, it.clone())).collect()),
        }
    }

    pub(crate) fn github(&self) -> Result<&GitHub, Error> {
        let remedy = "this host has no connection to GitHub; build it with the `http` feature";
        self.services.github.as_ref().ok_or_else(|| Error::unavailable(remedy))
    }
}
