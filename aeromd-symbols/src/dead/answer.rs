//! What a search for dead code answers with.

use std::fmt;

use aeromd_core::{Coverage, Range, Scope, Span, WorkspacePath};
use aeromd_graph::{Problem, ProblemCode};
use aeromd_parse::SymbolKind;
use serde::Serialize;

/// What nothing needs. Each list is by path and position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeadCode {
    /// What no use leads to. The members of what is listed are left out.
    pub items: Vec<DeadItem>,
    /// What only tests use.
    pub only_tests: Vec<DeadItem>,
    /// The exports that nothing imports, of declarations that are alive.
    pub unused_exports: Vec<DeadItem>,
    /// The first import of each package that no manifest declares.
    pub undeclared: Vec<DeadItem>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// A declaration, a file or a dependency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DeadItem {
    /// Its file.
    pub path: WorkspacePath,
    /// Its qualified name. A file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The kind of a symbol, `file` or `dependency`.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub kind: ItemKind,
    /// All of it.
    pub range: Range,
    /// Whether it has no doubt.
    pub certain: bool,
    /// Why it may be needed all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Why a deletion leaves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
    /// The places in pages that name it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Place>,
}

/// What a [`DeadItem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemKind {
    /// A file of code.
    File,
    /// An entry of a manifest, or an import of another package.
    Dependency,
    /// A declaration.
    #[serde(untagged)]
    Symbol(SymbolKind),
}

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MentionPlace"))]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub path: WorkspacePath,
    /// The stretch.
    pub range: Range,
}

/// Whether something is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Life {
    /// Uses lead to it from an entry.
    Alive,
    /// They do so only from tests.
    OnlyTests,
    /// Only a doubt leads to it.
    Doubtful,
    /// Nothing does.
    Dead,
}

/// One step of the way from an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "LifeStep"))]
#[non_exhaustive]
pub struct Step {
    /// Its file.
    pub path: WorkspacePath,
    /// Its qualified name. A file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its name's own token.
    pub range: Range,
    /// How it is reached, as a phrase such as `is used`.
    pub reason: String,
    /// Whether that is no doubt.
    pub certain: bool,
}

/// What a deletion takes out of one file. It is closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cut {
    /// All of it.
    File(WorkspacePath),
    /// One declaration, without the comments above it.
    Declaration(WorkspacePath, Span),
    /// One entry of a manifest.
    Entry(WorkspacePath, Range),
}

impl DeadCode {
    /// Its four lists, in order.
    pub fn lists_mut(&mut self) -> [&mut Vec<DeadItem>; 4] {
        [&mut self.items, &mut self.only_tests, &mut self.unused_exports, &mut self.undeclared]
    }

    /// Only what is in the files of a scope.
    #[must_use]
    pub fn within(mut self, scope: &Scope) -> Self {
        self.lists_mut().into_iter().for_each(|list| list.retain(|it| scope.contains(&it.path)));
        self
    }

    /// What fails a check: the certain items, unused exports and undeclared imports.
    pub fn failures(&self) -> impl Iterator<Item = &DeadItem> {
        self.items
            .iter()
            .chain(&self.unused_exports)
            .chain(&self.undeclared)
            .filter(|it| it.certain)
    }
}

impl DeadItem {
    pub(super) fn new(
        path: &WorkspacePath,
        name: Option<String>,
        kind: ItemKind,
        range: Range,
    ) -> Self {
        Self {
            path: path.clone(),
            name,
            kind,
            range,
            certain: true,
            doubt: None,
            kept: None,
            mentions: Vec::new(),
        }
    }

    pub(super) fn doubted(self, doubt: Option<String>) -> Self {
        Self { certain: doubt.is_none(), doubt, ..self }
    }

    /// The same as a problem, which a baseline can list.
    pub fn to_problem(&self) -> Problem {
        let name = self.name.clone().unwrap_or_default();
        Problem::at(&self.path, self.range, ProblemCode::Dead, format!("{self} is not used"), name)
    }
}

impl fmt::Display for DeadItem {
    /// ``function `spare` ``, or `file`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ItemKind::File => f.write_str("file"),
            ItemKind::Dependency => f.write_str("dependency"),
            ItemKind::Symbol(kind) => f.write_str(kind.as_str()),
        }?;
        self.name.iter().try_for_each(|name| write!(f, " `{name}`"))
    }
}
