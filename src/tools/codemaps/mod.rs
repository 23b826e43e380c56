mod authoring;
mod library;
mod study;

use serde::Serialize;

use super::coverage::DiscoverySummary;
use super::{Context, ErrorCode, ToolError};
use crate::WorkspacePath;
use crate::codemap::{CodemapError, Library, Mapper, ModelError, Report, Standing};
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
    /// Its file, if this call saved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<WorkspacePath>,
    /// The map as Markdown, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    markdown: Option<String>,
    discovery: DiscoverySummary,
}

impl Context {
    fn library(&self) -> Library<'_> {
        Library::new(self.snapshot())
    }

    fn mapper(&self) -> Result<Mapper, ToolError> {
        let remedy = "this host has chosen no language model; set one up, or write the map yourself \
                      and check it with aeromd_verify_codemap";
        let mapper = self
            .mapper
            .clone()
            .ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))?;
        Ok(mapper.with_searcher(self.searcher.clone()))
    }

    /// Saves a map with the commit that is checked out, if there is one.
    fn save(&self, report: Report) -> Result<VerifiedMap, ToolError> {
        let checkout = self.git.as_ref().zip(self.snapshot().roots().next());
        let commit = checkout.and_then(|(git, root)| git.commit(root, "HEAD", self.task()).ok());
        let saved = self.library().save(report.at_commit(commit), self.writer()?, self.clock()?)?;
        let path = self.library().path_of(&saved.codemap().id)?;
        Ok(VerifiedMap { path: Some(path), ..self.report(saved) })
    }

    fn report(&self, report: Report) -> VerifiedMap {
        VerifiedMap {
            verified: report.count(Standing::Verified),
            stale: report.count(Standing::Stale),
            unverified: report.count(Standing::Unverified),
            report,
            path: None,
            markdown: None,
            discovery: self.discovery(&self.snapshot().coverage().discovery),
        }
    }
}

impl From<CodemapError> for ToolError {
    fn from(error: CodemapError) -> Self {
        let code = match error {
            CodemapError::Workspace(error) => return error.into(),
            CodemapError::Model(error) => return error.into(),
            CodemapError::Symbol(error) => return error.into(),
            CodemapError::NotFound(_) | CodemapError::NoPath { .. } => ErrorCode::NotFound,
            CodemapError::Damaged { .. } => ErrorCode::InvalidDocument,
            CodemapError::Store(_) => ErrorCode::WriteFailed,
            CodemapError::Reply(_) => ErrorCode::ProviderError,
            _ => ErrorCode::InvalidInput,
        };
        Self::new(code, error)
    }
}

impl From<ModelError> for ToolError {
    fn from(error: ModelError) -> Self {
        let code = match error {
            ModelError::Interrupted(stopped) => return stopped.into(),
            ModelError::RateLimited { seconds, .. } => {
                return Self::new(ErrorCode::RateLimited, error).with("retryAfterSeconds", seconds);
            }
            ModelError::Setup(_) => ErrorCode::BackendUnavailable,
            ModelError::Unauthorized(_) | ModelError::NoCredit(_) => ErrorCode::Unauthorized,
            ModelError::Transport(TransportError::TimedOut) => ErrorCode::Timeout,
            ModelError::Failed(_) | ModelError::Refused => ErrorCode::ProviderError,
            _ => ErrorCode::RemoteError,
        };
        Self::new(code, error)
    }
}
