//! The uses of a symbol, under whatever name.

use std::collections::BTreeSet;

use aeromd_core::{Interrupted, Task};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{DEFAULT, Declaration, Expr, Flag, Kind, Space, WHOLE};

use super::{Findings, Reached};
use crate::bound::BoundUse;
use crate::infer::Binder;
use crate::world::{Decl, FileId, Head, World};
use crate::{Certainty, Sites, Subject, SymbolError, SymbolGraph};

impl SymbolGraph {
    /// Every use of a symbol, and every other place in any text file that may mean it. Among the
    /// uses are those that reach it [`through`](crate::UseSite::through) what it overrides, another
    /// name for it, or the class that it constructs.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn references<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let parts = self.world.only(subject.into(), task)?;
        let bound = self.world.references(&parts, task)?.answer(&self.world, &parts, task)?;
        self.world.with_spelled(bound, parts[0], false, task)
    }

    /// Only those in code and in pages. It reads no other file, so it is quicker and proves no absence.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn bound_references<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let parts = self.world.only(subject.into(), task)?;
        self.world.references(&parts, task)?.answer(&self.world, &parts, task)
    }
}

/// A name to look for, and for a name that every module can have, the module whose importers use it.
type Lead = (String, Option<FileId>);

impl World {
    pub(super) fn references(&self, parts: &[Decl], task: &Task) -> Result<Findings, Interrupted> {
        let (first, symbols) = (parts[0], self.symbols(parts[0].file, task));
        let mut binder = Binder::new(self, first.file, task);
        let name_of = |it: Decl| &*symbols[symbols[it.id].name];
        let constructs =
            |it: &Decl| self.rules(it.file).constructor_of(name_of(*it)) == Some(name_of(first));
        let class = binder.owner(first).filter(constructs);
        let bases =
            if class.is_some() { Vec::new() } else { binder.patiently(|it| it.overridden(first)) };

        let mut findings = self.uses_of(parts, &bases, None, task)?;
        if let Some(class) = class {
            let mut made = self.uses_of(&self.with_other_files(class, task), &[], None, task)?;
            made.sites.retain(|it| it.found.kind.is_call());
            made.sites.iter_mut().for_each(|it| it.through = Some(class));
            findings.extend(made);
        }
        let is_callable =
            symbols[first.id].kind == Kind::Function || symbols[first.id].is(Flag::Callable);
        let reads =
            findings.sites.iter().filter(|it| is_callable && it.found.kind == UseKind::Read);
        for variable in Vec::from_iter(reads.filter_map(|it| self.variable_holding(it, task))) {
            let mut calls = self.uses_of(&[variable], &[], None, task)?;
            calls.sites.retain(|it| it.found.kind.is_call());
            calls.sites.iter_mut().for_each(|it| it.through = Some(variable));
            findings.sites.append(&mut calls.sites);
        }
        Ok(findings)
    }

    /// A declaration with the rest of its symbol, where that can be in other files.
    pub(crate) fn with_other_files(&self, decl: Decl, task: &Task) -> Vec<Decl> {
        if self.rules(decl.file).packages.has_namespaces() {
            self.parts(decl, task)
        } else {
            vec![decl]
        }
    }

    /// The variable whose one value is what a use names, as in `const burn = fire`.
    fn variable_holding(&self, site: &Reached, task: &Task) -> Option<Decl> {
        let symbols = self.symbols(site.file, task);
        let place = symbols.uses.partition_point(|it| it.range.start < site.found.range.start);
        let value = symbols.uses.get(place)?.expression;
        let mut variables = symbols.declarations().filter(|(_, it)| it.kind == Kind::Variable);
        let (id, _) = variables
            .find(|(id, it)| it.value == Some(value) && symbols.assignments(*id).is_empty())?;
        Some(Decl { file: site.file, id })
    }

    /// With a `head`, only the files that can have the name in that part are searched.
    pub(super) fn uses_of(
        &self,
        parts: &[Decl],
        bases: &[Decl],
        head: Option<Head>,
        task: &Task,
    ) -> Result<Findings, Interrupted> {
        let (first, symbols) = (parts[0], self.symbols(parts[0].file, task));
        let (declaration, family) = (&symbols[first.id], self.rules(first.file).family);
        let own_name = &*symbols[declaration.name];
        let is_local = declaration.ordinal.is_none() && symbols[declaration.scope].owner.is_none();
        let mut waiting = vec![lead(own_name, first.file)];
        let (mut seen, mut findings) = (BTreeSet::from_iter(waiting.clone()), Findings::default());
        while let Some((name, module)) = waiting.pop() {
            let mut files = match module {
                _ if is_local => vec![first.file],
                Some(module) => self.importers(module),
                None if let Some(head) = head => self.holders_as(head, &name, task),
                None => self.holders(&name, task),
            };
            files.retain(|&it| self.is_page(it) || self.rules(it).family == family);
            let search = |file: FileId| self.search(file, &name, parts, task);
            for (&file, (uses, aliases)) in files.iter().zip(self.each(&files, task, search)?) {
                waiting.extend(aliases.into_iter().filter(|it| seen.insert(it.clone())));
                for found in uses {
                    let through = bases.iter().copied().find(|it| found.targets.contains(it));
                    let is_direct = parts.iter().any(|it| found.targets.contains(it));
                    // Another object's key is of the same type, and no use of this object's.
                    let is_a_sibling =
                        found.kind == UseKind::Write && symbols.is_in_shape(first.id);
                    if is_direct
                        || (through.is_some() && found.kind != UseKind::Mention && !is_a_sibling)
                    {
                        findings.sites.push(Reached {
                            file,
                            found,
                            through: through.filter(|_| !is_direct),
                            depth: None,
                        });
                    } else if is_in_doubt(&found) && name == own_name && !is_local {
                        findings.unresolved.push(Reached {
                            file,
                            found,
                            through: None,
                            depth: None,
                        });
                    }
                }
            }
            findings.searched.append(&mut files);
        }
        Ok(findings)
    }

    /// The uses of a name in a file, and the other names that the file gives to a symbol.
    fn search(
        &self,
        file: FileId,
        name: &str,
        parts: &[Decl],
        task: &Task,
    ) -> (Vec<BoundUse>, Vec<Lead>) {
        if self.is_page(file) {
            return (
                self.mentions(file, task, |it| it.path.last().is_some_and(|it| it == name)),
                Vec::new(),
            );
        }
        let (symbols, mut binder) = (self.symbols(file, task), Binder::new(self, file, task));
        let wanted = symbols.name(name);
        let is_whole = name == DEFAULT || name == WHOLE;
        let names_it = |expression| match &symbols[expression] {
            Expr::Declared(id) => Some(symbols[*id].name) == wanted,
            other => other.name().is_some_and(|spelled| {
                Some(spelled) == wanted
                    || (is_whole && [DEFAULT, WHOLE].contains(&&*symbols[spelled]))
            }),
        };
        let mut aliases = Vec::new();
        for (id, alias) in symbols
            .declarations()
            .filter(|(_, it)| it.kind == Kind::Alias && Some(it.name) != wanted)
        {
            let leads_there = |binder: &mut Binder<'_>| {
                binder
                    .alias(Decl { file, id }, Space::Any)
                    .declarations()
                    .any(|it| parts.contains(&it))
            };
            if alias.value.is_some_and(names_it) && binder.patiently(leads_there) {
                aliases.push(lead(&symbols[alias.name], file));
            }
        }
        // A barrel can pass a default export on as its own.
        let passes_on = |(_, declaration): (_, &Declaration)| {
            declaration.kind == Kind::Alias
                && Some(declaration.name) == wanted
                && !declaration.is(Flag::Implied)
        };
        aliases
            .extend((is_whole && symbols.declarations().any(passes_on)).then(|| lead(name, file)));
        (
            self.bind(&mut binder, file, task, |found| {
                Some(found.name) == wanted || (is_whole && names_it(found.expression))
            }),
            aliases,
        )
    }

    pub(crate) fn importers(&self, module: FileId) -> Vec<FileId> {
        let links =
            self.snapshot.backlinks(&self.file(module).path).map(|it| it.items).unwrap_or_default();
        let mut files: Vec<_> = links.iter().filter_map(|it| self.find(&it.source)).collect();
        files.dedup();
        files
    }
}

fn lead(name: &str, file: FileId) -> Lead {
    (name.into(), (name == DEFAULT || name == WHOLE).then_some(file))
}

/// Whether a use could mean something that is not among its targets.
fn is_in_doubt(found: &BoundUse) -> bool {
    found.certainty == Certainty::Unresolved || found.is_open
}
