//! The tools that start from a question.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Skip};
use crate::search::{PackQuery, Query, TextQuery};
use crate::tools::input::{Bounded, Glob};
use crate::tools::{Area, Context, Tool, ToolError};

/// The line of coverage takes at most this many tokens of a budget.
const COVERAGE: usize = 45;
const MOST_MATCHES: usize = 5000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Overview {
    folder: Option<String>,
    #[serde(default)]
    tokens: Bounded<0, 800, 1_000_000_000>,
}

impl Tool for Overview {
    const NAME: &str = "overview";
    const TITLE: &str = "Overview";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str =
        "What a repository or a folder is: parts, entry points, most used symbols, tests and docs.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let folder = self.folder.map(|it| context.path(it)).transpose()?;
        let found = context.overview(folder.as_ref(), self.tokens.0.saturating_sub(COVERAGE))?;
        let rest = if found.truncated { "More `tokens`, or a `folder`, show more.\n" } else { "" };
        Ok(format!("{found}{rest}{}", answer::coverage(&found.coverage)))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Gather {
    /// A question, an issue's text, a stack trace or some names.
    query: String,
    /// 500 by default.
    #[serde(default)]
    tokens: Bounded<0, 500, 1_000_000_000>,
    #[serde(default)]
    glob: Glob,
}

impl Tool for Gather {
    const NAME: &str = "context";
    const TITLE: &str = "Context";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "The lines to read for a task, best first, for when you know no name or text to look for. Give a long issue more `tokens`.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let query = PackQuery::new(self.query)
            .tokens(self.tokens.0.saturating_sub(COVERAGE))
            .scope(self.glob.0);
        let pack = context.context(&query)?;
        Ok(match pack.why_empty() {
            Some(cause) => format!("{cause}\n{}", answer::coverage(&pack.coverage)),
            None => format!("{pack}{}", answer::coverage(&pack.coverage)),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    query: String,
    #[serde(default)]
    mode: Way,
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    skip: Skip,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Way {
    #[default]
    Text,
    Regex,
    Topic,
}

impl Tool for Search {
    const NAME: &str = "search";
    const TITLE: &str = "Search";
    const AREA: Area = Area::Search;
    const DESCRIPTION: &str = "Lines with a text or regex, each with the symbol around it; or the files about a topic. Case matters if the query has a capital.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (graph, task) = (context.symbol_graph(), context.task());
        if self.mode == Way::Topic {
            let ranking = context
                .search(&Query::new(self.query).scope(self.glob.0).max_results(self.skip.0 + 15))?;
            let hits = answer::page(&ranking.hits, self.skip, |hit| match &hit.passage {
                Some(it) => answer::line(format_args!(
                    "{}:{} {}",
                    hit.id,
                    it.lines.start_line,
                    it.symbol.as_deref().unwrap_or_default()
                )),
                None => answer::line(&hit.id),
            });
            return Ok(format!(
                "{hits}the best {} of {}; {}",
                ranking.hits.len(),
                ranking.total,
                answer::coverage(&ranking.coverage)
            ));
        }
        let query = TextQuery::new(&self.query)
            .regex(self.mode == Way::Regex)
            .scope(self.glob.0)
            .max_results(MOST_MATCHES);
        let mut found =
            context.search_text(&query.case_sensitive(self.query.contains(char::is_uppercase)))?;
        found.matches.sort_by_cached_key(|it| answer::precedence(&it.path));
        let mut declared = BTreeMap::new();
        let lines = answer::page(&found.matches, self.skip, |hit| {
            let symbols = declared
                .entry(hit.path.clone())
                .or_insert_with(|| graph.declarations(&hit.path, task).map(|it| it.1));
            answer::site(
                &hit.path,
                hit.line,
                answer::holder(symbols.as_deref().unwrap_or_default(), hit.line),
                &hit.text,
            )
        });
        Ok(format!(
            "{lines}{} lines in {} files; {}",
            found.total_matches,
            found.total_files,
            answer::coverage(&found.coverage)
        ))
    }
}
