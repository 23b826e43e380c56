use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search::{Hit, Mode, Passage, Query, SemanticCoverage};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Choice, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Language, WorkspacePath};

/// The most of a passage that a result shows, in bytes.
const EXCERPT: usize = 400;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Search {
    /// Words, identifiers or a question.
    query: String,
    /// `graph` matches paths and titles, `relevance` words, `semantic` meaning, `hybrid` both.
    #[serde(default)]
    mode: Choice<Mode>,
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: Bounded<1, 10, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct RankedFiles {
    /// The best first.
    results: Vec<RankedFile>,
    total_results: usize,
    /// Whether a list was cut.
    truncated: bool,
    /// The mode that answered.
    mode: Mode,
    requested_mode: Mode,
    /// Such as `bm25`. Two that were fused are joined by `+`.
    provider: String,
    /// Why a hybrid search fell back to relevance.
    fallback: Option<String>,
    /// Null unless vectors were used.
    semantic: Option<SemanticCoverage>,
    #[serde(flatten)]
    coverage: Covered,
}

/// A file that fits a query.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct RankedFile {
    id: WorkspacePath,
    kind: Option<Language>,
    /// Higher is better. Scores compare only within one result.
    score: f64,
    /// Null if only the path fits.
    passage: Option<Excerpt>,
}

/// The part of a file that fits best, usually one section or declaration.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Excerpt {
    #[serde(flatten)]
    passage: Passage,
    /// About 400 bytes of it, or null if the file can no longer be read.
    text: Option<String>,
}

impl Tool for Search {
    const NAME: &str = "aeromd_search";
    const TITLE: &str = "Search by topic";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Ranks Markdown and code files by how well they fit a topic, each with its best \
        passage. Start here when you do not know the file. For exact text, use aeromd_search_text.";
    type Output = RankedFiles;

    fn run(self, context: &Context) -> Result<RankedFiles, ToolError> {
        let query = Query::new(self.query)
            .mode(self.mode.0)
            .scope(self.glob.0)
            .max_results(self.offset.get() + self.max_results.0);
        let ranking = context.search(&query)?;
        let entry = |hit: &Hit| RankedFile {
            id: hit.id.clone(),
            kind: Language::of(hit.id.name()),
            score: (f64::from(hit.score) * 1e4).round() / 1e4,
            passage: hit.passage.clone().map(|passage| Excerpt {
                passage,
                text: hit.excerpt(context.snapshot(), &query.text, EXCERPT).ok(),
            }),
        };
        let page = Page::at(
            self.offset,
            ranking.hits.iter().map(entry),
            context.list_cap(self.max_results.0),
        );
        Ok(RankedFiles {
            total_results: ranking.total,
            truncated: page.end() < ranking.total,
            results: page.items,
            mode: ranking.mode,
            requested_mode: query.mode,
            provider: ranking.provider,
            fallback: ranking.fallback,
            semantic: ranking.semantic,
            coverage: context.covered(&ranking.coverage),
        })
    }
}
