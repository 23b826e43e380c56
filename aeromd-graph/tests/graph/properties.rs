use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Budgets, MemoryFiles, Root, Task, WorkspacePath};
use aeromd_graph::{
    Change, CheckOptions, CheckReport, Config, Delta, Edge, Evidence, Graph, Snapshot, Workspace,
};
use proptest::prelude::*;
use proptest::sample::select;

type Tree = BTreeMap<String, String>;

// Few names, so that files often meet, shadow and configure one another. Some
// are numbered, as people number them, and differ in one bit.
const FOLDERS: &[&str] =
    &["p", "q", "src", "dist", "p/q", "p/src", "p/dist", "src/p", "P", "ch1", "ch2", "ch3"];
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a.md", "A.md", "p.md", "README.md", "a.py", "a.pyi", "p.py", "__init__.py", "setup.py",
    "pyproject.toml", "a.ts", "a.js", "index.ts", "package.json", "tsconfig.json", "base.json",
    ".gitignore", "a.png", "lib.rs", "mod.rs", "p.rs", "q.rs", "Cargo.toml", "ch1.md", "ch2.md",
    "aeromd.toml", "a.rb", "a.vue", "mkdocs.yml", "book.toml", "SUMMARY.md", "conf.py", "a.rst", "hugo.toml",
    "docusaurus.config.js", "vite.config.js", "_config.yml", ".obsidian/app.json",
];

fn texts(name: &str) -> &'static [&'static str] {
    match (name, name.rsplit('.').next().unwrap()) {
        (".gitignore", _) => &["", "q", "*.md", "!a.md", "/src/\n__init__.py", "*.json"],
        ("package.json", _) => &[
            r#"{"workspaces": ["*", "p/*"]}"#,
            r#"{"name": "lib", "main": "dist/a.js"}"#,
            r##"{"name": "lib", "exports": "./a.js", "imports": {"#a": "./src/a.js"}}"##,
            "{",
        ],
        ("aeromd.toml", _) => &[
            "",
            "exclude = ['p/q', '*.ts']",
            "severity.missing = 'off'",
            "[[site]]\nroot = 'p'\ngenerator = 'vitepress'",
            "[[site]]\nroot = 'src'\ngenerator = 'none'",
            "source-roots = ['q']",
        ],
        ("mkdocs.yml", _) => {
            &["docs_dir: p\nnav: \n- a.md", "docs_dir: .\nmarkdown_extensions: [snippets]", "["]
        }
        ("book.toml", _) => &["", "book.src = '.'"],
        ("hugo.toml", _) => &["contentDir = 'p'"],
        ("conf.py", _) => &["html_theme = 1", "root_doc = 'autosectionlabel'"],
        ("docusaurus.config.js", _) => {
            &["export default { presets: [['classic', { docs: { path: 'p' } }]] }"]
        }
        ("vite.config.js", _) => &["", "export default { resolve: { alias: { '~': './q' } } }"],
        (_, "rst") => {
            &[".. _one:\n\n:doc:`p/a`", "Two\n===\n:ref:`one` :ref:`two`\n\n.. include:: ../a.rst"]
        }
        (_, "vue") => &["<script>import './a'; import '../a.vue'</script>"],
        ("Cargo.toml", _) => &["[package]\nname = 'one'", "[dependencies]\none.path = 'p'", "["],
        (_, "rs") => &[
            "",
            "mod p; mod q; use one::q::A;",
            "mod q; use crate::p::q::A; use super::p;",
            "#[path = \"src/q.rs\"] mod p; mod src { mod p; }",
        ],
        (_, "json") => &[
            r#"{"extends": "./base.json"}"#,
            r#"{"extends": "../base", "references": [{"path": "./p"}]}"#,
            r#"{"compilerOptions": {"baseUrl": "."}}"#,
            r#"{"compilerOptions": {"paths": {"~/*": ["./src/*", "./q/*"]}}, "include": ["src"]}"#,
        ],
        (_, "md") => &[
            "# One\n[[a]] [[p]] [[q/a#One]] ![[a.png]]",
            "# Two\n[x](../a.md#one) [y](p/) [z](/q/a) [w](dist/a.md) `a.py` `src/a.ts`",
            "---\nslug: /q\n---\n# Café\n[a](/a/#cafe) [q](/docs/q) [p](../p.html) [l](a.py#L2) %% [[p]] %%",
            "{{#include a.md}}\n--8<-- \"p/a.md\"\n[x](#two) [y](p.md#one) [z][undefined]",
            "---\n: [\n---\n[[README#Two]] [q](q)",
        ],
        (_, "py" | "pyi") => {
            &["", "import a, p.a, q\nfrom p import q", "from . import a, q\nfrom ..p import a\n("]
        }
        (_, "ts" | "js") => &[
            "",
            "import './a'; import './p'; import '..'; import.meta.glob('./p/*.ts')",
            "import '~/a'; import 'lib'; import 'p/a'; import '#a'",
        ],
        _ => &[""],
    }
}

fn file() -> impl Strategy<Value = (String, String)> {
    (proptest::option::weighted(0.7, select(FOLDERS)), select(NAMES)).prop_flat_map(
        |(folder, name)| {
            let path = folder.map_or(name.into(), |folder| format!("{folder}/{name}"));
            select(texts(name)).prop_map(move |text| (path.clone(), text.to_owned()))
        },
    )
}

fn tree() -> impl Strategy<Value = Tree> {
    proptest::collection::vec(file(), 0..30).prop_map(Tree::from_iter)
}

#[derive(Clone, Debug)]
enum Step {
    Write(String, String),
    Delete(String),
    Rename(String, String),
}

fn step() -> impl Strategy<Value = Step> {
    let path = || file().prop_map(|(path, _)| path);
    let folder = || select(FOLDERS).prop_map(String::from);
    prop_oneof![
        6 => file().prop_map(|(path, text)| Step::Write(path, text)),
        4 => path().prop_map(Step::Delete),
        1 => folder().prop_map(Step::Delete),
        3 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => (folder(), folder()).prop_map(|(from, to)| Step::Rename(from, to)),
    ]
}

impl Step {
    /// Carries the step out on a plain map, and returns the paths that it names.
    fn on(&self, tree: &mut Tree) -> Vec<&str> {
        let mut take = |at: &str| -> Vec<_> {
            tree.extract_if(.., |path, _| path == at || path.starts_with(&format!("{at}/")))
                .collect()
        };
        match self {
            Self::Write(path, text) => drop(tree.insert(path.clone(), text.clone())),
            Self::Delete(path) => drop(take(path)),
            Self::Rename(from, to) => {
                let moved = take(from);
                if !moved.is_empty() {
                    take(to);
                }
                tree.extend(
                    moved.into_iter().map(|(path, text)| (path.replacen(from, to, 1), text)),
                );
            }
        }
        match self {
            Self::Write(path, _) | Self::Delete(path) => vec![path],
            Self::Rename(from, to) => vec![from, to],
        }
    }

    /// No file system allows this, so to the workspace it means that the move is already made.
    fn overwrites_a_folder(&self, tree: &Tree) -> bool {
        matches!(self, Self::Rename(_, to) if tree.keys().any(|it| it.starts_with(&format!("{to}/"))))
    }

    fn change(&self) -> Change {
        match self {
            Self::Write(path, text) => Change::write(path, text.as_str()),
            Self::Delete(path) => Change::delete(path),
            Self::Rename(from, to) => Change::rename(from, to),
        }
    }
}

fn budgets() -> impl Strategy<Value = Budgets> {
    let tight = (3..25_usize, 2..10_usize, 10..40_usize).prop_map(|limits| {
        let mut budgets = Budgets::default();
        (budgets.files, budgets.folders, budgets.entries) = limits;
        budgets
    });
    prop_oneof![3 => Just(Budgets::default()), 1 => tight]
}

/// So few bits that most questions collide, or all of them.
fn hash_bits() -> impl Strategy<Value = u32> {
    select(&[64, 64, 5, 2][..])
}

fn build(files: MemoryFiles, budgets: Budgets, hash_bits: u32) -> Workspace {
    let builder = Workspace::builder().root(Root::new("p", files)).hash_bits(hash_bits);
    builder.budgets(budgets).open().unwrap()
}

/// All that can be observed of a snapshot.
fn observe(snapshot: &Snapshot) -> (Graph, CheckReport, Vec<[Vec<Evidence>; 2]>) {
    let evidence =
        |path| [snapshot.references(path), snapshot.backlinks(path)].map(|it| it.unwrap().items);
    (
        snapshot.graph(),
        snapshot.check(&CheckOptions::default()),
        snapshot.files().iter().map(evidence).collect(),
    )
}

/// A view that applies `delta` to `before` must end at `after`.
fn assert_delta_leads(before: &Snapshot, delta: &Delta, after: &Snapshot) {
    let Graph { mut nodes, mut edges, .. } = before.graph();
    nodes.retain(|node| !delta.removed_nodes.contains(&node.id));
    nodes.extend(delta.added_nodes.clone());
    nodes.sort_by(|a, b| a.id.cmp(&b.id));
    let ends = |edge: &Edge| (edge.source.clone(), edge.target.clone());
    edges.retain(|edge| {
        !delta.removed_edges.iter().chain(&delta.changed_edges).any(|it| ends(it) == ends(edge))
    });
    edges.extend(delta.added_edges.iter().chain(&delta.changed_edges).cloned());
    edges.sort_by_key(ends);
    assert_eq!((nodes, edges), (after.graph().nodes, after.graph().edges));

    let problems = |snapshot: &Snapshot, path: &WorkspacePath| -> Vec<_> {
        let problems = snapshot.problems(path).into_iter().flat_map(|found| found.items);
        problems
            .map(|it| (it.range, it.code, it.message.split(';').next().unwrap().to_owned()))
            .collect()
    };
    let paths: BTreeSet<_> = before.files().into_iter().chain(after.files()).collect();
    for path in paths.iter().filter(|path| problems(before, path) != problems(after, path)) {
        assert!(
            delta.problems_changed.contains(path),
            "the problems of {path} changed unannounced"
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn unsaved_changes_equal_a_fresh_build(
        mut tree in tree(), steps in proptest::collection::vec(step(), 1..12), budgets in budgets(),
        bits in hash_bits(),
    ) {
        let mut workspace = build(MemoryFiles::from_iter(tree.clone()), budgets, bits);
        let original = observe(&workspace.snapshot());
        for step in steps {
            if step.overwrites_a_folder(&tree) {
                continue;
            }
            let before = workspace.snapshot();
            let Ok(delta) = workspace.apply(step.change()) else { continue };
            step.on(&mut tree);
            prop_assume!(has_valid_config(&tree));
            let fresh = build(MemoryFiles::from_iter(tree.clone()), budgets, 64).snapshot();
            prop_assert_eq!(observe(&workspace.snapshot()), observe(&fresh));
            assert_delta_leads(&before, &delta, &fresh);
        }
        workspace.apply(Change::discard("")).unwrap();
        prop_assert_eq!(observe(&workspace.snapshot()), original);
    }

    #[test]
    fn reloaded_changes_equal_a_fresh_build(
        mut tree in tree(),
        batches in proptest::collection::vec(proptest::collection::vec(step(), 1..4), 1..6),
        budgets in budgets(),
        bits in hash_bits(),
    ) {
        let files = MemoryFiles::from_iter(tree.clone());
        let mut workspace = build(files.clone(), budgets, bits);
        for batch in batches {
            tree.keys().for_each(|path| drop(files.remove(path)));
            let touched: Vec<_> = batch.iter().flat_map(|step| step.on(&mut tree)).collect();
            prop_assume!(has_valid_config(&tree));
            tree.iter().for_each(|(path, text)| files.insert(path, text.as_str()));

            let before = workspace.snapshot();
            let delta = workspace.apply_all(touched.into_iter().map(Change::reload), &Task::default());
            let fresh = build(files.clone(), budgets, 64).snapshot();
            prop_assert_eq!(observe(&workspace.snapshot()), observe(&fresh));
            assert_delta_leads(&before, &delta.unwrap(), &fresh);
        }
    }

    #[test]
    fn disk_equals_memory_whatever_the_threads(mut tree in tree(), copies in 0..4) {
        // Some disks cannot tell `a.md` from `A.md`.
        tree.retain(|path, _| !path.contains("A.md") && !path.starts_with('P'));
        let copy = |n| tree.iter().map(move |(path, text)| (format!("copy{n}/{path}"), text.clone()));
        let tree: Tree = (0..copies).flat_map(copy).chain(tree.clone()).collect();
        let folder = crate::on_disk(&tree);
        let on_disk = Workspace::builder().folder(folder.path()).unwrap().threads(4).open().unwrap();
        let in_memory = Workspace::builder().root(Root::new("", MemoryFiles::from_iter(tree))).threads(1);
        prop_assert_eq!(observe(&on_disk.snapshot()), observe(&in_memory.open().unwrap().snapshot()));
    }

    #[test]
    fn a_link_written_from_one_file_to_another_resolves_to_it(
        [source, target] in [document_path(), document_path()], others in tree(),
    ) {
        let id = |path: &str| WorkspacePath::parse(path, 1).unwrap();
        let relative = format!("./{}", id(&target).relative_to(&id(&source).parent().unwrap()).unwrap());
        let encoded: String = relative.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let text = format!("[a]({encoded}) [b](<{}>) [[{relative}]] [[/{target}]]", relative.replace('%', "%25"));

        let mut tree = others;
        tree.retain(|path, _| [".md", ".py", ".ts", ".rs", ".png"].iter().any(|it| path.ends_with(it)) && !path.ends_with("conf.py"));
        tree.extend([(target.clone(), String::new()), (source.clone(), text)]);
        let snapshot = Workspace::from_files(tree).unwrap().snapshot();
        let references = snapshot.references(&source).unwrap().items;
        let targets: Vec<_> = references.iter().map(|it| it.resolution.target().cloned()).collect();
        prop_assert_eq!(targets, vec![Some(id(&target)); 4]);
        prop_assert_eq!(snapshot.problems(&source).unwrap().items, []);
    }

    #[test]
    fn no_reference_or_path_leaves_the_root(path in r"(\.\.|\.|/|/|\\|%2e|%2f|in|secret|\.md|é|0:|\x00){1,8}") {
        let texts = [
            ("in/a.md", format!("[x](<{path}>) [[{path}]] `{path}` <a href='{path}'>")),
            ("in/a.ts", format!("import '{path}'")),
            ("in/tsconfig.json", serde_json::json!({"extends": path}).to_string()),
            ("secret.md", "TOP SECRET".into()),
            ("secret", "TOP SECRET".into()),
        ];
        let folder = crate::on_disk(texts);
        let mut workspace = Workspace::open(folder.path().join("in")).unwrap();
        for change in [Change::reload(&path), Change::rename(&path, "moved.md")] {
            workspace.apply(change).ok();
        }
        let snapshot = workspace.snapshot();
        for file in snapshot.files().iter().map(WorkspacePath::as_str).chain([&*path]) {
            prop_assert!(!snapshot.read(file).is_ok_and(|text| text.as_str().contains("TOP")));
        }
        prop_assert!(!edges_mention(&snapshot, "secret"));
    }
}

/// A live workspace keeps its last good configuration, which a fresh one cannot know.
fn has_valid_config(tree: &Tree) -> bool {
    tree.get(Config::FILE).is_none_or(|text| text.parse::<Config>().is_ok())
}

fn document_path() -> impl Strategy<Value = String> {
    "([pqP é%(&.]{0,2}[pq]/){0,3}[aA é%(&]{0,3}a\\.md"
}

fn edges_mention(snapshot: &Snapshot, name: &str) -> bool {
    crate::edges(snapshot).iter().any(|edge| edge.contains(name))
}
