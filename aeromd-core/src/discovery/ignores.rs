//! Ignore files, and the order in which they decide.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::WorkspacePath;

/// The file of a checkout that ignores paths for one clone alone, from the checkout's top.
pub(crate) const CLONE_EXCLUDES: &str = ".git/info/exclude";

/// The ignore files that Git reads, as paths from the folder that they rule.
pub const GIT_IGNORE_FILES: [&str; 2] = [CLONE_EXCLUDES, ".gitignore"];

/// The patterns of one ignore file.
#[derive(Clone, Debug)]
pub struct Patterns(Gitignore);

/// An ignore file has more patterns than can be compiled.
#[derive(Debug, thiserror::Error)]
#[error("cannot be applied: {0}; simplify its patterns")]
pub struct PatternsError(String);

impl Patterns {
    /// Whether a file of this name holds such patterns, as `.npmignore` and `Dockerfile.dockerignore` do.
    pub fn is_ignore_file(name: &str) -> bool {
        (name.starts_with('.') && name.ends_with("ignore")) || Self::are_anchored(name)
    }

    /// Reads the text of the ignore file called `name`.
    ///
    /// # Errors
    /// If there are too many patterns.
    pub fn parse(name: &str, text: &str) -> Result<Self, PatternsError> {
        let mut builder = GitignoreBuilder::new(".");
        for line in text.split(['\n', '\r']) {
            let line = if Self::are_anchored(name) { anchored(line) } else { line.into() };
            // Like Git, take braces literally, and pass over a line that is no valid pattern.
            builder.add_line(None, &line.replace('{', "[{]").replace('}', "[}]")).ok();
        }
        builder.build().map(Self).map_err(|error| PatternsError(error.to_string()))
    }

    /// Whether even a bare name in this ignore file starts from the file's folder, as in Docker's.
    pub fn are_anchored(name: &str) -> bool {
        name.ends_with(".dockerignore") || name.ends_with(".containerignore")
    }

    /// Whether a path from the ignore file's folder is ignored, by itself or with a folder above it.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let folders = path.rmatch_indices('/').map(|(end, _)| self.verdict(&path[..end], true));
        std::iter::once(self.verdict(path, is_folder)).chain(folders).flatten().next() == Some(true)
    }

    /// Whether the last pattern that fits a path ignores it, if any fits.
    fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let found = self.0.matched(path, is_folder);
        (!found.is_none()).then(|| found.is_ignore())
    }
}

fn anchored(line: &str) -> String {
    let line = line.trim();
    let (sign, pattern) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
    match pattern.trim_start_matches("./").trim_matches('/') {
        pattern if pattern.is_empty() || line.starts_with('#') => String::new(),
        pattern => format!("{sign}/{pattern}"),
    }
}

/// The ignore files in force in a folder, the strongest first.
#[derive(Clone, Debug, Default)]
pub(super) struct IgnoreStack(Option<Arc<IgnoreFile>>);

#[derive(Debug)]
struct IgnoreFile {
    /// The highest folder of the workspace that it rules.
    folder: WorkspacePath,
    /// The way down to that folder from where its patterns start.
    prefix: String,
    is_read_by_git: bool,
    patterns: Patterns,
    weaker: IgnoreStack,
}

impl IgnoreStack {
    /// Adds a file that overrides all the others.
    pub(super) fn push(
        &mut self,
        folder: &WorkspacePath,
        name: &str,
        prefix: &str,
        text: &str,
    ) -> Result<(), PatternsError> {
        let patterns = match prefix {
            "" => Patterns::parse(name, text)?,
            _ => Patterns::parse(name, &without_patterns_for(prefix, name, text)?)?,
        };
        self.0 = Some(Arc::new(IgnoreFile {
            folder: folder.clone(),
            prefix: prefix.into(),
            is_read_by_git: GIT_IGNORE_FILES.contains(&name),
            patterns,
            weaker: self.clone(),
        }));
        Ok(())
    }

    /// Another tool's file can add to what Git ignores, and cannot take from it.
    pub(super) fn ignores(&self, path: &WorkspacePath, is_folder: bool) -> bool {
        let files = std::iter::successors(self.0.as_deref(), |file| file.weaker.0.as_deref());
        let mut verdicts = files.filter_map(|file| Some((file, file.verdict(path, is_folder)?)));
        match verdicts.next() {
            Some((file, false)) if !file.is_read_by_git => {
                verdicts.find(|(file, _)| file.is_read_by_git).is_some_and(|it| it.1)
            }
            strongest => strongest.is_some_and(|it| it.1),
        }
    }
}

impl IgnoreFile {
    fn verdict(&self, path: &WorkspacePath, is_folder: bool) -> Option<bool> {
        let below = path.below(&self.folder)?;
        match &*self.prefix {
            "" => self.patterns.verdict(below, is_folder),
            prefix => self.patterns.verdict(&format!("{prefix}/{below}"), is_folder),
        }
    }
}

/// To name a folder as a root is to ask for it, so a pattern that would hide the root itself,
/// such as the `*` of a checkout of a home folder, is dropped.
fn without_patterns_for(root: &str, name: &str, text: &str) -> Result<String, PatternsError> {
    let hides_root = |lines: &str| Ok(Patterns::parse(name, lines)?.ignores(root, true));
    if !hides_root(text)? {
        return Ok(text.into());
    }
    let mut kept = Vec::new();
    for line in text.split(['\n', '\r']) {
        kept.extend((!hides_root(line)?).then_some(line));
    }
    Ok(kept.join("\n"))
}
