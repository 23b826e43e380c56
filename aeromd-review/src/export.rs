//! A report for people and for other tools. Whatever a reviewer wrote stays text.

use aeromd_graph::sarif;
use aeromd_parse::{escape_for_github as plain, fenced, github_comment};
use serde_json::{Value, json};

use crate::text::name;
use crate::{CheckStatus, Finding, Level, Outcome, Report};

/// One line, in which only code spans keep their meaning.
fn one_line(text: &str) -> String {
    github_comment(&Vec::from_iter(text.split_whitespace()).join(" "))
}

impl Finding {
    /// What is wrong, without its place.
    fn statement(&self) -> String {
        let (level, message) = (name(&self.severity), github_comment(&self.message));
        let marker = message.trim_start_matches(|c: char| c.is_ascii_digit());
        let starts_a_block = ["```", "- ", ". "].iter().any(|it| marker.starts_with(it));
        let gap = if starts_a_block { "\n\n" } else { " " };
        format!("**{level}** ({}):{gap}{message}", plain(&self.rule))
    }

    fn quotation(&self) -> String {
        let quote = self.quote.trim_matches(['\r', '\n']);
        match self.removed {
            true => fenced("diff", &String::from_iter(quote.lines().map(|it| format!("-{it}\n")))),
            false => fenced("", quote),
        }
    }

    /// The finding as it stands beside its lines, which do not show what was removed.
    pub(crate) fn comment(&self) -> String {
        let removed = self.removed.then(|| self.quotation());
        let fix = self.suggestion.as_ref().map(|it| fenced("suggestion", it));
        Vec::from_iter([Some(self.statement()), removed, fix].into_iter().flatten()).join("\n\n")
    }

    /// The finding as it stands alone.
    pub(crate) fn section(&self) -> String {
        let fix =
            self.suggestion.as_ref().map(|it| format!("Suggested:\n\n{}\n\n", fenced("", it)));
        format!(
            "### {}:{}\n\n{}\n\n{}\n\n{}",
            plain(&self.path),
            self.start_line,
            self.statement(),
            self.quotation(),
            fix.unwrap_or_default()
        )
    }
}

pub(crate) fn gap_list(gaps: &[String]) -> String {
    let items: String = gaps.iter().map(|gap| format!("- {}\n", one_line(gap))).collect();
    if gaps.is_empty() { items } else { format!("## Not covered\n\n{items}\n") }
}

impl Report {
    /// The report as Markdown.
    pub fn to_markdown(&self) -> String {
        let is_grave = self.findings.iter().any(|it| it.severity != Some(Level::Note))
            || self.checks.iter().any(|it| it.status == CheckStatus::Failed);
        let verdict = match self.outcome {
            Outcome::Findings if is_grave => "changes are needed",
            Outcome::Findings if self.complete => "notes only",
            Outcome::Findings => "incomplete, with notes",
            Outcome::Incomplete => "incomplete",
            Outcome::Clean => "nothing found",
        };
        let mut page = format!("# Review: {verdict}\n\n");
        page.extend(self.findings.iter().map(Finding::section));
        if !self.checks.is_empty() {
            let checks = self
                .checks
                .iter()
                .map(|check| format!("- {}: {}\n", one_line(&check.name), name(&check.status)));
            page += &format!("## Checks, as attested\n\n{}\n", checks.collect::<String>());
        }
        page += &gap_list(&self.gaps);
        if !self.investigation.trim().is_empty() {
            page += &format!("## Investigation\n\n{}\n", github_comment(&self.investigation));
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
