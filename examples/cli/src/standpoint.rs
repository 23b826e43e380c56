//! Where the user stands in a workspace whose root may be above them.

use std::io;
use std::path::{Path, PathBuf};

use aeromd::{Config, Problem, Snapshot, WorkspacePath};
use serde::Serialize;
use serde_json::Value;

use crate::output;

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

    /// A file or a folder that the user typed, from the root. Anything else stays as it is.
    pub(crate) fn target(&self, snapshot: &Snapshot, typed: &str) -> String {
        let (path, rest) = typed.split_at(typed.find(['#', ':']).unwrap_or(typed.len()));
        let joined =
            self.0.as_ref().filter(|_| !Path::new(path).is_absolute()).and_then(|it| it.join(path));
        joined.filter(|it| snapshot.exists(it)).map_or(typed.into(), |it| format!("{it}{rest}"))
    }

    /// Prints an answer as JSON, with each of its paths from here.
    pub(crate) fn print_json(&self, answer: &impl Serialize) -> io::Result<()> {
        if self.0.is_none() {
            return output::print_json(answer);
        }
        let mut json = serde_json::to_value(answer)?;
        self.respell(&mut json);
        output::print_json(&json)
    }

    fn respell(&self, json: &mut Value) {
        let Value::Object(fields) = json else {
            return json.as_array_mut().into_iter().flatten().for_each(|it| self.respell(it));
        };
        let is_edge = fields.contains_key("kinds");
        for (name, value) in fields {
            let is_path = matches!(&**name, "path" | "previousPath" | "source")
                || (is_edge && name == "target");
            match value.as_str().filter(|_| is_path).and_then(|it| WorkspacePath::parse(it, 1).ok())
            {
                Some(path) => *value = self.shown(&path).into(),
                None => self.respell(value),
            }
        }
    }

    /// A problem's line, with its path from here.
    pub(crate) fn problem(&self, problem: &Problem) -> String {
        problem.to_string().replacen(problem.path.as_str(), &self.shown(&problem.path), 1)
    }

    pub(crate) fn shown(&self, path: &WorkspacePath) -> String {
        let relative = self.0.as_ref().and_then(|folder| path.relative_to(folder));
        relative.unwrap_or_else(|| path.to_string())
    }
}
