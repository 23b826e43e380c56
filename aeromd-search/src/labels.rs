//! Graph mode: files by their names, titles and paths.

use aeromd_core::{LineRange, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::AnchorKind;

use crate::relevance::fold;
use crate::{Hit, Mode, Passage, Query, Ranking};

pub(crate) fn search(snapshot: &Snapshot, query: &Query) -> Ranking {
    let wanted = fold(query.text.trim());
    let in_scope = snapshot.files().into_iter().filter(|path| query.scope.contains(path));
    let hits = in_scope.filter_map(|path| hit(snapshot, path, &wanted)).collect();
    Ranking::new(hits, query.max_results, Mode::Graph, "graph", snapshot.coverage())
}

/// Whether an unread file would be found, if its title is anywhere in its text.
pub(crate) fn could_fit(path: &WorkspacePath, text: &str, query: &Query) -> bool {
    let (path, text) = (fold(path.as_str()), fold(text));
    fold(&query.text).split_whitespace().all(|word| path.contains(word) || text.contains(word))
}

fn hit(snapshot: &Snapshot, id: WorkspacePath, wanted: &str) -> Option<Hit> {
    let anchors = snapshot.facts(&id).ok()?.anchors().all();
    let heading = anchors.iter().find(|anchor| anchor.kind() == AnchorKind::Heading(1));
    let (path, name) = (fold(id.as_str()), fold(id.name()));
    let title = fold(heading.map_or("", |heading| heading.text()));
    let labels = [name.rsplit_once('.').map_or(&*name, |(stem, _)| stem), &name, &title];

    let words = || wanted.split_whitespace();
    let in_labels = |word| labels.iter().any(|label| label.contains(word));
    let grade = if path == wanted || labels.contains(&wanted) {
        4.0
    } else if labels.iter().any(|label| label.starts_with(wanted)) {
        3.0
    } else if words().all(in_labels) {
        2.0
    } else {
        words().all(|word| in_labels(word) || path.contains(word)).then_some(1.0)?
    };
    // Within a grade, the less else the path says, the better.
    let score = grade + wanted.len() as f32 / (wanted.len() + path.len()) as f32;
    let passage = heading.map(|heading| {
        let line = heading.range().start.line + 1;
        Passage::new(LineRange { start_line: line, end_line: line }, Some(heading.text()))
    });
    Some(Hit::new(id, score / 5.0, passage))
}
