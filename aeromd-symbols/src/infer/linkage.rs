//! Which declarations a file sees where namespaces span files, and which of them are one symbol.

use std::rc::Rc;

use aeromd_parse::symbols::{Declaration, Flag, Kind, ScopeId};

use super::Binder;
use super::namespaces::{Sought, is_type};
use super::types::Type;
use crate::languages::Packages;
use crate::world::{Decl, FileId, Question};

/// More declarations of one name are not sorted into programs.
const MOST_LINKED: usize = 256;

/// What a declaration belongs to.
#[derive(Clone, PartialEq)]
pub(super) enum Holder {
    Namespace(String),
    Class(Decl),
    Local,
}

impl<'a> Binder<'a> {
    /// The symbols of one name in the files that a file can see.
    pub(super) fn in_sight(&mut self, file: FileId, name: &str) -> Vec<Decl> {
        if self.world.is_prelude(file) {
            return Vec::new();
        } else if self.rules(file).packages == Packages::Namespaces {
            return self.declared_by(file, '*', name);
        }
        self.asked.insert(Question::Declared(name.into()));
        let (all, included) = (self.world.declared(name, self.task), self.included(file));
        all.iter().copied().filter(|it| included.binary_search(&it.file).is_ok()).collect()
    }

    /// Asks the file graph which files declare a name: with `*` all that a project sees, and with
    /// `=` its own. Only those are parsed.
    fn declared_by(&mut self, file: FileId, sign: char, name: &str) -> Vec<Decl> {
        let mut found = Vec::new();
        for &file in self.module(file, &format!("{sign}{name}")).files() {
            let symbols = self.file(file);
            let key = symbols.name(name);
            let ids = symbols.symbols.iter().filter(|&&id| Some(symbols[id].name) == key);
            found.extend(ids.map(|&id| Decl { file, id }));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn included(&mut self, file: FileId) -> &'a [FileId] {
        self.asked.insert(Question::Included(file));
        self.world.included(file)
    }

    fn includers(&mut self, file: FileId) -> &'a [FileId] {
        self.asked.insert(Question::Includers(file));
        self.world.includers(file)
    }

    fn sees(&mut self, file: FileId, other: FileId) -> bool {
        self.included(file).binary_search(&other).is_ok()
    }

    pub(super) fn is_seen_by_an_includer(&mut self, file: FileId, decl: Decl) -> bool {
        self.includers(file).iter().any(|&it| self.sees(it, decl.file))
    }

    /// Whether a file could reach a declaration by a way that the model does not see.
    pub(super) fn is_linkable(&mut self, decl: Decl) -> bool {
        let declaration = self.declaration(decl);
        let has_a_symbol = matches!(declaration.kind, Kind::Function | Kind::Variable);
        (has_a_symbol && !declaration.is(Flag::Private)) || !self.includers(decl.file).is_empty()
    }

    pub(super) fn has_namespace(&mut self, file: FileId, dotted: &str) -> bool {
        if self.world.is_prelude(file) {
            return false;
        } else if self.rules(file).packages == Packages::Namespaces {
            return !self.module(file, &format!("{dotted}.")).files().is_empty();
        }
        let is_within = |name: &String| {
            name.strip_prefix(dotted).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        self.included(file).iter().any(|&it| self.file(it).namespaces.iter().any(is_within))
    }

    pub(super) fn holder_of_declaration(&mut self, decl: Decl) -> Holder {
        let (symbols, scope) = (self.file(decl.file), self.declaration(decl).scope);
        match symbols[scope].owner.map(|it| decl.beside(it)) {
            _ if symbols.is_namespace(scope) => Holder::Namespace(symbols.namespace(scope)),
            Some(owner) if symbols[owner.id].kind == Kind::Extension => {
                self.holder_extended_by(owner)
            }
            Some(class) => Holder::Class(class),
            None => Holder::Local,
        }
    }

    pub(super) fn holder_extended_by(&mut self, extension: Decl) -> Holder {
        let extended = self.extended(extension);
        match self.choices(extended).first().map(|&it| self.shape(it)) {
            Some(Type::Instance(class, _)) => Holder::Class(class),
            Some(Type::Module(_, namespace)) => Holder::Namespace((*namespace).into()),
            _ => Holder::Local,
        }
    }

    pub(super) fn is_in_namespace(&mut self, decl: Decl, namespace: &str) -> bool {
        matches!(self.holder_of_declaration(decl), Holder::Namespace(own) if own == namespace)
    }

    /// Of the declarations of a type, those that say what it is. The first of its parts stands for
    /// them all, and a project's own type wins over one that it refers to.
    pub(super) fn defining(&mut self, mut all: Vec<Decl>, sought: Sought<'a>) -> Vec<Decl> {
        if self.rules(sought.file).packages == Packages::Namespaces {
            let own = if all.len() > 1 {
                self.declared_by(sought.file, '=', sought.name)
            } else {
                Vec::new()
            };
            if all.iter().any(|it| own.contains(it)) {
                all.retain(|it| own.contains(it));
            }
            for decl in &mut all {
                if self.declaration(*decl).is(Flag::Partial) {
                    *decl = self.parts(*decl).first().copied().unwrap_or(*decl);
                }
            }
            all.dedup();
            return all;
        }
        let first = all[0];
        all.retain(|&it| !self.declaration(it).is(Flag::Prototype));
        if all.is_empty() {
            all.extend(
                self.parts(first).iter().filter(|&&it| !self.declaration(it).is(Flag::Prototype)),
            );
            // Of several that a header announces, the file that is being bound means the one it sees.
            if all.iter().any(|it| self.sees(self.home, it.file)) {
                all.retain(|it| self.sees(self.home, it.file));
            }
        }
        all.extend(all.is_empty().then_some(first));
        all
    }

    /// All the declarations of one symbol, in any file: its overloads, its prototypes and
    /// definitions, or its parts. Those inside its class come first.
    pub(crate) fn parts(&mut self, decl: Decl) -> Rc<[Decl]> {
        let alone = || Rc::from([decl]);
        let find = |binder: &mut Self| {
            let mut found = binder.other_parts(decl);
            found.push(decl);
            found.sort_by_cached_key(|&it| {
                (
                    binder.owner(it).map(|it| binder.declaration(it).kind) == Some(Kind::Extension),
                    it,
                )
            });
            found.dedup();
            found.into()
        };
        self.remember(|it| &mut it.parts, decl, alone, find).unwrap_or_else(alone)
    }

    fn other_parts(&mut self, decl: Decl) -> Vec<Decl> {
        let (own, name) = (self.declaration(decl), self.name_of(decl));
        let is_included = self.rules(decl.file).packages == Packages::Included;
        if own.ordinal.is_none() || own.kind == Kind::Extension || self.world.is_prelude(decl.file)
        {
            return Vec::new();
        }
        let holder = self.holder_of_declaration(decl);
        let mut all = match &holder {
            Holder::Local => Vec::new(),
            _ if is_included => self.declared_anywhere(decl.file, name).unwrap_or_default(),
            Holder::Namespace(_) if own.is(Flag::Partial) => self.declared_by(decl.file, '=', name),
            Holder::Namespace(_) => self.named_in(decl.file, own.scope, name),
            Holder::Class(class) => {
                let scopes = Vec::from_iter(
                    self.parts(*class).iter().map(|&it| (it.file, self.declaration(it).members)),
                );
                scopes
                    .into_iter()
                    .flat_map(|(file, scope)| self.named_in(file, scope.unwrap_or_default(), name))
                    .collect()
            }
        };
        all.retain(|&it| {
            let other = self.declaration(it);
            let has_its_arity = is_included
                || !is_type(own.kind)
                || other.type_parameters.len() == own.type_parameters.len();
            are_alike(own, other) && has_its_arity && self.have_one_holder(&holder, it)
        });
        if is_included && matches!(holder, Holder::Namespace(_)) {
            self.linked(decl, all)
        } else {
            all
        }
    }

    fn named_in(&mut self, file: FileId, scope: ScopeId, name: &str) -> Vec<Decl> {
        let symbols = self.file(file);
        let ids = symbols.name(name).map_or(&[][..], |it| symbols.declared(scope, it));
        ids.iter().map(|&id| Decl { file, id }).collect()
    }

    fn have_one_holder(&mut self, holder: &Holder, other: Decl) -> bool {
        match (holder, self.holder_of_declaration(other)) {
            (&Holder::Class(own), Holder::Class(class)) => {
                own == class
                    || (self.name_of(own) == self.name_of(class)
                        && self.parts(own).contains(&class))
            }
            (_, other) => *holder == other,
        }
    }

    /// Of the declarations of one name in one namespace, those that are in a program with `decl`.
    ///
    /// Two are if one's file includes the other's. Where that leaves a prototype with no definition,
    /// or a function that is defined with no prototype in sight, only the linker joins them, and so
    /// all that it can see are taken for one.
    fn linked(&mut self, decl: Decl, all: Vec<Decl>) -> Vec<Decl> {
        let is_prototype =
            |binder: &mut Self, it: &Decl| binder.declaration(*it).is(Flag::Prototype);
        let is_private = |binder: &mut Self, it: &Decl| binder.declaration(*it).is(Flag::Private);
        let has_prototypes = all.iter().any(|it| is_prototype(self, it) && !is_private(self, it));
        if all.len() > MOST_LINKED {
            return Vec::from_iter(
                all.into_iter().filter(|it| has_prototypes || it.file == decl.file),
            );
        }
        let (mut groups, mut rest) = (Vec::<Vec<Decl>>::new(), all);
        while let Some(first) = rest.pop() {
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&Decl { file, .. }) = group.get(next) {
                group.extend(
                    rest.extract_if(.., |it| self.sees(file, it.file) || self.sees(it.file, file)),
                );
                next += 1;
            }
            groups.push(group);
        }
        let own = groups.iter().find(|it| it.contains(&decl)).cloned().unwrap_or_default();
        groups.retain(|group| !group.iter().any(|it| is_private(self, it)));
        let needs_a_prototype = !is_type(self.declaration(decl).kind);
        let is_loose = |group: &Vec<Decl>| {
            let prototypes = group.iter().filter(|it| is_prototype(self, it)).count();
            prototypes == group.len() || (prototypes == 0 && needs_a_prototype)
        };
        if has_prototypes && groups.contains(&own) && groups.iter().any(is_loose) {
            groups.concat()
        } else {
            own
        }
    }

    /// Whether declarations are all there in one build, as one symbol, and are not alternatives.
    pub(super) fn are_built_together(&mut self, all: &[Decl]) -> bool {
        let (holder, first) = (self.holder_of_declaration(all[0]), self.declaration(all[0]));
        all.iter().enumerate().all(|(place, &decl)| {
            let own = self.declaration(decl);
            let mut is_twin = |&other: &Decl| {
                let twin = self.declaration(other);
                let is_chosen = (own.branch.is_some() || twin.branch.is_some())
                    && (decl.file, own.branch) != (other.file, twin.branch);
                let can_be_beside = own.is(Flag::Prototype)
                    || (own.kind == Kind::Function
                        && (decl.file == other.file
                            || own.parameters.len() != twin.parameters.len()
                            || matches!(holder, Holder::Class(_))));
                match own.is(Flag::Prototype) == twin.is(Flag::Prototype) {
                    true => is_chosen || !can_be_beside,
                    false => {
                        is_chosen
                            && decl.file == other.file
                            && own.branch.and(twin.branch).is_some()
                    }
                }
            };
            !all[..place].iter().any(&mut is_twin)
                && are_alike(first, own)
                && self.have_one_holder(&holder, decl)
        })
    }
}

fn are_alike(one: &Declaration, other: &Declaration) -> bool {
    one.kind == other.kind || (is_type(one.kind) && is_type(other.kind))
}
