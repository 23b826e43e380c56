use aeromd_core::{MemoryFiles, Root};
use aeromd_graph::{Change, CheckOptions, Config, ProblemCode, Severity, Snapshot, Workspace};

use crate::open;

fn problems(snapshot: &Snapshot, options: CheckOptions) -> Vec<String> {
    let report = snapshot.check(&options.severity(ProblemCode::Orphan, Severity::Off));
    report.problems.iter().map(|it| format!("{}: {} {}", it.path, it.severity, it.code)).collect()
}

#[test]
fn an_option_beats_an_override_which_beats_the_table() {
    let config = "severity.missing = 'warning'\n\
        [[override]]\npaths = ['old', 'x.md']\nseverity.missing = 'off'\n\
        [[override]]\npaths = ['old/kept.md']\nseverity.missing = 'note'";
    let pages = ["a.md", "old/b.md", "old/kept.md"].map(|path| (path, "[[gone]]"));
    let snapshot = open(&[&pages[..], &[("aeromd.toml", config)]].concat());
    assert_eq!(
        problems(&snapshot, CheckOptions::default()),
        ["a.md: warning missing", "old/kept.md: note missing"]
    );
    assert_eq!(snapshot.problems("old/b.md").unwrap().items, []);
    let flagged = CheckOptions::default().severity(ProblemCode::Missing, Severity::Error);
    assert_eq!(snapshot.check(&flagged).count(Severity::Error), 3);
}

#[test]
fn what_is_excluded_is_left_out_and_can_still_be_linked_to() {
    let snapshot = open(&[
        ("aeromd.toml", "exclude = ['vendor', '*.gen.ts']"),
        ("a.md", "[v](vendor/b.md) [w](vendor/gone.md)"),
        ("vendor/b.md", "[[gone]]"),
        ("src/c.gen.ts", "import './gone'"),
    ]);
    assert_eq!(snapshot.files(), ["a.md", "aeromd.toml"]);
    assert_eq!(problems(&snapshot, CheckOptions::default()), ["a.md: error missing"]);
}

#[test]
fn a_fault_is_refused_with_its_line_and_the_nearest_name() {
    for (text, expected) in [
        ("\nexlude = []", "line 2: `exlude` is no valid key here; did you mean `exclude`?"),
        (
            "[severity]\norphans = 'off'",
            "line 2: `orphans` is no valid name here; did you mean `orphan`?",
        ),
        (
            "severity.cycle = 'warn'",
            "line 1: `warn` is no valid name here; did you mean `warning`?",
        ),
        ("[[override]]\npath = []", "line 2: `path` is no valid key here; did you mean `paths`?"),
        ("\r\n\r\nexclude = 'a'", "line 3: invalid type: string \"a\", expected a sequence"),
        ("exclude = ['[a']", "line 1: `[a` is not a valid glob"),
        ("version = 2", "line 1: this release reads version 1, not 2"),
        ("\n[severity", "line 2: "),
    ] {
        let refusal = Workspace::from_files([("aeromd.toml", text)]).unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("`aeromd.toml`, {expected}")), "{refusal}");
    }
}

#[test]
fn a_live_workspace_keeps_its_last_good_configuration() {
    let files = [("aeromd.toml", "severity.missing = 'note'"), ("a.md", "[[gone]]")];
    let mut workspace = Workspace::from_files(files).unwrap();
    let delta = workspace.apply(Change::write("aeromd.toml", "severity.mis")).unwrap();
    assert_eq!(delta.problems_changed, ["aeromd.toml"]);
    let snapshot = workspace.snapshot();
    assert_eq!(
        problems(&snapshot, CheckOptions::default()),
        ["a.md: note missing", "aeromd.toml: error config"]
    );
    assert!(!snapshot.coverage().is_complete());

    let delta = workspace.apply(Change::delete("aeromd.toml")).unwrap();
    assert_eq!(delta.problems_changed, ["a.md", "aeromd.toml"]);
    assert_eq!(problems(&workspace.snapshot(), CheckOptions::default()), ["a.md: error missing"]);
}

#[test]
fn a_host_can_give_a_configuration_or_tolerate_a_bad_one() {
    let files = MemoryFiles::from_iter([("aeromd.toml", "?"), ("a.md", "[[gone]]")]);
    let builder = Workspace::builder().root(Root::new("", files));
    let given = builder.clone().config("severity.missing = 'off'".parse().unwrap());
    assert_eq!(problems(&given.open().unwrap().snapshot(), CheckOptions::default()), [""; 0]);
    let tolerant = builder.tolerate_bad_config().open().unwrap().snapshot();
    assert_eq!(
        problems(&tolerant, CheckOptions::default()),
        ["a.md: error missing", "aeromd.toml: error config"]
    );
}

#[test]
fn the_schema_has_the_keys_and_names_that_are_read() {
    let schema: serde_json::Value = serde_json::from_str(Config::SCHEMA).unwrap();
    let keys: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    for key in &keys {
        let refusal = format!("{key}x = 1").parse::<Config>().unwrap_err().message;
        assert!(refusal.ends_with(&format!("did you mean `{key}`?")), "{refusal}");
    }
    let listed =
        toml::from_str::<Config>("unknown = 1").unwrap_err().message().matches('`').count();
    assert_eq!(listed / 2 - 1, keys.len());
    let severity = &schema["$defs"]["severity"];
    assert_eq!(severity["propertyNames"]["anyOf"][0]["enum"], serde_json::json!(ProblemCode::ALL));
    assert_eq!(severity["additionalProperties"]["enum"], serde_json::json!(Severity::ALL));
}
