//! From a name or a position to declarations.

use std::collections::BTreeSet;

use aeromd_core::{Found, Position, Range, Span, Task, WorkspacePath};
use aeromd_parse::symbols::{Declaration, Flag, Kind, Space};

use super::{Findings, Reached};
use crate::bound::BoundUse;
use crate::infer::Binder;
use crate::world::{Decl, FileId, Head, World};
use crate::{Certainty, Description, Sites, Subject, Symbol, SymbolError, SymbolGraph};

/// The declarations of one symbol: its overloads, or the parts that merge into it.
pub(crate) type Parts = Vec<Decl>;

impl SymbolGraph {
    /// Every symbol that a subject can mean, by path.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn find<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Found<Symbol>, SymbolError> {
        let (world, subject) = (&*self.world, subject.into());
        let found = world.choices(subject, task)?.concat();
        let searched = match subject {
            Subject::Named(name) => world.holders(segments(name).last().unwrap_or(&name), task),
            Subject::At(path, _) => Vec::from_iter(world.find(path)),
        };
        world.check_current(task)?;
        Ok(Found::new(
            found.iter().map(|&it| world.symbol(it, task)).collect(),
            world.coverage(&[], searched),
        ))
    }

    /// The declarations of the one symbol that a subject means. Overloads are several.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn only<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Vec<Symbol>, SymbolError> {
        let parts = self.world.only(subject.into(), task)?;
        Ok(parts.into_iter().map(|it| self.world.symbol(it, task)).collect())
    }

    /// What the name at a position means. Its one site, if it is a use, tells how certain that is.
    ///
    /// # Errors
    /// If the file is neither code nor a page, or the task is stopped.
    pub fn definition(
        &self,
        path: &WorkspacePath,
        position: Position,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let (world, file) = (&*self.world, self.world.code_or_page(path.as_str())?);
        let mut findings = Findings { searched: vec![file], ..Findings::default() };
        let (mut targets, found) = world.at(file, position, task);
        targets.extend(world.defined_elsewhere(&targets, task));
        if let Some(found) = found {
            let list = if found.certainty == Certainty::Unresolved {
                &mut findings.unresolved
            } else {
                &mut findings.sites
            };
            list.push(Reached { file, found, through: None, depth: None });
        }
        let searched = findings.searched.clone();
        let answer = findings.answer(world, &targets, task)?;
        Ok(Sites { coverage: world.coverage(&[], searched), ..answer })
    }

    /// A symbol's signature and doc comment.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn describe(&self, symbol: &Symbol, task: &Task) -> Result<Description, SymbolError> {
        let world = &*self.world;
        let parts = world.only(symbol.into(), task)?;
        let decl =
            parts.iter().copied().find(|&it| world.id(it, task) == symbol.id).unwrap_or(parts[0]);
        let (source, declaration) =
            (self.snapshot().read(&symbol.path)?, &world.symbols(decl.file, task)[decl.id]);
        let text = |span: Span| source.as_str().get(span.bytes()).unwrap_or_default().trim();
        let signature = text(declaration.signature).trim_end_matches([':', '=', ';', ' ']).into();
        Ok(Description { signature, doc: declaration.doc.map(|it| text(it).into()) })
    }
}

/// The parts of `Cart.add` or `shop::Cart`.
fn segments(name: &str) -> Vec<&str> {
    name.trim().trim_end_matches("()").split("::").flat_map(|it| it.split('.')).collect()
}

/// Splits `text:line:column`, where both count from one.
fn place(text: &str) -> Option<(&str, Position)> {
    let (rest, column) = text.rsplit_once(':')?;
    let (path, line) = rest.rsplit_once([':', '@'])?;
    let number = |text: &str| text.parse::<u32>().ok()?.checked_sub(1);
    Some((path, Position::new(number(line)?, number(column)?)))
}

impl World {
    fn code_or_page(&self, path: &str) -> Result<FileId, SymbolError> {
        self.snapshot.facts(path)?;
        let path = self.snapshot.path(path)?;
        Ok(self.find(&path).ok_or(aeromd_graph::Error::NotANode(path))?)
    }

    /// The one symbol that a subject means.
    pub(crate) fn only(&self, subject: Subject<'_>, task: &Task) -> Result<Parts, SymbolError> {
        let mut choices = self.choices(subject, task)?;
        self.check_current(task)?;
        if choices.len() > 1 {
            let choices = choices.iter().map(|parts| self.symbol(parts[0], task)).collect();
            return Err(SymbolError::Ambiguous { subject: subject.to_string(), choices });
        }
        choices.pop().ok_or_else(|| SymbolError::NotFound(subject.to_string()))
    }

    fn choices(&self, subject: Subject<'_>, task: &Task) -> Result<Vec<Parts>, SymbolError> {
        Ok(match (self.place_of(subject)?, subject) {
            (Some((file, position)), _) => self.grouped(self.at(file, position, task).0, task),
            (None, Subject::Named(text)) => match self.split_id(text) {
                Some((file, name)) => self.by_id(file, name, task),
                None => self.named(&segments(text), task, true),
            },
            (None, Subject::At(..)) => Vec::new(),
        })
    }

    /// The place that a subject gives, if it gives one.
    pub(crate) fn place_of(
        &self,
        subject: Subject<'_>,
    ) -> Result<Option<(FileId, Position)>, SymbolError> {
        let (path, position) = match subject {
            Subject::At(path, position) => (path.as_str(), position),
            Subject::Named(text) => match (self.split_id(text), place(text)) {
                (Some((file, _)), Some((_, position))) => return Ok(Some((file, position))),
                (None, Some(place)) => place,
                (_, None) => return Ok(None),
            },
        };
        Ok(Some((self.code_or_page(path)?, position)))
    }

    /// A path can hold `#` too, and so can the name of a private member.
    fn split_id<'t>(&self, id: &'t str) -> Option<(FileId, &'t str)> {
        id.match_indices('#').find_map(|(at, _)| {
            Some((self.find(&self.snapshot.path(&id[..at]).ok()?)?, &id[at + 1..]))
        })
    }

    fn by_id(&self, file: FileId, name: &str, task: &Task) -> Vec<Parts> {
        let all = self.symbols(file, task).symbols.iter().map(|&id| Decl { file, id });
        let id = format!("{}#{name}", self.file(file).path);
        let exact: Vec<_> = all.clone().filter(|&it| *self.id(it, task) == id).collect();
        let found = if exact.is_empty() {
            all.filter(|&it| self.fits(it, &segments(name), task)).collect()
        } else {
            exact
        };
        self.grouped(found, task)
    }

    /// What is declared or used at a position, and the use if it is one.
    fn at(&self, file: FileId, position: Position, task: &Task) -> (Vec<Decl>, Option<BoundUse>) {
        let holds = |range: Range| {
            range.start <= position && position <= range.end && range.start < range.end
        };
        let (symbols, mut binder) = (self.symbols(file, task), Binder::new(self, file, task));
        let mut uses = match self.is_page(file) {
            true => self.mentions(file, task, |it| holds(it.range)),
            false => self.bind(&mut binder, file, task, |it| holds(it.range)),
        };
        // In `{ total }` and `Cart { total }`, one token is two things. The first is the value.
        if let Some(found) = uses.drain(..).next() {
            return (found.targets.to_vec(), Some(found));
        }
        let declared = symbols.declarations().find(|(_, it)| holds(it.name_range));
        let targets = match declared {
            Some((id, it)) if it.kind == Kind::Alias => binder.patiently(|binder| {
                let meaning = binder.alias(Decl { file, id }, Space::Any);
                binder.judge(&meaning).targets
            }),
            other => Vec::from_iter(other.map(|(id, _)| Decl { file, id })),
        };
        (targets, None)
    }

    /// The definitions of those declarations that are only prototypes.
    fn defined_elsewhere(&self, targets: &[Decl], task: &Task) -> Vec<Decl> {
        let is_prototype = |it: &Decl| self.symbols(it.file, task)[it.id].is(Flag::Prototype);
        let first = targets.first().filter(|_| targets.iter().all(is_prototype));
        let parts = first.map(|&it| self.parts(it, task)).unwrap_or_default();
        parts.into_iter().filter(|it| !is_prototype(it)).collect()
    }

    /// The symbols that a qualified name fits. What a function declares counts only `with_nested`.
    pub(crate) fn named(
        &self,
        path: &[impl AsRef<str>],
        task: &Task,
        with_nested: bool,
    ) -> Vec<Parts> {
        let path: Vec<_> = path.iter().map(AsRef::as_ref).collect();
        let Some(name) = path.last() else { return Vec::new() };
        self.named_among(&self.declared(name, task), &path, task, with_nested)
    }

    /// Those that are among some symbols with its last name.
    fn named_among(
        &self,
        declared: &[Decl],
        path: &[&str],
        task: &Task,
        with_nested: bool,
    ) -> Vec<Parts> {
        let holder = path.split_last().map_or(path, |it| it.1);
        let is_nested = |decl: Decl| {
            let symbols = self.symbols(decl.file, task);
            symbols[symbols[decl.id].scope].function.is_some()
        };
        let mut found: Vec<_> = declared
            .iter()
            .copied()
            .filter(|&it| self.fits(it, path, task) && (with_nested || !is_nested(it)))
            .collect();
        // `Cart` is the class, and `Cart.Cart` its constructor.
        let classes = BTreeSet::from_iter(found.iter().copied());
        found.retain(|decl| {
            let declaration = &self.symbols(decl.file, task)[decl.id];
            declaration.kind != Kind::Function
                || declaration.parent.is_none_or(|id| !classes.contains(&decl.beside(id)))
        });
        if found.is_empty()
            && !declared.is_empty()
            && holder.len() < 8
            && let Some(class) = holder.last()
        {
            // A member can be named through a class that inherits it.
            let classes = self.declared_as(Head::Type, class, task);
            for parts in self.named_among(&classes, holder, task, with_nested) {
                let bases =
                    Binder::new(self, parts[0].file, task).patiently(|it| it.supertypes(parts[0]));
                let owner = |decl: Decl| {
                    self.symbols(decl.file, task)[decl.id].parent.map(|id| decl.beside(id))
                };
                found.extend(
                    bases
                        .iter()
                        .find_map(|&base| declared.iter().find(|&&it| owner(it) == Some(base))),
                );
            }
        }
        self.grouped(found, task)
    }

    /// Whether a path ends a symbol's qualified name, or is all of that after some of its folders.
    fn fits(&self, decl: Decl, path: &[&str], task: &Task) -> bool {
        let symbols = self.symbols(decl.file, task);
        let holders = std::iter::successors(Some(decl.id), |&it| symbols[it].parent);
        let mut wanted = path.iter().rev().filter(|it| !matches!(**it, "crate" | "self"));
        let is_suffix =
            holders.zip(&mut wanted).all(|(id, name)| symbols[symbols[id].name] == *name);
        let is_alike = |part: &str, name: &str| {
            part.split('.').next().is_some_and(|stem| stem.replace('-', "_") == name)
        };
        let namespace = symbols.namespace(symbols[decl.id].scope);
        let mut places =
            namespace.rsplit('.').chain(self.file(decl.file).path.relative().rsplit('/'));
        is_suffix
            && symbols[decl.id].kind != Kind::Extension
            && wanted.all(|name| places.any(|part| is_alike(part, name)))
    }

    fn grouped(&self, found: Vec<Decl>, task: &Task) -> Vec<Parts> {
        let mut groups: Vec<_> = found.into_iter().map(|it| self.parts(it, task)).collect();
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    /// A declaration with those of its name and its scope that are the same symbol.
    pub(crate) fn parts(&self, decl: Decl, task: &Task) -> Parts {
        let (symbols, rules) = (self.symbols(decl.file, task), self.rules(decl.file));
        if rules.packages.has_namespaces() {
            return Binder::new(self, decl.file, task).patiently(|it| it.parts(decl)).to_vec();
        }
        let own = &symbols[decl.id];
        let is_part = |&id: &_| {
            let other: &Declaration = &symbols[id];
            let is_alike = other.kind == own.kind || rules.merges_declarations || !rules.has_spaces;
            let is_apart = matches!(other.kind, Kind::Alias | Kind::Extension)
                || other.is(Flag::Shadows)
                || other.is(Flag::Static) != own.is(Flag::Static);
            id == decl.id || (is_alike && !is_apart && !own.is(Flag::Shadows))
        };
        let parts: Vec<_> = symbols
            .declared(own.scope, own.name)
            .iter()
            .copied()
            .filter(is_part)
            .map(|id| decl.beside(id))
            .collect();
        if parts.is_empty() { vec![decl] } else { parts }
    }
}
