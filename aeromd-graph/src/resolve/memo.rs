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
    values: FxHashMap<Key, Remembered>,
    /// A key that was asked, and the key of a value that was derived from the answer.
    inputs: BTreeSet<(Key, Key)>,
}

#[derive(Clone)]
pub(super) struct Remembered {
    pub(super) value: Arc<dyn Any + Send + Sync>,
    pub(super) gaps: Vec<Skipped>,
}

impl Memo {
    pub(super) fn get(&self, key: Key) -> Option<Remembered> {
        self.tables().values.get(&key).cloned()
    }

    pub(super) fn insert(&self, key: Key, value: Remembered, inputs: &[Key]) {
        let mut tables = self.tables();
        tables.values.insert(key, value);
        tables.inputs.extend(inputs.iter().map(|&input| (input, key)));
    }

    /// Forgets all that was derived from the `fired` keys, and fires the keys of that too.
    pub(crate) fn invalidate(&self, fired: &mut Vec<Key>) {
        let Tables { values, inputs } = &mut *self.tables();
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
