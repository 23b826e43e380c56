use aeromd::tools::ErrorCode;
use serde_json::json;

use crate::{Host, each};

#[test]
fn a_result_has_its_passage_and_names_its_provider() {
    let host = Host::new(&[("a.md", "# Shop\n## Refunds\nWithin a week.\n"), ("b.py", "")]);
    let data = host.call("search", json!({"query": "refund", "mode": "hybrid"}));
    let passage = json!({"startLine": 2, "endLine": 3, "symbol": "Shop > Refunds", "text": "## Refunds\nWithin a week."});
    assert_eq!(
        (each(&data["results"], "id"), &data["results"][0]["passage"]),
        (json!(["a.md"]), &passage)
    );
    assert_eq!(
        [&data["requestedMode"], &data["mode"], &data["provider"]],
        ["hybrid", "relevance", "bm25"]
    );
    assert!(data["fallback"].as_str().unwrap().contains("`semantic` feature"));
    assert_eq!(host.call("search", json!({"query": "b", "mode": "basic"}))["mode"], "graph");
    assert_eq!(
        host.error("search", json!({"query": "a", "mode": "semantic"})).code,
        ErrorCode::BackendUnavailable
    );
}

#[test]
fn bad_queries_name_their_field() {
    let host = Host::new(&[]);
    for (tool, input, field) in [
        ("search", json!({"query": " "}), "query"),
        ("search", json!({"query": "a", "mode": "fuzzy"}), "mode"),
        ("search_text", json!({"query": "(", "regex": true}), "query"),
        ("search_text", json!({"query": "a", "glob": "{"}), "glob"),
        ("search_metadata", json!({}), "key"),
        ("search_metadata", json!({"value": []}), "value"),
        ("find_symbols", json!({"query": ""}), "query"),
        ("find_symbols", json!({"query": "a", "maxFiles": 501}), "maxFiles"),
    ] {
        let error = host.error(tool, input);
        assert_eq!((error.code, &error.details["field"]), (ErrorCode::InvalidInput, &json!(field)));
    }
}

#[test]
fn oversized_metadata_makes_way_for_later_matches() {
    let sizes = [9000, 8000, 8000, 8000, 8000, 1, 1];
    let files = sizes
        .iter()
        .enumerate()
        .map(|(n, &size)| (format!("{n}.md"), format!("---\nk: {}\n---\n", "x".repeat(size))));
    let data = Host::with_budgets(files, Default::default())
        .call("search_metadata", json!({"key": "k", "maxResults": 4}));
    assert_eq!(each(&data["matches"], "path"), json!(["1.md", "2.md", "3.md", "5.md"]));
    assert_eq!(data["omissions"], json!({"valueBytes": 1, "responseBytes": 1, "count": 1}));
    assert_eq!([&data["totalMatches"], &data["omittedMatches"]], [7, 3]);
}
