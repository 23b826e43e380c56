use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Language;
use crate::parse::Symbol;
use crate::tools::input::{MaxResults, TimeoutMs};
use crate::tools::output::{LONGEST_TEXT, Page, clipped};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetDocumentSymbols {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

impl Tool for GetDocumentSymbols {
    const NAME: &str = "aeromd_get_document_symbols";
    const TITLE: &str = "Outline of a file";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Returns the nested headings, classes and functions of one Markdown or code \
        file, with zero-based ranges. These are declarations, not usages.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let task = context.task_within(self.timeout_ms.duration());
        let (snapshot, path) = context.file(&self.path)?;
        let source = snapshot.read(&path)?;
        let (outline, provider) = context.navigator.outline(&snapshot, &path, &task)?;

        // Outer symbols are kept first, so a cut outline still spans the whole file.
        let symbols = &outline.symbols;
        let mut order: Vec<_> = (0..symbols.len()).collect();
        order.sort_by_cached_key(|&at| {
            std::iter::successors(Some(at), |&at| symbols[at].parent).count()
        });
        let page = Page::of(
            order.iter().map(|&at| entry(&symbols[at])),
            context.list_cap(self.max_results.0),
        );
        Ok(json!({
            "path": path,
            "kind": Language::of(path.name()),
            "version": source.version(),
            "provider": provider,
            "totalSymbols": page.total,
            "truncated": page.is_truncated(),
            "parseRecovery": outline.recovered_at.is_some(),
            "recoveredAt": outline.recovered_at,
            "symbols": nested(symbols, order.into_iter().zip(page.items).collect()),
        }))
    }
}

fn entry(symbol: &Symbol) -> Value {
    let mut entry = json!({
        "name": clipped(&symbol.name, LONGEST_TEXT),
        "kind": symbol.kind,
        "range": symbol.range,
        "selectionRange": symbol.selection_range,
        "children": [],
    });
    if let Some(section) = symbol.section_range {
        entry["sectionRange"] = json!(section);
    }
    entry
}

/// Moves each entry into its parent's. Going backwards, an entry is whole when it is moved.
fn nested(symbols: &[Symbol], mut entries: BTreeMap<usize, Value>) -> Vec<Value> {
    let mut top = Vec::new();
    while let Some((place, entry)) = entries.pop_last() {
        let parent = symbols[place].parent.and_then(|parent| entries.get_mut(&parent));
        parent.and_then(|it| it["children"].as_array_mut()).unwrap_or(&mut top).insert(0, entry);
    }
    top
}
