//! What the servers can learn from a JSON-RPC message that they cannot parse.

use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

/// The fields that say whether a message awaits an answer, as far as they come before its fault.
/// The others are skipped, which works at any depth and whatever their strings hold.
#[derive(Default)]
pub(crate) struct Head {
    pub(crate) id: Option<Value>,
    has_method: bool,
    is_answer: bool,
    is_whole: bool,
}

impl Head {
    pub(crate) fn of(message: &[u8]) -> Self {
        let mut head = Self::default();
        let read = serde_json::Deserializer::from_slice(message).deserialize_map(&mut head);
        Self { is_whole: read.is_ok(), ..head }
    }

    /// Neither a notification nor an answer is ever answered.
    pub(crate) fn awaits_answer(&self) -> bool {
        !(self.is_answer || (self.is_whole && self.has_method && self.id.is_none()))
    }
}

impl<'de> Visitor<'de> for &mut Head {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON-RPC message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            self.has_method |= name == "method";
            self.is_answer |= name == "result" || name == "error";
            if name == "id" {
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

/// The code and the message of the answer to a request that could not be parsed.
pub(crate) fn refusal(cause: &serde_json::Error) -> (i32, String) {
    let code = if cause.is_data() { -32600 } else { -32700 };
    let remedy = "send a JSON-RPC request in UTF-8, with no lone surrogate in its strings";
    (code, format!("the message cannot be read: {cause}; {remedy}"))
}
