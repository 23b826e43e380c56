use std::collections::BTreeSet;

use aeromd_graph::{FileCategory, Workspace};
use aeromd_view::{Arrangement, Frame, NestedLayout, NodeKind, Tree, View, ViewNode};
use proptest::prelude::*;

fn tree_of(files: &[(String, String)], max_children: usize) -> Tree {
    let snapshot = Workspace::from_files(files.iter().cloned()).unwrap().snapshot();
    Tree::new(&snapshot, &View::from(&snapshot.graph()), max_children)
}

fn empty(paths: impl IntoIterator<Item = impl Into<String>>) -> Vec<(String, String)> {
    paths.into_iter().map(|path| (path.into(), String::new())).collect()
}

fn numbered(folder: &str, extension: &str, count: usize) -> Vec<(String, String)> {
    empty((0..count).map(|n| format!("{folder}/n{n}.{extension}")))
}

fn open_ids(tree: &Tree) -> Vec<&str> {
    tree.parts().iter().filter(|part| part.is_main).map(|part| &*part.id).collect()
}

/// Notes in a few folders, with names of many lengths, that link to one another.
fn any_vault() -> impl Strategy<Value = Vec<(String, String)>> {
    const FOLDERS: [&str; 6] = ["", "a/", "a/b/", "a/b/c/d/", "e/", "e/f/"];
    let name = |n: usize| format!("n{n}{}", "-long".repeat(n % 4));
    let note = (0..FOLDERS.len(), prop::collection::vec(0..70_usize, 0..4));
    prop::collection::vec(note, 0..70).prop_map(move |notes| {
        let file = |(n, (folder, links)): (usize, (usize, Vec<usize>))| {
            let text = links.iter().map(|&it| format!("[[{}]] ", name(it))).collect();
            (format!("{}{}.md", FOLDERS[folder], name(n)), text)
        };
        notes.into_iter().enumerate().map(file).collect()
    })
}

/// Each frame is within its folder's, and apart from its siblings'.
fn assert_tidy(tree: &Tree, layout: &NestedLayout) {
    const SLACK: f32 = 0.1;
    for (folder, part) in tree.parts().iter().enumerate() {
        let frames: Vec<Frame> = part.children.iter().map(|&it| layout.frames()[it]).collect();
        let own = layout.frames()[folder];
        for (rank, a) in frames.iter().enumerate() {
            let is_inside = (2.0 * a.at.x.abs() + a.size.x) * own.scale <= own.size.x + SLACK
                && (2.0 * a.at.y.abs() + a.size.y) * own.scale <= own.size.y + SLACK;
            assert!(a.scale > 0.0 && (is_inside || folder == 0), "{a:?} in {own:?}");
            for b in &frames[..rank] {
                let (apart, reach) = (a.at - b.at, (a.size + b.size) * 0.5);
                let is_apart = apart.x.abs() + SLACK >= reach.x || apart.y.abs() + SLACK >= reach.y;
                assert!(is_apart, "{a:?} and {b:?} in {}", part.id);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_file_is_in_the_tree_once_and_no_folder_is_crowded(files in any_vault(), most in 0..12_usize) {
        let tree = tree_of(&files, most);
        let leaves = tree.parts().iter().filter(|part| part.kind != NodeKind::Folder);
        let mut ids: Vec<_> = leaves.map(|part| &*part.id).collect();
        ids.sort_unstable();
        prop_assert_eq!(ids, Vec::from_iter(BTreeSet::from_iter(files.iter().map(|it| &*it.0))));
        prop_assert_eq!(tree.parts()[0].nodes, files.len());
        for (place, part) in tree.parts().iter().enumerate() {
            prop_assert_eq!(tree.position(&part.id), Some(place));
            prop_assert!(part.children.len() <= most.max(4));
            prop_assert!(part.children.iter().all(|&it| tree.parts()[it].parent == Some(place)));
        }
    }

    #[test]
    fn frames_nest_and_never_overlap(files in any_vault(), arrangement in prop::sample::select(Arrangement::ALL)) {
        let tree = tree_of(&files, 3000);
        let layout = NestedLayout::new(&tree, arrangement);
        assert_tidy(&tree, &layout);
        let whole = layout.frames()[0].size;
        let is_closed = layout.frames()[1..].iter().all(|frame| !frame.starts_open);
        prop_assert!(is_closed || (whole.x <= 1500.0 && whole.y <= 1100.0));
        prop_assert_eq!(&layout, &NestedLayout::new(&tree, arrangement));
        prop_assert_eq!(layout.frames().to_vec(), layout.updated(&tree).frames().to_vec());
        let fewer = tree_of(&files[..files.len() * 2 / 3], 3000);
        assert_tidy(&fewer, &layout.updated(&fewer));
        assert_tidy(&tree, &NestedLayout::new(&fewer, arrangement).updated(&tree));
    }
}

#[test]
fn a_change_moves_nothing_that_stays() {
    let mut files =
        [numbered("a", "md", 30), numbered("b/c", "py", 30), empty(["top.md"])].concat();
    files[0].1 = "[[n1]] [[n2]] [[top]]".into();
    let before = tree_of(&files, 3000);
    files.remove(5);
    files.extend(empty(["a/a rather long new name.md", "b/c/new.py", "d/new.md", "new.md"]));
    files[1].1 = "[[n7]]".into();
    let after = tree_of(&files, 3000);
    for &arrangement in Arrangement::ALL {
        let old = NestedLayout::new(&before, arrangement);
        let new = old.updated(&after);
        assert_tidy(&after, &new);
        for (part, frame) in before.parts().iter().zip(old.frames()) {
            let place = after.position(&part.id);
            assert!(place.is_none_or(|place| new.frames()[place] == *frame), "{}", part.id);
        }
    }
}

#[test]
fn a_first_drawing_opens_what_holds_the_code() {
    let parts = ["packages/client", "packages/server", "packages/web", "packages/cli"];
    let mut files: Vec<_> = parts.iter().flat_map(|folder| numbered(folder, "ts", 20)).collect();
    files.extend([numbered("tests", "ts", 40), numbered("docs", "md", 40)].concat());
    assert_eq!(open_ids(&tree_of(&files, 3000)), ["/", "packages/"]);
    assert_eq!(open_ids(&tree_of(&empty(["a/b.md", "c/d/e.py"]), 3000)), ["/", "a/", "c/d/"]);
}

#[test]
fn a_long_list_becomes_an_index_and_a_web_of_notes_does_not() {
    let names = ('a'..='z').flat_map(|first| (0..15).map(move |n| format!("{first}{n}")));
    let names: Vec<_> = names.collect();
    let tree = tree_of(&empty(names.iter().map(|name| format!("{name}.md"))), 3000);
    let runs: Vec<_> = tree.parts().iter().filter(|part| part.is_run).collect();
    assert!(runs.iter().all(|run| run.nodes % 15 == 0 && run.nodes <= 120), "{runs:?}");
    assert!(runs[0].label.starts_with("a – ") && runs[runs.len() - 1].label.ends_with('z'));

    let has_runs = |target: &dyn Fn(usize) -> usize| {
        let note = |n: usize| (format!("{}.md", names[n]), format!("[[{}]]", names[target(n)]));
        tree_of(&Vec::from_iter((0..names.len()).map(note)), 3000).parts()[1].is_run
    };
    assert_eq!((has_runs(&|_| 0), has_runs(&|n| n / 3)), (true, false));
}

#[test]
fn a_hierarchy_of_folders_follows_the_heavier_direction_of_a_cycle() {
    let mut files = empty(["core/b.md", "core/c.md"]);
    files.push(("core/a.md".into(), "[[x]]".into()));
    files.push(("web/x.md".into(), "[[a]] [[b]] [[c]]".into()));
    let tree = tree_of(&files, 3000);
    let layout = NestedLayout::new(&tree, Arrangement::Hierarchical);
    let x = |id| layout.frames()[tree.position(id).unwrap()].at.x;
    assert!(x("web/") < x("core/"));
}

#[test]
fn tests_generated_code_and_work_are_told_apart() {
    let snapshot = crate::open(&[
        ("a.go", "// Code generated by a tool. DO NOT EDIT.\npackage a"),
        ("a_test.go", "package a"),
        ("fixtures/b.md", ""),
    ]);
    let issue = ViewNode::new("acme/shop#1", NodeKind::Issue, "#1 Tax", "");
    let tree = Tree::new(&snapshot, &View::from(&snapshot.graph()).extended([issue], []), 3000);
    let facts = tree.parts()[1..].iter().map(|part| (&*part.id, part.is_test, part.aside));
    assert_eq!(
        Vec::from_iter(facts),
        [
            ("fixtures/", false, None),
            ("fixtures/b.md", false, Some(FileCategory::Fixture)),
            ("/work/", false, None),
            ("acme/shop#1", false, None),
            ("a.go", false, Some(FileCategory::Generated)),
            ("a_test.go", true, None),
        ]
    );
}
