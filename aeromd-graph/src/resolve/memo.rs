//! Values that many files need, such as a parsed tsconfig, kept until something they read changes.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aeromd_core::Skipped;
use rustc_hash::FxHashMap;

use crate::index::Key;

#[derive(Default)]
pub(crate) struct Memo(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    /// Values whose keys collide are told apart by their subjects and types, and are forgotten together.
    values: FxHashMap<Key, Vec<Remembered>>,
    /// A key that was asked, and the key of a value that was derived from the answer.
    inputs: BTreeSet<(Key, Key)>,
    /// More such pairs, which need no order until something changes.
    unsorted: Vec<(Key, Key)>,
}

struct Remembered {
    subject: Box<str>,
    value: Arc<dyn Any + Send + Sync>,
    gaps: Vec<Skipped>,
}

impl Memo {
    /// The value, with the gaps that deriving it met.
    pub(super) fn get<T: Any + Send + Sync>(
        &self,
        key: Key,
        subject: &str,
    ) -> Option<(Arc<T>, Vec<Skipped>)> {
        let tables = self.tables();
        let found = tables
            .values
            .get(&key)?
            .iter()
            .find(|it| it.value.is::<T>() && *it.subject == *subject)?;
        Some((found.value.clone().downcast().ok()?, found.gaps.clone()))
    }

    pub(super) fn insert(
        &self,
        (key, subject): (Key, &str),
        value: Arc<dyn Any + Send + Sync>,
        gaps: Vec<Skipped>,
        mut inputs: Vec<Key>,
    ) {
        inputs.sort_unstable();
        inputs.dedup();
        let mut tables = self.tables();
        let values = tables.values.entry(key).or_insert_with(|| Vec::with_capacity(1));
        values.push(Remembered { subject: subject.into(), value, gaps });
        tables.unsorted.extend(inputs.iter().map(|&input| (input, key)));
    }

    /// Forgets all that was derived from the `fired` keys, and fires the keys of that too.
    pub(crate) fn invalidate(&self, fired: &mut Vec<Key>) {
        let Tables { values, inputs, unsorted } = &mut *self.tables();
        match std::mem::take(unsorted) {
            // Collecting builds the tree in bulk.
            all if inputs.is_empty() => *inputs = all.into_iter().collect(),
            more => inputs.extend(more),
        }
        let mut next = 0;
        while let Some(&key) = fired.get(next).filter(|_| !inputs.is_empty()) {
            for (_, derived) in inputs.extract_if((key, Key::MIN)..=(key, Key::MAX), |_| true) {
                values.remove(&derived);
                fired.push(derived);
            }
            next += 1;
        }
    }

    fn tables(&self) -> MutexGuard<'_, Tables> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
