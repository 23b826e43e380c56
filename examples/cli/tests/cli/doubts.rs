use std::io::Write;
use std::process::Stdio;

use crate::{Outcome, Repository};

const RENAME: &[&str] = &["rename", "tax.py#Band.rate", "share", "--write"];

fn shop() -> Repository {
    Repository::checkout(&[
        ("tax.py", "class Band:\n    def rate(self): ...\nBand().rate()\n"),
        ("cart.py", "def total(band):\n    band.rate()\n"),
        ("web/a.html", "{{ loan.rate }}\n"),
    ])
}

#[test]
fn doubts_are_chosen_by_line_folder_or_reason() {
    for choices in
        [["--include=cart.py:2", "--accept=web"], ["--include=unresolved", "--accept=template"]]
    {
        let shop = shop();
        assert_eq!(shop.run(&[RENAME, &choices[..1]].concat()).code, Some(1));
        let outcome = shop.run(&[RENAME, &choices].concat());
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        assert!(shop.text("cart.py").contains("band.share()"));
        assert_eq!(shop.text("web/a.html"), "{{ loan.rate }}\n");
    }
}

#[test]
fn a_choice_that_fits_no_doubt_is_an_error() {
    let shop = shop();
    let outcome = shop.run(&[RENAME, &["--accept=cart.py:1"]].concat());
    assert_eq!(outcome.code, Some(2));
    assert!(outcome.stderr.contains("cart.py:1"), "{}", outcome.stderr);
    assert_eq!(shop.git(&["status", "--short"]), "");
}

#[test]
fn doubts_are_answered_one_by_one() {
    let shop = shop();
    let mut command = shop.command(&[RENAME, &["--interactive"]].concat());
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"c\nl\n").unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert_eq!(shop.git(&["diff", "--name-only"]), "cart.py\ntax.py");
}

#[test]
fn a_plan_is_taken_back_if_the_users_own_check_fails() {
    let shop = shop();
    let verified = |command| shop.run(&[RENAME, &["--accept", "--verify", command]].concat());
    assert_eq!(verified("git diff --quiet").code, Some(1));
    assert_eq!(shop.git(&["status", "--short"]), "");
    assert_eq!(verified("git grep -q share").code, Some(0));
    assert!(shop.text("tax.py").contains("def share"));
}

#[test]
fn a_path_in_a_script_is_a_problem_only_if_it_once_led_somewhere() {
    let shop = Repository::checkout(&[
        ("tools/gen.py", ""),
        ("package.json", r#"{"scripts": {"lint": "true"}}"#),
        ("AGENTS.md", "Run `tools/gen.py`, or add `tools/yours.py`.\n\nThen `npm run lint`.\n"),
    ]);
    shop.git(&["mv", "tools/gen.py", "tools/make.py"]);
    shop.write("package.json", "{}");
    let outcome = shop.run(&["check", "--since", "HEAD"]);
    let places = outcome.stdout.lines().filter_map(|it| Some(it.split_once(": error")?.0));
    assert_eq!(Vec::from_iter(places), ["AGENTS.md:1:5", "AGENTS.md:3:15"], "{}", outcome.stdout);
}
