//! The finer questions that the sibling crates ask.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Coverage, Interrupted, Range, Task, WorkspacePath};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{FileSymbols, Kind, Use};

use crate::infer::Binder;
use crate::world::Decl;
use crate::{Certainty, Symbol, SymbolGraph, SymbolId, UseSite};

impl SymbolGraph {
    /// What a file of code says.
    pub fn parsed(&self, path: &WorkspacePath, task: &Task) -> Option<&FileSymbols> {
        let file = self.world.find(path).filter(|&it| !self.world.is_page(it))?;
        Some(self.world.symbols(file, task))
    }

    /// The symbols that each of some pages mentions.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn mentions(
        &self,
        pages: &[WorkspacePath],
        task: &Task,
    ) -> Result<Vec<Vec<UseSite>>, Interrupted> {
        let world = &*self.world;
        world.index_all(task)?;
        let sites = |file| {
            Vec::from_iter(world.uses(file, task).iter().map(|it| world.site(file, it, task)))
        };
        self.snapshot()
            .threads()
            .run(task, "symbols", pages, |page| world.find(page).map(sites).unwrap_or_default())
    }

    /// What a file of code says, and a [`Symbol`] for each of its `symbols`.
    pub fn declarations(
        &self,
        path: &WorkspacePath,
        task: &Task,
    ) -> Option<(&FileSymbols, Vec<Symbol>)> {
        let file = self.world.find(path).filter(|&it| !self.world.is_page(it))?;
        let parsed = self.world.symbols(file, task);
        let symbols = parsed.symbols.iter().map(|&id| self.world.symbol(Decl { file, id }, task));
        Some((parsed, symbols.collect()))
    }

    /// The symbols of other files that some files use, each with how many of those use it. Members that
    /// are no methods are left out.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn user_counts(
        &self,
        files: &[&WorkspacePath],
        task: &Task,
    ) -> Result<Vec<(Symbol, usize)>, Interrupted> {
        let world = &*self.world;
        let files: Vec<_> = files.iter().filter_map(|it| world.find(it)).collect();
        let used = world.each(&files, task, |file| {
            let exact =
                world.uses(file, task).into_iter().filter(|it| it.certainty == Certainty::Exact);
            let targets = exact
                .filter(|it| it.kind != UseKind::Import)
                .filter_map(|it| it.targets.first().copied());
            let foreign = BTreeSet::from_iter(targets.filter(|it| it.file != file));
            // Overloads count as one symbol.
            let first_part = |decl: Decl| {
                world.parts(decl, task).into_iter().find(|it| it.file == decl.file).unwrap_or(decl)
            };
            BTreeSet::from_iter(foreign.into_iter().map(first_part))
        })?;
        let mut counts = BTreeMap::<Decl, usize>::new();
        used.into_iter().flatten().for_each(|decl| *counts.entry(decl).or_default() += 1);
        let is_listed = |decl: &Decl| {
            !matches!(
                world.symbols(decl.file, task)[decl.id].kind,
                Kind::Field | Kind::Variant | Kind::Namespace
            )
        };
        Ok(counts
            .into_iter()
            .filter(|it| is_listed(&it.0))
            .map(|(decl, count)| (world.symbol(decl, task), count))
            .collect())
    }

    /// The ids of each symbol that is declared several times, as overloads are.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn overloads(&self, task: &Task) -> Result<BTreeSet<Vec<SymbolId>>, Interrupted> {
        let world = &*self.world;
        let found = world.each(&Vec::from_iter(world.all()), task, |file| {
            let declared = world.symbols(file, task).symbols.iter();
            let all = declared.map(|&id| world.parts(Decl { file, id }, task));
            let ids = |parts: Vec<Decl>| parts.iter().map(|&it| world.id(it, task)).collect();
            Vec::from_iter(all.filter(|it| it.len() > 1).map(ids))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// The symbols that a stretch of a file certainly uses, each once. Its kind is that of
    /// its first call, or else of its first use.
    pub fn used_in(
        &self,
        path: &WorkspacePath,
        range: Range,
        task: &Task,
    ) -> Vec<(UseKind, Symbol)> {
        let world = &*self.world;
        let Some(file) = world.find(path) else { return Vec::new() };
        let is_inside = |it: &Use| (range.start..range.end).contains(&it.range.start);
        let (uses, mut seen) = (
            world.bind(&mut Binder::new(world, file, task), file, task, is_inside),
            BTreeSet::new(),
        );
        let exact = uses.iter().filter(|it| it.certainty == Certainty::Exact);
        let exact = exact.filter_map(|it| Some((*it.targets.first()?, it.kind)));
        let calls = BTreeMap::from_iter(exact.clone().filter(|it| it.1.is_call()).rev());
        (exact.map(|(decl, kind)| (calls.get(&decl).copied().unwrap_or(kind), decl)))
            .filter(|&(_, decl)| {
                world.symbols(decl.file, task)[decl.id].ordinal.is_some() && seen.insert(decl)
            })
            .map(|(kind, decl)| (kind, world.symbol(decl, task)))
            .collect()
    }

    /// The coverage of an answer for which these files were parsed.
    pub fn coverage_of<'a>(&self, paths: impl IntoIterator<Item = &'a WorkspacePath>) -> Coverage {
        self.world.coverage(&[], paths.into_iter().filter_map(|it| self.world.find(it)))
    }

    /// The pages and the code whose text may hold a name. Nothing is parsed.
    pub fn holders(&self, name: &str, task: &Task) -> Vec<&WorkspacePath> {
        self.world.holders(name, task).into_iter().map(|it| &self.world.file(it).path).collect()
    }
}
