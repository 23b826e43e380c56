//! Callers, callees and the calls that lead from one symbol to another.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Interrupted, Range, Task};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::Kind;

use super::find::Parts;
use super::{Findings, Reached};
use crate::bound::BoundUse;
use crate::infer::Binder;
use crate::world::{Decl, World};
use crate::{Certainty, Sites, Subject, SymbolError, SymbolGraph};

impl SymbolGraph {
    /// The calls of a symbol, and up to `depth` those of the functions that they are in. Strings
    /// and templates are searched for the symbol's own name, and not for those of its callers.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn callers<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        depth: u32,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let parts = self.world.only(subject.into(), task)?;
        let calls = self.world.walk(&parts, depth, Direction::Callers, task, |_, _| false)?;
        self.world.with_spelled(calls.answer(&self.world, &parts, task)?, parts[0], true, task)
    }

    /// The calls that a symbol makes into the workspace, and up to `depth` those that they lead to.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn callees<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        depth: u32,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let parts = self.world.only(subject.into(), task)?;
        self.world.walk(&parts, depth, Direction::Callees, task, |_, _| false)?.answer(
            &self.world,
            &parts,
            task,
        )
    }

    /// Where a symbol calls what is outside the workspace, in its own file.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn outside_calls<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Vec<Range>, SymbolError> {
        let mut parts = self.world.only(subject.into(), task)?;
        let file = parts[0].file;
        parts.retain(|it| it.file == file);
        let calls = self.world.bound_calls(&parts, task)?;
        Ok(calls
            .iter()
            .filter(|it| it.certainty == Certainty::External)
            .map(|it| it.range)
            .collect())
    }

    /// A shortest chain of at most `depth` calls from one symbol to another, in order. If calls
    /// alone make none, a step can be a function that is passed as a value. If there is still none,
    /// the unresolved sites are those where one could be hidden.
    ///
    /// # Errors
    /// If an end fits no symbol or several, or the task is stopped.
    pub fn call_path<'a>(
        &self,
        from: impl Into<Subject<'a>>,
        to: impl Into<Subject<'a>>,
        depth: u32,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let world = &*self.world;
        let (from, to) = (world.only(from.into(), task)?, world.only(to.into(), task)?);
        let mut findings = world.chain(&from, &to, depth, Direction::Callers, task)?;
        if findings.sites.is_empty() {
            findings = world.chain(&from, &to, depth, Direction::CallersAndPassers, task)?;
        }
        findings.answer(world, &[from, to].concat(), task)
    }

    /// The same, where a step can also be a call of the right name whose meaning is not known. Each
    /// site's `certainty` tells.
    ///
    /// # Errors
    /// If an end fits no symbol or several, or the task is stopped.
    pub fn possible_call_path<'a>(
        &self,
        from: impl Into<Subject<'a>>,
        to: impl Into<Subject<'a>>,
        depth: u32,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let world = &*self.world;
        let (from, to) = (world.only(from.into(), task)?, world.only(to.into(), task)?);
        world.chain(&from, &to, depth, Direction::PossibleCallers, task)?.answer(
            world,
            &[from, to].concat(),
            task,
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Callers,
    /// To what calls a function, and to what passes it on as a value.
    CallersAndPassers,
    /// Also those whose call may mean something else.
    PossibleCallers,
    Callees,
}

impl Reached {
    fn caller(&self) -> Option<Decl> {
        Some(Decl { file: self.file, id: self.found.within? })
    }
}

impl World {
    fn chain(
        &self,
        from: &Parts,
        to: &Parts,
        depth: u32,
        direction: Direction,
        task: &Task,
    ) -> Result<Findings, Interrupted> {
        // For each caller, its first call on the way to the end, and what that calls.
        let mut steps = BTreeMap::<Decl, (Reached, Decl)>::new();
        let mut findings = self.walk(to, depth, direction, task, |callee, call| {
            let Some(caller) = call.caller().map(|it| self.parts(it, task)[0]) else {
                return false;
            };
            // A function also makes the calls of those that it declares.
            let whole = self.symbols(from[0].file, task)[from[0].id].range;
            let is_inside = call.file == from[0].file
                && (whole.start..whole.end).contains(&call.found.range.start);
            let caller = if is_inside { from[0] } else { caller };
            steps.entry(caller).or_insert_with(|| (call.clone(), callee));
            caller == from[0]
        })?;
        let next = |(_, callee): &&(Reached, Decl)| steps.get(callee).filter(|_| *callee != to[0]);
        let chain = std::iter::successors(steps.get(&from[0]), next);
        findings.sites = chain
            .zip(1..)
            .map(|((call, _), place)| Reached { depth: Some(place), ..call.clone() })
            .collect();
        if !findings.sites.is_empty() {
            findings.unresolved.clear();
        }
        Ok(findings)
    }

    /// Follows calls breadth first, until `is_end` accepts one with the symbol that it was found for.
    fn walk(
        &self,
        start: &Parts,
        depth: u32,
        direction: Direction,
        task: &Task,
        mut is_end: impl FnMut(Decl, &Reached) -> bool,
    ) -> Result<Findings, Interrupted> {
        let (mut all, mut seen, mut level) =
            (Findings::default(), BTreeSet::from([start[0]]), vec![start.clone()]);
        for distance in 1..=depth {
            for parts in std::mem::take(&mut level) {
                let mut found = match direction {
                    Direction::Callees => self.calls_in(&parts, task)?,
                    _ => self.references(&parts, task)?,
                };
                let can_be_passed = direction == Direction::CallersAndPassers
                    && self.symbols(parts[0].file, task)[parts[0].id].kind != Kind::Class;
                for list in [&mut found.sites, &mut found.unresolved] {
                    list.retain(|it| {
                        it.found.kind.is_call() || (can_be_passed && it.found.kind == UseKind::Read)
                    });
                    list.iter_mut().for_each(|it| it.depth = Some(distance));
                }
                if direction == Direction::PossibleCallers {
                    let guesses = found.unresolved.drain(..).map(|mut guess| {
                        guess.found.targets = [parts[0]].into();
                        guess
                    });
                    found.sites.extend(guesses);
                }
                let has_ended = found.sites.iter().any(|call| is_end(parts[0], call));
                let next = found.sites.iter().flat_map(|call| match direction {
                    Direction::Callers
                    | Direction::CallersAndPassers
                    | Direction::PossibleCallers => Vec::from_iter(call.caller()),
                    Direction::Callees => call
                        .found
                        .targets
                        .iter()
                        .map(|&it| self.constructor_of(it, task).unwrap_or(it))
                        .collect(),
                });
                level.extend(next.map(|it| self.parts(it, task)).filter(|it| seen.insert(it[0])));
                all.extend(found);
                if has_ended {
                    return Ok(all);
                }
            }
            if level.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    fn constructor_of(&self, class: Decl, task: &Task) -> Option<Decl> {
        let symbols = self.symbols(class.file, task);
        let name = symbols
            .name(self.rules(class.file).constructor_of(&symbols[symbols[class.id].name])?)
            .filter(|_| symbols[class.id].kind == Kind::Class)?;
        Some(class.beside(*symbols.declared(symbols[class.id].members?, name).first()?))
    }

    fn bound_calls(&self, parts: &[Decl], task: &Task) -> Result<Vec<BoundUse>, Interrupted> {
        let (file, symbols) = (parts[0].file, self.symbols(parts[0].file, task));
        let is_inside = |at| {
            parts
                .iter()
                .any(|it| (symbols[it.id].range.start..symbols[it.id].range.end).contains(&at))
        };
        let calls = self.bind(&mut Binder::new(self, file, task), file, task, |found| {
            found.kind.is_call() && is_inside(found.range.start)
        });
        task.check().map(|()| calls)
    }

    fn calls_in(&self, parts: &[Decl], task: &Task) -> Result<Findings, Interrupted> {
        let mut findings = Findings::default();
        for in_file in parts.chunk_by(|a, b| a.file == b.file) {
            findings.extend(self.calls_in_file(in_file, task)?);
        }
        Ok(findings)
    }

    fn calls_in_file(&self, parts: &[Decl], task: &Task) -> Result<Findings, Interrupted> {
        let (file, calls) = (parts[0].file, self.bound_calls(parts, task)?);
        let mut findings = Findings { searched: vec![file], ..Findings::default() };
        for found in calls {
            let is_symbol =
                found.targets.iter().any(|it| self.symbols(it.file, task)[it.id].ordinal.is_some());
            let list = match found.certainty {
                Certainty::External => continue,
                _ if is_symbol => &mut findings.sites,
                // What a parameter or a local variable holds is not followed.
                _ => &mut findings.unresolved,
            };
            list.push(Reached { file, found, through: None, depth: None });
        }
        task.check().map(|()| findings)
    }
}
