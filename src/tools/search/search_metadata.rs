use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::search::{MetadataQuery, search_metadata};
use crate::tools::input::{Glob, MaxResults};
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
}

impl Tool for SearchMetadata {
    const NAME: &str = "aeromd_search_metadata";
    const TITLE: &str = "Search frontmatter";
    const AREA: Area = Area::Search;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str =
        "Finds files by a key or a value of their frontmatter, such as a tag or an owner.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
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
        let found = search_metadata(context.snapshot(), &query, context.task())?;

        let limits = context.limits();
        let (mut matches, mut room) = (Vec::new(), Room::new(limits.metadata_matches_bytes));
        let (mut too_large, mut no_room, mut too_many) = (0, 0, 0);
        for item in &found.items {
            if json_bytes(&item.value) > limits.metadata_bytes {
                too_large += 1;
            } else if matches.len() == self.max_results.0 {
                too_many += 1;
            } else if room.take(&json!(item)) {
                matches.push(item);
            } else {
                no_room += 1;
            }
        }
        let data = json!({
            "matches": matches,
            "totalMatches": found.items.len(),
            "omittedMatches": found.items.len() - matches.len(),
            "omissions": {"valueBytes": too_large, "responseBytes": no_room, "count": too_many},
            "truncated": matches.len() < found.items.len(),
        });
        Ok(context.with_coverage(data, &found.coverage))
    }
}
