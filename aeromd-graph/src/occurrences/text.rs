//! One file's text, with what is known of each part of it.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range as Bytes;

use aeromd_core::{FileKind, LanguageInfo, LineIndex, Range, Span, Task, WorkspacePath};
use aeromd_parse::symbols::{Passage, Passages};
use aeromd_parse::{Dialect, Notation, Reference};

use super::{Occurrence, Verdict};
use crate::Snapshot;
use crate::resolve::Outcome;

/// How much of a line is looked at on each side of a word. A minified line can hold a name
/// thousands of times.
const FARTHEST: usize = 2000;

/// A text whose lines and passages are worked out when they are first needed.
pub struct Text<'a> {
    /// Its file.
    pub path: &'a WorkspacePath,
    /// The text itself.
    pub text: &'a str,
    snapshot: &'a Snapshot,
    task: &'a Task,
    lines: OnceCell<LineIndex<'a>>,
    passages: OnceCell<Option<Passages>>,
    /// The graph's references, by where they start.
    references: OnceCell<Vec<(Span, &'a Reference, &'a Outcome)>>,
    pub(super) running_text: OnceCell<Vec<Bytes<usize>>>,
    pub(super) is_record: OnceCell<bool>,
}

impl<'a> Text<'a> {
    /// The text of a file of a snapshot.
    pub fn new(
        snapshot: &'a Snapshot,
        path: &'a WorkspacePath,
        text: &'a str,
        task: &'a Task,
    ) -> Self {
        let (lines, passages, references, running_text, is_record) = Default::default();
        Self { path, text, snapshot, task, lines, passages, references, running_text, is_record }
    }

    /// The snapshot that holds its file.
    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// What its file is for, if that is in a language of the graph.
    pub fn kind(&self) -> Option<FileKind> {
        LanguageInfo::of(self.path.name()).map(|it| it.kind)
    }

    /// Its lines.
    pub fn lines(&self) -> &LineIndex<'a> {
        self.lines.get_or_init(|| LineIndex::new(self.text))
    }

    /// The positions of some bytes.
    pub fn range(&self, bytes: &Bytes<usize>) -> Range {
        self.lines().range(bytes.clone().into())
    }

    /// The bytes between two positions.
    pub fn bytes(&self, range: Range) -> Bytes<usize> {
        self.lines().span(range).unwrap_or_default().bytes()
    }

    /// The passage of code that holds a byte. In a text that cannot be parsed, any word may be a name.
    pub fn passage(&self, offset: usize) -> (Passage, Span) {
        let read = || {
            let limits = self.snapshot.budgets().syntax.for_symbols();
            Passages::read(self.text, Dialect::of(self.path.name())?, limits, self.task).ok()
        };
        let passages = self.passages.get_or_init(read).as_ref();
        passages.map_or((Passage::Name, (offset..offset).into()), |it| it.at(offset))
    }

    /// What stands near a stretch on its line, before it and after it.
    pub fn around(&self, bytes: &Bytes<usize>) -> (&'a str, &'a str) {
        let after = &self.text[bytes.end..self.text.floor_char_boundary(bytes.end + FARTHEST)];
        let before = self.before(bytes.start).rsplit(['\n', '\r']).next().unwrap_or_default();
        (before, after.split(['\n', '\r']).next().unwrap_or_default())
    }

    /// What stands near a byte before it, on any lines.
    pub fn before(&self, offset: usize) -> &'a str {
        &self.text[self.text.ceil_char_boundary(offset.saturating_sub(FARTHEST))..offset]
    }

    /// Some bytes with their verdict.
    pub fn occurrence(&self, bytes: &Bytes<usize>, verdict: Verdict) -> Occurrence {
        let text = self.text[bytes.clone()].into();
        Occurrence { path: self.path.clone(), range: self.range(bytes), text, verdict }
    }

    /// The graph's reference whose target holds a byte, and where that leads.
    pub(crate) fn reference_at(&self, offset: usize) -> Option<(&'a Reference, &'a Outcome)> {
        let references = self.references.get_or_init(|| {
            let record = self.snapshot.index().find(self.path.as_str()).map(|it| it.1);
            let links = record.into_iter().flat_map(|it| it.links());
            // A wiki-link's alias and a link's label can repeat its target.
            let spans = links.flat_map(|(reference, link)| {
                let name = link.name.and_then(|it| reference.names().get(it as usize));
                let is_whole = reference.notation() == Notation::WikiName;
                let own = if is_whole { reference.span() } else { reference.target_span() };
                [(name.map_or(own, |it| it.span()), reference, &link.outcome)]
            });
            let mut all = Vec::from_iter(spans);
            all.sort_by_key(|it| it.0.start);
            all
        });
        let started = references.partition_point(|it| it.0.bytes().start <= offset);
        let &(span, reference, outcome) = references[..started].last()?;
        span.bytes().contains(&offset).then_some((reference, outcome))
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Text").field(self.path).finish()
    }
}
