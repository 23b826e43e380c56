use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::prepare_review::PrepareReview;
use crate::review::{self, Check, Finding, Report, Results};
use crate::tools::{Area, Context, ErrorCode, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FinishReview {
    /// As `aeromd_prepare_review` returned it. Or give `prepared` and `fingerprint`.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    context: Option<review::Context>,
    /// The input that `aeromd_prepare_review` was given.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    prepared: Option<PrepareReview>,
    fingerprint: Option<String>,
    /// [{name, status: passed, failed or skipped, fingerprint}].
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    checks: Vec<Check>,
    /// [{rule, path, startLine, endLine, quote, message, severity, suggestion}], with lines counted
    /// from one. A quote can be of removed text. A message is Markdown.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    findings: Vec<Finding>,
    /// What you looked at.
    #[serde(default)]
    investigation: String,
    /// Return only `markdown`.
    #[serde(default, rename = "asText")]
    as_text: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct FinishedReview {
    /// What to give `aeromd_review_draft`.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
    /// The report for people.
    markdown: String,
    /// The report in SARIF 2.1.
    #[cfg_attr(feature = "schema", schemars(schema_with = "crate::tools::schema::object"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    sarif: Option<Value>,
}

impl Tool for FinishReview {
    const NAME: &str = "aeromd_finish_review";
    const TITLE: &str = "Finish a review";
    const AREA: Area = Area::Review;
    const DESCRIPTION: &str = "\
        Checks findings against the frozen sources, and returns the report as JSON, Markdown and \
        SARIF. Missing checks and omitted files make it incomplete.";
    type Output = FinishedReview;

    fn run(self, context: &Context) -> Result<FinishedReview, ToolError> {
        let (is_whole, report) = (!self.as_text, self.report(context)?);
        let (markdown, report) = (report.to_markdown(), is_whole.then_some(report));
        Ok(FinishedReview { markdown, sarif: report.as_ref().map(Report::to_sarif), report })
    }
}

impl FinishReview {
    pub(super) fn report(self, context: &Context) -> Result<Report, ToolError> {
        let frozen = match (self.context, self.prepared, &self.fingerprint) {
            (Some(frozen), None, _) => frozen,
            (None, Some(input), Some(_)) => input.context(context)?,
            _ => {
                return Err(ToolError::invalid(
                    "context",
                    "give either `context`, or `prepared` and `fingerprint`",
                ));
            }
        };
        if self.fingerprint.is_some_and(|it| it != frozen.fingerprint) {
            return Err(ToolError::new(
                ErrorCode::StaleSource,
                "the change is no longer the one with this fingerprint; prepare the review again",
            ));
        }
        let mut results = Results::default();
        (results.checks, results.findings, results.investigation) =
            (self.checks, self.findings, self.investigation);
        let sources = match frozen.detached {
            true => frozen.sources(context.snapshot(), context.git()?, context.task())?,
            false => aeromd_graph::Snapshot::clone(context),
        };
        Ok(frozen.finish(&sources, results)?)
    }
}
