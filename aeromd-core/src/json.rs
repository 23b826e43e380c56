use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Writes a value as one line of JSON. That comes in many small writes, which are only quick to a
/// buffer of a known type.
///
/// # Errors
/// If `out` fails.
pub fn write_json_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}
