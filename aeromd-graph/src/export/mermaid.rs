use std::fmt;

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::escape_mermaid;
use serde::{Deserialize, Serialize};

use crate::Graph;

/// Mermaid's default limits, which GitHub keeps.
const MAX_EDGES: usize = 500;
const MAX_CHARACTERS: usize = 50_000;

/// How much a Mermaid node's label says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MermaidStyle {
    /// The file's name, without its extension if it is Markdown.
    #[default]
    Plain,
    /// The name, and the folder unless that is the root.
    Verbose,
}

/// A Mermaid flowchart. It displays as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mermaid {
    /// The diagram, without a code fence.
    pub text: String,
    /// Why GitHub will not render it, if it is too large. The text says so too, in a comment.
    pub warning: Option<String>,
}

impl fmt::Display for Mermaid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Graph {
    /// The graph as a Mermaid flowchart. For a part of a large graph, export a
    /// [`Neighborhood`](crate::Neighborhood)'s.
    pub fn to_mermaid(&self, style: MermaidStyle) -> Mermaid {
        let mut text =
            String::from("%%{init: {\"flowchart\": {\"curve\": \"basis\"}} }%%\nflowchart LR\n");
        for (number, node) in self.nodes.iter().enumerate() {
            text += &format!("  n{number}(\"{}\")\n", label(&node.id, style));
        }
        for (source, target, _) in self.numbered_edges() {
            text += &format!("  n{source} --> n{target}\n");
        }
        if !self.edges.is_empty() {
            text += "  linkStyle default stroke:#6b7280,stroke-width:2px\n";
        }

        let (edges, characters) = (self.edges.len(), text.encode_utf16().count());
        let warning = (edges > MAX_EDGES || characters > MAX_CHARACTERS).then(|| {
            format!(
                "GitHub renders at most {MAX_EDGES} edges and {MAX_CHARACTERS} characters, and this \
                 diagram has {edges} and {characters}; export the neighbourhood of one file instead"
            )
        });
        text.extend(warning.iter().map(|warning| format!("  %% {warning}\n")));
        Mermaid { text, warning }
    }
}

fn label(path: &WorkspacePath, style: MermaidStyle) -> String {
    let (folder, name) = path.split();
    let title =
        name.rsplit_once('.').filter(|(title, _)| !title.is_empty() && LanguageInfo::is_page(name));
    let name = escape_mermaid(title.map_or(name, |(title, _)| title));
    match style {
        MermaidStyle::Verbose if !folder.is_empty() => {
            format!("{name} · {}", escape_mermaid(folder))
        }
        _ => name,
    }
}
