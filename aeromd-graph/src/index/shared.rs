//! Collections whose clones share all that neither side has changed since.
//!
//! Both are two levels deep: a write copies one list of pointers and one small part, and a read
//! costs about as much as in the plain collection.

use std::sync::{Arc, Mutex, PoisonError};

use aeromd_core::Threads;
use rustc_hash::FxHashMap;

use super::{FileId, Key};

const CHUNK: usize = 256;
const SHARDS: usize = 512;

/// Values under small ids. The id of a removed value is given out again.
#[derive(Clone)]
pub(super) struct Slots<T> {
    chunks: Vec<Arc<Vec<Option<T>>>>,
    free: Arc<Vec<FileId>>,
    used: u32,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), free: Arc::default(), used: 0 }
    }
}

impl<T: Clone> Slots<T> {
    pub(super) fn get(&self, id: FileId) -> Option<&T> {
        self.chunks.get(id.index() / CHUNK)?[id.index() % CHUNK].as_ref()
    }

    pub(super) fn is_new(&self) -> bool {
        self.used == 0
    }

    pub(super) fn get_mut(&mut self, id: FileId) -> Option<&mut T> {
        self.slot(id).as_mut()
    }

    pub(super) fn insert(&mut self, value: T) -> FileId {
        let id = Arc::make_mut(&mut self.free).pop().unwrap_or_else(|| {
            self.used += 1;
            FileId(self.used - 1)
        });
        *self.slot(id) = Some(value);
        id
    }

    pub(super) fn remove(&mut self, id: FileId) -> Option<T> {
        let value = self.slot(id).take()?;
        Arc::make_mut(&mut self.free).push(id);
        Some(value)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (FileId, &T)> {
        (0..self.used).map(FileId).filter_map(|id| Some((id, self.get(id)?)))
    }

    /// The ids outside the chunks that the two share.
    pub(super) fn unshared(&self, other: &Self) -> impl Iterator<Item = FileId> {
        let differs = |&chunk: &usize| {
            self.chunks.get(chunk).map(Arc::as_ptr) != other.chunks.get(chunk).map(Arc::as_ptr)
        };
        let chunks = (0..self.chunks.len().max(other.chunks.len())).filter(differs);
        chunks.flat_map(|chunk| chunk * CHUNK..(chunk + 1) * CHUNK).map(|id| FileId(id as u32))
    }

    fn slot(&mut self, id: FileId) -> &mut Option<T> {
        let chunk = id.index() / CHUNK;
        if chunk >= self.chunks.len() {
            self.chunks.resize_with(chunk + 1, || Arc::new(vec![None; CHUNK]));
        }
        &mut Arc::make_mut(&mut self.chunks[chunk])[id.index() % CHUNK]
    }
}

/// Ids under keys. An id is there as often as it was inserted, since two of its questions can
/// share a key.
#[derive(Clone)]
pub(super) struct Buckets {
    shards: Vec<Arc<FxHashMap<Key, Bucket>>>,
}

/// Most keys have one id, which then needs no allocation.
#[derive(Clone)]
enum Bucket {
    One(FileId),
    Sorted(Arc<Vec<FileId>>),
}

impl Default for Buckets {
    fn default() -> Self {
        Self { shards: std::iter::repeat_n(Arc::default(), SHARDS).collect() }
    }
}

impl Buckets {
    pub(super) fn distinct(&self, key: Key) -> impl Iterator<Item = FileId> + use<'_> {
        self.get(key).chunk_by(FileId::eq).map(|run| run[0])
    }

    fn get(&self, key: Key) -> &[FileId] {
        match self.shards[key.shard(SHARDS)].get(&key) {
            None => &[],
            Some(Bucket::One(id)) => std::slice::from_ref(id),
            Some(Bucket::Sorted(ids)) => ids,
        }
    }

    pub(super) fn insert(&mut self, key: Key, id: FileId) {
        insert_into(self.shard(key), key, id);
    }

    /// Fills one shard at a time, so that each stays in the processor's cache while it grows.
    pub(super) fn insert_all(
        &mut self,
        pairs: impl IntoIterator<Item = (Key, FileId)>,
        threads: Threads,
    ) {
        let mut by_shard = vec![Vec::new(); SHARDS];
        pairs.into_iter().for_each(|pair| by_shard[pair.0.shard(SHARDS)].push(pair));
        let growing = self.shards.iter_mut().zip(by_shard).filter(|(_, pairs)| !pairs.is_empty());
        let work: Vec<_> = growing.map(Mutex::new).collect();
        threads.map(&work, |job| {
            let (shard, pairs) = &mut *job.lock().unwrap_or_else(PoisonError::into_inner);
            let shard = Arc::make_mut(shard);
            std::mem::take(pairs).into_iter().for_each(|(key, id)| insert_into(shard, key, id));
        });
    }

    pub(super) fn remove(&mut self, key: Key, id: FileId) {
        let Ok(at) = self.get(key).binary_search(&id) else { return };
        let shard = self.shard(key);
        match shard.get_mut(&key) {
            Some(Bucket::Sorted(ids)) if ids.len() > 1 => drop(Arc::make_mut(ids).remove(at)),
            _ => drop(shard.remove(&key)),
        }
    }

    fn shard(&mut self, key: Key) -> &mut FxHashMap<Key, Bucket> {
        Arc::make_mut(&mut self.shards[key.shard(SHARDS)])
    }
}

fn insert_into(shard: &mut FxHashMap<Key, Bucket>, key: Key, id: FileId) {
    let add = |bucket: &mut Bucket| match bucket {
        Bucket::One(only) => *bucket = Bucket::Sorted(vec![id.min(*only), id.max(*only)].into()),
        Bucket::Sorted(ids) => {
            let at = ids.partition_point(|&other| other <= id);
            Arc::make_mut(ids).insert(at, id);
        }
    };
    shard.entry(key).and_modify(add).or_insert(Bucket::One(id));
}
