use aeromd_core::{Range, Span};

use super::{DeclId, ExprId, Name, ScopeId};
use crate::SymbolKind;

/// Anything that gives a name a meaning, and the functions and shapes that have no name.
#[derive(Debug, Default)]
pub struct Declaration {
    /// Its name, or [`Name::NONE`].
    pub name: Name,
    /// What it is.
    pub kind: Kind,
    flags: u32,
    /// Where its name is declared.
    pub scope: ScopeId,
    /// The symbol that holds it.
    pub parent: Option<DeclId>,
    /// Its place in [`FileSymbols::symbols`](super::FileSymbols::symbols), unless it is local.
    pub ordinal: Option<u32>,
    /// All of it, with its decorators or `export`.
    pub span: Span,
    /// The same as positions.
    pub range: Range,
    /// Its name's own token.
    pub name_range: Range,
    /// What stands before its body.
    pub signature: Span,
    /// Its doc comment, with the comment marks.
    pub doc: Option<Span>,
    /// The offset at which the innermost `#if` branch around it starts, unless all builds have it.
    pub branch: Option<u32>,
    /// The offset before which its name means something else.
    pub visible_from: u32,
    /// The written type: a variable's own, what a function returns, what a type alias stands for,
    /// or what an extension extends.
    pub annotation: Option<ExprId>,
    /// A variable's first value, what a function's body returns, what an alias stands for, or a
    /// type parameter's default.
    pub value: Option<ExprId>,
    /// For a function or a shape that is written in place, a value of the type that is wanted there.
    pub expected: Option<ExprId>,
    /// The scope of its members.
    pub members: Option<ScopeId>,
    /// The types that it inherits from, or a type parameter's bounds.
    pub bases: Box<[ExprId]>,
    /// A function's parameters, in order.
    pub parameters: Box<[DeclId]>,
    /// Its type parameters, in order.
    pub type_parameters: Box<[DeclId]>,
}

/// What a [`Declaration`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A variable or a constant.
    #[default]
    Variable,
    /// A function's parameter.
    Parameter,
    /// A member that holds a value.
    Field,
    /// A function or a method.
    Function,
    /// A macro.
    Macro,
    /// A class.
    Class,
    /// A struct or a union.
    Struct,
    /// An interface.
    Interface,
    /// A trait.
    Trait,
    /// An enum.
    Enum,
    /// A variant of an enum.
    Variant,
    /// An object or an object type that is written in place.
    Shape,
    /// Members that are added to a type from outside it, as by Rust's `impl`.
    Extension,
    /// A module or a namespace inside a file.
    Namespace,
    /// Another name for a type.
    TypeAlias,
    /// A parameter of something generic.
    TypeParameter,
    /// An import or an export: another name for something, and nothing of its own.
    Alias,
}

/// A property that a [`Declaration`] can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// A member of the class, not of its instances.
    Static,
    /// A function that is read as a field.
    Getter,
    /// A function that is written as a field.
    Setter,
    /// A function's signature alone, as an overload is.
    Bodiless,
    /// A variable or a field whose value is a function that is written in place.
    Callable,
    /// A parameter that can be left out, or a macro that stands in for one from outside.
    Optional,
    /// A parameter that takes all the further arguments. Its type is that of their list.
    Rest,
    /// A parameter that only a named argument fills.
    Keyword,
    /// The parameter that takes the receiver. If it is [implied](Self::Implied), no argument fills it.
    Receiver,
    /// It hides the earlier declarations of its name in its scope.
    Shadows,
    /// A function whose result is given to the parameters that name it.
    Fixture,
    /// Not visible outside its module.
    Private,
    /// Visible only near its module: in its Java package, or with Rust's `pub(super)`.
    Internal,
    /// An [internal](Self::Internal) member that the heirs of its class can use too.
    Protected,
    /// It stands in the body of a function.
    InBody,
    /// A field or a module that no function of its name is mistaken for.
    Apart,
    /// No token declares it.
    Implied,
    /// A decorator may have put something else in its place.
    Wrapped,
    /// A key of an object that only exports what has its name, as in `module.exports = { total }`.
    Exports,
    /// An import that only some builds have.
    Conditional,
    /// A type or a method of which there can be further parts, in any file.
    Partial,
    /// It only announces what is defined elsewhere.
    Prototype,
    /// A member that needs no instance, where such members share their names with the others.
    Unbound,
    /// A member that is reached only through the interface that it implements.
    Explicit,
}

/// Where a name is looked for, since one name can mean both a type and a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Among values and functions.
    Value,
    /// Among types.
    Type,
    /// Among the fields that are [apart](Flag::Apart).
    Field,
    /// Among macros.
    Macro,
    /// Everywhere.
    Any,
}

impl Declaration {
    /// Whether it has a flag.
    pub fn is(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u32 != 0
    }

    pub(crate) fn set(&mut self, flag: Flag, is_set: bool) {
        self.flags |= u32::from(is_set) << flag as u32;
    }

    /// Whether it is found in a space, in a language that keeps types and values apart.
    pub fn is_in(&self, space: Space) -> bool {
        match (self.kind, space) {
            (Kind::Extension | Kind::Shape, _) => false,
            (Kind::Alias, _) | (_, Space::Any) => true,
            (Kind::Macro, _) => space == Space::Macro,
            (Kind::Field, _) if self.is(Flag::Apart) => space == Space::Field,
            (Kind::Namespace, _) if self.is(Flag::Apart) => space == Space::Type,
            (Kind::Variable | Kind::Parameter | Kind::Field | Kind::Function, _) => {
                space == Space::Value
            }
            (Kind::Interface | Kind::Trait | Kind::TypeAlias | Kind::TypeParameter, _) => {
                space == Space::Type
            }
            _ => matches!(space, Space::Value | Space::Type),
        }
    }
}

impl Kind {
    /// Whether it is a type whose instances have its members.
    pub fn has_instances(self) -> bool {
        use Kind::{Class, Enum, Interface, Struct, Trait};
        matches!(self, Class | Struct | Interface | Trait | Enum)
    }

    /// Whether it holds a value.
    pub fn is_variable(self) -> bool {
        matches!(self, Self::Variable | Self::Parameter | Self::Field)
    }
}

impl super::FileSymbols {
    /// Whether it is a key of an object or of an object's type.
    pub fn is_in_shape(&self, id: DeclId) -> bool {
        self[self[id].scope].owner.is_some_and(|it| self[it].kind == Kind::Shape)
    }

    /// Whether an alias chooses its name, as after `as` or in `{ total }`, and does not pass one on.
    pub fn is_new_name(&self, alias: DeclId) -> bool {
        let original = self[alias].value.and_then(|it| self[it].name());
        original != Some(self[alias].name)
            || (self.is_in_shape(alias) && !self[alias].is(Flag::Exports))
    }

    /// What a declaration is called in answers.
    pub fn symbol_kind(&self, id: DeclId) -> SymbolKind {
        let declaration = &self[id];
        let is_member =
            self[declaration.scope].owner.is_some_and(|it| self[it].kind != Kind::Namespace);
        let function = if is_member { SymbolKind::Method } else { SymbolKind::Function };
        match declaration.kind {
            Kind::Function => function,
            _ if declaration.is(Flag::Callable) => function,
            Kind::Variable | Kind::Parameter | Kind::Alias | Kind::Shape => SymbolKind::Variable,
            Kind::Field => SymbolKind::Property,
            Kind::Macro => SymbolKind::Macro,
            Kind::Class => SymbolKind::Class,
            Kind::Struct => SymbolKind::Struct,
            Kind::Interface => SymbolKind::Interface,
            Kind::Trait => SymbolKind::Trait,
            Kind::Enum => SymbolKind::Enum,
            Kind::Variant => SymbolKind::Variant,
            Kind::Extension => SymbolKind::Impl,
            Kind::Namespace => SymbolKind::Namespace,
            Kind::TypeAlias | Kind::TypeParameter => SymbolKind::Type,
        }
    }
}
