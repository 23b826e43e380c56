//! The types of expressions.

use std::rc::Rc;

use aeromd_parse::symbols::{CALL, ELEMENT, Expr, ExprId, Flag, GUARD, Kind, Space};

use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, DEEPEST, Key, Mode};
use crate::world::{Decl, FileId};

/// The member through which the prelude's futures give their results.
const AWAITED: &str = "__awaited";

impl<'a> Binder<'a> {
    pub(super) fn evaluate(&mut self, file: FileId, expression: ExprId, mode: Mode) -> Ty {
        match expression {
            ExprId::UNKNOWN => return Ty::UNKNOWN,
            ExprId::NOTHING => return Ty::NOTHING,
            _ => {}
        }
        // `node = node.next` adds nothing to the type of `node`.
        let in_cycle = || if mode == Mode::Value { Ty::NOTHING } else { Ty::UNKNOWN };
        let work = |binder: &mut Self| {
            if binder.depth > DEEPEST * 3 / 4 {
                binder.too_deep.get_or_insert((file, expression, mode));
            }
            binder.work_out(file, expression, mode)
        };
        self.remember(|it| &mut it.values, Key::Expression(file, expression, mode), in_cycle, work)
            .unwrap_or_default()
    }

    fn evaluate_all(&mut self, file: FileId, expressions: &[ExprId], mode: Mode) -> Vec<Ty> {
        expressions.iter().map(|&it| self.evaluate(file, it, mode)).collect()
    }

    fn work_out(&mut self, file: FileId, expression: ExprId, mode: Mode) -> Ty {
        let symbols = self.file(file);
        let decl = |id| Decl { file, id };
        match &symbols[expression] {
            found if found.name().is_some() => self.named(file, expression, mode),
            Expr::Module(spelling) => {
                self.intern(Type::Module(file, (&*symbols[*spelling]).into()))
            }
            Expr::Scope(scope) => self.intern(Type::Scope(file, *scope)),
            Expr::Declared(id) => self.type_of_declared(&Member::plain(decl(*id))),
            Expr::Standard { name, arguments } => {
                let arguments = self.evaluate_all(file, arguments, mode);
                self.standard(file, &symbols[*name], &arguments)
            }
            Expr::This(id) if symbols[*id].kind == Kind::Extension => self.extended(decl(*id)),
            Expr::This(id) => self.intern(Type::Parameter(decl(*id))),
            Expr::Super(id) => self.intern(Type::Super(decl(*id))),
            Expr::Call { .. } | Expr::New { .. } if mode == Mode::Value => {
                self.result_of_call(file, expression)
            }
            Expr::Named { value, .. } => self.evaluate(file, *value, mode),
            Expr::Apply { base, arguments } => self.apply(file, *base, arguments, mode),
            Expr::Lookup { of, name } => match (self.evaluate(file, *of, mode), mode) {
                (of, Mode::Type) => self.look_up_type(of, &symbols[*name]),
                (of, Mode::Value) => self.look_up(of, &symbols[*name]),
            },
            Expr::Awaited(value) => {
                let value = self.evaluate(file, *value, mode);
                self.for_each_choice(value, Self::awaited)
            }
            Expr::Union(parts) => {
                let parts = self.evaluate_all(file, parts, mode);
                self.union(parts)
            }
            Expr::Intersection(parts) => {
                let parts = self.evaluate_all(file, parts, mode);
                self.intersection(parts)
            }
            Expr::Tuple(parts) => {
                let parts = self.evaluate_all(file, parts, mode);
                self.intern(Type::Tuple(parts.into()))
            }
            Expr::Typed(written) => self.evaluate(file, *written, Mode::Type),
            Expr::TypeOf(value) => self.evaluate(file, *value, Mode::Value),
            Expr::Ascribed { value, annotation } => {
                let (written, value) = (
                    self.evaluate(file, *annotation, Mode::Type),
                    self.evaluate(file, *value, mode),
                );
                if written == Ty::UNKNOWN { written } else { self.fill(written, value) }
            }
            Expr::ClassOf(written) => {
                let instance = self.evaluate(file, *written, Mode::Type);
                self.class_of(instance)
            }
            Expr::InstanceOf(class) => {
                let class = self.evaluate(file, *class, Mode::Value);
                self.instance_of(class, &[])
            }
            Expr::Narrowed { value, test, holds } => {
                let (value, test) =
                    (self.evaluate(file, *value, mode), self.evaluate(file, *test, Mode::Value));
                self.narrow(value, test, *holds)
            }
            Expr::Argument { call, index } => self.wanted_argument(file, *call, *index as usize),
            Expr::Expected(id) => self.expected(decl(*id)),
            Expr::Receiver { function, otherwise } => self
                .wanted_receiver(decl(*function))
                .unwrap_or_else(|| self.evaluate(file, *otherwise, mode)),
            Expr::Returned(id) => self.wanted_result(decl(*id)),
            _ => Ty::UNKNOWN,
        }
    }

    fn named(&mut self, file: FileId, expression: ExprId, mode: Mode) -> Ty {
        let meaning = self.meaning(
            file,
            expression,
            if mode == Mode::Type { Space::Type } else { Space::Value },
        );
        match (&self.file(file)[expression], &meaning.hits[..], mode) {
            (.., Mode::Type) => self.denote(&meaning, &[]),
            (&Expr::Name { scope, at, .. }, [Hit::Declared(it)], _)
                if it.decl.file == file && self.declaration(it.decl).kind.is_variable() =>
            {
                self.variable_at(it.decl, scope, at)
            }
            // A cycle has cut the receiver short, so this adds nothing either.
            (&Expr::Member { receiver, .. }, [], _)
                if self.cut_at <= self.depth
                    && self.evaluate(file, receiver, mode) == Ty::NOTHING =>
            {
                Ty::NOTHING
            }
            _ => self.type_of(&meaning),
        }
    }

    /// The type of a name as a value.
    pub(super) fn type_of(&mut self, meaning: &Meaning) -> Ty {
        let (mut types, mut hits) = (Vec::new(), meaning.hits.iter().peekable());
        while let Some(hit) = hits.next() {
            let member = match hit {
                Hit::Declared(member) => member,
                Hit::Value(ty) => {
                    types.push(*ty);
                    continue;
                }
                Hit::Outside => {
                    types.push(Ty::UNKNOWN);
                    continue;
                }
            };
            let first = self.declaration(member.decl);
            if first.kind != Kind::Function || first.is(Flag::Getter) || first.is(Flag::Setter) {
                types.extend((!first.is(Flag::Setter)).then(|| self.type_of_declared(member)));
                continue;
            }
            let mut overloads = vec![member.decl];
            while let Some(Hit::Declared(next)) = hits.next_if(|it| self.is_overload(member, it)) {
                overloads.push(next.decl);
            }
            let (arguments, receiver) = (member.arguments.clone(), member.receiver);
            types.push(self.intern(Type::Function {
                overloads: overloads.into(),
                arguments,
                receiver,
            }));
        }
        self.combine(meaning, types)
    }

    fn is_overload(&mut self, first: &Member, next: &Hit) -> bool {
        let Hit::Declared(next) = next else { return false };
        if self.semantics(first.decl.file).overloads_by_type() {
            return next.receiver == first.receiver
                && self.declaration(next.decl).kind == Kind::Function;
        }
        (next.decl.file, next.receiver) == (first.decl.file, first.receiver)
            && self.declaration(next.decl).kind == Kind::Function
            && self.declaration(first.decl).is(Flag::Bodiless)
    }

    fn type_of_declared(&mut self, member: &Member) -> Ty {
        let (decl, declaration) = (member.decl, self.declaration(member.decl));
        let own = match declaration.kind {
            Kind::Function if declaration.is(Flag::Getter) => self.result_of(decl),
            Kind::Variant if declaration.parameters.is_empty() => {
                self.denote(&Hit::Declared(member.clone()).into(), &[])
            }
            Kind::Function | Kind::Variant => {
                let (arguments, receiver) = (member.arguments.clone(), member.receiver);
                return self.intern(Type::Function {
                    overloads: [decl].into(),
                    arguments,
                    receiver,
                });
            }
            Kind::Variable | Kind::Parameter | Kind::Field => self.variable(decl),
            Kind::Shape => self.intern(Type::Instance(decl, Rc::default())),
            Kind::Namespace => self.namespace(decl),
            Kind::TypeAlias | Kind::TypeParameter => {
                let meant = self.denote(&Hit::Declared(member.clone()).into(), &[]);
                return self.class_of(meant);
            }
            kind if kind.has_instances() => {
                let instance = self.intern(Type::Instance(decl, Rc::default()));
                return self.class_of(instance);
            }
            _ => Ty::UNKNOWN,
        };
        self.substitute(own, &member.arguments)
    }

    fn apply(&mut self, file: FileId, base: ExprId, written: &[ExprId], mode: Mode) -> Ty {
        if mode == Mode::Type && self.file(file)[base].name().is_some() {
            let (meaning, arguments) =
                (self.meaning(file, base, Space::Type), self.type_arguments(file, written));
            return self.denote(&meaning, &arguments);
        }
        let base = self.evaluate(file, base, mode);
        self.for_each_choice(base, |binder, base| match binder.shape(base) {
            _ if mode == Mode::Type => base,
            Type::Class(instance) if let Type::Instance(decl, _) = binder.shape(instance) => {
                let arguments = binder.type_arguments(file, written);
                let instance =
                    binder.denote(&Hit::Declared(Member::plain(decl)).into(), &arguments);
                binder.class_of(instance)
            }
            Type::Function { .. } => binder.specialize(base, file, written),
            Type::Instance(..) if binder.rules(file).merges_declarations => {
                let signatures = binder.member(base, CALL, Space::Value);
                let function = binder.type_of(&signatures);
                if signatures.is_found() {
                    binder.specialize(function, file, written)
                } else {
                    base
                }
            }
            // Where types and values are apart, only type arguments are written like this.
            _ if binder.rules(file).has_spaces => base,
            _ => binder.look_up(base, ELEMENT),
        })
    }

    /// The type of a member or an element of a written type, which a parameter must wait for.
    pub(super) fn look_up_type(&mut self, of: Ty, name: &'a str) -> Ty {
        match self.shape(of) {
            Type::Parameter(_) | Type::Lookup(..) => self.intern(Type::Lookup(of, name)),
            _ => self.look_up(of, name),
        }
    }

    pub(super) fn look_up(&mut self, of: Ty, name: &'a str) -> Ty {
        let is_element = name == ELEMENT || name.starts_with(|c: char| c.is_ascii_digit());
        self.for_each_choice(of, |binder, of| match (binder.shape(of), name) {
            (Type::Nothing, _) => of,
            (Type::Tuple(parts), _) if is_element => match name.parse::<usize>() {
                Ok(place) => parts.get(place).copied().unwrap_or_default(),
                Err(_) => binder.union(parts.iter().copied()),
            },
            (Type::Function { .. }, "__result") => binder.call_plainly(of, false),
            (_, "__instance") => binder.instance_of(of, &[]),
            _ if is_element => {
                let (rule, found) = (binder.rules(binder.home).element, Space::Value);
                let found = binder.member(of, rule, found);
                let found = binder.type_of(&found);
                if rule == ELEMENT { found } else { binder.call_plainly(found, false) }
            }
            _ => {
                let found = binder.member(of, name, Space::Value);
                binder.type_of(&found)
            }
        })
    }

    /// What is no future is its own result.
    fn awaited(&mut self, value: Ty) -> Ty {
        let found = self.member(value, AWAITED, Space::Any);
        match found.members().next().map(|it| self.declaration(it.decl).kind) {
            Some(Kind::Function) => {
                let method = self.type_of(&found);
                self.call_plainly(method, false)
            }
            Some(_) => self.type_of(&found),
            None if matches!(self.shape(value), Type::External(_)) => Ty::UNKNOWN,
            None => value,
        }
    }

    fn narrow(&mut self, value: Ty, test: Ty, holds: bool) -> Ty {
        let shown = match self.shape(test) {
            Type::Instance(guard, arguments) if self.name_of(guard) == GUARD => {
                arguments.first().map(|it| it.1)
            }
            _ => None,
        };
        let is_inferred = |ty: &Ty| match self.shape(*ty) {
            Type::Parameter(decl) => !self.world.is_prelude(decl.file),
            shape => shape != Type::Unknown,
        };
        let Some(shown) = shown.filter(is_inferred) else { return value };
        let is_shape = matches!(self.shape(shown), Type::Instance(decl, _) if self.declaration(decl).kind == Kind::Shape);
        let (wanted, choices) = (self.choices(shown), self.choices(value));
        let mut fits = |choice: Ty| {
            wanted.iter().any(|&expected| match self.shape(expected) {
                Type::Instance(decl, _) => self.as_instance_of(choice, decl).is_some(),
                _ => expected == choice,
            })
        };
        let kept: Vec<_> = choices.iter().copied().filter(|&it| fits(it) == holds).collect();
        match (&kept[..], holds) {
            ([], true) if choices.len() > 1 || value == Ty::UNKNOWN => shown,
            ([], true) => {
                self.intersection(if is_shape { vec![value, shown] } else { vec![shown, value] })
            }
            ([], false) => value,
            _ => self.union(kept),
        }
    }
}
