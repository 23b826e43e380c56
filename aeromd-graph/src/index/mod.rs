//! The facts about every discovered file, in a form that is cheap to clone and to change.

mod key;
mod outcome;
mod record;
mod shared;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aeromd_core::discovery::Entry;
use aeromd_core::{Budgets, Threads, UnreadFormat, WorkspacePath};
pub(crate) use key::{Key, Question, last_segments, stem};
pub(crate) use outcome::{Link, Links, Outcome};
pub use outcome::{Resolution, Rule};
pub(crate) use record::{Node, Parsed, Record};
use shared::{Buckets, Slots};
pub use spelling::caseless;
pub(crate) use spelling::{Spelling, fold};

/// Names a record in one index. Ids depend on the order of past changes, so no result may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

impl FileId {
    pub(crate) const MIN: Self = Self(0);
    pub(crate) const MAX: Self = Self(u32::MAX);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u32::MAX).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(crate) struct Index {
    /// The bits of a hash that count.
    mask: u64,
    records: Slots<Record>,
    buckets: Buckets,
    pub(crate) counts: Counts,
}

#[derive(Clone, Default)]
pub(crate) struct Counts {
    pub(crate) files: usize,
    pub(crate) folders: usize,
    pub(crate) entries: usize,
    pub(crate) nodes_read: usize,
    /// A format whose last file has gone stays, at zero.
    unread: BTreeMap<UnreadFormat, usize>,
}

impl Counts {
    pub(crate) fn fit(&self, budgets: &Budgets) -> bool {
        self.files <= budgets.files
            && self.folders <= budgets.folders
            && self.entries <= budgets.entries
    }

    /// Adds `sign`, which is 1 or -1, to each count that `record` is part of.
    pub(crate) fn tally(&mut self, record: &Record, sign: isize) {
        let was_read = record.node.as_ref().is_some_and(|node| node.parsed.version.is_some());
        for (count, applies) in [
            (&mut self.files, record.is_file()),
            (&mut self.folders, record.is_folder()),
            (&mut self.entries, !record.path().is_root()),
            (&mut self.nodes_read, was_read),
        ] {
            *count = count.saturating_add_signed(sign * isize::from(applies));
        }
        if let Some(format) = record.unread_format() {
            let count = self.unread.entry(format).or_default();
            *count = count.saturating_add_signed(sign);
        }
    }

    /// Each format whose references are not read, with its number of files.
    pub(crate) fn unread(&self) -> impl Iterator<Item = (UnreadFormat, usize)> {
        self.unread.iter().map(|(&format, &files)| (format, files)).filter(|&(_, files)| files > 0)
    }
}

impl Index {
    pub(crate) fn new(hash_bits: u32) -> Self {
        let mask = u64::MAX.checked_shr(u64::BITS.saturating_sub(hash_bits)).unwrap_or(0);
        let (records, buckets, counts) = Default::default();
        Self { mask, records, buckets, counts }
    }

    pub(crate) fn key(&self, question: Question<'_>) -> Key {
        question.key(self.mask)
    }

    pub(crate) fn get(&self, id: FileId) -> Option<&Record> {
        self.records.get(id)
    }

    /// The record with exactly this id text.
    pub(crate) fn find(&self, path: &str) -> Option<(FileId, &Record)> {
        // A first build asks for every path before any is filed.
        let key = (!self.records.is_new()).then(|| self.key(Question::Stem(stem(path))))?;
        self.sifted(key, |it| it.path() == path).next()
    }

    /// The records that answer a question, in no meaningful order.
    pub(crate) fn under<'a, 'q>(
        &'a self,
        question: Question<'q>,
    ) -> impl Iterator<Item = (FileId, &'a Record)> + use<'a, 'q> {
        self.sifted(self.key(question), move |record| question.is_answered_by(record))
    }

    /// The records under a key that pass a test. Anything can share a key, so the test must be exact.
    pub(crate) fn sifted<'a, F: Fn(&Record) -> bool>(
        &'a self,
        key: Key,
        test: F,
    ) -> impl Iterator<Item = (FileId, &'a Record)> + use<'a, F> {
        self.buckets
            .distinct(key)
            .filter_map(move |id| Some((id, self.get(id).filter(|it| test(it))?)))
    }

    /// Every record, in no meaningful order.
    pub(crate) fn records(&self) -> impl Iterator<Item = (FileId, &Record)> {
        self.records.iter()
    }

    /// The paths of the nodes, in either index, that the two do not hold as one and the same.
    pub(crate) fn unshared(&self, other: &Self) -> BTreeSet<WorkspacePath> {
        let node = |record: Option<&Record>| record?.node.as_ref().map(Arc::as_ptr);
        let pairs = self.records.unshared(&other.records).map(|id| [self.get(id), other.get(id)]);
        let different = pairs.filter(|&[ours, theirs]| node(ours) != node(theirs));
        different.flatten().flatten().map(|record| record.path().clone()).collect()
    }

    /// The record at `path` and all below it.
    pub(crate) fn subtree(&self, path: &WorkspacePath) -> Vec<(FileId, &Record)> {
        let mut found = Vec::from_iter(self.find(path.as_str()));
        let mut next = 0;
        while let Some(&(_, record)) = found.get(next) {
            if record.is_folder() {
                found.extend(self.under(Question::Children(record.path().as_str())));
            }
            next += 1;
        }
        found
    }

    pub(crate) fn is_cut_by_budget(&self) -> bool {
        let mut gaps =
            self.under(Question::DiscoveryGaps).filter_map(|(_, it)| it.entry.gap.as_ref());
        gaps.any(|gap| gap.reason.is_budget())
    }

    /// Adds a record that is no node yet. It cannot be found until it is [filed](Self::file).
    pub(crate) fn insert(&mut self, entry: Entry) -> FileId {
        let record = Record { entry, node: None };
        self.counts.tally(&record, 1);
        self.records.insert(record)
    }

    /// Files new records under their keys, and notes the keys whose answers that changes.
    pub(crate) fn file(
        &mut self,
        added: &[FileId],
        threads: Threads,
        mut fired: Option<&mut Vec<Key>>,
    ) {
        /// Records whose keys are held at once.
        const ROUND: usize = 8192;
        for round in added.chunks(ROUND) {
            let keys = threads.map(round, |&id| {
                self.get(id).map(|record| key::keys(record, self.mask)).unwrap_or_default()
            });
            fired.iter_mut().for_each(|fired| fired.extend(keys.iter().flatten().flatten()));
            let pairs = keys
                .into_iter()
                .zip(round)
                .flat_map(|(keys, &id)| keys.into_iter().flatten().map(move |key| (key, id)));
            self.buckets.insert_all(pairs, threads);
        }
    }

    /// Removes a record, and notes the keys whose answers that changes.
    pub(crate) fn remove(&mut self, id: FileId, fired: &mut Vec<Key>) {
        self.set_node(id, None);
        let Some(record) = self.records.remove(id) else { return };
        self.counts.tally(&record, -1);
        for key in key::keys(&record, self.mask).into_iter().flatten() {
            self.buckets.remove(key, id);
            fired.push(key);
        }
    }

    /// Replaces an entry by one with the same path, kind of status and gap.
    pub(crate) fn set_entry(&mut self, id: FileId, entry: Entry) {
        if let Some(record) = self.records.get_mut(id) {
            record.entry = entry;
        }
    }

    /// Replaces a record's node, and keeps backlinks and coverage in step with it.
    pub(crate) fn set_node(&mut self, id: FileId, new: Option<Arc<Node>>) {
        let mut gained = Vec::new();
        self.swap_node(id, new, &mut gained);
        gained.into_iter().for_each(|(key, id)| self.buckets.insert(key, id));
    }

    /// The same for many nodes.
    pub(crate) fn set_nodes(&mut self, nodes: Vec<(FileId, Arc<Node>)>, threads: Threads) {
        let mut gained = Vec::new();
        nodes.into_iter().for_each(|(id, node)| self.swap_node(id, Some(node), &mut gained));
        self.buckets.insert_all(gained, threads);
    }

    /// Leaves the new backlinks in `gained`, still to be filed.
    fn swap_node(&mut self, id: FileId, new: Option<Arc<Node>>, gained: &mut Vec<(Key, FileId)>) {
        let Some(record) = self.records.get_mut(id) else { return };
        self.counts.tally(record, -1);
        let old = std::mem::replace(&mut record.node, new.clone());
        self.counts.tally(record, 1);

        let targets = |node: &Option<Arc<Node>>| node.as_deref().map_or(Vec::new(), Node::targets);
        let (before, after) = (targets(&old), targets(&new));
        let backlinks = |&target: &FileId| Question::Backlinks(target).key(self.mask);
        for lost in before.iter().filter(|target| after.binary_search(target).is_err()) {
            self.buckets.remove(backlinks(lost), id);
        }
        let new_targets = after.iter().filter(|target| before.binary_search(target).is_err());
        gained.extend(new_targets.map(|target| (backlinks(target), id)));
        let gaps = self.key(Question::AnalysisGaps);
        match [old, new].map(|node| node.is_some_and(|it| it.has_gaps())) {
            [false, true] => self.buckets.insert(gaps, id),
            [true, false] => self.buckets.remove(gaps, id),
            _ => {}
        }
    }
}
