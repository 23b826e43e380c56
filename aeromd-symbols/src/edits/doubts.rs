//! The tokens that may or may not mean a family.

use std::collections::BTreeSet;

use aeromd_core::{Language, LanguageInfo};
use aeromd_graph::Doubt;
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{Expr, Flag, Kind, Use};

use super::family::Search;
use super::tokens::{BoundToken, Role};
use super::{Access, Half, Reach, Token};
use crate::Certainty;
use crate::infer::Outside;
use crate::languages::{Extensions, Packages};
use crate::world::{Decl, FileId};

impl Search<'_> {
    pub(super) fn doubts(&self) -> Vec<(Token, Doubt)> {
        let mut doubts = Vec::new();
        for all in self.by_token() {
            let is_shorthand = all.iter().any(|it| it.is_key) && all.iter().any(|it| !it.is_key);
            let halves = all.chunk_by(|a, b| a.is_key == b.is_key);
            for half in halves
                .filter(|half| !half.iter().any(|it| self.holds(it)) && self.is_in_doubt(half))
            {
                let which = match half[0].is_key {
                    _ if !is_shorthand => Half::Whole,
                    true => Half::Key,
                    false => Half::Value,
                };
                let declares = half.iter().any(|it| matches!(it.role, Role::Declares(_)))
                    && !half.iter().any(|it| self.could_meet_in_expansion(it));
                let token = Token { half: which, ..self.token(half[0].file, half[0].range) };
                doubts.push((token, if declares { Doubt::Namesake } else { Doubt::Unresolved }));
            }
        }
        doubts
    }

    fn is_in_doubt(&self, half: &[BoundToken]) -> bool {
        let mut meant = half.iter().filter(|it| !it.is_mention()).flat_map(|it| &it.namers);
        if meant.any(|&other| self.members.iter().any(|&own| self.could_be_twins(own, other))) {
            return true;
        }
        if half.iter().any(|it| self.could_meet_in_expansion(it)) {
            return true;
        }
        let declared = half.iter().filter_map(Self::declared_by);
        if let Some(other) = declared.into_iter().find(|&it| self.reach(it) == Reach::Member) {
            return self
                .members
                .iter()
                .any(|&own| self.could_stand_for(own, other) || self.could_override(own, other));
        }
        half.iter().any(|occurrence| {
            let Role::Uses(found, binding) = &occurrence.role else { return false };
            let is_keyword =
                self.world.symbols(occurrence.file, self.task).keyword_callee(found).is_some();
            // A function from outside can pass its keywords on.
            let is_unknown = binding.is_open
                || binding.certainty == Some(Certainty::Unresolved)
                || (is_keyword && binding.targets.is_empty())
                || (binding.targets.is_empty() && self.may_be_wrapped(occurrence.file, found))
                || (binding.targets.is_empty()
                    && self.is_named_like_its_module(occurrence.file, found));
            let is_unknown = is_unknown
                && (occurrence.is_key || occurrence.namers.is_empty() || found.is_loose_token());
            (is_unknown || self.is_hidden_in_some_builds(occurrence.file, found))
                && !occurrence.is_mention()
                && self.members.iter().any(|&it| self.could_mean(occurrence.file, found, it))
        })
    }

    /// A preprocessor replaces a macro's name wherever that stands, whatever the parser took it for.
    fn could_meet_in_expansion(&self, token: &BoundToken) -> bool {
        if self.rules.packages != Packages::Included || token.is_mention() {
            return false;
        }
        let replaces = |(defined, other): (Decl, Decl), file: FileId| {
            let kind = self.declaration(other).kind;
            let has_parameters = || self.has_text(defined.file, &format!("define {}(", self.name));
            self.declaration(defined).kind == Kind::Macro
                && kind != Kind::Macro
                && (kind == Kind::Function || !has_parameters())
                && self.world.included(file).binary_search(&defined.file).is_ok()
        };
        token.namers.iter().any(|&other| {
            let meets = |&own: &Decl| {
                replaces((own, other), token.file) || replaces((other, own), own.file)
            };
            self.members.iter().any(meets)
        })
    }

    /// Whether a name comes from an import that only some builds have, and in others from a glob.
    fn is_hidden_in_some_builds(&self, file: FileId, found: &Use) -> bool {
        let symbols = self.world.symbols(file, self.task);
        let Expr::Name { name, scope, .. } = symbols[found.expression] else { return false };
        symbols.outwards(scope).any(|scope| {
            matches!(symbols.declared(scope, name), &[only] if symbols[only].is(Flag::Conditional))
                && !symbols[scope].globs.is_empty()
        })
    }

    /// Whether one could be the other's declared type, in a folder such as `typings`.
    fn could_be_twins(&self, own: Decl, other: Decl) -> bool {
        let is_untyped = |decl: Decl| {
            let language = Language::of(self.world.file(decl.file).path.name());
            !self.is_stub(decl) && language.is_some_and(|it| self.rules.untyped.contains(&it))
        };
        let name = |it: Decl| self.world.symbols(it.file, self.task).qualified_name(it.id);
        let is_a_pair =
            (self.is_stub(own) && is_untyped(other)) || (self.is_stub(other) && is_untyped(own));
        is_a_pair
            && self.members.iter().all(|&it| self.is_stub(it) == self.is_stub(own))
            && [own, other].iter().all(|&it| matches!(self.reach(it), Reach::Top | Reach::Member))
            && name(own) == name(other)
    }

    /// Whether a member's type has a base that is not known, and so could be the type of another.
    fn could_override(&self, own: Decl, other: Decl) -> bool {
        let Some((ours, theirs)) = self.owner(own).zip(self.owner(other)) else { return false };
        let is_alike =
            self.declaration(own).is(Flag::Apart) == self.declaration(other).is(Flag::Apart);
        let inherits =
            !matches!(self.declaration(theirs).kind, Kind::Shape | Kind::Struct | Kind::Enum);
        let is_a_base =
            matches!(self.declaration(ours).kind, Kind::Class | Kind::Interface | Kind::Trait);
        // A specialisation has no name, and stands for its template.
        let specialises = |(part, whole): (Decl, Decl)| {
            self.name_of(part).is_empty()
                && self.binder(part).patiently(|it| it.supertypes(part)).contains(&whole)
        };
        let is_specialised = self.rules.packages == Packages::Included
            && [(ours, theirs), (theirs, ours)].into_iter().any(specialises);
        is_specialised
            || (is_alike && inherits && is_a_base && self.binder(theirs).has_unknown_base(theirs))
    }

    /// A type from outside can hand on the members of its argument, as `State<App>` does.
    fn may_be_wrapped(&self, file: FileId, found: &Use) -> bool {
        let is_an_argument = |text: &str, &ty: &Decl| {
            let name = self.name_of(ty);
            !name.is_empty() && [">", "]"].iter().any(|end| text.contains(&format!("{name}{end}")))
        };
        self.rules.packages == Packages::None
            && self.types.first().is_some_and(|&ty| self.binder(ty).is_on_an_external(file, found))
            && self
                .world
                .read(file)
                .is_some_and(|it| self.types.iter().any(|ty| is_an_argument(it.as_str(), ty)))
    }

    /// Whether a use takes the name from a module that seems to be outside, and is called as the
    /// family's is. A search path that is set at run time, or a macro, can make them one.
    fn is_named_like_its_module(&self, file: FileId, found: &Use) -> bool {
        let symbols = self.world.symbols(file, self.task);
        let (Expr::Member { receiver, .. } | Expr::Path { parent: receiver, .. }) =
            symbols[found.expression]
        else {
            return false;
        };
        let (Expr::Module(module) | Expr::Name { name: module, .. }) = symbols[receiver] else {
            return false;
        };
        let is_its_module = |&decl: &Decl| {
            let path = &self.world.file(decl.file).path;
            let mut names =
                path.relative().rsplit('/').skip(usize::from(LanguageInfo::is_entry(path.name())));
            let name = names.next().and_then(|it| it.split('.').next());
            self.reach(decl) == Reach::Top
                && name == symbols[module].rsplit(['.', '/']).next()
                && (self.rules.naming.is_dynamic
                    || (self.rules.names_packages
                        && self.world.snapshot.referrers(path).next().is_none()))
        };
        self.members.iter().any(is_its_module)
    }

    /// Whether a use of unknown meaning has the form and the place to mean a declaration.
    fn could_mean(&self, file: FileId, found: &Use, decl: Decl) -> bool {
        let (symbols, declaration) = (self.world.symbols(file, self.task), self.declaration(decl));
        let expression = &symbols[found.expression];
        let is_bare = matches!(expression, Expr::Name { .. });
        let is_keyword = symbols.keyword_callee(found).is_some();
        let is_after_a_value = !is_bare && !matches!(expression, Expr::Path { .. });
        let is_within = |range: aeromd_core::Range| {
            is_bare
                && file == decl.file
                && range.start <= found.range.start
                && found.range.end <= range.end
        };
        match self.reach(decl) {
            Reach::Local(range) => is_within(range),
            Reach::Keyword(range) => {
                is_within(range) || (is_keyword && self.could_be_passed(file, found, decl))
            }
            _ if !self.is_visible(decl, file) => false,
            Reach::Top if is_keyword || (found.is_tentative && found.kind == UseKind::Write) => {
                false
            }
            Reach::Top if found.as_variable.is_some() => declaration.kind.is_variable(),
            Reach::Top => !is_after_a_value || self.rules.naming.is_dynamic,
            Reach::Member if is_keyword => {
                let callee = symbols.keyword_callee(found).and_then(|it| symbols[it].name());
                let makes_its_type =
                    |&ty: &Decl| callee.is_some_and(|it| symbols[it] == self.name_of(ty));
                self.takes_keywords(decl) || self.types.iter().any(makes_its_type)
            }
            Reach::Member if is_bare => {
                let language = Language::of(self.world.file(file).path.name());
                language.is_some_and(|it| self.rules.templates.contains(&it))
                    || declaration.kind == Kind::Variant
                    // A macro can put its argument after a dot.
                    || (self.rules.extensions == Extensions::Anywhere && found.kind == UseKind::Read)
                    || (self.rules.members_are_in_scope && declaration.kind != Kind::Function)
                    || self.rules.packages.has_namespaces()
            }
            Reach::Member if self.rules.packages.has_namespaces() => true,
            Reach::Member
                if self.rules.members_are_in_scope
                    || self.rules.extensions == Extensions::Anywhere =>
            {
                let is_field = matches!(expression, Expr::Field { .. } | Expr::Payload { .. });
                found.kind == UseKind::Import
                    || is_field == (declaration.kind == Kind::Field)
                    || declaration.kind.has_instances()
            }
            Reach::Member => true,
        }
    }

    /// A dataclass, or a model from a library, takes the fields of its body by name.
    fn takes_keywords(&self, field: Decl) -> bool {
        let is_built = |class: Decl| {
            let declaration = self.declaration(class);
            declaration.span.start < declaration.signature.start
                || self.binder(class).inherits_from_outside(class, self.name) != Outside::NoSuchBase
        };
        let declaration = self.declaration(field);
        declaration.kind == Kind::Field
            && declaration.visible_from != u32::MAX
            && self.types.iter().any(|&it| is_built(it))
    }

    /// Whether a keyword that fills no known parameter could end up in this one.
    fn could_be_passed(&self, file: FileId, found: &Use, parameter: Decl) -> bool {
        let symbols = self.world.symbols(file, self.task);
        let callee = symbols.keyword_callee(found).and_then(|it| symbols[it].name());
        let names_it = |it: Decl| callee.is_some_and(|callee| symbols[callee] == self.name_of(it));
        self.callables(parameter).any(names_it) || self.is_forwarded()
    }

    /// The function whose parameter can be given by name and, of a constructor, its class.
    fn callables(&self, parameter: Decl) -> impl Iterator<Item = Decl> {
        let symbols = self.world.symbols(parameter.file, self.task);
        let has_name = ![Flag::Receiver, Flag::Rest].iter().any(|&it| symbols[parameter.id].is(it))
            && matches!(self.reach(parameter), Reach::Keyword(_));
        let function = symbols[symbols[parameter.id].scope]
            .function
            .filter(|_| has_name)
            .map(|id| parameter.beside(id));
        let class = function
            .filter(|&it| self.rules.constructor == Some(self.name_of(it)))
            .and_then(|it| self.owner(it));
        function.into_iter().chain(class)
    }

    /// Whether one of the family's functions is called with `**keywords`, or is handed on as a value.
    pub(super) fn is_forwarded(&self) -> bool {
        let forwards = |callable: Decl| {
            let declaration = self.declaration(callable);
            let name = self.name_of(callable);
            let is_handed_on = name.is_empty()
                || name == "__call__"
                || declaration.span.start < declaration.signature.start;
            let in_file = |file| {
                let symbols = self.world.symbols(file, self.task);
                self.world.bound_tokens(file, name, self.task).iter().any(|occurrence| {
                    let Role::Uses(found, binding) = &occurrence.role else { return false };
                    let spreads = found.call.is_some_and(|call| match &symbols[call] {
                        Expr::Call { arguments, .. } => {
                            arguments.iter().any(|&it| symbols[it] == Expr::Spread)
                        }
                        _ => false,
                    });
                    let could_be = binding.targets.contains(&callable)
                        || binding.certainty == Some(Certainty::Unresolved);
                    could_be && (spreads || found.kind == UseKind::Read)
                })
            };
            is_handed_on || self.world.holders(name, self.task).into_iter().any(in_file)
        };
        *self
            .forwarded
            .get_or_init(|| self.members.iter().flat_map(|&it| self.callables(it)).any(forwards))
    }

    fn is_visible(&self, decl: Decl, from: FileId) -> bool {
        let (home, user) = (&self.world.file(decl.file).path, &self.world.file(from).path);
        match self.world.access(decl, UseKind::Read, self.task) {
            _ if home == user => true,
            // A file that spells the name of another can take in its text.
            Access::Private => {
                self.rules.semantics.sees_private(user, home)
                    || self.has_text(from, &format!("{}\")", home.name()))
                    || self.has_text(decl.file, &format!("{}\")", user.name()))
            }
            _ => true,
        }
    }

    /// Whether a value with one member may be taken for a value with another. That takes a
    /// language where no one need declare it, and types that have more in common or nothing else.
    fn could_stand_for(&self, own: Decl, other: Decl) -> bool {
        let Some((ours, theirs)) = self.owner(own).zip(self.owner(other)) else { return false };
        let are_structs =
            [ours, theirs].iter().all(|&it| self.declaration(it).kind == Kind::Struct);
        if are_structs && self.other_names(ours) == self.other_names(theirs) {
            return self.rules.semantics.converts(self, [ours, theirs]);
        }
        if self.reach(own) != Reach::Member
            || !(self.is_structural(ours) || self.is_structural(theirs))
        {
            return false;
        }
        let is_settled = |object: Decl| {
            let mut binder = self.binder(object);
            self.is_object(other) && binder.is_wanted_outside(object)
        };
        let (ours_has, theirs_has) = (self.other_names(ours), self.other_names(theirs));
        !is_settled(theirs)
            && (ours_has.is_empty() || theirs_has.is_empty() || !ours_has.is_disjoint(&theirs_has))
    }

    fn is_structural(&self, ty: Decl) -> bool {
        let (symbols, declaration) = (self.world.symbols(ty.file, self.task), self.declaration(ty));
        let is_protocol = |&base: &_| {
            let base = if let Expr::Apply { base, .. } = symbols[base] { base } else { base };
            symbols[base].name().is_some_and(|it| symbols[it] == "Protocol")
        };
        match declaration.kind {
            Kind::Shape => true,
            Kind::Interface => self.rules.merges_declarations,
            _ => self.rules.naming.is_dynamic && declaration.bases.iter().any(is_protocol),
        }
    }

    /// Whether a member is that of an object that is written in place, and not of a type.
    pub(super) fn is_object(&self, member: Decl) -> bool {
        let declaration = self.declaration(member);
        self.world.symbols(member.file, self.task).is_in_shape(member.id)
            && declaration.value.is_some()
    }

    /// The other members of a type, with those that it inherits.
    fn other_names(&self, ty: Decl) -> BTreeSet<&str> {
        let holders = self.binder(ty).patiently(|it| it.supertypes(ty)).into_iter().chain([ty]);
        let names = holders.flat_map(|holder| {
            let symbols = self.world.symbols(holder.file, self.task);
            let members = symbols[holder.id].members.into_iter().flat_map(|it| symbols.members(it));
            members.map(|&id| &*symbols[symbols[id].name])
        });
        names.filter(|&it| it != self.name).collect()
    }
}
