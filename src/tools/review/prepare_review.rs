use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::review::{self, FileChange, Guidance, Input, Omission, Override};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PrepareReview {
    /// `main..topic`, or `main` or `HEAD` to end at the working tree. Git then gives all but
    /// `byHunks`, `asText`, `rules` and `requiredChecks`.
    range: Option<String>,
    /// Give the changed lines with their callers and tests, and not whole files. It is far smaller.
    #[serde(default)]
    by_hunks: bool,
    /// Return `text` to read and a `fingerprint`, in place of `context`. It is the smallest.
    #[serde(default)]
    as_text: bool,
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
        if self.range.is_some() && input != Input::default() {
            return Err(ToolError::invalid("range", "give either a range, or the change itself"));
        }
        (input.rules, input.required_checks, input.by_hunks) =
            (self.rules, self.required_checks, self.by_hunks);
        let (snapshot, task) = (context.snapshot(), context.task());
        Ok(match &self.range {
            Some(range) => review::Context::of_range(snapshot, context.git()?, range, input, task)?,
            None => review::Context::prepare(snapshot, input, task)?,
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum PreparedReview {
    Whole {
        /// What to give `aeromd_finish_review`.
        context: Box<review::Context>,
    },
    Text {
        /// With `asText`: what to give `aeromd_finish_review`, beside this call's input.
        fingerprint: String,
        /// With `asText`: the rules, the changed lines with their callers, and the reach.
        text: String,
    },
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
        Ok(match (self.as_text, self.context(context)?) {
            (true, frozen) => {
                PreparedReview::Text { text: frozen.to_text(), fingerprint: frozen.fingerprint }
            }
            (false, frozen) => PreparedReview::Whole { context: frozen.into() },
        })
    }
}
