//! The questions that a [`SymbolGraph`] answers, and the forms of their answers.

mod calls;
mod find;
mod hierarchy;
mod references;
mod siblings;
mod spelled;
mod users;

use aeromd_core::{Coverage, Found, LineIndex, Order, Scope, Task};

use aeromd_graph::Doubt;

use crate::bound::BoundUse;
use crate::world::{Decl, FileId, World};
use crate::{Inventory, Sites, Symbol, SymbolError, SymbolGraph, SymbolId, UseSite, text};

impl SymbolGraph {
    /// The symbols of the files in a scope, by path and position. It binds nothing.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn symbols(&self, scope: &Scope, task: &Task) -> Result<Found<Symbol>, SymbolError> {
        let (world, files) = (&*self.world, self.world.files_in(scope));
        let symbols = world.each(&files, task, |file| {
            Vec::from_iter(
                world
                    .symbols(file, task)
                    .symbols
                    .iter()
                    .map(|&id| world.symbol(Decl { file, id }, task)),
            )
        })?;
        world.check_current(task)?;
        Ok(Found::new(symbols.into_iter().flatten().collect(), world.coverage(&[], files)))
    }

    /// Every symbol and use in the files of a scope. Uses are bound against the whole workspace.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn inventory(&self, scope: &Scope, task: &Task) -> Result<Inventory, SymbolError> {
        let world = &*self.world;
        if scope.is_everything() {
            world.index_all(task)?;
        }
        let files = world.files_in(scope);
        let bound = world.each(&files, task, |file| world.uses(file, task))?;
        let mut uses = Vec::with_capacity(bound.iter().map(Vec::len).sum());
        for (&file, found) in files.iter().zip(bound) {
            uses.extend(found.iter().map(|it| world.site(file, it, task)));
        }
        let Found { items: symbols, coverage, .. } = self.symbols(scope, task)?;
        Ok(Inventory { symbols, uses, coverage })
    }
}

impl World {
    pub(crate) fn id(&self, decl: Decl, task: &Task) -> SymbolId {
        let (file, symbols) = (self.file(decl.file), self.symbols(decl.file, task));
        match symbols[decl.id].ordinal {
            Some(ordinal) => file.text.ids.get_or_init(|| text::ids(&file.path, symbols))
                [ordinal as usize]
                .clone(),
            None => {
                let (name, at) =
                    (symbols.qualified_name(decl.id), symbols[decl.id].name_range.start);
                SymbolId::new(
                    &file.path,
                    format_args!("{name}@{}:{}", at.line + 1, at.character + 1),
                )
            }
        }
    }

    pub(crate) fn symbol(&self, decl: Decl, task: &Task) -> Symbol {
        let symbols = self.symbols(decl.file, task);
        let declaration = &symbols[decl.id];
        Symbol {
            id: self.id(decl, task),
            name: symbols[declaration.name].to_string(),
            kind: symbols.symbol_kind(decl.id),
            path: self.file(decl.file).path.clone(),
            range: declaration.range,
            selection_range: declaration.name_range,
        }
    }

    fn site(&self, file: FileId, found: &BoundUse, task: &Task) -> UseSite {
        UseSite {
            path: self.file(file).path.clone(),
            range: found.range,
            kind: found.kind,
            certainty: found.certainty,
            targets: found.targets.iter().map(|&it| self.id(it, task)).collect(),
            within: found.within.map(|id| self.id(Decl { file, id }, task)),
            line: None,
            through: None,
            depth: None,
            reason: None,
        }
    }

    /// Sites with their source lines, nearest first and then by place.
    fn sites(&self, mut found: Vec<Reached>, task: &Task) -> Vec<UseSite> {
        found.order_by_key(|it| (it.file, it.found.range.start, it.depth, it.through));
        found.dedup_by_key(|it| (it.file, it.found.range.start));
        let mut sites = Vec::with_capacity(found.len());
        for in_file in found.chunk_by(|a, b| a.file == b.file) {
            let source = self.read(in_file[0].file);
            let text = source.as_ref().map_or("", |it| it.as_str());
            let lines = LineIndex::new(text);
            sites.extend(in_file.iter().map(|Reached { file, found, through, depth }| {
                let line = source.is_some().then(|| lines.excerpt(found.range.start).into());
                UseSite {
                    line,
                    through: through.map(|it| self.id(it, task)),
                    depth: *depth,
                    ..self.site(*file, found, task)
                }
            }));
        }
        sites.order_by_key(|it| it.depth);
        sites
    }

    /// The coverage of an answer about some declarations, for which these files were searched.
    pub(crate) fn coverage(
        &self,
        subjects: &[Decl],
        searched: impl IntoIterator<Item = FileId>,
    ) -> Coverage {
        let mut coverage =
            self.snapshot.coverage_about(subjects.iter().map(|it| &self.file(it.file).path));
        coverage.analysis =
            coverage.analysis.skipping(searched.into_iter().filter_map(|it| self.gap(it)));
        coverage
    }
}

/// A use, and how it bears on the symbol that was asked about.
#[derive(Clone)]
struct Reached {
    file: FileId,
    found: BoundUse,
    through: Option<Decl>,
    depth: Option<u32>,
}

/// What a search has found so far.
#[derive(Default)]
struct Findings {
    sites: Vec<Reached>,
    unresolved: Vec<Reached>,
    searched: Vec<FileId>,
}

impl Findings {
    fn extend(&mut self, more: Self) {
        self.sites.extend(more.sites);
        self.unresolved.extend(more.unresolved);
        self.searched.extend(more.searched);
    }

    fn answer(self, world: &World, subject: &[Decl], task: &Task) -> Result<Sites, SymbolError> {
        let answer = Sites {
            symbols: subject.iter().map(|&it| world.symbol(it, task)).collect(),
            sites: world.sites(self.sites, task),
            unresolved: (world.sites(self.unresolved, task).into_iter())
                .map(|it| UseSite { reason: Some(Doubt::Unresolved), ..it })
                .collect(),
            coverage: world.coverage(subject, self.searched),
        };
        world.check_current(task)?;
        Ok(answer)
    }
}
