//! The edges between a declaration and what holds it, inherits it or may call it unseen.

use aeromd_core::Interrupted;
use aeromd_parse::symbols::{DEFAULT, DeclId, Flag, Kind};

use super::Analysis;
use super::reach::{Edge, Edges, Node, Reached};
use super::units::{Purpose, Units, is_stored};
use super::uses::Heirs;
use crate::edits::{Hazard, Search, attributes};
use crate::infer::{Binder, Outside};
use crate::languages::{Extensions, Visibility, is_among};
use crate::source::Source;
use crate::world::{Decl, FileId};

impl<'a> Analysis<'a> {
    /// A member belongs to its type or to its extension, and an extension to its type.
    pub(super) fn find_owners(&mut self) -> Result<(), Interrupted> {
        for &file in &self.files {
            let (symbols, rules) = (self.world.symbols(file, self.task), self.world.rules(file));
            for &id in &self.units[file.place()].all {
                let decl = Decl { file, id };
                let holder = symbols[symbols[id].scope].owner.map(|it| decl.beside(it));
                let is_unit = |it: &Decl| {
                    rules.extensions == Extensions::Anywhere
                        || symbols[it.id].kind != Kind::Extension
                };
                let owner = match symbols[id].kind {
                    Kind::Extension => self.exporter.extended.get(&decl).copied(),
                    _ => holder
                        .filter(is_unit)
                        .or_else(|| self.exporter.extended.get(&holder?).copied()),
                };
                if let Some(Node::Decl(owner)) = owner.map(|it| self.node(it)) {
                    self.owners.insert(decl, owner);
                }
            }
        }
        self.task.check()
    }

    pub(super) fn declaration_edges(&self, file: FileId, binder: &mut Binder<'a>) -> Vec<Edge> {
        let (symbols, rules, units) = (
            self.world.symbols(file, self.task),
            self.world.rules(file),
            &self.units[file.place()],
        );
        let mut edges = Vec::from_iter(
            units
                .tests
                .iter()
                .map(|&id| Edge::new(Node::Test, Node::Decl(Decl { file, id }), "is a test")),
        );
        for &id in &units.all {
            let (decl, name) = (Decl { file, id }, &*symbols[symbols[id].name]);
            let (own, owner) = (Node::Decl(decl), self.owners.get(&decl).copied());
            edges.push(Edge::new(own, Node::File(file), "declares it"));
            edges.extend(owner.map(|it| Edge::new(own, Node::Decl(it), "has it as a member")));
            if symbols[id].kind == Kind::Extension {
                edges.extend(self.extension_edges(decl, binder));
                continue;
            }
            if rules.packages.has_namespaces() {
                let parts = binder.patiently(|it| it.parts(decl));
                let elsewhere = parts.iter().filter(|it| it.file != file).map(|&it| self.node(it));
                edges.extend(elsewhere.map(|it| Edge::new(it, own, "is a part of it")));
            }
            let is_member = symbols[symbols[id].scope]
                .owner
                .is_some_and(|it| symbols[it].kind != Kind::Namespace);
            let named = Node::named(rules.family, name, is_member);
            edges.push(Edge::doubt(named, own, MAY_BE_MEANT).needing(owner));
            if is_among(rules.loading.started, name) && (!is_member || rules.members_are_in_scope) {
                edges.push(Edge::new(Node::File(file), own, "runs when its file is loaded"));
            }
            let class = owner.map(|it| binder.name_of(it));
            if let Some(class) =
                owner.filter(|_| class.and_then(|it| rules.constructor_of(it)) == Some(name))
            {
                edges.push(Edge::new(Node::Decl(class), own, "is its constructor"));
            }
        }
        // What overrides a member lives while that member and its own type do.
        for &id in symbols
            .symbols
            .iter()
            .filter(|&&it| symbols[symbols[it].scope].owner.is_some() && !symbols.is_in_shape(it))
        {
            let (own, is_function) =
                (self.node(Decl { file, id }), symbols[id].kind == Kind::Function);
            let unit = if let Node::Decl(unit) = own { Some(unit) } else { None };
            let owner = unit.and_then(|it| self.owners.get(&it).copied());
            // A call of a trait's method is all that shows the trait to be used.
            if symbols[symbols[id].scope].owner.is_some_and(|it| symbols[it].kind == Kind::Trait) {
                let named = Node::named(rules.family, &symbols[symbols[id].name], true);
                edges.push(Edge::doubt(named, own, MAY_BE_MEANT));
            }
            for base in binder.patiently(|it| it.overridden(Decl { file, id })) {
                edges.push(Edge::new(own, self.node(base), "is overridden"));
                if owner.is_some() && (is_function || rules.naming.is_dynamic) {
                    edges.push(Edge::new(self.node(base), own, "overrides it").needing(owner));
                }
            }
        }
        edges
    }

    /// An extension lives while its type and its trait do, as far as they are in the workspace.
    fn extension_edges(&self, extension: Decl, binder: &mut Binder<'a>) -> Vec<Edge> {
        let (own, ty) = (Node::Decl(extension), self.owners.get(&extension).copied());
        let traits = binder.patiently(|it| it.supertypes(extension));
        let is_trait =
            |it: &Decl| self.world.symbols(it.file, self.task)[it.id].kind == Kind::Trait;
        let has_bases =
            !self.world.symbols(extension.file, self.task)[extension.id].bases.is_empty();
        let traits = Vec::from_iter(traits.into_iter().filter(|it| has_bases && is_trait(it)));
        match (&traits[..], ty) {
            ([], Some(ty)) => vec![Edge::new(Node::Decl(ty), own, "extends it")],
            ([], None) => vec![Edge::new(Node::Tool, own, "extends a type from outside")],
            _ => traits
                .iter()
                .map(|&it| Edge::new(self.node(it), own, "implements it").needing(ty))
                .collect(),
        }
    }

    /// Adds the ways in which a unit that is not yet alive could be called with no use of it.
    pub(super) fn add_unseen_calls(
        &self,
        edges: &mut Edges,
        alive: &Reached,
        heirs: &Heirs,
    ) -> Result<(), Interrupted> {
        let found = self.world.each(&self.files, self.task, |file| {
            let units = self.units[file.place()].all.iter().map(|&id| Decl { file, id });
            let units = Vec::from_iter(units.filter(|&it| !alive.contains_key(&Node::Decl(it))));
            let of_all = |source: &Source<'_>| {
                Vec::from_iter(units.iter().filter_map(|&it| self.unseen_call(source, it, heirs)))
            };
            if units.is_empty() {
                Vec::new()
            } else {
                self.world.with_source(file, self.task, of_all)
            }
        })?;
        edges.extend(found.into_iter().flatten());
        Ok(())
    }

    fn unseen_call(&self, source: &Source<'_>, decl: Decl, heirs: &Heirs) -> Option<Edge> {
        let (rules, snapshot) = (self.world.rules(decl.file), &self.world.snapshot);
        let (own, owner, name) =
            (Node::Decl(decl), self.owners.get(&decl).copied(), source.name(decl.id));
        let holder = owner.map_or(Node::File(decl.file), Node::Decl);
        let parts = Vec::from_iter(self.units[decl.file.place()].parts(source.symbols, decl.id));
        let around = |id: &DeclId| source.symbols[source.symbols[*id].scope].owner;
        let holders = std::iter::successors(around(&decl.id), around);
        if parts.iter().copied().chain(holders).any(|it| self.is_marked(source, it, decl.file)) {
            return Some(Edge::new(Node::Tool, own, "is marked to be kept"));
        }
        let heads = parts.iter().map(|&it| source.head(it));
        // The attributes beside a derive are that derive's own.
        let active = heads.filter(|it| !it.contains("derive(")).flat_map(attributes);
        let active =
            Vec::from_iter(active.filter(|it| !is_among(rules.naming.inert_attributes, it)));
        let finder = if owner.is_none() && rules.loading.is_scanned { Node::Tool } else { holder };
        if let Some(framework) =
            active.iter().find_map(|it| snapshot.registrar_of(source.text.path, it))
        {
            return Some(Edge::new(finder, own, format!("is registered with {framework}")));
        } else if let Some(attribute) = active.first() {
            return Some(Edge::doubt(finder, own, format!("may be registered by `{attribute}`")));
        } else if source.symbols[decl.id].kind == Kind::Extension || name == DEFAULT {
            return None;
        } else if let Some(framework) =
            owner.and_then(|_| snapshot.caller_of(source.text.path, name))
        {
            return Some(Edge::new(holder, own, format!("is called by {framework}")));
        }
        let mut search = Search::new(self.world, decl, self.task);
        let mut waiting = Vec::from_iter(search.owner(decl));
        while let Some(ty) = waiting.pop() {
            waiting.extend(
                heirs.get(&ty).filter(|_| !search.types.contains(&ty)).into_iter().flatten(),
            );
            search.types.insert(ty);
        }
        let hazard = search.called_from_outside(decl, source.head(decl.id), None);
        let doubt = match hazard.or_else(|| rules.semantics.known_by_name(&search, decl)) {
            Some(Hazard::Reserved) => {
                return Some(Edge::new(holder, own, "is called by the language or its tools"));
            }
            Some(Hazard::ImplementsOutside) => {
                return Some(Edge::new(holder, own, "implements something from outside"));
            }
            Some(_) if is_stored(source, decl.id, rules) => {
                return Some(Edge::new(holder, own, "is read by a library"));
            }
            Some(Hazard::MayOverride) => "may implement something from outside",
            Some(_) => "may be reached by its name, from outside",
            None => self.other_doubt(source, decl, &search)?,
        };
        Some(Edge::doubt(if doubt == MAY_BE_FOUND { finder } else { holder }, own, doubt))
    }

    /// Whether a comment or an attribute says that a declaration is to stay.
    fn is_marked(&self, source: &Source<'_>, id: DeclId, file: FileId) -> bool {
        let declaration = &source.symbols[id];
        let above =
            source.text.before(declaration.span.bytes().start).trim_end_matches([' ', '\t']);
        let comments = above.lines().rev().take_while(|it| it.trim_start().starts_with(['/', '*']));
        let texts = Vec::from_iter(comments.chain([source.head(id)]));
        let lines = declaration.range.start.line..=declaration.name_range.start.line;
        let ignores =
            self.world.snapshot.facts(source.text.path).map_or(&[][..], |it| it.ignores());
        let mut ignores =
            ignores.iter().filter(|it| it.line().is_some_and(|it| lines.contains(&it.start.line)));
        ignores.any(super::entries::silences_dead_code)
            || self
                .world
                .rules(file)
                .loading
                .keep_marks
                .iter()
                .any(|mark| texts.iter().any(|it| it.contains(mark)))
    }

    fn other_doubt(
        &self,
        source: &Source<'_>,
        decl: Decl,
        search: &Search<'_>,
    ) -> Option<&'static str> {
        let (rules, declaration) = (self.world.rules(decl.file), &source.symbols[decl.id]);
        let mut binder = Binder::new(self.world, decl.file, self.task);
        let reflects = |file: FileId| self.units[file.place()].reflects;
        let is_public = rules.semantics.visibility(source, decl.id) > Visibility::Hidden;
        if is_stored(source, decl.id, rules) {
            return Some("is a field or a variant, whose name or place can matter with no use");
        }
        if let Some(owner) =
            search.owner(decl).filter(|it| source.symbols[it.id].kind != Kind::Namespace)
        {
            let mut related = binder.patiently(|it| it.supertypes(owner));
            related.extend(&search.types);
            let users = || self.world.holders(search.name_of(owner), self.task).into_iter();
            let is_library = self.package_of(decl.file).is_some_and(|it| !it.modules.is_empty());
            return if related.iter().any(|it| reflects(it.file))
                || (is_public && users().any(reflects))
            {
                Some("may be reached by a computed name")
            } else if is_public && search.is_decorated(owner) {
                Some("is a member of a class that a decorator hands to a framework")
            } else if rules.semantics.property_name(source.name(decl.id)).is_some() && is_public {
                Some("is an accessor, which frameworks call by its name")
            } else {
                (is_public && is_library)
                    .then_some("is a public member of a type that a library may hand out")
            };
        }
        if declaration.kind == Kind::Class && rules.loading.is_scanned {
            let bases = binder.patiently(|it| it.supertypes(decl));
            let lists_heirs = |units: &Units| units.lists_heirs && units.purpose != Purpose::Test;
            let is_watched = bases.iter().any(|it| reflects(it.file))
                || (!bases.is_empty() && self.units.iter().any(lists_heirs));
            if is_watched
                || (rules.naming.is_dynamic
                    && binder.inherits_from_outside(decl, "Meta") >= Outside::Perhaps)
            {
                return Some(MAY_BE_FOUND);
            }
        }
        let is_a_module = || {
            let facts = self.world.snapshot.facts(source.text.path);
            !source.symbols.members(source.symbols.exports).is_empty()
                || facts.is_ok_and(|it| it.references().iter().any(|it| it.kind().is_import()))
        };
        if rules.merges_declarations && !is_a_module() {
            return Some("is a global of a plain script, which any other script can use");
        }
        let is_counted = declaration.kind == Kind::Variable
            && !declaration.is(Flag::Callable)
            && !rules.naming.is_dynamic
            && {
                let is_bare =
                    |id: DeclId| !source.whole(id).contains('=') && source.head(id).is_empty();
                let next =
                    declaration.ordinal.and_then(|it| source.symbols.symbols.get(it as usize + 1));
                source.whole(decl.id).contains("iota")
                    || is_bare(decl.id)
                    || next.is_some_and(|&it| is_bare(it))
            };
        let reads_its_names = ["globals()", "eval(", "paste!", "include!(", "__name__]"]
            .iter()
            .any(|it| source.text.text.contains(it));
        match is_counted {
            true => Some("is one of a group whose order gives their values"),
            false => reads_its_names.then_some("may be reached by a computed name"),
        }
    }
}

const MAY_BE_MEANT: &str = "may be meant by code whose meaning is not known";
const MAY_BE_FOUND: &str = "has a base that may keep a list of its heirs";
