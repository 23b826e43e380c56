//! Refuses a block that is plainly past the limits before the YAML parser sees it. That parser
//! reads all of its input first, and takes quadratic time on nested brackets.

use aeromd_core::FrontmatterLimits;

use super::FrontmatterError;
use crate::bytes::{line_end, skip_while};

/// The counts here are estimates, so a block this short is left to the parser's exact ones.
const ALWAYS_QUICK: usize = 4096;

/// Brackets this deep are refused even where they seem to be text, in case that is misjudged.
const SLOW_NESTING: usize = 2000;

pub(super) fn check(yaml: &str, limits: FrontmatterLimits) -> Result<(), FrontmatterError> {
    if yaml.len() > limits.bytes {
        return Err(FrontmatterError::TooLarge(limits.bytes));
    }
    if yaml.len() <= ALWAYS_QUICK {
        return Ok(());
    }
    let bytes = yaml.as_bytes();
    if deepest_brackets(bytes) > SLOW_NESTING {
        return Err(FrontmatterError::TooDeep(limits.depth));
    }
    let (mut at, mut depth, mut values) = (0, 0_usize, 0);
    // Brackets and quotes mean something only where a value can start.
    let mut value_can_start = true;
    while let Some(&byte) = bytes.get(at) {
        let before_space = bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        match byte {
            b'\n' | b'\r' => value_can_start |= depth == 0,
            b' ' | b'\t' => {}
            b'#' if bytes[..at].last().is_none_or(u8::is_ascii_whitespace) => {
                at = line_end(bytes, at) - 1;
            }
            b'&' | b'!' if value_can_start => {
                at = skip_while(bytes, at + 1, |byte| byte > b' ' && !b"[]{},".contains(&byte)) - 1;
            }
            b'"' | b'\'' if value_can_start => at = string_end(bytes, at),
            b'|' | b'>' if value_can_start && depth == 0 => at = block_scalar_end(bytes, at) - 1,
            b'[' | b'{' if value_can_start || depth > 0 => {
                (depth, value_can_start) = (depth + 1, true)
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if depth > 0 => (values, value_can_start) = (values + 1, true),
            b'-' | b'?' if value_can_start && before_space => values += usize::from(byte == b'-'),
            b':' if before_space => {
                (values, value_can_start) = (values + usize::from(depth == 0), true)
            }
            _ => value_can_start = false,
        }
        if depth > limits.depth {
            return Err(FrontmatterError::TooDeep(limits.depth));
        }
        if values > limits.values {
            return Err(FrontmatterError::TooManyValues(limits.values));
        }
        at += 1;
    }
    Ok(())
}

fn deepest_brackets(bytes: &[u8]) -> usize {
    let depths = bytes.iter().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{".contains(byte)))
            .saturating_sub(b"]}".contains(byte).into());
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// The offset of the closing quote. A doubled `'` reads as two strings, which ends the same.
fn string_end(bytes: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while bytes.get(at).is_some_and(|&byte| byte != bytes[open]) {
        at += if bytes[at] == b'\\' && bytes[open] == b'"' { 2 } else { 1 };
    }
    at
}

/// The end of the lines that are indented as far as the first one after the `|` or `>`.
fn block_scalar_end(bytes: &[u8], mark: usize) -> usize {
    let (mut end, mut least) = (line_end(bytes, mark), None);
    while end < bytes.len() {
        let content = skip_while(bytes, end + 1, |byte| byte == b' ');
        let (indent, next_end) = (content - end - 1, line_end(bytes, content));
        if content < next_end && indent < *least.get_or_insert(indent.max(1)) {
            break;
        }
        end = next_end;
    }
    end
}
