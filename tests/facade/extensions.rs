//! A host's own rules and formats.

use aeromd::{
    Baseline, Change, CheckOptions, Edit, HostPath, HostRule, LineIndex, ProblemCode, Severity,
    SkipReason, Workspace,
};

static TODO: HostRule = HostRule::new("house/todo", "A page has unfinished work.", Severity::Error);

fn with_rule(files: &[(&str, &str)]) -> Workspace {
    let builder = crate::builder(files.iter().copied()).rule(&TODO, |snapshot, file| {
        let source = snapshot.read(file)?;
        let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
        assert!(!text.contains("panic"));
        text.contains("fail").then_some("its service is down").map_or(Ok(()), Err)?;
        let problem = |(start, _)| {
            TODO.problem(file, lines.range((start..start + 4).into()), "finish this", "TODO")
        };
        Ok(text.match_indices("TODO").map(problem).collect())
    });
    builder.open().unwrap()
}

#[test]
fn a_rule_gets_severities_comments_baselines_and_sarif() {
    let settings = "[[override]]\npaths = ['drafts']\nseverity.'house/todo' = 'note'";
    let files = [
        ("a.md", "TODO\n\nTODO <!-- aeromd-ignore: house/todo -->"),
        ("drafts/b.md", "TODO"),
        ("aeromd.toml", settings),
    ];
    let mut workspace = with_rule(&files);
    let earlier = workspace.snapshot();
    let report = earlier.check(&CheckOptions::default());
    assert_eq!(
        Vec::from_iter(report.problems.iter().map(ToString::to_string)),
        [
            "a.md:1:1: error: finish this [house/todo]",
            "drafts/b.md:1:1: note: finish this [house/todo]"
        ]
    );
    let rule = report.to_sarif(ToString::to_string)["runs"][0]["tool"]["driver"]["rules"][0].take();
    assert_eq!(
        (&rule["id"], &rule["shortDescription"]["text"]),
        (&"house/todo".into(), &"A page has unfinished work.".into())
    );
    let known = Baseline::from_iter(&report.problems).to_string().parse().unwrap();
    assert!(earlier.check(&CheckOptions::default().baseline(known)).passed);
    assert!(
        earlier
            .check(&CheckOptions::default().severity(ProblemCode::Host(&TODO), Severity::Off))
            .passed
    );
    // A host without the rule takes the same files.
    assert_eq!(crate::open(&files).check(&CheckOptions::default()).problems, []);

    assert_eq!(
        workspace.apply(Change::write("c.txt", "TODO")).unwrap().problems_changed,
        ["c.txt"]
    );
    let new = workspace
        .snapshot()
        .compared_with(&earlier)
        .unwrap()
        .check(&CheckOptions::default())
        .unwrap();
    assert_eq!(new.problems, workspace.snapshot().problems("c.txt").unwrap().items);
    assert_eq!(new.problems.len(), 1);
}

#[test]
fn a_rule_that_fails_is_named_in_coverage() {
    let snapshot = with_rule(&[("a.md", "fail"), ("b.md", "panic"), ("c.md", "TODO")]).snapshot();
    let report = snapshot.check(&CheckOptions::default());
    let gaps = Vec::from_iter(report.coverage.skipped());
    assert_eq!((gaps.len(), report.problems.len()), (2, 1));
    assert!(
        gaps.iter()
            .all(|it| it.reason == SkipReason::Rule && it.message.contains("`house/todo` failed"))
    );
}

#[test]
fn a_format_is_resolved_checked_and_moved_from_either_end() {
    let scan = |text: &str| {
        let path = |(start, mark): (usize, &str)| {
            let span = (start + 1..start + text[start..].find(';').unwrap_or(9999)).into();
            if mark == ">" { HostPath::FromFolder(span) } else { HostPath::FromRoot(span) }
        };
        text.match_indices(['>', '^']).map(path).collect()
    };
    let files = [
        ("flows/a.flow", "then go to >next step; and ^data/rates; or ^gone; >"),
        ("flows/next step", ""),
        ("data/rates", ""),
    ];
    let snapshot = crate::builder(files).format("*.flow", scan).open().unwrap().snapshot();
    let problems = snapshot.check(&CheckOptions::default()).problems;
    assert_eq!(Vec::from_iter(problems.iter().map(|it| &*it.message)), ["`gone` does not exist"]);
    assert_eq!(snapshot.uses("data/rates").unwrap().sites[0].path, "flows/a.flow");

    let preview = snapshot
        .plan(Edit::moves([("flows/a.flow", "a.flow"), ("data/rates", "data/vat")]))
        .unwrap();
    assert!(preview.is_complete(), "{:?}", preview.concerns);
    assert_eq!(
        crate::text(&crate::after(&snapshot, &preview), "a.flow"),
        "then go to >flows/next step; and ^data/vat; or ^gone; >"
    );
}

#[test]
fn sarif_keeps_the_gravest_results_and_tells_repeats_apart() {
    let (many, settings) =
        ("[[gone]]\n".repeat(25_000), "[[override]]\npaths = ['a.md']\nseverity.missing = 'note'");
    let snapshot = crate::open(&[("a.md", &many), ("b.md", "[[lost]]"), ("aeromd.toml", settings)]);
    let run =
        snapshot.check(&CheckOptions::default()).to_sarif(ToString::to_string)["runs"][0].take();
    let results = run["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[0]["level"], &run["properties"]["complete"]),
        (25_000, &"error".into(), &false.into())
    );
    assert_ne!(
        results[1]["partialFingerprints"]["primaryLocationLineHash"],
        results[2]["partialFingerprints"]["primaryLocationLineHash"]
    );
    assert_eq!(run["columnKind"], "utf16CodeUnits");
}
