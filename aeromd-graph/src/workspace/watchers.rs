use std::collections::BTreeSet;

use crate::index::{FileId, Key};

/// Which files asked which questions when they were last resolved. Only changes need this, so
/// snapshots do not share it.
#[derive(Default)]
pub(super) struct Watchers {
    /// It is made at the first change, which a command that asks once never comes to.
    by_key: Option<BTreeSet<(u32, FileId)>>,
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
    pub(super) fn of(&mut self, key: Key) -> impl Iterator<Item = FileId> {
        let by_key = self.by_key.get_or_insert_with(|| {
            let files = self.by_file.iter().zip(FileId::all());
            files.flat_map(|(asked, id)| asked.0.iter().map(move |&key| (key, id))).collect()
        });
        by_key.range((key.short(), FileId::MIN)..=(key.short(), FileId::MAX)).map(|&(_, id)| id)
    }

    pub(super) fn replace(&mut self, files: Vec<(FileId, Questions)>) {
        for (id, new) in files {
            if self.by_file.len() <= id.index() {
                self.by_file.resize(id.index() + 1, Questions::default());
            }
            let old = &mut self.by_file[id.index()];
            if let Some(by_key) = &mut self.by_key {
                for &key in old.0.iter().filter(|key| new.0.binary_search(key).is_err()) {
                    by_key.remove(&(key, id));
                }
                let added = new.0.iter().filter(|key| old.0.binary_search(key).is_err());
                by_key.extend(added.map(|&key| (key, id)));
            }
            *old = new;
        }
    }
}
