//! The repairs that need no Git. Those that do are tried through the command line.

use aeromd_core::{Position, Range, Scope, Task};
use aeromd_edit::{Preview, plan_fixes, plan_unsafe_fixes, quick_fixes};
use aeromd_graph::{CheckOptions, Snapshot};

use crate::{Files, Sketch, after, open, text};

fn fixes(snapshot: &Snapshot) -> Option<Preview> {
    let problems = snapshot.check(&CheckOptions::default()).problems;
    plan_fixes(snapshot, &problems, &Scope::default(), None, &Task::default()).unwrap()
}

fn unsafe_fixes(snapshot: &Snapshot) -> Option<Preview> {
    let problems = snapshot.check(&CheckOptions::default()).problems;
    plan_unsafe_fixes(snapshot, &problems, &Scope::default(), None, &Task::default()).unwrap()
}

#[track_caller]
fn check(fixes: fn(&Snapshot) -> Option<Preview>, sketch: &str) {
    let sketch = Sketch::new(sketch);
    let preview = fixes(&sketch.before).unwrap();
    sketch.check(&preview);
    assert!(fixes(&after(&sketch.before, &preview)).is_none(), "a second run changes nothing");
}

#[test]
fn only_letter_case_and_a_known_sites_spelling_are_evidence() {
    check(
        fixes,
        "--- a.md
[1](./setup.md) [2](«Guide/Setup.md→guide/setup.md») [3](guide/setup) [4](guide/setup.md#Set_Up)
![5](IMG_URL/logo.png)
--- guide/setup.md
# Set up
--- img/logo.png
--- site/mkdocs.yml
--- site/docs/a.md
[6](«/b.md→b.md»#«Set_Up→set-up»)
--- site/docs/b.md
# Set up
",
    );
}

#[test]
fn a_route_that_is_not_modelled_is_never_spelled() {
    for settings in ["[permalinks]\nposts = '/:year/:monthname/:slug/'", "removePathAccents = true"]
    {
        let post = ("content/posts/One.md", "---\nslug: one\ndate: 2024-03-05\n---\n");
        let snapshot =
            open(&[("hugo.toml", settings), post, ("content/a.md", "[x](/posts/One.md)")]);
        assert_eq!(unsafe_fixes(&snapshot).map(|it| it.diff), None, "{settings}");
    }
}

#[test]
fn a_file_with_one_match_its_case_and_its_fragment_are_repaired_at_once() {
    check(
        unsafe_fixes,
        "--- a.md
[1](«./setup.md#Set_Up→./guide/setup.md#set-up») [2](«Guide/Setup.md→guide/setup.md») [3](«setup→guide/setup.md»)
![4][logo] ![5][logo] [typo](./setpu.md) [gone](guide/setup.md#gone)

[logo]: «./logo.png→./img/logo.png»
--- guide/setup.md
# Set up
--- img/logo.png
--- app.ts
import '«./Cart→./cart»'
import '«./tax→./lib/tax»'
--- cart.ts
--- lib/tax.ts
--- other/cart.ts
",
    );
}

#[test]
fn nothing_is_guessed() {
    for files in [
        &[("a.md", "[x](./setup.md)"), ("b/setup.md", ""), ("c/setup.md", "")][..],
        &[("a.md", "[[setup]]"), ("b/setup.md", ""), ("c/setup.md", "")],
        &[("a.md", "[x](./guide/README.md)"), ("other/README.md", "")],
        &[("a.md", "[x](./setup.md)"), ("tests/fixtures/setup.md", "")],
        &[("a.md", "[x](./setup.md)"), ("b/setup.py", "")],
        &[("a.md", "[x](b.md#Set_Up) [y](b.md#v111)"), ("b.md", "# Set up\n# Setup\n# v1.1.2")],
        &[("a.md", "[[b#C++ use]]"), ("b.md", "# C# use!")],
        &[("k/__init__.py", "import k.util"), ("k/sub/__init__.py", ""), ("k/sub/util.py", "")],
        &[("a.md", "[x](./setup.md) <!-- aeromd-ignore -->"), ("b/setup.md", "")],
    ] {
        assert_eq!(unsafe_fixes(&open(files)).map(|it| it.diff), None, "{files:?}");
    }
}

/// Each title, with the first file's text afterwards.
fn offered(files: Files<'_>) -> Vec<String> {
    let (snapshot, lines) =
        (open(files), Range { start: Position::new(0, 0), end: Position::new(9, 0) });
    let fixes = quick_fixes(&snapshot, files[0].0, lines, &Task::default()).unwrap();
    fixes
        .iter()
        .map(|fix| {
            format!(
                "{}: {}",
                fix.preview.plan.title,
                text(&after(&snapshot, &fix.preview), files[0].0)
            )
        })
        .collect()
}

#[test]
fn a_broken_link_is_offered_its_suggestion_a_new_page_and_an_ignore() {
    assert_eq!(
        offered(&[("n/a.md", "| [[Refnuds#x\\|r]] |"), ("Refunds.md", "# X")]),
        [
            "Change to `Refunds`: | [[Refunds#x\\|r]] |",
            "Create `n/Refnuds.md`: | [[Refnuds#x\\|r]] |",
            "Ignore `missing` on this line: | [[Refnuds#x\\|r]] | <!-- aeromd-ignore: missing -->",
        ]
    );
    assert_eq!(
        offered(&[("a.md", "[x](b.md#linxu)"), ("b.md", "# Linux")])[0],
        "Change to `#linux`: [x](b.md#linux)"
    );
    assert_eq!(
        offered(&[("a.md", "[[t]]"), ("x/t.md", ""), ("y/t.md", "")])[..2],
        ["Link to `x/t.md`: [[x/t]]", "Link to `y/t.md`: [[y/t]]"]
    );
}

#[test]
fn an_ignore_is_a_comment_of_the_files_own_language() {
    for (path, source, expected) in [
        ("a.md", "[x](g.png)\\\ny", "[x](g.png) <!-- aeromd-ignore: missing -->\\\ny"),
        ("a.ts", "  import './gone'", "  // aeromd-ignore: missing\n  import './gone'"),
        (
            "k/a.py",
            "from .gone import x\r\n",
            "# aeromd-ignore: missing\r\nfrom .gone import x\r\n",
        ),
        ("a.mdx", "![x](./gone.png)", "![x](./gone.png) {/* aeromd-ignore: missing */}"),
        ("a.rst", ".. image:: gone.png", ".. aeromd-ignore: missing\n\n.. image:: gone.png"),
    ] {
        let offers = offered(&[(path, source), ("k/__init__.py", "")]);
        assert_eq!(offers, [format!("Ignore `missing` on this line: {expected}")]);
    }
}
