mod analyze_hotspots;
mod document;
mod get_related_work;
mod provenance;
mod work;
mod work_view;

use document::{Live, Saved};

use super::{Context, ErrorCode, ToolError};
use crate::SavedError;
use crate::github::hotspots::HotspotError;
use crate::github::work::WorkError;
use crate::github::{ApiError, Checkout, GitHub, ItemFilter, Repository, WorkGraph};

/// The most repositories of one workspace that are captured.
const MOST_REPOSITORIES: usize = 5;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_related_work::GetRelatedWork>();
    registry.add_built_in::<analyze_hotspots::AnalyzeHotspots>();
    work::add_to::<Saved>(registry);
    work::add_to::<Live>(registry);
}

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

impl Context {
    /// The workspace's issues and pull requests, and what stood in the way of each repository
    /// that is missing or out of date.
    ///
    /// # Errors
    /// If the host has no GitHub client, or the task is stopped.
    pub fn work_graph(
        &self,
        selection: ItemFilter,
        fetch: Fetch,
    ) -> Result<(WorkGraph, Vec<ToolError>), ToolError> {
        let github = self.github()?;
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
            let captured = match fetch {
                _ if number >= MOST_REPOSITORIES => {
                    let message = format!(
                        "`{repository}` is past the limit of {MOST_REPOSITORIES} repositories; open fewer roots"
                    );
                    failures.push(ToolError::new(ErrorCode::TooLarge, message));
                    continue;
                }
                Fetch::Never => Ok((github.cached(repository, selection), None)),
                Fetch::IfStale => github
                    .capture(repository, selection, self.task())
                    .map(|it| (Some(it.capture), it.failure)),
                Fetch::Always => github
                    .refresh(repository, selection, self.task())
                    .map(|it| (Some(it.capture), it.failure)),
            };
            let (capture, failure) = captured.unwrap_or_else(|error| (None, Some(error)));
            captures.extend(capture);
            failures.extend(
                failure.map(|it| ToolError::from(it).with("repository", repository.to_string())),
            );
        }
        Ok((WorkGraph::new(self.snapshot(), &checkouts, captures), failures))
    }

    fn checkouts(
        &self,
        is_known: impl Fn(&Repository) -> bool,
    ) -> Result<Vec<Checkout>, ToolError> {
        match &self.git {
            Some(git) => Ok(Checkout::detect(
                self.snapshot(),
                &**git,
                &self.repositories,
                is_known,
                self.task(),
            )?),
            None => Ok(self
                .repositories
                .iter()
                .map(|(root, it)| Checkout::new(*root, it.clone()))
                .collect()),
        }
    }

    pub(super) fn github(&self) -> Result<&GitHub, ToolError> {
        let remedy = "this host has no connection to GitHub; build it with the `http` feature";
        self.github.as_ref().ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))
    }
}

impl From<ApiError> for ToolError {
    fn from(error: ApiError) -> Self {
        match error {
            ApiError::Interrupted(interrupted) => interrupted.into(),
            ApiError::UnknownHost(_) => Self::new(ErrorCode::BackendUnavailable, error),
            ApiError::Unauthorized | ApiError::Forbidden(_) => {
                Self::new(ErrorCode::Unauthorized, error)
            }
            ApiError::NotFound => Self::new(ErrorCode::NotFound, error),
            ApiError::RateLimited(seconds) => {
                Self::new(ErrorCode::RateLimited, error).with("retryAfterSeconds", seconds)
            }
            _ => Self::new(ErrorCode::RemoteError, error),
        }
    }
}

impl From<HotspotError> for ToolError {
    fn from(error: HotspotError) -> Self {
        match error {
            HotspotError::Git(error) => error.into(),
            HotspotError::Api(error) => error.into(),
            _ => Self::invalid("root", error),
        }
    }
}

impl From<WorkError> for ToolError {
    fn from(error: WorkError) -> Self {
        let code = match error {
            WorkError::Api(error) => return error.into(),
            WorkError::Damaged(_) | WorkError::Newer(_) => ErrorCode::InvalidDocument,
            WorkError::UnknownItem(_) => ErrorCode::NotFound,
            _ => ErrorCode::InvalidInput,
        };
        Self::new(code, error)
    }
}

impl From<SavedError> for ToolError {
    fn from(error: SavedError) -> Self {
        let code = match error {
            SavedError::Interrupted(stopped) => return stopped.into(),
            SavedError::Name { .. } => return Self::invalid("path", error),
            SavedError::Missing(_) => ErrorCode::NotFound,
            SavedError::Changed(_) => ErrorCode::StaleSource,
            SavedError::Write(..) => ErrorCode::WriteFailed,
            _ => ErrorCode::Unreadable,
        };
        Self::new(code, error)
    }
}
