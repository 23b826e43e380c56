//! How every call and command names what it is about.

mod cursor;
mod find;

use std::fmt;
use std::ops::Deref;

use aeromd_ide::Place;
use aeromd_symbols::{Symbol, SymbolId};
pub use cursor::Cursor;
pub(crate) use find::Preference;

use crate::{Error, LineRange, Position, Range, WorkspacePath};

/// A file, a folder, a heading, a tag, a symbol or a position. Most are made from text:
///
/// | Text | Names |
/// |---|---|
/// | `docs/setup.md`, `docs` | A file or a folder |
/// | `docs/setup.md#linux` | A heading, by its id, its text or `Setup > Linux`, or a block |
/// | `#draft` | A tag |
/// | `Cart.add`, `shop::Cart`, `cart.py#Cart.add` | A symbol, by its name or its id |
/// | `cart.py:12:9` | What is at a line and a column, both counted from one |
/// | `cart.py:12`, `cart.py:10-40` | Lines |
///
/// A bare word such as `build` is a symbol if there is one, and else a path; write `./build` for
/// the path. Calls that are mostly about files take the path first. If one of several symbols with
/// a name is in the project's own code, and the others in tests or examples, that one is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Text(String),
    Path(WorkspacePath),
    Position(String, Position),
    Found(Item),
}

/// What a [`Target`] turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// A file.
    File(WorkspacePath),
    /// A folder.
    Folder(WorkspacePath),
    /// Some lines of a file.
    Lines(WorkspacePath, LineRange),
    /// A heading, an HTML id or a block, by its [range](crate::parse::Anchor::range).
    Anchor(WorkspacePath, Range),
    /// A tag, without its `#`.
    Tag(String),
    /// A symbol.
    Symbol(Declarations),
}

/// The declarations of one symbol. There is at least one, and overloads are several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declarations(Vec<Symbol>);

impl Target {
    /// What is at a position, which counts from zero and in UTF-16 units.
    pub fn at(path: impl AsRef<str>, position: Position) -> Self {
        Self(Kind::Position(path.as_ref().into(), position))
    }

    pub(crate) fn is_not(&self, expected: &'static str) -> Error {
        Error::WrongTarget { target: self.to_string(), expected }
    }
}

impl Item {
    /// The file or the folder that it is, or is in. A tag has none.
    pub fn path(&self) -> Option<&WorkspacePath> {
        match self {
            Self::File(path)
            | Self::Folder(path)
            | Self::Lines(path, _)
            | Self::Anchor(path, _) => Some(path),
            Self::Symbol(parts) => Some(&parts.first().path),
            Self::Tag(_) => None,
        }
    }
}

impl Declarations {
    fn new(parts: Vec<Symbol>) -> Option<Self> {
        (!parts.is_empty()).then_some(Self(parts))
    }

    /// The first, whose id stands for them all.
    pub fn first(&self) -> &Symbol {
        &self.0[0]
    }
}

impl Deref for Declarations {
    type Target = [Symbol];

    fn deref(&self) -> &[Symbol] {
        &self.0
    }
}

macro_rules! target_from {
    ($($source:ty => $kind:expr,)*) => {
        $(impl From<$source> for Target {
            fn from(source: $source) -> Self {
                let kind: fn($source) -> Kind = $kind;
                Self(kind(source))
            }
        })*
    };
}

target_from! {
    &str => |text| Kind::Text(text.into()),
    String => Kind::Text,
    &String => |text| Kind::Text(text.clone()),
    WorkspacePath => Kind::Path,
    &WorkspacePath => |path| Kind::Path(path.clone()),
    &SymbolId => |id| Kind::Text(id.to_string()),
    &Symbol => |symbol| Kind::Text(symbol.id.to_string()),
    &Place => |at| Kind::Position(at.path.to_string(), at.position),
    Item => Kind::Found,
    &Target => |target| target.0.clone(),
}

/// It is a text that names the same thing.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut position = |path: &str, at: &Position| {
            write!(f, "{path}:{}:{}", u64::from(at.line) + 1, u64::from(at.character) + 1)
        };
        match &self.0 {
            Kind::Position(path, at) => position(path, at),
            Kind::Found(Item::Anchor(path, range)) => position(path.as_str(), &range.start),
            Kind::Text(text) => f.write_str(text),
            Kind::Path(path) | Kind::Found(Item::File(path) | Item::Folder(path)) => path.fmt(f),
            Kind::Found(Item::Lines(path, lines)) => {
                write!(f, "{path}:{}-{}", lines.start_line, lines.end_line)
            }
            Kind::Found(Item::Tag(tag)) => write!(f, "#{tag}"),
            Kind::Found(Item::Symbol(parts)) => parts.first().id.fmt(f),
        }
    }
}
