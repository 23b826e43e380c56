//! What can be called, and what a call returns.

use aeromd_parse::symbols::{CALL, CONSTRUCT, Expr, ExprId, Flag, Kind, Space};

use super::meaning::Member;
use super::types::{Ty, Type, argument_for};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

/// One way to call something.
#[derive(Clone)]
pub(super) struct Signature {
    pub(super) function: Member,
    /// What it makes, if it is a constructor.
    makes: Option<Ty>,
}

/// The arguments of a call.
#[derive(Clone, Copy)]
pub(super) struct Passed<'a> {
    pub(super) file: FileId,
    pub(super) arguments: &'a [ExprId],
}

impl<'a> Binder<'a> {
    /// The callee of a call, whether it is `new`, and its arguments.
    pub(super) fn parts_of_call(
        &mut self,
        file: FileId,
        call: ExprId,
    ) -> (ExprId, bool, Passed<'a>) {
        match &self.file(file)[call] {
            Expr::Call { arguments, .. } | Expr::New { arguments, .. }
                if !self.can_afford(arguments.len()) =>
            {
                (ExprId::UNKNOWN, false, Passed { file, arguments: &[] })
            }
            Expr::Call { callee, arguments } => (*callee, false, Passed { file, arguments }),
            Expr::New { callee, arguments } => (*callee, true, Passed { file, arguments }),
            _ => (ExprId::UNKNOWN, false, Passed { file, arguments: &[] }),
        }
    }

    pub(super) fn result_of_call(&mut self, file: FileId, call: ExprId) -> Ty {
        let (written, is_new, passed) = self.parts_of_call(file, call);
        let callee = self.evaluate(file, written, Mode::Value);
        // Go's built-in functions, and those with type arguments, return what they are told to.
        if let (Type::Foreign(name), Expr::Member { .. }) =
            (self.shape(callee), &self.file(file)[written])
            && self.stays_outside(passed)
        {
            return self.intern(Type::External(name));
        }
        self.call(callee, is_new, passed)
    }

    /// What something returns, whatever it is passed.
    pub(super) fn call_plainly(&mut self, callee: Ty, is_new: bool) -> Ty {
        self.for_each_choice(callee, |binder, callee| {
            let first = binder.signatures(callee, is_new).into_iter().next();
            first.map_or(Ty::UNKNOWN, |it| binder.result_of_signature(&it))
        })
    }

    pub(super) fn constructed(&mut self, class: Ty) -> Ty {
        self.call_plainly(class, true)
    }

    fn call(&mut self, callee: Ty, is_new: bool, passed: Passed<'a>) -> Ty {
        self.for_each_choice(callee, |binder, callee| {
            match binder.shape(callee) {
                Type::Nothing => return callee,
                Type::Foreign(name) if is_new => return binder.intern(Type::External(name)),
                _ => {}
            }
            let signatures = binder.signatures(callee, is_new);
            let mut fitting = binder.fitting(signatures, passed);
            // The first that fits is taken, and only known arguments tell which that is.
            if fitting.len() > 1
                && passed.arguments.iter().all(|&it| binder.is_known(passed.file, it))
            {
                fitting.truncate(1);
            }
            let results: Vec<_> = fitting.iter().map(|it| binder.instantiate(it, passed)).collect();
            if results.is_empty() { Ty::UNKNOWN } else { binder.union(results) }
        })
    }

    /// Whether a function from outside can return no type of the workspace, since it is given none.
    fn stays_outside(&mut self, passed: Passed<'a>) -> bool {
        !self.semantics(passed.file).libraries_return_any_type()
            && passed.arguments.iter().all(|&argument| {
                let given = self.evaluate(passed.file, argument, Mode::Value);
                let is_literal = matches!(argument, ExprId::UNKNOWN | ExprId::NOTHING);
                is_literal || matches!(self.shape(given), Type::External(_))
            })
    }

    fn is_known(&mut self, file: FileId, argument: ExprId) -> bool {
        self.evaluate(file, argument, Mode::Value) != Ty::UNKNOWN
    }

    pub(super) fn signatures(&mut self, callee: Ty, is_new: bool) -> Vec<Signature> {
        self.nested(|binder| match binder.shape(callee) {
            Type::Function { overloads, arguments, receiver } => {
                let has_overloads =
                    overloads.iter().any(|&it| binder.declaration(it).is(Flag::Bodiless));
                let mut found = Vec::new();
                for &decl in overloads.iter() {
                    let declaration = binder.declaration(decl);
                    let is_constructor = is_new && !declaration.is(Flag::Implied);
                    let makes = is_constructor.then(|| binder.own_instance(decl));
                    let function =
                        Member { arguments: arguments.clone(), receiver, ..Member::plain(decl) };
                    found.extend(
                        (!has_overloads || declaration.is(Flag::Bodiless))
                            .then_some(Signature { function, makes }),
                    );
                }
                found
            }
            Type::Class(instance) => binder.constructors(instance),
            Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().flat_map(|&part| binder.signatures(part, is_new)).collect()
            }
            Type::Parameter(_) | Type::Lookup(..) => {
                let bound = binder.widen(callee, binder.home).unwrap_or_default();
                binder.signatures(bound, is_new)
            }
            Type::Instance(decl, _) => {
                let name =
                    if is_new { CONSTRUCT } else { binder.rules(decl.file).call.unwrap_or(CALL) };
                let found = binder.member(callee, name, Space::Value);
                let function = binder.type_of(&found);
                binder.signatures(function, false)
            }
            _ => Vec::new(),
        })
        .unwrap_or_default()
    }

    fn constructors(&mut self, instance: Ty) -> Vec<Signature> {
        let (class, made) = match self.shape(instance) {
            Type::Instance(class, arguments) => {
                let own = self.own_instance(class);
                (class, self.substitute(own, &arguments))
            }
            Type::Parameter(class) => (class, instance),
            _ => return Vec::new(),
        };
        let name = self.rules(class.file).constructor_of(self.name_of(class));
        let found = name.map(|name| self.member(made, name, Space::Value));
        let function = self.type_of(&found.unwrap_or_default());
        let mut signatures = self.signatures(function, false);
        if signatures.is_empty() {
            signatures.push(Signature { function: Member::plain(class), makes: None });
        }
        signatures.iter_mut().for_each(|it| it.makes = Some(made));
        signatures
    }

    /// What a function returns, in terms of its own parameters.
    pub(super) fn result_of(&mut self, function: Decl) -> Ty {
        let declaration = self.declaration(function);
        match (declaration.kind, declaration.annotation) {
            (Kind::Variant, _) => {
                self.owner(function).map_or(Ty::UNKNOWN, |it| self.own_instance(it))
            }
            (_, Some(annotation)) => self.evaluate(function.file, annotation, Mode::Type),
            (_, None) => {
                self.look_inside(function.file);
                self.evaluate(function.file, declaration.value.unwrap_or_default(), Mode::Value)
            }
        }
    }

    pub(super) fn result_of_signature(&mut self, signature: &Signature) -> Ty {
        signature.makes.unwrap_or_else(|| {
            let result = self.result_of(signature.function.decl);
            self.substitute(result, &signature.function.arguments)
        })
    }

    fn instantiate(&mut self, signature: &Signature, passed: Passed<'a>) -> Ty {
        let (result, function) = (self.result_of_signature(signature), &signature.function);
        if !self.is_generic(result) {
            return result;
        }
        let mut inferred = self.infer(function, passed, |_| true);
        for &parameter in self.type_parameters(function.decl).iter() {
            let default = self
                .declaration(parameter)
                .value
                .filter(|_| argument_for(&inferred, parameter).is_none());
            if let Some(default) = default {
                let default = self.evaluate(parameter.file, default, Mode::Type);
                let default =
                    self.substitute(default, &[&inferred[..], &function.arguments].concat());
                inferred.push((parameter, default));
            }
        }
        self.substitute(result, &inferred)
    }
}
