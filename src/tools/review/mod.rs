mod finish_review;
mod prepare_review;
mod resolve_review_rules;
mod review_draft;
mod submit_review;

use super::{Context, ErrorCode, ToolError};
use crate::SavedFile;
use crate::github::PublishError;
use crate::review::{FILE_ENDING, ReviewError};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<resolve_review_rules::ResolveReviewRules>();
    registry.add_built_in::<prepare_review::PrepareReview>();
    registry.add_built_in::<finish_review::FinishReview>();
    registry.add_built_in::<review_draft::ReviewDraft>();
    registry.add_built_in::<submit_review::SubmitReview>();
}

fn draft_file<'a>(context: &'a Context, path: &str) -> Result<SavedFile<'a>, ToolError> {
    let (writer, path) = (context.writer()?, context.snapshot().path(path)?);
    Ok(SavedFile::open_within(writer, &path, FILE_ENDING, context.task())?)
}

impl From<ReviewError> for ToolError {
    fn from(error: ReviewError) -> Self {
        let code = match error {
            ReviewError::Invalid { field, fault, .. } => return Self::invalid(&field, fault),
            ReviewError::Git(error) => return error.into(),
            ReviewError::Workspace(error) => return error.into(),
            ReviewError::Limit { .. } => ErrorCode::TooLarge,
            ReviewError::Stale(_) => ErrorCode::StaleSource,
            ReviewError::Damaged(_) | ReviewError::Newer(_) => ErrorCode::InvalidDocument,
            ReviewError::Sent => ErrorCode::Conflict,
            _ => ErrorCode::InvalidInput,
        };
        Self::new(code, error)
    }
}

impl From<PublishError> for ToolError {
    fn from(error: PublishError) -> Self {
        let code = match error {
            PublishError::Draft(error) => return error.into(),
            PublishError::Saved(error) => return error.into(),
            PublishError::Api(error) => return error.into(),
            PublishError::NotApproved => ErrorCode::NotApproved,
            PublishError::HeadMoved(_) => ErrorCode::StaleSource,
            PublishError::Target(_) => ErrorCode::InvalidDocument,
            _ => ErrorCode::Conflict,
        };
        Self::new(code, error)
    }
}
