mod finish_review;
mod prepare_review;
mod resolve_review_rules;
#[cfg(feature = "github")]
mod review_draft;
#[cfg(feature = "github")]
mod submit_review;

use super::{ErrorCode, ToolError};
use crate::review::ReviewError;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<resolve_review_rules::ResolveReviewRules>();
    registry.add_built_in::<prepare_review::PrepareReview>();
    registry.add_built_in::<finish_review::FinishReview>();
    #[cfg(feature = "github")]
    registry.add_built_in::<review_draft::ReviewDraft>();
    #[cfg(feature = "github")]
    registry.add_built_in::<submit_review::SubmitReview>();
}

pub(super) fn of_review(error: &ReviewError) -> ToolError {
    let code = match error {
        ReviewError::Invalid { field, fault, .. } => return ToolError::invalid(field, fault),
        ReviewError::Limit { .. } => ErrorCode::TooLarge,
        ReviewError::Stale(_) => ErrorCode::StaleSource,
        ReviewError::Damaged(_) | ReviewError::Newer(_) => ErrorCode::InvalidDocument,
        ReviewError::Sent => ErrorCode::Conflict,
        _ => ErrorCode::InvalidInput,
    };
    ToolError::new(code, error)
}
