//! The problems of references outside code and pages.

use std::collections::BTreeSet;

use aeromd_core::{Task, WorkspacePath};
use aeromd_parse::symbols::Passage;

use super::{Problem, ProblemCode};
use crate::resolve::paths::Lookups;
use crate::{Resolution, Snapshot, Text};

impl Snapshot {
    /// The paths in a file that syntax marks as such, and that lead nowhere.
    pub fn missing_paths(&self, file: &WorkspacePath) -> Vec<Problem> {
        let has_any = self.is_file(file) && Lookups::of(&mut self.probe(), file).has_hard();
        // A file that cannot be read is a gap in whatever searches it.
        let Some(source) = has_any.then(|| self.read(file).ok()).flatten() else {
            return Vec::new();
        };
        let task = Task::default();
        let text = Text::new(self, file, source.as_str(), &task);
        let mut missing = self.some_paths_in(&text, true, |_| true);
        missing.retain(|reference| {
            let bytes = reference.span().bytes();
            reference.evidence.resolution == Resolution::Missing
                && !text.is_in_comment(&bytes)
                && text.passage(bytes.start).0 != Passage::Comment
        });
        let problem = |reference: crate::PathReference| {
            let crate::Evidence { range, text, .. } = reference.evidence;
            Problem::at(file, range, ProblemCode::Missing, format!("`{text}` does not exist"), text)
        };
        missing.into_iter().map(problem).collect()
    }

    /// The files that are no nodes, and that can have such paths.
    pub(super) fn files_with_hard_paths(
        &self,
        is_wanted: impl Fn(&WorkspacePath) -> bool,
    ) -> BTreeSet<WorkspacePath> {
        let (others, mut probe) =
            (self.paths(|it| it.is_file() && it.node.is_none()), self.probe());
        others
            .into_iter()
            .filter(|it| is_wanted(it) && Lookups::of(&mut probe, it).has_hard())
            .collect()
    }
}
