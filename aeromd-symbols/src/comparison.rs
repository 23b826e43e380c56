//! What a comparison of two snapshots needs to know of each.

use std::collections::BTreeSet;

use aeromd_core::{Interrupted, Range, Task, WorkspacePath};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{DEFAULT, Expr, Kind, Use, WHOLE};
use rustc_hash::FxHashSet;

use crate::infer::Binder;
use crate::text::Word;
use crate::world::FileId;
use crate::{SymbolGraph, SymbolId};

/// What one use means, or what is wrong with it.
#[derive(Clone, Debug)]
pub struct UseStatus {
    pub name: String,
    pub range: Range,
    /// What it certainly means, or one of which it does.
    pub targets: Vec<SymbolId>,
    pub vacancy: Option<Vacancy>,
    pub misfit: Option<Misfit>,
}

/// That the workspace has no such name where a use looks for it.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy {
    /// Whether it looks in a type, and not in a module or a scope.
    pub is_member: bool,
    /// Whether nothing unseen could supply it, as a base class from a library could.
    pub is_certain: bool,
}

/// Why arguments do not fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// Only this many can be given by position.
    TooMany(usize),
    /// This parameter gets nothing.
    Missing(String),
    /// No parameter has this name.
    Unknown(String),
}

impl SymbolGraph {
    /// The files of code that use one of `names`, to which the other names that imports and exports
    /// give them are added. The default exports that are meant are those of `modules`.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn spellers(
        &self,
        names: &mut BTreeSet<String>,
        modules: &[&WorkspacePath],
        task: &Task,
    ) -> Result<BTreeSet<WorkspacePath>, Interrupted> {
        let world = &*self.world;
        let is_whole = |name: &str| name == DEFAULT || name == WHOLE;
        let (mut fresh, mut spellers) = (Vec::from_iter(names.iter().cloned()), BTreeSet::new());
        while !fresh.is_empty() {
            let words = fresh.iter().filter(|it| !is_whole(it)).filter_map(|it| Word::of(it));
            let mut files = world.holders_of_any(&words.collect::<Vec<_>>(), task);
            let importers: BTreeSet<_> = (modules.iter().filter_map(|it| world.find(it)))
                .filter(|_| fresh.iter().any(|it| is_whole(it)))
                .flat_map(|module| world.importers(module))
                .collect();
            files.extend(&importers);
            files.retain(|&file| !world.is_page(file));
            let wanted: FxHashSet<_> = fresh.iter().map(String::as_str).collect();
            let aliases = world.each(&files, task, |file| {
                let symbols = world.symbols(file, task);
                let aliases = symbols.declarations().filter(|(_, it)| it.kind == Kind::Alias);
                let renaming = aliases.filter(|(_, alias)| {
                    let origin = alias.value.and_then(|it| symbols[it].name());
                    origin.map(|it| &*symbols[it]).is_some_and(|origin| {
                        wanted.contains(origin) && (!is_whole(origin) || importers.contains(&file))
                    })
                });
                Vec::from_iter(renaming.map(|(_, alias)| symbols[alias.name].to_string()))
            })?;
            spellers.extend(files.iter().map(|&it| world.file(it).path.clone()));
            fresh = aliases.concat();
            fresh.retain(|name| names.insert(name.clone()));
        }
        Ok(spellers)
    }

    /// The status of each use of one of `names` in a file.
    pub fn statuses(
        &self,
        path: &WorkspacePath,
        names: &BTreeSet<String>,
        task: &Task,
    ) -> Vec<UseStatus> {
        let world = &*self.world;
        let Some(file) = world.find(path).filter(|&it| !world.is_page(it)) else {
            return Vec::new();
        };
        let (symbols, mut binder) = (world.symbols(file, task), Binder::new(world, file, task));
        let is_wanted = |found: &&Use| {
            // Where types are free, to write a member is to make it.
            let declares = found.kind == UseKind::Write && !world.rules(file).keeps_types;
            let is_fixture = matches!(symbols[found.expression], Expr::Fixture { .. });
            (!found.is_tentative || is_fixture)
                && !declares
                && names.contains(&*symbols[found.name])
        };
        let uses = symbols.uses.iter().filter(is_wanted).take_while(|_| task.check().is_ok());
        uses.map(|found| self.standing(&mut binder, file, found, task)).collect()
    }

    fn standing(
        &self,
        binder: &mut Binder<'_>,
        file: FileId,
        found: &Use,
        task: &Task,
    ) -> UseStatus {
        let binding = binder.bind(file, found);
        let (vacancy, misfit) = match binding.targets.is_empty() {
            true => (binder.patiently(|it| it.vacancy(file, found)), None),
            false => (None, binder.patiently(|it| it.misfit(file, found))),
        };
        let targets = binding.targets.iter().filter(|_| !binding.is_open);
        UseStatus {
            name: self.world.symbols(file, task)[found.name].to_string(),
            range: found.range,
            targets: targets.map(|&it| self.world.id(it, task)).collect(),
            vacancy,
            misfit,
        }
    }
}
