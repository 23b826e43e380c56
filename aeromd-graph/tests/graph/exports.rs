use aeromd_graph::{Graph, MermaidStyle, Workspace};

fn graph() -> Graph {
    crate::open(&[
        ("home.md", "[[reference]] `src/app.py` [app](src/app.py)"),
        ("docs/reference/reference.md", "[[settings]]"),
        ("docs/reference/settings.md", ""),
        ("src/app.py", "from . import x"),
        ("src/__init__.py", ""),
        ("x\")-->y <b>&amp;#35; `a`\\n\n%%{.md", "[[home]]"),
        ("1. $$é$$ fa:fa-car.md", ""),
    ])
    .graph()
}

#[test]
fn json() {
    insta::assert_snapshot!(serde_json::to_string_pretty(&graph()).unwrap());
}

#[test]
fn dot() {
    insta::assert_snapshot!(graph().to_dot());
}

#[test]
fn json_is_the_serialized_form_and_a_failed_write_is_reported() {
    let (graph, mut written) = (graph(), Vec::new());
    graph.write_json(&mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), serde_json::to_string(&graph).unwrap() + "\n");
    assert!(graph.write_json(&mut &mut [0; 10][..]).is_err());
}

#[test]
fn mermaid() {
    insta::assert_snapshot!(graph().to_mermaid(MermaidStyle::Plain));
}

#[test]
fn mermaid_verbose() {
    insta::assert_snapshot!(graph().to_mermaid(MermaidStyle::Verbose));
}

#[test]
fn mermaid_says_when_github_will_not_render_it() {
    let chain = |edges| {
        let files = (0..=edges).map(|n| (format!("{n}.md"), format!("[[{}]]", n + 1)));
        Workspace::from_files(files).unwrap().snapshot().graph().to_mermaid(MermaidStyle::Plain)
    };
    assert_eq!(chain(500).warning, None);
    assert!(chain(501).text.contains("%% GitHub renders at most 500 edges"));
}

#[test]
fn petgraph_has_the_same_nodes_and_edges() {
    let exported = graph().to_petgraph();
    assert_eq!((exported.node_count(), exported.edge_count()), (7, 5));
}
