//! Verification and the library. Models are tested on loopback, with the reference host.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

#[path = "codemap/services.rs"]
mod services;

use std::fs;

use aeromd_codemap::{
    Check, Codemap, CodemapError, Edge, Evidence, Library, Location, QuestionKind, Report, Support,
    Trace, TraceStatus, compare, suggest, verify,
};
use aeromd_core::{DiskWriter, Scope, SystemClock, Task};
use aeromd_graph::{Snapshot, Workspace};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const CART: &str =
    "from tax import rate\n\ndef total(items):\n    net = sum(items)\n    return net * rate()\n";
const FILES: &[(&str, &str)] = &[
    ("cart.py", CART),
    ("tax.py", "# refund\ndef rate():\n    return 1.2\n"),
    ("lone.py", "import tax\ndef idle(): ..."),
    (".gitignore", "secret.py\n.roots"),
    ("secret.py", "KEY = 1\n"),
];

fn good() -> Codemap {
    let mut map = Codemap::new(
        "How is a cart priced?",
        vec![
            Trace::new("t1", "The Total", "Adds up.", vec![Location::new("cart.py", 3, 5)]),
            Trace::new("t2", "Tax", "`rate` is fixed.", vec![Location::new("tax.py", 2, 3)]),
            Trace::new("t3", "The refund", "A comment.", vec![Location::new("tax.py", 1, 1)]),
        ],
    );
    map.traces[0].children = vec!["t2".into()];
    map
}

fn in_memory() -> Snapshot {
    Workspace::from_files(FILES.iter().copied()).unwrap().snapshot()
}

fn checked(map: Codemap) -> Report {
    verify(&in_memory(), map, &Task::default()).unwrap()
}

fn standings(report: &Report) -> Vec<TraceStatus> {
    report.steps().iter().map(|it| it.standing).collect()
}

struct Disk(tempfile::TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        FILES.iter().for_each(|(path, text)| disk.write(path, text));
        disk
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn snapshot(&self) -> Snapshot {
        Workspace::open(self.0.path()).unwrap().snapshot()
    }

    fn try_save(&self, map: Codemap) -> Result<Report, CodemapError> {
        let snapshot = self.snapshot();
        let report = verify(&snapshot, map, &Task::default())?;
        Library::new(&snapshot).save(report, &DiskWriter::new(snapshot.roots()), &SystemClock)
    }

    fn save(&self, map: Codemap) -> String {
        self.try_save(map).unwrap().codemap().id.clone()
    }

    fn get(&self, id: &str) -> Result<Report, CodemapError> {
        Library::new(&self.snapshot()).get(id, &Task::default())
    }
}

#[test]
fn symbol_evidence_comes_from_the_outline_and_labels_from_the_tree() {
    let report = checked(good());
    let found: Vec<_> = report.traces().map(|(step, it)| (&*step.label, it.evidence())).collect();
    assert_eq!(
        found,
        [("1", Evidence::Symbol), ("1a", Evidence::Symbol), ("2", Evidence::FileLine)]
    );
}

#[test]
fn lines_that_are_not_remembered_get_a_warning_wherever_they_count_as_verified() {
    let (disk, task) = (Disk::new(), Task::default());
    let id = disk.save(good());
    let mut map = json!(disk.get(&id).unwrap().codemap());
    map["traces"][1]["locations"][0]["start_line"] = json!(1);
    (0..2).for_each(|place| map["traces"][place]["confidence"]["summary_grounded"] = json!(1.0));
    disk.write(&format!(".roots/codemaps/{id}.json"), &map.to_string());
    let report = disk.get(&id).unwrap();
    let grades: Vec<_> = report.codemap().traces.iter().map(Trace::grounding).collect();
    assert_eq!(grades, [Some(1.0), None, None]);
    assert!(report.warnings()[0].contains("tax.py:1-3 was added"), "{:?}", report.warnings());

    disk.write(&format!(".roots/aeromd/{id}.json"), "{");
    let snapshot = disk.snapshot();
    let library = Library::new(&snapshot);
    let verified = library.verify(report.codemap().clone(), &task).unwrap();
    for warnings in [verified.warnings(), &library.list(&task).unwrap().maps[0].warnings] {
        assert!(warnings[0].contains("cannot be told from current ones"), "{warnings:?}");
    }
}

#[test]
fn a_maps_own_confidence_counts_for_nothing() {
    let claim =
        json!({"location_verified": true, "location_evidence": "symbol", "summary_grounded": 1.0});
    let mut map = json!(good());
    map["traces"][0]["locations"] = json!([]);
    (0..3).for_each(|place| map["traces"][place]["confidence"] = claim.clone());
    let report = checked(serde_json::from_value(map).unwrap());
    assert_eq!(
        standings(&report),
        [TraceStatus::Unverified, TraceStatus::Verified, TraceStatus::Verified]
    );
    assert!(report.codemap().traces.iter().all(|it| it.grounding().is_none()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_corrupt_location_is_caught_exactly_when_it_leaves_its_file(
        place in 0..3_usize,
        is_added: bool,
        file in select(&["cart.py", "./tax.py", "tax.py", "Cart.py", "secret.py", "../cart.py", "/etc/passwd", "", "x/../lone.py", "gone.py"][..]),
        lines in [select(&[0, 1, 2, 3, 4, 5, 6, u32::MAX][..]), select(&[0, 1, 2, 3, 4, 5, 6, u32::MAX][..])],
    ) {
        let mut map = good();
        let locations = &mut map.traces[place].locations;
        locations.truncate(is_added.into());
        locations.push(Location::new(file, lines[0], lines[1]));
        let length = match file { "cart.py" => 5, "tax.py" | "./tax.py" => 3, "x/../lone.py" => 2, _ => 0 };
        let exists = 1 <= lines[0] && lines[0] <= lines[1] && lines[1] <= length;

        let report = checked(map.clone());
        for (at, (before, after)) in map.traces.iter().zip(&report.codemap().traces).enumerate() {
            prop_assert_eq!(&after.locations, &before.locations);
            prop_assert_eq!(after.is_verified(), exists || at != place);
            prop_assert_eq!(after.evidence() == Evidence::None, !after.is_verified());
        }
    }
}

#[test]
fn traces_that_are_no_tree_or_too_many_are_refused() {
    let refusal = |change: fn(&mut Codemap)| {
        let mut map = good();
        change(&mut map);
        verify(&in_memory(), map, &Task::default()).unwrap_err().to_string()
    };
    assert!(
        refusal(|it| it.traces[1].children = vec!["t1".into()])
            .contains("`t1` is its own ancestor")
    );
    assert!(refusal(|it| it.traces[2].id = "t1".into()).contains("two traces have the id `t1`"));
    assert!(refusal(|it| it.traces = vec![it.traces[0].clone(); 201]).contains("more than 200"));
    assert!(refusal(|it| it.version = "2.0".into()).contains("format version `2.0`"));
}

#[test]
fn an_arrow_is_a_call_or_else_a_claim() {
    let mut map = good();
    map.traces[2] = Trace::new("end", "\"]; click", "", vec![Location::new("lone.py", 2, 2)]);
    map.edges = vec![
        Edge::new("t1", "t2"),
        Edge::new("t1", "end"),
        Edge::new("end", "t2"),
        Edge::new("t2", "t9"),
    ];
    let report = checked(map);
    let expected = "flowchart TD\n  t1[\"1#58; The Total<br>cart.py#58;3-5\"]\n  t2[\"1a#58; Tax<br>tax.py#58;2-3\"]\n  \
        n2[\"2#58; #34;#93;#59; click<br>lone.py#58;2\"]\n  t1 ==> t2\n  t1 -.->|\"claimed\"| n2\n  n2 -.->|\"claimed\"| t2\n";
    assert_eq!(report.diagram().content, expected);
    assert_eq!(report.diagram().nodes["n2"], Location::new("lone.py", 2, 2));
    assert_eq!(report.warnings().len(), 1);
    assert!(report.to_markdown("").contains("*Claimed:* leads to 2."));

    let mut lying = good();
    lying.edges = vec![Edge::new("t2", "t1")];
    lying.edges[0].label = Some("calls".into());
    assert!(checked(lying).to_markdown("").contains("**No such call was found:** calls 1."));
}

#[test]
fn markdown_keeps_maths_code_and_citations_and_nothing_else() {
    let mut map = good();
    map.overview = Some("See [t1, t3] and [t9](x), from $5 to $6.".into());
    map.traces[0].summary = "$a_1 * b < c$ of `x_*` <b>\n\n$$\\sum_i x_i$$\n\n# $<img>$".into();
    map.traces[2].locations[0].end_line = 9;
    let page = checked(map).to_markdown("../");
    for expected in [
        r"See [\[1\]](../cart.py#L3-L5), \[2, not verified\] and \[t9\](x), from \$5 to \$6.",
        "\n\n$a_1 * b < c$ of `x_*` \\<b\\>\n\n$$\\sum_i x_i$$\n\n\\# $< img>$\n\n- [cart.py:3-5](../cart.py#L3-L5)",
        "### 1a. Tax",
        "- tax.py:1-9: `tax.py` has 3 lines",
    ] {
        assert!(page.contains(expected), "{expected} is not in {page}");
    }
}

#[test]
fn a_saved_map_is_portable_and_never_overwrites_another() {
    let disk = Disk::new();
    let mut map = json!(good());
    let root = disk.snapshot().roots().next().unwrap().location().unwrap().to_owned();
    map["repo"]["root"] = json!(root);
    map["traces"][0]["locations"][0]["file"] = json!(format!("{root}/cart.py"));
    map["log"] = json!([{"tool": "read", "input": {}, "output": CART}]);
    map["diagram"] = json!("graph (");
    let ids = [(); 2].map(|()| disk.save(serde_json::from_value(map.clone()).unwrap()));
    assert_eq!(ids[1], format!("{}-2", ids[0]));

    let text =
        fs::read_to_string(disk.0.path().join(format!(".roots/codemaps/{}.json", ids[0]))).unwrap();
    assert!(
        text.starts_with("{\n  \"version\": \"1.0\",")
            && !text.contains(&root)
            && !text.contains("sum(")
    );
    let saved: Value = serde_json::from_str(&text).unwrap();
    let fields = |value: &Value| {
        Vec::from_iter(std::collections::BTreeSet::from_iter(
            value.as_object().unwrap().keys().cloned(),
        ))
        .join(" ")
    };
    assert_eq!(fields(&saved), "created_at diagram id log model query repo traces version");
    assert_eq!(fields(&saved["traces"][0]), "children confidence id locations summary title");
    assert_eq!(fs::read_dir(disk.0.path().join(".roots/codemaps")).unwrap().count(), 2);
    assert_eq!(disk.get(&ids[0]).unwrap().steps()[0].checks, [Check::Found]);
}

#[test]
fn moved_lines_are_followed_and_changed_ones_are_stale() {
    let disk = Disk::new();
    let mut map = good();
    map.traces[2].locations[0].end_line = 4;
    let id = disk.save(map);
    let saved = disk.get(&id).unwrap().codemap().clone();

    disk.write("cart.py", &format!("\u{feff}# one\n# two\n{CART}").replace('\n', "\r\n"));
    disk.write("tax.py", "# refund\ndef rate():\n    return 1.3\n# now line 4 exists\n");
    let report = disk.get(&id).unwrap();
    assert_eq!(
        standings(&report),
        [TraceStatus::Verified, TraceStatus::Stale, TraceStatus::Unverified]
    );
    assert_eq!(report.codemap().traces[0].locations, [Location::new("cart.py", 5, 7)]);
    assert!(!report.codemap().traces[1].is_verified());
    assert_eq!(report.quiz().len(), 1);
    let again = Library::new(&disk.snapshot()).verify(saved, &Task::default()).unwrap();
    assert_eq!(standings(&again), standings(&report));

    fs::remove_file(disk.0.path().join("cart.py")).unwrap();
    assert_eq!(disk.get(&id).unwrap().steps()[0].standing, TraceStatus::Stale);
    disk.write("shop/cart.py", CART);
    assert_eq!(
        disk.get(&id).unwrap().codemap().traces[0].locations,
        [Location::new("shop/cart.py", 3, 5)]
    );
}

#[test]
fn a_line_is_told_from_its_copies_by_its_neighbours_or_is_stale() {
    let disk = Disk::new();
    disk.write("a.txt", "a\n}\nb\n}\nc\n");
    let id = disk.save(Codemap::new(
        "?",
        vec![Trace::new("t1", "", "", vec![Location::new("a.txt", 4, 4)])],
    ));
    disk.write("a.txt", "x\ny\na\n}\nb\n}\nc\n");
    assert_eq!(disk.get(&id).unwrap().codemap().traces[0].locations[0].start_line, 6);
    disk.write("other/a.txt", "z\n}\n");
    for changed in ["x\ny\na\n}\nd\n}\ne\n", "a\n}\nb\n]\nc\n", "x\ny\na\n}\n"] {
        disk.write("a.txt", changed);
        assert_eq!(standings(&disk.get(&id).unwrap()), [TraceStatus::Stale], "{changed}");
    }
    fs::remove_file(disk.0.path().join("a.txt")).unwrap();
    assert_eq!(standings(&disk.get(&id).unwrap()), [TraceStatus::Stale]);
}

#[test]
fn a_map_from_roots_is_read_without_trusting_its_root() {
    let (disk, elsewhere) = (Disk::new(), Disk::new());
    elsewhere.write("theirs.py", "x = 1\n");
    let trace = |id, file, child| {
        json!({
            "id": id, "title": "a", "summary": "b", "children": [child], "focus": true,
            "locations": [{"file": file, "start_line": 1, "end_line": 1}],
            "confidence": {"location_verified": true, "location_evidence": "symbol"},
        })
    };
    let map = json!({
        "version": "1.0", "id": "old", "query": "q", "created_at": "2026-01-01T00:00:00.000Z",
        "model": {"backend": "groq", "model_name": "m", "mode": "cloud"}, "repo": {"root": elsewhere.0.path()},
        "traces": [trace("t1", "cart.py", "t2"), trace("t2", "theirs.py", "t1")],
        "diagram": {"format": "mermaid", "content": "flowchart ((("},
        "log": [{"tool": "grep", "input": "x", "output": [], "ts": 1, "other": 2}],
    });
    disk.write(".roots/codemaps/old.json", &format!("\u{feff}{map}"));
    disk.write(".roots/codemaps/new.json", r#"{"version": "2.0", "maps": []}"#);
    disk.write(".roots/codemaps/cut.json", r#"{"version": "1"#);

    let report = disk.get("old").unwrap();
    assert_eq!(standings(&report), [TraceStatus::Verified, TraceStatus::Unverified]);
    assert_eq!(report.warnings()[0], "`t1` is its own ancestor");
    let snapshot = disk.snapshot();
    let listing = Library::new(&snapshot).list(&Task::default()).unwrap();
    assert_eq!((listing.maps.len(), listing.maps[0].verified), (1, 1));
    assert!(
        listing.unreadable[0].contains("is damaged") && listing.unreadable[1].contains("upgrade")
    );

    let delete = |id| Library::new(&snapshot).delete(id, &DiskWriter::new(snapshot.roots()));
    disk.write("package.json", "{}");
    assert!(matches!(delete("../../package"), Err(CodemapError::NotFound(_))));
    delete("cut").unwrap();
    assert!(matches!(disk.get("cut"), Err(CodemapError::NotFound(_))));
}

#[cfg(unix)]
#[test]
fn links_lead_neither_a_location_nor_the_library_out_of_the_root() {
    let (disk, elsewhere) = (Disk::new(), Disk::new());
    let id = elsewhere.save(good());
    for name in [".roots", "tax.py"] {
        fs::remove_file(disk.0.path().join(name)).ok();
        std::os::unix::fs::symlink(elsewhere.0.path().join(name), disk.0.path().join(name))
            .unwrap();
    }
    let report = verify(&disk.snapshot(), good(), &Task::default()).unwrap();
    assert_eq!(report.count(TraceStatus::Verified), 1);
    assert!(disk.get(&id).is_err() && disk.try_save(good()).is_err());
    assert!(Library::new(&disk.snapshot()).list(&Task::default()).is_err());
}

#[test]
fn two_maps_are_compared_by_their_verified_lines() {
    let other = Codemap::new(
        "how is a cart priced",
        vec![
            Trace::new(
                "a",
                "",
                "",
                vec![Location::new("cart.py", 4, 5), Location::new("lone.py", 1, 2)],
            ),
            Trace::new("b", "", "", vec![Location::new("tax.py", 1, 99)]),
        ],
    );
    let found = compare(&checked(good()), &checked(other)).unwrap();
    assert_eq!((found.line_overlap, found.shared_files), (0.25, vec!["cart.py".into()]));
    assert_eq!(json!(found.matches), json!([{"left": "t1", "right": "a", "lineOverlap": 0.4}]));
    assert_eq!(found.left.own_traces, ["t2", "t3"]);
    assert!(compare(&checked(good()), &checked(Codemap::new("Why?", Vec::new()))).is_err());
}

#[test]
fn suggestions_start_at_entry_points_and_name_no_getter() {
    let main = "import cart\ndef main():\n    cart.total([])\nif __name__ == '__main__':\n    main()\n\
        def spare():\n    cart.total([])\n";
    let files = FILES.iter().copied().chain([("main.py", main)]);
    let snapshot = Workspace::from_files(files).unwrap().snapshot();
    let found = suggest(&snapshot, &Scope::default(), 6, &Task::default()).unwrap().items;
    let queries: Vec<_> = found.iter().map(|it| &it.query).collect();
    assert_eq!(
        queries,
        [
            "What happens when main in main.py runs?",
            "What does tax.py provide, and how is it used?"
        ]
    );
    assert_eq!(found[0].symbols, ["main", "total", "rate"]);
}

#[test]
fn a_name_that_the_cited_lines_lack_is_flagged_with_no_model() {
    let mut map = good();
    map.overview = Some("On GitHub and macOS, `total` asks the fraudService [t1].".into());
    map.traces[0].summary =
        "`total()` in `cart.py` calls check_stock and `rate`, as $x_i$ says.".into();
    let report = checked(map);
    assert_eq!(report.overview().unwrap().unseen_names, ["fraudService"]);
    assert_eq!(report.steps()[0].claim.unseen_names, ["check_stock"]);
    assert_eq!([Support::Doubted, Support::Ungraded].map(|it| report.claims(it)), [2, 2]);
    let page = report.to_markdown("");
    assert!(
        page.contains("3 of 3 traces cite real lines") && page.contains("0 supported, 2 in doubt")
    );
    assert!(
        page.contains("**This summary is in doubt.** The cited lines do not have `check_stock`.")
    );
}

#[test]
fn a_quiz_has_several_kinds_of_question() {
    let mut map = good();
    map.edges = vec![Edge::new("t1", "t2")];
    let kinds = Vec::from_iter(checked(map).quiz().iter().map(|it| it.kind));
    assert_eq!(kinds, [QuestionKind::What, QuestionKind::Flow, QuestionKind::Where]);
}
