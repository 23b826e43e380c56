use serde_json::json;

use crate::ide::{IdeError, PlanError};
use crate::tools::navigation::Detail;
use crate::tools::{ErrorCode, ToolError};

impl From<IdeError> for ToolError {
    fn from(error: IdeError) -> Self {
        Self::of_ide(error, Detail::default())
    }
}

impl ToolError {
    pub(super) fn of_ide(error: IdeError, detail: Detail) -> Self {
        match error {
            IdeError::Provider(error) => error.into(),
            IdeError::Workspace(error) => error.into(),
            IdeError::Plan(error) => error.into(),
            IdeError::Subject(error) => error.into(),
            IdeError::Outline { path, source, .. } => Self::of_outline(&path, &source),
            IdeError::Position { .. } | IdeError::NoHeading { .. } => {
                Self::invalid("position", error)
            }
            IdeError::InvalidName(_) | IdeError::InvalidHeading(_) => {
                Self::invalid("newName", error)
            }
            IdeError::Symbol { .. } => Self::invalid("symbol", error),
            IdeError::Syntax(_) => Self::invalid("text", error),
            IdeError::UnknownRefactor(_) => Self::invalid("action", error),
            IdeError::Unsupported(_) => Self::new(ErrorCode::UnsupportedFile, error),
            IdeError::Refused { ref blockers } => {
                let details = detail.blockers(blockers).into_iter();
                details.fold(Self::new(ErrorCode::Refused, &error), |error, (name, value)| {
                    error.with(name, value)
                })
            }
            IdeError::Replacement { .. } => Self::invalid("old", error),
            _ => Self::new(ErrorCode::Internal, error),
        }
    }
}

impl From<PlanError> for ToolError {
    fn from(error: PlanError) -> Self {
        let code = match &error {
            PlanError::Damaged(_)
            | PlanError::Newer(_)
            | PlanError::Overlap(_)
            | PlanError::Empty => ErrorCode::InvalidPlan,
            PlanError::Stale(_) | PlanError::StaleScope => ErrorCode::StaleSource,
            PlanError::NotApproved => ErrorCode::NotApproved,
            PlanError::TooLong(_) => ErrorCode::InvalidInput,
            PlanError::UnknownId(_) | PlanError::NoRecord => ErrorCode::NotFound,
            PlanError::Store(_) => ErrorCode::BackendUnavailable,
            PlanError::Unfinished { id, .. } => {
                let remedy = "to finish it apply its id, and to undo it call aeromd_undo_edit_plan";
                return Self::new(ErrorCode::Conflict, format_args!("{error}: {remedy}"))
                    .with("id", &**id);
            }
            PlanError::Write { path, done, .. } => {
                return Self::new(ErrorCode::WriteFailed, &error)
                    .with("path", path.as_str())
                    .with("changed", json!(done.paths()));
            }
            _ => ErrorCode::Conflict,
        };
        Self::new(code, error)
    }
}
