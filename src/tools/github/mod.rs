mod analyze_hotspots;
mod detached;
mod document;
mod get_related_work;
pub(super) mod open_work;
mod provenance;
mod work;
mod work_view;

use document::{Live, Saved};

use super::{ErrorCode, ToolError};
use crate::github::work::WorkError;
use crate::github::{ApiError, PublishError};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_related_work::GetRelatedWork>();
    registry.add_built_in::<analyze_hotspots::AnalyzeHotspots>();
    work::add_to::<Saved>(registry);
    work::add_to::<Live>(registry);
}

pub(super) fn of_api(error: &ApiError) -> ToolError {
    let code = match error {
        ApiError::RateLimited(seconds) => {
            return ToolError::new(ErrorCode::RateLimited, error)
                .with("retryAfterSeconds", *seconds);
        }
        ApiError::UnknownHost(_) => ErrorCode::BackendUnavailable,
        ApiError::Unauthorized | ApiError::Forbidden(_) => ErrorCode::Unauthorized,
        ApiError::NotFound => ErrorCode::NotFound,
        _ => ErrorCode::RemoteError,
    };
    ToolError::new(code, error)
}

pub(super) fn of_work(error: &WorkError) -> ErrorCode {
    match error {
        WorkError::Damaged(_) | WorkError::Newer(_) => ErrorCode::InvalidDocument,
        WorkError::UnknownItem(_) => ErrorCode::NotFound,
        _ => ErrorCode::InvalidInput,
    }
}

pub(super) fn of_publishing(error: &PublishError) -> ErrorCode {
    match error {
        PublishError::NotApproved => ErrorCode::NotApproved,
        PublishError::HeadMoved(_) => ErrorCode::StaleSource,
        PublishError::Target(_) => ErrorCode::InvalidDocument,
        _ => ErrorCode::Conflict,
    }
}
