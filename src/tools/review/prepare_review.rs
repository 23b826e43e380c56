use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::review::{self, FileChange, Guidance, Input, Omission, Override};
use crate::tools::{Area, Context, ErrorCode, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PrepareReview {
    /// `main..HEAD`, or `main` or `HEAD` to end at the working tree. Git then gives all but
    /// `rules` and `requiredChecks`.
    range: Option<String>,
    /// Without a range: [{path, baseText, previousPath}].
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    changes: Vec<FileChange>,
    /// [{path, reason: deleted, binary, oversized, renamed-from or other}].
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    omissions: Vec<Omission>,
    #[serde(default)]
    inventory_complete: bool,
    /// [{path, text}], each as it is at the base revision.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    guidance: Vec<Guidance>,
    base: Option<String>,
    head: Option<String>,
    /// By rule id: {enabled, severity, instructions}.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    rules: BTreeMap<String, Override>,
    /// The names of checks that must be attested.
    #[serde(default)]
    required_checks: Vec<String>,
}

impl PrepareReview {
    pub(super) fn context(self, context: &Context) -> Result<review::Context, ToolError> {
        let mut input = Input::default();
        (input.base, input.head, input.inventory_complete) =
            (self.base, self.head, self.inventory_complete);
        (input.changes, input.omissions, input.guidance) =
            (self.changes, self.omissions, self.guidance);
        if let Some(range) = &self.range {
            if input != Input::default() {
                return Err(ToolError::invalid(
                    "range",
                    "give either a range, or the change itself",
                ));
            }
            let no_git = || {
                ToolError::new(
                    ErrorCode::BackendUnavailable,
                    "this host has no Git; give `changes`, or build it with the `git` feature",
                )
            };
            input = Input::from_git(
                context.snapshot(),
                context.git.as_deref().ok_or_else(no_git)?,
                range,
                context.task(),
            )?;
        }
        (input.rules, input.required_checks) = (self.rules, self.required_checks);
        Ok(review::Context::prepare(context.snapshot(), input, context.task())?)
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct PreparedReview {
    /// What to give `aeromd_finish_review`.
    context: review::Context,
}

impl Tool for PrepareReview {
    const NAME: &str = "aeromd_prepare_review";
    const TITLE: &str = "Prepare a review";
    const AREA: Area = Area::Review;
    const DESCRIPTION: &str = "\
        Starts a code review: freezes the changed files before and after, with the rules, and \
        what the change reaches or breaks.";
    type Output = PreparedReview;

    fn run(self, context: &Context) -> Result<PreparedReview, ToolError> {
        Ok(PreparedReview { context: self.context(context)? })
    }
}
