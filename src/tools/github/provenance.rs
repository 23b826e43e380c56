use serde::Serialize;

use crate::github::{Capture, ItemFilter, Repository, Timestamp};

/// Where a capture came from and what it covers, without its items.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Provenance {
    repository: Repository,
    /// The name that GitHub now gives it, if that is another.
    renamed_to: Option<Repository>,
    /// Such as `graphql` or `rest`.
    source: String,
    fetched_at: Timestamp,
    selection: ItemFilter,
    /// Whether it holds all that was selected.
    complete: bool,
    /// The first twenty notes on what it lacks.
    notes: Vec<String>,
    total_notes: usize,
    total_items: usize,
}

impl From<&Capture> for Provenance {
    fn from(capture: &Capture) -> Self {
        const NOTES_SHOWN: usize = 20;
        Self {
            repository: capture.repository.clone(),
            renamed_to: capture.renamed_to.clone(),
            source: capture.source.clone(),
            fetched_at: capture.fetched_at,
            selection: capture.selection,
            complete: capture.complete,
            notes: capture.notes.iter().take(NOTES_SHOWN).cloned().collect(),
            total_notes: capture.notes.len(),
            total_items: capture.items.len(),
        }
    }
}
