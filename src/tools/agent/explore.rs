//! The tools that start from a question.

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer;
use crate::search::PackQuery;
use crate::tools::input::{Bounded, Glob};
use crate::tools::{Area, Context, Tool, ToolError};

/// The line of coverage takes at most this many tokens of a budget.
const COVERAGE: usize = 45;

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
        context.require_a_file(&self.glob)?;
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
