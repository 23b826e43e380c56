use aeromd_core::{Budgets, DiscoveryRules, DiskFiles, MemoryFiles, Root, Scope, SkipReason};
use aeromd_graph::{Error, Resolution, Snapshot, Workspace, WorkspaceBuilder};

fn builder() -> WorkspaceBuilder {
    let files =
        [("a.md", "[x](z/d.md) [y](z/no.md)"), ("b.md", ""), ("y/c.md", ""), ("z/d.md", "")];
    Workspace::builder().root(Root::new("", MemoryFiles::from_iter(files)))
}

fn limited(limit: impl Fn(&mut Budgets)) -> WorkspaceBuilder {
    let mut budgets = Budgets::default();
    limit(&mut budgets);
    builder().budgets(budgets)
}

fn gaps(snapshot: &Snapshot) -> Vec<(String, SkipReason)> {
    snapshot.coverage().skipped().map(|it| (it.path.to_string(), it.reason)).collect()
}

#[test]
fn each_budget_holds_at_its_edge_and_is_named_past_it() {
    let gaps = |builder: WorkspaceBuilder| gaps(&builder.open().unwrap().snapshot());
    assert_eq!(gaps(limited(|it| (it.files, it.folders, it.entries) = (4, 3, 6))), []);
    assert_eq!(gaps(limited(|it| it.files = 3)), [("z/d.md".into(), SkipReason::FileBudget)]);
    assert_eq!(gaps(limited(|it| it.folders = 2)), [("z".into(), SkipReason::FolderBudget)]);
    assert_eq!(gaps(limited(|it| it.entries = 5)), [("z".into(), SkipReason::EntryBudget)]);
}

#[test]
fn a_file_past_the_budget_is_excluded_and_not_missing() {
    let snapshot = limited(|it| it.files = 2).open().unwrap().snapshot();
    let references = snapshot.references("a.md").unwrap();
    let outcomes: Vec<_> = references.items.into_iter().map(|it| it.resolution).collect();
    assert_eq!(outcomes, [Resolution::Excluded, Resolution::Missing]);
    assert!(!references.coverage.is_complete());
    assert!(matches!(snapshot.read("z/d.md"), Err(Error::Excluded(_))));
}

#[test]
fn the_scope_applies_before_the_file_budget() {
    let builder = limited(|it| it.files = 1).scope(Scope::new(["z/**"]).unwrap());
    let snapshot = builder.open().unwrap().snapshot();
    assert_eq!(snapshot.files(), ["z/d.md"]);
    assert!(snapshot.coverage().is_complete());
}

#[test]
fn a_host_can_change_the_rules() {
    let mut rules = DiscoveryRules::default();
    rules.excluded_names.push("y".into());
    assert_eq!(
        builder().rules(rules).open().unwrap().snapshot().files(),
        ["a.md", "b.md", "z/d.md"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn links_pipes_and_odd_names_are_never_opened() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let outside = crate::on_disk([("secret.md", "")]);
    let folder = crate::on_disk([("a.md", "[x](out/secret.md) [[secret]]")]);
    symlink(outside.path(), folder.path().join("out")).unwrap();
    symlink(outside.path().join("secret.md"), folder.path().join("secret.md")).unwrap();
    symlink(".", folder.path().join("loop")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(folder.path().join("socket.md")).unwrap();
    // Some file systems refuse such a name, and then there is nothing to report.
    let has_odd_name =
        std::fs::write(folder.path().join(std::ffi::OsStr::from_bytes(b"\xff.md")), "").is_ok();

    let snapshot = Workspace::open(folder.path()).unwrap().snapshot();
    assert_eq!(snapshot.files(), ["a.md"]);
    let mut expected = vec![("socket.md".into(), SkipReason::Unreadable)];
    expected.extend(has_odd_name.then(|| ("\u{fffd}.md".into(), SkipReason::InvalidName)));
    assert_eq!(gaps(&snapshot), expected);
    for path in ["secret.md", "out/secret.md"] {
        assert!(matches!(snapshot.read(path), Err(Error::Excluded(_))));
    }

    std::fs::remove_file(folder.path().join("a.md")).unwrap();
    symlink(outside.path().join("secret.md"), folder.path().join("a.md")).unwrap();
    assert!(snapshot.read("a.md").is_err(), "a file that became a link is not followed");
}

#[test]
fn the_ignore_files_of_the_checkout_around_a_root_apply() {
    let found = |files: &[(&str, &str)]| {
        let inside = [("top/app/a.md", ""), ("top/app/.env", ""), ("top/app/key.pem", "")];
        let folder = crate::on_disk(files.iter().chain(&inside).copied());
        let files = DiskFiles::open(folder.path().join("top/app")).unwrap();
        let root = files.with_global_ignore_file(folder.path().join("global")).into();
        Workspace::builder().root(root).open().unwrap().snapshot().files()
    };
    let (checkout, both) = (("top/.git/HEAD", ""), ".env\n/app/*.pem");
    assert_eq!(found(&[checkout, ("top/.gitignore", both)]), ["a.md"]);
    assert_eq!(found(&[checkout, ("top/.git/info/exclude", both)]), ["a.md"]);
    assert_eq!(found(&[checkout, ("global", both)]), ["a.md"]);
    assert_eq!(found(&[checkout, ("global", both), ("top/.ignore", "!.env")]), ["a.md"]);
    assert_eq!(found(&[checkout, ("global", both), ("top/.gitignore", "!.env")]), [".env", "a.md"]);
    let worktree = [
        ("top/.git", "gitdir: ../main/.git/worktrees/top\n"),
        ("main/.git/worktrees/top/commondir", "../..\n"),
        ("main/.git/info/exclude", both),
    ];
    assert_eq!(found(&worktree), ["a.md"]);
    // The root itself was asked for, and a file above the checkout has no say.
    assert_eq!(
        found(&[checkout, ("top/.gitignore", "*\n.env"), (".gitignore", "*.pem")]),
        ["a.md", "key.pem"]
    );
}

#[test]
fn a_folder_whose_ignore_file_cannot_be_used_is_left_out() {
    let snapshot = crate::open(&[("a.md", ""), ("b/.gitignore", "\0.env"), ("b/.env", "")]);
    assert_eq!(snapshot.files(), ["a.md"]);
    assert_eq!(gaps(&snapshot), [("b/.gitignore".into(), SkipReason::Config)]);
}
