use std::io;

use aeromd_core::{Content, EntryKind, Files, FolderEntry, MemoryFiles, Root, SkipReason};
use aeromd_graph::{CheckOptions, Snapshot, Workspace};

use crate::{edges, open};

fn with_source(name: &str, bytes: impl Into<Vec<u8>>) -> Snapshot {
    let targets = ["t.md", "t.py", "t.ts"].map(|name| (name, Vec::new()));
    Workspace::from_files(targets.into_iter().chain([(name, bytes.into())])).unwrap().snapshot()
}

fn reasons(snapshot: &Snapshot) -> Vec<SkipReason> {
    snapshot.coverage().skipped().map(|it| it.reason).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_references() {
    for (name, text) in [
        ("é s.md", "---\nup: \"[[t]]\"\n---\n# É😀\n```\n[[no]]\n```\nsee [t](t.md) [[#É😀]]\n"),
        ("s.py", "# é\nfrom t import (\n  a,\n)\nimport \\\n  t\n"),
        ("s.ts", "// é\nimport {\n  a,\n} from './t'\n"),
    ] {
        let references = |bytes: Vec<u8>| with_source(name, bytes).references(name).unwrap();
        let clean = references(text.into());
        assert!(!clean.items.is_empty() && clean.coverage.is_complete());
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(references(text.replace('\n', "\r").into()), clean);
        assert_eq!(references(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
        assert_eq!(references(marked.encode_utf16().flat_map(u16::to_be_bytes).collect()), clean);
        assert_eq!(references(marked.into()), clean);
    }
}

#[test]
fn a_damaged_file_is_named_and_keeps_what_can_be_read() {
    let padded = |length: usize| format!("[[t]]{}", " ".repeat(length - 5)).into_bytes();
    for (name, bytes, expected, edge_count) in [
        ("s.md", padded(1 << 20), None, 1),
        ("s.md", padded((1 << 20) + 1), Some(SkipReason::TooLarge), 0),
        ("s.md", b"[[t]]\0".into(), Some(SkipReason::Binary), 0),
        ("s.md", b"caf\xe9 [[t]]".into(), Some(SkipReason::Encoding), 1),
        ("s.md", b"---\na: b: c\n---\n[[t]]".into(), Some(SkipReason::Frontmatter), 1),
        ("s.py", b"x = '''\nimport t".into(), Some(SkipReason::Syntax), 1),
        ("s.ts", b"import { a,\nimport './t'".into(), Some(SkipReason::Syntax), 1),
    ] {
        let snapshot = with_source(name, bytes);
        assert_eq!(
            (reasons(&snapshot), edges(&snapshot).len()),
            (Vec::from_iter(expected), edge_count)
        );
        assert!(snapshot.graph().nodes.iter().any(|node| node.id == name));
        assert_eq!(
            snapshot.check(&CheckOptions::default().strict(true)).passed,
            expected.is_none()
        );
    }
}

#[test]
fn a_broken_tsconfig_is_named_once() {
    let snapshot =
        open(&[("tsconfig.json", "{\n\"a\" 1}"), ("a.ts", "import 'x'"), ("b.ts", "import 'y'")]);
    let [gap] = &snapshot.coverage().analysis.skipped[..] else { panic!("expected one gap") };
    assert_eq!((gap.path.as_str(), gap.reason), ("tsconfig.json", SkipReason::Config));
    assert!(gap.message.contains("line 2"), "{gap}");
}

/// Refuses whatever has `locked` in its path.
struct Locked(MemoryFiles);

fn unlocked(path: &str) -> io::Result<&str> {
    if path.contains("locked") { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(path) }
}

impl Files for Locked {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        self.0.list(unlocked(folder)?)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.0.kind(path)
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        self.0.read(unlocked(file)?, limit)
    }
}

#[test]
fn unreadable_files_and_folders_are_named() {
    let files = MemoryFiles::from_iter([
        ("a.md", "[[locked.md#x]]"),
        ("locked.md", ""),
        ("locked/b.md", ""),
    ]);
    let snapshot =
        Workspace::builder().root(Root::new("", Locked(files))).open().unwrap().snapshot();
    let coverage = snapshot.coverage();
    assert_eq!(coverage.discovery.skipped[0].path, "locked");
    assert_eq!(coverage.analysis.skipped[0].path, "locked.md");
    assert_eq!(snapshot.problems("a.md").unwrap().items, [], "unread anchors are not missing");
}

#[test]
fn a_long_import_chain_does_not_overflow_the_stack() {
    const LENGTH: usize = 20_000;
    let files = (0..LENGTH).map(|n| (format!("m{n}.py"), format!("import m{}", (n + 1) % LENGTH)));
    let cycles = Workspace::from_files(files).unwrap().snapshot().cycles().items;
    assert_eq!(cycles[0].example.len(), LENGTH);
}
