use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::Host;

const KIB: usize = 1024;

/// The list fits both caps, its total is exact, and it says so if it was cut.
fn assert_capped(
    data: &Value,
    list: &str,
    total: &str,
    flag: &Value,
    expected: usize,
    (entries, bytes): (usize, usize),
) {
    let shown = data[list].as_array().unwrap().len();
    assert!(shown <= entries && data[list].to_string().len() <= bytes, "{list} is past its cap");
    assert_eq!(data[total], expected, "{total}");
    assert!(shown == expected || *flag == true, "{list} was cut silently");
    assert!(shown > 0 || expected == 0, "{list} shows nothing");
}

proptest! {
    #![proptest_config(crate::seeded(12))]

    #[test]
    fn no_response_passes_its_cap_and_totals_stay_exact(
        count in select(&[0_usize, 1, 100, 101, 200, 201, 520][..]),
        // Characters that take one, two, four and six bytes in JSON.
        filler in select(&["x", "\"", "😀", "\u{1}"][..]),
        length in select(&[1_usize, 30, 200][..]),
        max_results in 1..=500_usize,
    ) {
        let name = |n: usize| format!("n{n}{}", filler.repeat(length));
        let hub: String = (0..count).map(|n| format!("# {0}\n[[{0}]] [[no{0}]]\n", name(n))).collect();
        let files = (0..count)
            .flat_map(|n| [(name(n) + ".md", "[[hub]]".into()), (name(n) + ".txt", "\0".into()), (name(n) + ".png", String::new())])
            .chain([("hub.md".into(), format!("---\na: {}\n---\n{hub}", "x".repeat(count * 80)))]);
        let host = Host::with_budgets(files, Default::default());
        let on_hub = |tool| host.call(tool, json!({"path": "hub.md", "maxResults": max_results}));
        let on_all = |tool| host.call(tool, json!({"maxResults": max_results}));
        let assert_list = |data: Value, list, total, expected, bytes| {
            assert_capped(&data, list, total, &data["truncated"], expected, (max_results, bytes));
        };

        let data = host.call("inspect_file", json!({"path": "hub.md"}));
        assert_capped(&data, "references", "totalReferences", &data["truncation"]["references"], count * 2, (200, 24 * KIB));
        assert_capped(&data, "sections", "totalSections", &data["truncation"]["sections"], count, (200, 12 * KIB));
        prop_assert_eq!(data["metadata"].is_null(), count * 80 > 8 * KIB);
        prop_assert_eq!(&data["truncation"]["metadata"], data["metadata"].is_null());

        let data = on_hub("get_backlinks");
        let analysis = &data["analysis"];
        assert_capped(analysis, "skipped", "totalSkipped", &analysis["diagnosticsTruncated"], count, (100, 8 * KIB));
        prop_assert_eq!(&analysis["excludedFiles"], count);
        assert_list(data, "references", "totalReferences", count, 24 * KIB);

        assert_list(on_hub("get_references"), "references", "totalReferences", count * 2, 24 * KIB);
        assert_list(on_hub("get_neighborhood"), "nodes", "totalNodes", count + 1, 48 * KIB);
        assert_list(on_hub("get_impact"), "documents", "totalDocuments", count, 16 * KIB);
        assert_list(on_all("list_files"), "files", "totalFiles", count * 3 + 1, 48 * KIB);
        assert_list(on_all("check"), "problems", "totalProblems", count, 48 * KIB);
        assert_list(on_all("get_graph"), "nodes", "totalNodes", count + 1, 256 * KIB);
        let data = host.call("search", json!({"query": "hub", "maxResults": max_results}));
        assert_list(data, "results", "totalResults", count + 1, 48 * KIB);
        let data = host.call("search_text", json!({"query": "[[", "contextLines": 10, "maxResults": max_results}));
        assert_list(data, "matches", "totalMatches", count * 2, 48 * KIB);
        if count * length < 20_000 {
            assert_list(on_hub("get_document_symbols"), "symbols", "totalSymbols", count, 48 * KIB);
        }
    }
}
