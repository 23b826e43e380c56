//! The Git module in each kind of checkout, through what is built on it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use aeromd_core::git::{ChangeKind, GitError, GitHandle, Repository};
use aeromd_core::{Files, Git, GitCommand, ProviderError, Root, SkipReason, Task};
use aeromd_graph::{Change, Snapshot, Workspace};
use aeromd_review::{Context, Input, OmissionReason};
use tempfile::{TempDir, tempdir};

use crate::history::{commit, git, history, report};

/// A host's Git that has only the one method that it must have.
struct Plain;

impl Git for Plain {
    fn run(
        &self,
        root: &Root,
        arguments: &[&str],
        input: &[u8],
        task: &Task,
    ) -> Result<Vec<u8>, ProviderError> {
        GitCommand.run(root, arguments, input, task)
    }
}

fn open(folder: &Path) -> Result<Repository<&'static GitCommand>, GitError> {
    Repository::open(&GitCommand, &Root::disk(folder).unwrap(), &Task::default())
}

fn past(git: impl GitHandle + 'static, folder: &Path, revision: &str) -> Snapshot {
    let root = Root::disk(folder).unwrap();
    let files = Repository::open(git, &root, &Task::default()).unwrap().files(revision).unwrap();
    Workspace::builder().root(Root::new(root.name(), files)).open().unwrap().snapshot()
}

fn present(folder: &Path) -> Snapshot {
    Workspace::open(folder).unwrap().snapshot()
}

fn clone(origin: &TempDir, options: &[&str]) -> TempDir {
    git(origin.path(), &["config", "uploadpack.allowFilter", "true"]);
    let (clone, address) = (tempdir().unwrap(), format!("file://{}", origin.path().display()));
    git(clone.path(), &[&["clone", &address, "."], options].concat());
    clone
}

fn review(snapshot: &Snapshot, range: &str) -> Context {
    let input = Input::from_git(snapshot, &GitCommand, range, &Task::default()).unwrap();
    Context::prepare(snapshot, input, &Task::default()).unwrap()
}

fn reviewed(context: &Context) -> Vec<&str> {
    context.files.iter().map(|it| &*it.path).collect()
}

#[test]
fn a_past_revision_equals_a_fresh_build_of_its_checkout() {
    let (repository, linked) = (history(), tempdir().unwrap());
    let folder = repository.path();
    #[cfg(unix)]
    std::os::unix::fs::symlink("src", folder.join("link")).unwrap();
    commit(
        folder,
        &[
            ("src/a.md", "\u{feff}[x](../link/new.py) [y](../module) [[b]] [[huge]]\r\n"),
            ("src/huge.md", &"word ".repeat(2 << 20)),
            ("src/deep/b.md", ""),
            ("dist/out.js", ""),
        ],
    );
    let submodule = format!("160000,{},module", "1".repeat(40));
    git(folder, &["update-index", "--add", "--cacheinfo", &submodule]);
    git(folder, &["commit", "--message", "Add a submodule"]);
    git(folder, &["worktree", "add", "--detach", linked.path().to_str().unwrap()]);

    for revision in git(folder, &["rev-list", "HEAD"]).lines() {
        git(linked.path(), &["checkout", "--detach", revision]);
        for below in ["", "src"] {
            let fresh = present(&linked.path().join(below));
            for found in [
                past(&GitCommand, &folder.join(below), revision),
                past(Arc::new(Plain) as Arc<dyn Git>, &linked.path().join(below), revision),
            ] {
                assert_eq!((found.graph(), found.files()), (fresh.graph(), fresh.files()));
                assert_eq!(found.check(&Default::default()), fresh.check(&Default::default()));
                assert!(found.changes_since(&fresh).is_empty());
            }
        }
    }
    assert!(past(&GitCommand, &folder.join("src/deep"), "side").files().is_empty());
}

#[test]
fn a_partial_clone_fetches_nothing_and_names_what_it_lacks() {
    let origin = history();
    for (filter, lacking) in [("--filter=blob:none", "src/old.py"), ("--filter=tree:0", "")] {
        let clone = clone(&origin, &[filter]);
        let folder = clone.path();
        let before = git(folder, &["count-objects", "--verbose"]);
        assert!(past(&GitCommand, folder, "HEAD").coverage().is_complete());
        let coverage = past(&GitCommand, folder, "origin/side").coverage();
        let gap = coverage.skipped().find(|it| it.path == *lacking).unwrap();
        assert!(gap.reason == SkipReason::Unreadable && gap.message.contains("partial clone"));

        match report(folder, "HEAD") {
            Ok(found) => {
                assert!(!found.complete && found.notes[0].contains("partial"));
                assert_eq!(
                    (found.files[0].path.as_str(), found.files[0].commits),
                    ("src/new.py", 6)
                );
                fs::write(folder.join("new.md"), "").unwrap();
                let context = review(&present(folder), "HEAD~1");
                assert_eq!((reviewed(&context), context.omissions.len()), (vec!["new.md"], 3));
            }
            Err(error) => assert!(lacking.is_empty() && error.to_string().contains("partial")),
        }
        assert_eq!(git(folder, &["count-objects", "--verbose"]), before);
    }
}

#[test]
fn a_sparse_checkout_has_all_its_history_and_says_what_a_review_missed() {
    let repository = history();
    let folder = repository.path();
    commit(folder, &[("docs/a.md", "[new](../src/new.py)"), ("src/new.py", "z = 1\n")]);
    git(folder, &["sparse-checkout", "set", "src"]);
    assert!(past(&GitCommand, folder, "HEAD").read("docs/a.md").is_ok());
    for range in ["HEAD~1", "HEAD~1..HEAD"] {
        let context = review(&present(folder), range);
        assert_eq!((reviewed(&context), context.reach.partial), (vec!["src/new.py"], true));
        let omissions: Vec<_> = context.omissions.iter().map(|it| (&*it.path, it.reason)).collect();
        assert_eq!(omissions, [("docs/a.md", OmissionReason::Other)]);
    }
}

#[test]
fn what_is_no_revision_or_no_checkout_is_named() {
    let (repository, plain) = (history(), tempdir().unwrap());
    assert!(matches!(open(plain.path()), Err(GitError::NoCheckout(_))));
    for revision in ["nope", "--all", "^main", "main..side", "HEAD:src", ""] {
        let error = open(repository.path()).unwrap().files(revision).unwrap_err();
        assert!(matches!(error, GitError::UnknownRevision { .. }), "{revision}: {error}");
    }
    let shallow = clone(&repository, &["--depth=1", "--no-single-branch"]);
    let shallow = open(shallow.path()).unwrap();
    assert!(shallow.files("HEAD").unwrap().read("src/new.py", 9).is_ok());
    for answer in [shallow.commit("HEAD~1"), shallow.merge_base("origin/side", "HEAD")] {
        assert!(answer.unwrap_err().to_string().contains("--unshallow"));
    }
}

#[cfg(unix)]
#[test]
fn nothing_that_the_repository_configures_is_run() {
    use std::os::unix::fs::PermissionsExt;

    let repository = history();
    let folder = repository.path();
    commit(folder, &[(".gitattributes", "*.py filter=one diff=one\n*.md filter=Two.b\n")]);
    let (hook, trace) = (folder.join(".git/hooks/post-index-change"), folder.join(".git/ran"));
    fs::create_dir_all(hook.parent().unwrap()).unwrap();
    fs::write(&hook, format!("#!/bin/sh\ntouch '{}'\n", trace.display())).unwrap();
    fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();
    git(folder, &["config", "filter.one.required", "true"]);
    for name in [
        "filter.one.clean",
        "filter.one.smudge",
        "filter.Two.b.process",
        "diff.one.textconv",
        "diff.external",
        "core.fsmonitor",
    ] {
        git(folder, &["config", name, hook.to_str().unwrap()]);
    }
    // Git reads a file whose time is not the one that it knows.
    for file in present(folder).files() {
        let file = fs::File::options().write(true).open(folder.join(file.as_str())).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    fs::write(folder.join("src/user.py"), "").unwrap();

    assert_eq!(reviewed(&review(&present(folder), "HEAD")), ["src/user.py"]);
    assert!(report(folder, "HEAD").unwrap().complete);
    assert!(past(&GitCommand, folder, "side").coverage().is_complete());
    assert!(!trace.exists());
}

#[test]
fn no_setting_and_no_buffer_hides_a_change_from_a_review() {
    let repository = history();
    let folder = repository.path();
    let mut workspace = Workspace::open(folder).unwrap();
    workspace.apply(Change::write("src/user.py", "unsaved = 1\n")).unwrap();
    let context = review(&workspace.snapshot(), "HEAD");
    assert_eq!((reviewed(&context), &context.head), (vec!["src/user.py"], &None));

    let submodule = format!("160000,{},module", "1".repeat(40));
    git(folder, &["update-index", "--add", "--cacheinfo", &submodule]);
    git(folder, &["commit", "--message", "Add a submodule"]);
    git(folder, &["config", "diff.ignoreSubmodules", "all"]);
    let changes = open(folder).unwrap().changes("HEAD~1", Some("HEAD")).unwrap();
    assert_eq!((&*changes[0].path, changes[0].kind), ("module", ChangeKind::Added));
}

#[cfg(unix)]
#[test]
fn guidance_is_read_through_links_at_the_base() {
    let repository = history();
    let folder = repository.path();
    commit(folder, &[("docs/rules.md", "Be exact."), ("src/deep/a.py", "")]);
    for (link, target) in [
        ("shared", "docs"),
        ("CLAUDE.md", "./shared/rules.md"),
        ("src/AGENTS.md", "../CLAUDE.md"),
        ("src/REVIEW.md", "../../CLAUDE.md"),
        ("src/deep/AGENTS.md", "AGENTS.md"),
    ] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    commit(folder, &[]);
    commit(folder, &[("docs/rules.md", " Or not."), ("src/deep/a.py", "x = 1")]);
    for root in [folder, &folder.join("src")] {
        let guidance = review(&present(root), "HEAD~1..HEAD").guidance;
        let is_missing = guidance.iter().map(|it| it.text.contains("guidance is missing"));
        assert_eq!(guidance[0].text, "Be exact.");
        assert_eq!(is_missing.collect::<Vec<_>>(), [false, true, true]);
    }
}
