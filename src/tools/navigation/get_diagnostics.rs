use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::WorkspacePath;
use crate::ide::Diagnostic;
use crate::tools::input::{MaxResults, Offset, TimeoutMs};
use crate::tools::output::{Page, cut};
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
    offset: Offset,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct FileDiagnostics {
    provider: String,
    path: WorkspacePath,
    freshness: Currency,
    /// Whether there are none, and that proves nothing.
    inconclusive: bool,
    diagnostics: Vec<ShownDiagnostic>,
    total_diagnostics: usize,
    /// Whether a list was cut.
    truncated: bool,
}

/// Which text the diagnostics describe.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Currency {
    /// They are all, and of the present text.
    Current,
    /// They are what the provider last published.
    Unknown,
}

/// One fault in a file.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct ShownDiagnostic {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// Whether `message` was cut.
    message_truncated: bool,
}

impl Tool for GetDiagnostics {
    const NAME: &str = "aeromd_get_diagnostics";
    const TITLE: &str = "Diagnostics of a file";
    const AREA: Area = Area::Navigation;
    const DESCRIPTION: &str = "\
        Returns the syntax and type errors that a language provider knows in one file. For broken \
        links and imports, use aeromd_check.";
    type Output = FileDiagnostics;

    fn run(self, context: &Context) -> Result<FileDiagnostics, ToolError> {
        let context = context.within(self.timeout_ms.duration());
        let (snapshot, path) = context.file(&self.path)?;
        let found = snapshot.diagnostics(&path)?;
        let page = Page::at(
            self.offset,
            found.items.into_iter().map(entry),
            context.list_cap(self.max_results.0),
        );
        Ok(FileDiagnostics {
            provider: context.provider(&path)?.name().into(),
            path,
            freshness: if found.is_fresh { Currency::Current } else { Currency::Unknown },
            inconclusive: page.total == 0 && !found.is_fresh,
            total_diagnostics: page.total,
            truncated: page.is_truncated(),
            diagnostics: page.items,
        })
    }
}

fn entry(mut diagnostic: Diagnostic) -> ShownDiagnostic {
    ShownDiagnostic { message_truncated: cut(&mut diagnostic.message, 2048), diagnostic }
}
