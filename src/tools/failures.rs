//! The code and the details that a tool gives for each of the library's errors.

use serde_json::json;

use super::navigation::Detail;
use super::{ErrorCode, ToolError};
use crate::git::GitError;
use crate::ide::{EditError, IdeError, PlanError};
use crate::parse::OutlineError;
use crate::{Error, Interrupted, PathError, ProviderError, ReadError, SavedError, WorkspaceError};

const CHOICES_SHOWN: usize = 50;

impl<E: Into<Error>> From<E> for ToolError {
    fn from(error: E) -> Self {
        let error = error.into();
        let coded = |code| Self::new(code, &error);
        match &error {
            Error::NotFound { nearest, .. } if nearest.is_empty() => coded(ErrorCode::NotFound),
            Error::NotFound { nearest, .. } => {
                coded(ErrorCode::NotFound).with("nearest", json!(nearest))
            }
            Error::Ambiguous { choices, .. } => coded(ErrorCode::InvalidInput)
                .with("choices", json!(choices[..choices.len().min(CHOICES_SHOWN)])),
            Error::WrongTarget { .. } | Error::Glob(_) => coded(ErrorCode::InvalidInput),
            Error::Stale(_) => coded(ErrorCode::StaleSource),
            Error::Interrupted(Interrupted::TimedOut) => coded(ErrorCode::Timeout),
            Error::Interrupted(_) => coded(ErrorCode::Cancelled),
            Error::Provider(ProviderError::Unavailable(_))
            | Error::Cursor(IdeError::NotOffered { .. }) => coded(ErrorCode::BackendUnavailable),
            Error::Provider(_) => coded(ErrorCode::ProviderError),
            Error::Workspace(cause) => coded(of_workspace(cause)),
            Error::Search(_) => Self::invalid("query", &error),
            Error::Edit(cause) => of_edit(cause, Detail::default()),
            Error::Plan(cause) => of_plan(cause),
            Error::Cursor(IdeError::UnknownRefactor(_)) => Self::invalid("action", &error),
            Error::Cursor(_) => Self::invalid("position", &error),
            Error::Saved(SavedError::Name { .. }) => Self::invalid("path", &error),
            Error::Saved(SavedError::Missing(_)) => coded(ErrorCode::NotFound),
            Error::Saved(SavedError::Changed(_)) => coded(ErrorCode::StaleSource),
            Error::Saved(SavedError::Write(..)) => coded(ErrorCode::WriteFailed),
            Error::Saved(_) => coded(ErrorCode::Unreadable),
            #[cfg(feature = "review")]
            Error::Review(cause) => super::review::of_review(cause),
            #[cfg(feature = "github")]
            Error::Publish(cause) => coded(super::github::of_publishing(cause)),
            #[cfg(feature = "github")]
            Error::GitHub(cause) => super::github::of_api(cause),
            #[cfg(feature = "github")]
            Error::Work(cause) => coded(super::github::of_work(cause)),
            #[cfg(feature = "github")]
            Error::Hotspots(_) => Self::invalid("root", &error),
            #[cfg(feature = "codemap")]
            Error::Codemap(cause) => coded(super::codemaps::of_codemap(cause)),
            #[cfg(feature = "codemap")]
            Error::Model(cause) => super::codemaps::of_model(cause),
        }
    }
}

fn of_workspace(error: &WorkspaceError) -> ErrorCode {
    match error {
        WorkspaceError::Git(GitError::UnknownRevision { .. }) => ErrorCode::NotFound,
        WorkspaceError::Git(_) => ErrorCode::ProviderError,
        WorkspaceError::Path(PathError::Outside(_)) => ErrorCode::OutsideWorkspace,
        WorkspaceError::Path(_) | WorkspaceError::Change(_) => ErrorCode::InvalidInput,
        WorkspaceError::Excluded(_) => ErrorCode::Excluded,
        WorkspaceError::NotANode(_) => ErrorCode::UnsupportedFile,
        WorkspaceError::Read { source: ReadError::Binary, .. } => ErrorCode::BinaryFile,
        WorkspaceError::Read { source: ReadError::TooLarge { .. }, .. } => ErrorCode::TooLarge,
        WorkspaceError::Read { .. } | WorkspaceError::Open { .. } => ErrorCode::Unreadable,
        _ => ErrorCode::Internal,
    }
}

pub(super) fn of_edit(error: &EditError, detail: Detail) -> ToolError {
    let field = match error {
        EditError::NoHeading { .. } => "position",
        EditError::InvalidName(_)
        | EditError::InvalidHeading(_)
        | EditError::InvalidFileName(_) => "newName",
        EditError::NoSymbol { .. } => "symbol",
        EditError::Syntax(_) => "text",
        EditError::Replacement { .. } => "old",
        EditError::Refused { blockers } => {
            let (refusal, details) =
                (ToolError::new(ErrorCode::Refused, error), detail.blockers(blockers));
            return details
                .into_iter()
                .fold(refusal, |refusal, (name, value)| refusal.with(name, value));
        }
        EditError::Unsupported(_) | EditError::Outline { source: OutlineError::Grammar, .. } => {
            return ToolError::new(ErrorCode::UnsupportedFile, error);
        }
        EditError::Outline { .. } => return ToolError::new(ErrorCode::TooLarge, error),
        _ => return ToolError::new(ErrorCode::Internal, error),
    };
    ToolError::invalid(field, error)
}

fn of_plan(error: &PlanError) -> ToolError {
    let code = match error {
        PlanError::Damaged(_) | PlanError::Newer(_) | PlanError::Overlap(_) | PlanError::Empty => {
            ErrorCode::InvalidPlan
        }
        PlanError::Stale(_) | PlanError::StaleScope => ErrorCode::StaleSource,
        PlanError::NotApproved => ErrorCode::NotApproved,
        PlanError::TooLong(_) => ErrorCode::InvalidInput,
        PlanError::UnknownId(_) | PlanError::NoRecord => ErrorCode::NotFound,
        PlanError::Store(_) => ErrorCode::BackendUnavailable,
        PlanError::Unfinished { id, .. } => {
            let remedy = "to finish it apply its id, and to undo it call aeromd_undo_edit_plan";
            return ToolError::new(ErrorCode::Conflict, format_args!("{error}: {remedy}"))
                .with("id", &**id);
        }
        PlanError::Write { path, done, .. } => {
            return ToolError::new(ErrorCode::WriteFailed, error)
                .with("path", path.as_str())
                .with("changed", json!(done.paths()));
        }
        _ => ErrorCode::Conflict,
    };
    ToolError::new(code, error)
}
