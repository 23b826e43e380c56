use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Coverage, Task, WorkspacePath};
use aeromd_graph::{Past, Snapshot};
use aeromd_symbols::SymbolGraph;

use crate::diff::{self, Revised};
use crate::{ChangeError, Diff, FileChange, Status, SymbolChange};

/// Two snapshots of one workspace, with the files and symbols in which they differ.
#[derive(Clone, Debug)]
pub struct Changes {
    pub(crate) base: SymbolGraph,
    pub(crate) head: SymbolGraph,
    pub(crate) revised: Vec<Revised>,
    pub(crate) symbols: Vec<SymbolChange>,
    /// The new path of each file that moved.
    moves: BTreeMap<WorkspacePath, WorkspacePath>,
}

impl Changes {
    /// Compares two snapshots, with no Git. It cannot see a change to the bytes of a binary file.
    ///
    /// The head is a snapshot, or a [`SymbolGraph`] whose work is then shared.
    ///
    /// # Errors
    /// If a file or the history cannot be read, or the task is stopped.
    pub fn between(
        base: &Snapshot,
        head: impl Into<SymbolGraph>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let head = head.into();
        let all = BTreeSet::from_iter(base.files().into_iter().chain(head.snapshot().files()));
        let paths =
            all.into_iter().filter(|it| diff::differs(base, head.snapshot(), it) == Some(true));
        Self::among(base, &paths.collect(), &BTreeMap::new(), head, task)
    }

    /// Compares a [past](Snapshot::past) with the snapshot that it was found for.
    ///
    /// # Errors
    /// If a file or the history cannot be read, or the task is stopped.
    pub fn since(
        past: &Past,
        head: impl Into<SymbolGraph>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let (base, head) = (&past.snapshot, head.into());
        let paths = past
            .changed
            .iter()
            .filter(|it| diff::differs(base, head.snapshot(), it) != Some(false));
        Self::among(base, &paths.cloned().collect(), &past.renamed, head, task)
    }

    /// No change at all, to ask for the [impact](Self::impact) of files or symbols alone.
    pub fn none(head: impl Into<SymbolGraph>) -> Self {
        let (head, (revised, symbols, moves)) = (head.into(), Default::default());
        Self { base: head.clone(), head, revised, symbols, moves }
    }

    /// Compares only some paths, of which some are known to have moved.
    ///
    /// # Errors
    /// If a text that differs can no longer be read, or the task is stopped.
    pub fn among(
        base: &Snapshot,
        paths: &BTreeSet<WorkspacePath>,
        renamed: &BTreeMap<WorkspacePath, WorkspacePath>,
        head: SymbolGraph,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let base = head.at(base);
        let revised = diff::files([&base, &head], paths, renamed, task)?;
        let moved = |it: &Revised| Some((it.change.previous_path.clone()?, it.change.path.clone()));
        let moves = revised.iter().filter_map(moved).collect();
        Ok(Self { symbols: diff::symbols(&revised), base, head, revised, moves })
    }

    /// The earlier snapshot.
    pub fn base(&self) -> &Snapshot {
        self.base.snapshot()
    }

    /// The later snapshot.
    pub fn head(&self) -> &Snapshot {
        self.head.snapshot()
    }

    /// The symbols of the later snapshot.
    pub fn symbol_graph(&self) -> &SymbolGraph {
        &self.head
    }

    /// The files that differ, by path.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &FileChange> {
        self.revised.iter().map(|it| &it.change)
    }

    /// The symbols that differ, by path and position. Members that came, went or moved with their
    /// holder are left out, and so is what a function declares.
    pub fn symbols(&self) -> &[SymbolChange] {
        &self.symbols
    }

    /// The files, the symbols and the edges that differ.
    pub fn diff(&self) -> Diff {
        Diff {
            files: self.files().cloned().collect(),
            symbols: self.symbols.clone(),
            edges: diff::edges(self),
            coverage: self.coverage(),
        }
    }

    /// The path that a file of the base has now.
    pub(crate) fn followed<'a>(&'a self, path: &'a WorkspacePath) -> &'a WorkspacePath {
        self.moves.get(path).unwrap_or(path)
    }

    /// The paths of the base that the head has not.
    pub(crate) fn departed(&self) -> impl Iterator<Item = &WorkspacePath> {
        self.files().filter_map(|change| {
            change
                .previous_path
                .as_ref()
                .or((change.status == Status::Removed).then_some(&change.path))
        })
    }

    pub(crate) fn revised(&self, path: &WorkspacePath) -> Option<&Revised> {
        let place = self.revised.binary_search_by(|it| it.change.path.cmp(path)).ok()?;
        Some(&self.revised[place])
    }

    /// What could not be read of the workspace, or of the changed files in either version.
    pub(crate) fn coverage(&self) -> Coverage {
        let mut coverage = self.head.coverage_of(self.files().map(|it| &it.path));
        let earlier = self.files().map(|it| it.previous_path.as_ref().unwrap_or(&it.path));
        let gaps = self.base.coverage_of(earlier).analysis.skipped.into_iter();
        let known: BTreeSet<_> = coverage.skipped().map(|it| it.path.clone()).collect();
        let gaps = gaps.filter(|it| !known.contains(self.followed(&it.path))).map(|mut gap| {
            gap.message.insert_str(0, "before the change, it ");
            gap
        });
        coverage.analysis = coverage.analysis.skipping(gaps);
        coverage
    }
}
