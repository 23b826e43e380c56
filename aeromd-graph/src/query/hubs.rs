//! The files that the most code depends on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Found, Order, Scope, Task, WorkspacePath};
use aeromd_parse::Dialect;
use serde::Serialize;

use super::barrels::Imports;
use crate::{Error, FileCategory, Role, Snapshot};

/// A file with behaviour that several others import.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hub {
    /// Its path.
    pub id: WorkspacePath,
    /// How many files import it, directly or through a barrel.
    pub importers: usize,
    /// How many of those have an edge to it.
    pub direct_importers: usize,
}

impl Hub {
    /// A file with so many importers, all of them direct.
    pub fn new(id: WorkspacePath, importers: usize) -> Self {
        Self { id, importers, direct_importers: importers }
    }
}

/// A file that takes a name from another, which it does not import itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndirectImport {
    /// The file that takes the name.
    pub source: WorkspacePath,
    /// The file that it imports, which passes the name on.
    pub barrel: WorkspacePath,
    /// The file that declares the name.
    pub target: WorkspacePath,
}

#[derive(Default)]
struct Importers<'a> {
    all: BTreeSet<&'a WorkspacePath>,
    direct: BTreeSet<&'a WorkspacePath>,
    /// The direct ones that take something other than names which the file passes on.
    staying: BTreeSet<&'a WorkspacePath>,
}

impl Snapshot {
    /// Up to `count` files in `scope` that at least two others import, most importers first.
    ///
    /// An import of a name that a barrel passes on also counts for the file behind the barrel.
    /// Left out are files that declare only types, and barrels: those that declare nothing, or
    /// that most of their importers only pass through. What is [put aside](FileCategory) comes last.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn hubs(&self, scope: &Scope, count: usize, task: &Task) -> Result<Found<Hub>, Error> {
        self.hubs_among(|path| scope.contains(path), count, task)
    }

    /// The importers that [`hubs`](Self::hubs) counts and that have no edge, by source and target.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn indirect_imports(&self, task: &Task) -> Result<Vec<IndirectImport>, Error> {
        let imports = Imports::read(self, task)?;
        let direct = BTreeSet::from_iter(imports.all().map(|(source, it)| (source, it.target)));
        let mut barrels = BTreeMap::new();
        for (source, import) in imports.all() {
            task.check()?;
            let ends = imports.origin(import).map(|target| (source, target));
            if let Some(ends) = ends.filter(|it| it.0 != it.1 && !direct.contains(it)) {
                barrels.entry(ends).or_insert(import.target);
            }
        }
        let found = barrels.into_iter().map(|((source, target), barrel)| IndirectImport {
            source: source.clone(),
            barrel: barrel.clone(),
            target: target.clone(),
        });
        Ok(found.collect())
    }

    fn hubs_among(
        &self,
        is_wanted: impl Fn(&WorkspacePath) -> bool,
        count: usize,
        task: &Task,
    ) -> Result<Found<Hub>, Error> {
        let imports = Imports::read(self, task)?;
        let mut by_file = BTreeMap::<_, Importers<'_>>::new();
        for (source, import) in imports.all() {
            task.check()?;
            let origin = imports.origin(import).filter(|&origin| origin != import.target);
            let target = by_file.entry(import.target).or_default();
            target.all.insert(source);
            target.direct.insert(source);
            match origin {
                None => drop(target.staying.insert(source)),
                Some(origin) if origin == source => {}
                Some(origin) => drop(by_file.entry(origin).or_default().all.insert(source)),
            }
        }

        let is_candidate = |(id, importers): &(&WorkspacePath, Importers<'_>)| {
            importers.all.len() >= 2
                && importers.staying.len() * 2 >= importers.direct.len()
                && is_wanted(id)
        };
        let mut ranked: Vec<_> = by_file.into_iter().filter(is_candidate).collect();
        ranked.sort_by_cached_key(|(id, importers)| {
            (FileCategory::of(id).is_some(), Reverse(importers.all.len()))
        });
        let with_behaviour = ranked.into_iter().filter(|(id, _)| has_behaviour(&imports, id));
        let hubs = with_behaviour.take(count).map(|(id, importers)| Hub {
            id: id.clone(),
            importers: importers.all.len(),
            direct_importers: importers.direct.len(),
        });
        let hubs = hubs.collect();
        task.check()?;
        Ok(Found::new(hubs, imports.coverage))
    }

    /// Up to `count` files, each with how many others use it, most first. Code counts as in
    /// [`hubs`](Self::hubs), and any other file by the files that link to it. Tests, and what
    /// is put [aside](FileCategory), are not listed.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn most_used(
        &self,
        count: usize,
        task: &Task,
    ) -> Result<Vec<(WorkspacePath, usize)>, Error> {
        let is_own =
            |path: &WorkspacePath| Role::of(path) != Role::Test && FileCategory::of(path).is_none();
        let hubs = self.hubs_among(is_own, count, task)?.items;
        let mut used: Vec<_> = hubs.into_iter().map(|hub| (hub.id, hub.importers)).collect();
        let graph = self.graph();
        let linked = graph.most_linked(usize::MAX).into_iter();
        let pages = linked.filter(|(it, _)| Role::of(&it.id) == Role::Document && is_own(&it.id));
        used.extend(pages.take(count).map(|(node, sources)| (node.id.clone(), sources)));
        used.order_by_key(|&(_, users)| Reverse(users));
        used.truncate(count);
        Ok(used)
    }
}

fn has_behaviour(imports: &Imports<'_>, file: &WorkspacePath) -> bool {
    if Dialect::of(file.name()).is_some_and(Dialect::only_declares) {
        return false;
    }
    // A file that is too large for an outline is no barrel.
    imports
        .declarations(file)
        .is_none_or(|it| it.has_code || (it.has_values && !imports.can_pass_on(file)))
}
