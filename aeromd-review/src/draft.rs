//! A review on its way to being published. This JSON is a stored format.

use aeromd_core::LineRange;
use aeromd_core::stored;
use aeromd_graph::Snapshot;
use aeromd_parse::github_comment;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::invalid;
use crate::export::gap_list;
use crate::report::check_current;
use crate::{CheckStatus, Finding, REPORT_VERSION, Report, ReviewError, Source};

/// How the name of a draft's file ends.
pub const FILE_ENDING: &str = ".aeroreview.json";

/// What will be published, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    version: u64,
    /// It grows with each change and each attempt, so that neither keeps an earlier approval.
    pub(crate) revision: u64,
    target: String,
    commit: String,
    /// Of the context that was reviewed.
    fingerprint: String,
    prefix: String,
    event: Event,
    summary: String,
    findings: Vec<Finding>,
    gaps: Vec<String>,
    sources: Vec<Source>,
    attempt: Option<Attempt>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

/// What a review says of the change as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Event {
    /// It only comments.
    #[default]
    Comment,
    /// It approves.
    Approve,
    /// It asks for changes.
    RequestChanges,
}

/// The last try at publishing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attempt {
    /// How it stands.
    pub standing: AttemptStatus,
    /// The published review's address, or the cause of the failure.
    pub detail: String,
}

/// How an [`Attempt`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AttemptStanding"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AttemptStatus {
    /// It was begun, and no review has been seen. One may still appear.
    Uncertain,
    /// It was refused, or never left.
    Rejected,
    /// The review exists.
    Published,
}

/// Changes to a draft. Findings are counted from zero, as they were before the edit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Edit {
    /// A new verdict.
    pub event: Option<Event>,
    /// A new opening.
    pub summary: Option<String>,
    /// New messages, by finding.
    pub messages: std::collections::BTreeMap<usize, String>,
    /// Findings to drop.
    pub remove: Vec<usize>,
}

/// Exactly what is sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Payload {
    /// Where it goes.
    pub target: String,
    /// The commit that it is about.
    pub commit: String,
    /// The verdict.
    pub event: Event,
    /// The summary, the findings that sit on no line of the diff, the gaps, and last the marker.
    pub body: String,
    /// The other findings.
    pub comments: Vec<Comment>,
}

/// A finding on lines of the diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comment {
    /// The file, from the top of the repository.
    pub path: String,
    /// The first line.
    pub start_line: u32,
    /// The last.
    pub end_line: u32,
    /// Markdown.
    pub body: String,
}

impl Draft {
    /// A draft of `report` for `target`, such as a pull request.
    ///
    /// # Errors
    /// If the report is not as it was returned.
    pub fn new(report: Report, target: &str) -> Result<Self, ReviewError> {
        if report.seal != crate::fingerprint(&Report { seal: String::new(), ..report.clone() }) {
            return Err(ReviewError::Altered("report"));
        }
        let failed = report
            .checks
            .iter()
            .filter(|it| it.status == CheckStatus::Failed)
            .map(|it| format!(" The check `{}` failed.", it.name));
        let summary = format!("Findings: {}.{}", report.findings.len(), failed.collect::<String>());
        let Report { version, fingerprint, head, prefix, gaps, findings, sources, .. } = report;
        let commit = head.ok_or_else(|| invalid("report", "it is about uncommitted changes; commit and push them, and prepare the review again"))?;
        let (revision, event, attempt, other) = Default::default();
        Ok(Self {
            version,
            revision,
            target: target.into(),
            commit,
            fingerprint,
            prefix,
            event,
            summary,
            findings,
            gaps,
            sources,
            attempt,
            other,
        })
    }

    /// Reads a draft's text.
    ///
    /// # Errors
    /// If it is damaged, or a later release wrote it.
    pub fn parse(text: &str) -> Result<Self, ReviewError> {
        match stored::from_text::<Value>(text).map_err(ReviewError::Damaged)?["version"].as_u64() {
            Some(1..=REPORT_VERSION) => stored::from_text(text).map_err(ReviewError::Damaged),
            Some(newer) if newer > REPORT_VERSION => Err(ReviewError::Newer(newer)),
            _ => {
                Err(ReviewError::Damaged("its `version` must be a whole number, such as 1".into()))
            }
        }
    }

    /// The text to store.
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Its findings, in the order that an [`Edit`] counts them.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The last try at publishing, if there was one.
    pub fn attempt(&self) -> Option<&Attempt> {
        self.attempt.as_ref()
    }

    /// Changes it, which voids its approval.
    ///
    /// # Errors
    /// If the draft may have been sent, or the edit is invalid.
    pub fn edit(&mut self, edit: Edit) -> Result<(), ReviewError> {
        self.check_unsent()?;
        if let Some(place) =
            edit.messages.keys().chain(&edit.remove).find(|&&it| it >= self.findings.len())
        {
            return Err(invalid(
                "edit",
                format!("there is no finding {place}; count them from zero"),
            ));
        }
        edit.messages
            .into_iter()
            .for_each(|(place, message)| self.findings[place].message = message);
        let kept = std::mem::take(&mut self.findings)
            .into_iter()
            .enumerate()
            .filter(|(place, _)| !edit.remove.contains(place));
        self.findings = kept.map(|(_, finding)| finding).collect();
        self.event = edit.event.unwrap_or(self.event);
        self.summary = edit.summary.unwrap_or_else(|| self.summary.clone());
        self.revision = self.revision.wrapping_add(1);
        Ok(())
    }

    /// Takes the place of `old`, unless that may have been sent.
    ///
    /// # Errors
    /// If `old` may have been sent.
    pub fn replacing(self, old: &Self) -> Result<Self, ReviewError> {
        old.check_unsent().map(|()| Self { revision: old.revision.wrapping_add(1), ..self })
    }

    /// Checks that the workspace still has the reviewed texts, and takes the forge's word for
    /// which lines are in the diff. `hunks` gets a path from the top of the repository.
    ///
    /// # Errors
    /// If the draft may have been sent, or a reviewed file has changed.
    pub fn revalidate(
        &mut self,
        snapshot: &Snapshot,
        hunks: impl Fn(&str) -> Vec<LineRange>,
    ) -> Result<(), ReviewError> {
        self.check_unsent()?;
        check_current(&self.sources, snapshot)?;
        for source in &mut self.sources {
            let lines = hunks(&format!("{}{}", self.prefix, source.path));
            source.hunks = lines.iter().map(|it| (it.start_line, it.end_line)).collect();
        }
        Ok(())
    }

    /// Notes a try at publishing, which uses up the approval.
    pub fn record(&mut self, standing: AttemptStatus, detail: &str) {
        self.attempt = Some(Attempt { standing, detail: detail.into() });
        self.revision = self.revision.wrapping_add(1);
    }

    /// The last line of the body, by which the review is recognised later. It is the same for
    /// every draft of one context and target.
    pub fn marker(&self) -> String {
        format!("<!-- aeromd-review {} -->", crate::fingerprint(&(&self.target, &self.fingerprint)))
    }

    /// What would be sent now.
    pub fn payload(&self) -> Payload {
        let is_in_diff = |finding: &&Finding| {
            let mut hunks =
                self.sources.iter().filter(|it| it.path == finding.path).flat_map(|it| &it.hunks);
            hunks.any(|&(first, last)| {
                first <= finding.start_line && finding.lines().end_line <= last
            })
        };
        let (inline, elsewhere): (Vec<_>, Vec<_>) = self.findings.iter().partition(is_in_diff);
        let comment = |finding: &Finding| Comment {
            path: format!("{}{}", self.prefix, finding.path),
            start_line: finding.start_line,
            end_line: finding.lines().end_line,
            body: finding.comment(),
        };
        let sections: String = elsewhere.into_iter().map(Finding::section).collect();
        Payload {
            target: self.target.clone(),
            commit: self.commit.clone(),
            event: self.event,
            body: format!(
                "{}\n\n{sections}{}{}",
                github_comment(&self.summary),
                gap_list(&self.gaps),
                self.marker()
            ),
            comments: inline.into_iter().map(comment).collect(),
        }
    }

    fn check_unsent(&self) -> Result<(), ReviewError> {
        if self.attempt.as_ref().is_none_or(|it| it.standing == AttemptStatus::Rejected) {
            Ok(())
        } else {
            Err(ReviewError::Sent)
        }
    }
}
