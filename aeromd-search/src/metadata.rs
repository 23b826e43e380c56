//! Files by the keys and values of their frontmatter.

use aeromd_core::{Found, Order, Scope, SkipReason, Skipped, Task, WorkspacePath};
use aeromd_graph::{Snapshot, caseless};
use aeromd_parse::{Dialect, Metadata};
use serde::Serialize;
use serde_json::Value;

use crate::error::check_length;
use crate::{SearchError, unread};

/// What [`search_metadata`] looks for: a key, a value, or both. Letter case does not matter.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MetadataQuery {
    key: Option<String>,
    value: Option<String>,
    contains: bool,
    scope: Scope,
}

impl MetadataQuery {
    /// Looks under this key. Dots lead into mappings, also through lists: `authors.name`.
    pub fn key(self, key: &str) -> Self {
        Self { key: Some(caseless(key.trim())), ..self }
    }

    /// Looks for a value that is written like this, or a list that holds one.
    pub fn value(self, value: &str) -> Self {
        Self { value: Some(caseless(value.trim())), ..self }
    }

    /// Lets the value be part of a longer one.
    pub fn contains(self, contains: bool) -> Self {
        Self { contains, ..self }
    }

    /// Looks only in these files.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Each key that fits, with its value. Nesting is bounded by the frontmatter limits.
    fn entries<'a>(
        &self,
        above: &str,
        mapping: &'a Metadata,
        found: &mut Vec<(String, &'a Value)>,
    ) {
        for (name, value) in mapping {
            let key = if above.is_empty() { name.clone() } else { format!("{above}.{name}") };
            if self.key.as_ref().is_none_or(|wanted| *wanted == caseless(&key)) && self.fits(value)
            {
                found.push((key.clone(), value));
            }
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for inner in items.iter().filter_map(Value::as_object) {
                self.entries(&key, inner, found);
            }
        }
    }

    /// Whether a text of unknown syntax has a fence, and spells what is sought.
    fn could_fit(&self, text: &str) -> bool {
        let last_key = self.key.as_deref().and_then(|key| key.rsplit('.').next());
        let sought = last_key.or(self.value.as_deref()).unwrap_or_default();
        let is_fence = |line: &str| line.trim_end().ends_with("---") && !line.contains("----");
        text.lines().any(is_fence) && caseless(text).contains(sought)
    }

    fn fits(&self, value: &Value) -> bool {
        let Some(wanted) = &self.value else { return true };
        let written = match value {
            Value::Array(items) => return items.iter().any(|item| self.fits(item)),
            Value::Object(_) => return false,
            Value::String(text) => caseless(text.trim()),
            Value::Number(number) if number.as_f64() == wanted.parse().ok() && number.is_f64() => {
                return true;
            }
            other => other.to_string(),
        };
        if self.contains { written.contains(wanted) } else { written == *wanted }
    }
}

/// A key that fits, in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MetadataMatch {
    /// The file.
    pub path: WorkspacePath,
    /// The key as the file spells it, with dots between its levels.
    pub key: String,
    /// Its whole value. Where a list holds the key several times, this lists those that fit.
    pub value: Value,
}

/// Searches the frontmatter of every graph node, by path and key. A file whose frontmatter is
/// invalid is a gap in the coverage, and so is an unread one that could fit.
///
/// # Errors
/// If the query is empty or too long, or the task is stopped.
pub fn search_metadata(
    snapshot: &Snapshot,
    query: &MetadataQuery,
    task: &Task,
) -> Result<Found<MetadataMatch>, SearchError> {
    check_length(query.key.as_ref().or(query.value.as_ref()).ok_or(SearchError::EmptyQuery)?)?;
    let limits = snapshot.budgets().frontmatter;
    let in_scope = snapshot.select(&query.scope, task)?;
    let selection = in_scope.clone().retain(|path| Dialect::of(path.name()).is_some());
    let mut found = selection.scan(task, |path, text| {
        let read = |dialect| aeromd_parse::metadata(text.as_str(), dialect, limits);
        let metadata = Dialect::of(path.name()).map_or(Ok(None), read);
        let metadata = metadata
            .map_err(|error| Skipped::new(path.clone(), SkipReason::Frontmatter, error))?
            .unwrap_or_default();
        let mut entries = Vec::new();
        query.entries("", &metadata, &mut entries);
        entries.order_by(|a, b| a.0.cmp(&b.0));
        let by_key = entries.chunk_by(|a, b| a.0 == b.0).map(|same| MetadataMatch {
            path: path.clone(),
            key: same[0].0.clone(),
            value: match same {
                [(_, only)] => (*only).clone(),
                _ => same.iter().map(|&(_, value)| value.clone()).collect(),
            },
        });
        Ok(Vec::from_iter(by_key))
    })?;
    let left_out = in_scope.retain(|path| Dialect::of(path.name()).is_none());
    found.coverage.analysis =
        unread::admit(found.coverage.analysis, &left_out, task, |_, text| query.could_fit(text))?;
    Ok(found)
}
