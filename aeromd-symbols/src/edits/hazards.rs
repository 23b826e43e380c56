//! The ways in which a new name could change what a program does, other than through a use.

use std::sync::{Mutex, OnceLock};

use aeromd_parse::symbols::{Expr, Flag, Kind};
use rustc_hash::FxHashMap;

use super::family::Search;
use super::tokens::{BoundToken, Role};
use super::{Reach, Token};
use crate::infer::Outside;
use crate::languages::{Extensions, Packages, is_among};
use crate::world::{Decl, FileId, locked};

/// What stands in the way of a rename. The message follows the name of its symbol.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Hazard {
    #[error("is a name that the language or its tools look for; leave it")]
    Reserved,
    #[error("implements something outside the workspace, which keeps its name; leave it")]
    ImplementsOutside,
    #[error("is filled in by its name, by a test runner; leave it")]
    FilledByName,
    #[error("is the name of a module; move its file instead")]
    Module,
    #[error("cannot become `{0}`, which is declared here; choose another name")]
    Collision(String),
    #[error("could not be used here as `{0}`, which is not exported; choose a name that is")]
    Hidden(String),
    #[error("may override or implement something outside the workspace; check its type's bases")]
    MayOverride,
    #[error("may be called by code from outside, which is given its object; check what that needs")]
    HandedOutside,
    #[error("may be known to `{0}` by its name; check what that makes of it")]
    Registered(String),
    #[error("is a key of an object with no written type; check what reads the object")]
    Untyped,
    #[error("is in a file that a framework may load for its names; check what loads it")]
    Loaded,
    #[error("is used nowhere, and nothing refers to its file; check whether something loads that")]
    Unexplained,
    #[error("is only declared here, and defined where the workspace does not show; check there")]
    Undefined,
    #[error("is found by how its name starts; check that it will still be run")]
    Undiscovered,
    #[error("may be taken for another `{0}`, of the system or around a macro; choose another name")]
    Captured(String),
    #[error("can also mean something else here; check this use")]
    Shared,
    #[error("is in a module that reaches its own names at run time; check how it does")]
    OpenModule,
    #[error(
        "is added to a type from outside, whose own member would win; check that it has no `{0}`"
    )]
    Outranked(String),
}

impl Hazard {
    /// Whether the rename would certainly do harm.
    pub fn is_certain(&self) -> bool {
        use Hazard::{Collision, FilledByName, Hidden, ImplementsOutside, Module, Reserved};
        matches!(
            self,
            Reserved | ImplementsOutside | FilledByName | Module | Collision(_) | Hidden(_)
        )
    }
}

/// What the hazards of many members depend on, so that it is worked out once.
#[derive(Default)]
pub(super) struct Notes {
    is_used: OnceLock<bool>,
    /// For a type, whether it or one of its heirs has the member from a base outside the workspace.
    outside: OnceLock<FxHashMap<Decl, Outside>>,
    heads: Mutex<FxHashMap<Decl, String>>,
    /// Whether a file has a text. Each of a thousand members in one file can ask the same.
    texts: Mutex<FxHashMap<(FileId, String), bool>>,
}

impl Search<'_> {
    pub(super) fn hazards(&self, new_name: Option<&str>) -> Vec<(Token, Hazard)> {
        let mut found = Vec::new();
        for &decl in self.members.iter().filter(|&&it| !self.declaration(it).is(Flag::Implied)) {
            if self.task.check().is_err() {
                return found;
            }
            let preamble = self.preamble(decl);
            let hazard = self
                .called_from_outside(decl, &preamble, new_name)
                .or_else(|| self.loaded_by_convention(decl))
                .or_else(|| self.rules.semantics.known_by_name(self, decl))
                .or_else(|| self.registered(decl, &preamble));
            found.extend(hazard.map(|it| (self.token_of(decl), it)));
        }
        for all in self.by_token().filter(|all| all.iter().any(|it| self.holds(it))) {
            for occurrence in all.iter().filter(|it| !it.is_mention()) {
                let Role::Uses(used, binding) = &occurrence.role else { continue };
                let expression = &self.world.symbols(occurrence.file, self.task)[used.expression];
                let hazard = match expression {
                    Expr::Fixture { .. } if binding.targets.is_empty() => Hazard::FilledByName,
                    _ if !binding.targets.is_empty()
                        && self.holds(occurrence)
                        && (binding.leaves || binding.is_open) =>
                    {
                        Hazard::Shared
                    }
                    _ => continue,
                };
                found.push((self.token(occurrence.file, occurrence.range), hazard));
            }
        }
        if let Some(new_name) = new_name {
            let collisions = self.collisions(new_name).into_iter();
            found.extend(
                collisions.map(|it| (self.token_of(it), Hazard::Collision(new_name.into()))),
            );
            let extends_outside = |decl: &&Decl| {
                self.owner(**decl).is_some_and(|it| self.declaration(it).kind == Kind::Extension)
                    && self.rules.extensions == Extensions::Anywhere
                    && self
                        .declaration(**decl)
                        .parameters
                        .first()
                        .is_some_and(|&it| self.declaration(decl.beside(it)).is(Flag::Receiver))
                    && self.binder(**decl).type_of_member(**decl).is_none()
            };
            found.extend(
                self.members
                    .iter()
                    .find(extends_outside)
                    .map(|&it| (self.token_of(it), Hazard::Outranked(new_name.into()))),
            );
            let mut uses = self.bound.iter().filter(|it| self.holds(it) && !it.is_mention());
            found.extend(uses.find_map(|it| {
                let hazard = self.rules.semantics.hazard_of_name(self, it, new_name)?;
                Some((self.token(it.file, it.range), hazard))
            }));
        }
        found.sort();
        found.dedup();
        found
    }

    /// How the language, a base or a library could call a declaration with no use of it.
    pub(crate) fn called_from_outside(
        &self,
        decl: Decl,
        preamble: &str,
        new_name: Option<&str>,
    ) -> Option<Hazard> {
        self.reserved(decl, preamble, new_name)
            .or_else(|| self.outside(decl, preamble))
            .or_else(|| self.handed_outside(decl))
    }

    fn token_of(&self, decl: Decl) -> Token {
        self.token(decl.file, self.declaration(decl).name_range)
    }

    /// What stands before a declaration's name: its attributes and modifiers.
    pub(crate) fn preamble(&self, decl: Decl) -> String {
        let mut heads = locked(&self.notes.heads);
        if !heads.contains_key(&decl) {
            self.world.with_source(decl.file, self.task, |source| {
                let ids = source.symbols.symbols.iter().chain([&decl.id]);
                heads.extend(ids.map(|&id| (decl.beside(id), source.head(id).into())));
            });
        }
        let lines = heads[&decl].lines().filter(|it| !it.trim_start().starts_with("//"));
        Vec::from_iter(lines).join("\n")
    }

    /// Whether a decorator is given a class, and so can call its members by their names.
    pub(crate) fn is_decorated(&self, class: Decl) -> bool {
        let naming = &self.rules.naming;
        naming.is_dynamic
            && attributes(&self.preamble(class)).any(|it| !is_among(naming.inert_attributes, it))
    }

    fn reserved(&self, decl: Decl, preamble: &str, new_name: Option<&str>) -> Option<Hazard> {
        let (naming, declaration) = (&self.rules.naming, self.declaration(decl));
        let symbols = self.world.symbols(decl.file, self.task);
        let is_function = declaration.kind == Kind::Function;
        let special = match self.reach(decl) {
            Reach::Top => naming.entries,
            Reach::Member if is_function || self.rules.members_are_in_scope => {
                naming.special_members
            }
            Reach::Member => "",
            _ if self.name == "self" && !naming.names_arguments => return Some(Hazard::Reserved),
            _ => "",
        };
        let is_special = |name: &str| {
            is_among(special, name)
                || (name.len() > 4 && name.starts_with("__") && name.ends_with("__"))
        };
        // `import tax` gives a name that it does not choose.
        let is_module = declaration.kind == Kind::Alias
            && matches!(declaration.value.map(|it| &symbols[it]), Some(Expr::Module(it)) if *it == declaration.name)
            && !self.rules.merges_declarations;
        let loses_prefix = naming.test_prefixes.split_whitespace().any(|prefix| {
            self.name.starts_with(prefix) && new_name.is_some_and(|it| !it.starts_with(prefix))
        });
        let is_run =
            (is_function || declaration.kind == Kind::Class) && !preamble.contains("@Test");
        if is_special(self.name) || new_name.is_some_and(is_special) {
            Some(Hazard::Reserved)
        } else if is_module {
            Some(Hazard::Module)
        } else {
            (loses_prefix && is_run).then_some(Hazard::Undiscovered)
        }
    }

    fn outside(&self, decl: Decl, preamble: &str) -> Option<Hazard> {
        let owner = self.owner(decl)?;
        let overrides_ours = || !self.binder(decl).patiently(|it| it.overridden(decl)).is_empty();
        let says_so = preamble
            .split(|c: char| !c.is_alphanumeric())
            .any(|it| it.eq_ignore_ascii_case("override"));
        let is_in_an_impl = self.declaration(owner).kind == Kind::Extension
            && !self.declaration(owner).bases.is_empty();
        if (says_so || is_in_an_impl || self.is_called_on_super(owner)) && !overrides_ours() {
            return Some(Hazard::ImplementsOutside);
        }
        let (snapshot, path) = (&self.world.snapshot, &self.world.file(decl.file).path);
        if self.is_decorated(owner) && snapshot.caller_of(path, self.name).is_some() {
            return Some(Hazard::ImplementsOutside);
        }
        if self.is_object(decl) {
            let is_typed = self.members.iter().any(|&it| !self.is_object(it));
            return match self.binder(decl).is_wanted_outside(owner) {
                true => Some(Hazard::ImplementsOutside),
                false => (!is_typed).then_some(Hazard::Untyped),
            };
        }
        if !self.rules.semantics.can_override(self, decl, preamble)
            || self.reach(decl) != Reach::Member
        {
            return None;
        }
        match self.notes.outside.get_or_init(|| self.inherited_from_outside()).get(&owner)? {
            Outside::NoSuchBase => None,
            Outside::Certainly => Some(Hazard::ImplementsOutside),
            _ if is_among(self.rules.naming.hooks, self.name) => Some(Hazard::ImplementsOutside),
            Outside::Unlikely => None,
            // An author who marks overrides would have marked this one.
            Outside::Perhaps
                if self.has_text(decl.file, "@Override") && (!says_so || overrides_ours()) =>
            {
                None
            }
            Outside::Perhaps => Some(Hazard::MayOverride),
        }
    }

    fn inherited_from_outside(&self) -> FxHashMap<Decl, Outside> {
        let mut found = FxHashMap::default();
        self.each_bound(&self.types, |binder, ty| {
            let verdict = binder.inherits_from_outside(ty, self.name);
            for holder in binder.patiently(|it| it.supertypes(ty)).into_iter().chain([ty]) {
                let known = found.entry(holder).or_insert(verdict);
                *known = verdict.max(*known);
            }
        });
        found
    }

    /// A route or a file of settings is imported by nothing, and read by the names that it exports.
    fn loaded_by_convention(&self, decl: Decl) -> Option<Hazard> {
        const SETTINGS: &str = "asgi conf config settings wsgi";
        let (path, symbols) =
            (&self.world.file(decl.file).path, self.world.symbols(decl.file, self.task));
        let is_exported =
            !symbols.declared(symbols.exports, self.declaration(decl).name).is_empty();
        let snapshot = &self.world.snapshot;
        (self.rules.naming.is_dynamic && self.reach(decl) == Reach::Top && is_exported)
            .then_some(())?;
        let is_imported = snapshot.backlinks(path).ok()?.items.iter().any(|it| it.kind.is_import());
        let is_loaded = snapshot.loader_of(path).is_some();
        let is_called =
            (is_loaded || !is_imported) && snapshot.caller_of(path, self.name).is_some();
        let is_idle = !is_imported && !self.is_used();
        let is_settings = is_among(SETTINGS, path.name().split('.').next().unwrap_or_default());
        if is_called || (is_idle && (is_loaded || is_settings)) {
            return Some(Hazard::Loaded);
        }
        (is_idle && snapshot.may_be_loaded(path)).then_some(Hazard::Unexplained)
    }

    pub(crate) fn is_used(&self) -> bool {
        let is_a_use = |it: &BoundToken| matches!(it.role, Role::Uses(..)) && self.holds(it);
        *self.notes.is_used.get_or_init(|| self.bound.iter().any(is_a_use))
    }

    /// Where any object with the right methods will do, a library can call one that nothing here
    /// does, or one with a name that libraries agree on.
    fn handed_outside(&self, decl: Decl) -> Option<Hazard> {
        const USUAL: &str = "acquire close decode default dump dumps emit encode end fileno fit flush format get \
            handle handleEvent items keys load loads next parse predict read readline release render run seek \
            send serialize set tell transform values write";
        let is_method =
            self.declaration(decl).kind == Kind::Function && !self.name.starts_with(['_', '#']);
        let class = self.owner(decl).filter(|&it| self.declaration(it).kind == Kind::Class)?;
        (self.rules.naming.is_dynamic
            && is_method
            && (is_among(USUAL, self.name) || !self.is_used()))
        .then_some(())?;
        let mut files = self.world.holders(self.name_of(class), self.task).into_iter();
        files
            .any(|file| self.binder(decl).hands_outside(file, class))
            .then_some(Hazard::HandedOutside)
    }

    pub(crate) fn has_text(&self, file: FileId, text: &str) -> bool {
        let search = || self.world.read(file).is_some_and(|it| it.as_str().contains(text));
        *locked(&self.notes.texts).entry((file, text.into())).or_insert_with(search)
    }

    /// Whether a class hands the name on to a base that is not in the workspace.
    fn is_called_on_super(&self, class: Decl) -> bool {
        let symbols = self.world.symbols(class.file, self.task);
        self.bound_in(class).iter().any(|occurrence| {
            let Role::Uses(found, binding) = &occurrence.role else { return false };
            let Expr::Member { receiver, .. } = symbols[found.expression] else { return false };
            symbols[receiver] == Expr::Super(class.id) && binding.leaves
        })
    }

    /// Whether something other than a use can know a declaration by its name.
    fn registered(&self, decl: Decl, preamble: &str) -> Option<Hazard> {
        let declaration = self.declaration(decl);
        // A derive reads the names of the fields and variants below it.
        let mut holders = std::iter::successors(self.owner(decl), |&it| self.owner(it));
        let is_derived_from = matches!(declaration.kind, Kind::Field | Kind::Variant)
            && self.rules.extensions == Extensions::Anywhere;
        let above = if is_derived_from {
            holders.by_ref().map(|it| self.preamble(it)).collect()
        } else {
            String::new()
        };
        let own = if declaration.kind.has_instances() { "" } else { preamble };
        let is_active = |attribute: &&str| {
            !is_among(self.rules.naming.inert_attributes, attribute)
                && !self.is_a_wrapper(attribute, decl)
        };
        attributes(own)
            .chain(attributes(&above))
            .find(is_active)
            .map(|it| Hazard::Registered(it.into()))
    }

    /// Whether a decorator is a function of the workspace that can be taken only to wrap another.
    fn is_a_wrapper(&self, decorator: &str, decorated: Decl) -> bool {
        let symbols = self.world.symbols(decorated.file, self.task);
        let uses = symbols.uses.iter().filter(|it| &*symbols[it.name] == decorator);
        let above = uses.take_while(|it| it.range.start < symbols[decorated.id].name_range.start);
        let meant = above.last().map(|it| self.binder(decorated).bind(decorated.file, it).targets);
        let all = meant.unwrap_or_default();
        let is_plain = |&function: &Decl| {
            self.declaration(function).kind == Kind::Function
                && self.reach(function) == Reach::Top
                && (self.reach(decorated) == Reach::Member
                    || !self.has_text(function.file, ".__name__"))
        };
        self.rules.naming.names_arguments && !all.is_empty() && all.iter().all(is_plain)
    }

    /// The declarations that have the new name where the family would have it too.
    fn collisions(&self, new_name: &str) -> Vec<Decl> {
        let renamed = self.bound.iter().filter(|it| self.holds(it));
        let mut found = Vec::new();
        for own in renamed.filter_map(Self::declared_by) {
            let (symbols, declaration) =
                (self.world.symbols(own.file, self.task), self.declaration(own));
            let name = symbols.name(new_name);
            let nested = |inner, outer| symbols.outwards(inner).any(|it| it == outer);
            let is_in_the_way = |other: &aeromd_parse::symbols::Declaration| match self.reach(own) {
                // Where members are in scope, a local variable cannot hide another.
                Reach::Local(_) if self.rules.members_are_in_scope => {
                    symbols[other.scope].function.is_some()
                        && symbols[other.scope].owner.is_none()
                        && (nested(other.scope, declaration.scope)
                            || nested(declaration.scope, other.scope))
                }
                _ => other.scope == declaration.scope && self.could_clash(own, other.kind),
            };
            let others = name.into_iter().flat_map(|name| {
                symbols.declarations().filter(move |(_, it)| it.name == name && is_in_the_way(it))
            });
            found.extend(others.map(|(id, _)| own.beside(id)));
            if self.reach(own) == Reach::Top && self.rules.packages.has_namespaces() {
                let namespace = symbols.namespace(declaration.scope);
                let is_beside = |other: &Decl| {
                    let (home, other_one) =
                        (self.world.symbols(other.file, self.task), self.declaration(*other));
                    let is_shared = !declaration.is(Flag::Private) && !other_one.is(Flag::Private);
                    self.world.rules(other.file).family == self.rules.family
                        && is_shared
                        && home.is_namespace(other_one.scope)
                        && home.namespace(other_one.scope) == namespace
                };
                found.extend(
                    self.world.declared(new_name, self.task).iter().copied().filter(is_beside),
                );
            } else if self.reach(own) == Reach::Top && self.rules.packages != Packages::None {
                let folder = self.world.file(own.file).path.parent();
                let is_beside = |other: &Decl| {
                    self.world.file(other.file).path.parent() == folder
                        && self.reach(*other) == Reach::Top
                };
                found.extend(
                    self.world.declared(new_name, self.task).iter().copied().filter(is_beside),
                );
            }
        }
        self.each_bound(&self.types, |binder, ty| {
            let mut members = binder.members_named(ty, new_name);
            members.retain(|&other| {
                self.members.iter().any(|&own| self.could_clash(own, self.declaration(other).kind))
            });
            found.extend(members);
        });
        found
    }

    /// Some languages keep fields and methods apart.
    fn could_clash(&self, own: Decl, other: Kind) -> bool {
        let own = self.declaration(own);
        let keeps_apart = self.rules.has_spaces
            && !self.rules.merges_declarations
            && !self.rules.packages.has_namespaces();
        other != Kind::Extension
            && (!keeps_apart || (own.kind == Kind::Field) == (other == Kind::Field))
    }
}

/// The last names of the decorators, annotations, attributes and derives in a preamble.
pub(crate) fn attributes(preamble: &str) -> impl Iterator<Item = &str> {
    fn last_name(text: &str) -> &str {
        let path =
            text.trim_start().split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).next();
        path.and_then(|it| it.rsplit(['.', ':']).next()).unwrap_or_default()
    }
    let marked = preamble.split(['@']).skip(1).chain(preamble.split("#[").skip(1));
    // Attributes between square brackets start their declaration.
    let bracketed = preamble.split('[').skip(1).filter(|_| preamble.starts_with('['));
    let lists = bracketed.filter_map(|it| it.split([']', '(']).next()).flat_map(|it| it.split(','));
    let marked = marked.chain(lists.map(|it| it.rsplit(": ").next().unwrap_or(it)));
    let derived = preamble
        .split("derive(")
        .skip(1)
        .flat_map(|it| it.split(')').next().unwrap_or_default().split(','));
    marked.chain(derived).map(last_name).filter(|it| !it.is_empty() && *it != "derive")
}
