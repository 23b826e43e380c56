//! `aeromd.toml`.

mod error;
mod layers;
mod site;

use std::collections::BTreeMap;
use std::str::FromStr;

use aeromd_core::{GlobError, Scope, WorkspacePath};
pub use error::ConfigError;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Deserializer};
pub(crate) use site::Declared;

use crate::{ProblemCode, Severity};

/// What a repository says about itself in the `aeromd.toml` at its root. Most need none.
///
/// ```
/// use aeromd_core::{MemoryFiles, Root};
/// use aeromd_graph::{Config, Workspace};
///
/// let config: Config = "exclude = ['vendor']\nseverity.missing = 'warning'".parse()?;
/// let files = MemoryFiles::from_iter([("a.md", "[[gone]]"), ("vendor/b.md", "")]);
/// let snapshot = Workspace::builder().root(Root::new("", files)).config(config).open()?.snapshot();
/// assert_eq!(snapshot.files(), ["a.md"]);
/// assert!(snapshot.check(&Default::default()).passed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Config {
    version: Version,
    exclude: Globs,
    entries: Globs,
    severity: Severities,
    #[serde(rename = "override")]
    overrides: Vec<Override>,
    #[serde(rename = "site")]
    pub(crate) sites: Vec<Declared>,
    /// The start of a JS/TS specifier, and the path from the root that it stands for.
    pub(crate) aliases: BTreeMap<String, String>,
    /// The start of a link, and the folder that it stands for.
    pub(crate) rewrites: BTreeMap<String, String>,
    /// The folders, from the root, in which Python's absolute imports start.
    pub(crate) source_roots: Vec<String>,
    layers: Vec<layers::Layers>,
    #[serde(rename = "forbid")]
    forbidden: Vec<layers::Forbidden>,
    /// The folders whose subfolders may not import one another in a cycle.
    pub(crate) acyclic: Vec<site::Folder>,
}

type Severities = BTreeMap<CodeName, Severity>;

/// The name of a built-in code, or one with a `/`, which some host may have as a rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct CodeName(String);

impl<'de> Deserialize<'de> for CodeName {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        if !name.contains('/') {
            ProblemCode::deserialize(StrDeserializer::<D::Error>::new(&name))?;
        }
        Ok(Self(name))
    }
}

impl std::borrow::Borrow<str> for CodeName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `paths` and `severity`")]
struct Override {
    paths: Globs,
    severity: Severities,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("this release reads version 1, not {version}; upgrade it");
        (version == 1).then_some(Self).ok_or_else(refusal)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Globs {
    written: Vec<String>,
    scope: Scope,
}

impl TryFrom<Vec<String>> for Globs {
    type Error = GlobError;

    fn try_from(written: Vec<String>) -> Result<Self, GlobError> {
        Ok(Self { scope: Scope::new(&written)?, written })
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl Globs {
    /// Unlike a scope, an empty list holds nothing.
    fn scope(&self) -> Option<&Scope> {
        (!self.written.is_empty()).then_some(&self.scope)
    }

    fn holds(&self, file: &WorkspacePath) -> bool {
        self.scope().is_some_and(|scope| scope.contains(file))
    }
}

impl Config {
    /// The name of the file.
    pub const FILE: &str = "aeromd.toml";
    /// The JSON Schema of the file, for editors.
    pub const SCHEMA: &str = include_str!("../../aeromd.schema.json");

    /// How much a kind of problem matters in a file. The last override that holds the file decides.
    pub fn severity(&self, code: ProblemCode, file: &WorkspacePath) -> Severity {
        let overrides = self.overrides.iter().rev().filter(|it| it.paths.holds(file));
        let overrides = overrides.map(|it| &it.severity);
        let stated = overrides.chain([&self.severity]).find_map(|it| it.get(code.as_str()));
        stated.copied().unwrap_or(code.default_severity())
    }

    /// Whether something is said to load a file by its place.
    pub(crate) fn is_entry(&self, file: &WorkspacePath) -> bool {
        self.entries.holds(file)
    }

    /// Whether a site is declared to be published at the start of an address.
    pub(crate) fn declares(&self, address: &str) -> bool {
        let mut declared = self.sites.iter().filter_map(|it| it.url.as_ref());
        declared.any(|it| address.contains(it.without_scheme()))
    }

    pub(crate) fn excluded(&self) -> Option<Scope> {
        self.exclude.scope().cloned()
    }
}

impl FromStr for Config {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        toml::from_str(text).map_err(|error| ConfigError::new(text, &error))
    }
}
