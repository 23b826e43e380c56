mod authoring;
mod library;
mod study;

use serde_json::{Value, json};

use super::{Context, ErrorCode, ToolError};
use crate::codemap::{CodemapError, Library, Mapper, ModelError, Report, Standing};
use crate::http::TransportError;

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<authoring::SuggestCodemaps>();
    registry.add_built_in::<authoring::GenerateCodemap>();
    registry.add_built_in::<authoring::VerifyCodemap>();
    registry.add_built_in::<authoring::SaveCodemap>();
    registry.add_built_in::<library::ListCodemaps>();
    registry.add_built_in::<library::GetCodemap>();
    registry.add_built_in::<library::DeleteCodemap>();
    registry.add_built_in::<study::AskCodemap>();
    registry.add_built_in::<study::QuizCodemap>();
    registry.add_built_in::<study::CompareCodemaps>();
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
    fn save(&self, report: Report) -> Result<Value, ToolError> {
        let checkout = self.git.as_ref().zip(self.snapshot().roots().next());
        let commit = checkout.and_then(|(git, root)| git.commit(root, "HEAD", self.task()).ok());
        let saved = self.library().save(report.at_commit(commit), self.writer()?, self.clock()?)?;
        let mut data = self.report(&saved);
        data["path"] = json!(self.library().path_of(&saved.codemap().id)?);
        Ok(data)
    }

    fn report(&self, report: &Report) -> Value {
        let mut data = json!(report);
        data["verified"] = report.count(Standing::Verified).into();
        data["stale"] = report.count(Standing::Stale).into();
        data["unverified"] = report.count(Standing::Unverified).into();
        data["discovery"] = self.discovery(&self.snapshot().coverage().discovery);
        data
    }
}

impl From<CodemapError> for ToolError {
    fn from(error: CodemapError) -> Self {
        let code = match error {
            CodemapError::Workspace(error) => return error.into(),
            CodemapError::Model(error) => return error.into(),
            CodemapError::NotFound(_) => ErrorCode::NotFound,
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
            ModelError::Unauthorized(_) => ErrorCode::Unauthorized,
            ModelError::Transport(TransportError::TimedOut) => ErrorCode::Timeout,
            ModelError::Failed(_) => ErrorCode::ProviderError,
            _ => ErrorCode::RemoteError,
        };
        Self::new(code, error)
    }
}
