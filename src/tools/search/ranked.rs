use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Language;
use crate::search::{Hit, Mode, Query};
use crate::tools::input::{Bounded, Choice, Glob};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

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
}

impl Tool for Search {
    const NAME: &str = "aeromd_search";
    const TITLE: &str = "Search by topic";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "\
        Ranks Markdown and code files by how well they fit a topic, each with its best \
        passage. Start here when you do not know the file. For exact text, use aeromd_search_text.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let query = Query::new(self.query)
            .mode(self.mode.0)
            .scope(self.glob.0)
            .max_results(self.max_results.0);
        let ranking = context.searcher.search(context.snapshot(), &query, context.task())?;
        let entry = |hit: &Hit| {
            let mut entry = json!(hit);
            entry["score"] = json!((f64::from(hit.score) * 1e4).round() / 1e4);
            entry["kind"] = json!(Language::of(hit.id.name()));
            if hit.passage.is_some() {
                entry["passage"]["text"] =
                    json!(hit.excerpt(context.snapshot(), &query.text, EXCERPT).ok());
            }
            entry
        };
        let page = Page::of(ranking.hits.iter().map(entry), context.list_cap(query.max_results));
        let data = json!({
            "mode": ranking.mode,
            "requestedMode": query.mode,
            "provider": ranking.provider,
            "fallback": ranking.fallback,
            "semantic": ranking.semantic,
            "truncated": page.items.len() < ranking.total,
            "results": page.items,
            "totalResults": ranking.total,
        });
        Ok(context.with_coverage(data, &ranking.coverage))
    }
}
