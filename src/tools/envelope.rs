use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::ToolError;
use super::output::clipped;

const PROTOCOL_VERSION: u32 = 1;

/// The answer to every call, good or bad.
///
/// ```json
/// {"protocolVersion": 1, "tool": "...", "ok": true, "data": {}, "text": "data, as text"}
/// {"protocolVersion": 1, "tool": "...", "ok": false, "error": {"code": "", "message": "", "details": {}}}
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Envelope {
    /// The tool that was called.
    pub tool: String,
    /// Its data, or why there is none.
    pub result: Result<Value, ToolError>,
}

impl Envelope {
    /// Wraps a result. A host needs this for failures of its own, such as input that is no JSON.
    pub fn new(tool: &str, result: Result<Value, ToolError>) -> Self {
        Self { tool: clipped(tool, 128).into(), result }
    }

    /// The data as compact JSON, or the error's code and message.
    pub fn text(&self) -> String {
        match &self.result {
            Ok(data) => data.to_string(),
            Err(error) => error.to_string(),
        }
    }

    /// The envelope as it goes on the wire.
    pub fn to_json(&self) -> Value {
        let mut envelope = self.to_json_without_text();
        if self.result.is_ok() {
            envelope["text"] = self.text().into();
        }
        envelope
    }

    /// The same without `text`, for a host that shows a model all of it, and so the data twice.
    pub fn to_json_without_text(&self) -> Value {
        let (version, tool) = (PROTOCOL_VERSION, &self.tool);
        match &self.result {
            Ok(data) => json!({"protocolVersion": version, "tool": tool, "ok": true, "data": data}),
            Err(error) => {
                json!({"protocolVersion": version, "tool": tool, "ok": false, "error": error})
            }
        }
    }
}

impl Serialize for Envelope {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
