//! Applies response limits. Totals are always counted first, so they stay exact.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::Context;
use crate::{Analysis, Cap, Coverage, Discovery, Evidence, Resolution, ResponseLimits};

/// The first entries of a list, as many as fit a [`Cap`].
pub(super) struct Page {
    pub(super) items: Vec<Value>,
    pub(super) total: usize,
}

impl Page {
    pub(super) fn of(
        items: impl IntoIterator<Item: Serialize, IntoIter: ExactSizeIterator>,
        cap: Cap,
    ) -> Self {
        let items = items.into_iter();
        let total = items.len();
        let mut room = Room::new(cap.bytes);
        let items =
            items.take(cap.entries).map(|item| json!(item)).take_while(|item| room.take(item));
        Self { items: items.collect(), total }
    }

    pub(super) fn is_truncated(&self) -> bool {
        self.items.len() < self.total
    }
}

/// The bytes left in a JSON array.
pub(super) struct Room(usize);

impl Room {
    pub(super) fn new(bytes: usize) -> Self {
        // Each entry pays for the comma or bracket after it, which leaves the opening bracket.
        Self(bytes.saturating_sub(1))
    }

    /// Takes room for one more entry, if there is enough.
    pub(super) fn take(&mut self, item: &Value) -> bool {
        let left = self.0.checked_sub(json_bytes(item) + 1);
        self.0 = left.unwrap_or(self.0);
        left.is_some()
    }
}

pub(super) fn json_bytes(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |bytes| bytes.len())
}

/// At most `limit` bytes of `text`, ending in an ellipsis if it was cut.
pub(super) fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))]).into()
}

/// The start of `text`, up to `limit` UTF-16 units.
pub(super) fn first_units(text: &str, limit: usize) -> &str {
    let mut units = 0;
    let mut past = text.char_indices().filter(|(_, c)| {
        units += c.len_utf16();
        units > limit
    });
    past.next().map_or(text, |(at, _)| &text[..at])
}

/// The longest name, target or message in one entry, so that no entry can fill a list alone.
pub(super) const LONGEST_TEXT: usize = 1024;

pub(super) fn evidence(evidence: &Evidence) -> Value {
    const CANDIDATES_SHOWN: usize = 10;
    let Evidence { source, range, kind, text, resolution, .. } = evidence;
    let mut entry = match resolution {
        Resolution::Resolved { path, rule, inexact, .. } => {
            let mut entry = json!({"status": "resolved", "target": path, "rule": rule});
            if *inexact {
                entry["inexact"] = true.into();
            }
            entry
        }
        Resolution::Ambiguous { candidates, .. } => json!({
            "status": "ambiguous",
            "candidates": candidates[..candidates.len().min(CANDIDATES_SHOWN)],
            "totalCandidates": candidates.len(),
        }),
        other => json!(other),
    };
    entry["source"] = json!(source);
    entry["range"] = json!(range);
    entry["kind"] = json!(kind);
    entry["text"] = json!(clipped(text, LONGEST_TEXT));
    entry
}

impl Context {
    pub(super) fn limits(&self) -> &ResponseLimits {
        &self.snapshot().budgets().responses
    }

    /// The cap of an ordinary list of up to `entries`.
    pub(super) fn list_cap(&self, entries: usize) -> Cap {
        Cap { entries, bytes: self.limits().list_bytes }
    }

    /// Adds `discovery` and `analysis` to an object.
    pub(super) fn with_coverage(&self, mut data: Value, coverage: &Coverage) -> Value {
        data["discovery"] = self.discovery(&coverage.discovery);
        data["analysis"] = self.analysis(&coverage.analysis);
        data
    }

    pub(super) fn discovery(&self, discovery: &Discovery) -> Value {
        let skipped = Page::of(&discovery.skipped, self.limits().diagnostics);
        json!({
            "complete": discovery.complete,
            "files": discovery.files,
            "skipped": skipped.items,
            "totalSkipped": skipped.total,
            "diagnosticsTruncated": skipped.is_truncated(),
        })
    }

    fn analysis(&self, analysis: &Analysis) -> Value {
        /// Exclusions are expected, so a sample will do.
        const EXCLUSIONS_SHOWN: usize = 10;
        let cap = self.limits().diagnostics;
        let skipped = Page::of(&analysis.skipped, cap);
        let left = Cap {
            entries: EXCLUSIONS_SHOWN.min(cap.entries - skipped.items.len()),
            bytes: cap.bytes.saturating_sub(json_bytes(&skipped.items)),
        };
        let exclusions =
            analysis.exclusions.iter().map(|path| json!({"path": path, "reason": "binary-format"}));
        let exclusions = Page::of(exclusions, left);
        json!({
            "complete": analysis.complete,
            "analyzedFiles": analysis.analyzed_files,
            "skipped": skipped.items,
            "totalSkipped": skipped.total,
            "excludedFiles": exclusions.total,
            "exclusions": exclusions.items,
            "diagnosticsTruncated": skipped.is_truncated() || exclusions.is_truncated(),
        })
    }
}
