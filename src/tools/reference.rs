//! A reference as the tools show it.

use serde::Serialize;

use super::output::{LONGEST_TEXT, clipped};
use crate::{Evidence, Range, ReferenceKind, Resolution, Rule, WorkspacePath};

/// A link, an import or a mention of a path, and where it leads.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Reference {
    /// The file that holds it.
    source: WorkspacePath,
    range: Range,
    kind: ReferenceKind,
    /// Its target, as it is written.
    text: String,
    #[serde(flatten)]
    destination: Destination,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "lowercase")]
enum Destination {
    /// It leads to one file.
    Resolved {
        /// That file, if it is `resolved`.
        target: WorkspacePath,
        rule: Rule,
        /// Set if the file's name is spelled otherwise, such as in another letter case.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        inexact: bool,
    },
    /// Several files fit equally well.
    #[serde(rename_all = "camelCase")]
    Ambiguous {
        /// The first ten of those, if it is `ambiguous`.
        candidates: Vec<WorkspacePath>,
        total_candidates: usize,
    },
    #[serde(untagged)]
    #[cfg_attr(feature = "schema", schemars(schema_with = "other_resolutions"))]
    Other(Resolution),
}

impl From<Evidence> for Reference {
    fn from(Evidence { source, range, kind, text, resolution, .. }: Evidence) -> Self {
        const CANDIDATES_SHOWN: usize = 10;
        let destination = match resolution {
            Resolution::Resolved { path, rule, inexact, .. } => {
                Destination::Resolved { target: path, rule, inexact }
            }
            Resolution::Ambiguous { candidates, .. } => Destination::Ambiguous {
                candidates: candidates.iter().take(CANDIDATES_SHOWN).cloned().collect(),
                total_candidates: candidates.len(),
            },
            other => Destination::Other(other),
        };
        Self { source, range, kind, text: clipped(&text, LONGEST_TEXT).into(), destination }
    }
}

#[cfg(feature = "schema")]
fn other_resolutions(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let mut schema = <Resolution as schemars::JsonSchema>::json_schema(generator);
    if let Some(variants) = schema.get_mut("oneOf").and_then(|it| it.as_array_mut()) {
        variants.retain(|variant| {
            let status = variant["properties"]["status"]["const"].as_str();
            !matches!(status, Some("resolved" | "ambiguous"))
        });
    }
    schema
}
