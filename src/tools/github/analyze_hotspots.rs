use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Cap;
use crate::github::Timestamp;
use crate::github::hotspots::{Options, Report};
use crate::tools::input::{Bounded, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct AnalyzeHotspots {
    /// A branch, tag or commit; without it, `HEAD`.
    revision: Option<String>,
    /// A date such as `2026-01-31`; without it, all history.
    #[schemars(with = "Option<String>")]
    since: Option<Timestamp>,
    #[serde(default)]
    glob: Glob,
    /// The number of the root.
    #[serde(default)]
    root: usize,
    /// Give every week, five commits and ten functions of each file.
    #[serde(default)]
    detail: bool,
    /// Rank lock files and generated files too.
    #[serde(default)]
    generated: bool,
    #[serde(default)]
    max_results: Bounded<1, 20, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Hotspots {
    #[serde(flatten)]
    report: Report,
    /// How `priority` is computed.
    formula: &'static str,
    /// Whether `files` was cut.
    truncated: bool,
}

const FORMULA: &str =
    "commits * (1 + ln(1 + additions + deletions)) * (1 + min(highest complexity, 30) / 30)";

impl Tool for AnalyzeHotspots {
    const NAME: &str = "aeromd_analyze_hotspots";
    const TITLE: &str = "Hotspots";
    const AREA: Area = Area::GitHub;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Ranks files by how often and how much they changed in Git history, with their most \
        complex functions and the files that change with them.";
    type Output = Hotspots;

    fn run(self, context: &Context) -> Result<Hotspots, ToolError> {
        let mut options = Options::default();
        options.revision = self.revision.unwrap_or(options.revision);
        (options.since, options.scope, options.root, options.max_results) =
            (self.since, self.glob.0, self.root, self.offset.get() + self.max_results.0);
        options.with_generated = self.generated;
        let report = context.hotspots(&options)?;
        let mut report = if self.detail { report } else { report.brief() };
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().graph_bytes };
        report.files = Page::at(self.offset, report.files, cap).items;
        Ok(Hotspots {
            formula: FORMULA,
            truncated: self.offset.get() + report.files.len() < report.total_files,
            report,
        })
    }
}
