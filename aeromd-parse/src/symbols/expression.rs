use aeromd_core::Range;
use serde::Serialize;

use super::{DeclId, ExprId, Name, ScopeId, Space};

/// As much of an expression as tells its type. The same forms serve for written types: `Union` is
/// both `a ? b : c` and `A | B`, and whoever reads one knows which it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// Nothing is known of it.
    Unknown,
    /// `null`, or code that does not return.
    Nothing,
    /// A name, as a scope has it at an offset.
    Name {
        /// The name.
        name: Name,
        /// The scope to start from.
        scope: ScopeId,
        /// The offset, in bytes.
        at: u32,
    },
    /// `receiver.name`.
    Member {
        /// What has the member.
        receiver: ExprId,
        /// The member.
        name: Name,
    },
    /// The same where fields and methods are apart.
    Field {
        /// What has the field.
        receiver: ExprId,
        /// The field.
        name: Name,
    },
    /// A member of a module or a type: `parent::name`.
    Path {
        /// The module or the type.
        parent: ExprId,
        /// The member.
        name: Name,
    },
    /// A field of the variant or struct that a pattern takes a subject for.
    Payload {
        /// What is matched.
        subject: ExprId,
        /// The variant or the struct.
        variant: ExprId,
        /// The field.
        name: Name,
    },
    /// The fixture that a parameter of this function asks for by its name.
    Fixture {
        /// The parameter's name.
        name: Name,
        /// The function.
        function: DeclId,
    },
    /// A module, as an import spells it.
    Module(Name),
    /// A module in this text.
    Scope(ScopeId),
    /// A function, a class or a shape that is written in place.
    Declared(DeclId),
    /// A type of the language's own library, or a value of it.
    Standard {
        /// The type's name.
        name: Name,
        /// Its type arguments.
        arguments: Box<[ExprId]>,
    },
    /// The type of the receiver, in a class or an extension.
    This(DeclId),
    /// The receiver, without the members of this class.
    Super(DeclId),
    /// A call.
    Call {
        /// What is called.
        callee: ExprId,
        /// The arguments, in order.
        arguments: Box<[ExprId]>,
    },
    /// The making of an instance.
    New {
        /// The class.
        callee: ExprId,
        /// The arguments, in order.
        arguments: Box<[ExprId]>,
    },
    /// An argument or a type argument that is given by name.
    Named {
        /// The parameter's name.
        name: Name,
        /// The argument.
        value: ExprId,
    },
    /// An unknown number of arguments.
    Spread,
    /// Something generic with its type arguments. On any other value it takes an element.
    Apply {
        /// What is generic.
        base: ExprId,
        /// The type arguments.
        arguments: Box<[ExprId]>,
    },
    /// A member, a numbered element or [any element](super::ELEMENT), of a value or of a type.
    Lookup {
        /// The value or the type.
        of: ExprId,
        /// The member or the number.
        name: Name,
    },
    /// What a promise or a future gives.
    Awaited(ExprId),
    /// Any one of these.
    Union(Box<[ExprId]>),
    /// The first part that has a member gives it.
    Intersection(Box<[ExprId]>),
    /// A fixed number of elements.
    Tuple(Box<[ExprId]>),
    /// A value of a written type.
    Typed(ExprId),
    /// The same where the value fills in what the written type leaves out, as in `Vec<_>`.
    Ascribed {
        /// The value.
        value: ExprId,
        /// The written type.
        annotation: ExprId,
    },
    /// The type of a value.
    TypeOf(ExprId),
    /// The class of a written type.
    ClassOf(ExprId),
    /// An instance of a value that is a class.
    InstanceOf(ExprId),
    /// A value where a test of it is known to have held, or to have failed.
    Narrowed {
        /// The value.
        value: ExprId,
        /// The condition.
        test: ExprId,
        /// Whether the condition held.
        holds: bool,
    },
    /// What a call wants as one of its arguments.
    Argument {
        /// The call.
        call: ExprId,
        /// The argument's place, from zero.
        index: u32,
    },
    /// What is wanted where a function or a shape is written.
    Expected(DeclId),
    /// The receiver that is wanted of a function, or else another value.
    Receiver {
        /// The function.
        function: DeclId,
        /// The value if none is wanted.
        otherwise: ExprId,
    },
    /// What a function is to return.
    Returned(DeclId),
}

impl Expr {
    /// The name that it looks up, if it looks one up.
    pub fn name(&self) -> Option<Name> {
        match *self {
            Self::Name { name, .. }
            | Self::Member { name, .. }
            | Self::Field { name, .. }
            | Self::Path { name, .. }
            | Self::Payload { name, .. }
            | Self::Fixture { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// What follows a name, in a language where that decides what the name means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// How many type arguments it has.
    pub type_arguments: usize,
    /// The call that it is the callee of, and the scope that the call stands in.
    pub call: Option<(ExprId, ScopeId)>,
    /// The name that it qualifies. After a directive's last name that is [`Name::NONE`].
    pub member: Option<Name>,
}

/// One token that names something.
#[derive(Clone, Debug)]
pub struct Use {
    /// Where it stands.
    pub range: Range,
    /// The token's text.
    pub name: Name,
    /// What is done with the name.
    pub kind: UseKind,
    /// Where the name is looked for.
    pub space: Space,
    /// Whether it is a use only if it turns out to name something, as a word in a comment is.
    pub is_tentative: bool,
    /// What it means.
    pub expression: ExprId,
    /// What a literal's key means if that literal is a map or a list, and so has no such field.
    pub as_variable: Option<ExprId>,
    /// The call that it is the callee of.
    pub call: Option<ExprId>,
    /// The innermost symbol around it.
    pub within: Option<DeclId>,
}

impl Use {
    /// Whether it stands among a macro's tokens, where nothing tells what kind of thing it names.
    pub fn is_loose_token(&self) -> bool {
        self.kind == UseKind::Read && self.space == Space::Any
    }
}

/// What is done with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UseKind {
    /// It is called.
    Call,
    /// An instance of it is made.
    Construction,
    /// Its value is taken, as when a function is passed to another.
    Read,
    /// It is given a value.
    Write,
    /// It stands in a type.
    Type,
    /// A class, an interface or a trait inherits from it.
    Extends,
    /// A class or an `impl` implements it.
    Implements,
    /// It is imported or exported.
    Import,
    /// It decorates a declaration.
    Decorator,
    /// It is a JSX element's component.
    Jsx,
    /// A page or a doc comment names it.
    Mention,
    /// A link leads to a file or a heading, or a page has a tag.
    Link,
}

impl UseKind {
    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Construction => "construction",
            Self::Read => "read",
            Self::Write => "write",
            Self::Type => "type",
            Self::Extends => "extends",
            Self::Implements => "implements",
            Self::Import => "import",
            Self::Decorator => "decorator",
            Self::Jsx => "jsx",
            Self::Mention => "mention",
            Self::Link => "link",
        }
    }

    /// Whether it runs what it names.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Construction | Self::Decorator | Self::Jsx)
    }
}
