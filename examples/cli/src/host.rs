//! What this host lends to a tool, besides the workspace.

use aeromd::tools::{Context, Envelope, Registry};
use serde_json::Value;

use crate::semantic::Model;

pub(crate) struct Host {
    pub(crate) registry: Registry,
    model: Model,
}

impl Host {
    pub(crate) fn new(registry: Registry) -> Self {
        Self { registry, model: Model::default() }
    }

    pub(crate) fn invoke(&self, name: &str, input: Value, context: Context) -> Envelope {
        // Loading a model takes a second, so only a call that asks for one pays for it.
        let mode = input["mode"].as_str().and_then(|mode| mode.parse().ok()).unwrap_or_default();
        let searcher = self.model.searcher_for(context.snapshot(), mode);
        self.registry.invoke(name, input, &context.with_searcher(searcher))
    }
}
