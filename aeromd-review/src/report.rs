//! Holds a reviewer's results to the frozen context.

use aeromd_core::{ContentVersion, Order};
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};

use crate::error::{invalid, within};
use crate::input::LARGEST_RESULTS;
use crate::{CONTEXT_VERSION, Context, Finding, Hunk, REPORT_VERSION, ReviewError, hunks};

/// What a reviewer hands in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Results {
    /// The checks that were run.
    pub checks: Vec<Check>,
    /// What is wrong.
    pub findings: Vec<Finding>,
    /// What was looked at, in prose.
    pub investigation: String,
}

/// A caller's word that a check ran. It is not verified.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReviewCheck"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {
    /// Such as `pytest`.
    pub name: String,
    /// How it ended.
    pub status: CheckStatus,
    /// The context that it ran on.
    pub fingerprint: String,
}

impl Check {
    /// A check that ran on `context`.
    pub fn new(name: &str, status: CheckStatus, context: &Context) -> Self {
        Self { name: name.into(), status, fingerprint: context.fingerprint.clone() }
    }
}

/// How a [`Check`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CheckStatus {
    /// It passed.
    Passed,
    /// It failed.
    Failed,
    /// It did not run.
    Skipped,
}

/// A finished review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReviewReport"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub version: u64,
    /// A hash of all the rest.
    pub seal: String,
    /// The context's fingerprint.
    pub fingerprint: String,
    /// The commit that was reviewed, if it was one.
    pub head: Option<String>,
    /// The root's path in its repository.
    pub prefix: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Whether there are no gaps.
    pub complete: bool,
    /// What the review did not cover.
    pub gaps: Vec<String>,
    /// The findings, gravest first.
    pub findings: Vec<Finding>,
    /// The checks.
    pub checks: Vec<Check>,
    /// What was looked at.
    pub investigation: String,
    /// The files that were reviewed.
    pub sources: Vec<Source>,
}

/// How a review ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// It has findings, or a check failed.
    Findings,
    /// It has none, but did not cover everything.
    Incomplete,
    /// It covered everything and found nothing.
    Clean,
}

/// A reviewed file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Source {
    /// Its id.
    pub path: String,
    /// The text that was reviewed.
    pub version: ContentVersion,
    /// The first and last line at the head of each hunk of its diff.
    pub(crate) hunks: Vec<(u32, u32)>,
}

impl Context {
    /// Checks that the context is whole and current, and that each finding is about its text.
    ///
    /// # Errors
    /// If the context was altered, a file has changed, or a finding is invalid.
    pub fn finish(&self, snapshot: &Snapshot, results: Results) -> Result<Report, ReviewError> {
        let is_known = (1..=CONTEXT_VERSION).contains(&self.version);
        if !is_known || self.fingerprint != self.expected_fingerprint() {
            return Err(ReviewError::Altered("context"));
        }
        within(
            "the size of the checks, findings and investigation, in characters,",
            crate::json_characters(&results),
            LARGEST_RESULTS,
        )?;
        let whole =
            self.files.iter().map(|it| Source::new(&it.path, it.version, &hunks::of_file(it)));
        let by_hunks = self.diffs.iter().map(|it| Source::new(&it.path, it.version, &it.hunks));
        let mut sources = Vec::from_iter(whole.chain(by_hunks));
        check_current(&sources, snapshot)?;
        let Results { checks, findings, investigation } = results;
        if let Some(place) = checks.iter().position(|check| check.fingerprint != self.fingerprint) {
            return Err(invalid(
                format!("checks[{place}].fingerprint"),
                "it ran on other sources; run it again, and give this context's fingerprint",
            ));
        }
        let findings =
            findings.into_iter().enumerate().map(|(place, it)| self.validated(snapshot, it, place));
        let mut findings = findings.collect::<Result<Vec<_>, _>>()?;
        findings.order_by(|a, b| {
            (a.severity, &a.path, a.start_line).cmp(&(b.severity, &b.path, b.start_line))
        });
        findings.dedup();

        let gaps = self.gaps(snapshot, &sources, &checks);
        for Finding { path, .. } in &findings {
            if sources.iter().all(|it| it.path != *path) {
                sources.push(Source::new(path, snapshot.read(path)?.version(), &[]));
            }
        }
        let outcome = match (
            findings.is_empty() && checks.iter().all(|it| it.status != CheckStatus::Failed),
            gaps.is_empty(),
        ) {
            (false, _) => Outcome::Findings,
            (true, false) => Outcome::Incomplete,
            (true, true) => Outcome::Clean,
        };
        let (fingerprint, head, prefix) =
            (self.fingerprint.clone(), self.head.clone(), self.prefix.clone());
        let is_plain = findings.iter().all(|it| !it.removed && it.suggestion.is_none());
        let report = Report {
            version: if is_plain { 1 } else { REPORT_VERSION },
            seal: String::new(),
            fingerprint,
            head,
            prefix,
            outcome,
            complete: gaps.is_empty(),
            gaps,
            findings,
            checks,
            investigation,
            sources,
        };
        Ok(Report { seal: crate::fingerprint(&report), ..report })
    }

    fn gaps(&self, snapshot: &Snapshot, sources: &[Source], checks: &[Check]) -> Vec<String> {
        let ran = || checks.iter().filter(|it| it.status != CheckStatus::Skipped);
        let expected: std::collections::BTreeSet<_> =
            self.required_checks.iter().chain(checks.iter().map(|it| &it.name)).collect();
        let missing = expected
            .into_iter()
            .filter(|&name| ran().all(|it| it.name != *name))
            .map(|name| format!("the check `{name}` was not run"));
        let omitted = self.omissions.iter().map(|omission| {
            format!("`{}` was not reviewed: {}", omission.path, crate::text::name(&omission.reason))
        });
        // A change from one such byte to another does not show in the texts.
        let garbled = sources.iter().filter_map(|file| {
            let gap =
                snapshot.read(&file.path).ok()?.encoding_gap(&snapshot.path(&file.path).ok()?)?;
            Some(format!("`{}` {}", gap.path, gap.message))
        });
        let general = [
            (!self.inventory_complete, "the list of changed files is not known to be whole"),
            (ran().next().is_none(), "no check was run"),
        ];
        general
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1.into())
            .chain(missing)
            .chain(omitted)
            .chain(garbled)
            .collect()
    }
}

impl Source {
    fn new(path: &str, version: ContentVersion, hunks: &[Hunk]) -> Self {
        let hunks = hunks.iter().map(|it| (it.start_line, it.end_line)).collect();
        Self { path: path.into(), version, hunks }
    }
}

pub(crate) fn check_current(sources: &[Source], snapshot: &Snapshot) -> Result<(), ReviewError> {
    let stale = sources
        .iter()
        .find(|it| !snapshot.read(&it.path).is_ok_and(|text| text.version() == it.version));
    stale.map_or(Ok(()), |it| Err(ReviewError::Stale(it.path.clone())))
}
