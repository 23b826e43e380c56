//! Divides a file into units: the declarations that can be dead by themselves.

use aeromd_core::{Position, Range, Task};
use aeromd_graph::{FileCategory, Role, is_configuration};
use aeromd_parse::symbols::{DeclId, Expr, FileSymbols, Flag, Kind, ScopeId};
use aeromd_parse::{Dialect, UseKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::reach::Node;
use crate::edits::attributes;
use crate::languages::{Extensions, Packages, Rules, is_among};
use crate::source::Source;
use crate::world::{Decl, FileId, World};

/// What a file is to a search for dead code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Only this is judged.
    #[default]
    Product,
    /// It is a configuration, an example, a stub, a copy, generated or unreadable. All of it is alive.
    Tool,
    Test,
}

#[derive(Default)]
pub(super) struct Units {
    pub(super) purpose: Purpose,
    /// In the order of the text. Overloads are one unit, which the first of them stands for.
    pub(super) all: Vec<DeclId>,
    unit_of: FxHashMap<DeclId, DeclId>,
    /// The stretches whose uses belong to a unit, in order, each with the place of the one around it.
    stretches: Vec<(Range, DeclId, Option<usize>)>,
    /// The units whose values have an effect, and so belong to what holds them.
    pub(super) with_effect: FxHashSet<DeclId>,
    /// The units that are tests.
    pub(super) tests: Vec<DeclId>,
    /// Whether loading the file does something, there or in what it loads.
    pub(super) acts: bool,
    pub(super) is_program: bool,
    pub(super) reflects: bool,
    pub(super) lists_heirs: bool,
    pub(super) loads_by_name: bool,
}

impl Units {
    pub(super) fn read(world: &World, file: FileId, task: &Task) -> Self {
        if world.is_page(file) {
            return Self::default();
        }
        let (path, rules) = (&world.file(file).path, world.rules(file));
        world.with_source(file, task, |source| {
            let text = source.text.text;
            let has = |signs: &[&str]| signs.iter().any(|it| text.contains(it));
            let is_a_tool = FileCategory::of(path).is_some()
                || aeromd_graph::is_record(path)
                || FileCategory::is_marked_as_generated(text)
                || (rules.naming.is_dynamic && is_configuration(path))
                || path.name().contains(".stories.")
                || Dialect::of(path.name())
                    .is_some_and(|it| it.only_declares() || it.language().info().has_cells)
                || world.gap(file).is_some();
            let mut units = Self {
                purpose: match Role::of(path) {
                    Role::Test => Purpose::Test,
                    _ if is_a_tool => Purpose::Tool,
                    _ => Purpose::Product,
                },
                is_program: (text.starts_with("#!") && !text.starts_with("#!["))
                    || has(rules.loading.program_signs),
                reflects: has(rules.loading.reflection_signs),
                lists_heirs: has(rules.loading.heir_signs),
                loads_by_name: has(rules.loading.loader_signs),
                ..Self::default()
            };
            let effects = effects(source.symbols, rules);
            if units.purpose == Purpose::Product {
                units.divide(source, &effects, world, file, task);
            }
            units.acts = units.has_an_effect(source, &effects, rules);
            units
        })
    }

    fn divide(
        &mut self,
        source: &Source<'_>,
        effects: &[Position],
        world: &World,
        file: FileId,
        task: &Task,
    ) {
        let (symbols, rules) = (source.symbols, world.rules(file));
        let mut sharers = FxHashMap::<_, usize>::default();
        symbols.symbols.iter().for_each(|&it| *sharers.entry(symbols[it].span).or_default() += 1);
        for &id in &symbols.symbols {
            let declaration = &symbols[id];
            let is_stored = is_stored(source, id, rules);
            let stands_alone = || sharers[&declaration.span] == 1 && is_alone(source, id);
            if !self.can_be_unit(source, id, rules)
                || (declaration.kind.is_variable() && !is_stored && !stands_alone())
            {
                continue;
            }
            let parts = if declaration.kind == Kind::Extension {
                Vec::new()
            } else {
                world.parts(Decl { file, id }, task)
            };
            let unit = parts
                .iter()
                .filter(|it| it.file == file)
                .find_map(|it| self.unit_of.get(&it.id))
                .copied()
                .unwrap_or(id);
            self.unit_of.insert(id, unit);
            self.all.extend((unit == id).then_some(id));
            if rules.loading.test_marks.iter().any(|it| source.head(id).contains(it)) {
                self.tests.push(unit);
            }
            let next = effects.partition_point(|&it| it < declaration.range.start);
            let calls = effects.get(next).is_some_and(|&it| it < declaration.range.end);
            let runs_in_place = declaration.value.is_some_and(|it| match symbols[it] {
                Expr::Call { callee, .. } => symbols[callee].name().is_none(),
                ref other => matches!(other, Expr::Awaited(_)),
            });
            let has_an_effect = match declaration.kind {
                Kind::Class => calls && rules.naming.is_dynamic && runs_code(source, id, effects),
                kind => {
                    kind.is_variable()
                        && (calls || (runs_in_place && rules.loading.pure_calls != "*"))
                }
            };
            if has_an_effect {
                self.with_effect.insert(unit);
            } else if !is_stored {
                let mut range = declaration.range;
                range.start = declaration.doc.map_or(range.start, |it| {
                    source.text.lines().position(it.start).min(range.start)
                });
                self.add_stretch(range, unit);
            }
        }
    }

    fn can_be_unit(&self, source: &Source<'_>, id: DeclId, rules: &Rules) -> bool {
        let (symbols, name) = (source.symbols, source.name(id));
        let declaration = &symbols[id];
        let is_held = match symbols[declaration.scope].owner {
            None => declaration.scope == ScopeId::TOP || declaration.scope == symbols.exports,
            Some(owner) => match symbols[owner].kind {
                Kind::Extension if rules.extensions == Extensions::InPackage => true,
                Kind::Namespace if symbols[owner].is(Flag::Implied) => true,
                // What a trait or an interface asks for goes with it.
                Kind::Extension if !symbols[owner].bases.is_empty() => false,
                Kind::Class | Kind::Struct | Kind::Enum | Kind::Extension | Kind::Namespace => {
                    self.unit_of.get(&owner).is_some_and(|it| !self.tests.contains(it))
                }
                _ => false,
            },
        };
        match declaration.kind {
            Kind::Namespace if declaration.members.is_none() => false,
            // What is only declared here can be a part of something from outside.
            _ if source.has_modifier(id, "declare") => false,
            Kind::Extension => is_held && rules.extensions == Extensions::Anywhere,
            Kind::Field => is_held && !name.starts_with("__"),
            _ if declaration.is(Flag::InBody) => false,
            Kind::Variable => is_held && !name.starts_with("__") && name != "_",
            _ => is_held,
        }
    }

    fn add_stretch(&mut self, range: Range, unit: DeclId) {
        let outer = self.stretch_at(range.start);
        self.stretches.push((range, unit, outer));
    }

    fn stretch_at(&self, at: Position) -> Option<usize> {
        let last = self.stretches.partition_point(|it| it.0.start <= at).checked_sub(1);
        let mut around = std::iter::successors(last, |&it| self.stretches[it].2);
        around.find(|&it| at < self.stretches[it].0.end)
    }

    /// The node that a use at a position belongs to.
    pub(super) fn node_at(&self, file: FileId, at: Position) -> Node {
        self.stretch_at(at)
            .map_or(Node::File(file), |it| Node::Decl(Decl { file, id: self.stretches[it].1 }))
    }

    pub(super) fn node(&self, symbols: &FileSymbols, decl: Decl) -> Node {
        match self.unit_of.get(&decl.id) {
            Some(&id) => Node::Decl(decl.beside(id)),
            None if is_import_or_export(symbols, decl.id) => Node::Decl(decl),
            None => self.node_at(decl.file, symbols[decl.id].name_range.start),
        }
    }

    /// The declarations of one unit.
    pub(super) fn parts<'a>(
        &'a self,
        symbols: &'a FileSymbols,
        unit: DeclId,
    ) -> impl Iterator<Item = DeclId> + 'a {
        let namesakes = symbols.declared(symbols[unit].scope, symbols[unit].name).iter().copied();
        namesakes.filter(move |it| self.unit_of.get(it) == Some(&unit))
    }

    fn has_an_effect(&self, source: &Source<'_>, effects: &[Position], rules: &Rules) -> bool {
        let symbols = source.symbols;
        let is_registered = |&id: &DeclId| {
            symbols[id].kind == Kind::Function
                && symbols[id].scope == ScopeId::TOP
                && (is_among(rules.loading.started, source.name(id))
                    || attributes(source.head(id))
                        .any(|it| !is_among(rules.naming.inert_attributes, it)))
        };
        // A macro at the top of a file can declare anything.
        let mut loose =
            symbols.uses.iter().filter(|it| !matches!(it.kind, UseKind::Import | UseKind::Mention));
        let is_loose = |at: Position| self.stretch_at(at).is_none();
        !rules.packages.loads_types_alone()
            && (symbols.symbols.iter().any(is_registered)
                || effects.iter().any(|&it| is_loose(it))
                || (!rules.naming.is_dynamic && loose.any(|it| is_loose(it.range.start))))
    }
}

/// The key of `{ total }` is an alias too, and is one of these only in `module.exports`.
pub(super) fn is_import_or_export(symbols: &FileSymbols, id: DeclId) -> bool {
    symbols[id].kind == Kind::Alias && (!symbols.is_in_shape(id) || symbols[id].is(Flag::Exports))
}

/// Whether it is a field or a variant, whose place or name can matter with no use.
pub(super) fn is_stored(source: &Source<'_>, id: DeclId, rules: &Rules) -> bool {
    let declaration = &source.symbols[id];
    let is_constant = !rules.naming.is_dynamic && source.has_modifier(id, "static");
    declaration.kind == Kind::Variant
        || (declaration.kind == Kind::Field && !declaration.is(Flag::Callable) && !is_constant)
}

/// Whether the body of a class has one of the effects outside its members, or in a static one.
fn runs_code(source: &Source<'_>, class: DeclId, effects: &[Position]) -> bool {
    let (symbols, declaration) = (source.symbols, &source.symbols[class]);
    let members = declaration.members.map_or(&[][..], |it| symbols.members(it));
    let body = source.text.lines().position(declaration.signature.end)..declaration.range.end;
    let inside = &effects[effects.partition_point(|&it| it < body.start)..];
    inside.iter().take_while(|it| body.contains(it)).any(|at| {
        let holds = |&&it: &&DeclId| (symbols[it].range.start..symbols[it].range.end).contains(at);
        members.iter().find(holds).is_none_or(|&it| source.has_modifier(it, "static"))
    })
}

/// Whether a declaration has its lines to itself.
fn is_alone(source: &Source<'_>, id: DeclId) -> bool {
    let (before, after) = source.text.around(&source.symbols[id].span.bytes());
    let after = after.trim_start_matches([' ', '\t', ';']);
    before.trim().is_empty()
        && (after.is_empty() || ["//", "#", "/*"].iter().any(|it| after.starts_with(it)))
}

/// The calls and the writes that are made when a file is loaded, in order.
fn effects(symbols: &FileSymbols, rules: &Rules) -> Vec<Position> {
    let functions = symbols.declarations().filter(|it| it.1.kind == Kind::Function);
    let mut functions = Vec::from_iter(functions.map(|it| it.1.range));
    functions.sort_unstable();
    let (mut next, mut covered_to) = (functions.into_iter().peekable(), Position::default());
    let is_an_effect = |found: &&aeromd_parse::symbols::Use| {
        while let Some(function) = next.next_if(|it| it.start <= found.range.start) {
            covered_to = covered_to.max(function.end);
        }
        let is_call = matches!(found.kind, UseKind::Call | UseKind::Construction)
            && !is_among(rules.loading.pure_calls, &symbols[found.name]);
        let is_write =
            found.kind == UseKind::Write && !found.is_tentative && rules.naming.is_dynamic;
        covered_to <= found.range.start && rules.loading.pure_calls != "*" && (is_call || is_write)
    };
    symbols.uses.iter().filter(is_an_effect).map(|it| it.range.start).collect()
}

impl Analysis<'_> {
    /// A file acts if one that it loads does.
    pub(super) fn spread_effects(&mut self) {
        let mut waiting =
            Vec::from_iter(self.files.iter().copied().filter(|it| self.units[it.place()].acts));
        while let Some(file) = waiting.pop() {
            let rules = self.world.rules(file);
            let links = self
                .world
                .snapshot
                .backlinks(self.path(file))
                .map(|it| it.items)
                .unwrap_or_default();
            let loads = |kind: aeromd_parse::ReferenceKind| match rules.naming.is_dynamic {
                true => kind.loads_code(),
                false => {
                    kind == aeromd_parse::ReferenceKind::Module && rules.packages == Packages::None
                }
            };
            for loader in links
                .iter()
                .filter(|it| loads(it.kind))
                .filter_map(|it| self.world.find(&it.source))
            {
                if !std::mem::replace(&mut self.units[loader.place()].acts, true) {
                    waiting.push(loader);
                }
            }
        }
    }
}
