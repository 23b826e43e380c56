//! Holds a reviewer's results to the frozen context.

use aeromd_core::{ContentVersion, LineIndex, LineRange, Order};
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::error::{invalid, within};
use crate::hunks::LINES_AROUND;
use crate::input::LARGEST_RESULTS;
use crate::{CONTEXT_VERSION, Context, FORMAT_VERSION, FileDiff, FrozenFile, Level, ReviewError};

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

/// One fault, at the head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Finding {
    /// A rule that is enabled for the file.
    pub rule: String,
    /// A file that the context has rules for.
    pub path: String,
    /// The first line, counted from one.
    pub start_line: u32,
    /// The last, if that is another. A report always has it.
    pub end_line: Option<u32>,
    /// Text that stands on those lines.
    pub quote: String,
    /// What goes wrong, and when.
    pub message: String,
    /// Without it, the rule's. A report always has it.
    pub severity: Option<Level>,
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

impl Finding {
    /// A finding on one line, at its rule's level.
    pub fn new(rule: &str, path: &str, start_line: u32, quote: &str, message: &str) -> Self {
        let [rule, path, quote, message] = [rule, path, quote, message].map(String::from);
        Self { rule, path, start_line, end_line: None, quote, message, severity: None }
    }

    /// Its lines.
    pub fn lines(&self) -> LineRange {
        LineRange {
            start_line: self.start_line,
            end_line: self.end_line.unwrap_or(self.start_line),
        }
    }
}

impl Context {
    /// Checks that the context is whole and current, and that each finding is about its text.
    ///
    /// # Errors
    /// If the context was altered, a file has changed, or a finding is invalid.
    pub fn finish(&self, snapshot: &Snapshot, results: Results) -> Result<Report, ReviewError> {
        let is_known = matches!(self.version, FORMAT_VERSION | CONTEXT_VERSION);
        if !is_known || self.fingerprint != self.expected_fingerprint() {
            return Err(ReviewError::Altered("context"));
        }
        within(
            "the size of the checks, findings and investigation, in characters,",
            crate::json_characters(&results),
            LARGEST_RESULTS,
        )?;
        let mut sources: Vec<_> = self
            .files
            .iter()
            .map(Source::of)
            .chain(self.diffs.iter().map(Source::of_diff))
            .collect();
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
                sources.push(Source {
                    path: path.clone(),
                    version: snapshot.read(path)?.version(),
                    hunks: Vec::new(),
                });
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
        let report = Report {
            version: FORMAT_VERSION,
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

    fn validated(
        &self,
        snapshot: &Snapshot,
        finding: Finding,
        place: usize,
    ) -> Result<Finding, ReviewError> {
        let fault =
            |field: &str, fault: String| invalid(format!("findings[{place}].{field}"), fault);
        let (path, lines) = (&finding.path, finding.lines());
        let set = self.rule_sets.iter().find(|set| set.paths.contains(path)).ok_or_else(|| {
            fault("path", format!("`{path}` is not under review; cite a changed file, or one that the change breaks"))
        })?;
        let (rules, text) =
            (Vec::from_iter(set.rules.iter().filter(|it| it.enabled)), snapshot.read(path)?);
        let ids = || rules.iter().map(|it| it.id.as_str()).collect::<Vec<_>>().join(", ");
        let rule = rules.iter().find(|it| it.id == finding.rule).ok_or_else(|| {
            fault("rule", format!("it is not enabled for this file; use one of {}", ids()))
        })?;
        let index = LineIndex::new(text.as_str());
        let span = index.lines_span(lines).ok_or_else(|| {
            fault(
                "startLine",
                format!("the lines must be in order, from 1 to {}", index.line_count()),
            )
        })?;
        let plain = |text: &str| text.replace("\r\n", "\n");
        if finding.quote.trim().is_empty()
            || !plain(&text.as_str()[span.bytes()]).contains(plain(&finding.quote).trim())
        {
            return Err(fault(
                "quote",
                "it is not on those lines; copy it from the text at the head".into(),
            ));
        }
        if finding.message.trim().is_empty() {
            return Err(fault("message", "it is empty; say what goes wrong".into()));
        }
        Ok(Finding {
            end_line: Some(lines.end_line),
            severity: finding.severity.or(Some(rule.severity)),
            ..finding
        })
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
            format!(
                "`{}` was not reviewed: {}",
                omission.path,
                serde_json::json!(omission.reason).as_str().unwrap_or_default()
            )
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
    fn of(file: &FrozenFile) -> Self {
        let [base, head] = file.plain_texts();
        let groups = TextDiff::from_lines(&base, &head).grouped_ops(LINES_AROUND);
        let hunks = groups.iter().filter_map(|ops| {
            Some((ops.first()?.new_range().start as u32 + 1, ops.last()?.new_range().end as u32))
        });
        Self { path: file.path.clone(), version: file.version, hunks: hunks.collect() }
    }

    fn of_diff(file: &FileDiff) -> Self {
        let hunks = file.hunks.iter().map(|it| (it.start_line, it.end_line));
        Self { path: file.path.clone(), version: file.version, hunks: hunks.collect() }
    }
}

pub(crate) fn check_current(sources: &[Source], snapshot: &Snapshot) -> Result<(), ReviewError> {
    let stale = sources
        .iter()
        .find(|it| !snapshot.read(&it.path).is_ok_and(|text| text.version() == it.version));
    stale.map_or(Ok(()), |it| Err(ReviewError::Stale(it.path.clone())))
}
