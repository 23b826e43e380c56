//! How many files use each symbol.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Interrupted, Order, Task, WorkspacePath};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{Kind, Space};

use crate::infer::Binder;
use crate::languages::Packages;
use crate::world::{Decl, FileId, World};
use crate::{Certainty, Symbol, SymbolGraph};

/// Parsing more code than this would keep a person waiting.
const MOST_BYTES: usize = 2 << 20;
/// Uses are bound in at most this many files, those that import the most.
const FILES_BOUND: usize = 600;
/// A name is followed into this many modules, those that the most files take it from.
const MOST_MODULES: usize = 3;

/// A symbol, and a file that uses it.
type Usage = (Decl, FileId);

impl SymbolGraph {
    /// The symbols of other files that some files use, each with how many of those use it. Members that
    /// are no methods are left out.
    ///
    /// Over 2 MiB of code is not parsed if its language imports by name. Its imports count then,
    /// for the `most` names that are imported most.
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
        let (glanced, mut bound): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|&it| is_large && imports_by_name(it));
        bound
            .sort_by_cached_key(|&it| Reverse(self.snapshot().targets(&world.file(it).path).len()));
        bound.truncate(FILES_BOUND);

        let mut usages = world.each(&bound, task, |file| world.bound_usages(file, task))?.concat();
        usages.extend(world.imported_usages(&glanced, most, task)?);
        let mut users = BTreeMap::<Decl, BTreeSet<FileId>>::new();
        for in_common in usages.chunk_by(|a, b| a.0 == b.0) {
            // Overloads count as one symbol.
            let decl = in_common[0].0;
            let first = world.parts(decl, task).into_iter().find(|it| it.file == decl.file);
            let others = in_common.iter().map(|it| it.1).filter(|&it| it != decl.file);
            users.entry(first.unwrap_or(decl)).or_default().extend(others);
        }
        users.retain(|decl, users| {
            let declaration = &world.symbols(decl.file, task)[decl.id];
            !users.is_empty()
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

    /// The names are ranked first, so that only the files which declare the best are parsed.
    fn imported_usages(
        &self,
        files: &[FileId],
        most: usize,
        task: &Task,
    ) -> Result<Vec<Usage>, Interrupted> {
        let mut by_name = BTreeMap::<&str, BTreeSet<(FileId, FileId)>>::new();
        for (&user, links) in files.iter().zip(self.each(files, task, |it| self.links(it))?) {
            for (module, name) in &links.taken {
                by_name.entry(name).or_default().insert((*module, user));
            }
        }
        let mut imports =
            Vec::from_iter(by_name.into_iter().map(|(name, all)| (name, Vec::from_iter(all))));
        // A name such as `DOMAIN` can be that of a thousand symbols with a user or two each.
        imports.order_by_key(|(_, all)| {
            Reverse(all.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max())
        });
        imports.truncate(most);
        let mut usages = Vec::new();
        for (name, all) in &imports {
            let mut by_module = Vec::from_iter(all.chunk_by(|a, b| a.0 == b.0));
            by_module.order_by_key(|it| Reverse(it.len()));
            for importers in by_module.into_iter().take(MOST_MODULES) {
                let module = importers[0].0;
                let meaning = Binder::new(self, module, task)
                    .patiently(|it| it.exported(module, name, Space::Any));
                let decl = meaning.declarations().next().filter(|it| !self.is_prelude(it.file));
                usages.extend(
                    decl.iter().flat_map(|&decl| importers.iter().map(move |it| (decl, it.1))),
                );
            }
        }
        Ok(usages)
    }
}
