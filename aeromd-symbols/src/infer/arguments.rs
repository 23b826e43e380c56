//! Matches a call's arguments to parameters, to choose among overloads and to infer type arguments.

use aeromd_parse::UseKind;
use aeromd_parse::symbols::{ELEMENT, Expr, Flag, Kind, Space, Use};

use super::calls::{Passed, Signature};
use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

impl<'a> Binder<'a> {
    /// The parameters that a call's arguments fill, and the one that its receiver does.
    pub(super) fn parameters(&mut self, function: &Member) -> (Vec<Decl>, Option<Decl>) {
        let declaration = self.declaration(function.decl);
        let mut parameters: Vec<_> =
            declaration.parameters.iter().map(|&id| function.decl.beside(id)).collect();
        let is_bound = function.receiver.is_some_and(|receiver| {
            declaration.is(Flag::Static) || !matches!(self.shape(receiver), Type::Class(_))
        });
        let first = parameters.first().map(|&it| self.declaration(it));
        let takes_receiver =
            first.is_some_and(|it| it.is(Flag::Receiver) && (is_bound || it.is(Flag::Implied)));
        let receiver = takes_receiver.then(|| parameters.remove(0));
        (parameters, receiver)
    }

    /// The parameter that each argument fills.
    pub(super) fn pair(&mut self, function: &Member, passed: Passed<'a>) -> Vec<Option<Decl>> {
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

    /// The parameters that a keyword argument fills. It may otherwise name a field.
    pub(super) fn keyword(&mut self, file: FileId, found: &Use) -> Option<Meaning> {
        let symbols = self.file(file);
        let callee = self.evaluate(file, symbols.keyword_callee(found)?, Mode::Value);
        let mut meaning = Meaning::default();
        for &choice in self.choices(callee).iter() {
            let signatures = self.signatures(choice, false);
            meaning.is_open |= signatures.is_empty();
            for signature in signatures {
                for parameter in self.parameters(&signature.function).0 {
                    let is_named = self.name_of(parameter) == symbols[found.name];
                    if is_named && !self.declaration(parameter).is(Flag::Rest) {
                        meaning.add(Hit::Declared(Member::plain(parameter)).into());
                    }
                }
            }
        }
        if meaning.is_found() {
            return Some(meaning);
        }
        // A class can take the fields of its body by name, but not those that a method assigns.
        let fields = self.meaning(file, found.expression, found.space);
        let is_assigned = |field: Decl| self.declaration(field).is(Flag::InBody);
        let mut fields = fields.declarations().peekable();
        (fields.peek().is_some() && fields.all(is_assigned)).then(Meaning::unknown)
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
    pub(super) fn fitting(
        &mut self,
        signatures: Vec<Signature>,
        passed: Passed<'a>,
    ) -> Vec<Signature> {
        if signatures.len() < 2 {
            return signatures;
        }
        let functions = Vec::from_iter(signatures.iter().map(|it| &it.function));
        let fits = match self.semantics(passed.file).overloads_by_type() {
            true => self.most_specific(&functions, passed.file, passed.arguments),
            false => functions.iter().map(|it| self.accepts(it, passed)).collect(),
        };
        let fitting: Vec<_> =
            signatures.iter().zip(fits).filter(|it| it.1).map(|it| it.0.clone()).collect();
        if fitting.is_empty() { signatures } else { fitting }
    }

    fn accepts(&mut self, function: &Member, passed: Passed<'a>) -> bool {
        let symbols = self.file(passed.file);
        if passed.arguments.iter().any(|&it| symbols[it] == Expr::Spread) {
            return true;
        }
        let (paired, (parameters, _)) = (self.pair(function, passed), self.parameters(function));
        let is_missing = |&parameter: &Decl| {
            let declaration = self.declaration(parameter);
            !declaration.is(Flag::Optional)
                && !declaration.is(Flag::Rest)
                && !paired.contains(&Some(parameter))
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
    pub(super) fn infer(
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

    pub(super) fn bound_in(&mut self, parameter: Decl, function: &Member) -> Ty {
        let parameter = self.intern(Type::Parameter(parameter));
        let bound = self.widen(parameter, function.decl.file).unwrap_or_default();
        self.substitute(bound, &function.arguments)
    }

    /// Keeps, of several functions of one name, those that a use can mean.
    pub(super) fn choose_overloads(&mut self, meaning: &mut Meaning, file: FileId, found: &Use) {
        if self.rules(file).packages.has_namespaces() {
            // There the look-up itself has chosen.
            return;
        } else if self.semantics(file).overloads_by_type()
            && let Some(call) = found.call
        {
            let passed = self.parts_of_call(file, call).2;
            return self.choose_methods(meaning, file, passed.arguments);
        }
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
        let is_write = found.kind == UseKind::Write;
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
