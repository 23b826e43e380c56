//! How many files use each symbol.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::{occurrences, word_at};
use aeromd_core::{Interrupted, Order, Task, WorkspacePath};
use aeromd_parse::symbols::{Kind, Space};
use aeromd_parse::{ReferenceKind, UseKind};

use crate::infer::Binder;
use crate::languages::Packages;
use crate::world::{Decl, FileId, World};
use crate::{Certainty, Symbol, SymbolGraph};

/// Parsing more code than this would keep a person waiting.
const MOST_BYTES: usize = 2 << 20;
/// Uses are bound in at most this many files, those that import the most.
const FILES_BOUND: usize = 600;
/// A name is followed into this many modules, those that the most files take it from.
const MOST_MODULES: usize = 8;

/// A symbol, and a file that uses it.
type Usage = (Decl, FileId);
/// The names that a file takes, each with its module.
type Taken = BTreeSet<(Box<str>, FileId)>;

/// A name, with the files that take it from one module.
struct TakenFrom<'a> {
    name: &'a str,
    module: FileId,
    users: Vec<FileId>,
}

impl SymbolGraph {
    /// The symbols of other files that some files use, each with how many of those use it. Members that
    /// are no methods are left out.
    ///
    /// If there is over 2 MiB of code, a file whose imports show which names it takes is not parsed.
    /// Methods are then left out, and only the `most` commonest names are looked up.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn user_counts(
        &self,
        files: &[&WorkspacePath],
        most: usize,
        task: &Task,
    ) -> Result<Vec<(Symbol, usize)>, Interrupted> {
        let world = &*self.world;
        let files: Vec<_> = files.iter().filter_map(|it| world.find(it)).collect();
        let imports_by_name = |file: FileId| world.rules(file).packages == Packages::None;
        let mut texts =
            files.iter().filter(|&&it| imports_by_name(it)).filter_map(|&it| world.read(it));
        let mut bytes = 0;
        let is_large = texts.any(|text| {
            bytes += text.as_str().len();
            bytes > MOST_BYTES
        });
        let taken = world.each(&files, task, |it| {
            (is_large && imports_by_name(it)).then(|| world.names_taken(it)).flatten()
        })?;
        let unclear = files.iter().zip(&taken).filter(|it| it.1.is_none());
        let mut bound = Vec::from_iter(unclear.map(|it| *it.0));
        bound
            .sort_by_cached_key(|&it| Reverse(self.snapshot().targets(&world.file(it).path).len()));
        bound.truncate(FILES_BOUND);

        let mut usages = world.each(&bound, task, |file| world.bound_usages(file, task))?.concat();
        let is_partial = taken.iter().any(Option::is_some);
        let (best, fewest) = most_taken(&files, &taken, most);
        usages.extend(best.iter().flat_map(|it| world.usages_of(it, task)));
        let mut users = BTreeMap::<Decl, BTreeSet<FileId>>::new();
        for in_common in usages.chunk_by(|a, b| a.0 == b.0) {
            // Overloads count as one symbol.
            let decl = in_common[0].0;
            let first = world.parts(decl, task).into_iter().find(|it| it.file == decl.file);
            let others = in_common.iter().map(|it| it.1).filter(|&it| it != decl.file);
            users.entry(first.unwrap_or(decl)).or_default().extend(others);
        }
        users.retain(|decl, users| {
            let symbols = world.symbols(decl.file, task);
            let declaration = &symbols[decl.id];
            let is_counted_whole = || {
                !is_partial
                    || !imports_by_name(decl.file)
                    || symbols.is_namespace(declaration.scope)
            };
            users.len() >= fewest
                && is_counted_whole()
                && declaration.ordinal.is_some()
                && !matches!(declaration.kind, Kind::Field | Kind::Variant | Kind::Namespace)
        });
        task.check()?;
        Ok(users.into_iter().map(|(decl, users)| (world.symbol(decl, task), users.len())).collect())
    }
}

impl World {
    fn bound_usages(&self, file: FileId, task: &Task) -> Vec<Usage> {
        let uses = self.uses(file, task).into_iter();
        let exact =
            uses.filter(|it| it.certainty == Certainty::Exact && it.kind != UseKind::Import);
        let targets = BTreeSet::from_iter(exact.filter_map(|it| it.targets.first().copied()));
        targets.into_iter().filter(|it| it.file != file).map(|it| (it, file)).collect()
    }

    /// Each name that a file imports, or spells after the name of a module that it imports. There
    /// is no answer if it can take names in another way.
    fn names_taken(&self, file: FileId) -> Option<Taken> {
        let (source, mut taken) = (self.read(file)?, Taken::new());
        let text = source.as_str();
        for import in self.imports_of(file, |_| true) {
            let Some(module) = import.target.filter(|&it| it != file) else { continue };
            let qualifier = match (import.reference.kind(), import.binding) {
                (ReferenceKind::ReExport | ReferenceKind::Module, _) => continue,
                (ReferenceKind::Require, _) => return None,
                (_, Some(binding)) if binding.local() == "*" => return None,
                (_, Some(binding)) if import.is_of_a_module || binding.name() == "*" => {
                    binding.local()
                }
                (_, Some(binding)) => {
                    taken.insert((binding.name().into(), module));
                    continue;
                }
                (_, None) => {
                    match text.get(import.reference.span().bytes().end..)?.strip_prefix(" as ") {
                        Some(rest) => word_at(rest, 0),
                        None => import.reference.target(),
                    }
                }
            };
            let places = occurrences(text, qualifier).filter(|it| !text[..it.start].ends_with('.'));
            let names =
                places.filter_map(|it| text[it.end..].strip_prefix('.')).map(|it| word_at(it, 0));
            taken.extend(names.filter(|it| !it.is_empty()).map(|it| (it.into(), module)));
        }
        Some(taken)
    }

    fn usages_of(&self, taken: &TakenFrom<'_>, task: &Task) -> Vec<Usage> {
        let mut binder = Binder::new(self, taken.module, task);
        let meaning = binder.patiently(|it| it.exported(taken.module, taken.name, Space::Any));
        let decl = meaning.declarations().next().filter(|it| !self.is_prelude(it.file));
        decl.iter().flat_map(|&decl| taken.users.iter().map(move |&it| (decl, it))).collect()
    }
}

/// Ranks names before any is looked up, so that only the files which declare the best are parsed.
/// It also gives how many users a symbol needs to outrank all that are left out.
fn most_taken<'a>(
    files: &[FileId],
    taken: &'a [Option<Taken>],
    most: usize,
) -> (Vec<TakenFrom<'a>>, usize) {
    let mut by_name = BTreeMap::<&str, BTreeMap<FileId, Vec<FileId>>>::new();
    for (&user, taken) in files.iter().zip(taken) {
        for (name, module) in taken.iter().flatten() {
            by_name.entry(name).or_default().entry(*module).or_default().push(user);
        }
    }
    let mut ranked = Vec::from_iter(by_name.into_iter().map(|(name, modules)| {
        let mut all = Vec::from_iter(modules.into_iter().map(|(module, users)| TakenFrom {
            name,
            module,
            users,
        }));
        all.order_by_key(|it| Reverse(it.users.len()));
        all.truncate(MOST_MODULES);
        (all.iter().map(|it| it.users.len()).sum::<usize>(), all)
    }));
    ranked.order_by_key(|it| Reverse(it.0));
    let fewest = ranked.get(most).map_or(1, |it| it.0);
    (ranked.into_iter().take(most).flat_map(|it| it.1).collect(), fewest)
}
