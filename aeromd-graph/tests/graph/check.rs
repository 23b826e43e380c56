use aeromd_core::Scope;
use aeromd_graph::{CheckOptions, ProblemCode, Severity, Snapshot};

use crate::open;

fn broken() -> Snapshot {
    open(&[
        (
            "docs/a.md",
            "[x](setup.md) [[Instalation]] [y](b.md#usge)\n[[b#Usge]] [z](B.md) [[2024-01-02]] [[n]]",
        ),
        ("docs/b.md", "# Usage"),
        ("guide/setup.md", "[up](../../x.md) [[installation]] [[2024-01-03]] [[x/n]] [[y/n]]"),
        ("guide/installation.md", ""),
        ("guide/2024-01-03.md", ""),
        ("x/n.md", ""),
        ("y/n.md", ""),
        ("lone.md", ""),
        ("src/a.ts", "import './b'\nimport './helper'\nimport './moved.js'"),
        ("src/b.ts", "import './a'"),
        ("src/helpers.ts", ""),
        ("src/lib/moved.ts", ""),
        ("p/m.py", "from .modles import X"),
        ("p/models.py", ""),
    ])
}

#[test]
fn problems_have_positions_and_likely_targets() {
    let report = broken().check(&CheckOptions::default());
    assert!(!report.passed);
    insta::assert_snapshot!(report.problems.iter().map(|it| format!("{it}\n")).collect::<String>());
}

#[test]
fn severities_and_a_scope_decide_the_gate() {
    let guide = CheckOptions::default().scope(Scope::new(["guide"]).unwrap());
    let report = broken().check(&guide);
    assert_eq!((report.passed, report.problems.len()), (true, 1));
    assert!(!broken().check(&guide.clone().severity(ProblemCode::Outside, Severity::Error)).passed);
    assert_eq!(broken().check(&guide.severity(ProblemCode::Outside, Severity::Off)).problems, []);
}

#[test]
fn a_cycle_is_reported_at_a_file_in_scope() {
    let report = broken().check(&CheckOptions::default().scope(Scope::new(["src/b.ts"]).unwrap()));
    assert_eq!(
        report.problems[0].message,
        "import cycle among 2 files: src/b.ts -> src/a.ts -> src/b.ts"
    );
}
