//! Where the user stands in a workspace whose root may be above them.

use std::io;
use std::path::Path;

use aeromd::{Problem, Range, Scope, Snapshot, WorkspacePath};
use serde::Serialize;
use serde_json::Value;

use crate::failure::Failure;
use crate::output;

/// The folder that paths are taken and printed from.
pub(crate) struct WorkingDirectory(pub(crate) Option<WorkspacePath>);

impl WorkingDirectory {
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

    /// A path that the user typed, from the root. It need not exist.
    pub(crate) fn path(&self, typed: &str) -> String {
        let folder = self.0.as_ref().filter(|_| !Path::new(typed).is_absolute());
        folder.map_or(typed.into(), |folder| format!("{folder}/{typed}"))
    }

    /// Paths and globs that the user typed, as patterns from the root.
    pub(crate) fn patterns(&self, snapshot: &Snapshot, typed: &[String]) -> Vec<String> {
        let pattern = |path: &String| match snapshot.path(path) {
            Ok(id) if Path::new(path).is_absolute() => format!("./{id}"),
            _ => self.pattern(path),
        };
        let mut patterns: Vec<_> = typed.iter().map(pattern).collect();
        if patterns.iter().all(|pattern| pattern.starts_with('!')) {
            patterns.extend(self.0.iter().map(|folder| format!("./{folder}")));
        }
        patterns
    }

    /// The files that those name. A mistyped path would give an empty answer, so it is refused.
    pub(crate) fn scope(&self, snapshot: &Snapshot, typed: &[String]) -> Result<Scope, Failure> {
        let (patterns, files) = (
            self.patterns(snapshot, typed),
            if typed.is_empty() { Vec::new() } else { snapshot.files() },
        );
        for (pattern, typed) in patterns.iter().zip(typed).filter(|(it, _)| !it.starts_with('!')) {
            let scope = Scope::new([pattern])?;
            if !files.iter().any(|file| scope.contains(file)) {
                return Err(self.no_match(snapshot, typed));
            }
        }
        Ok(Scope::new(patterns)?)
    }

    pub(crate) fn no_match(&self, snapshot: &Snapshot, typed: &str) -> Failure {
        let nearest = aeromd::search::nearest_paths(snapshot, typed);
        Failure::NoMatch {
            typed: typed.into(),
            nearest: nearest.iter().map(|it| self.shown(it)).collect(),
        }
    }

    /// A file or a folder that the user typed, from the root. Anything else stays as it is.
    pub(crate) fn target(&self, snapshot: &Snapshot, typed: &str) -> String {
        let (path, rest) = typed.split_at(typed.find(['#', ':']).unwrap_or(typed.len()));
        let joined =
            self.0.as_ref().filter(|_| !Path::new(path).is_absolute()).and_then(|it| it.join(path));
        joined
            .filter(|it| !path.is_empty() && snapshot.exists(it))
            .map_or(typed.into(), |it| format!("{it}{rest}"))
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
                None if name == "namedIn" => {
                    let paths = value.as_array().into_iter().flatten().filter_map(Value::as_str);
                    *value = paths
                        .filter_map(|it| Some(self.shown(&WorkspacePath::parse(it, 1).ok()?)))
                        .collect();
                }
                None => self.respell(value),
            }
        }
    }

    /// A problem's line, with its path from here.
    pub(crate) fn problem(&self, problem: &Problem) -> String {
        problem.to_string().replacen(problem.path.as_str(), &self.shown(&problem.path), 1)
    }

    /// `path:line:column`, counted from one.
    pub(crate) fn place(&self, path: &WorkspacePath, range: Range) -> String {
        format!("{}:{}:{}", self.shown(path), range.start.line + 1, range.start.character + 1)
    }

    pub(crate) fn shown(&self, path: &WorkspacePath) -> String {
        let relative = self.0.as_ref().and_then(|folder| path.relative_to(folder));
        relative.unwrap_or_else(|| path.to_string())
    }
}
