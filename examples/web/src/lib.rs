//! A workspace in memory for JavaScript. JSON crosses the border as text.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use aeromd::tools::{Context, Registry};
use aeromd::{Change, Clock, MemoryFiles, Root, Workspace};
use wasm_bindgen::prelude::*;

/// The files that a page has fetched, and the tools over them.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Host {
    workspace: Workspace,
    registry: Registry,
}

#[wasm_bindgen]
impl Host {
    /// Opens an object of paths and texts.
    ///
    /// # Errors
    /// If the object does not map paths to texts, or its `aeromd.toml` is refused.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &str) -> Result<Self, JsError> {
        let files = MemoryFiles::checked(serde_json::from_str::<BTreeMap<String, String>>(files)?)?;
        let workspace =
            Workspace::builder().root(Root::new("", files)).clock(Arc::new(PageClock)).open()?;
        let mut registry = Registry::new();
        registry.retain(|tool| tool.annotations.read_only_hint);
        Ok(Self { workspace, registry })
    }

    /// Gives a file a new text, and returns the delta.
    ///
    /// # Errors
    /// If the path is invalid, or is a folder.
    pub fn write(&mut self, path: &str, text: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.workspace.apply(Change::write(path, text))?)?)
    }

    /// The tools' descriptors.
    ///
    /// # Errors
    /// If they cannot be written as JSON.
    pub fn tools(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&Vec::from_iter(self.registry.descriptors()))?)
    }

    /// Calls a tool, and returns its envelope.
    ///
    /// # Errors
    /// If the input is not JSON. A tool's own failure is in its envelope.
    pub fn invoke(&self, name: &str, input: &str) -> Result<String, JsError> {
        let context = Context::new(self.workspace.snapshot());
        Ok(self.registry.invoke(name, serde_json::from_str(input)?, &context).to_json().to_string())
    }
}

/// Without a clock, no deadline would apply.
struct PageClock;

impl Clock for PageClock {
    fn now(&self) -> Duration {
        Duration::from_millis(milliseconds() as u64)
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds() -> f64;
}
