//! A report for people and for other tools. Whatever a reviewer wrote stays text.

use aeromd_graph::sarif;
use aeromd_parse::escape_for_github as plain;
use serde_json::{Value, json};

use crate::{Finding, Outcome, Report};

/// One paragraph, in which only code spans keep their meaning.
pub(crate) fn prose(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts: Vec<_> = line.split('`').collect();
    if parts.len().is_multiple_of(2) || line.contains("``") || line.contains("<!--") {
        return plain(&line);
    }
    let part = |(place, part): (usize, &&str)| {
        if place % 2 == 1 { format!("`{part}`") } else { plain(part) }
    };
    parts.iter().enumerate().map(part).collect()
}

impl Finding {
    /// What is wrong, without its place.
    pub(crate) fn statement(&self) -> String {
        let level = json!(self.severity);
        format!(
            "**{}** ({}): {}",
            level.as_str().unwrap_or_default(),
            plain(&self.rule),
            prose(&self.message)
        )
    }

    pub(crate) fn section(&self) -> String {
        // No quote can close a fence that is longer than its longest run of backticks.
        let fence = "`".repeat(3 + self.quote.split(|c| c != '`').map(str::len).max().unwrap_or(0));
        let (path, quote) = (plain(&self.path), self.quote.trim_matches(['\r', '\n']));
        format!(
            "### {path}:{}\n\n{}\n\n{fence}\n{quote}\n{fence}\n\n",
            self.start_line,
            self.statement()
        )
    }
}

pub(crate) fn gap_list(gaps: &[String]) -> String {
    let items: String = gaps.iter().map(|gap| format!("- {}\n", prose(gap))).collect();
    if gaps.is_empty() { items } else { format!("## Not covered\n\n{items}\n") }
}

impl Report {
    /// The report as Markdown.
    pub fn to_markdown(&self) -> String {
        let verdict = match self.outcome {
            Outcome::Findings => "changes are needed",
            Outcome::Incomplete => "incomplete",
            Outcome::Clean => "nothing found",
        };
        let mut page = format!("# Review: {verdict}\n\n");
        page.extend(self.findings.iter().map(Finding::section));
        if !self.checks.is_empty() {
            let checks = self.checks.iter().map(|check| {
                format!(
                    "- {}: {}\n",
                    prose(&check.name),
                    json!(check.status).as_str().unwrap_or_default()
                )
            });
            page += &format!("## Checks, as attested\n\n{}\n", checks.collect::<String>());
        }
        page += &gap_list(&self.gaps);
        if !self.investigation.trim().is_empty() {
            page += &format!("## Investigation\n\n{}\n", prose(&self.investigation));
        }
        page
    }

    /// The report as SARIF 2.1.0. Gaps are notifications, and the run's property `complete` is false.
    pub fn to_sarif(&self) -> Value {
        let result = |finding: &Finding| {
            let Finding { rule, severity, message, path, quote, start_line, .. } = finding;
            let end_line = finding.lines().end_line;
            let region =
                json!({"startLine": start_line, "endLine": end_line, "snippet": {"text": quote}});
            sarif::result(
                rule,
                &json!(severity),
                message,
                &format!("{}{path}", self.prefix),
                &region,
            )
        };
        let describe = |rule: &str| format!("A reviewer's finding under the rule `{rule}`.");
        sarif::log(self.findings.iter().map(result).collect(), describe, &self.gaps, self.complete)
    }
}
