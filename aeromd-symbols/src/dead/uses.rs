//! The edges that code itself gives: its uses, its imports and its exports.

use aeromd_core::Interrupted;
use aeromd_parse::symbols::{DEFAULT, Expr, ExprId, FileSymbols, Flag, Kind, Use, WHOLE};
use aeromd_parse::{ReferenceKind, UseKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::reach::{Edge, Edges, Node};
use super::units::{Purpose, is_import_or_export};
use crate::Certainty;
use crate::infer::{Binder, Binding};
use crate::languages::{Packages, Visibility};
use crate::world::{Decl, FileId};

/// The types that inherit from each type directly.
pub(super) type Heirs = FxHashMap<Decl, Vec<Decl>>;

/// The edges out of one file.
struct FileUses<'a> {
    analysis: &'a Analysis<'a>,
    file: FileId,
    symbols: &'a FileSymbols,
    binder: Binder<'a>,
    edges: Vec<Edge>,
    seen: FxHashSet<(Node, Node, bool)>,
    /// Each base with its heir.
    heirs: Vec<(Decl, Decl)>,
    /// The files that its imports and exports take names from, each with one of those.
    imported: FxHashMap<FileId, Vec<Decl>>,
}

impl<'a> Analysis<'a> {
    pub(super) fn add_uses(&self, edges: &mut Edges) -> Result<Heirs, Interrupted> {
        // A name that nothing can be dead under is not worth binding.
        let mut names = FxHashSet::default();
        let mut acting = FxHashMap::<_, Vec<FileId>>::default();
        for &file in &self.files {
            let symbols = self.world.symbols(file, self.task);
            let shared = symbols
                .declarations()
                .filter(|it| it.1.ordinal.is_some() || it.1.kind == Kind::Alias);
            names.extend(shared.map(|it| &*symbols[it.1.name]));
            let units = &self.units[file.place()];
            if units.acts
                && units.purpose != Purpose::Test
                && self.world.rules(file).packages == Packages::Flat
            {
                acting.entry(self.path(file).parent()).or_default().push(file);
            }
        }
        let found = self.world.each(&self.files, self.task, |file| {
            let (edges, seen, heirs, imported) = Default::default();
            let (symbols, binder) =
                (self.world.symbols(file, self.task), Binder::new(self.world, file, self.task));
            let mut uses =
                FileUses { analysis: self, file, symbols, binder, edges, seen, heirs, imported };
            let values = uses.aliases();
            uses.uses(&names, &values);
            uses.references(&acting);
            uses.edges.extend(self.declaration_edges(file, &mut uses.binder));
            (uses.edges, uses.heirs)
        })?;
        let mut heirs = Heirs::default();
        for (own, pairs) in found {
            edges.extend(own);
            pairs.into_iter().for_each(|(base, heir)| heirs.entry(base).or_default().push(heir));
        }
        Ok(heirs)
    }

    /// Gives its edges to each `Exports` that an edge leads to.
    pub(super) fn add_exports(&self, edges: &mut Edges) -> Result<(), Interrupted> {
        let wanted = edges.all.iter().filter(|it| !edges.leave(it.to));
        let mut files = Vec::from_iter(
            wanted.filter_map(|it| if let Node::Exports(file) = it.to { Some(file) } else { None }),
        );
        files.sort_unstable();
        files.dedup();
        let found = self.world.each(&files, self.task, |file| {
            let is_loaded = !self.world.rules(file).packages.loads_types_alone()
                || self.units[file.place()].all.is_empty();
            let mut found = Vec::from_iter(
                is_loaded.then(|| Edge::new(Node::Exports(file), Node::File(file), "is loaded")),
            );
            for export in self.exporter.exports(file, "") {
                let is_doubt = export.visibility != Visibility::Public;
                let reason = if is_doubt {
                    "can be imported, though it is not offered"
                } else {
                    "is exported"
                };
                let nodes = export.targets.iter().chain(&export.aliases).map(|&it| self.node(it));
                found.extend(
                    nodes.map(|node| Edge {
                        is_doubt,
                        ..Edge::new(Node::Exports(file), node, reason)
                    }),
                );
            }
            found
        })?;
        edges.extend(found.into_iter().flatten());
        Ok(())
    }
}

impl FileUses<'_> {
    fn add(&mut self, edge: Edge) {
        if self.seen.insert((edge.from, edge.to, edge.is_doubt)) {
            self.edges.push(edge);
        }
    }

    fn add_meaning(&mut self, from: Node, binding: &Binding, is_doubt: bool) {
        let reason =
            if is_doubt { "is named in a comment or in a list of names" } else { "is used" };
        for &target in binding.targets.iter().chain(&binding.aliases) {
            self.add(Edge { is_doubt, ..Edge::new(from, self.analysis.node(target), reason) });
            // Rust declares a module in the file above its own.
            let declaration =
                &self.analysis.world.symbols(target.file, self.analysis.task)[target.id];
            let module = declaration.value.filter(|_| declaration.kind == Kind::Namespace);
            for (file, _) in module
                .into_iter()
                .flat_map(|it| self.binder.modules_named(target.file, it))
                .collect::<Vec<_>>()
            {
                self.add(Edge { is_doubt, ..Edge::new(from, Node::File(file), reason) });
            }
        }
    }

    /// The files that an import's path leads through, the last first.
    fn files_on_path(&mut self, value: ExprId) -> Vec<FileId> {
        let symbols = self.symbols;
        let path = std::iter::successors(Some(value), |&it| match symbols[it] {
            Expr::Member { receiver: parent, .. } | Expr::Path { parent, .. } => Some(parent),
            _ => None,
        });
        path.flat_map(|it| self.binder.modules_named(self.file, it)).map(|it| it.0).collect()
    }

    /// Adds what each import and export leads to, and gives each by its value.
    fn aliases(&mut self) -> FxHashMap<ExprId, Decl> {
        let (file, symbols, mut values) = (self.file, self.symbols, FxHashMap::default());
        let rules = self.analysis.world.rules(file);
        for (id, declaration) in
            symbols.declarations().filter(|it| is_import_or_export(symbols, it.0))
        {
            let (alias, value) = (Decl { file, id }, declaration.value.unwrap_or_default());
            let meaning =
                self.binder.patiently(|it| it.alias(alias, aeromd_parse::symbols::Space::Any));
            let binding = self.binder.judge(&meaning);
            self.add_meaning(Node::Decl(alias), &binding, false);
            self.add(Edge::new(Node::Decl(alias), Node::File(file), "declares it"));
            for module in self.files_on_path(value).into_iter().filter(|&it| it != file) {
                self.add(Edge::new(Node::Decl(alias), Node::File(module), "is imported"));
                self.imported.entry(module).or_default().push(alias);
            }
            if binding.is_open
                && let Some(name) = symbols[value].name()
            {
                let named = Node::named(rules.family, &symbols[name], false);
                self.add(Edge::doubt(Node::Decl(alias), named, ""));
            }
            // The names of a module that is exported whole can be used with no import of them.
            if declaration.scope == symbols.exports && symbols.exports != Default::default() {
                for (module, _) in self.binder.modules_named(file, value) {
                    self.add(Edge::doubt(
                        Node::Decl(alias),
                        Node::Exports(module),
                        "is in a module that is exported whole",
                    ));
                }
            }
            let is_a_module =
                binding.targets.is_empty() && !self.binder.modules_named(file, value).is_empty();
            if self.analysis.units[file.place()].purpose != Purpose::Product
                || (is_a_module && rules.submodule.is_some())
            {
                self.add(Edge::new(Node::File(file), Node::Decl(alias), "is imported"));
            }
            if declaration.is(Flag::Exports) {
                self.add(Edge::doubt(
                    Node::File(file),
                    Node::Decl(alias),
                    "is in `module.exports`, which can be read in ways that are not seen",
                ));
            }
            values.insert(value, alias);
        }
        let scopes = FxHashSet::from_iter(
            symbols
                .declarations()
                .map(|it| it.1.scope)
                .chain([symbols.exports, Default::default()]),
        );
        let mut scopes = Vec::from_iter(scopes);
        scopes.sort_unstable();
        for &glob in scopes.into_iter().flat_map(|it| &symbols[it].globs) {
            for module in self.files_on_path(glob) {
                self.add(Edge::new(Node::File(file), Node::File(module), "is imported whole"));
            }
            let meaning = self
                .binder
                .patiently(|it| it.meaning(file, glob, aeromd_parse::symbols::Space::Any));
            let binding = self.binder.judge(&meaning);
            self.add_meaning(Node::File(file), &binding, false);
        }
        values
    }

    fn uses(&mut self, names: &FxHashSet<&str>, alias_values: &FxHashMap<ExprId, Decl>) {
        let (file, symbols, analysis) = (self.file, self.symbols, self.analysis);
        let receivers = symbols.uses.iter().filter_map(|found| match symbols[found.expression] {
            Expr::Member { receiver: parent, .. } | Expr::Path { parent, .. } => Some(parent),
            _ => None,
        });
        let receivers = FxHashSet::from_iter(receivers);
        let is_wanted =
            |it: &&Use| it.kind != UseKind::Import && names.contains(&*symbols[it.name]);
        for found in
            symbols.uses.iter().filter(is_wanted).take_while(|_| analysis.task.check().is_ok())
        {
            let own = analysis.units[file.place()].node_at(file, found.range.start);
            let from = alias_values.get(&found.expression).map_or(own, |&it| Node::Decl(it));
            let binding = self.binder.bind(file, found);
            self.add_meaning(from, &binding, found.kind == UseKind::Mention);
            if found.kind == UseKind::Mention {
                continue;
            }
            if let (UseKind::Extends | UseKind::Implements, Some(id)) = (found.kind, found.within) {
                self.heirs.extend(binding.targets.iter().map(|&base| (base, Decl { file, id })));
            }
            self.by_name(from, found, &binding);
            let is_dynamic = analysis.world.rules(file).naming.is_dynamic;
            if is_dynamic && !receivers.contains(&found.expression) && found.kind == UseKind::Read {
                let values = binding.aliases.iter().filter_map(|it| {
                    Some((it.file, analysis.world.symbols(it.file, analysis.task)[it.id].value?))
                });
                for (module, _) in
                    Vec::from_iter(values.flat_map(|it| self.binder.modules_named(it.0, it.1)))
                {
                    self.add(Edge::doubt(
                        from,
                        Node::Exports(module),
                        "is in a module that is passed as a value",
                    ));
                }
            }
        }
    }

    /// A use whose meaning is not certain may be of anything with its name.
    fn by_name(&mut self, from: Node, found: &Use, binding: &Binding) {
        let (world, task) = (self.analysis.world, self.analysis.task);
        let (rules, name) = (world.rules(self.file), &*self.symbols[found.name]);
        let is_bare = matches!(self.symbols[found.expression], Expr::Name { .. });
        let is_unknown = binding.is_open || binding.certainty == Some(Certainty::Unresolved);
        let is_abstract = binding.targets.iter().any(|target| {
            let symbols = world.symbols(target.file, task);
            symbols[symbols[target.id].scope]
                .owner
                .is_some_and(|it| symbols[it].kind == Kind::Interface)
        });
        // Where any object with the right member will do, a known type proves nothing.
        let could_be_any = rules.naming.is_dynamic || binding.targets.is_empty() || is_abstract;
        if is_unknown || (!is_bare && could_be_any) {
            self.add(Edge::doubt(from, Node::named(rules.family, name, true), ""));
        }
        let could_be_bare = found.is_tentative && binding.targets.is_empty();
        if could_be_bare
            || is_unknown
                && (is_bare
                    || found.as_variable.is_some()
                    || rules.naming.is_dynamic
                    || matches!(self.symbols[found.expression], Expr::Path { .. }))
        {
            self.add(Edge::doubt(from, Node::named(rules.family, name, false), ""));
        }
    }

    /// The files that it loads for another reason than a name.
    fn references(&mut self, acting: &FxHashMap<Option<aeromd_core::WorkspacePath>, Vec<FileId>>) {
        let (analysis, own) = (self.analysis, Node::File(self.file));
        let (world, path) = (analysis.world, analysis.path(self.file));
        let rules = world.rules(self.file);
        let references = world.snapshot.references(path).map(|it| it.items).unwrap_or_default();
        let targets = references.iter().filter_map(|it| Some((it.kind, it.resolution.target()?)));
        if rules.packages != Packages::None {
            let folders = targets.map(|it| Some(it.1.clone())).chain([path.parent()]);
            for &file in folders.filter_map(|it| acting.get(&it)).flatten() {
                self.add(Edge::new(own, Node::File(file), "runs when its package is loaded"));
            }
            return;
        }
        for (kind, file) in targets
            .filter_map(|(kind, it)| Some((kind, world.find(it).filter(|&it| !world.is_page(it))?)))
        {
            let (acts, to) = (analysis.units[file.place()].acts, Node::File(file));
            let aliases = self.imported.get(&file).cloned().unwrap_or_default();
            match kind {
                ReferenceKind::Module => {
                    self.add(Edge::new(to, own, "declares its module"));
                    self.edges.extend(acts.then(|| Edge::new(own, to, "is compiled")));
                }
                _ if !rules.naming.is_dynamic => {}
                ReferenceKind::Import | ReferenceKind::TypeImport | ReferenceKind::ReExport
                    if !aliases.is_empty() =>
                {
                    let reason = "is imported, and loading its file has an effect";
                    let is_loaded = acts && kind != ReferenceKind::TypeImport;
                    self.edges.extend(is_loaded.then(|| Edge::doubt(own, to, reason)));
                }
                ReferenceKind::Import | ReferenceKind::ReExport | ReferenceKind::Mock => {
                    self.add(Edge::new(own, to, "is imported"))
                }
                ReferenceKind::Require if !aliases.is_empty() => {
                    self.add(Edge::new(own, to, "is required"))
                }
                _ => {
                    self.add(Edge::new(own, to, "is loaded"));
                    self.add(Edge::doubt(
                        own,
                        Node::Exports(file),
                        "is in a module that is loaded whole",
                    ));
                    self.edges.extend(
                        analysis.default_export(file).map(|it| Edge::new(own, it, "is loaded")),
                    );
                }
            }
        }
        let package = rules.family.info().package_file.into_iter().flat_map(|name| {
            path.ancestors().skip(1).filter_map(move |it| world.find(&it.join(name)?))
        });
        for file in package.filter(|&it| it != self.file).take(1) {
            self.edges.push(Edge::new(own, Node::File(file), "is loaded with its modules"));
        }
    }
}

impl Analysis<'_> {
    /// What a file exports under no name of its own.
    pub(super) fn default_export(&self, file: FileId) -> impl Iterator<Item = Node> {
        let symbols = self.world.symbols(file, self.task);
        let names = [DEFAULT, WHOLE].into_iter().filter_map(|it| symbols.name(it));
        names
            .flat_map(|it| symbols.declared(symbols.exports, it))
            .map(move |&id| self.node(Decl { file, id }))
    }
}
