use std::cmp::Reverse;
use std::collections::BTreeMap;

use aeromd_core::Order;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::{Choice, Glob, MaxResults, Offset};
use crate::tools::output::{LONGEST_TEXT, Page, clipped};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{CheckOptions, Problem, ProblemCode, Severity};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Check {
    #[serde(default)]
    glob: Glob,
    /// Leave out problems less severe than this.
    min_severity: Option<Choice<Severity>>,
    /// Report only these codes.
    #[serde(default)]
    codes: Vec<Choice<ProblemCode>>,
    /// Fail when coverage is incomplete.
    #[serde(default)]
    strict: bool,
    /// Report only what is new since this branch, tag or commit.
    since: Option<String>,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Checked {
    /// Whether there is no error and, with `strict`, no gap in coverage.
    passed: bool,
    /// The most severe first.
    problems: Vec<Problem>,
    total_problems: usize,
    /// The number of problems with each code that occurs.
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, usize>"))]
    counts_by_code: BTreeMap<ProblemCode, usize>,
    /// How many more are in fixtures. A `glob` of fixtures alone lists them.
    in_fixtures: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for Check {
    const NAME: &str = "aeromd_check";
    const TITLE: &str = "Check references";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Finds broken links, anchors, imports and imported names, with likely fixes, and notes import \
        cycles. Errors come first. Run it after moving or renaming files or headings.";
    type Output = Checked;

    fn run(self, context: &Context) -> Result<Checked, ToolError> {
        let mut options = CheckOptions::default().scope(self.glob.0.clone()).strict(self.strict);
        for &code in ProblemCode::ALL {
            if !self.codes.is_empty() && self.codes.iter().all(|wanted| wanted.0 != code) {
                options = options.severity(code, Severity::Off);
            } else if !self.codes.is_empty() && code == ProblemCode::Orphan {
                options = options.severity(code, Severity::Note);
            }
        }
        let selection = context.select(&self.glob.0, context.task())?;
        if selection.files().is_empty() && !self.glob.0.is_everything() {
            return Err(ToolError::invalid(
                "glob",
                "it matches no file, so nothing would be checked",
            ));
        }
        let mut report = match &self.since {
            Some(base) => context.since(base)?.check(&options)?,
            None => context.showing(selection.snapshot().clone()).try_check(&options)?,
        };
        report.problems.retain(|it| self.min_severity.is_none_or(|least| it.severity >= least.0));
        report.problems.order_by_key(|problem| Reverse(problem.severity));

        let mut counts = BTreeMap::new();
        for problem in &mut report.problems {
            *counts.entry(problem.code).or_insert(0) += 1;
            problem.message = clipped(&problem.message, LONGEST_TEXT).into();
        }
        let page = Page::at(self.offset, report.problems, context.list_cap(self.max_results.0));
        Ok(Checked {
            passed: report.passed,
            total_problems: page.total,
            counts_by_code: counts,
            in_fixtures: report.in_fixtures,
            truncated: page.is_truncated(),
            problems: page.items,
            coverage: context.covered(&report.coverage),
        })
    }
}
