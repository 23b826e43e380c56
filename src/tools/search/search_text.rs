use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search::{TextMatch, TextQuery};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Glob, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SearchText {
    /// The text to find within a line.
    query: String,
    /// Read `query` as a regular expression, in ripgrep's syntax.
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    case_sensitive: bool,
    #[serde(default)]
    whole_word: bool,
    /// Lines to show before and after each match.
    #[serde(default)]
    context_lines: Bounded<0, 0, 10>,
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct MatchingLines {
    /// By path and line.
    matches: Vec<TextMatch>,
    total_matches: usize,
    /// How many files hold them.
    total_files: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for SearchText {
    const NAME: &str = "aeromd_search_text";
    const TITLE: &str = "Search for text";
    const AREA: Area = Area::Search;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "\
        Finds the lines that hold an exact text or a regular expression, in text files of every \
        type and in unsaved buffers.";
    type Output = MatchingLines;

    fn run(self, context: &Context) -> Result<MatchingLines, ToolError> {
        let query = TextQuery::new(self.query)
            .regex(self.regex)
            .case_sensitive(self.case_sensitive)
            .whole_word(self.whole_word)
            .context_lines(self.context_lines.0 as u32)
            .scope(self.glob.0)
            .max_results(self.offset.get() + self.max_results.0);
        let found = context.search_text(&query)?;
        let page = Page::at(self.offset, found.matches, context.list_cap(self.max_results.0));
        Ok(MatchingLines {
            total_matches: found.total_matches,
            total_files: found.total_files,
            truncated: page.end() < found.total_matches,
            matches: page.items,
            coverage: context.covered(&found.coverage),
        })
    }
}
