use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::parse::{Symbol, SymbolKind};
use crate::tools::input::{MaxResults, TimeoutMs};
use crate::tools::output::{LONGEST_TEXT, Page, clipped};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{ContentVersion, Language, Range, WorkspacePath};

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

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct FileOutline {
    path: WorkspacePath,
    kind: Option<Language>,
    version: ContentVersion,
    provider: String,
    symbols: Vec<NestedSymbol>,
    /// How many there are, at every depth.
    total_symbols: usize,
    /// Whether symbols were left out. The innermost go first.
    truncated: bool,
    /// Whether the file has a syntax error, which can hide a symbol.
    parse_recovery: bool,
    /// Where the first one is.
    recovered_at: Option<Range>,
}

/// A heading or a declaration.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct NestedSymbol {
    name: String,
    kind: SymbolKind,
    /// The whole declaration, or the heading alone.
    range: Range,
    /// The name.
    selection_range: Range,
    /// A heading with its section.
    #[serde(skip_serializing_if = "Option::is_none")]
    section_range: Option<Range>,
    children: Vec<NestedSymbol>,
}

impl Tool for GetDocumentSymbols {
    const NAME: &str = "aeromd_get_document_symbols";
    const TITLE: &str = "Outline of a file";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Returns the nested headings, classes and functions of one Markdown or code \
        file, with zero-based ranges. These are declarations, not usages.";
    type Output = FileOutline;

    fn run(self, context: &Context) -> Result<FileOutline, ToolError> {
        let context = context.within(self.timeout_ms.duration());
        let (snapshot, path) = context.file(&self.path)?;
        let source = snapshot.read(&path)?;
        let (outline, provider) = snapshot.outline(&path)?;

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
        Ok(FileOutline {
            kind: Language::of(path.name()),
            path,
            version: source.version(),
            provider: provider.into(),
            total_symbols: page.total,
            truncated: page.is_truncated(),
            parse_recovery: outline.recovered_at.is_some(),
            recovered_at: outline.recovered_at,
            symbols: nested(symbols, order.into_iter().zip(page.items).collect()),
        })
    }
}

fn entry(symbol: &Symbol) -> NestedSymbol {
    NestedSymbol {
        name: clipped(&symbol.name, LONGEST_TEXT).into(),
        kind: symbol.kind,
        range: symbol.range,
        selection_range: symbol.selection_range,
        section_range: symbol.section_range,
        children: Vec::new(),
    }
}

/// Moves each entry into its parent's. Going backwards, an entry is whole when it is moved.
fn nested(symbols: &[Symbol], mut entries: BTreeMap<usize, NestedSymbol>) -> Vec<NestedSymbol> {
    let mut top = Vec::new();
    while let Some((place, entry)) = entries.pop_last() {
        let parent = symbols[place].parent.and_then(|parent| entries.get_mut(&parent));
        parent.map_or(&mut top, |it| &mut it.children).insert(0, entry);
    }
    top
}
