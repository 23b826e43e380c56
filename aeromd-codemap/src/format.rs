//! The portable format, which roots reads too. It forbids other fields, so nothing of our own is here.

use std::fmt;

use aeromd_core::LineRange;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

/// The version of the format that is read and written.
pub const FORMAT_VERSION: &str = "1.0";

/// The answer to one query, as traces. Nothing in it is trusted until it has been
/// [verified](crate::verify).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Codemap {
    /// [`FORMAT_VERSION`].
    #[serde(default = "format_version")]
    pub version: String,
    /// Its name in the [`Library`](crate::Library), which gives it one.
    #[serde(default)]
    pub id: String,
    /// What was asked.
    pub query: String,
    /// When it was saved, in RFC 3339.
    #[serde(default)]
    pub created_at: String,
    /// Who wrote it.
    #[serde(default)]
    pub model: ModelInfo,
    /// What it describes.
    #[serde(default)]
    pub repo: Repo,
    /// The answer in plain language, which cites traces as `[t1]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overview: Option<String>,
    /// Every trace, however deeply nested.
    pub traces: Vec<Trace>,
    /// How one trace leads to another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Edge>,
    /// A picture for other programs. One that is malformed is read as none.
    #[serde(
        default,
        deserialize_with = "unless_malformed",
        skip_serializing_if = "Option::is_none"
    )]
    pub diagram: Option<Diagram>,
    /// What its writer looked at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<LogEntry>,
}

fn format_version() -> String {
    FORMAT_VERSION.into()
}

fn unless_malformed<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Diagram>, D::Error> {
    Ok(Diagram::deserialize(Value::deserialize(input)?).ok())
}

impl Codemap {
    /// A map that has not been saved.
    pub fn new(query: &str, traces: Vec<Trace>) -> Self {
        let (id, created_at, model, repo, overview, edges, diagram, log) = Default::default();
        let (version, query) = (format_version(), query.into());
        Self { version, id, query, created_at, model, repo, overview, traces, edges, diagram, log }
    }
}

/// The model that wrote a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelInfo {
    /// Such as `anthropic` or `ollama`.
    pub backend: String,
    /// The backend's name for the model.
    pub model_name: String,
    /// Where it runs.
    pub mode: Mode,
}

impl ModelInfo {
    /// Describes a model.
    pub fn new(backend: &str, model_name: &str, mode: Mode) -> Self {
        Self { backend: backend.into(), model_name: model_name.into(), mode }
    }
}

impl Default for ModelInfo {
    /// An agent that did not say.
    fn default() -> Self {
        Self::new("agent", "unknown", Mode::Cloud)
    }
}

/// Where a model runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelMode"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// On another party's machines.
    Cloud,
    /// On the user's own.
    Local,
}

/// The repository that a map describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Repo {
    /// It is saved as `.` and never read: locations are looked up in the workspace.
    pub root: String,
    /// The commit that was checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Default for Repo {
    fn default() -> Self {
        Self { root: ".".into(), commit: None }
    }
}

/// One step of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Trace {
    /// Such as `t1`.
    pub id: String,
    /// A few words.
    pub title: String,
    /// What the cited lines do. It may hold code spans and `$...$` maths.
    pub summary: String,
    /// Why the step exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motivation: Option<String>,
    /// A longer account.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
    /// The lines that it cites.
    pub locations: Vec<Location>,
    /// The ids of its sub-steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<String>,
    /// What verification found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    /// A viewer's mark, which is kept as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<Value>,
}

impl Trace {
    /// A trace with no children.
    pub fn new(id: &str, title: &str, summary: &str, locations: Vec<Location>) -> Self {
        let (motivation, details, children, confidence, focus) = Default::default();
        let (id, title, summary) = (id.into(), title.into(), summary.into());
        Self { id, title, summary, motivation, details, locations, children, confidence, focus }
    }

    /// Whether its confidence says that every location exists.
    pub fn is_verified(&self) -> bool {
        self.confidence.is_some_and(|it| it.location_verified)
    }

    /// All that it says of its lines.
    pub(crate) fn texts(&self) -> Vec<&str> {
        [&self.title, &self.summary].into_iter().chain(&self.details).map(String::as_str).collect()
    }

    /// What its confidence rests on.
    pub fn evidence(&self) -> Evidence {
        self.confidence.map_or(Evidence::None, |it| it.location_evidence)
    }

    /// How far a model found the summary in the cited lines, from 0 to 1, if one was asked.
    pub fn grounding(&self) -> Option<f64> {
        self.confidence?.summary_grounded
    }
}

/// Whole lines of a file, counted from one with both ends included.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "CitedLines"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Location {
    /// A path from the first root, or an id such as `1:src/app.py` in another.
    pub file: String,
    /// The first line.
    pub start_line: u32,
    /// The last line.
    pub end_line: u32,
}

impl Location {
    /// These lines of `file`.
    pub fn new(file: &str, start_line: u32, end_line: u32) -> Self {
        Self { file: file.into(), start_line, end_line }
    }

    /// The lines.
    pub fn lines(&self) -> LineRange {
        LineRange { start_line: self.start_line, end_line: self.end_line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.start_line)?;
        if self.end_line == self.start_line { Ok(()) } else { write!(f, "-{}", self.end_line) }
    }
}

/// How far a trace can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Confidence {
    /// Whether it has locations, and every one exists, is in range and is not stale.
    pub location_verified: bool,
    /// What that rests on.
    pub location_evidence: Evidence,
    /// How far a model found the summary in the cited lines, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary_grounded: Option<f64>,
}

/// What ties a trace to its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Evidence {
    /// The trace names a symbol that the outline has at those lines.
    Symbol,
    /// The lines exist.
    FileLine,
    /// It is not verified.
    None,
}

/// An arrow from one trace to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceEdge"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Edge {
    /// The id of the first.
    pub from: String,
    /// The id of the second.
    pub to: String,
    /// Such as `calls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// When it is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

impl Edge {
    /// An arrow with no words.
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: from.into(), to: to.into(), label: None, condition: None }
    }
}

/// A stored picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagram {
    /// `mermaid`.
    pub format: String,
    /// Its source.
    pub content: String,
}

/// One step of research.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogEntry {
    /// Such as `grep`.
    pub tool: String,
    /// What it was given.
    pub input: Value,
    /// What other programs add. It is never saved, since it can quote files.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}
