//! The doubts of a plan, and how a person takes them on.

use std::fmt;

use aeromd_core::{LineIndex, Range, WorkspacePath};
use aeromd_graph::{Doubt, Snapshot};

use crate::{Concern, ConcernCode, Document, Draft, Location, PlanError, Preview};

/// Some of the doubts of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubts {
    /// Every one.
    All,
    /// Those in a file or below a folder.
    Below(WorkspacePath),
    /// Those on one line of a file, counted from one.
    OnLine(WorkspacePath, u32),
    /// Those at exactly this place.
    At(WorkspacePath, Option<Range>),
    /// Those that have this reason.
    Because(Doubt),
}

impl Doubts {
    /// Whether a concern is among them.
    pub fn contains(&self, concern: &Concern) -> bool {
        concern.is_doubt()
            && match self {
                Self::All => true,
                Self::Below(path) => concern.path.below(path).is_some(),
                Self::OnLine(path, line) => {
                    concern.path == *path
                        && concern.range.is_some_and(|it| it.start.line + 1 == *line)
                }
                Self::At(path, range) => (path, range) == (&concern.path, &concern.range),
                Self::Because(reason) => concern.reason == Some(*reason),
            }
    }
}

impl fmt::Display for Doubts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("at all"),
            Self::Below(path) | Self::At(path, _) => write!(f, "in `{path}`"),
            Self::OnLine(path, line) => write!(f, "on line {line} of `{path}`"),
            Self::Because(reason) => write!(f, "for the reason `{reason}`"),
        }
    }
}

impl Preview {
    /// Takes some doubts as looked at. Their places stay as they are, and they move from the
    /// concerns to [`accepted`](Self::accepted).
    ///
    /// # Errors
    /// If the plan has no such doubt.
    pub fn accept(&mut self, doubts: &Doubts) -> Result<(), PlanError> {
        if !self.concerns.iter().chain(&self.accepted).any(|it| doubts.contains(it)) {
            return Err(PlanError::NoSuchDoubt(doubts.to_string()));
        }
        self.accepted.extend(self.concerns.extract_if(.., |it| doubts.contains(it)));
        self.unconfirmed = unconfirmed(&self.concerns);
        Ok(())
    }

    /// Orders the concerns, and gives each its line.
    pub(crate) fn describe_concerns(&mut self, snapshot: &Snapshot) {
        self.concerns = Concern::one_for_each_place(std::mem::take(&mut self.concerns));
        self.unconfirmed = unconfirmed(&self.concerns);
        for in_file in self.concerns.chunk_by_mut(|a, b| a.path == b.path) {
            // What cannot be read is a concern of its own.
            let Ok(text) = snapshot.read(&in_file[0].path) else { continue };
            let lines = LineIndex::new(text.as_str());
            for concern in in_file {
                concern.line = concern.range.map(|it| lines.excerpt(it.start).into());
            }
        }
    }
}

fn unconfirmed(concerns: &[Concern]) -> Vec<Location> {
    let sites = concerns.iter().filter(|it| it.code == ConcernCode::Unconfirmed);
    sites.filter_map(|it| Some(Location::new(Document::Path(it.path.clone()), it.range?))).collect()
}

impl Concern {
    /// A place that may or may not mean `name`, and that a plan leaves as it is.
    pub(crate) fn of_doubt(path: &WorkspacePath, range: Range, name: &str, reason: Doubt) -> Self {
        let (code, message) = match reason {
            Doubt::Computed => (
                ConcernCode::DynamicUse,
                format!("this could make `{name}` when it runs; check it"),
            ),
            _ => (
                ConcernCode::Unconfirmed,
                format!("this may or may not mean `{name}`, and is left as it is; look at it"),
            ),
        };
        Self {
            reason: Some(reason),
            ..Self::new(code, path, range, message).noticed_by("aeromd-occurrences")
        }
    }
}

impl Draft {
    pub(crate) fn doubt(&mut self, path: &WorkspacePath, range: Range, name: &str, reason: Doubt) {
        self.concerns.push(Concern::of_doubt(path, range, name, reason));
    }
}
