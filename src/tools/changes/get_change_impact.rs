use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::changes::{Affected, Changed};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Cap, Problem};

/// The symbols that one entry lists.
const SYMBOLS_SHOWN: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetChangeImpact {
    /// A branch, tag or commit. With neither this nor `targets`, what is not committed.
    since: Option<String>,
    /// Files, folders or symbols to take as changed.
    #[serde(default)]
    targets: Vec<String>,
    /// For each list.
    #[serde(default)]
    max_results: Bounded<1, 20, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Consequences {
    changed: Vec<Changed>,
    /// The new errors and warnings.
    broken: Vec<Problem>,
    /// What has lost its last use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unused: Vec<crate::symbols::dead::DeadItem>,
    /// Nearest first.
    code: Vec<Affected>,
    /// Likeliest first.
    tests: Vec<Affected>,
    /// Nearest first.
    documents: Vec<Affected>,
    total_changed: usize,
    total_broken: usize,
    total_code: usize,
    total_tests: usize,
    total_documents: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetChangeImpact {
    const NAME: &str = "aeromd_get_change_impact";
    const TITLE: &str = "What a change breaks";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Call it after editing. Lists what the change broke, such as uses of a removed name and calls \
        that no longer fit, then its callers, its documents and the tests to run, likeliest first.";
    type Output = Consequences;

    fn run(self, context: &Context) -> Result<Consequences, ToolError> {
        let mut impact = context.impact_since(self.since.as_deref(), &self.targets)?;
        let affected =
            [&mut impact.code, &mut impact.tests, &mut impact.documents].into_iter().flatten();
        let mut truncated = false;
        for symbols in affected
            .map(|it| &mut it.symbols)
            .chain(impact.changed.iter_mut().map(|it| &mut it.symbols))
        {
            truncated |= symbols.len() > SYMBOLS_SHOWN;
            symbols.truncate(SYMBOLS_SHOWN);
        }
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().list_bytes / 5 };
        let (changed, broken) =
            (Page::at(self.offset, impact.changed, cap), Page::at(self.offset, impact.broken, cap));
        let [code, tests, documents] =
            [impact.code, impact.tests, impact.documents].map(|it| Page::at(self.offset, it, cap));
        let unused = Page::at(self.offset, impact.unused, cap);
        truncated |= unused.is_truncated() || changed.is_truncated() || broken.is_truncated();
        Ok(Consequences {
            truncated: truncated || [&code, &tests, &documents].into_iter().any(Page::is_truncated),
            changed: changed.items,
            broken: broken.items,
            unused: unused.items,
            code: code.items,
            tests: tests.items,
            documents: documents.items,
            total_changed: changed.total,
            total_broken: broken.total,
            total_code: code.total,
            total_tests: tests.total,
            total_documents: documents.total,
            coverage: context.covered(&impact.coverage),
        })
    }
}
