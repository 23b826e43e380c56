//! The files that were not understood, and that could refer to what moves.

use aeromd_core::{Language, Scope, SkipReason, Skipped, UnreadFormat, WorkspacePath};

use super::paths::is_configuration;
use super::{Mover, Repairs};
use crate::mentions::occurrences;
use crate::{Concern, EditError};

pub(super) fn report(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    let (before, moved) = (mover.before, mover.moves.files(mover.before));
    let stems: Vec<_> = mover.moves.stems().collect();
    let names_one = |text: &str| stems.iter().any(|stem| occurrences(text, stem).next().is_some());
    let matters = |gap: &&Skipped| match gap.reason {
        SkipReason::Syntax
        | SkipReason::Encoding
        | SkipReason::Frontmatter
        | SkipReason::Binary => {
            mover.moves.takes(&gap.path)
                || before.read(&gap.path).is_ok_and(|it| names_one(it.as_str()))
        }
        _ => true,
    };
    let coverage = before.coverage();
    repairs.draft.concerns.extend(coverage.skipped().filter(matters).map(Concern::of_gap));

    // The paths in configuration, markup and shell scripts have been seen to.
    let format = |path: &WorkspacePath| {
        UnreadFormat::of(path.name())
            .filter(|_| before.facts(path).is_err() && !is_configuration(path))
    };
    let could_refer = |path: &WorkspacePath, own: UnreadFormat| {
        mover.moves.takes(path)
            || moved.iter().any(|it| own.could_refer_to(it.name()) || format(it) == Some(own))
    };
    let unread = before.select(&Scope::default(), mover.task)?;
    let unread = unread.retain(|path| format(path).is_some_and(|it| could_refer(path, it)));
    let found = unread.scan(mover.task, |path, text| {
        // A file of the same package needs no name of a file to use it.
        let is_same_language = format(path)
            .is_some_and(|it| Language::ALL.iter().any(|&language| it.is_built_with(language)));
        let message = "its format is not read, and it moves or could name what does; look at it";
        let matters = mover.moves.takes(path) || is_same_language || names_one(text.as_str());
        Ok(matters.then(|| Skipped::new(path.clone(), SkipReason::Unread, message)))
    })?;
    repairs
        .draft
        .concerns
        .extend(found.items.iter().chain(&found.coverage.analysis.skipped).map(Concern::of_gap));
    Ok(())
}
