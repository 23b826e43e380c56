//! Globs that a file states, from its own folder.

use aeromd_core::WorkspacePath;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::Probe;
use crate::index::{FileId, Record};

/// Globs that have been joined to the folder of the file that states them.
#[derive(Default)]
pub(super) struct Globs(GlobSet);

impl Globs {
    pub(super) fn new(patterns: impl IntoIterator<Item = WorkspacePath>) -> Self {
        /// Deeply nested braces overflow the glob compiler.
        const LONGEST: usize = 1024;
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.into_iter().filter(|it| it.as_str().len() <= LONGEST) {
            // Brackets are part of folder names such as `[id]`; neither tool has character classes.
            let glob = GlobBuilder::new(&pattern.relative().replace('[', "[[]"))
                .literal_separator(true)
                .build();
            if let Ok(glob) = glob {
                set.add(glob);
            }
        }
        Self(set.build().unwrap_or_default())
    }

    pub(super) fn matches(&self, path: &WorkspacePath) -> bool {
        self.0.is_match(path.relative())
    }
}

/// The files that fit one of the `wanted` patterns from a folder and none of the others, by path.
pub(super) fn files_like<'a>(
    probe: &mut Probe<'a>,
    base: &WorkspacePath,
    wanted: &[String],
    unwanted: &[String],
) -> Vec<(FileId, &'a Record)> {
    let from = |pattern: &String| {
        if pattern.starts_with("**") { base.root().join(pattern) } else { base.join(pattern) }
    };
    let (included, excluded) = (
        Globs::new(wanted.iter().filter_map(|it| base.join(it))),
        Globs::new(unwanted.iter().filter_map(from)),
    );
    let fixed = wanted.first().and_then(|it| it.split(['*', '?', '{']).next()?.rsplit_once('/'));
    let Some(folder) = base.join(fixed.map_or("", |(folders, _)| folders)) else {
        return Vec::new();
    };
    let mut files = probe.files_below(&folder);
    files.retain(|(_, file)| included.matches(file.path()) && !excluded.matches(file.path()));
    files
}
