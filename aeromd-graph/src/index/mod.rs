//! The facts about every discovered file, in a form that is cheap to clone and to change.

mod key;
mod record;
mod shared;
mod spelling;

use std::collections::BTreeSet;
use std::sync::Arc;

use aeromd_core::discovery::Entry;
use aeromd_core::{Budgets, Threads, WorkspacePath};
pub(crate) use key::{Key, is_markdown, last_segments, stem};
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

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Index {
    records: Slots<Record>,
    buckets: Buckets,
    pub(crate) counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) files: usize,
    pub(crate) folders: usize,
    pub(crate) entries: usize,
    pub(crate) nodes_read: usize,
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
    }
}

impl Index {
    pub(crate) fn get(&self, id: FileId) -> Option<&Record> {
        self.records.get(id)
    }

    /// The record with exactly this id text.
    pub(crate) fn find(&self, path: &str) -> Option<(FileId, &Record)> {
        self.under(Key::stem(stem(path))).find(|(_, record)| record.path() == path)
    }

    /// The records filed under a key, in no meaningful order.
    pub(crate) fn under(&self, key: Key) -> impl Iterator<Item = (FileId, &Record)> {
        self.buckets.get(key).iter().filter_map(|&id| Some((id, self.get(id)?)))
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
                found.extend(self.under(Key::children(record.path().as_str())));
            }
            next += 1;
        }
        found
    }

    pub(crate) fn is_cut_by_budget(&self) -> bool {
        let mut gaps = self.under(Key::DISCOVERY_GAPS).filter_map(|(_, it)| it.entry.gap.as_ref());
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
            let keys = threads.map(round, |&id| self.get(id).map(keys).unwrap_or_default());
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
        for key in keys(&record).into_iter().flatten() {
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
        for &lost in before.iter().filter(|target| after.binary_search(target).is_err()) {
            self.buckets.remove(Key::backlinks(lost), id);
        }
        let new_targets = after.iter().filter(|target| before.binary_search(target).is_err());
        gained.extend(new_targets.map(|&target| (Key::backlinks(target), id)));
        match new.is_some_and(|node| node.gaps().next().is_some()) {
            true => self.buckets.insert(Key::ANALYSIS_GAPS, id),
            false => self.buckets.remove(Key::ANALYSIS_GAPS, id),
        }
    }
}

/// The keys that a record is filed under.
fn keys(record: &Record) -> [Option<Key>; 6] {
    let path = record.path();
    let (folder, name) = path.split();
    let is_named = !path.is_root() && !record.is_left_out();
    let is_nested = path.relative().len() > name.len();
    let package_holder = (stem(name) == "__init__" && name != "__init__" && is_nested)
        .then(|| path.ancestors().nth(2))
        .flatten();
    [
        Some(Key::stem(stem(path.as_str()))),
        (!path.is_root()).then(|| Key::children(folder)),
        is_named.then(|| Key::ending(stem(name))),
        (record.is_file() && is_nested).then(|| Key::ending(stem(path.relative()))),
        package_holder.map(|holder| Key::packages_in(holder.as_str())),
        record.entry.gap.is_some().then_some(Key::DISCOVERY_GAPS),
    ]
}
