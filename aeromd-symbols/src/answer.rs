//! What questions are answered with.

use std::fmt;
use std::io::{self, Write};
use std::ops::Deref;
use std::sync::Arc;

use aeromd_core::{Coverage, Range, WorkspacePath};
use aeromd_graph::Doubt;
use aeromd_parse::{SymbolKind, UseKind};
use serde::Serialize;

/// A file's path, `#`, and a qualified name: `src/app.py#Flask.run`. It survives edits elsewhere.
///
/// A second declaration of one name ends in `~2`, and a local variable in `@line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct SymbolId {
    text: Arc<str>,
    /// A path can hold `#` too, and so can the name of a private member.
    #[serde(skip)]
    path_length: usize,
}

impl SymbolId {
    pub(crate) fn new(path: &WorkspacePath, name: impl fmt::Display) -> Self {
        Self { text: format!("{path}#{name}").into(), path_length: path.as_str().len() }
    }

    /// The path of its file.
    pub fn path(&self) -> &str {
        &self.text[..self.path_length]
    }

    /// Its qualified name, such as `Cart.add`, which all overloads share.
    pub fn name(&self) -> &str {
        let name = &self.text[self.path_length + 1..];
        let is_a_count = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        name.rsplit_once(['~', '@']).filter(|it| is_a_count(it.1)).map_or(name, |it| it.0)
    }
}

impl Deref for SymbolId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for SymbolId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

/// A declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DeclaredSymbol"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Symbol {
    /// Its id.
    pub id: SymbolId,
    /// Its own name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its file.
    pub path: WorkspacePath,
    /// The whole declaration.
    pub range: Range,
    /// The name.
    pub selection_range: Range,
}

/// How a symbol is declared, as its file has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Description {
    /// What stands before its body.
    pub signature: String,
    /// Its doc comment or docstring, with the marks around it.
    pub doc: Option<String>,
}

/// How much is known of what a use means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Certainty {
    /// It means its target. Several targets are overloads, or parts of one declaration.
    Exact,
    /// Each target is one thing that it can mean, by a union, a branch or a build condition.
    Candidates,
    /// It leads outside the workspace.
    External,
    /// Nothing is known.
    Unresolved,
}

/// One use of a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "UseSite"))]
#[non_exhaustive]
pub struct UseSite {
    /// Its file.
    pub path: WorkspacePath,
    /// The name's own token.
    pub range: Range,
    /// What is done with the name.
    pub kind: UseKind,
    /// How much is known of what it means.
    pub certainty: Certainty,
    /// What it means.
    pub targets: Vec<SymbolId>,
    /// The innermost symbol around it.
    pub within: Option<SymbolId>,
    /// Its source line, trimmed and cut at 200 bytes. An [`Inventory`] has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// What it names, if that only leads to the symbol that was asked about: a method that the
    /// symbol overrides, or the class that it constructs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<SymbolId>,
    /// Among callers and callees, how many calls it is from the symbol that was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Among the unresolved, why it may or may not mean the symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Doubt>,
}

impl UseSite {
    /// A certain use of something that is no symbol, such as a link to a heading.
    pub fn new(path: WorkspacePath, range: Range, kind: UseKind, line: Option<String>) -> Self {
        let (certainty, targets) = (Certainty::Exact, Vec::new());
        let (within, through, depth) = (None, None, None);
        Self { path, range, kind, certainty, targets, within, line, through, depth, reason: None }
    }

    /// The same place, where it only may be a use.
    #[must_use]
    pub fn in_doubt(self, reason: Doubt) -> Self {
        Self { certainty: Certainty::Unresolved, targets: Vec::new(), reason: Some(reason), ..self }
    }
}

impl Sites {
    /// Certain uses of something that is no symbol.
    pub fn new(sites: Vec<UseSite>, coverage: Coverage) -> Self {
        Self { symbols: Vec::new(), sites, unresolved: Vec::new(), coverage }
    }
}

/// The uses that bear on one symbol.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sites {
    /// The symbol's declarations. Overloads are several.
    pub symbols: Vec<Symbol>,
    /// The uses, nearest first and then by path and position.
    pub sites: Vec<UseSite>,
    /// The places that might belong among them, each with its [reason](UseSite::reason).
    pub unresolved: Vec<UseSite>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// All the symbols and uses of some files.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inventory {
    /// By path and position.
    pub symbols: Vec<Symbol>,
    /// By path and position. Uses of local variables and of whole modules are left out.
    pub uses: Vec<UseSite>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

impl Inventory {
    /// Writes its `Serialize` form as one line of JSON. It needs no buffer around `out`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        aeromd_core::write_json_line(self, out)
    }
}
