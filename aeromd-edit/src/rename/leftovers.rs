//! Lists what still spells a name after some edits.

use aeromd_graph::{Snapshot, Verdict};
use aeromd_symbols::edits::Family;

use crate::text::{Edits, Text};
use crate::{Concern, Draft, EditError};

/// Adds the doubts and the prose that no edit covers, and the files that could not be searched.
pub(crate) fn list(
    snapshot: &Snapshot,
    family: &Family,
    edits: &Edits,
    draft: &mut Draft,
) -> Result<(), EditError> {
    let (found, task) = (&family.occurrences, aeromd_core::Task::default());
    draft.concerns.extend(found.coverage.skipped().map(Concern::of_gap));
    let left = Vec::from_iter(
        found.items.iter().filter(|it| !matches!(it.verdict, Verdict::Use | Verdict::Other)),
    );
    for in_file in left.chunk_by(|a, b| a.path == b.path) {
        let (path, source) = (&in_file[0].path, snapshot.read(&in_file[0].path)?);
        let text = Text::new(snapshot, path, source.as_str(), &task);
        for &place in in_file.iter().filter(|it| !edits.overlap(path, &text.bytes(it.range))) {
            match place.verdict {
                Verdict::Doubt(reason) => draft.doubt(path, place.range, &family.name, reason),
                _ => draft.mentions.push(place.clone().into()),
            }
        }
    }
    // One half of `{ total }` can be in doubt while the other is edited.
    let halves = family.doubts.iter().filter(|(token, _)| {
        let same_place = family
            .tokens
            .binary_search_by(|it| (&it.path, it.range).cmp(&(&token.path, token.range)));
        same_place.is_ok()
            && draft
                .accepted
                .iter()
                .all(|it| (&it.path, it.range) != (&token.path, Some(token.range)))
    });
    let halves = Vec::from_iter(
        halves.map(|(it, reason)| Concern::of_doubt(&it.path, it.range, &family.name, *reason)),
    );
    draft.concerns.extend(halves);
    Ok(())
}
