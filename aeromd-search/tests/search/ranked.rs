use std::sync::Arc;

use aeromd_core::{CancelToken, ProviderError, Scope, Task};
use aeromd_graph::{Change, Snapshot, Workspace};
use aeromd_search::{Hit, Mode, Query, Ranking, SearchError, SearchProvider, Searcher};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{ids, snapshot};

fn search(files: &[(&str, &str)], query: &Query) -> Ranking {
    Searcher::default().search(&snapshot(files), query, &Task::default()).unwrap()
}

#[test]
fn the_right_file_comes_first() {
    let files = [
        ("src/session.ts", "export function refreshAccessToken() {}\n"),
        ("src/app.ts", "import {refreshAccessToken} from './session';\nrefreshAccessToken();\n"),
        ("tests/session.test.ts", "test('refresh access token', () => refreshAccessToken());\n"),
        ("src/deploy.py", "def deploy(target):\n    return target.deploy()\n"),
        (
            "docs/releasing.md",
            "# Deploying to production\nDeploy to production by pushing a tag.\n",
        ),
        ("docs/fr.md", "# Résumé des événements\n"),
        ("docs/zh.md", "# 如何配置数据库连接\n"),
        ("docs/zh2.md", "# 仓库的数量\n"),
    ];
    for (query, expected) in [
        ("refreshAccessToken", "src/session.ts"),
        ("refresh_access_token", "src/session.ts"),
        ("where are access tokens refreshed?", "src/session.ts"),
        ("tests of refreshing tokens", "tests/session.test.ts"),
        ("how do I deploy to production", "docs/releasing.md"),
        ("resume evenements", "docs/fr.md"),
        ("数据库", "docs/zh.md"),
    ] {
        assert_eq!(ids(&search(&files, &Query::new(query)))[0], expected, "{query}");
    }
    let scoped = search(&files, &Query::new("deploy").scope(Scope::new(["src"]).unwrap()));
    assert_eq!((ids(&scoped), scoped.coverage.discovery.files), (vec!["src/deploy.py"], 3));
}

#[test]
fn a_hit_names_its_best_passage() {
    let filler = "        pass  # nothing of interest on this line\n".repeat(6);
    let code = format!(
        "class Cart:\n    def add(self):\n{filler}\n    @cached\n    def total(self):\n        vat = 1\n{filler}"
    );
    let page = "# Guide\r\nHello.\r\n## Taxes\r\nThe vat is added.\r\n## Other\r\n";
    let script = format!(
        "class Till {{\n  async ring(a) {{\n{}    vat();\n  }}\n}}\n",
        "    if (a) {\n      a();\n    }\n".repeat(9)
    );
    let snapshot = snapshot(&[("a.py", &code), ("b.md", page), ("c.js", &script)]);
    let mut hits =
        Searcher::default().search(&snapshot, &Query::new("vat"), &Task::default()).unwrap().hits;
    hits.sort_by(|a, b| a.id.cmp(&b.id));
    let passages = hits.iter().flat_map(|hit| &hit.passage);
    let places: Vec<_> = passages
        .map(|it| (it.symbol.as_deref().unwrap(), it.lines.start_line, it.lines.end_line))
        .collect();
    assert_eq!(places, [("Cart.total", 10, 18), ("Guide > Taxes", 3, 4), ("Till.ring", 1, 32)]);
    assert_eq!(hits[1].excerpt(&snapshot, "vat", 100).unwrap(), "## Taxes\nThe vat is added.");
}

#[test]
fn graph_mode_matches_labels_and_paths() {
    let files = [
        ("cart/x.py", ""),
        ("b/carts.py", ""),
        ("z/cart.ts", ""),
        ("n.md", "# Café cart"),
        ("o.md", "cart"),
        ("cart.txt", ""),
    ];
    let graph = |text| search(&files, &Query::new(text).mode("basic".parse().unwrap()));
    assert_eq!(ids(&graph("Cart")), ["z/cart.ts", "b/carts.py", "n.md", "cart/x.py"]);
    assert_eq!(ids(&graph("cafe")), ["n.md"]);
    assert_eq!("qmd".parse(), Ok(Mode::Relevance));
}

#[test]
fn an_escaped_letter_is_that_letter_in_a_file_and_in_a_query() {
    let files = [("a.json", r#"{ "menu": "caf\u00e9" }"#), ("b.md", "café"), ("c.md", "tea")];
    for text in ["café", r"caf\u00e9"] {
        assert_eq!(search(&files, &Query::new(text).mode(Mode::Relevance)).total, 2, "{text}");
    }
}

#[test]
fn a_query_needs_words() {
    let ask =
        |text| Searcher::default().search(&snapshot(&[]), &Query::new(text), &Task::default());
    assert!(matches!(ask(" "), Err(SearchError::EmptyQuery)));
    assert!(matches!(ask("?!"), Err(SearchError::NoWords)));
    assert_eq!(ask("the").unwrap().total, 0);
}

#[test]
fn a_stopped_build_is_resumed() {
    let snapshot =
        Workspace::from_files((0..1100).map(|n| (format!("{n}.md"), "word"))).unwrap().snapshot();
    let (searcher, cancel) = (Searcher::default(), CancelToken::default());
    let stopping = Task::default().cancelled_by(cancel.clone()).on_progress(move |step| {
        if step.done > 0 {
            cancel.cancel();
        }
    });
    searcher.search(&snapshot, &Query::new("word"), &stopping).unwrap_err();
    let resumed = Task::default().on_progress(|step| assert_eq!(step.total, Some(1100 - 512)));
    assert_eq!(searcher.search(&snapshot, &Query::new("word"), &resumed).unwrap().total, 1100);
}

#[test]
fn a_hosts_provider_answers_its_mode() {
    struct Engine;
    impl SearchProvider for Engine {
        fn name(&self) -> &str {
            "engine"
        }

        fn search(
            &self,
            snapshot: &Snapshot,
            _: &Query,
            _: &Task,
        ) -> Result<Vec<Hit>, ProviderError> {
            let hits = [("a.md", 0.1), ("b.md", 0.5), ("gone.md", 0.9), ("a.md", 0.7)];
            Ok(hits.map(|(id, score)| Hit::new(snapshot.path(id).unwrap(), score, None)).into())
        }
    }
    let snapshot = snapshot(&[("a.md", ""), ("b.md", "word")]);
    let searcher = Searcher::default().with_provider(Mode::Semantic, Arc::new(Engine));
    let ask = |mode| {
        searcher.search(&snapshot, &Query::new("word").mode(mode), &Task::default()).unwrap()
    };
    let (own, fused) = (ask(Mode::Semantic), ask(Mode::Hybrid));
    assert_eq!((ids(&own), &*own.provider), (vec!["a.md", "b.md"], "engine"));
    assert_eq!((ids(&fused), &*fused.provider), (vec!["b.md", "a.md"], "bm25+engine"));
}

fn change() -> impl Strategy<Value = Change> {
    let path =
        || select(&["a.md", "cart.py", "d/cart.md", "d/tax.ts", "tests/tax.py", "n.txt"][..]);
    let line = select(
        &["# Cart\n", "def tax(cart):\n", "class CartTax {\n", "tax tax\n", "[[a]]\n", "\0"][..],
    );
    prop_oneof![
        4 => (path(), prop::collection::vec(line, 0..5)).prop_map(|(path, lines)| Change::write(path, lines.concat())),
        1 => path().prop_map(Change::delete),
        1 => (path(), path()).prop_map(|(from, to)| Change::rename(from, to)),
        1 => select(&["d", ""][..]).prop_map(|rule| Change::write(".gitignore", rule)),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn an_updated_index_ranks_as_a_fresh_one(steps in prop::collection::vec((change(), any::<prop::sample::Index>()), 1..16)) {
        let (mut workspace, kept) = (Workspace::from_files([("a.md", "tax")]).unwrap(), Searcher::default());
        let mut snapshots = Vec::new();
        for (change, earlier) in steps {
            workspace.apply(change).ok();
            snapshots.push(workspace.snapshot());
            for snapshot in [earlier.get(&snapshots), &workspace.snapshot()] {
                let ask = |searcher: &Searcher| searcher.search(snapshot, &Query::new("cart tax"), &Task::default()).unwrap();
                prop_assert_eq!(ask(&kept), ask(&Searcher::default()));
            }
        }
    }

    #[test]
    fn no_text_panics(text in "(\\PC|[\n\r(){=:_ ]|def |const |# ){0,400}", name in select(&["a.md", "a.py", "a.ts"][..])) {
        let ranking = search(&[(name, &format!("{} word", text.repeat(5)))], &Query::new(format!("{text} word")));
        prop_assert_eq!(ids(&ranking), [name]);
    }
}

#[test]
fn a_text_that_is_no_node_is_ranked_and_followed_and_history_comes_last() {
    let files = [("CHANGELOG.md", "# Glaze\nglaze glaze"), ("pot.rb", "def glaze\nend")];
    let (mut workspace, searcher) = (Workspace::from_files(files).unwrap(), Searcher::default());
    let search = |workspace: &Workspace| {
        let found = searcher.search(&workspace.snapshot(), &Query::new("glaze"), &Task::default());
        ids(&found.unwrap()).join(" ")
    };
    assert_eq!(search(&workspace), "pot.rb CHANGELOG.md");
    workspace.apply(Change::write("pot.rb", "def fire\nend")).unwrap();
    assert_eq!(search(&workspace), "CHANGELOG.md");
}
