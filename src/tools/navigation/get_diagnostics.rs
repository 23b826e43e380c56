use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ide::Diagnostic;
use crate::tools::input::{MaxResults, TimeoutMs};
use crate::tools::output::{Page, first_units};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetDiagnostics {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

impl Tool for GetDiagnostics {
    const NAME: &str = "aeromd_get_diagnostics";
    const TITLE: &str = "Diagnostics of a file";
    const AREA: Area = Area::Navigation;
    const DESCRIPTION: &str = "\
        Returns the syntax and type errors that a language provider knows in one file. For broken \
        links and imports, use aeromd_check.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let task = context.task_within(self.timeout_ms.duration());
        let (snapshot, path) = context.file(&self.path)?;
        let found = context.navigator.diagnostics(&snapshot, &path, &task)?;
        let page = Page::of(found.items.iter().map(entry), context.list_cap(self.max_results.0));
        Ok(json!({
            "provider": context.navigator.provider(&path)?.name(),
            "path": path,
            "freshness": if found.is_fresh { "current" } else { "unknown" },
            "inconclusive": page.total == 0 && !found.is_fresh,
            "truncated": page.is_truncated(),
            "diagnostics": page.items,
            "totalDiagnostics": page.total,
        }))
    }
}

fn entry(diagnostic: &Diagnostic) -> Value {
    let (mut entry, message) = (json!(diagnostic), first_units(&diagnostic.message, 2048));
    entry["messageTruncated"] = (message.len() < diagnostic.message.len()).into();
    entry["message"] = message.into();
    entry
}
