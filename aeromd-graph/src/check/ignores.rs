//! What `aeromd-ignore` comments silence.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_parse::Ignore;

use super::{Problem, ProblemCode};
use crate::Snapshot;

/// The codes that not every check looks for, so that a comment on one may be needed by another.
const OPTIONAL: &[ProblemCode] = &[
    ProblemCode::Arguments,
    ProblemCode::Dead,
    ProblemCode::Leftover,
    ProblemCode::Orphan,
    ProblemCode::RemovedName,
    ProblemCode::StalePath,
];

/// The comments that have silenced something, by file and place in its list.
#[derive(Default)]
pub(super) struct Ignores(BTreeSet<(WorkspacePath, usize)>);

impl Ignores {
    pub(super) fn silence(&mut self, snapshot: &Snapshot, problem: &Problem) -> bool {
        let (all, at) = (of(snapshot, &problem.path), problem.range.start);
        let for_file = 0..all.partition_point(|it| it.line().is_none());
        let for_line = all.partition_point(|it| it.line().is_none_or(|line| line.end < at))
            ..all.partition_point(|it| it.line().is_none_or(|line| line.start <= at));
        let found = for_line.chain(for_file).find(|&place| names(&all[place], problem.code));
        self.0.extend(found.map(|place| (problem.path.clone(), place)));
        found.is_some()
    }

    /// A note for each comment of a file that has silenced nothing, unless it could be for a code that was not sought.
    pub(super) fn unused(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        unsought: Option<ProblemCode>,
    ) -> Vec<Problem> {
        let is_unused = |(place, ignore): &(usize, &Ignore)| {
            !self.0.contains(&(file.clone(), *place))
                && !unsought.is_some_and(|code| names(ignore, code))
                && !ignore.codes().iter().any(|code| is_optional(code))
        };
        let note = |(_, ignore): (usize, &Ignore)| {
            let unknown = ignore.codes().iter().find_map(|it| it.parse::<ProblemCode>().err());
            let remedy = unknown.map_or("remove it".into(), |error| error.to_string());
            let message = format!("this comment silences nothing; {remedy}");
            Problem::new(file, ignore.range(), ProblemCode::UnusedIgnore, message)
        };
        of(snapshot, file).iter().enumerate().filter(is_unused).map(note).collect()
    }
}

/// A rule of one host is unknown to the others.
fn is_optional(code: &str) -> bool {
    code.contains('/') || OPTIONAL.iter().any(|it| it.as_str() == code)
}

fn of<'a>(snapshot: &'a Snapshot, file: &WorkspacePath) -> &'a [Ignore] {
    let node = snapshot.index().find(file.as_str()).and_then(|(_, it)| it.node.as_ref());
    node.map_or(&[], |node| node.parsed.facts.ignores())
}

fn names(ignore: &Ignore, code: ProblemCode) -> bool {
    ignore.codes().is_empty() || ignore.codes().iter().any(|it| it == code.as_str())
}
