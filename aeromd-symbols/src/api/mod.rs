//! The names that a package offers to its users.

mod exports;
mod signature;

use std::collections::BTreeMap;

use aeromd_core::{Coverage, Range, Task, WorkspacePath};
use aeromd_graph::FileCategory;
use aeromd_parse::SymbolKind;
use aeromd_parse::symbols::{Flag, Kind};
pub(crate) use exports::{Export, Exporter};
pub use signature::{Parameter, Signature};

use crate::languages::Visibility;
use crate::world::{Decl, World};
use crate::{SymbolError, SymbolGraph};

/// The public names of every library in a workspace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Api {
    /// By the name of the package, and then by the name that its users write.
    pub packages: BTreeMap<String, BTreeMap<String, PublicName>>,
    /// What was read.
    pub coverage: Coverage,
}

/// One name that the users of a package can write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PublicName {
    /// What it is. There is none for a module, or for something from another package.
    pub kind: Option<SymbolKind>,
    /// The file that declares it.
    pub path: WorkspacePath,
    /// Its name there.
    pub range: Range,
    /// The public name of its type or its module.
    pub holder: Option<String>,
    /// Whether it is meant for them, and not only within their reach.
    pub is_listed: bool,
    /// Whether it is a member that their own types must have, or a case that they must handle.
    pub is_demanded: bool,
    /// One for each overload.
    pub signatures: Vec<Signature>,
}

impl SymbolGraph {
    /// What each library offers, by its manifest and the rules of its language.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn api(&self, task: &Task) -> Result<Api, SymbolError> {
        let world = &*self.world;
        let exporter = Exporter::new(world, task)?;
        let (mut packages, mut files) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
        for package in world.snapshot.packages() {
            let modules = package.modules.iter().filter(|it| FileCategory::of(&it.1).is_none());
            let modules =
                Vec::from_iter(modules.filter_map(|(name, it)| Some((name, world.find(it)?))));
            let in_module = |&(name, file): &(&String, _)| {
                let described = |it: Export| Some((it.name.clone(), world.public_name(it, task)?));
                Vec::from_iter(exporter.exports(file, name).into_iter().filter_map(described))
            };
            let names = world.snapshot.threads().run(task, "api", &modules, in_module)?;
            if !modules.is_empty() {
                let own = packages.entry(package.name.clone()).or_default();
                names
                    .into_iter()
                    .flatten()
                    .for_each(|(name, it)| _ = own.entry(name).or_insert(it));
            }
            files.extend(modules.iter().map(|it| it.1));
        }
        world.check_current(task)?;
        Ok(Api { packages, coverage: world.coverage(&[], files) })
    }
}

impl World {
    fn public_name(&self, export: Export, task: &Task) -> Option<PublicName> {
        let Export { holder, visibility, targets, aliases, file, .. } = export;
        let is_own = |it: &&Decl| self.symbols(it.file, task)[it.id].kind != Kind::Namespace;
        let targets = Vec::from_iter(targets.iter().filter(is_own).copied());
        let place = targets.first().or(aliases.last());
        let mut name = PublicName {
            kind: targets.first().map(|it| self.symbols(it.file, task).symbol_kind(it.id)),
            path: self.file(place.map_or(file, |it| it.file)).path.clone(),
            range: place
                .map(|it| self.symbols(it.file, task)[it.id].name_range)
                .unwrap_or_default(),
            holder,
            is_listed: visibility == Visibility::Public,
            is_demanded: false,
            signatures: Vec::new(),
        };
        for decl in targets {
            let rules = self.rules(decl.file);
            self.with_source(decl.file, task, |source| {
                let declaration = &source.symbols[decl.id];
                let owner = source.symbols[declaration.scope].owner;
                name.is_demanded |= !rules.naming.is_dynamic
                    && owner.is_some_and(|owner| match source.symbols[owner].kind {
                        Kind::Interface | Kind::Trait => {
                            declaration.kind == Kind::Function
                                && !source.whole(decl.id).ends_with('}')
                        }
                        _ => {
                            declaration.kind == Kind::Variant
                                && !source.head(owner).contains("non_exhaustive")
                        }
                    });
                if declaration.is(Flag::Getter) || declaration.is(Flag::Setter) {
                    name.kind = Some(SymbolKind::Property);
                } else {
                    name.signatures.push(Signature::of(source, decl.id, rules));
                }
            });
        }
        Some(name)
    }
}
