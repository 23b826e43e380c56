//! What is kept of one version of a file. Each part is worked out when it is first needed.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use aeromd_core::{ContentVersion, WorkspacePath};
use aeromd_parse::symbols::{DeclId, FileSymbols, Kind, PageName};
use aeromd_parse::{OutlineError, word_runs};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::SymbolId;
use crate::bound::Bound;
use crate::missing::Glance;
use crate::world::Head;

#[derive(Default)]
pub(crate) struct Text {
    pub(crate) version: Option<ContentVersion>,
    pub(crate) words: OnceLock<Words>,
    /// The words that a skim gives, for each [`Head`].
    pub(crate) heads: [OnceLock<Words>; Head::COUNT],
    pub(crate) symbols: OnceLock<Result<FileSymbols, OutlineError>>,
    /// The id of each symbol.
    pub(crate) ids: OnceLock<Vec<SymbolId>>,
    pub(crate) page_names: OnceLock<Vec<PageName>>,
    pub(crate) glance: OnceLock<Glance>,
    pub(crate) bound: Mutex<Option<Arc<Bound>>>,
}

impl Text {
    pub(crate) fn new(version: Option<ContentVersion>) -> Arc<Self> {
        Arc::new(Self { version, ..Self::default() })
    }
}

pub(crate) fn ids(path: &WorkspacePath, file: &FileSymbols) -> Vec<SymbolId> {
    let mut counts = FxHashMap::<String, usize>::default();
    let id = |&symbol: &DeclId| {
        let prefix = if file[symbol].kind == Kind::Extension { "impl " } else { "" };
        let plain = format!("{prefix}{}", file.qualified_name(symbol));
        let count = counts.entry(plain.clone()).or_default();
        *count += 1;
        SymbolId::new(path, if *count == 1 { plain } else { format!("{plain}~{count}") })
    };
    file.symbols.iter().map(id).collect()
}

/// A Bloom filter of a text's words, with about one bit for each byte.
pub(crate) struct Words(Box<[u64]>);

/// A word as [`Words`] is asked for it.
#[derive(Clone, Copy)]
pub(crate) struct Word(u64);

impl Word {
    /// The longest word in a name such as `#count`. A name with none could be in any text.
    pub(crate) fn of(name: &str) -> Option<Self> {
        word_runs(name).max_by_key(|word| word.len()).map(Self::new)
    }

    fn new(word: &str) -> Self {
        Self(FxBuildHasher.hash_one(word.as_bytes()).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Its bits are all in one element, so that a look-up reads memory once.
    fn place(self, count: usize) -> (usize, u64) {
        let bits =
            [8, 14, 20, 26].into_iter().fold(0, |bits, shift| bits | 1 << (self.0 >> shift & 63));
        ((((self.0 >> 32) * count as u64) >> 32) as usize, bits)
    }
}

impl Words {
    pub(crate) fn new(text: &str) -> Self {
        let mut filter = vec![0; text.len() / 64 + 4];
        for word in word_runs(text) {
            let (index, bits) = Word::new(word).place(filter.len());
            filter[index] |= bits;
        }
        Self(filter.into())
    }

    pub(crate) fn may_hold(&self, word: Word) -> bool {
        let (index, bits) = word.place(self.0.len());
        self.0[index] & bits == bits
    }
}
