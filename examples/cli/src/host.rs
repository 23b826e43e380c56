//! What this host lends to tools, besides the workspace.

use std::sync::{Arc, RwLock};

use aeromd::tools::{Area, Context, Envelope, Registry};
use aeromd::{Action, ApprovalRequest, WorkspaceBuilder};
use clap::Args;
use serde_json::Value;

use crate::failure::Failure;
use crate::language_server::LanguageServer;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Ask a language server about these languages, as in
    /// `typescript,javascript=tsc --lsp --stdio`
    #[arg(long, value_name = "LANGUAGES=COMMAND")]
    language_server: Vec<LanguageServer>,
    #[command(flatten)]
    model: crate::model::Options,
}

impl Options {
    pub(crate) fn lend(&self, builder: WorkspaceBuilder) -> Result<WorkspaceBuilder, Failure> {
        let builder = self.language_server.iter().try_fold(builder, LanguageServer::add)?;
        let builder = self.model.mapper()?.into_iter().fold(builder, WorkspaceBuilder::mapper);
        let approvals = crate::cache::approvals().into_iter();
        let builder =
            approvals.fold(builder, |builder, store| builder.review_approvals(Arc::new(store)));
        Ok(builder.approval(Arc::new(approve)))
    }
}

/// Agent harnesses ask their user before a call that writes, so being called is the approval.
fn approve(request: &ApprovalRequest<'_>) -> bool {
    request.action == Action::ApplyEdits
}

/// Tools that are called side by side.
pub(crate) struct Host {
    pub(crate) registry: Registry,
    /// Each call that writes a plan holds a share.
    writing: RwLock<()>,
}

impl Host {
    pub(crate) fn new(registry: Registry) -> Self {
        Self { registry, writing: RwLock::default() }
    }

    /// Waits for the plans that are being written, and lets no other start.
    pub(crate) fn stop_writing(&self) {
        std::mem::forget(self.writing.write());
    }

    pub(crate) fn invoke(&self, name: &str, input: Value, context: &Context) -> Envelope {
        let mut writers = self.registry.descriptors().filter(|it| !it.annotations.read_only_hint);
        let writes_a_plan = writers.any(|it| it.name == name && it.area == Area::Edits);
        let _share = writes_a_plan.then(|| self.writing.read());
        self.registry.invoke(name, input, context)
    }
}
