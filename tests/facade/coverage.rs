//! Tries to make the tools say `complete` of what they have not read.

use serde_json::{Value, json};

use crate::{Host, each};

fn mixed() -> Host {
    Host::new(&[
        ("README.md", "# Shop\nSee [the cart](cart/cart.rb).\n"),
        ("cart/cart.rb", "module Cart\nclass RefundOrder; end\n"),
        ("cart/tax.rb", "module Cart\n"),
        ("site/post.qmd", "---\nowner: billing\n---\n"),
        ("tax.py", "def rate(): ...\n"),
        ("use.py", "import tax\n"),
    ])
}

/// Why the analysis is incomplete, and where.
fn gaps(data: &Value) -> Vec<String> {
    let skipped = data["analysis"]["skipped"].as_array().unwrap();
    assert_eq!(data["analysis"]["complete"], skipped.is_empty());
    let gap = |it: &Value| [&it["reason"], &it["path"]].map(|it| it.as_str().unwrap()).join(" ");
    skipped.iter().map(gap).collect()
}

#[test]
fn a_search_is_incomplete_only_if_an_unread_file_could_fit() {
    for (tool, input, expected) in [
        ("find_symbols", json!({"query": "refundorder"}), "unread cart/cart.rb"),
        ("find_symbols", json!({"query": "refundorder", "language": "python"}), ""),
        ("find_symbols", json!({"query": "refundorder", "glob": "*.py"}), ""),
        ("find_symbols", json!({"query": "rate"}), ""),
        ("search_metadata", json!({"key": "Owner"}), "unread site/post.qmd"),
        ("search_metadata", json!({"value": "billing"}), "unread site/post.qmd"),
        ("search_metadata", json!({"key": "module"}), ""),
        ("search", json!({"query": "how are orders refunded"}), ""),
        ("search", json!({"query": "tax", "mode": "graph"}), "unread cart/tax.rb"),
        ("search", json!({"query": "rate"}), ""),
        ("search_text", json!({"query": "RefundOrder"}), ""),
    ] {
        assert_eq!(gaps(&mixed().call(tool, input.clone())).join(", "), expected, "{tool} {input}");
    }
}

#[test]
fn a_complete_answer_still_names_the_unread_formats() {
    let unread = json!([{"extension": "rb", "files": 2}, {"extension": "qmd", "files": 1}]);
    for (tool, input) in [
        ("search", json!({"query": "rate", "mode": "graph"})),
        ("search_metadata", json!({"key": "tags"})),
        ("find_symbols", json!({"query": "rate"})),
        ("get_graph", json!({})),
        ("get_hubs", json!({})),
        ("get_index_status", json!({})),
        ("check", json!({"strict": true})),
        ("export_mermaid", json!({})),
        ("suggest_codemaps", json!({})),
        ("plan_symbol_edit", json!({"path": "tax.py", "symbol": "rate", "text": "def f(): ..."})),
    ] {
        let analysis = &mixed().call(tool, input)["analysis"];
        assert_eq!((&analysis["complete"], &analysis["unread"]), (&json!(true), &unread), "{tool}");
    }
}

#[test]
fn no_answer_about_an_unread_file_is_complete() {
    const RUBY: &str = "cart/tax.rb";
    for (tool, input) in [
        ("inspect_file", json!({"path": RUBY})),
        ("get_references", json!({"path": RUBY})),
        ("get_backlinks", json!({"path": RUBY})),
        ("get_impact", json!({"path": RUBY})),
        ("plan_move", json!({"from": RUBY, "to": "tax/tax.rb"})),
        ("plan_move", json!({"from": "cart", "to": "basket"})),
    ] {
        assert_eq!(mixed().call(tool, input)["analysis"]["complete"], false, "{tool}");
    }
}

#[test]
fn no_answer_about_what_an_unread_file_could_refer_to_is_complete() {
    for (tool, input) in [
        ("find_path", json!({"from": "tax.py", "to": "README.md"})),
        ("get_neighborhood", json!({"path": "README.md"})),
        ("export_mermaid", json!({"path": "README.md"})),
    ] {
        assert_eq!(mixed().call(tool, input)["analysis"]["complete"], false, "{tool}");
    }
}

#[test]
fn a_syntax_error_that_could_hide_a_declaration_is_a_gap() {
    let host = Host::new(&[("a.py", "def early(): ...\nx = (\n'''\ndef late(): ...\n")]);
    assert_eq!(gaps(&host.call("find_symbols", json!({"query": "late"}))), ["syntax a.py"]);
    let early = host.call("find_symbols", json!({"query": "early"}));
    assert_eq!((each(&early["symbols"], "name"), gaps(&early)), (json!(["early"]), Vec::new()));
}

#[cfg(feature = "full")]
#[test]
fn the_work_on_one_root_is_no_proof_about_another() {
    let root = |name| aeromd::Root::new(name, aeromd::MemoryFiles::from_iter([("tax.py", "")]));
    let builder = aeromd::Workspace::builder().root(root("shop")).root(root("notes"));
    let builder = builder.github(crate::tour::fakes::github(Default::default()));
    let host = Host::of(builder.repository(0, "acme/shop".parse().unwrap()));
    assert_eq!(host.call("get_related_work", json!({"path": "0:tax.py"}))["totalPullRequests"], 1);
    let error = host.error("get_related_work", json!({"path": "1:tax.py"}));
    assert!(error.message.contains("no GitHub remote"), "{error}");
}
