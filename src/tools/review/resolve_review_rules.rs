use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::review::{Guidance, Override, Rule, resolve_rules};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ResolveReviewRules {
    /// The file to resolve them for. Without it, the repository.
    path: Option<String>,
    /// [{path, text}], each as it is at the base revision.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::objects")]
    guidance: Vec<Guidance>,
    /// By rule id: {enabled, severity, instructions}.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    rules: BTreeMap<String, Override>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ResolvedRules {
    rules: Vec<Rule>,
}

impl Tool for ResolveReviewRules {
    const NAME: &str = "aeromd_resolve_review_rules";
    const TITLE: &str = "Review rules";
    const AREA: Area = Area::Review;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "\
        Shows the review rules after guidance and overrides, and where each setting came from. \
        aeromd_prepare_review includes them.";
    type Output = ResolvedRules;

    fn run(self, context: &Context) -> Result<ResolvedRules, ToolError> {
        let path = self.path.map(|it| context.path(it)).transpose()?;
        Ok(ResolvedRules { rules: resolve_rules(&self.guidance, &self.rules, path.as_ref())? })
    }
}
