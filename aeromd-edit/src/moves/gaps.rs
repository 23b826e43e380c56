//! The harm of a move that no text spells: files that are not understood, and files that are loaded
//! by their place.

use aeromd_core::{Language, SkipReason, Skipped, UnreadFormat, WorkspacePath};
use aeromd_graph::{Doubt, FileOccurrences, Role};

use super::{Mover, Repairs};
use crate::mentions::occurrences;
use crate::{Concern, ConcernCode};

pub(super) fn report(mover: Mover<'_>, spelled: &FileOccurrences, repairs: &mut Repairs) {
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
    repairs.draft.concerns.extend(before.coverage().skipped().filter(matters).map(Concern::of_gap));

    // A file of the same package needs no name of a file to use it.
    let could_break = |path: &WorkspacePath| {
        let format = UnreadFormat::of(path.name())
            .filter(|it| !before.is_node(path) && !it.has_only_paths());
        let mut languages = moved.iter().filter_map(|it| Language::of(it.name()));
        format.is_some_and(|format| {
            mover.moves.takes(path) || languages.any(|it| format.is_built_with(it))
        })
    };
    for file in before.files().into_iter().filter(could_break) {
        let message = "its format is not read, and it moves or could name what does; look at it";
        repairs.draft.concerns.push(Concern::of_gap(&Skipped::new(
            file,
            SkipReason::Unread,
            message,
        )));
    }
    let placed = mover
        .moves
        .iter()
        .take(mover.moves.asked_for())
        .filter_map(|(from, _)| loaded_by_place(mover, from, &moved, spelled));
    repairs.draft.concerns.extend(placed);
}

/// At most one doubt for each file or folder that moves.
fn loaded_by_place(
    mover: Mover<'_>,
    from: &WorkspacePath,
    moved: &[WorkspacePath],
    spelled: &FileOccurrences,
) -> Option<Concern> {
    let (before, inside) =
        (mover.before, Vec::from_iter(moved.iter().filter(|it| it.below(from).is_some())));
    let by_convention = inside.iter().find_map(|&file| {
        let loader = before
            .loader_of(file)
            .filter(|it| Some(it) != mover.after.loader_of(&mover.moved(file)).as_ref())?;
        Some((
            file,
            format!("{} loads it by its place; check what comes of the new one", loader.name),
        ))
    });
    let is_referred_to = || {
        let mut users = inside.iter().flat_map(|it| before.referrers(it));
        let is_a_user = |it: &WorkspacePath| {
            it.below(from).is_none() && !aeromd_core::LanguageInfo::is_page(it.name())
        };
        users.any(is_a_user)
            || (before.referrers(from).next().is_some() && aeromd_core::is_attachment(from.name()))
            || spelled.uses.iter().any(|it| {
                is_a_user(&it.evidence.source)
                    && it.place().is_some_and(|it| it.below(from).is_some())
            })
            || spelled
                .others
                .get(from)
                .is_some_and(|all| all.iter().any(|it| it.verdict != aeromd_graph::Verdict::Prose))
    };
    // What loads a file from inside its own package still finds it there.
    let is_a_package = || {
        let mut manifests = Language::ALL.iter().flat_map(|it| it.info().manifests);
        manifests.any(|name| from.join(name).is_some_and(|it| before.is_file(&it)))
    };
    // A runner takes a test by its name. Any other script among the tests is taken by its folder.
    let is_a_case_that_leaves = |file: &WorkspacePath| {
        let is_named_as_test =
            file.root().join(file.name()).is_some_and(|it| Role::of(&it) == Role::Test);
        crate::languages::is_script(file)
            && Role::of(file) == Role::Test
            && !is_named_as_test
            && file.parent().map(|it| mover.moved(&it)) != mover.moved(file).parent()
    };
    let unexplained = || {
        let file = inside
            .iter()
            .find(|it| {
                before.loader_of(it).is_none()
                    && (before.may_be_loaded(it) || is_a_case_that_leaves(it))
            })
            .filter(|_| !is_a_package() && !is_referred_to())?;
        Some((
            *file,
            "nothing refers to it, so something may load it by its place; check what does".into(),
        ))
    };
    let (file, message): (_, String) = by_convention.or_else(unexplained)?;
    let concern =
        Concern::new(ConcernCode::DynamicUse, file, None, message).noticed_by(super::SOURCE);
    Some(Concern { reason: Some(Doubt::Placed), ..concern })
}
