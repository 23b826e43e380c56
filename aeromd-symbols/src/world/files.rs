//! The list of a snapshot's pages and code, which shares all that has not changed with the last one.

use std::hash::BuildHasher;
use std::sync::Arc;

use aeromd_core::{FileKind, Language, WorkspacePath};
use aeromd_graph::Snapshot;
use rustc_hash::FxBuildHasher;

use super::FileId;
use crate::languages::Rules;
use crate::text::Text;

/// A new text costs a copy of this many entries.
pub(super) const CHUNK: usize = 64;

#[derive(Clone)]
pub(crate) struct File {
    pub(crate) path: WorkspacePath,
    /// A page has none.
    pub(crate) rules: Option<&'static Rules>,
    pub(crate) text: Arc<Text>,
}

/// The files, by path.
#[derive(Clone)]
pub(super) struct Files {
    chunks: Vec<Arc<[File]>>,
    pub(super) count: usize,
    /// A hash of their paths. While it stays the same, so does what a [`FileId`] means.
    pub(super) layout: u64,
}

impl Files {
    /// Keeps what is known of each text in `earlier` that is still the same.
    pub(super) fn new(snapshot: &Snapshot, earlier: Option<&Self>) -> Self {
        let mut known =
            earlier.into_iter().flat_map(|it| &it.chunks).flat_map(|it| &**it).peekable();
        let file = |path: WorkspacePath| {
            let (rules, version) = (rules_of(snapshot, &path)?, snapshot.version(&path));
            while known.next_if(|it| it.path < path).is_some() {}
            let same = known.peek().filter(|it| it.path == path && it.text.version == version);
            let text = same.map_or_else(|| Text::new(version), |it| it.text.clone());
            Some(File { path, rules, text })
        };
        let files: Vec<_> = snapshot.files().into_iter().filter_map(file).collect();
        Self {
            layout: FxBuildHasher.hash_one(Vec::from_iter(files.iter().map(|it| &it.path))),
            count: files.len(),
            chunks: files.chunks(CHUNK).map(Arc::from).collect(),
        }
    }

    /// These files as another snapshot has them, unless one came or went.
    pub(super) fn updated(&self, earlier: &Snapshot, snapshot: &Snapshot) -> Option<Self> {
        let mut files = self.clone();
        for path in snapshot.nodes_changed_since(earlier) {
            let place = match (self.find(&path), rules_of(snapshot, &path)) {
                (Some(file), Some(_)) => file.place(),
                (None, None) => continue,
                _ => return None,
            };
            let file = &mut Arc::make_mut(&mut files.chunks[place / CHUNK])[place % CHUNK];
            if file.text.version != snapshot.version(&path) {
                file.text = Text::new(snapshot.version(&path));
            }
        }
        Some(files)
    }

    pub(super) fn get(&self, file: FileId) -> &File {
        &self.chunks[file.place() / CHUNK][file.place() % CHUNK]
    }

    pub(super) fn find(&self, path: &WorkspacePath) -> Option<FileId> {
        let chunk = self.chunks.partition_point(|it| it[0].path <= *path).checked_sub(1)?;
        let place = self.chunks[chunk].binary_search_by(|it| it.path.cmp(path)).ok()?;
        Some(FileId((chunk * CHUNK + place) as u32))
    }
}

/// The rules of a node that is code, or no rules for one that is a page.
fn rules_of(snapshot: &Snapshot, path: &WorkspacePath) -> Option<Option<&'static Rules>> {
    let language = Language::of(path.name()).filter(|_| snapshot.is_node(path))?;
    let rules = Rules::of(language);
    (rules.is_some() || language.info().kind == FileKind::Page).then_some(rules)
}
