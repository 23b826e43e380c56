use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::search::{MetadataMatch, MetadataQuery};
use crate::tools::coverage::Covered;
use crate::tools::input::{Glob, MaxResults, Offset};
use crate::tools::output::{Room, json_bytes};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SearchMetadata {
    /// A frontmatter key; `a.b` is nested. Without it, any key.
    key: Option<String>,
    /// A value that the key has, or that its list holds. Without it, any value.
    #[schemars(with = "Option<String>")]
    value: Option<Value>,
    /// Let `value` be part of a longer one.
    #[serde(default)]
    contains: bool,
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct MetadataMatches {
    matches: Vec<MetadataMatch>,
    total_matches: usize,
    omitted_matches: usize,
    omissions: OmittedMatches,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

/// How many matches were left out for each reason.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct OmittedMatches {
    /// The value is too large.
    value_bytes: usize,
    /// The list had no room for it.
    response_bytes: usize,
    /// The list had `maxResults` already.
    count: usize,
}

impl Tool for SearchMetadata {
    const NAME: &str = "aeromd_search_metadata";
    const TITLE: &str = "Search frontmatter";
    const AREA: Area = Area::Search;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str =
        "Finds files by a key or a value of their frontmatter, such as a tag or an owner.";
    type Output = MetadataMatches;

    fn run(self, context: &Context) -> Result<MetadataMatches, ToolError> {
        let mut query = MetadataQuery::default().contains(self.contains).scope(self.glob.0);
        match self.key.filter(|key| !key.trim().is_empty()) {
            Some(key) => query = query.key(&key),
            None if self.value.is_some() => {}
            None => return Err(ToolError::invalid("key", "give a key, a value or both")),
        }
        query = match self.value {
            None => query,
            Some(Value::String(text)) => query.value(&text),
            Some(plain @ (Value::Bool(_) | Value::Number(_))) => query.value(&plain.to_string()),
            Some(_) => {
                return Err(ToolError::invalid(
                    "value",
                    "expected a string, a number or a boolean",
                ));
            }
        };
        let found = context.search_metadata(&query)?;

        let limits = context.limits();
        let (mut matches, mut room) = (Vec::new(), Room::new(limits.metadata_matches_bytes));
        let (total, mut omissions) = (found.items.len(), OmittedMatches::default());
        let rest = total.saturating_sub(self.offset.get());
        for item in found.items.into_iter().skip(self.offset.get()) {
            if json_bytes(&item.value) > limits.metadata_bytes {
                omissions.value_bytes += 1;
            } else if matches.len() == self.max_results.0 {
                omissions.count += 1;
            } else if room.take(&item) {
                matches.push(item);
            } else {
                omissions.response_bytes += 1;
            }
        }
        Ok(MetadataMatches {
            total_matches: total,
            omitted_matches: rest - matches.len(),
            omissions,
            truncated: matches.len() < rest,
            matches,
            coverage: context.covered(&found.coverage),
        })
    }
}
