use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Language;
use crate::search::{SymbolMatch, SymbolQuery, find_symbols};
use crate::tools::input::{Bounded, Choice, Glob, MaxResults};
use crate::tools::output::{LONGEST_TEXT, Page, clipped};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct FindSymbols {
    /// A name, or part of one.
    query: String,
    language: Option<Choice<Language>>,
    #[serde(default)]
    glob: Glob,
    /// How many of the files that hold the name to parse.
    #[serde(default)]
    max_files: Bounded<1, 100, 500>,
    #[serde(default)]
    max_results: MaxResults,
}

impl Tool for FindSymbols {
    const NAME: &str = "aeromd_find_symbols";
    const TITLE: &str = "Find declarations";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Finds classes, functions and headings by name across the workspace, exact names first. \
        These are declarations, not usages.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let query = SymbolQuery::new(&self.query)
            .language(self.language.map(|it| it.0))
            .scope(self.glob.0)
            .max_files(self.max_files.0);
        let found = find_symbols(context.snapshot(), &query, context.task())?;
        let page = Page::of(found.symbols.iter().map(entry), context.list_cap(self.max_results.0));
        let recovered: Vec<_> =
            found.files.iter().filter(|it| it.parse_recovery).map(|it| &it.path).collect();
        let recovered = Page::of(recovered, context.limits().diagnostics);
        let data = json!({
            "truncated": page.is_truncated(),
            "symbols": page.items,
            "totalSymbols": page.total,
            "parsedFiles": found.files.len(),
            "parseRecovery": recovered.items,
            "totalParseRecovery": recovered.total,
        });
        Ok(context.with_coverage(data, &found.coverage))
    }
}

fn entry(symbol: &SymbolMatch) -> Value {
    let mut entry = json!(symbol);
    entry["name"] = json!(clipped(&symbol.name, LONGEST_TEXT));
    entry["container"] = json!(symbol.container.as_deref().map(|name| clipped(name, LONGEST_TEXT)));
    entry
}
