use std::fmt;
use std::str::FromStr;

use aeromd_core::{Range, WorkspacePath};
use serde::{Deserialize, Serialize, Serializer};

use crate::{HostRule, UnknownName};

/// Something wrong, or worth knowing, at one place.
///
/// It displays as `path:line:column: severity: message [code]`, counting from one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Problem {
    /// The file.
    pub path: WorkspacePath,
    /// The place in it.
    pub range: Range,
    /// The kind of problem.
    pub code: ProblemCode,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, with the suggestion if there is one.
    pub message: String,
    /// The reference's target as it is written, with its fragment. A cycle or an orphan has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// What was likely meant: a `#fragment`, or a file as the reference would spell it. A file that
    /// it cannot spell is given by its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// A digest of its path, code and target, which edits elsewhere leave alone. Repeats in one file share it.
    pub fingerprint: String,
}

impl Problem {
    /// A problem with a reference that says `target`.
    pub fn at(
        path: &WorkspacePath,
        range: Range,
        code: ProblemCode,
        message: String,
        target: String,
    ) -> Self {
        let fingerprint = fingerprint(path, code, &target);
        Self { target: Some(target), fingerprint, ..Self::new(path, range, code, message) }
    }

    pub(super) fn new(
        path: &WorkspacePath,
        range: Range,
        code: ProblemCode,
        message: String,
    ) -> Self {
        Self {
            path: path.clone(),
            range,
            code,
            severity: code.default_severity(),
            message,
            target: None,
            suggestion: None,
            fingerprint: fingerprint(path, code, ""),
        }
    }

    /// Adds what was likely meant.
    #[must_use]
    pub fn suggesting(mut self, suggestion: Option<String>) -> Self {
        if let Some(suggestion) = &suggestion {
            self.message += &format!("; did you mean `{suggestion}`?");
        }
        Self { suggestion, ..self }
    }
}

fn fingerprint(path: &WorkspacePath, code: ProblemCode, target: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{path}\0{code}\0{target}").as_bytes()))
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, range, code, severity, message, .. } = self;
        let (line, column) = (range.start.line + 1, range.start.character + 1);
        write!(f, "{path}:{line}:{column}: {severity}: {message} [{code}]")
    }
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProblemCode {
    /// A reference names nothing. An error by default.
    Missing,
    /// A reference fits several files. An error by default.
    Ambiguous,
    /// The file exists, and the heading, id or block does not. An error by default.
    MissingAnchor,
    /// A standard link resolves here, but its site, or else GitHub, would not follow it. A warning by default.
    Inexact,
    /// A reference leaves the roots. A warning by default.
    Outside,
    /// Files import one another. A note by default.
    Cycle,
    /// Nothing leads to a page. Off by default.
    Orphan,
    /// An `aeromd.toml` is refused, and the last good one is in force. An error by default.
    Config,
    /// An import takes a name that its module does not have, or a change has removed a name that is
    /// still used. An error by default.
    MissingName,
    /// A link such as `[text][label]` has no definition. A warning by default.
    UndefinedLabel,
    /// A page includes itself, directly or not. An error by default.
    IncludeLoop,
    /// Only a build can tell whether a reference holds. Off by default, and counted all the same.
    Unchecked,
    /// An import breaks a layer rule of `aeromd.toml`. An error by default.
    Layer,
    /// An `aeromd-ignore` comment silences nothing. A note by default.
    UnusedIgnore,
    /// A change has removed a name that is still used, and only what cannot be seen could still
    /// supply it. An error by default.
    RemovedName,
    /// A call no longer fits the parameters that a change gave its function. An error by default.
    Arguments,
    /// A path or a task in a script, a string or a page's code once led somewhere, and no longer
    /// does. A warning by default.
    StalePath,
    /// A place still spells a name that a change has removed, and may mean it. A warning by default.
    Leftover,
    /// A link to the public address of a site or of the repository leads nowhere in the workspace.
    /// Its host may redirect it. A warning by default.
    OwnAddress,
    /// Many links hold only after one rewrite that is not declared. A warning by default.
    Rewrite,
    /// Nothing uses a declaration, a file or a dependency. Only a search for dead code reports it,
    /// as an error by default.
    Dead,
    /// What a rule of the host's own finds.
    #[serde(skip)]
    Host(#[serde(skip)] &'static HostRule),
}

impl ProblemCode {
    /// Every built-in code, in order.
    pub const ALL: &[Self] = &[
        Self::Missing,
        Self::Ambiguous,
        Self::MissingAnchor,
        Self::Inexact,
        Self::Outside,
        Self::Cycle,
        Self::Orphan,
        Self::Config,
        Self::MissingName,
        Self::UndefinedLabel,
        Self::IncludeLoop,
        Self::Unchecked,
        Self::Layer,
        Self::UnusedIgnore,
        Self::RemovedName,
        Self::Arguments,
        Self::StalePath,
        Self::Leftover,
        Self::OwnAddress,
        Self::Rewrite,
        Self::Dead,
    ];

    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn default_severity(self) -> Severity {
        self.row().1
    }

    /// What is wrong, in a sentence.
    pub fn description(self) -> &'static str {
        self.row().2
    }

    #[rustfmt::skip]
    fn row(self) -> (&'static str, Severity, &'static str) {
        use Severity::{Error, Note, Off, Warning};
        match self {
            Self::Missing => ("missing", Error, "A reference names nothing."),
            Self::Ambiguous => ("ambiguous", Error, "A reference fits several files."),
            Self::MissingAnchor => ("missing-anchor", Error, "The file exists, and the heading, id or block does not."),
            Self::Inexact => ("inexact", Warning, "The site, or else GitHub, would not follow a link as it is written."),
            Self::Outside => ("outside", Warning, "A reference leaves the workspace."),
            Self::Cycle => ("cycle", Note, "Files import one another."),
            Self::Orphan => ("orphan", Off, "Nothing leads to a page."),
            Self::Config => ("config", Error, "The configuration is refused."),
            Self::MissingName => ("missing-name", Error, "A name is used that its module does not have."),
            Self::UndefinedLabel => ("undefined-label", Warning, "The label of a link has no definition."),
            Self::IncludeLoop => ("include-loop", Error, "A page includes itself."),
            Self::Unchecked => ("unchecked", Off, "Only a build can tell whether a reference holds."),
            Self::Layer => ("layer", Error, "An import breaks a layer rule."),
            Self::UnusedIgnore => ("unused-ignore", Note, "An ignore comment silences nothing."),
            Self::RemovedName => ("removed-name", Error, "A change has removed a name that is still used."),
            Self::Arguments => ("arguments", Error, "A call no longer fits its function."),
            Self::StalePath => ("stale-path", Warning, "A path or a task no longer leads anywhere."),
            Self::Leftover => ("leftover", Warning, "A place still spells a name that was removed."),
            Self::OwnAddress => ("own-address", Warning, "A link to the project's own address leads nowhere."),
            Self::Rewrite => ("rewrite", Warning, "Many links hold only after a rewrite that is not declared."),
            Self::Dead => ("dead", Error, "Nothing uses a declaration, a file or a dependency."),
            Self::Host(rule) => rule.row(),
        }
    }
}

impl Serialize for ProblemCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// How much a [`Problem`] matters, least first. It is closed: no release will add a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It is not reported at all.
    Off,
    /// Worth knowing.
    Note,
    /// Probably a mistake.
    Warning,
    /// It fails a check.
    Error,
}

impl Severity {
    /// Every severity, least first.
    pub const ALL: &[Self] = &[Self::Off, Self::Note, Self::Warning, Self::Error];

    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl FromStr for ProblemCode {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_in(Self::ALL, name)
    }
}

impl FromStr for Severity {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_in(Self::ALL, name)
    }
}

impl fmt::Display for ProblemCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
