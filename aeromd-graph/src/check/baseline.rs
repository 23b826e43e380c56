//! The problems that are already known.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Problem, ProblemCode};

const HEADER: &str = "aeromd-baseline";
const VERSION: u32 = 1;

/// Problems that a check leaves out, so that only new ones fail it.
///
/// A problem is known by its file, code and target, so it stays known when its line moves. The text
/// form has a version, and then one sorted line for each problem.
///
/// ```
/// use aeromd_graph::{Baseline, Change, CheckOptions, Workspace};
///
/// let mut workspace = Workspace::from_files([("a.md", "[[old]]")])?;
/// let report = workspace.snapshot().check(&CheckOptions::default());
/// let stored = Baseline::from_iter(&report.problems).to_string();
///
/// workspace.apply(Change::write("a.md", "[[new]]\n\n[[old]]"))?;
/// let report = workspace.snapshot().check(&CheckOptions::default().baseline(stored.parse()?));
/// assert_eq!(report.problems.len(), 1);
/// assert_eq!(report.problems[0].target.as_deref(), Some("new"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<Known, usize>);

/// A path, a code and a target. The code is a text, so that one from a later release does no harm.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Known(String, String, Option<String>);

/// Why a text is no [`Baseline`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BaselineError {
    /// A later release wrote it.
    #[error("it has version {0}, and this release reads version {VERSION}; upgrade AeroMD")]
    Newer(u32),
    /// This line, counted from one, is not what a baseline holds there.
    #[error("line {0} is damaged: {1}; mend it, or write the baseline again")]
    Damaged(usize, String),
    /// This line, counted from one, was left by a merge.
    #[error("line {0} marks a merge conflict; keep the lines of both sides, and remove the marks")]
    Conflict(usize),
}

impl Known {
    fn of(problem: &Problem) -> Self {
        Self(problem.path.to_string(), problem.code.to_string(), problem.target.clone())
    }

    fn is_dead_code(&self) -> bool {
        self.1 == ProblemCode::Dead.as_str()
    }
}

impl Baseline {
    /// Whether a text is meant as a baseline, even a damaged one.
    pub fn is_one(text: &str) -> bool {
        text.trim_start().starts_with(HEADER)
    }

    /// Lists the `problems` of a check in place of what it had for the files that were checked.
    pub fn update(&mut self, problems: &[Problem], was_checked: impl Fn(&str) -> bool) {
        self.replace(problems, |known| !known.is_dead_code() && was_checked(&known.0));
    }

    /// The same for dead code, which shares the file.
    pub fn update_dead_code(&mut self, problems: &[Problem], was_searched: impl Fn(&str) -> bool) {
        self.replace(problems, |known| known.is_dead_code() && was_searched(&known.0));
    }

    fn replace(&mut self, problems: &[Problem], is_replaced: impl Fn(&Known) -> bool) {
        self.0.retain(|known, _| !is_replaced(known));
        problems.iter().for_each(|problem| self.add(Known::of(problem)));
    }

    /// Strikes out one entry for a problem, and says whether there was one.
    pub fn take(&mut self, problem: &Problem) -> bool {
        let count = self.0.get_mut(&Known::of(problem)).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    }

    /// How many entries are left for the files that `is_counted`.
    pub(super) fn count(&self, is_counted: impl Fn(&str) -> bool) -> usize {
        let left = self.0.iter().filter(|(known, _)| !known.is_dead_code() && is_counted(&known.0));
        left.map(|(_, count)| count).sum()
    }

    fn add(&mut self, known: Known) {
        *self.0.entry(known).or_default() += 1;
    }
}

impl<'a> FromIterator<&'a Problem> for Baseline {
    fn from_iter<I: IntoIterator<Item = &'a Problem>>(problems: I) -> Self {
        let mut baseline = Self::default();
        problems.into_iter().for_each(|problem| baseline.add(Known::of(problem)));
        baseline
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}")?;
        for (known, &count) in &self.0 {
            let line = serde_json::to_string(known).map_err(|_| fmt::Error)?;
            (0..count).try_for_each(|_| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}

impl FromStr for Baseline {
    type Err = BaselineError;

    fn from_str(text: &str) -> Result<Self, BaselineError> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, it)| !it.is_empty());
        let (number, header) = lines.next().unwrap_or((1, ""));
        match header.strip_prefix(HEADER).and_then(|it| it.trim().parse().ok()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(BaselineError::Newer(version)),
            _ => {
                return Err(BaselineError::Damaged(
                    number,
                    format!("it should be `{} {VERSION}`", HEADER.trim()),
                ));
            }
        }
        let mut baseline = Self::default();
        for (number, line) in lines {
            if line.starts_with("<<<<<<<") {
                return Err(BaselineError::Conflict(number));
            }
            baseline.add(
                aeromd_core::stored::from_text(line)
                    .map_err(|it| BaselineError::Damaged(number, it))?,
            );
        }
        Ok(baseline)
    }
}
