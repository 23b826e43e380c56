use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Cap;
use crate::symbols::dead::{DeadItem, Life, Step};
use crate::tools::coverage::Covered;
use crate::tools::input::{Glob, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetDeadCode {
    #[serde(default)]
    glob: Glob,
    /// Only what is new since this branch, tag or commit.
    since: Option<String>,
    /// Also list what has a doubt.
    #[serde(default)]
    doubtful: bool,
    /// A symbol or a file, to learn why it is alive.
    why: Option<String>,
    /// Also plan to delete what is certain.
    #[serde(default)]
    plan_deletion: bool,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Unneeded {
    /// What no use leads to.
    items: Vec<DeadItem>,
    only_tests: Vec<DeadItem>,
    /// The exports that nothing imports.
    unused_exports: Vec<DeadItem>,
    /// The imports of packages that no manifest declares.
    undeclared: Vec<DeadItem>,
    total_items: usize,
    /// How many were left out of the lists for a doubt.
    total_doubtful: usize,
    /// Whether a list was cut.
    truncated: bool,
    /// Whether the target of `why` is needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    life: Option<Life>,
    /// A shortest way to it from an entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deletion: Option<crate::tools::edits::Planned>,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetDeadCode {
    const NAME: &str = "aeromd_get_dead_code";
    const TITLE: &str = "Dead code";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the functions, types, files, exports and dependencies that nothing uses. It can say why \
        something is alive, and plan the deletion.";
    type Output = Unneeded;

    fn run(self, context: &Context) -> Result<Unneeded, ToolError> {
        let mut found = match &self.since {
            Some(revision) => context.since(revision)?.dead_code()?.within(&self.glob.0),
            None => context.dead_code(&self.glob.0)?,
        };
        let (life, steps) = self.why.map(|it| context.why_alive(it)).transpose()?.unzip();
        let deletion = self
            .plan_deletion
            .then(|| context.plan(crate::Edit::dead_code(found.items.clone())))
            .transpose()?;
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().list_bytes / 4 };
        let mut total_doubtful = 0;
        let [items, only_tests, unused_exports, undeclared] = found.lists_mut().map(|list| {
            total_doubtful += list.extract_if(.., |it| !it.certain && !self.doubtful).count();
            Page::at(self.offset, std::mem::take(list), cap)
        });
        let truncated =
            [&items, &only_tests, &unused_exports, &undeclared].into_iter().any(Page::is_truncated);
        Ok(Unneeded {
            truncated,
            total_items: items.total,
            items: items.items,
            only_tests: only_tests.items,
            unused_exports: unused_exports.items,
            undeclared: undeclared.items,
            total_doubtful,
            life,
            steps: steps.unwrap_or_default(),
            deletion: deletion
                .map(|it| crate::tools::edits::previewed(context, it, Default::default()))
                .transpose()?,
            coverage: context.covered(&found.coverage),
        })
    }
}
