//! The rules on which code may import which.

use aeromd_core::{GlobError, WorkspacePath};
use serde::Deserialize;

use super::{Config, Globs};

/// Each layer may import those after it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `order`")]
pub(super) struct Layers {
    order: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `from` and `to`")]
pub(super) struct Forbidden {
    from: Part,
    to: Part,
    reason: Option<String>,
}

/// Some of the files.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "OneOrMore")]
struct Part(Globs);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a glob or a list of globs")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl TryFrom<OneOrMore> for Part {
    type Error = GlobError;

    fn try_from(written: OneOrMore) -> Result<Self, GlobError> {
        let globs = match written {
            OneOrMore::One(glob) => vec![glob],
            OneOrMore::More(globs) => globs,
        };
        globs.try_into().map(Self)
    }
}

impl Part {
    fn name(&self) -> String {
        self.0.written.join(", ")
    }
}

impl Layers {
    fn objection(&self, source: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
        let layer_of = |file| self.order.iter().enumerate().find(|(_, it)| it.0.holds(file));
        let ((own, lower), (other, upper)) = (layer_of(source)?, layer_of(target)?);
        (other < own).then(|| {
            let (lower, upper) = (lower.name(), upper.name());
            format!("the layer `{lower}` may not import `{upper}`, which is above it")
        })
    }
}

impl Forbidden {
    fn objection(&self, source: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
        (self.from.0.holds(source) && self.to.0.holds(target)).then(|| {
            let reason = self.reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
            format!("`{}` may not import `{}`{reason}", self.from.name(), self.to.name())
        })
    }
}

impl Config {
    /// Why one file may not import another, if a rule says so.
    pub(crate) fn objection(
        &self,
        source: &WorkspacePath,
        target: &WorkspacePath,
    ) -> Option<String> {
        let forbidden = self.forbidden.iter().find_map(|rule| rule.objection(source, target));
        forbidden.or_else(|| self.layers.iter().find_map(|rule| rule.objection(source, target)))
    }

    /// The globs that say which files the rules are for.
    pub(crate) fn rule_globs(&self) -> impl Iterator<Item = &str> {
        let forbidden = self.forbidden.iter().flat_map(|rule| [&rule.from, &rule.to]);
        let parts = self.layers.iter().flat_map(|rule| &rule.order).chain(forbidden);
        let globs = parts.flat_map(|part| &part.0.written).filter(|it| !it.starts_with('!'));
        globs.chain(self.acyclic.iter().map(|folder| &folder.0)).map(String::as_str)
    }
}
