//! Where the user stands in a workspace whose root may be above them.

use std::path::{Path, PathBuf};

use aeromd::{Config, WorkspacePath};

/// The folder that paths are taken and printed from.
pub(crate) struct Standpoint(pub(crate) Option<WorkspacePath>);

/// The nearest folder at or above `here` that has a configuration or a checkout, and the way down from it.
pub(crate) fn project_around(here: &Path) -> Option<(PathBuf, String)> {
    let is_top = |folder: &&Path| [Config::FILE, ".git"].iter().any(|it| folder.join(it).exists());
    let top = here.ancestors().find(is_top)?;
    let steps: Option<Vec<_>> = here.strip_prefix(top).ok()?.iter().map(|it| it.to_str()).collect();
    Some((top.into(), steps?.join("/")))
}

impl Standpoint {
    /// A path or a glob that the user typed, from the root.
    pub(crate) fn pattern(&self, typed: &str) -> String {
        let (sign, pattern) = typed.strip_prefix('!').map_or(("", typed), |rest| ("!", rest));
        let Some(folder) = self.0.as_ref().filter(|_| !Path::new(pattern).is_absolute()) else {
            return typed.into();
        };
        let is_glob = pattern.contains(['*', '?', '[', '{']);
        let depth = if is_glob && !pattern.contains('/') { "**/" } else { "" };
        folder.join(&format!("{depth}{pattern}")).map_or(typed.into(), |it| format!("{sign}./{it}"))
    }

    pub(crate) fn shown(&self, path: &WorkspacePath) -> String {
        let relative = self.0.as_ref().and_then(|folder| path.relative_to(folder));
        relative.unwrap_or_else(|| path.to_string())
    }
}
