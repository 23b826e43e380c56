//! Text that spells a name without being a reference.

pub(crate) use aeromd_core::words::{is_word, occurrences, word_at, words};
use aeromd_core::{LineIndex, Range, Scope, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};
use serde::Serialize;

/// A place that spells an old name or path, and that a plan leaves as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mention {
    /// The file.
    pub path: WorkspacePath,
    /// The name in it.
    pub range: Range,
    /// That name.
    pub text: String,
}

/// The mentions of `names` in the wanted files.
pub(crate) fn find(
    snapshot: &Snapshot,
    names: &[&str],
    wanted: impl FnMut(&WorkspacePath) -> bool,
    task: &Task,
) -> Result<Vec<Mention>, Error> {
    find_by(snapshot, wanted, task, |_, text| {
        names.iter().flat_map(|name| occurrences(text, name)).collect()
    })
}

/// A mention for each stretch that `pick` picks from a wanted file.
pub(crate) fn find_by(
    snapshot: &Snapshot,
    wanted: impl FnMut(&WorkspacePath) -> bool,
    task: &Task,
    pick: impl Fn(&WorkspacePath, &str) -> Vec<std::ops::Range<usize>> + Sync,
) -> Result<Vec<Mention>, Error> {
    let found =
        snapshot.select(&Scope::default(), task)?.retain(wanted).scan(task, |path, text| {
            let (text, mut lines) = (text.as_str(), None);
            let found = pick(path, text).into_iter().map(|bytes| Mention {
                path: path.clone(),
                text: text[bytes.clone()].into(),
                range: lines.get_or_insert_with(|| LineIndex::new(text)).range(bytes.into()),
            });
            Ok(Vec::from_iter(found))
        })?;
    Ok(found.items)
}
