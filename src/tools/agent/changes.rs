//! The tools for after an edit.

use std::cmp::Reverse;

use aeromd_core::Order;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Skip};
use crate::changes::Affected;
use crate::tools::input::Glob;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{CheckOptions, Problem, Severity};

/// How many files of each kind come before the rest of any.
const FIRST: usize = 3;
const SYMBOLS_SHOWN: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Impact {
    /// Files or symbols to take as changed.
    #[serde(default)]
    targets: Vec<String>,
    /// A branch or commit.
    since: Option<String>,
    #[serde(default)]
    skip: Skip,
}

impl Tool for Impact {
    const NAME: &str = "impact";
    const TITLE: &str = "Impact";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "What the uncommitted edits broke, the tests to run (likeliest first), and the code and docs that depend on them.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let impact = context.impact_since(self.since.as_deref(), &self.targets)?;
        let lists = [("test", &impact.tests), ("code", &impact.code), ("doc", &impact.documents)];
        let mut entries: Vec<_> = impact.broken.iter().map(problem).collect();
        entries.extend(impact.unused.iter().map(|it| {
            answer::line(format_args!("unused {}:{} {it}", it.path, it.range.start.line + 1))
        }));
        entries.extend(
            lists.iter().flat_map(|(kind, files)| {
                files.iter().take(FIRST).map(move |it| affected(kind, it))
            }),
        );
        let shown = entries.len();
        entries.extend(
            lists.iter().flat_map(|(kind, files)| {
                files.iter().skip(FIRST).map(move |it| affected(kind, it))
            }),
        );
        // The far ones are seldom worth their bytes.
        let page = match (self.skip.0, entries.len() - shown) {
            (0, more @ 1..) if entries[..shown].concat().len() < answer::PAGE => {
                entries[..shown].concat()
                    + &answer::line(format_args!("{more} more: call again with skip={shown}"))
            }
            _ => context.page(&entries, self.skip, Clone::clone),
        };
        let [tests, code, documents] = lists.map(|it| it.1.len());
        let (changed, broken) = (impact.changed.len(), impact.broken.len());
        let coverage = answer::coverage(&impact.coverage);
        Ok(format!(
            "{page}{changed} changed, {broken} broken, {tests} tests, {code} code, {documents} docs; {coverage}"
        ))
    }
}

pub(super) fn problem(Problem { path, range, severity, message, .. }: &Problem) -> String {
    answer::line(format_args!("{path}:{} {severity}: {message}", range.start.line + 1))
}

fn affected(kind: &str, file: &Affected) -> String {
    let line = file.line.map(|it| format!(":{it}")).unwrap_or_default();
    let symbols: String =
        file.symbols.iter().take(SYMBOLS_SHOWN).map(|id| format!(" {}", id.name())).collect();
    let more =
        file.symbols.len().checked_sub(SYMBOLS_SHOWN + 1).map(|it| format!(" and {} more", it + 1));
    answer::line(format_args!(
        "{kind} {}{line}{symbols}{} ({})",
        file.path,
        more.unwrap_or_default(),
        file.reason
    ))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    skip: Skip,
}

impl Tool for Check {
    const NAME: &str = "check";
    const TITLE: &str = "Check";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "Every broken link, import and imported name, old or new.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        context.require_a_file(&self.glob)?;
        let mut report = context.try_check(&CheckOptions::default().scope(self.glob.0))?;
        report.problems.retain(|it| it.severity >= Severity::Warning);
        report.problems.order_by_key(|it| Reverse(it.severity));
        let lines = context.page(&report.problems, self.skip, problem);
        Ok(format!(
            "{lines}{}; {}",
            answer::counted(report.problems.len(), "problem"),
            answer::coverage(&report.coverage)
        ))
    }
}
