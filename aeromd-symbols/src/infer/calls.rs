//! What a call returns, which overload it means, and what it wants of its arguments.

use aeromd_parse::symbols::{CALL, CONSTRUCT, ELEMENT, Expr, ExprId, Flag, Kind, Space, Use};

use super::meaning::{Hit, Meaning, Member};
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
struct Passed<'a> {
    file: FileId,
    arguments: &'a [ExprId],
}

impl<'a> Binder<'a> {
    /// The callee of a call, whether it is `new`, and its arguments.
    fn parts_of_call(&mut self, file: FileId, call: ExprId) -> (ExprId, bool, Passed<'a>) {
        match &self.file(file)[call] {
            Expr::Call { callee, arguments } => (*callee, false, Passed { file, arguments }),
            Expr::New { callee, arguments } => (*callee, true, Passed { file, arguments }),
            _ => (ExprId::UNKNOWN, false, Passed { file, arguments: &[] }),
        }
    }

    pub(super) fn result_of_call(&mut self, file: FileId, call: ExprId) -> Ty {
        let (callee, is_new, passed) = self.parts_of_call(file, call);
        let callee = self.evaluate(file, callee, Mode::Value);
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
                    let function = Member { decl, arguments: arguments.clone(), receiver };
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
        let found =
            self.rules(class.file).constructor.map(|name| self.member(made, name, Space::Value));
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

    /// The parameters that a call's arguments fill, and the one that its receiver does.
    pub(super) fn parameters(&mut self, function: &Member) -> (Vec<Decl>, Option<Decl>) {
        let declaration = self.declaration(function.decl);
        let mut parameters: Vec<_> =
            declaration.parameters.iter().map(|&id| function.decl.beside(id)).collect();
        let is_bound = function.receiver.is_some_and(|it| {
            declaration.is(Flag::Static) || !matches!(self.shape(it), Type::Class(_))
        });
        let takes_receiver = is_bound
            && parameters.first().is_some_and(|&it| self.declaration(it).is(Flag::Receiver));
        let receiver = takes_receiver.then(|| parameters.remove(0));
        (parameters, receiver)
    }

    /// The parameter that each argument fills.
    fn pair(&mut self, function: &Member, passed: Passed<'a>) -> Vec<Option<Decl>> {
        let (symbols, (parameters, _)) = (self.file(passed.file), self.parameters(function));
        let (mut next, mut paired) = (0, Vec::new());
        for &argument in passed.arguments {
            paired.push(match symbols[argument] {
                Expr::Named { name, .. } => {
                    self.named_parameter(function.decl, &parameters, &symbols[name])
                }
                Expr::Spread => {
                    next = usize::MAX;
                    None
                }
                _ => {
                    let parameter = parameters
                        .get(next)
                        .copied()
                        .filter(|&it| !self.declaration(it).is(Flag::Keyword));
                    next += usize::from(
                        parameter.is_some_and(|it| !self.declaration(it).is(Flag::Rest)),
                    );
                    parameter
                }
            });
        }
        paired
    }

    /// A class with no constructor takes its fields by name.
    fn named_parameter(
        &mut self,
        function: Decl,
        parameters: &[Decl],
        name: &'a str,
    ) -> Option<Decl> {
        if let Some(members) = self.declaration(function).members {
            return self.in_scope(function.file, members, name, Space::Any).declarations().next();
        }
        let named = parameters.iter().copied().find(|&it| self.name_of(it) == name);
        named.or(parameters.last().copied().filter(|&it| self.declaration(it).is(Flag::Rest)))
    }

    /// The type that a parameter wants of each argument that fills it.
    pub(super) fn wanted_by(&mut self, parameter: Decl, function: &Member) -> Ty {
        let declaration = self.declaration(parameter);
        let mut wanted =
            self.evaluate(parameter.file, declaration.annotation.unwrap_or_default(), Mode::Type);
        if declaration.is(Flag::Rest) {
            wanted = self.look_up(wanted, ELEMENT);
        }
        self.substitute(wanted, &function.arguments)
    }

    /// The signatures that the arguments do not rule out, or all if they rule out every one.
    fn fitting(&mut self, signatures: Vec<Signature>, passed: Passed<'a>) -> Vec<Signature> {
        if signatures.len() < 2 {
            return signatures;
        }
        let fitting: Vec<_> =
            signatures.iter().filter(|it| self.accepts(&it.function, passed)).cloned().collect();
        if fitting.is_empty() { signatures } else { fitting }
    }

    fn accepts(&mut self, function: &Member, passed: Passed<'a>) -> bool {
        let symbols = self.file(passed.file);
        if passed.arguments.iter().any(|&it| symbols[it] == Expr::Spread) {
            return true;
        }
        let (paired, (parameters, _)) = (self.pair(function, passed), self.parameters(function));
        let is_missing = |&it: &Decl| {
            let declaration = self.declaration(it);
            !declaration.is(Flag::Optional)
                && !declaration.is(Flag::Rest)
                && !paired.contains(&Some(it))
        };
        !parameters.iter().any(is_missing)
            && paired.iter().zip(passed.arguments).all(|(parameter, &argument)| {
                parameter.is_some_and(|parameter| {
                    let (wanted, given) = (
                        self.wanted_by(parameter, function),
                        self.evaluate(passed.file, argument, Mode::Value),
                    );
                    self.can_be(given, wanted)
                })
            })
    }

    /// The type arguments that follow from the receiver, and from the arguments that `counts` accepts.
    fn infer(
        &mut self,
        function: &Member,
        passed: Passed<'a>,
        counts: impl Fn(usize) -> bool,
    ) -> Vec<(Decl, Ty)> {
        let mut inferred = Vec::new();
        if let Some((parameter, receiver)) = self.parameters(function).1.zip(function.receiver) {
            let wanted = self.wanted_by(parameter, function);
            if wanted != receiver {
                self.unify(wanted, receiver, &mut inferred);
            }
        }
        for (index, parameter) in self.pair(function, passed).into_iter().enumerate() {
            let Some(parameter) = parameter.filter(|_| counts(index)) else { continue };
            let wanted = self.wanted_by(parameter, function);
            if self.is_generic(wanted) {
                let given = self.evaluate(passed.file, passed.arguments[index], Mode::Value);
                self.unify(wanted, given, &mut inferred);
            }
        }
        // As `U` follows from `F` in `F: Fn(T) -> U`.
        for (parameter, given) in inferred.clone() {
            let bound = self.bound_in(parameter, function);
            self.unify(bound, given, &mut inferred);
        }
        inferred
    }

    fn bound_in(&mut self, parameter: Decl, function: &Member) -> Ty {
        let parameter = self.intern(Type::Parameter(parameter));
        let bound = self.widen(parameter, function.decl.file).unwrap_or_default();
        self.substitute(bound, &function.arguments)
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
        let place = symbols[function].parameters.iter().position(|&it| it == parameter.id);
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

    /// Keeps, of several functions of one name, those that a use can mean.
    pub(super) fn choose_overloads(&mut self, meaning: &mut Meaning, file: FileId, found: &Use) {
        if meaning.hits.len() < 2 {
            return;
        }
        let passed = found.call.map(|call| self.parts_of_call(file, call).2);
        // Members that are reached on several receivers are alternatives, and none can be dropped.
        let mut members = meaning.members();
        let first = members.next().map(|it| it.receiver);
        let has_overloads = members.all(|it| Some(it.receiver) == first);
        let is_bodiless: Vec<_> =
            meaning.declarations().map(|it| self.declaration(it).is(Flag::Bodiless)).collect();
        let has_implementation =
            has_overloads && is_bodiless.contains(&true) && is_bodiless.contains(&false);
        drop(members);
        let is_write = found.kind == aeromd_parse::UseKind::Write;
        let mut is_kept = |hit: &&Hit| {
            let Hit::Declared(member) = hit else { return true };
            match (self.declaration(member.decl), passed) {
                (it, _) if it.is(Flag::Getter) || it.is(Flag::Setter) => {
                    it.is(Flag::Setter) == is_write
                }
                (it, Some(_)) if it.kind == Kind::Function && has_implementation => {
                    !it.is(Flag::Bodiless)
                }
                (it, Some(passed)) if it.kind == Kind::Function && has_overloads => {
                    self.accepts(member, passed)
                }
                _ => true,
            }
        };
        let kept: Vec<_> = meaning.hits.iter().filter(&mut is_kept).cloned().collect();
        if !kept.is_empty() {
            meaning.hits = kept;
        }
    }
}
