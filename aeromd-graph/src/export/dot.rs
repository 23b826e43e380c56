use crate::Graph;

impl Graph {
    /// The graph in Graphviz's DOT language. Each node and edge has its kinds as its `class`.
    pub fn to_dot(&self) -> String {
        let mut dot =
            String::from("digraph aeromd {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
        for (number, node) in self.nodes.iter().enumerate() {
            let label = escape(node.id.as_str());
            dot += &format!("  n{number} [label=\"{label}\", class=\"{}\"];\n", node.kind);
        }
        for (source, target, kinds) in self.numbered_edges() {
            let class = kinds.to_string().replace(',', "");
            dot += &format!("  n{source} -> n{target} [class=\"{class}\"];\n");
        }
        dot + "}\n"
    }
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn escape(name: &str) -> String {
    let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    name.replace(char::is_control, "\u{fffd}")
}
