use crate::Repository;

#[test]
fn search_prints_each_file_with_its_passage() {
    let repository = Repository::new(&[("a.md", "# Refunds\nWithin\x1b a week.\n"), ("b.md", "")]);
    let outcome = repository.run(&["search", "refund", "policy"]);
    assert_eq!(outcome.stdout, "a.md:1 Refunds|# Refunds Within\u{fffd} a week.\n");
    assert_eq!(outcome.stderr, "1 of 1 file, by bm25\n");
}

#[test]
fn no_search_downloads_a_model_and_each_says_how_to() {
    let repository = Repository::new(&[("a.md", "refunds")]);
    let remedy =
        if cfg!(feature = "semantic") { "aeromd semantic enable" } else { "--features full" };
    for (mode, code) in [("semantic", 2), ("hybrid", 0)] {
        let outcome = repository.run(&["search", "refund", "--mode", mode]);
        assert!(
            outcome.code == Some(code) && outcome.stderr.contains(remedy),
            "{}",
            outcome.stderr
        );
    }
    let input = r#"{"query": "refund", "mode": "semantic"}"#;
    let error = &repository.run(&["tool", "aeromd_search", "--input", input]).json()["error"];
    assert!(
        error["code"] == "BACKEND_UNAVAILABLE"
            && error["message"].as_str().unwrap().contains(remedy)
    );
    assert!(!repository.0.path().join(".git/cache").exists());
}
