use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Skip, counted};
use crate::search::{Hit, Query, TextMatch, TextMatches, TextQuery};
use crate::tools::input::{Bounded, Glob};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Error, LineRange, SkipReason};

const MOST_MATCHES: usize = 5000;
const TOPIC_FILES: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    query: String,
    #[serde(default)]
    mode: Way,
    #[serde(default)]
    glob: Glob,
    /// Lines to show on each side of a hit.
    #[serde(default)]
    around: Bounded<0, 0, 50>,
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
    const DESCRIPTION: &str = "Lines with a text or regex, each with the symbol around it; or the files about a topic or an issue. Case matters if the query has a capital.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        context.require_a_file(&self.glob)?;
        if self.mode == Way::Topic {
            return self.rank(context);
        }
        let (mut found, remark) = self.find(context)?;
        found.matches.sort_by_cached_key(|it| answer::precedence(&it.path));
        // Bytes that are no text, or that were not decoded, hide no line that the query could match.
        found.coverage.analysis.skipped.retain(|gap| match gap.reason {
            SkipReason::Binary => false,
            SkipReason::Encoding => !self.query.is_ascii(),
            _ => true,
        });
        let lines = match self.around.0 as u32 {
            0 => rows(context, &found.matches, self.skip, ""),
            around => {
                context.page(&blocks(context, &found.matches, around)?, self.skip, Clone::clone)
            }
        };
        let (count, files) =
            (counted(found.total_matches, "line"), counted(found.total_files, "file"));
        Ok(format!("{lines}{count} in {files}{remark}; {}", answer::coverage(&found.coverage)))
    }
}

impl Search {
    /// The matches, and a remark if the query as it stands has none.
    fn find(&self, context: &Context) -> Result<(TextMatches, &'static str), Error> {
        let most = if context.shell.is_some() { usize::MAX } else { MOST_MATCHES };
        let search = |is_regex, is_case_sensitive| {
            let query =
                TextQuery::new(&self.query).regex(is_regex).case_sensitive(is_case_sensitive);
            context.search_text(&query.scope(self.glob.0.clone()).max_results(most))
        };
        let (is_regex, has_capital) =
            (self.mode == Way::Regex, self.query.contains(char::is_uppercase));
        let found = search(is_regex, has_capital)?;
        if found.total_matches > 0 {
            return Ok((found, ""));
        }
        let could_be_regex = !is_regex && self.query.contains(['|', '\\', '*', '+', '[', '^', '$']);
        let readings = [
            (could_be_regex, true, has_capital, ", as a regex, since no line has that text"),
            (has_capital, is_regex, false, ", in another letter case"),
        ];
        for (_, is_regex, is_case_sensitive, remark) in readings.into_iter().filter(|it| it.0) {
            match search(is_regex, is_case_sensitive) {
                Ok(other) if other.total_matches > 0 => return Ok((other, remark)),
                // A text need not be a valid regex.
                Ok(_) | Err(Error::Search(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let remark = match self.query.trim().contains(' ') {
            true => ": no line has these words in this order, so try the mode `topic`",
            false if could_be_regex => ", as a text or as a regex",
            false => ", in any letter case",
        };
        Ok((found, remark))
    }

    fn rank(self, context: &Context) -> Result<String, ToolError> {
        let query =
            Query::new(&self.query).scope(self.glob.0).max_results(self.skip.0 + TOPIC_FILES);
        let ranking = context.search(&query)?;
        let hits = context.page(&ranking.hits, self.skip, |it| context.hit_line(it, &self.query));
        let totals = match ranking.total {
            0 => "no file has any of these words".into(),
            total => format!("the best {} of {total}", ranking.hits.len()),
        };
        Ok(format!("{hits}{totals}; {}", answer::coverage(&ranking.coverage)))
    }
}

impl Context {
    /// A ranked file as the agent tools show it: `path:line symbol|` and a few of its words.
    pub fn hit_line(&self, hit: &Hit, query: &str) -> String {
        let Some(passage) = &hit.passage else { return answer::line(self.shown(&hit.id)) };
        // A file that has changed since the search is still worth naming.
        let excerpt = hit.excerpt(self, query, 100).unwrap_or_default();
        let words = Vec::from_iter(excerpt.split_whitespace()).join(" ");
        let symbol = passage.symbol.as_deref().unwrap_or_default();
        self.row(&hit.id, passage.lines.start_line, symbol, &words)
    }
}

/// A page of matches, each with a mark and the symbol around it.
pub(super) fn rows(context: &Context, matches: &[TextMatch], skip: Skip, mark: &str) -> String {
    let mut declared = BTreeMap::new();
    context.page(matches, skip, |hit| {
        let symbols = declared.entry(hit.path.clone()).or_insert_with(|| {
            context.symbol_graph().declarations(&hit.path, context.task()).map(|it| it.1)
        });
        let holder = answer::holder(symbols.as_deref().unwrap_or_default(), hit.line);
        context.row(&hit.path, hit.line, format!("{mark} {holder}").trim(), &hit.text)
    })
}

/// The matches with the lines around them, and no line twice.
fn blocks(context: &Context, matches: &[TextMatch], around: u32) -> Result<Vec<String>, ToolError> {
    let mut entries = Vec::new();
    for in_file in matches.chunk_by(|a, b| a.path == b.path) {
        let runs = in_file.chunk_by(|a, b| b.line - a.line <= 2 * around + 1);
        let ranges = runs.map(|run| LineRange {
            start_line: run[0].line.saturating_sub(around),
            end_line: run[run.len() - 1].line.saturating_add(around),
        });
        entries.extend(super::read::numbered(context, &in_file[0].path, ranges)?);
    }
    Ok(entries)
}
