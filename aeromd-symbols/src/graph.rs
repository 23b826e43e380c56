use std::fmt;
use std::sync::{Arc, Mutex};

use aeromd_core::{Position, WorkspacePath};
use aeromd_graph::Snapshot;

use crate::world::{World, locked};
use crate::{Symbol, SymbolId};

/// The symbols of one snapshot. Making one reads no file, and its clones share all that it learns.
///
/// Python, JavaScript, TypeScript, Rust, Go, Java, C#, C and C++ are read, also in components and notebooks.
#[derive(Clone)]
pub struct SymbolGraph {
    pub(crate) world: Arc<World>,
}

impl SymbolGraph {
    /// The graph of a snapshot. To keep what it learns across edits, use a [`SymbolIndex`].
    pub fn new(snapshot: &Snapshot) -> Self {
        Self { world: Arc::new(World::new(snapshot, None)) }
    }

    /// The graph of another snapshot. The two parse each text that they share only once.
    #[must_use]
    pub fn at(&self, snapshot: &Snapshot) -> Self {
        if self.snapshot().is(snapshot) {
            return self.clone();
        }
        let has_same_limits = self.snapshot().budgets().syntax == snapshot.budgets().syntax;
        Self { world: Arc::new(World::new(snapshot, has_same_limits.then_some(&self.world))) }
    }

    /// The snapshot that it describes.
    pub fn snapshot(&self) -> &Snapshot {
        &self.world.snapshot
    }
}

impl From<&Snapshot> for SymbolGraph {
    fn from(snapshot: &Snapshot) -> Self {
        Self::new(snapshot)
    }
}

impl From<&Self> for SymbolGraph {
    fn from(graph: &Self) -> Self {
        graph.clone()
    }
}

/// Carries what has been parsed and bound from one snapshot to the next. Clones share it.
///
/// After an edit to the body of a function, only that file is parsed and bound again, and any
/// file that relied on a type that the body gave.
#[derive(Clone, Default)]
pub struct SymbolIndex {
    latest: Arc<Mutex<Option<SymbolGraph>>>,
}

impl SymbolIndex {
    /// The graph of a snapshot, which gives the answers that a new one would.
    pub fn graph(&self, snapshot: &Snapshot) -> SymbolGraph {
        let mut latest = locked(&self.latest);
        let graph = latest.as_ref().map_or_else(|| snapshot.into(), |earlier| earlier.at(snapshot));
        latest.insert(graph).clone()
    }
}

/// Which symbol a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject<'a> {
    /// An id, a qualified name such as `Cart.add` or `shop::Cart`, a bare name that is unique, or
    /// `path:line:column`, counted from one.
    Named(&'a str),
    /// The symbol that is declared or used at a position.
    At(&'a WorkspacePath, Position),
}

impl<'a> From<&'a str> for Subject<'a> {
    fn from(name: &'a str) -> Self {
        Self::Named(name)
    }
}

impl<'a> From<&'a SymbolId> for Subject<'a> {
    fn from(id: &'a SymbolId) -> Self {
        Self::Named(id)
    }
}

impl<'a> From<&'a Symbol> for Subject<'a> {
    fn from(symbol: &'a Symbol) -> Self {
        Self::Named(&symbol.id)
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::At(path, at) => {
                write!(f, "{path}:{}:{}", u64::from(at.line) + 1, u64::from(at.character) + 1)
            }
        }
    }
}

impl fmt::Debug for SymbolGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SymbolGraph").field(self.snapshot()).finish()
    }
}

impl fmt::Debug for SymbolIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SymbolIndex").finish_non_exhaustive()
    }
}
