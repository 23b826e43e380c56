//! Vectors by the hash of their text, in memory and in a store.
//!
//! Each save writes one new entry, `vectors-v1-MODEL-CONTENT`, named by the hashes of the model's
//! id and of its own bytes. So processes never overwrite one another, and damage shows. An entry
//! is the vector length as a `u32`, then `u64` keys each followed by its `f32`s, little-endian.

use std::io;
use std::sync::Arc;

use aeromd_core::{ProviderError, Store};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Key;

const FORMAT_VERSION: u32 = 1;
/// More entries than this are merged into one.
const MOST_ENTRIES: usize = 128;

#[derive(Default)]
pub(super) struct Cache {
    vectors: FxHashMap<Key, Box<[f32]>>,
    unsaved: Vec<Key>,
    store: Option<Arc<dyn Store>>,
    prefix: String,
    /// The entries that were read or written, once the store has been read.
    entries: Option<Vec<String>>,
}

impl Cache {
    pub(super) fn new(store: Arc<dyn Store>, model: &str) -> Self {
        let prefix = format!("vectors-v{FORMAT_VERSION}-{:016x}-", xxh3_64(model.as_bytes()));
        Self { store: Some(store), prefix, ..Self::default() }
    }

    pub(super) fn get(&self, key: Key) -> Option<&[f32]> {
        self.vectors.get(&key).map(Box::as_ref)
    }

    pub(super) fn insert(&mut self, key: Key, vector: Vec<f32>) -> Result<(), ProviderError> {
        self.vectors.insert(key, self.normalised(vector)?);
        self.unsaved.push(key);
        Ok(())
    }

    /// The vector at length 1, if it can stand beside the others.
    pub(super) fn normalised(&self, vector: Vec<f32>) -> Result<Box<[f32]>, ProviderError> {
        let norm = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        if vector.is_empty() || !norm.is_finite() || !self.fits(vector.len()) {
            let fault = "the model gave a vector that is empty, not finite, or of another length \
                than its others; give a changed model a new id";
            return Err(ProviderError::Failed(fault.into()));
        }
        Ok(vector.into_iter().map(|x| x / norm.max(f32::MIN_POSITIVE)).collect())
    }

    fn fits(&self, length: usize) -> bool {
        self.vectors.values().next().is_none_or(|other| other.len() == length)
    }

    /// What cannot be read is embedded again, so no failure here is an error.
    pub(super) fn load_once(&mut self) {
        let Some(store) = self.store.clone().filter(|_| self.entries.is_none()) else { return };
        let mut names = store.names().unwrap_or_default();
        names.sort_unstable();
        names.retain(|name| {
            let Some(Ok(Some(bytes))) = name.starts_with(&self.prefix).then(|| store.read(name))
            else {
                return false;
            };
            let is_sound = *name == self.name_of(&bytes) && self.decode(&bytes).is_some();
            if !is_sound {
                store.remove(name).ok();
            }
            is_sound
        });
        self.entries = Some(names);
    }

    pub(super) fn save(&mut self) -> Result<(), ProviderError> {
        let keys = std::mem::take(&mut self.unsaved);
        let Some(store) = self.store.as_ref().filter(|_| !keys.is_empty()) else { return Ok(()) };
        let bytes = self.encode(&keys);
        let name = self.name_of(&bytes);
        store.write(&name, &bytes).map_err(|error| unwritable(&error))?;
        self.entries.get_or_insert_default().push(name);
        Ok(())
    }

    /// Drops the vectors that are not `used`, once they are the majority or the entries are many.
    pub(super) fn tidy(&mut self, used: &FxHashSet<Key>) -> Result<(), ProviderError> {
        let old = self.entries.clone().unwrap_or_default();
        if self.vectors.len() <= 2 * used.len() && old.len() <= MOST_ENTRIES {
            return Ok(());
        }

        self.vectors.retain(|key, _| used.contains(key));
        self.unsaved = self.vectors.keys().copied().collect();
        self.entries = Some(Vec::new());
        self.save()?;
        let mut replaced =
            old.iter().filter(|name| !self.entries.iter().flatten().any(|kept| kept == *name));
        replaced
            .try_for_each(|name| self.store.iter().try_for_each(|store| store.remove(name)))
            .map_err(|error| unwritable(&error))
    }

    fn name_of(&self, bytes: &[u8]) -> String {
        format!("{}{:016x}", self.prefix, xxh3_64(bytes))
    }

    fn encode(&self, keys: &[Key]) -> Vec<u8> {
        let length = self.vectors.values().next().map_or(0, |vector| vector.len() as u32);
        let mut bytes = length.to_le_bytes().to_vec();
        for (key, vector) in keys.iter().filter_map(|key| self.vectors.get_key_value(key)) {
            bytes.extend(key.0.to_le_bytes());
            bytes.extend(vector.iter().flat_map(|x| x.to_le_bytes()));
        }
        bytes
    }

    fn decode(&mut self, bytes: &[u8]) -> Option<()> {
        let (length, records) = bytes.split_first_chunk()?;
        let length =
            Some(u32::from_le_bytes(*length) as usize).filter(|&length| self.fits(length))?;
        for record in records.chunks_exact(length.checked_mul(4)?.checked_add(8)?) {
            let (key, numbers) = record.split_first_chunk()?;
            let vector = numbers.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x));
            self.vectors.insert(Key(u64::from_le_bytes(*key)), vector.collect());
        }
        Some(())
    }
}

fn unwritable(error: &io::Error) -> ProviderError {
    ProviderError::Failed(format!("the vector cache cannot be written: {error}; check its folder"))
}
