//! What a host adds to the model: its own check rules, and its own formats.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use aeromd_core::words::fits;
use aeromd_core::{Range, SkipReason, Skipped, Span, WorkspacePath};

use crate::{Problem, ProblemCode, Severity, Snapshot};

/// A kind of problem that a host looks for itself. Its problems get severities, baselines, ignore
/// comments and SARIF like any others.
///
/// Its check is called with each discovered file. If that fails, the file is a gap in coverage.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HostRule {
    name: &'static str,
    description: &'static str,
    severity: Severity,
}

/// The problems that a [`HostRule`] finds in one file.
pub type RuleResult = Result<Vec<Problem>, Box<dyn std::error::Error + Send + Sync>>;

impl HostRule {
    /// A rule with a name such as `house/no-todo`, a sentence on what it finds, and its default
    /// severity. `aeromd.toml` takes a name that it does not know only if that has a `/`.
    pub const fn new(name: &'static str, description: &'static str, severity: Severity) -> Self {
        Self { name, description, severity }
    }

    /// One of its problems. A baseline knows it by `target`, so give a text that outlasts edits.
    pub fn problem(
        &'static self,
        file: &WorkspacePath,
        range: Range,
        message: impl Into<String>,
        target: impl Into<String>,
    ) -> Problem {
        Problem::at(file, range, ProblemCode::Host(self), message.into(), target.into())
    }

    pub(crate) fn row(&self) -> (&'static str, Severity, &'static str) {
        (self.name, self.severity, self.description)
    }
}

/// The bytes that spell a path in a host's own format, and where that path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostPath {
    /// In the folder of its own file.
    FromFolder(Span),
    /// In the root.
    FromRoot(Span),
}

type Check = dyn Fn(&Snapshot, &WorkspacePath) -> RuleResult + Send + Sync;
pub(crate) type Scan = dyn Fn(&str) -> Vec<HostPath> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Extensions {
    pub(crate) rules: Vec<(&'static HostRule, Arc<Check>)>,
    /// Each has a pattern of the names of its files.
    pub(crate) formats: Vec<(String, Arc<Scan>)>,
}

impl Extensions {
    pub(crate) fn scanner_for(&self, file: &WorkspacePath) -> Option<&Arc<Scan>> {
        self.formats.iter().find(|(pattern, _)| fits(pattern, file.name())).map(|it| &it.1)
    }
}

impl Snapshot {
    /// What the host's rules find in a file, and a gap for each that fails.
    pub(crate) fn host_problems(&self, file: &WorkspacePath) -> (Vec<Problem>, Vec<Skipped>) {
        let (mut problems, mut gaps) = (Vec::new(), Vec::new());
        for (rule, check) in self.setup().extensions.rules.iter().filter(|_| self.is_file(file)) {
            let result = catch_unwind(AssertUnwindSafe(|| check(self, file)));
            match result.unwrap_or_else(|_| Err("it panicked".into())) {
                Ok(found) => problems.extend(found),
                Err(cause) => {
                    let message =
                        format!("the rule `{}` failed: {cause}; mend the rule", rule.name);
                    gaps.push(Skipped::new(file.clone(), SkipReason::Rule, message));
                }
            }
        }
        (problems, gaps)
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rules, formats) =
            (self.rules.iter().map(|it| it.0.name), self.formats.iter().map(|it| &it.0));
        f.debug_list().entries(rules).entries(formats).finish()
    }
}
