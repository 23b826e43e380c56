use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search::{SymbolMatch, SymbolQuery};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Choice, Glob, MaxResults, Offset};
use crate::tools::output::{LONGEST_TEXT, Page, clipped};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Language, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct FindSymbols {
    /// A name, part of one, or a qualified name such as `Cart.add`.
    query: String,
    language: Option<Choice<Language>>,
    #[serde(default)]
    glob: Glob,
    /// How many of the files that hold the name to parse.
    #[serde(default)]
    max_files: Bounded<1, 100, 500>,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Declarations {
    /// Exact names first.
    symbols: Vec<SymbolMatch>,
    total_symbols: usize,
    /// Whether `symbols` was cut.
    truncated: bool,
    /// How many files were parsed.
    parsed_files: usize,
    /// The files with a syntax error, which can hide a symbol.
    parse_recovery: Vec<WorkspacePath>,
    total_parse_recovery: usize,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for FindSymbols {
    const NAME: &str = "aeromd_find_symbols";
    const TITLE: &str = "Find declarations";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Finds classes, functions, variables, fields and headings by name across the workspace, exact names first. \
        These are declarations, not usages.";
    type Output = Declarations;

    fn run(self, context: &Context) -> Result<Declarations, ToolError> {
        let query = SymbolQuery::new(&self.query)
            .language(self.language.map(|it| it.0))
            .scope(self.glob.0)
            .max_files(self.max_files.0);
        let found = context.search_symbols(&query)?;
        let page = Page::at(
            self.offset,
            found.symbols.into_iter().map(entry),
            context.list_cap(self.max_results.0),
        );
        let recovered: Vec<_> =
            found.files.iter().filter(|it| it.parse_recovery).map(|it| it.path.clone()).collect();
        let recovered = Page::of(recovered, context.limits().diagnostics);
        Ok(Declarations {
            total_symbols: page.total,
            truncated: page.is_truncated(),
            symbols: page.items,
            parsed_files: found.files.len(),
            parse_recovery: recovered.items,
            total_parse_recovery: recovered.total,
            coverage: context.covered(&found.coverage),
        })
    }
}

fn entry(mut symbol: SymbolMatch) -> SymbolMatch {
    for name in std::iter::once(&mut symbol.name).chain(&mut symbol.container) {
        *name = clipped(name, LONGEST_TEXT).into();
    }
    symbol
}
