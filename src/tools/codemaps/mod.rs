mod authoring;
mod library;
mod study;

use serde::Serialize;

use super::coverage::DiscoverySummary;
use super::{Context, ErrorCode, ToolError};
use crate::WorkspacePath;
use crate::codemap::{CodemapError, ModelError, Report, Support, TraceStatus};
use crate::http::TransportError;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<authoring::SuggestCodemaps>();
    registry.add_built_in::<authoring::GenerateCodemap>();
    registry.add_built_in::<authoring::TraceCodemap>();
    registry.add_built_in::<authoring::VerifyCodemap>();
    registry.add_built_in::<authoring::SaveCodemap>();
    registry.add_built_in::<library::ListCodemaps>();
    registry.add_built_in::<library::GetCodemap>();
    registry.add_built_in::<library::DeleteCodemap>();
    registry.add_built_in::<study::AskCodemap>();
    registry.add_built_in::<study::QuizCodemap>();
    registry.add_built_in::<study::CompareCodemaps>();
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct VerifiedMap {
    #[serde(flatten)]
    report: Report,
    /// How many traces have each standing. Verified means real lines, and not a true summary.
    verified: usize,
    stale: usize,
    unverified: usize,
    /// How many claims have each support. Each trace makes one, and so does the overview.
    supported: usize,
    doubted: usize,
    ungraded: usize,
    /// Its file, if this call saved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<WorkspacePath>,
    /// The map as Markdown, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    markdown: Option<String>,
    discovery: DiscoverySummary,
}

impl Context {
    fn save(&self, report: Report) -> Result<VerifiedMap, ToolError> {
        self.writer()?;
        let saved = self.save_codemap(report)?;
        let path = self.codemaps().path_of(&saved.codemap().id)?;
        Ok(VerifiedMap { path: Some(path), ..self.report(saved) })
    }

    fn report(&self, report: Report) -> VerifiedMap {
        VerifiedMap {
            verified: report.count(TraceStatus::Verified),
            stale: report.count(TraceStatus::Stale),
            unverified: report.count(TraceStatus::Unverified),
            supported: report.claims(Support::Supported),
            doubted: report.claims(Support::Doubted),
            ungraded: report.claims(Support::Ungraded),
            report,
            path: None,
            markdown: None,
            discovery: self.discovery(&self.coverage().discovery),
        }
    }
}

pub(super) fn of_codemap(error: &CodemapError) -> ErrorCode {
    match error {
        CodemapError::NotFound(_) | CodemapError::NoPath { .. } => ErrorCode::NotFound,
        CodemapError::Damaged { .. } => ErrorCode::InvalidDocument,
        CodemapError::Store(_) => ErrorCode::WriteFailed,
        CodemapError::Reply(_) => ErrorCode::ProviderError,
        _ => ErrorCode::InvalidInput,
    }
}

pub(super) fn of_model(error: &ModelError) -> ToolError {
    let code = match error {
        ModelError::RateLimited { seconds, .. } => {
            return ToolError::new(ErrorCode::RateLimited, error)
                .with("retryAfterSeconds", *seconds);
        }
        ModelError::Setup(_) => ErrorCode::BackendUnavailable,
        ModelError::Unauthorized(_) | ModelError::NoCredit(_) => ErrorCode::Unauthorized,
        ModelError::Transport(TransportError::TimedOut) => ErrorCode::Timeout,
        ModelError::Failed(_) | ModelError::Refused => ErrorCode::ProviderError,
        _ => ErrorCode::RemoteError,
    };
    ToolError::new(code, error)
}
