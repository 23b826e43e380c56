//! What this host lends to a tool, besides the workspace.

use std::sync::{Arc, RwLock};

use aeromd::codemap::Mapper;
use aeromd::ide::{Navigator, PlanShelf};
use aeromd::search::Mode;
use aeromd::tools::{Area, Context, Envelope, Registry};
use aeromd::{Action, ApprovalRequest, DiskWriter};
use clap::Args;
use serde_json::Value;

use crate::failure::Failure;
use crate::language_server::LanguageServer;
use crate::semantic::Model;
use crate::workspace;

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

pub(crate) struct Host {
    pub(crate) registry: Registry,
    workspace: workspace::Options,
    model: Model,
    navigator: Navigator,
    mapper: Option<Mapper>,
    plans: PlanShelf,
    /// Each call that writes a plan holds a share.
    writing: RwLock<()>,
}

impl Host {
    pub(crate) fn new(
        registry: Registry,
        workspace: &workspace::Options,
        options: &Options,
    ) -> Result<Self, Failure> {
        let navigator =
            options.language_server.iter().try_fold(Navigator::default(), LanguageServer::add)?;
        let (workspace, mapper) = (workspace.clone(), options.model.mapper()?);
        let (model, plans, writing) = Default::default();
        Ok(Self { registry, workspace, model, navigator, mapper, plans, writing })
    }

    /// Waits for the plans that are being written, and lets no other start.
    pub(crate) fn stop_writing(&self) {
        std::mem::forget(self.writing.write());
    }

    pub(crate) fn invoke(&self, name: &str, input: Value, context: Context) -> Envelope {
        // Loading a model takes a second, so only a call that asks for one pays for it.
        let asked = input["mode"].as_str().and_then(|mode| mode.parse().ok());
        let mode = if name == "context" { Mode::Hybrid } else { asked.unwrap_or_default() };
        let searcher = self.model.searcher_for(context.snapshot(), mode);
        let mut writers = self.registry.descriptors().filter(|it| !it.annotations.read_only_hint);
        let writes_a_plan = writers.any(|it| it.name == name && it.area == Area::Edits);
        let _share = writes_a_plan.then(|| self.writing.read());
        let journal = writes_a_plan.then(|| crate::edits::journal::for_writing(context.snapshot()));
        let context = journal.into_iter().fold(context, Context::with_journal);
        let writer = Arc::new(DiskWriter::new(context.snapshot().roots()));
        let context = self
            .workspace
            .connect(context)
            .with_searcher(searcher)
            .with_navigator(self.navigator.clone())
            .with_plans(self.plans.clone())
            .with_writer(writer)
            .with_approval(Arc::new(approve));
        let context = self.mapper.iter().cloned().fold(context, Context::with_mapper);
        let approvals = crate::cache::approvals().into_iter();
        self.registry.invoke(
            name,
            input,
            &approvals.fold(context, |it, store| it.with_review_approvals(Arc::new(store))),
        )
    }
}

/// Agent harnesses ask their user before a call that writes, so being called is the approval.
fn approve(request: &ApprovalRequest<'_>) -> bool {
    request.action == Action::ApplyEdits
}
