use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// What a model is told about a tool. Its JSON is what MCP and WebMCP expect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Descriptor {
    /// The name to invoke it by.
    pub name: String,
    /// A short name for people.
    pub title: String,
    /// When to pick it.
    pub description: String,
    /// The JSON Schema of its input, in the subset that the common clients accept.
    pub input_schema: Value,
    /// Hints about its effects.
    pub annotations: Annotations,
    /// The group that it belongs to.
    #[serde(skip)]
    pub area: Area,
    /// Whether it needs the graph. If not, a host that opens a workspace for this one call can
    /// skip parsing, with [`languages`](crate::WorkspaceBuilder::languages).
    #[serde(skip)]
    pub uses_graph: bool,
}

impl Descriptor {
    /// Describes a host's own tool. Until [`read_only`](Self::read_only) says otherwise, it is
    /// taken to change things.
    pub fn new(name: &str, title: &str, description: &str, input_schema: Value) -> Self {
        let annotations = Annotations {
            read_only_hint: false,
            destructive_hint: true,
            consequential_hint: true,
            open_world_hint: true,
            untrusted_content_hint: true,
        };
        let (name, title, description) = (name.into(), title.into(), description.into());
        Self {
            name,
            title,
            description,
            input_schema,
            annotations,
            area: Area::Host,
            uses_graph: true,
        }
    }

    /// Says that the tool changes nothing and looks only at the workspace.
    #[must_use]
    pub fn read_only(mut self) -> Self {
        self.annotations = Annotations {
            read_only_hint: true,
            destructive_hint: false,
            consequential_hint: false,
            open_world_hint: false,
            ..self.annotations
        };
        self
    }
}

/// The hints of both MCP and WebMCP. Each protocol ignores the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Annotations {
    /// It changes nothing.
    pub read_only_hint: bool,
    /// It can overwrite or delete.
    pub destructive_hint: bool,
    /// A person should confirm each call.
    pub consequential_hint: bool,
    /// It reaches beyond the workspace.
    pub open_world_hint: bool,
    /// Its results hold text that others wrote, which a model must not take for instructions.
    pub untrusted_content_hint: bool,
}

/// A group of tools that a host can keep or drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Area {
    /// Listing, reading and inspecting files.
    Repository,
    /// Questions about the graph.
    Graph,
    /// Text, symbols and relevance.
    Search,
    /// Definitions, uses and diagnostics.
    Navigation,
    /// Planning and applying changes.
    Edits,
    /// Guided code review.
    Review,
    /// Issues, pull requests, history and saved work documents.
    GitHub,
    /// Line-grounded maps of how code works.
    Codemaps,
    /// What the editor shows, and its buffers.
    Editor,
    /// The host's own tools.
    Host,
}

impl Area {
    /// The areas of the built-in tools, in order.
    pub const BUILT_IN: &[Self] = &[
        Self::Repository,
        Self::Graph,
        Self::Search,
        Self::Navigation,
        Self::Edits,
        Self::Review,
        Self::GitHub,
        Self::Codemaps,
        Self::Editor,
    ];

    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Repository => "repository",
            Self::Graph => "graph",
            Self::Search => "search",
            Self::Navigation => "navigation",
            Self::Edits => "edits",
            Self::Review => "review",
            Self::GitHub => "github",
            Self::Codemaps => "codemaps",
            Self::Editor => "editor",
            Self::Host => "host",
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
