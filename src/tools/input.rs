//! Reads tool input, with errors that name the field and what it allows.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::{ErrorCode, ToolError};
use crate::ide::Placement;
use crate::search::Mode;
use crate::view::{Arrangement, NodeKind, Preset};
use crate::{Direction, KindSet, Language, ProblemCode, ReferenceKind, Scope, Severity, Traversal};

pub(super) fn parse<I: DeserializeOwned>(input: Value) -> Result<I, ToolError> {
    let mut fields = match input {
        Value::Object(fields) => fields,
        Value::Null => Map::new(),
        _ => {
            return Err(ToolError::new(ErrorCode::InvalidInput, "the input must be a JSON object"));
        }
    };
    // Models often send null for a field that they mean to leave out.
    fields.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        let (path, message) = (error.path().to_string(), error.inner().to_string());
        // For a missing field the path stops at its parent, and only the message has its name.
        match message.split('`').nth(1).filter(|_| path == ".") {
            Some(field) => ToolError::new(ErrorCode::InvalidInput, &message).with("field", field),
            None => ToolError::invalid(&path, message),
        }
    })
}

/// A whole number within bounds.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Bounded<const MIN: usize, const DEFAULT: usize, const MAX: usize>(
    pub(super) usize,
);

/// The usual count of results.
pub(super) type MaxResults = Bounded<1, 100, 500>;

/// How many entries of each list to pass over, for the next page.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Offset(Bounded<0, 0, 1_000_000_000>);

impl Offset {
    pub(super) fn get(self) -> usize {
        self.0.0
    }
}

impl JsonSchema for Offset {
    fn schema_name() -> Cow<'static, str> {
        "Offset".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": 0, "description": "Entries to skip, for the next page."})
    }
}

/// A line number or a depth: anything from 1 on.
pub(super) type Ordinal = Bounded<1, 1, 1_000_000_000>;

impl Ordinal {
    pub(super) fn get(self) -> u32 {
        self.0 as u32
    }
}

/// The usual time for a call that parses, in milliseconds.
pub(super) type TimeoutMs = Bounded<1, 5_000, 30_000>;

impl<const MIN: usize, const DEFAULT: usize, const MAX: usize> Bounded<MIN, DEFAULT, MAX> {
    /// The number, as milliseconds.
    pub(super) fn duration(self) -> std::time::Duration {
        std::time::Duration::from_millis(self.0 as u64)
    }
}

impl<const MIN: usize, const DEFAULT: usize, const MAX: usize> Default
    for Bounded<MIN, DEFAULT, MAX>
{
    fn default() -> Self {
        Self(DEFAULT)
    }
}

impl<'de, const MIN: usize, const DEFAULT: usize, const MAX: usize> Deserialize<'de>
    for Bounded<MIN, DEFAULT, MAX>
{
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        // JSON has one kind of number, and some clients write 10 as `10.0`.
        match value.as_f64().filter(|n| n.fract() == 0.0 && (MIN as f64..=MAX as f64).contains(n)) {
            Some(number) => Ok(Self(number as usize)),
            None => Err(D::Error::custom(format!(
                "expected a whole number from {MIN} to {MAX}, got {value}"
            ))),
        }
    }
}

impl<const MIN: usize, const DEFAULT: usize, const MAX: usize> JsonSchema
    for Bounded<MIN, DEFAULT, MAX>
{
    fn schema_name() -> Cow<'static, str> {
        format!("Bounded{MIN}To{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": MIN, "maximum": MAX})
    }
}

/// An enum of the library, whose crates know nothing of schemas.
pub(super) trait Choices: Serialize + Sized + 'static {
    fn all() -> Vec<Self>;
}

macro_rules! choices {
    ($($name:ty = $all:expr,)*) => {
        $(impl Choices for $name {
            fn all() -> Vec<Self> {
                $all.into()
            }
        })*
    };
}

choices! {
    Arrangement = Self::ALL,
    Direction = [Self::Outgoing, Self::Incoming, Self::Both],
    Language = Self::ALL,
    Mode = Self::ALL,
    NodeKind = Vec::from_iter(NodeKind::all()),
    Placement = [Self::Replace, Self::InsertBefore, Self::InsertAfter, Self::Delete],
    Preset = Self::ALL,
    ProblemCode = Self::ALL,
    ReferenceKind = Self::ALL,
    Severity = Self::ALL,
}

#[cfg(feature = "github")]
choices! {
    crate::github::ItemFilter = [Self::Open, Self::Recent],
}

/// One of `T`'s names.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Choice<T>(pub(super) T);

impl<T: Choices> JsonSchema for Choice<T> {
    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": T::all()})
    }
}

/// Both count from zero, and `character` in UTF-16 units.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct At {
    line: Bounded<0, 0, 1_000_000_000>,
    character: Bounded<0, 0, 1_000_000_000>,
}

impl From<At> for crate::Position {
    fn from(at: At) -> Self {
        Self::new(at.line.0 as u32, at.character.0 as u32)
    }
}

/// A scope, given as one glob. An empty one holds every file.
#[derive(Default)]
pub(super) struct Glob(pub(super) Scope);

impl<'de> Deserialize<'de> for Glob {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let glob = Some(String::deserialize(input)?).filter(|glob| !glob.is_empty());
        Scope::new(glob).map(Self).map_err(D::Error::custom)
    }
}

impl JsonSchema for Glob {
    fn schema_name() -> Cow<'static, str> {
        "Glob".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "Only these files: a folder, `*.md` or `src/**/*.py`."})
    }
}

/// Follows the edges of `kinds`, or every edge if that is empty.
pub(super) fn following(kinds: &[Choice<ReferenceKind>]) -> Traversal {
    let set = if kinds.is_empty() { KindSet::ALL } else { kinds.iter().map(|it| it.0).collect() };
    Traversal::default().kinds(set)
}
