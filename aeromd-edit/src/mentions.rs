//! Text that spells a name without being a reference.

pub(crate) use aeromd_core::words::{is_word, occurrences, word_at, words};
use aeromd_core::{Range, Scope, Task, WorkspacePath};
use aeromd_graph::{Error, Occurrence, Snapshot, Text, Verdict};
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

impl Mention {
    pub(crate) fn at(text: &Text<'_>, bytes: &std::ops::Range<usize>) -> Self {
        text.occurrence(bytes, Verdict::Prose).into()
    }
}

impl From<Occurrence> for Mention {
    fn from(occurrence: Occurrence) -> Self {
        Self { path: occurrence.path, range: occurrence.range, text: occurrence.text }
    }
}

/// The mentions of `names` in the wanted files.
pub(crate) fn find(
    snapshot: &Snapshot,
    names: &[&str],
    wanted: impl FnMut(&WorkspacePath) -> bool,
    task: &Task,
) -> Result<Vec<Mention>, Error> {
    let found = snapshot.select(&Scope::default(), task)?.retain(wanted).search(task, |text| {
        let all = names.iter().flat_map(|name| occurrences(text.text, name));
        all.map(|bytes| Mention::at(text, &bytes)).collect()
    })?;
    Ok(found.items)
}
