use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Explanation;
use crate::tools::input::{MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Explain {
    /// `path:line`, `path:line:column` or a file.
    target: String,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Explanations {
    /// One for each reference there, in the order of the text.
    explanations: Vec<Explanation>,
    total_explanations: usize,
    /// Whether the list was cut.
    truncated: bool,
}

impl Tool for Explain {
    const NAME: &str = "aeromd_explain";
    const TITLE: &str = "Explain a reference";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "Says why a link or an import leads where it does, or nowhere: the rule, the settings and each path tried.";
    type Output = Explanations;

    fn run(self, context: &Context) -> Result<Explanations, ToolError> {
        let page = Page::at(
            self.offset,
            context.explain(self.target)?,
            context.list_cap(self.max_results.0),
        );
        Ok(Explanations {
            total_explanations: page.total,
            truncated: page.is_truncated(),
            explanations: page.items,
        })
    }
}
