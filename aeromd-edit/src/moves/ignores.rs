//! Makes the patterns of ignore files follow what moves.

use aeromd_core::WorkspacePath;
use aeromd_core::discovery::Patterns;

use super::{Mover, Repairs};

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

pub(crate) fn is_ignore_file(path: &WorkspacePath) -> bool {
    Patterns::is_ignore_file(path.name())
}

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) {
    for file in mover.before.files().iter().filter(|it| is_ignore_file(it)) {
        // One that cannot be read is among the plan's gaps.
        let Ok(source) = mover.before.read(file) else { continue };
        let mut start = 0;
        for line in source.as_str().split_inclusive(['\n', '\r']) {
            if let Some(new) = followed(mover, file, line.trim_end()) {
                repairs.edits.add(file, start..start + line.trim_end().len(), new);
            }
            start += line.len();
        }
    }
}

/// What takes the place of a line, if the fixed start of its pattern moves.
fn followed(mover: Mover<'_>, file: &WorkspacePath, line: &str) -> Option<String> {
    let pattern = line.trim_start_matches('!').trim_start_matches("./").trim_start_matches('/');
    let lead = line.strip_suffix(pattern).filter(|_| !line.starts_with('#'))?;
    let fixed = match pattern.find(WILDCARDS) {
        Some(wildcard) => pattern[..wildcard].rsplit_once('/')?.0,
        None => pattern.trim_end_matches('/'),
    };
    let (old, rest) = (file.parent()?.join(fixed)?, &pattern[fixed.len()..]);
    let new = mover.moved(&old);
    let path =
        new.below(&mover.moved(file).parent()?).filter(|it| !it.is_empty() && *it != fixed)?;
    let escaped =
        path.replace('\\', r"\\").replace('*', r"\*").replace('?', r"\?").replace('[', r"\[");

    let is_anchored = |pattern: &str| {
        Patterns::are_anchored(file.name())
            || lead.contains('/')
            || pattern.trim_end_matches('/').contains('/')
    };
    let new_pattern = escaped + rest;
    let needs_anchor =
        !is_anchored(&new_pattern) || (!lead.contains('/') && new_pattern.starts_with(['#', '!']));
    let new_line = format!("{lead}{}{new_pattern}", if needs_anchor { "/" } else { "" });
    match is_anchored(pattern) {
        true => Some(new_line),
        // A bare name holds at any depth, so its line stays.
        false => (new.name() != fixed && old != new).then(|| format!("{line}\n{new_line}")),
    }
}
