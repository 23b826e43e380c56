use aeromd::Budgets;
use aeromd::tools::ErrorCode;
use serde_json::json;

use crate::{Host, each};

fn shop() -> Host {
    Host::new(&[
        (
            "README.md",
            "---\ntags: [a]\n---\n# Shop\n[cart](shop/cart.py), or shop/cart.py.\n```\nshop/cart.py\n```\n## Use\n[[gone]]",
        ),
        ("Makefile", "run:\n\tpython shop/cart.py 'my notes.txt' other/shop/cart.py"),
        ("my notes.txt", "one\r\ntwo\r\nthree"),
        ("logo.png", "\0"),
        (
            "shop/cart.py",
            "# ---\n# owner: [\n# ---\nfrom . import tax\nclass Cart:\n  def add(): ...\ndef f(): ...",
        ),
        ("shop/tax.py", "# See cart.py"),
        ("tests/test_tax.py", "import shop.tax"),
    ])
}

#[test]
fn every_discovered_file_is_listed_and_text_is_read_by_lines() {
    let listed = shop().call("list_files", json!({"glob": "!*.py", "maxResults": 2, "offset": 1}));
    assert_eq!(
        (&listed["files"], &listed["totalFiles"]),
        (&json!(["README.md", "logo.png"]), &json!(4))
    );
    let read =
        shop().call("read_file", json!({"path": "my notes.txt", "startLine": 2, "endLine": 9}));
    assert_eq!((&read["content"], &read["endLine"]), (&json!("two\r\nthree"), &json!(3)));
    assert_eq!(shop().error("read_file", json!({"path": "logo.png"})).code, ErrorCode::BinaryFile);
    assert_eq!(shop().error("read_file", json!({"path": "no.md"})).code, ErrorCode::NotFound);
}

#[test]
fn inspection_keeps_the_rest_when_metadata_is_bad() {
    let readme = shop().call("inspect_file", json!({"path": "README.md"}));
    assert_eq!(
        (&readme["metadata"], &readme["truncated"]),
        (&json!({"tags": ["a"]}), &json!(false))
    );
    assert_eq!(
        readme["sections"][1],
        json!({"title": "Use", "level": 2, "anchor": "use", "line": 9})
    );
    assert_eq!(each(&readme["references"], "status"), json!(["resolved", "missing", "resolved"]));

    let cart = shop().call("inspect_file", json!({"path": "shop/cart.py"}));
    assert!(cart["metadataIssue"].as_str().unwrap().contains("invalid"));
    assert_eq!(
        (&cart["truncation"]["metadata"], &cart["totalReferences"]),
        (&json!(true), &json!(1))
    );
}

#[test]
fn backlinks_come_from_any_text() {
    let found = shop().call("get_backlinks", json!({"path": "shop/cart.py"}));
    assert_eq!(
        each(&found["references"], "source"),
        json!(["Makefile", "README.md", "README.md", "README.md", "shop/tax.py"])
    );
    assert_eq!(
        each(&found["references"], "kind"),
        json!(["path", "link", "mention", "mention", "mention"])
    );
    assert_eq!(found["analysis"]["excludedFiles"], 1);
    // `other/shop/cart.py` could be its path inside a container.
    assert_eq!(each(&found["analysis"]["skipped"], "path"), json!(["Makefile"]));

    let found = shop().call("get_references", json!({"path": "Makefile"}));
    assert_eq!(each(&found["references"], "target"), json!(["shop/cart.py", "my notes.txt"]));
}

#[test]
fn an_unexpected_binary_is_a_gap_in_analysis_and_not_in_discovery() {
    let found =
        Host::new(&[("a.md", ""), ("b.txt", "\0")]).call("get_backlinks", json!({"path": "a.md"}));
    assert_eq!(
        (&found["discovery"]["complete"], &found["analysis"]["complete"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(each(&found["analysis"]["skipped"], "path"), json!(["b.txt"]));
}

#[test]
fn a_narrower_glob_recovers_files_past_the_budget() {
    let mut budgets = Budgets::editor();
    budgets.files = 2;
    let host = Host::with_budgets(
        [("a.md", ""), ("b.md", ""), ("c.md", ""), ("z/d.md", "[a](../a.md)")],
        budgets,
    );
    assert_eq!(host.call("list_files", json!({}))["discovery"]["complete"], false);
    assert_eq!(host.call("list_files", json!({"glob": "z/**"}))["files"], json!(["z/d.md"]));
    assert_eq!(
        host.call("get_references", json!({"path": "z/d.md"}))["references"][0]["target"],
        "a.md"
    );

    let found = host.call("get_backlinks", json!({"path": "a.md", "glob": "z/**"}));
    assert_eq!(each(&found["references"], "source"), json!(["z/d.md"]));
    assert_eq!(
        (&found["discovery"]["complete"], &found["resolutionDiscovery"]["complete"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn the_graph_tools_answer() {
    let host = shop();
    let status = host.call("get_index_status", json!({}));
    assert_eq!((&status["repositoryToolsVersion"], &status["totalEdges"]), (&json!(2), &json!(3)));
    let near = host.call(
        "get_neighborhood",
        json!({"path": "shop/tax.py", "direction": "incoming", "depth": 2}),
    );
    assert_eq!(each(&near["nodes"], "distance"), json!([0, 1, 1, 2]));
    let path = host.call("find_path", json!({"from": "tests/test_tax.py", "to": "shop/cart.py"}));
    assert_eq!(path["path"], json!(["tests/test_tax.py", "shop/tax.py", "shop/cart.py"]));
    let impact = host.call("get_impact", json!({"paths": ["shop/tax.py"]}));
    assert_eq!(each(&impact["tests"], "id"), json!(["tests/test_tax.py"]));
    let check = host.call("check", json!({}));
    assert_eq!((&check["passed"], &check["countsByCode"]), (&json!(false), &json!({"missing": 1})));
    assert_eq!(host.call("export_mermaid", json!({"path": "README.md"}))["totalEdges"], 1);
}

#[test]
fn a_cut_outline_keeps_its_outer_symbols() {
    let symbols = |count| {
        shop().call("get_document_symbols", json!({"path": "shop/cart.py", "maxResults": count}))
    };
    assert_eq!(symbols(3)["symbols"][0]["children"][0]["name"], "add");
    let cut = symbols(2);
    assert_eq!(
        (each(&cut["symbols"], "name"), &cut["totalSymbols"]),
        (json!(["Cart", "f"]), &json!(3))
    );
    assert_eq!(
        shop().error("get_document_symbols", json!({"path": "Makefile"})).code,
        ErrorCode::UnsupportedFile
    );
}
