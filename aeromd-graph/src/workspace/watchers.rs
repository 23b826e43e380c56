use std::collections::BTreeSet;

use crate::index::{FileId, Key};

/// Which files asked which questions when they were last resolved. Only changes need this, so
/// snapshots do not share it.
#[derive(Default)]
pub(super) struct Watchers {
    by_key: BTreeSet<(u32, FileId)>,
    by_file: Vec<Questions>,
}

/// The keys that one file asked, shortened, sorted and distinct.
#[derive(Clone, Default)]
pub(super) struct Questions(Box<[u32]>);

impl Questions {
    pub(super) fn new(asked: &[Key]) -> Self {
        let mut keys: Vec<_> = asked.iter().map(|key| key.short()).collect();
        keys.sort_unstable();
        keys.dedup();
        Self(keys.into())
    }
}

impl Watchers {
    pub(super) fn of(&self, key: Key) -> impl Iterator<Item = FileId> {
        self.by_key
            .range((key.short(), FileId::MIN)..=(key.short(), FileId::MAX))
            .map(|&(_, id)| id)
    }

    pub(super) fn replace(&mut self, files: Vec<(FileId, Questions)>) {
        let mut added = Vec::new();
        for (id, new) in files {
            if self.by_file.len() <= id.index() {
                self.by_file.resize(id.index() + 1, Questions::default());
            }
            let old = &mut self.by_file[id.index()];
            for &key in old.0.iter().filter(|key| new.0.binary_search(key).is_err()) {
                self.by_key.remove(&(key, id));
            }
            added.extend(
                new.0.iter().filter(|key| old.0.binary_search(key).is_err()).map(|&key| (key, id)),
            );
            *old = new;
        }
        // Collecting what is sorted builds the tree in bulk, which a first build needs.
        if self.by_key.is_empty() {
            added.sort_unstable();
            self.by_key = added.into_iter().collect();
        } else {
            self.by_key.extend(added);
        }
    }
}
