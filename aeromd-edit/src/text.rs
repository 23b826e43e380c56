//! The edits that are gathered for many files, and the lines of one.

use std::collections::BTreeMap;
use std::ops::Range as Bytes;

use aeromd_core::{LineIndex, WorkspacePath};
pub(crate) use aeromd_graph::Text;
use aeromd_graph::{Change, Error, Snapshot};
use aeromd_parse::new_format_error;

use crate::{Concern, ConcernCode, Draft};

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The offset after the line break that follows `at`.
pub(crate) fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

pub(crate) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Replacements by file, of which none overlaps another.
#[derive(Default)]
pub(crate) struct Edits(BTreeMap<WorkspacePath, FileEdits>);

/// The new texts, by the start and the end of what they replace.
type FileEdits = BTreeMap<(usize, usize), String>;

fn edited(text: &str, edits: &FileEdits) -> String {
    let (mut new, mut done) = (String::with_capacity(text.len()), 0);
    for (&(start, end), replacement) in edits {
        new.extend([text.get(done..start).unwrap_or_default(), replacement]);
        done = end.max(done);
    }
    new + text.get(done..).unwrap_or_default()
}

impl Edits {
    /// Of two that overlap, the first stays. Insertions at one place are joined.
    pub(crate) fn add(&mut self, file: &WorkspacePath, bytes: Bytes<usize>, text: impl AsRef<str>) {
        if !self.overlap(file, &bytes) {
            let edits = self.0.entry(file.clone()).or_default();
            edits.entry((bytes.start, bytes.end)).or_default().push_str(text.as_ref());
        }
    }

    pub(crate) fn overlap(&self, file: &WorkspacePath, bytes: &Bytes<usize>) -> bool {
        let earlier = self.0.get(file).and_then(|edits| edits.range(..(bytes.end, 0)).next_back());
        earlier.is_some_and(|(&(_, end), _)| bytes.start < end)
    }

    /// Takes out the edits of a file that does not exist yet, and gives what they make of its text.
    pub(crate) fn take(&mut self, file: &WorkspacePath, text: &str) -> String {
        edited(text, &self.0.remove(file).unwrap_or_default())
    }

    /// The edited texts, to lay over a snapshot.
    pub(crate) fn changes(&self, snapshot: &Snapshot) -> Result<Vec<Change>, Error> {
        let change = |(file, edits): (&WorkspacePath, &FileEdits)| {
            Ok(Change::write(file, edited(snapshot.read(file)?.as_str(), edits)))
        };
        self.0.iter().map(change).collect()
    }

    /// A file that an edit would damage is left as it is, and the plan's proof tells what that breaks.
    pub(crate) fn add_to(self, draft: &mut Draft, snapshot: &Snapshot) -> Result<(), Error> {
        for (file, edits) in self.0 {
            let source = snapshot.read(&file)?;
            if let Some(gap) = source.encoding_gap(&file) {
                draft.concerns.push(Concern::of_gap(&gap));
                continue;
            }
            let (old, new) = (source.as_str(), edited(source.as_str(), &edits));
            if let Some(fault) = new_format_error(file.as_str(), Some(old), &new) {
                let message =
                    format!("it is left as it is, since it would not be {fault}; mend it");
                draft.concerns.push(Concern::new(ConcernCode::Unrepaired, &file, None, message));
                continue;
            }
            let lines = LineIndex::new(source.as_str());
            for ((start, end), new) in edits {
                draft.edit(&file, lines.range((start..end).into()), new);
            }
        }
        Ok(())
    }
}
