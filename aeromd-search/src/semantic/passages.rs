//! The texts that a model is given for the files of a scope.

use aeromd_core::{Coverage, Order, SourceText, WorkspacePath};
use aeromd_graph::Snapshot;

use crate::relevance::{Index, Indexed};
use crate::{Passage, Query};

/// The hash of a text, under which its vector is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(super) u64);

impl Key {
    fn of(text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }

    pub(crate) fn of_passage(file: &WorkspacePath, passage: &Passage, source: &str) -> Self {
        Self::of(&passage_text(file, passage, source))
    }
}

/// A text that has no vector yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unembedded {
    pub(super) key: Key,
    /// What to give the model.
    pub text: String,
}

/// The file's name and the enclosing symbol say what a passage is about. The folder is left out,
/// so that a move leaves the vector valid.
fn passage_text(file: &WorkspacePath, passage: &Passage, source: &str) -> String {
    let text = passage.span.and_then(|span| source.get(span.bytes())).unwrap_or_default().trim();
    [file.name(), " ", passage.symbol.as_deref().unwrap_or_default(), "\n", text].concat()
}

/// A file's path and the names in it: what the whole is about, which no passage says.
fn overview_text(file: &Indexed<'_>) -> String {
    const MOST_NAMES: usize = 100;
    let symbols = file.passages.iter().filter_map(|(passage, _)| passage.symbol.as_deref());
    let mut names: Vec<_> =
        symbols.filter_map(|it| it.rsplit(['.', '>']).next()).map(str::trim).collect();
    names.dedup();
    names.truncate(MOST_NAMES);
    let path = file.id.relative().rsplit_once('.').map_or("", |(stem, _)| stem);
    format!("{}: {}", path.replace('/', " "), names.join(", "))
}

/// Models of prose read `add_item` and `addItem` better as two words.
pub(super) fn as_prose(text: &str) -> String {
    let (mut prose, mut after_lower) = (String::with_capacity(text.len()), false);
    for c in text.chars() {
        if after_lower && c.is_uppercase() {
            prose.push(' ');
        }
        prose.push(if c == '_' { ' ' } else { c });
        after_lower = c.is_lowercase();
    }
    prose
}

/// A copy of what semantic search needs from the index.
pub(crate) struct Passages {
    /// By path.
    pub(super) files: Vec<File>,
    pub(super) coverage: Coverage,
    /// Whether these are all the files of the workspace.
    pub(super) is_whole: bool,
}

pub(super) struct File {
    pub(super) id: WorkspacePath,
    pub(super) favour: f32,
    /// The overview, and then the passages. An empty file has none.
    pub(super) pieces: Vec<Piece>,
}

pub(super) struct Piece {
    pub(super) key: Key,
    pub(super) part: Part,
    /// How well its words fit the query.
    promise: f32,
}

pub(super) enum Part {
    Overview(String),
    Passage(Passage),
}

impl Passages {
    pub(crate) fn new(index: &Index, snapshot: &Snapshot, query: &Query) -> Self {
        let mut files = index.map_files(query, |file| {
            let overview = file.scores.iter().copied().reduce(f32::max).map(|promise| {
                let text = overview_text(&file);
                Piece { key: Key::of(&text), part: Part::Overview(text), promise }
            });
            let passages =
                file.passages.iter().zip(file.scores).map(|((passage, key), &promise)| Piece {
                    key: *key,
                    part: Part::Passage(passage.clone()),
                    promise,
                });
            File {
                id: file.id.clone(),
                favour: file.favour,
                pieces: overview.into_iter().chain(passages).collect(),
            }
        });
        files.order_by(|a, b| a.id.cmp(&b.id));
        let coverage = index.coverage(snapshot, &query.scope);
        Self {
            files,
            is_whole: query.scope.is_everything() && coverage.discovery.complete,
            coverage,
        }
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = (&File, &Piece)> {
        self.files.iter().flat_map(|file| file.pieces.iter().map(move |piece| (file, piece)))
    }
}

/// The texts of `pieces`: those that share the query's words first, and tests last. A file that
/// has changed since it was indexed gives none.
pub(super) fn texts(
    snapshot: &Snapshot,
    mut pieces: Vec<(&File, &Piece)>,
) -> impl Iterator<Item = Unembedded> {
    let urgency = |&(file, piece): &(&File, &Piece)| (1.0 + piece.promise) * file.favour;
    pieces.order_by(|a, b| urgency(b).total_cmp(&urgency(a)));
    let mut open: Option<(&WorkspacePath, SourceText)> = None;
    pieces.into_iter().filter_map(move |(file, piece)| {
        let text = match &piece.part {
            Part::Overview(text) => as_prose(text),
            Part::Passage(passage) => {
                if open.as_ref().is_none_or(|(path, _)| **path != file.id) {
                    open = Some((&file.id, snapshot.read(&file.id).ok()?));
                }
                as_prose(&passage_text(&file.id, passage, open.as_ref()?.1.as_str()))
            }
        };
        Some(Unembedded { key: piece.key, text })
    })
}
