//! Whole workspaces before and after an edit, from `edits.json`.

use std::collections::BTreeMap;

use aeromd_core::{Position, Task};
use aeromd_edit::{Heading, Include, plan_heading_rename, plan_rename};
use aeromd_graph::Workspace;
use aeromd_symbols::Subject;
use serde::Deserialize;

use crate::{after, plan_move, text};

#[derive(Deserialize)]
struct Case {
    name: String,
    files: BTreeMap<String, String>,
    edit: Edit,
    /// The new text of each file that changes, or none if it goes.
    after: BTreeMap<String, Option<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Edit {
    Move(String, String),
    Rename(String, Position, String),
}

#[test]
fn each_edit_gives_its_workspace_however_the_files_were_saved() {
    let cases: Vec<Case> = serde_json::from_str(include_str!("edits.json")).unwrap();
    for (case, (mark, line_end)) in
        cases.iter().flat_map(|it| [(it, ("", "\n")), (it, ("\u{feff}", "\r\n"))])
    {
        let files = case
            .files
            .iter()
            .map(|(path, text)| (path.clone(), format!("{mark}{}", text.replace('\n', line_end))));
        let (snapshot, task) = (Workspace::from_files(files).unwrap().snapshot(), Task::default());
        let preview = match &case.edit {
            Edit::Move(from, to) => plan_move(&snapshot, from, to, &task),
            Edit::Rename(path, position, name) => {
                let (graph, path) = ((&snapshot).into(), snapshot.path(path).unwrap());
                let anchors = snapshot.facts(&path).unwrap().anchors().all();
                match anchors.iter().find(|it| it.range().touches(*position)) {
                    Some(anchor) => {
                        let heading = Heading::new(&snapshot, &path, anchor.range()).unwrap();
                        plan_heading_rename(&graph, &heading, name, &task)
                    }
                    None => plan_rename(
                        &graph,
                        Subject::At(&path, *position),
                        name,
                        &Include::None,
                        &task,
                    ),
                }
            }
        };
        let preview = preview.unwrap_or_else(|error| panic!("{}: {error}", case.name));
        assert_eq!(preview.concerns, [], "{}", case.name);

        let mut expected: BTreeMap<_, _> =
            case.files.iter().map(|(path, text)| (path, Some(text))).collect();
        expected.extend(case.after.iter().map(|(path, text)| (path, text.as_ref())));
        let expected = expected
            .into_iter()
            .filter_map(|(path, text)| Some((path.clone(), text?.replace('\n', line_end))));
        let edited = after(&snapshot, &preview);
        let found =
            edited.files().into_iter().map(|it| (it.to_string(), text(&edited, it.as_str())));
        assert_eq!(BTreeMap::from_iter(found), BTreeMap::from_iter(expected), "{}", case.name);
    }
}
