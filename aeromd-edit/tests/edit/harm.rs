//! A plan exposes no ignored file, makes no wrong edit, and leaves every file parsing.

use std::sync::Arc;

use aeromd_core::{ApprovalRequest, DiskWriter, MemoryStore, Task};
use aeromd_edit::{
    EditError, Include, Journal, Preview, Replacement, plan_rename, plan_replacements,
};
use aeromd_graph::Workspace;
use aeromd_symbols::SymbolGraph;

use crate::repairs::{leaves, repairs};
use crate::{Files, after, on_disk, open, places, plan_move, text};

fn moved(files: Files<'_>, from: &str, to: &str) -> Preview {
    plan_move(&open(files), from, to, &Task::default()).unwrap()
}

#[test]
fn the_patterns_of_every_ignore_file_follow_a_move() {
    repairs(
        "api",
        "web/server",
        "--- «api→web/server»/a.py
--- .gitignore
# api/notes
«api→web/server»/.env
/«api→web/server»/*.pem
!«api→web/server»/keep.pem
apiary/x
--- .dockerignore
«api→web/server»
./«api→web/server»/**/*.log
--- .prettierignore
api«→\nweb/server»
",
    );
    repairs("a/b", "c", "--- «a/b→c»/x.py\n--- .gitignore\n«a/b→/c»/\n!«a/b→/c»/\n");
}

#[test]
fn a_file_that_would_stop_or_start_being_ignored_is_listed() {
    let (code, secret) = (("api/conf/a.py", ""), ("api/conf/key.pem", "hush"));
    for (ignore_file, patterns) in [
        (".gitignore", "**/api/conf/*.pem"),
        (".git/info/exclude", "api/conf/key.pem"),
        ("api/.gitignore", "*.pem"),
        ("api/.ignore", "*.pem"),
        (".dockerignore", "api/*/*.pem"),
        (".npmignore", "api/**/key.*"),
    ] {
        let preview = moved(&[code, secret, (ignore_file, patterns)], "api/conf", "conf");
        assert_eq!(places(&preview.concerns), ["api/conf/key.pem:0"], "{ignore_file}");
    }
    let rules_leave = moved(&[code, secret, ("api/.gitignore", "*.pem")], "api/.gitignore", ".old");
    assert_eq!(places(&rules_leave.concerns), ["api/conf/key.pem:0"]);
    let swallowed = moved(&[code, (".gitignore", "/conf/*.py")], "api/conf", "conf");
    assert!(swallowed.concerns[0].message.starts_with("Git will start to ignore"));
}

#[test]
fn the_diff_counts_the_undiscovered_files_that_go_along() {
    let files =
        [("a/x.py", ""), ("a/.env", ""), ("a/node_modules/m/i.js", ""), (".gitignore", ".env")];
    let preview = moved(&files, "a", "b");
    assert!(preview.is_complete());
    assert!(preview.diff.starts_with("# 2 files that discovery leaves out go along with a\ndiff "));
}

#[test]
fn a_submodule_is_left_to_git() {
    for marker in [
        ("libs/sub/.git", "gitdir: ../../.git/modules/sub"),
        (".gitmodules", "[submodule \"s\"]\n\tpath = libs/sub"),
    ] {
        let planned =
            plan_move(&open(&[("libs/a.md", ""), marker]), "libs", "x/libs", &Task::default());
        assert!(matches!(planned, Err(EditError::Refused { .. })), "{marker:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_that_would_dangle_is_listed() {
    let (folder, _) = on_disk(&[("a.md", ""), ("d/b.md", ""), ("e/c.md", "")]);
    for (target, link) in [
        ("a.md", "to-a"),
        ("d", "to-d"),
        ("to-d/b.md", "chain"),
        ("../a.md", "e/up"),
        ("c.md", "e/near"),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let snapshot = Workspace::open(folder.path()).unwrap().snapshot();
    let listed =
        |from, to| places(&plan_move(&snapshot, from, to, &Task::default()).unwrap().concerns);
    assert_eq!(listed("a.md", "z.md"), ["e/up:0", "to-a:0"]);
    assert_eq!(listed("d/b.md", "d/z.md"), ["chain:0"]);
    assert_eq!(listed("e", "x/e"), ["e/up:0"]);
    assert_eq!(listed("e", "f"), [""; 0]);
}

#[test]
fn only_the_parts_of_one_path_are_joined() {
    repairs(
        "a.js",
        "deep/a.js",
        r#"--- «→deep/»a.js
read(__dirname + "«→/..»/note.txt", "utf8")
read(join(__dirname, «→"..", »"data", "x.txt"), "utf8")
read(__dirname + "«/da" + "ta→/../data»/x.txt")
--- note.txt
--- data/x.txt
"#,
    );
    leaves(&[("a.js", "deep/a.js")], "--- «→deep/»a.js\nlist(__dirname, \"utf8\")\n", &["a.js:1"]);
}

#[test]
fn a_dotted_name_keeps_its_start_where_a_folder_has_no_init() {
    let package = "--- kiln/__init__.py\n--- pyproject.toml\n";
    for (from, to, old, new) in [
        ("kiln/cli.py", "kiln/tools/cli.py", "kiln.cli", "kiln.tools.cli"),
        ("kiln/cli.py", "tools/cli.py", "kiln.cli", "tools.cli"),
        ("kiln/tools/cli.py", "kiln/cli.py", "kiln.tools.cli", "kiln.cli"),
    ] {
        let init =
            if to.starts_with("kiln/tools") { "--- «→kiln/tools/__init__.py»\n" } else { "" };
        repairs(
            from,
            to,
            &format!(
                "{package}scripts.kiln = \"«{old}→{new}»:main\"\n--- «{from}→{to}»\ndef main(): ...\n{init}"
            ),
        );
    }
}

#[test]
fn a_link_that_may_be_no_path_is_left_as_it_is() {
    repairs(
        "docs/a.md",
        "docs/guide/a.md",
        "--- docs/conf.py
extensions = ['myst_parser']
--- docs/«→guide/»a.md
[it](kiln.fire) ![it](IMG_URL/pot.png) [it](«→../»later.md)
",
    );
}

#[test]
fn a_build_condition_and_a_sentence_name_nothing() {
    repairs(
        "src/unix.rs",
        "src/posix.rs",
        "--- Cargo.toml
[package]
name = 'kiln'
--- src/main.rs
macro_rules! only { ($($i:item)*) => { $(#[cfg(unix)] $i)* } }
mod «unix→posix»;
fn main() { println!(\"{} {}\", «unix→posix»::V, cfg!(unix)); }
--- src/«unix→posix».rs
pub const V: u8 = 1;
",
    );
    let code = "pub fn glazes() {}\n#[deprecated(note = \"count the glazes yourself\")]\npub fn count() {}\n";
    let snapshot = open(&[("lib.rs", code)]);
    let preview = plan_rename(
        &SymbolGraph::new(&snapshot),
        "glazes",
        "coats",
        &Include::All,
        &Task::default(),
    );
    assert_eq!(
        text(&after(&snapshot, &preview.unwrap()), "lib.rs"),
        code.replacen("glazes", "coats", 1)
    );
}

#[test]
fn a_dotted_use_in_a_notebook_follows() {
    repairs(
        "kiln/fire.py",
        "oven/fire.py",
        r#"--- kiln/__init__.py
--- oven/__init__.py
--- «kiln→oven»/fire.py
def heat(): ...
--- n.ipynb
{"cells": [{"cell_type": "code", "source": ["import «kiln→oven».fire\n", "«kiln→oven».fire.heat()"]}]}
"#,
    );
}

#[test]
fn an_edited_file_must_still_parse() {
    for (path, valid, old, new) in [
        ("a.json", "{\"a\": 1}", "1}", "1,}"),
        ("tsconfig.json", "{} // c", "}", ""),
        ("a.ipynb", "{\"cells\": []}", "]", ""),
        ("a.toml", "a = 1", "1", "one"),
        ("a.yml", "a: 1\n---\nb: 2", "2", "[2"),
        ("a.xml", "<a><b/></a>", "<b/>", "<b>"),
        ("a.md", "---\na: 1\n---\n", "1", "[1"),
    ] {
        let plan = |text, old| {
            plan_replacements(
                &open(&[(path, text)]),
                &[Replacement::new(path, old, new)],
                &Task::default(),
            )
            .unwrap()
        };
        assert!(!plan(valid, old).is_complete(), "{path}");
    }
    // A comma would part a flow list, and a brace would start a table.
    leaves(&[("a.txt", "{a.txt")], "--- «→{»a.txt\n--- ci.yml\nfile: a.txt\n", &["ci.yml:0"]);
}

#[test]
fn a_pattern_or_a_script_that_loses_a_file_is_listed() {
    let patterns =
        "--- tsconfig.json\n{\"include\": [\"src/**/*.ts\", \"lib/**/*.ts\"]}\n--- src/b.ts\n";
    repairs("src/main.ts", "lib/main.ts", &format!("{patterns}--- «src→lib»/main.ts\n"));
    leaves(
        &[("src/main.ts", "x/main.ts")],
        &format!("{patterns}--- «src→x»/main.ts\n"),
        &["tsconfig.json:1"],
    );
    let script = "--- «→bin/»run.py\nimport tax\nif __name__ == '__main__': ...\n--- tax.py\n";
    leaves(&[("run.py", "bin/run.py")], script, &["run.py:1"]);
}

#[test]
fn an_undo_that_would_break_a_newer_file_is_refused() {
    let task = Task::default();
    let yes = |_: &ApprovalRequest<'_>| true;
    for (is_a_move, newer, text) in [
        (false, "new.py", "from tax import levy\n"),
        (true, "new.py", "import vat\n"),
        (true, "Makefile", "run:\n\tpython vat.py\n"),
    ] {
        let (folder, workspace) =
            on_disk(&[("tax.py", "def rate(): ...\n"), ("a.py", "from tax import rate\n")]);
        let (now, snapshot) =
            (|| Workspace::open(folder.path()).unwrap().snapshot(), workspace.snapshot());
        let preview = match is_a_move {
            true => plan_move(&snapshot, "tax.py", "vat.py", &task),
            false => {
                plan_rename(&SymbolGraph::new(&snapshot), "rate", "levy", &Include::None, &task)
            }
        };
        let (journal, writer) =
            (Journal::new(Arc::new(MemoryStore::default())), DiskWriter::new(snapshot.roots()));
        journal.apply(&preview.unwrap().plan, &snapshot, &writer, &yes, &task).unwrap();
        assert_eq!(journal.preview_undo(&(&now()).into(), &writer, &task).unwrap().concerns, []);

        std::fs::write(folder.path().join(newer), text).unwrap();
        let Err(EditError::Refused { blockers }) = journal.undo(&now(), &writer, &yes, &task)
        else {
            panic!("{text} was broken");
        };
        assert_eq!(blockers[0].path, newer);
        journal.undo_unproved(&now(), &writer, &yes, &task).unwrap();
        assert_eq!(crate::text(&now(), "tax.py"), "def rate(): ...\n");
    }
}

#[test]
fn a_move_is_incomplete_where_it_leaves_a_path_or_a_pattern_behind() {
    let style = "<style>\n.a { background: url(./a.png) }\n</style>";
    let members = "[workspace]\nmembers = [\"crates/*\"]";
    for (files, from, to) in [
        (&[("A.vue", style), ("a.png", "")][..], "a.png", "img/b.png"),
        (
            &[("Cargo.toml", members), ("crates/a/Cargo.toml", ""), ("crates/b/Cargo.toml", "")],
            "crates/a",
            "libs/a",
        ),
    ] {
        let preview = plan_move(&open(files), from, to, &Task::default()).unwrap();
        assert!(!preview.is_complete() || !preview.plan.edits.is_empty(), "{from}");
    }
}
