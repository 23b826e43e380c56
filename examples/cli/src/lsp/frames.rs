//! Reads the editor's messages. One that is broken costs only itself.

use std::io::{self, BufRead, Read};

use serde_json::{Value, json};

use crate::{output, rpc};

/// The next message's body, or `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        // After a length that was too small, the rest of that body comes before the header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).map(|_| Some(body));
        }
    }
}

/// Parses a body. The error is the message that tells the editor why not.
pub(super) fn parse(body: &[u8]) -> Result<Value, Value> {
    // A buffer can hold what is no Unicode, and to drop its edit would put us out of step.
    let mended = || without_lone_surrogates(&String::from_utf8_lossy(body));
    serde_json::from_slice(body).or_else(|_| serde_json::from_str(&mended())).map_err(|cause| {
        let ((code, message), head) = (rpc::refusal(&cause), rpc::Head::of(body));
        match head.awaits_answer() {
            true => json!({"jsonrpc": "2.0", "id": head.id, "error": {"code": code, "message": message}}),
            false => json!({"jsonrpc": "2.0", "method": "window/logMessage", "params": {"type": 1, "message": message}}),
        }
    })
}

pub(super) fn write(message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output::print(|out| write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()))
}

/// Puts U+FFFD, which takes as many columns, for each escaped half of a pair that stands alone.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        let (plain, escape) = rest.split_at(start);
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, None),
            (Some(0xD800..0xE000), _) => (6, Some("\\ufffd")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.extend([plain, replacement.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    mended + rest
}
