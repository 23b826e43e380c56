//! What extends, implements or overrides what.

use std::collections::BTreeSet;

use aeromd_core::{Interrupted, Task};
use aeromd_parse::UseKind;

use super::Findings;
use crate::infer::Binder;
use crate::world::{Decl, Head, World};
use crate::{Sites, Subject, SymbolError, SymbolGraph};

impl SymbolGraph {
    /// The types that inherit from a type, however far down, or the members that override or
    /// implement a member. They are the answer's `symbols`, and its sites are the types' clauses.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn implementations<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let (world, parts) = (&*self.world, self.world.only(subject.into(), task)?);
        let is_type =
            parts.iter().any(|it| world.symbols(it.file, task)[it.id].kind.has_instances());
        let (found, findings) =
            if is_type { world.subtypes(&parts, task)? } else { world.overrides(&parts, task)? };
        let answer = findings.answer(world, &parts, task)?;
        Ok(Sites {
            symbols: found.into_iter().map(|it| world.symbol(it, task)).collect(),
            ..answer
        })
    }

    /// The types that a type inherits from, or the members that a member overrides, nearest first.
    ///
    /// # Errors
    /// If no symbol fits or several do, or the task is stopped.
    pub fn bases<'a>(
        &self,
        subject: impl Into<Subject<'a>>,
        task: &Task,
    ) -> Result<Sites, SymbolError> {
        let (world, first) = (&*self.world, self.world.only(subject.into(), task)?[0]);
        let is_type = |decl: &Decl| world.symbols(decl.file, task)[decl.id].kind.has_instances();
        let found =
            Binder::new(world, first.file, task).patiently(|binder| match is_type(&first) {
                true => binder
                    .supertypes(first)
                    .into_iter()
                    .chain(binder.semantics(first.file).unstated_interfaces(binder, first))
                    .filter(is_type)
                    .collect(),
                false => binder.overridden(first),
            });
        Findings { searched: vec![first.file], ..Findings::default() }.answer(world, &found, task)
    }
}

impl World {
    /// The types that inherit from one, however far down.
    pub(crate) fn heirs(&self, ty: Decl, task: &Task) -> Result<BTreeSet<Decl>, Interrupted> {
        Ok(self.subtypes(&self.with_other_files(ty, task), task)?.0)
    }

    fn subtypes(
        &self,
        parts: &[Decl],
        task: &Task,
    ) -> Result<(BTreeSet<Decl>, Findings), Interrupted> {
        let (mut found, mut all, mut waiting) =
            (BTreeSet::new(), Findings::default(), vec![parts.to_vec()]);
        while let Some(base) = waiting.pop() {
            let mut findings = self.uses_of(&base, &[], Some(Head::Base), task)?;
            for list in [&mut findings.sites, &mut findings.unresolved] {
                list.retain(|it| matches!(it.found.kind, UseKind::Extends | UseKind::Implements));
            }
            let heirs = findings
                .sites
                .iter()
                .filter_map(|it| Some(Decl { file: it.file, id: it.found.within? }));
            let (mut binder, rules) =
                (Binder::new(self, base[0].file, task), self.rules(base[0].file));
            let heirs = heirs.chain(rules.semantics.unstated_implementors(&mut binder, base[0]));
            waiting.extend(
                heirs
                    .filter(|&it| !parts.contains(&it) && found.insert(it))
                    .map(|it| self.with_other_files(it, task)),
            );
            all.extend(findings);
        }
        Ok((found, all))
    }

    fn overrides(
        &self,
        parts: &[Decl],
        task: &Task,
    ) -> Result<(BTreeSet<Decl>, Findings), Interrupted> {
        let symbols = self.symbols(parts[0].file, task);
        let name = &*symbols[symbols[parts[0].id].name];
        let overrides = |&member: &Decl| {
            Binder::new(self, member.file, task)
                .patiently(|it| it.overridden(member))
                .iter()
                .any(|it| parts.contains(it))
        };
        let found = self.declared(name, task).iter().copied().filter(overrides).collect();
        Ok((found, Findings { searched: self.holders(name, task), ..Findings::default() }))
    }
}
