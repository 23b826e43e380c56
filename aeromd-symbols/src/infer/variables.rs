//! The types of variables, parameters and fields.

use aeromd_parse::symbols::{Assignment, ExprId, Kind, ScopeId};

use super::types::{Ty, Type};
use super::{Binder, Key, Mode};
use crate::world::Decl;

/// A variable with more assignments that can reach a place has no known type there.
const MOST_ASSIGNMENTS: usize = 32;

impl Binder<'_> {
    /// The type of a variable wherever it is used: the written one, or that of all its values.
    pub(super) fn variable(&mut self, decl: Decl) -> Ty {
        let work = |binder: &mut Self| {
            binder.written_type(decl).unwrap_or_else(|| {
                let assignments = binder.file(decl.file).assignments(decl.id);
                binder.assigned(decl, assignments.iter().map(|it| it.value).collect(), true)
            })
        };
        self.remember(|it| &mut it.values, Key::Variable(decl), || Ty::NOTHING, work)
            .unwrap_or_default()
    }

    /// A field that has no annotation has that of the field that it overrides.
    fn written_type(&mut self, decl: Decl) -> Option<Ty> {
        let declaration = self.declaration(decl);
        if let Some(annotation) = declaration.annotation {
            return Some(self.evaluate(decl.file, annotation, Mode::Type));
        }
        let is_in_class =
            self.owner(decl).is_some_and(|it| self.declaration(it).kind == Kind::Class);
        if !is_in_class || self.rules(decl.file).has_spaces {
            return None;
        }
        let bases = self.overridden(decl).into_iter();
        let mut annotated =
            bases.map(|it| (it.file, self.declaration(it))).filter(|it| it.1.kind == Kind::Field);
        let (file, annotation) = annotated.find_map(|(file, it)| Some((file, it.annotation?)))?;
        Some(self.evaluate(file, annotation, Mode::Type))
    }

    /// The type of a variable where its own file uses it, from the assignments that can reach there.
    pub(super) fn variable_at(&mut self, decl: Decl, scope: ScopeId, at: u32) -> Ty {
        let symbols = self.file(decl.file);
        let assignments = symbols.assignments(decl.id);
        if assignments.is_empty()
            || symbols[scope].function != symbols[symbols[decl.id].scope].function
        {
            return self.variable(decl);
        }
        let (values, has_first) = reaching(assignments, at);
        let Some(written) = self.written_type(decl) else {
            return self.assigned(decl, values, has_first);
        };
        let is_union = matches!(self.shape(written), Type::Union(_) | Type::Unknown);
        if self.rules(decl.file).keeps_types && !is_union {
            return written;
        }
        let assigned = self.assigned(decl, values, has_first);
        self.for_each_choice(assigned, |binder, choice| match binder.shape(choice) {
            Type::Unknown | Type::Nothing => written,
            // `items = []` says less than the annotation does.
            Type::Instance(class, _)
                if binder.world.is_prelude(class.file)
                    || binder.declaration(class).kind == Kind::Shape =>
            {
                written
            }
            _ => choice,
        })
    }

    /// The type of some values of a variable, and if `has_first` of the one that it starts with.
    fn assigned(&mut self, decl: Decl, values: Vec<ExprId>, has_first: bool) -> Ty {
        self.look_inside(decl.file);
        let is_fixed = self.rules(decl.file).keeps_types;
        let first = if has_first || is_fixed { self.first_value(decl) } else { Ty::NOTHING };
        let is_placeholder =
            matches!(self.shape(first), Type::Unknown | Type::Nothing | Type::Union(_));
        if is_fixed && !is_placeholder {
            return first;
        }
        if values.len() > MOST_ASSIGNMENTS {
            return Ty::UNKNOWN;
        }
        let mut types: Vec<_> =
            values.into_iter().map(|it| self.evaluate(decl.file, it, Mode::Value)).collect();
        types.extend(has_first.then_some(first));
        self.union(types)
    }

    fn first_value(&mut self, decl: Decl) -> Ty {
        let declaration = self.declaration(decl);
        if let Some(annotation) = declaration.annotation {
            return self.evaluate(decl.file, annotation, Mode::Type);
        }
        let passed =
            if declaration.kind == Kind::Parameter { self.passed_to(decl) } else { Ty::NOTHING };
        match declaration.value.filter(|_| passed == Ty::NOTHING || passed == Ty::UNKNOWN) {
            Some(ExprId::NOTHING) | None => passed,
            Some(value) => self.evaluate(decl.file, value, Mode::Value),
        }
    }
}

/// The values that a variable can have at an offset, and whether its first is among them.
fn reaching(assignments: &[Assignment], at: u32) -> (Vec<ExprId>, bool) {
    let (before, after) =
        assignments.split_at(assignments.partition_point(|it| it.dominates.start <= at));
    let nearest =
        before.iter().rev().take(MOST_ASSIGNMENTS + 1).position(|it| at < it.dominates.end);
    let reaching = &before[before.len().saturating_sub(nearest.unwrap_or(MOST_ASSIGNMENTS) + 1)..];
    let since = nearest.map_or(0, |_| reaching[0].dominates.start);
    // A later one comes round again, unless the loop passes through the nearest first.
    let comes_round =
        |it: &&Assignment| it.loop_start.is_some_and(|start| since <= start && start <= at);
    let values =
        reaching.iter().chain(after.iter().take_while(comes_round).take(MOST_ASSIGNMENTS + 1));
    (values.map(|it| it.value).collect(), nearest.is_none())
}
