//! Patterns in configuration, such as `src/**/*.ts`, that a file leaves by moving.

use std::ops::Range as Bytes;

use aeromd_core::{FileKind, LanguageInfo, Scope, WorkspacePath};
use aeromd_graph::Selection;

use crate::moves::{Mover, Repairs};
use crate::text::Text;
use crate::{EditError, Mention};

pub(super) fn report(
    mover: Mover<'_>,
    files: Selection,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let moving = mover.moves.files(mover.before);
    let found = files.retain(is_configuration).search(mover.task, |text| {
        let patterns = if text.lists_patterns() || text.is_record() {
            Vec::new()
        } else {
            left(mover, &moving, text)
        };
        patterns.iter().map(|it| Mention::at(text, it)).collect()
    })?;
    for Mention { path, range, text } in found.items {
        repairs.leave(
            &path,
            range,
            format!("a file that moves will no longer fit `{text}`; check it"),
        );
    }
    Ok(())
}

/// Whether the patterns in a file are there for a tool to follow.
fn is_configuration(path: &WorkspacePath) -> bool {
    let name = path.name();
    LanguageInfo::of(name).is_none_or(|it| it.kind == FileKind::Arrangement)
        || matches!(name, "conf.py" | "setup.py")
        || (crate::languages::is_script(path)
            && (name.contains(".config.") || name.starts_with('.')))
}

/// The patterns that hold a moving file, where none with the same wildcards will hold it afterwards.
fn left(mover: Mover<'_>, moving: &[WorkspacePath], text: &Text<'_>) -> Vec<Bytes<usize>> {
    let written = written(text.text);
    // A workflow names files from the root.
    let is_about_the_root = text.path.relative().starts_with(".github/");
    let base = if is_about_the_root { Some(text.path.root()) } else { text.path.parent() };
    let patterns = written.into_iter().filter_map(|bytes| {
        let pattern = &text.text[bytes.clone()];
        let (folder, wildcards) = match pattern[..pattern.find('*')?].rsplit_once('/') {
            Some((folder, _)) => (folder, &pattern[folder.len() + 1..]),
            None => is_of_own_folder(text, &bytes).then_some((".", pattern))?,
        };
        let start = base.as_ref()?.join(folder)?;
        Some((bytes, start, wildcards, Scope::new([format!("./{wildcards}")]).ok()?))
    });
    let patterns: Vec<_> = patterns.collect();
    let holds = |scope: &Scope, start: &WorkspacePath, file: &WorkspacePath| {
        let rest = file.below(start).and_then(|it| WorkspacePath::parse(it, 1).ok());
        rest.is_some_and(|it| scope.contains(&it))
    };
    let mut left = Vec::new();
    for (bytes, start, wildcards, scope) in &patterns {
        let is_kept = |file: &WorkspacePath| {
            let mut alike = patterns.iter().filter(|other| other.2 == *wildcards);
            alike.any(|other| holds(scope, &mover.moved(&other.1), &mover.moved(file)))
        };
        // A pattern such as `crates/*` holds folders, and a folder holds its files.
        let mut paths = moving.iter().chain(mover.moves.iter().map(|(from, _)| from));
        if paths.any(|path| holds(scope, start, path) && !is_kept(path)) {
            left.push(bytes.clone());
        }
    }
    left
}

/// Whether a pattern with no folder, such as `*.c`, holds only the files beside its own. Outside
/// scripts, and in a search, it holds those at any depth.
fn is_of_own_folder(text: &Text<'_>, pattern: &Bytes<usize>) -> bool {
    let before = text.around(pattern).0;
    text.is_build_script()
        && text.text[pattern.clone()].contains('.')
        && !before.ends_with(['$', ')'])
        && !["RECURSE", "name ", "case ", "git "].iter().any(|it| before.contains(it))
        && !text.is_prose(pattern)
}

/// Each word that has a `*`.
fn written(text: &str) -> Vec<Bytes<usize>> {
    let is_part = |c: char| c.is_alphanumeric() || "._-/@+*?{},".contains(c);
    let mut found: Vec<Bytes<usize>> = Vec::new();
    for (at, _) in text.match_indices('*') {
        if found.last().is_none_or(|last| last.end <= at) {
            let start = text[..at].trim_end_matches(is_part).len();
            let word = text[start..].split(|c| !is_part(c)).next().unwrap_or_default();
            found.push(start..start + word.trim_end_matches(',').len());
        }
    }
    // In `"@/*": ["src/*"]` the pattern is an alias, and the imports that use it are repaired.
    let is_alias = |before: &str| {
        before.trim_end_matches(|c: char| c.is_whitespace() || "\"'[:".contains(c)).ends_with('*')
            && before
                .trim_end_matches(|c: char| c.is_whitespace() || "\"'[".contains(c))
                .ends_with(':')
    };
    found.retain(|bytes| {
        let before = &text[..bytes.start];
        !text[bytes.clone()].starts_with('/') && !before.ends_with('!') && !is_alias(before)
    });
    found
}
