//! The declarations that must keep one name, and the tokens that spell it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use aeromd_core::{Found, Interrupted, Position, Range, Task, WorkspacePath};
use aeromd_graph::{Doubt, Occurrence};
use aeromd_parse::Dialect;
use aeromd_parse::symbols::{Declaration, Flag, Kind};
use rustc_hash::FxHashMap;

use super::hazards::Notes;
use super::tokens::{BoundToken, Role};
use super::{Declared, Half, Hazard, Reach, Suspect, Token};
use crate::infer::Binder;
use crate::languages::{Extensions, Rules, is_among};
use crate::world::{Decl, FileId, World};
use crate::{Subject, SymbolError, SymbolGraph};

/// A symbol with its overloads, overrides, implementations and stubs.
#[derive(Debug)]
pub struct Family {
    pub name: String,
    /// The end of that name which a use can leave off.
    pub implied_ending: Option<&'static str>,
    /// The one that was asked about comes first.
    pub declarations: Vec<Declared>,
    /// Where it is declared or used, in order.
    pub tokens: Vec<Token>,
    /// Those of them that give its whole dotted name outside code, as an entry point does.
    pub written_in_full: Vec<Token>,
    /// What may or may not mean it, in order.
    pub doubts: Vec<(Token, Doubt)>,
    /// Every place that spells its name, or that can make it, with its verdict.
    pub occurrences: Found<Occurrence>,
    /// What could go wrong with a new name.
    pub hazards: Vec<(Token, Hazard)>,
}

/// A family while it is gathered.
pub(crate) struct Search<'a> {
    pub(crate) world: &'a World,
    pub(crate) task: &'a Task,
    pub(crate) name: &'a str,
    pub(super) rules: &'static Rules,
    pub(crate) members: BTreeSet<Decl>,
    /// By file and position.
    pub(crate) bound: Vec<BoundToken>,
    /// The types that have one of the members, as their own or from a base.
    pub(crate) types: BTreeSet<Decl>,
    pub(super) forwarded: OnceLock<bool>,
    pub(super) notes: Notes,
}

impl SymbolGraph {
    /// The family of a symbol, and if there is a new name, what stands in its way.
    #[doc(hidden)]
    pub fn family(
        &self,
        subject: Subject<'_>,
        new_name: Option<&str>,
        task: &Task,
    ) -> Result<Family, SymbolError> {
        let (search, first) = self.world.family_search(subject, task)?;
        let hazards = search.hazards(new_name);
        let mut family = Family { hazards, ..search.finish(first, None)? };
        // What a page documents is there for the users of a library.
        if family.tokens.iter().any(|it| aeromd_core::LanguageInfo::is_page(it.path.name())) {
            family.hazards.retain(|it| it.1 != Hazard::Unexplained);
        }
        task.check()?;
        Ok(family)
    }

    /// Every place that spells the name of a symbol, with what it is to that symbol and to those
    /// that must keep the same name. Only `files` are searched, if they are given.
    ///
    /// # Errors
    /// If no symbol fits or several do, the snapshot is stale, or the task is stopped.
    pub fn occurrences<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        files: Option<&[WorkspacePath]>,
        task: &Task,
    ) -> Result<Found<Occurrence>, SymbolError> {
        let (search, first) = self.world.family_search(subject.into(), task)?;
        Ok(search.finish(first, files)?.occurrences)
    }

    /// Whether a word can be a name in the language of a file.
    pub fn is_identifier(&self, path: &WorkspacePath, word: &str) -> bool {
        self.world.find(path).is_some_and(|file| {
            let naming = &self.world.rules(file).naming;
            word.starts_with(|c: char| !c.is_numeric())
                && word
                    .chars()
                    .all(|c| c.is_alphabetic() || c.is_ascii_digit() || naming.marks.contains(c))
                && !is_among(naming.keywords, word)
        })
    }
}

impl World {
    /// The search for the family of a subject, and the declaration that the subject means.
    fn family_search<'a>(
        &'a self,
        subject: Subject<'_>,
        task: &'a Task,
    ) -> Result<(Search<'a>, Decl), SymbolError> {
        let first = match self.place_of(subject)?.filter(|it| !self.is_page(it.0)) {
            Some((file, position)) => self.namer_at(file, position, task),
            None => self.only(subject, task)?.first().copied(),
        };
        task.check()?;
        let first = first.ok_or_else(|| SymbolError::NotFound(subject.to_string()))?;
        Ok((self.search_from(first, task)?, first))
    }

    pub(crate) fn search_from<'a>(
        &'a self,
        first: Decl,
        task: &'a Task,
    ) -> Result<Search<'a>, Interrupted> {
        let mut search = Search::new(self, first, task);
        search.gather(&[first.file])?;
        if !search.is_local() {
            let mut files = self.holders(search.name, task);
            files.retain(|&it| !self.is_page(it) && self.rules(it).family == search.rules.family);
            search.gather(&files)?;
        }
        Ok(search)
    }

    fn namer_at(&self, file: FileId, position: Position, task: &Task) -> Option<Decl> {
        let symbols = self.symbols(file, task);
        let holds = |range: Range| range.start <= position && position <= range.end;
        let declared = symbols.declarations().filter(|(_, it)| !it.is(Flag::Implied));
        let declared = declared.map(|(_, it)| (it.name_range, it.name));
        let mut tokens = declared.chain(symbols.uses.iter().map(|it| (it.range, it.name)));
        let (range, name) = tokens.find(|&(range, _)| holds(range))?;
        let occurrences = self.bound_tokens(file, &symbols[name], task);
        occurrences.iter().filter(|it| it.range == range).find_map(|it| it.namers.first().copied())
    }
}

impl<'a> Search<'a> {
    /// A search that has gathered nothing yet.
    pub(crate) fn new(world: &'a World, first: Decl, task: &'a Task) -> Self {
        let symbols = world.symbols(first.file, task);
        Self {
            world,
            task,
            name: &symbols[symbols[first.id].name],
            rules: world.rules(first.file),
            members: BTreeSet::from([first]),
            bound: Vec::new(),
            types: BTreeSet::new(),
            forwarded: OnceLock::new(),
            notes: Notes::default(),
        }
    }

    pub(crate) fn declaration(&self, decl: Decl) -> &'a Declaration {
        &self.world.symbols(decl.file, self.task)[decl.id]
    }

    pub(crate) fn owner(&self, decl: Decl) -> Option<Decl> {
        let symbols = self.world.symbols(decl.file, self.task);
        Some(decl.beside(symbols[symbols[decl.id].scope].owner?))
    }

    pub(super) fn binder(&self, near: Decl) -> Binder<'a> {
        Binder::new(self.world, near.file, self.task)
    }

    pub(crate) fn reach(&self, decl: Decl) -> Reach {
        self.world.reach(decl, self.task)
    }

    pub(super) fn is_local(&self) -> bool {
        self.members.iter().all(|&it| matches!(self.reach(it), Reach::Local(_)))
    }

    /// Whether an occurrence has the family's name.
    pub(crate) fn holds(&self, occurrence: &BoundToken) -> bool {
        let mut namers = occurrence.namers.iter().map(|it| self.members.contains(it));
        match occurrence.is_mention() {
            true => namers.len() > 0 && namers.all(|it| it),
            false => namers.any(|it| it),
        }
    }

    pub(super) fn token(&self, file: FileId, range: Range) -> Token {
        Token { path: self.world.file(file).path.clone(), range, half: Half::Whole }
    }

    /// The occurrences of each token.
    pub(super) fn by_token(&self) -> impl Iterator<Item = &[BoundToken]> {
        self.bound.chunk_by(|a, b| (a.file, a.range) == (b.file, b.range))
    }

    /// Adds all that is tied to the members in these files.
    fn gather(&mut self, files: &[FileId]) -> Result<(), Interrupted> {
        let (world, name, task) = (self.world, self.name, self.task);
        let found = world.each(files, task, |file| world.bound_tokens(file, name, task))?;
        self.bound = found.into_iter().flatten().collect();
        let mut ties = self.ties()?;
        loop {
            self.follow(&mut ties);
            // A class can inherit the member from one base, and implement another base with it.
            let heirs = self.new_types()?;
            if heirs.is_empty() {
                return Ok(());
            }
            if self.rules.extensions == Extensions::Beside
                && self.rules.semantics.is_inherited(name)
            {
                let own = self.members.first().map(|&it| self.declaration(it).is(Flag::Apart));
                self.each_bound(&heirs, |binder, heir| {
                    let mut tie = binder.members_named(heir, name);
                    tie.retain(|&it| Some(self.declaration(it).is(Flag::Apart)) == own);
                    ties.push(tie);
                });
            }
            self.types.extend(heirs);
        }
    }

    /// Takes in every tie that has a member, directly or through other ties, and empties it.
    fn follow(&mut self, ties: &mut [Vec<Decl>]) {
        let mut places = FxHashMap::<Decl, Vec<usize>>::default();
        for (place, tie) in ties.iter().enumerate() {
            tie.iter().for_each(|&it| places.entry(it).or_default().push(place));
        }
        let mut waiting = Vec::from_iter(self.members.iter().copied());
        while let Some(member) = waiting.pop() {
            for place in places.remove(&member).unwrap_or_default() {
                waiting.extend(ties[place].drain(..).filter(|&it| self.members.insert(it)));
            }
        }
    }

    /// Visits declarations until the task is stopped. Those of one file share a binder, which
    /// remembers the ancestors that they have in common.
    pub(super) fn each_bound(
        &self,
        all: &BTreeSet<Decl>,
        mut visit: impl FnMut(&mut Binder<'a>, Decl),
    ) {
        for of_file in Vec::from_iter(all.iter().copied()).chunk_by(|a, b| a.file == b.file) {
            let mut binder = self.binder(of_file[0]);
            let in_time = of_file.iter().take_while(|_| self.task.check().is_ok());
            in_time.for_each(|&it| visit(&mut binder, it));
        }
    }

    /// The tokens that a declaration holds.
    pub(super) fn bound_in(&self, decl: Decl) -> &[BoundToken] {
        let place = |position: Position| {
            self.bound.partition_point(|it| (it.file, it.range.start) < (decl.file, position))
        };
        let range = self.declaration(decl).range;
        self.bound.get(place(range.start)..place(range.end)).unwrap_or_default()
    }

    fn new_types(&self) -> Result<BTreeSet<Decl>, Interrupted> {
        let mut owners = Vec::new();
        self.each_bound(&self.members, |binder, member| {
            let ty = binder.type_of_member(member).filter(|it| !self.types.contains(it));
            owners.extend(ty.map(|ty| (binder.patiently(|it| it.supertypes(ty)).len(), ty)));
        });
        // The heirs of a base include those of its heirs, which then need no search.
        owners.sort_unstable();
        let mut found = BTreeSet::new();
        for (_, ty) in owners {
            let is_inherited = self.declaration(ty).kind.has_instances()
                && !self.declaration(ty).is(Flag::Implied)
                && self.rules.extensions != Extensions::Anywhere;
            if found.insert(ty) && is_inherited {
                found.extend(self.world.heirs(ty, self.task)?);
            }
        }
        self.task.check()?;
        Ok(&found - &self.types)
    }

    /// Groups of declarations, none of which can have a new name without the others.
    fn ties(&self) -> Result<Vec<Vec<Decl>>, Interrupted> {
        let mut ties = BTreeSet::new();
        for half in self.by_token().flat_map(|all| all.chunk_by(|a, b| a.is_key == b.is_key)) {
            let in_code = half.iter().filter(|it| !it.is_mention());
            ties.insert(Vec::from_iter(in_code.flat_map(|it| it.namers.iter().copied())));
        }
        let mut stubs = BTreeMap::<_, Vec<Decl>>::new();
        let mut files: Vec<_> = self.bound.iter().map(|it| it.file).collect();
        files.dedup();
        let related = self.world.each(&files, self.task, |file| {
            let mut binder = Binder::new(self.world, file, self.task);
            Vec::from_iter(self.declared_in(file).map(|it| (it, self.related(&mut binder, it))))
        })?;
        for (decl, related) in related.into_iter().flatten() {
            ties.insert(related.into_iter().chain([decl]).collect());
            if !matches!(self.reach(decl), Reach::Local(_)) {
                let path = &self.world.file(decl.file).path;
                let qualified = self.world.symbols(decl.file, self.task).qualified_name(decl.id);
                let module = (path.split().0, path.name().split('.').next());
                stubs.entry((module, qualified)).or_default().push(decl);
            }
        }
        let is_stub = |&decl: &Decl| self.is_stub(decl);
        ties.extend(
            stubs.into_values().filter(|it| it.iter().any(is_stub) && !it.iter().all(is_stub)),
        );
        Ok(ties.into_iter().filter(|it| it.len() > 1).collect())
    }

    pub(crate) fn is_stub(&self, decl: Decl) -> bool {
        let dialect = Dialect::of(self.world.file(decl.file).path.name());
        dialect.is_some_and(Dialect::only_declares)
    }

    /// The declarations of the name in a file, without those that only pass it on.
    pub(super) fn declared_in(&self, file: FileId) -> impl Iterator<Item = Decl> + use<'a> {
        let symbols = self.world.symbols(file, self.task);
        let name = symbols.name(self.name);
        let is_own = move |&(id, declaration): &(_, &Declaration)| match declaration.kind {
            _ if Some(declaration.name) != name => false,
            Kind::Alias => symbols.is_new_name(id),
            kind => kind != Kind::Extension,
        };
        symbols.declarations().filter(is_own).map(move |(id, _)| Decl { file, id })
    }

    fn related(&self, binder: &mut Binder<'a>, decl: Decl) -> Vec<Decl> {
        let (symbols, own) = (self.world.symbols(decl.file, self.task), self.declaration(decl));
        if own.is(Flag::Implied) {
            // Go calls an embedded field after its type.
            return (self.bound_in(decl).iter())
                .filter(|_| own.kind == Kind::Field)
                .take(1)
                .flat_map(|it| it.namers.clone())
                .collect();
        }
        let mut related = self.world.parts(decl, self.task);
        // The alternatives of one pattern each declare its variables.
        let beside = symbols.declared(own.scope, own.name).iter();
        let is_alternative = |&&id: &&_| {
            let other: &Declaration = &symbols[id];
            own.is(Flag::Shadows)
                && other.is(Flag::Shadows)
                && other.visible_from == own.visible_from
        };
        related.extend(beside.filter(is_alternative).map(|&id| decl.beside(id)));
        match (self.reach(decl), symbols[own.scope].function) {
            (Reach::Member, _) => {
                let overridden = binder.patiently(|it| it.overridden(decl)).into_iter();
                let is_alike = |&overridden: &Decl| {
                    let other = self.declaration(overridden);
                    other.is(Flag::Apart) == own.is(Flag::Apart)
                        && self.reach(overridden) == Reach::Member
                };
                related.extend(overridden.filter(is_alike));
            }
            (Reach::Keyword(_), Some(function)) => {
                related.extend(self.same_parameters(binder, decl.beside(function)));
            }
            _ => {}
        }
        related.retain(|&it| self.name_of(it) == self.name);
        related
    }

    pub(crate) fn name_of(&self, decl: Decl) -> &'a str {
        &self.world.symbols(decl.file, self.task)[self.declaration(decl).name]
    }

    /// The parameters of a function's overloads, and of what it overrides.
    fn same_parameters(&self, binder: &mut Binder<'a>, function: Decl) -> Vec<Decl> {
        let mut functions = self.world.parts(function, self.task);
        if self.rules.constructor != Some(self.name_of(function)) {
            functions.extend(binder.patiently(|it| it.overridden(function)));
        }
        let parameters =
            |it: Decl| self.declaration(it).parameters.iter().map(move |&id| it.beside(id));
        let is_named = |&it: &Decl| !self.declaration(it).is(Flag::Receiver);
        functions.into_iter().flat_map(parameters).filter(is_named).collect()
    }

    /// The family with no hazards. Only `files` are searched as text, if they are given.
    pub(crate) fn finish(
        &self,
        first: Decl,
        files: Option<&[WorkspacePath]>,
    ) -> Result<Family, SymbolError> {
        let mut tokens = Vec::new();
        for all in self.by_token() {
            let is_shorthand = all.iter().any(|it| it.is_key) && all.iter().any(|it| !it.is_key);
            let has = |is_key: bool| all.iter().any(|it| it.is_key == is_key && self.holds(it));
            let half = match (has(true), has(false)) {
                (false, false) => continue,
                (true, false) if is_shorthand => Half::Key,
                (false, true) if is_shorthand => Half::Value,
                _ => Half::Whole,
            };
            tokens.push(Token { half, ..self.token(all[0].file, all[0].range) });
        }
        let (in_pages, spans) = self.mentions();
        tokens.extend(in_pages);
        let others = self.members.iter().copied().filter(|&it| it != first);
        let declarations: Vec<_> =
            [first].into_iter().chain(others).map(|it| self.declared(it)).collect();
        let suspect = Suspect::new(self, &declarations);
        let mut doubts = self.doubts();
        doubts.retain(|(token, _)| !suspect.is_out_of_reach(&token.path));
        let (occurrences, written_in_full) =
            suspect.account(&mut tokens, &spans, &mut doubts, files)?;
        Ok(Family {
            name: self.name.into(),
            implied_ending: self.rules.naming.implied_ending,
            declarations,
            tokens,
            written_in_full,
            doubts,
            occurrences,
            hazards: Vec::new(),
        })
    }

    pub(crate) fn declared(&self, decl: Decl) -> Declared {
        let (symbols, own) = (self.world.symbols(decl.file, self.task), self.declaration(decl));
        let documented = match own.kind {
            Kind::Parameter | Kind::TypeParameter => {
                let takes_it = |holder: &&Declaration| {
                    holder.doc.is_some()
                        && (holder.parameters.contains(&decl.id)
                            || holder.type_parameters.contains(&decl.id))
                };
                symbols.declarations().map(|(_, it)| it).find(takes_it)
            }
            _ => Some(own),
        };
        Declared {
            path: self.world.file(decl.file).path.clone(),
            kind: symbols.symbol_kind(decl.id),
            name_range: own.name_range,
            doc: documented.and_then(|it| it.doc),
            reach: self.reach(decl),
            module: self.world.module_file(&mut self.binder(decl), decl, self.task),
        }
    }

    /// The declaration that an occurrence makes, if it makes one.
    pub(crate) fn declared_by(occurrence: &BoundToken) -> Option<Decl> {
        match occurrence.role {
            Role::Declares(id) => Some(Decl { file: occurrence.file, id }),
            Role::Uses(..) => None,
        }
    }
}
