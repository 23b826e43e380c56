//! What is wanted where a function or an object is written, which gives a callback's parameters their types.

use aeromd_parse::symbols::{ExprId, Flag};

use super::calls::Signature;
use super::meaning::Member;
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

impl Binder<'_> {
    /// What a call wants of one argument, given its other arguments and what is wanted of it.
    pub(super) fn wanted_argument(&mut self, file: FileId, call: ExprId, index: usize) -> Ty {
        let (symbols, (callee, is_new, passed)) = (self.file(file), self.parts_of_call(file, call));
        let callee = self.evaluate(file, callee, Mode::Value);
        let signatures = self.signatures(callee, is_new);
        let Some(signature) = self.fitting(signatures, passed).into_iter().next() else {
            return Ty::UNKNOWN;
        };
        let function = &signature.function;
        let Some(parameter) = self.pair(function, passed).get(index).copied().flatten() else {
            return Ty::UNKNOWN;
        };
        let mut wanted = self.wanted_by(parameter, function);
        if !self.is_generic(wanted) {
            return wanted;
        }
        if let Type::Parameter(parameter) = self.shape(wanted) {
            wanted = self.bound_in(parameter, function);
        }
        let waits = |at: usize| symbols.takes_context(passed.arguments[at]);
        let mut inferred =
            self.infer(function, passed, |at| at < index || (at > index && !waits(at)));
        if let Some(expected) = symbols.expected_of(call) {
            let (result, expected) =
                (self.result_of_signature(&signature), self.evaluate(file, expected, Mode::Value));
            self.unify(result, expected, &mut inferred);
        }
        self.substitute(wanted, &inferred)
    }

    pub(super) fn expected(&mut self, written_in_place: Decl) -> Ty {
        let expected = self.declaration(written_in_place).expected.unwrap_or_default();
        self.evaluate(written_in_place.file, expected, Mode::Value)
    }

    fn expected_signature(&mut self, function: Decl) -> Option<Signature> {
        let expected = self.expected(function);
        self.signatures(expected, false).into_iter().next()
    }

    pub(super) fn wanted_receiver(&mut self, function: Decl) -> Option<Ty> {
        let signature = self.expected_signature(function)?;
        let receiver = self.parameters(&signature.function).1?;
        Some(self.wanted_by(receiver, &signature.function))
    }

    pub(super) fn wanted_result(&mut self, function: Decl) -> Ty {
        match self.declaration(function).annotation {
            Some(annotation) => self.evaluate(function.file, annotation, Mode::Type),
            None => self
                .expected_signature(function)
                .map_or(Ty::UNKNOWN, |it| self.result_of_signature(&it)),
        }
    }

    /// What is passed to a parameter of a function that is written in place.
    pub(super) fn passed_to(&mut self, parameter: Decl) -> Ty {
        let symbols = self.file(parameter.file);
        let Some(function) = symbols[symbols[parameter.id].scope].function else {
            return Ty::UNKNOWN;
        };
        let place = self
            .parameters(&Member::plain(parameter.beside(function)))
            .0
            .iter()
            .position(|&it| it == parameter);
        let Some((place, signature)) =
            place.zip(self.expected_signature(parameter.beside(function)))
        else {
            return Ty::UNKNOWN;
        };
        let (wanted, _) = self.parameters(&signature.function);
        let rest = wanted.last().copied().filter(|&it| self.declaration(it).is(Flag::Rest));
        match wanted.get(place).copied().or(rest).filter(|_| !symbols[parameter.id].is(Flag::Rest))
        {
            Some(wanted) => self.wanted_by(wanted, &signature.function),
            None => Ty::UNKNOWN,
        }
    }
}
