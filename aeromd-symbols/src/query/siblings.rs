//! The finer questions that the sibling crates ask.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Coverage, Interrupted, Range, Task, WorkspacePath};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{FileSymbols, Use};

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
