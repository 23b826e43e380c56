//! The uses of a file with what they mean, kept for as long as what they depend on stays the same.

use std::sync::Arc;

use aeromd_core::{Range, Task};
use aeromd_parse::UseKind;
use aeromd_parse::symbols::{DeclId, Kind, Use};

use crate::Certainty;
use crate::infer::Binder;
use crate::world::{Decl, FileId, Question, World, locked};

/// A use with what it means.
#[derive(Clone)]
pub(crate) struct BoundUse<Target = Decl> {
    pub(crate) range: Range,
    pub(crate) kind: UseKind,
    pub(crate) certainty: Certainty,
    /// Whether it can mean something else besides its targets.
    pub(crate) is_open: bool,
    pub(crate) within: Option<DeclId>,
    pub(crate) targets: Box<[Target]>,
}

/// A file and a place among its symbols, which an edit to a body leaves alone.
type Ordinal = (FileId, u32);

pub(crate) struct Bound {
    layout: u64,
    answers: Vec<(Question, u64)>,
    uses: Vec<BoundUse<Ordinal>>,
}

impl<T> BoundUse<T> {
    fn retarget<U>(&self, change: impl Fn(&T) -> Option<U>) -> BoundUse<U> {
        let Self { range, kind, certainty, is_open, within, .. } = *self;
        BoundUse {
            range,
            kind,
            certainty,
            is_open,
            within,
            targets: self.targets.iter().filter_map(change).collect(),
        }
    }
}

impl World {
    /// Binds those uses in a file of code that `is_wanted` accepts.
    pub(crate) fn bind(
        &self,
        binder: &mut Binder<'_>,
        file: FileId,
        task: &Task,
        is_wanted: impl Fn(&Use) -> bool,
    ) -> Vec<BoundUse> {
        let wanted = self.symbols(file, task).uses.iter().filter(|it| is_wanted(it));
        let bind = |found: &Use| {
            let binding = binder.bind(file, found);
            let certainty = binding.certainty.filter(|_| {
                !found.is_tentative || found.kind == UseKind::Import || !binding.targets.is_empty()
            })?;
            let is_class = |decl: &Decl| {
                matches!(
                    self.symbols(decl.file, task)[decl.id].kind,
                    Kind::Class | Kind::Struct | Kind::Variant
                )
            };
            let constructs =
                found.kind == UseKind::Call && binding.targets.first().is_some_and(is_class);
            let kind = if constructs { UseKind::Construction } else { found.kind };
            Some(BoundUse {
                range: found.range,
                kind,
                certainty,
                is_open: binding.is_open,
                within: found.within,
                targets: binding.targets.into(),
            })
        };
        wanted.take_while(|_| task.check().is_ok()).filter_map(bind).collect()
    }

    /// All the uses in a file, but those of local variables.
    pub(crate) fn uses(&self, file: FileId, task: &Task) -> Vec<BoundUse> {
        if self.is_page(file) {
            return self.mentions(file, task, |_| true);
        }
        let slot = &self.file(file).text.bound;
        let known = locked(slot).clone().filter(|bound| {
            bound.layout == self.layout()
                && bound
                    .answers
                    .iter()
                    .all(|(question, answer)| self.answer(question, task) == *answer)
        });
        let bound = known.unwrap_or_else(|| Arc::new(self.bind_whole(file, task)));
        if task.check().is_ok() {
            *locked(slot) = Some(bound.clone());
        }
        let decl = |&(file, ordinal): &Ordinal| {
            Some(Decl { file, id: *self.symbols(file, task).symbols.get(ordinal as usize)? })
        };
        bound.uses.iter().map(|it| it.retarget(decl)).collect()
    }

    fn bind_whole(&self, file: FileId, task: &Task) -> Bound {
        let mut binder = Binder::new(self, file, task);
        let ordinal = |it: &Decl| Some((it.file, self.symbols(it.file, task)[it.id].ordinal?));
        let uses = self.bind(&mut binder, file, task, |_| true).into_iter().filter_map(|found| {
            let mut kept = found.retarget(ordinal);
            (kept.targets.is_empty() == found.targets.is_empty()).then(|| {
                kept.targets.sort_unstable();
                kept
            })
        });
        let uses = uses.collect();
        binder.asked.insert(Question::Interface(file));
        let answers =
            binder.asked.into_iter().map(|it| (it.clone(), self.answer(&it, task))).collect();
        Bound { layout: self.layout(), answers, uses }
    }
}

#[cfg(test)]
mod tests {
    use aeromd_graph::{Change, Workspace};

    use super::*;
    use crate::{SymbolGraph, SymbolIndex};

    #[test]
    fn only_what_can_bear_on_an_answer_is_parsed_and_bound() {
        let module =
            "class A:\n    def rare(self):\n        pass\ndef make() -> A:\n    return A()";
        let users = [("b.py", "from a import make\nmake().rare()"), ("c.py", "import os")];
        let mut workspace = Workspace::from_files([("a.py", module), users[0], users[1]]).unwrap();
        let (index, task) = (SymbolIndex::default(), Task::default());
        let graph = index.graph(&workspace.snapshot());
        graph.callers("rare", 1, &task).unwrap();
        let is_parsed =
            graph.world.all().map(|it| graph.world.file(it).text.symbols.get().is_some());
        assert_eq!(Vec::from_iter(is_parsed), [true, true, false]);

        let bind = |graph: SymbolGraph| {
            graph.inventory(&Default::default(), &task).unwrap();
            Vec::from_iter(
                graph
                    .world
                    .all()
                    .map(|it| locked(&graph.world.file(it).text.bound).clone().unwrap()),
            )
        };
        let mut before = bind(graph);
        for (old, new, expected) in
            [("pass", "more = 2", [true, false, false]), ("-> A", "-> int", [true, true, false])]
        {
            workspace.apply(Change::write("a.py", module.replace(old, new))).unwrap();
            let after = bind(index.graph(&workspace.snapshot()));
            assert_eq!(
                Vec::from_iter(before.iter().zip(&after).map(|(a, b)| !Arc::ptr_eq(a, b))),
                expected
            );
            before = after;
        }
    }
}
