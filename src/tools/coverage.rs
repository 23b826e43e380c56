//! What an answer covered, within the response limits.

use serde::Serialize;

use super::Context;
use super::output::{Page, json_bytes};
use crate::{Analysis, Cap, Coverage, Discovery, Skipped, Unread, WorkspacePath};

// To be flattened into a result. A doc comment here would become that result's description.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Covered {
    discovery: DiscoverySummary,
    analysis: AnalysisSummary,
}

/// How completely the files in scope were listed.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct DiscoverySummary {
    /// Whether nothing was skipped.
    complete: bool,
    /// How many files were found.
    files: usize,
    /// Where listing failed or a budget ran out.
    skipped: Vec<Skipped>,
    total_skipped: usize,
    /// Whether `skipped` was cut.
    diagnostics_truncated: bool,
}

/// How completely the listed files were read and understood.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct AnalysisSummary {
    /// Whether nothing that bears on the answer was skipped.
    complete: bool,
    /// How many files were read as text.
    analyzed_files: usize,
    /// The files that could not be read, or only in part.
    skipped: Vec<Skipped>,
    total_skipped: usize,
    /// The source and document formats that were found and are not understood, most files first.
    unread: Vec<Unread>,
    /// How many files of a known binary format were passed over. They are no gap.
    excluded_files: usize,
    /// A sample of those.
    exclusions: Vec<Exclusion>,
    /// Whether `skipped` or `exclusions` was cut.
    diagnostics_truncated: bool,
}

/// A file whose text was passed over on purpose.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Exclusion {
    path: WorkspacePath,
    /// Always `binary-format`.
    reason: &'static str,
}

impl Context {
    pub(super) fn covered(&self, coverage: &Coverage) -> Covered {
        Covered {
            discovery: self.discovery(&coverage.discovery),
            analysis: self.analysis(&coverage.analysis),
        }
    }

    pub(super) fn discovery(&self, discovery: &Discovery) -> DiscoverySummary {
        let skipped = Page::of(discovery.skipped.iter().cloned(), self.limits().diagnostics);
        DiscoverySummary {
            complete: discovery.complete,
            files: discovery.files,
            total_skipped: skipped.total,
            diagnostics_truncated: skipped.is_truncated(),
            skipped: skipped.items,
        }
    }

    fn analysis(&self, analysis: &Analysis) -> AnalysisSummary {
        /// Exclusions are expected, so a sample will do.
        const EXCLUSIONS_SHOWN: usize = 10;
        let cap = self.limits().diagnostics;
        let skipped = Page::of(analysis.skipped.iter().cloned(), cap);
        let left = Cap {
            entries: EXCLUSIONS_SHOWN.min(cap.entries - skipped.items.len()),
            bytes: cap.bytes.saturating_sub(json_bytes(&skipped.items)),
        };
        let binary = |path| Exclusion { path, reason: "binary-format" };
        let exclusions = Page::of(analysis.exclusions.iter().cloned().map(binary), left);
        AnalysisSummary {
            complete: analysis.complete,
            analyzed_files: analysis.analyzed_files,
            total_skipped: skipped.total,
            unread: analysis.unread.clone(),
            excluded_files: exclusions.total,
            diagnostics_truncated: skipped.is_truncated() || exclusions.is_truncated(),
            skipped: skipped.items,
            exclusions: exclusions.items,
        }
    }
}
