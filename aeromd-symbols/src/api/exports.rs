//! Walks all that can be named from outside a module.

use std::collections::BTreeMap;

use aeromd_core::{Interrupted, Task};
use aeromd_parse::ReferenceKind;
use aeromd_parse::symbols::{DEFAULT, Expr, Flag, Kind, ScopeId, Space, WHOLE};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::infer::Binder;
use crate::languages::{Packages, Visibility};
use crate::world::{Decl, FileId, World};

/// How many names deep a walk goes. Modules can offer one another without end.
const DEEPEST: usize = 8;

/// One name, with what it means.
pub(crate) struct Export {
    pub(crate) name: String,
    pub(crate) holder: Option<String>,
    pub(crate) visibility: Visibility,
    pub(crate) targets: Vec<Decl>,
    pub(crate) aliases: Vec<Decl>,
    /// The module that offers it.
    pub(crate) file: FileId,
}

pub(crate) struct Exporter<'a> {
    world: &'a World,
    task: &'a Task,
    /// The extensions of each type.
    extensions: FxHashMap<Decl, Vec<Decl>>,
    /// The type of each extension.
    pub(crate) extended: FxHashMap<Decl, Decl>,
}

struct Walk<'a> {
    exporter: &'a Exporter<'a>,
    binder: Binder<'a>,
    /// The scopes around the present one.
    open: Vec<(FileId, ScopeId)>,
    /// How often each scope has been walked.
    visits: FxHashMap<(FileId, ScopeId), usize>,
    found: Vec<Export>,
}

impl<'a> Exporter<'a> {
    pub(crate) fn new(world: &'a World, task: &'a Task) -> Result<Self, Interrupted> {
        world.index_all(task)?;
        let files = Vec::from_iter(world.all().filter(|&it| !world.is_page(it)));
        let pairs = world.each(&files, task, |file| {
            let (symbols, mut binder) = (world.symbols(file, task), Binder::new(world, file, task));
            let all = symbols.declarations().filter(|it| it.1.kind == Kind::Extension);
            let pair = |id| Some((Decl { file, id }, binder.type_extended(Decl { file, id })?));
            Vec::from_iter(
                all.map(|it| it.0).filter_map(pair).filter(|it| !world.is_prelude(it.1.file)),
            )
        })?;
        let mut extensions = FxHashMap::<_, Vec<_>>::default();
        pairs
            .iter()
            .flatten()
            .for_each(|&(extension, ty)| extensions.entry(ty).or_default().push(extension));
        Ok(Self { world, task, extensions, extended: pairs.into_iter().flatten().collect() })
    }

    /// The module itself under `name`, then its names and their members.
    pub(crate) fn exports(&self, file: FileId, name: &str) -> Vec<Export> {
        let (open, visits, targets, aliases) = Default::default();
        let own = Export {
            name: name.into(),
            holder: None,
            visibility: Visibility::Public,
            targets,
            aliases,
            file,
        };
        let binder = Binder::new(self.world, file, self.task);
        let mut walk = Walk { exporter: self, binder, open, visits, found: vec![own] };
        let symbols = self.world.symbols(file, self.task);
        walk.module((file, symbols.exports), name, Visibility::Public);
        let namespaces = symbols
            .declarations()
            .filter(|it| it.1.kind == Kind::Namespace && it.1.is(Flag::Implied));
        for scope in namespaces.filter_map(|it| it.1.members) {
            walk.module((file, scope), &symbols.namespace(scope), Visibility::Public);
        }
        walk.found
    }

    /// The names that a scope declares and does not hide, each with its declarations.
    fn own_names(
        &self,
        (file, scope): (FileId, ScopeId),
    ) -> BTreeMap<&'a str, (Visibility, Vec<Decl>)> {
        let (symbols, mut names) = (self.world.symbols(file, self.task), BTreeMap::new());
        self.world.with_source(file, self.task, |source| {
            for &id in source
                .symbols
                .members(scope)
                .iter()
                .filter(|&&it| symbols[it].kind != Kind::Extension)
            {
                let visibility = self.world.rules(file).semantics.visibility(source, id);
                if visibility > Visibility::Hidden {
                    let entry = names
                        .entry(&*symbols[symbols[id].name])
                        .or_insert((visibility, Vec::new()));
                    entry.1.push(Decl { file, id });
                }
            }
        });
        names
    }

    /// Whether a glob passes on what it takes.
    fn passes_on(&self, file: FileId, from: FileId) -> bool {
        let (rules, path) = (self.world.rules(file), &self.world.file(from).path);
        let references = self.world.snapshot.references(&self.world.file(file).path);
        let mut references = references.into_iter().flat_map(|it| it.items);
        rules.naming.is_dynamic
            || (rules.packages == Packages::None
                && (file == from
                    || references.any(|it| {
                        it.kind == ReferenceKind::ReExport && it.resolution.target() == Some(path)
                    })))
    }
}

impl<'a> Walk<'a> {
    /// Enters a scope, unless the walk is in it already or has been there often.
    fn enter(&mut self, scope: (FileId, ScopeId)) -> bool {
        const MOST_VISITS: usize = 16;
        let visits = self.visits.entry(scope).or_default();
        *visits += 1;
        let is_new =
            *visits <= MOST_VISITS && self.open.len() < DEEPEST && !self.open.contains(&scope);
        self.open.extend(is_new.then_some(scope));
        is_new
    }

    /// The names of a scope and of the globs that it passes on.
    fn names(&mut self, scope: (FileId, ScopeId)) -> BTreeMap<&'a str, Visibility> {
        let Exporter { world, task, .. } = *self.exporter;
        let (mut names, mut waiting, mut seen) =
            (BTreeMap::new(), vec![scope], FxHashSet::from_iter([scope]));
        while let Some(next) = waiting.pop() {
            for (name, (visibility, _)) in self.exporter.own_names(next) {
                if next == scope || !matches!(name, DEFAULT | WHOLE) {
                    names.entry(name).or_insert(visibility);
                }
            }
            for &glob in &world.symbols(next.0, task)[next.1].globs {
                let sources = self.binder.modules_named(next.0, glob).into_iter();
                waiting.extend(
                    sources.filter(|&it| self.exporter.passes_on(next.0, it.0) && seen.insert(it)),
                );
            }
        }
        names
    }

    fn module(&mut self, scope: (FileId, ScopeId), prefix: &str, outer: Visibility) {
        let Exporter { world, task, .. } = *self.exporter;
        if !self.enter(scope) {
            return;
        }
        for (name, visibility) in self.names(scope) {
            let meaning =
                self.binder.patiently(|it| it.in_scope(scope.0, scope.1, name, Space::Any));
            let binding = self.binder.judge(&meaning);
            let (mut targets, aliases) = (binding.targets, binding.aliases);
            // `module.exports = { total }` offers the keys of its object.
            let whole = aliases.last().filter(|_| name == WHOLE).and_then(|alias| {
                let symbols = world.symbols(alias.file, task);
                let Expr::Declared(id) = symbols[symbols[alias.id].value?] else { return None };
                Some(alias.beside(id))
            });
            targets.extend(whole.filter(|it| !targets.contains(it)));
            let is_merged = name == WHOLE && whole.is_some();
            let full = if is_merged { prefix.into() } else { self.joined(scope.0, prefix, name) };
            let visibility = visibility.min(outer);
            self.inside(&targets, &aliases, &full, visibility);
            self.found.push(Export {
                name: full,
                holder: Some(prefix.into()),
                visibility,
                targets,
                aliases,
                file: scope.0,
            });
        }
        self.open.pop();
    }

    fn joined(&self, file: FileId, prefix: &str, name: &str) -> String {
        let separator = if self.exporter.world.rules(file).names_packages { "::" } else { "." };
        [prefix, name].join(separator)
    }

    /// Walks the members of a type, or the names of a module that a name stands for.
    fn inside(&mut self, targets: &[Decl], aliases: &[Decl], name: &str, visibility: Visibility) {
        let Exporter { world, task, .. } = *self.exporter;
        let is_module =
            |decl: &&Decl| world.symbols(decl.file, task)[decl.id].kind == Kind::Namespace;
        // Where a package's modules are listed by themselves, an import of one adds no names.
        let alias = aliases
            .first()
            .filter(|it| targets.is_empty() && world.rules(it.file).submodule.is_none());
        for &decl in targets.iter().filter(is_module).chain(alias) {
            let declaration = &world.symbols(decl.file, task)[decl.id];
            let mut scopes = Vec::from_iter(declaration.members.map(|it| (decl.file, it)));
            scopes.extend(
                declaration
                    .value
                    .into_iter()
                    .flat_map(|it| self.binder.modules_named(decl.file, it)),
            );
            scopes.into_iter().for_each(|it| self.module(it, name, visibility));
        }
        let mut seen = FxHashSet::default();
        for &ty in targets.iter().filter(|it| !is_module(it)) {
            let mut holders = vec![ty];
            if world.symbols(ty.file, task)[ty.id].kind.has_instances() {
                holders.extend(self.binder.patiently(|it| it.supertypes(ty)));
            }
            let added = holders.iter().filter_map(|it| self.exporter.extensions.get(it)).flatten();
            holders.extend(Vec::from_iter(added.copied()));
            for holder in holders {
                let declaration = &world.symbols(holder.file, task)[holder.id];
                // The members that a type has for a trait's sake are that trait's.
                let is_own = match declaration.kind {
                    Kind::Extension => declaration.bases.is_empty(),
                    Kind::Trait => holder == ty,
                    _ => true,
                };
                if let Some(scope) = declaration.members.filter(|_| is_own) {
                    self.members((holder.file, scope), (name, visibility), &mut seen);
                }
            }
        }
    }

    fn members(
        &mut self,
        scope: (FileId, ScopeId),
        (prefix, outer): (&str, Visibility),
        seen: &mut FxHashSet<&'a str>,
    ) {
        let Exporter { world, task, .. } = *self.exporter;
        if self.open.len() >= DEEPEST || self.open.contains(&scope) {
            return;
        }
        self.open.push(scope);
        for (name, (visibility, mut targets)) in self.exporter.own_names(scope) {
            targets.retain(|it| !world.symbols(it.file, task)[it.id].is(Flag::Implied));
            if !targets.is_empty() && seen.insert(name) {
                let (name, visibility) =
                    (self.joined(scope.0, prefix, name), visibility.min(outer));
                self.inside(&targets, &[], &name, visibility);
                let holder = Some(prefix.into());
                self.found.push(Export {
                    name,
                    holder,
                    visibility,
                    targets,
                    aliases: Vec::new(),
                    file: scope.0,
                });
            }
        }
        self.open.pop();
    }
}
