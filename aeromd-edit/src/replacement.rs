//! Replaces exact texts, in any number of files at once.

use aeromd_core::{LineIndex, Task};
use aeromd_symbols::SymbolGraph;

use crate::{Draft, EditError, Preview};

/// One text to replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    path: String,
    line: Option<u32>,
    old: String,
    new: String,
}

impl Replacement {
    /// `old` must stand just once in the file.
    pub fn new(path: &str, old: &str, new: &str) -> Self {
        Self { path: path.into(), line: None, old: old.replace("\r\n", "\n"), new: new.into() }
    }

    /// Looks only for an `old` that starts on this line, counted from one.
    #[must_use]
    pub fn on_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }
}

/// Plans some replacements as one change. Each is sought in its file as that is now.
///
/// # Errors
/// If a file cannot be read, or a text is not in it exactly once.
pub fn plan_replacements(
    graph: impl Into<SymbolGraph>,
    replacements: &[Replacement],
    task: &Task,
) -> Result<Preview, EditError> {
    const LINES_NAMED: usize = 10;
    let (graph, mut draft) = (graph.into(), Draft::default());
    let snapshot = graph.snapshot();
    for Replacement { path, line, old, new } in replacements {
        task.check()?;
        let (path, source) = (snapshot.path(path)?, snapshot.read(path)?);
        let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
        let old = if text.contains("\r\n") { old.replace('\n', "\r\n") } else { old.clone() };
        let places =
            text.match_indices(&old).map(|(at, _)| lines.range((at..at + old.len()).into()));
        let places = places.filter(|it| line.is_none_or(|line| it.start.line + 1 == line));
        match Vec::from_iter(places.take(if old.is_empty() { 0 } else { LINES_NAMED }))[..] {
            [only] => draft.edit(&path, only, new),
            ref others => {
                let lines = others.iter().map(|it| it.start.line + 1).collect();
                return Err(EditError::Replacement { path, lines });
            }
        }
    }
    draft.preview(&graph, "Replace text", task)
}
