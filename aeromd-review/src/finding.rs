//! A reviewer's finding, and the test that it is about the frozen text.

use aeromd_core::{LineIndex, LineRange};
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};

use crate::error::invalid;
use crate::{Context, Hunk, Level, ReviewError, hunks};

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
    /// Text that stands on those lines, or that the change removed from the file.
    pub quote: String,
    /// What goes wrong, and when.
    pub message: String,
    /// Without it, the rule's. A report always has it.
    pub severity: Option<Level>,
    /// The text that should take the place of those whole lines. An empty one deletes them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Whether the quote is of removed text. A report says so, and has the line that now stands there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

impl Finding {
    /// A finding on one line, at its rule's level.
    pub fn new(rule: &str, path: &str, start_line: u32, quote: &str, message: &str) -> Self {
        let [rule, path, quote, message] = [rule, path, quote, message].map(String::from);
        let (end_line, severity, suggestion, removed) = Default::default();
        Self { rule, path, start_line, end_line, quote, message, severity, suggestion, removed }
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
    pub(crate) fn validated(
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
        let plain = |text: &str| text.replace("\r\n", "\n");
        let cited = index.lines_span(lines).map(|span| plain(&text.as_str()[span.bytes()]));
        let has_a_quote = !finding.quote.trim().is_empty();
        let is_there = has_a_quote
            && cited.as_ref().is_some_and(|it| it.contains(plain(&finding.quote).trim()));
        let removal = (has_a_quote && !is_there).then(|| self.removal_of(&finding)).flatten();
        let lines = match (removal, cited) {
            (Some(line), _) if finding.suggestion.is_some() && line != lines.start_line => {
                let remedy = format!(
                    "the quote was removed at line {line}; give that line, and its new text"
                );
                return Err(fault("suggestion", remedy));
            }
            (Some(_), Some(_)) if finding.suggestion.is_some() => lines,
            (Some(line), _) => LineRange { start_line: line, end_line: line },
            (None, None) => {
                let remedy =
                    format!("the lines must be in order, from 1 to {}", index.line_count());
                return Err(fault("startLine", remedy));
            }
            (None, Some(_)) if is_there => lines,
            (None, Some(_)) => {
                let remedy =
                    "it is neither on those lines nor on removed ones; copy it from the text";
                return Err(fault("quote", remedy.into()));
            }
        };
        if finding.message.trim().is_empty() {
            return Err(fault("message", "it is empty; say what goes wrong".into()));
        }
        Ok(Finding {
            start_line: lines.start_line,
            end_line: Some(lines.end_line),
            removed: removal.is_some(),
            severity: finding.severity.or(Some(rule.severity)),
            ..finding
        })
    }

    /// The line at the head where some text was removed, of all such the nearest to a finding.
    fn removal_of(&self, finding: &Finding) -> Option<u32> {
        let frozen = self.files.iter().filter(|it| it.path == finding.path);
        let frozen = Vec::from_iter(frozen.flat_map(hunks::of_file));
        let given = self.diffs.iter().filter(|it| it.path == finding.path).flat_map(|it| &it.hunks);
        let quote = finding.quote.replace("\r\n", "\n");
        let removals = frozen.iter().chain(given).flat_map(Hunk::removals);
        let lines = removals.filter(|(_, text)| text.contains(quote.trim())).map(|(line, _)| line);
        lines.min_by_key(|line| line.abs_diff(finding.start_line))
    }
}
