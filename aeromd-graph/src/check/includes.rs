//! Pages that take in one another.

use aeromd_parse::{Reference, ReferenceKind};

use crate::index::{FileId, Index, Question, Record};

/// `start`, and all that `next` leads to from there, each once.
fn reach(
    start: impl IntoIterator<Item = FileId>,
    next: impl Fn(FileId) -> Vec<FileId>,
) -> Vec<FileId> {
    let mut found = Vec::from_iter(start);
    let (mut seen, mut place) = (rustc_hash::FxHashSet::from_iter(found.clone()), 0);
    while let Some(&id) = found.get(place) {
        found.extend(next(id).into_iter().filter(|&it| seen.insert(it)));
        place += 1;
    }
    found
}

fn included_by(record: Option<&Record>, counts: fn(&Reference) -> bool) -> Vec<FileId> {
    let links =
        record.into_iter().flat_map(Record::links).filter(|(reference, _)| counts(reference));
    links.filter_map(|(_, link)| link.outcome.target()).collect()
}

pub(crate) fn is_include(reference: &Reference) -> bool {
    reference.kind() == ReferenceKind::Include
}

/// Some pages, and the files that they are made of.
pub(crate) fn with_parts(index: &Index, pages: impl IntoIterator<Item = FileId>) -> Vec<FileId> {
    reach(pages, |id| included_by(index.get(id), is_include))
}

/// A file, and the pages that it is a part of.
pub(crate) fn with_hosts(index: &Index, part: FileId) -> Vec<FileId> {
    reach([part], |id| {
        let linking = index.under(Question::Backlinks(id));
        linking
            .filter(|(_, it)| included_by(Some(it), is_include).contains(&id))
            .map(|(host, _)| host)
            .collect()
    })
}

/// Whether taking in all of `part` leads back to `page`.
pub(super) fn closes_a_loop(index: &Index, page: FileId, part: FileId) -> bool {
    reach([part], |id| included_by(index.get(id), Reference::includes_whole)).contains(&page)
}
