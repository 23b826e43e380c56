//! The index of words, and how it follows the workspace.

mod document;
mod field;
mod rank;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use aeromd_core::{
    Analysis, ContentVersion, Coverage, LanguageInfo, Scope, SkipReason, Skipped, Task,
    UnreadFormat, WorkspacePath,
};
use aeromd_graph::{Error, FileCategory, Role, Snapshot, is_record};
use document::{Document, Reader};
use field::Field;
pub(crate) use rank::{Indexed, shared_words};
use rustc_hash::FxHashMap;
pub(crate) use terms::fold;

use crate::Passage;
use crate::semantic::Key;

/// Files that are read before their postings are added. A stopped call keeps its whole rounds.
const ROUND: usize = 512;
/// A larger file that is neither a node nor a program is data, whose words are no topic.
const LARGEST_OTHER: usize = 128 << 10;

#[derive(Default)]
pub(crate) struct Index {
    /// The snapshot that the index describes, apart from the `pending` files.
    seen: Option<Snapshot>,
    pending: BTreeSet<WorkspacePath>,
    gaps: BTreeMap<WorkspacePath, Skipped>,
    /// The texts that have been read and are no nodes. The graph does not follow these, so they are
    /// compared here.
    others: BTreeMap<WorkspacePath, ContentVersion>,
    /// By their number in the four fields of whole files.
    files: Vec<Option<File>>,
    numbers: FxHashMap<WorkspacePath, usize>,
    body: Field,
    path: Field,
    title: Field,
    names: Field,
    passage_terms: Field,
    /// By their number in `passage_terms`.
    passages: Vec<(Passage, Key)>,
}

struct File {
    id: WorkspacePath,
    role: Role,
    aside: Option<FileCategory>,
    /// Whether it tells of the past, as a changelog does.
    is_history: bool,
    /// Whether it is code or a page, and not a template, a setting or data.
    is_source: bool,
    length: usize,
    passages: Range<usize>,
}

impl Index {
    /// Reads the texts of `snapshot` that the index does not hold as they are.
    pub(crate) fn catch_up(&mut self, snapshot: &Snapshot, task: &Task) -> Result<(), Error> {
        let stale = self.gaps.values().filter(|gap| gap.reason == SkipReason::Stale);
        let mut changed: Vec<_> = stale.map(|gap| gap.path.clone()).collect();
        changed.extend(self.seen.iter().flat_map(|seen| snapshot.nodes_changed_since(seen)));
        if self.seen.as_ref().is_some_and(|seen| !seen.is(snapshot)) {
            changed.extend(self.changed_others(snapshot, task)?);
        }
        changed.iter().for_each(|path| self.remove(path));
        self.pending.extend(changed);
        // Starting over is the only clean-up, and its cost is spread over the changes that led here.
        if self.seen.is_none()
            || self.passage_terms.is_mostly_removed()
            || self.body.is_mostly_removed()
        {
            *self = Self { pending: snapshot.files().into_iter().collect(), ..Self::default() };
        }
        self.seen = Some(snapshot.clone());
        self.pending.retain(|path| snapshot.is_node(path) || is_other_text(snapshot, path));

        let (total, readers) = (self.pending.len(), Mutex::new(Vec::new()));
        let spare = || readers.lock().unwrap_or_else(PoisonError::into_inner);
        while !self.pending.is_empty() {
            task.report("index", total - self.pending.len(), Some(total));
            let round = snapshot.select_files(self.pending.iter().take(ROUND).cloned());
            let found = round.scan(&task.silent(), |path, text| {
                let (is_node, text) = (snapshot.is_node(path), text.as_str());
                let other = (!is_node).then(|| (path.clone(), ContentVersion::of(text)));
                if !is_node && text.len() > LARGEST_OTHER && !is_program(path) {
                    return Ok([(other, None)]);
                }
                let mut reader: Reader = spare().pop().unwrap_or_default();
                let document = reader.read(snapshot, path, text);
                spare().push(reader);
                Ok([(other, Some(document))])
            })?;
            for (other, document) in found.items {
                self.others.extend(other);
                document.into_iter().for_each(|document| self.insert(document));
            }
            let mut gaps = found.coverage.analysis.skipped;
            gaps.retain(|gap| snapshot.is_node(&gap.path) || self.numbers.contains_key(&gap.path));
            self.gaps.extend(gaps.into_iter().map(|gap| (gap.path.clone(), gap)));
            for path in round.files() {
                self.pending.remove(path);
            }
        }
        Ok(())
    }

    /// The texts that are no nodes, and that have come, gone or changed since they were read.
    fn changed_others(
        &self,
        snapshot: &Snapshot,
        task: &Task,
    ) -> Result<Vec<WorkspacePath>, Error> {
        let files = snapshot.files().into_iter().filter(|it| is_other_text(snapshot, it));
        let versions = snapshot
            .select_files(files)
            .scan(&task.silent(), |path, text| Ok([(path.clone(), text.version())]))?;
        let now = BTreeMap::from_iter(versions.items);
        let paths = now.keys().chain(self.others.keys());
        Ok(paths.filter(|it| now.get(*it) != self.others.get(*it)).cloned().collect())
    }

    fn insert(&mut self, document: Document) {
        let Document { id, length, body, path, title, names, passages } = document;
        self.body.push(&body);
        self.path.push(&path);
        self.title.push(&title);
        self.names.push(&names);
        let first = self.passages.len();
        for (passage, key, weights) in passages {
            self.passage_terms.push(&weights);
            self.passages.push((passage, key));
        }
        self.numbers.insert(id.clone(), self.files.len());
        self.files.push(Some(File {
            role: Role::of(&id),
            aside: FileCategory::of(&id),
            is_history: is_record(&id),
            is_source: LanguageInfo::of(id.name()).is_some() || is_program(&id),
            length,
            id,
            passages: first..self.passages.len(),
        }));
    }

    fn remove(&mut self, path: &WorkspacePath) {
        self.gaps.remove(path);
        self.others.remove(path);
        let Some(number) = self.numbers.remove(path) else { return };
        for field in [&mut self.body, &mut self.path, &mut self.title, &mut self.names] {
            field.remove(number);
        }
        for passage in self.files[number].take().into_iter().flat_map(|file| file.passages) {
            self.passage_terms.remove(passage);
        }
    }

    fn files(&self) -> impl Iterator<Item = (usize, &File)> {
        self.files.iter().enumerate().filter_map(|(number, file)| Some((number, file.as_ref()?)))
    }

    pub(crate) fn coverage(&self, snapshot: &Snapshot, scope: &Scope) -> Coverage {
        let gaps = self.gaps.values().filter(|gap| scope.contains(&gap.path)).cloned();
        let read = match scope.is_everything() {
            true => self.numbers.len(),
            false => self.files().filter(|(_, file)| scope.contains(&file.id)).count(),
        };
        Coverage::new(snapshot.coverage().discovery, Analysis::new(read, gaps.collect()))
    }
}

/// Whether a file is code in a language that has no scanner.
pub(crate) fn is_program(path: &WorkspacePath) -> bool {
    UnreadFormat::of(path.name()).is_some_and(|it| it.is_program() && !it.is_markup())
}

/// Whether a file is no node, and is neither generated nor a picture.
fn is_other_text(snapshot: &Snapshot, path: &WorkspacePath) -> bool {
    snapshot.is_file(path)
        && !snapshot.is_node(path)
        && !aeromd_core::is_attachment(path.name())
        && FileCategory::of(path) != Some(FileCategory::Generated)
}
