//! Which file of the base is which file of the head.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{EntryKind, Order, ReadError, SourceText, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};
use aeromd_symbols::SymbolGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::Shape;
use super::{Edit, FileChange, Status};

/// Past this many pairs, only files of one name are tried for a move with edits.
const MOST_COMPARISONS: usize = 100_000;

/// A changed file, before and after. A version that is not there has an empty shape.
#[derive(Clone, Debug)]
pub(crate) struct Revised {
    pub(crate) change: FileChange,
    pub(crate) before: Shape,
    pub(crate) after: Shape,
}

impl Revised {
    /// The lines of the head that the base does not have, with their numbers from zero.
    pub(crate) fn new_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        only_in(&self.after.text, &self.before.text)
    }

    pub(crate) fn lost_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        only_in(&self.before.text, &self.after.text)
    }
}

fn only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
    let known = lines(other);
    (0..)
        .zip(text.lines().map(str::trim))
        .filter(move |(_, line)| !line.is_empty() && !known.contains(line))
}

fn lines(text: &str) -> FxHashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn is_file(snapshot: &Snapshot, path: &WorkspacePath) -> bool {
    let is_discovered = matches!(snapshot.facts(path), Ok(_) | Err(Error::NotANode(_)));
    is_discovered && snapshot.sources().kind(path) == Some(EntryKind::File)
}

/// Whether a file differs. That is not known of one that cannot be read as text.
pub(crate) fn differs(base: &Snapshot, head: &Snapshot, path: &WorkspacePath) -> Option<bool> {
    if let Some((before, after)) = base.version(path).zip(head.version(path)) {
        return Some(before != after);
    }
    match (is_file(base, path), is_file(head, path)) {
        (true, true) => {
            // A past revision holds a binary file as an empty text.
            let (before, after) = base.read(path).ok().zip(head.read(path).ok())?;
            Some(before.version() != after.version()).filter(|&it| it || !after.as_str().is_empty())
        }
        (before, after) => Some(before != after),
    }
}

/// Pairs the two versions of each of `paths`, and reads their shapes.
pub(crate) fn files(
    [base, head]: [&SymbolGraph; 2],
    paths: &BTreeSet<WorkspacePath>,
    renamed: &BTreeMap<WorkspacePath, WorkspacePath>,
    task: &Task,
) -> Result<Vec<Revised>, Error> {
    let paths = Vec::from_iter(paths);
    let shapes = head.snapshot().threads().run(task, "diff", &paths, |&path| {
        [base, head].map(|graph| {
            let text = match graph.snapshot().read(path) {
                Err(stale @ Error::Read { source: ReadError::Stale, .. }) => return Err(stale),
                // Any other file that cannot be read is a gap in the coverage.
                text => text.map(SourceText::into_string).unwrap_or_default(),
            };
            Ok(is_file(graph.snapshot(), path).then(|| Shape::of(graph, path, text, task)))
        })
    })?;
    task.check()?;

    let (mut revised, mut gone, mut new) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (path, [before, after]) in paths.into_iter().zip(shapes) {
        match [before?, after?] {
            [Some(before), Some(after)] => {
                let edit = before.edit(&after).or(Some(Edit::Body));
                revised.push(Revised {
                    change: change(path, Status::Modified, edit),
                    before,
                    after,
                });
            }
            [Some(before), None] => _ = gone.insert(path, before),
            [None, Some(after)] => _ = new.insert(path, after),
            [None, None] => {}
        }
    }
    for (from, to) in moves(&gone, &new, renamed) {
        let Some((before, after)) = gone.remove(from).zip(new.remove(to)) else { continue };
        let moved = change(to, Status::Moved, before.edit(&after));
        let change = FileChange { previous_path: Some(from.clone()), ..moved };
        revised.push(Revised { change, before, after });
    }
    revised.extend(gone.into_iter().map(|(path, before)| Revised {
        change: change(path, Status::Removed, None),
        before,
        after: Shape::default(),
    }));
    revised.extend(new.into_iter().map(|(path, after)| Revised {
        change: change(path, Status::Added, None),
        before: Shape::default(),
        after,
    }));
    revised.order_by(|a, b| a.change.path.cmp(&b.change.path));
    Ok(revised)
}

fn change(path: &WorkspacePath, status: Status, edit: Option<Edit>) -> FileChange {
    FileChange { path: path.clone(), previous_path: None, status, edit }
}

type Side<'a> = BTreeMap<&'a WorkspacePath, Shape>;

/// The moves that Git saw, then those of equal texts, then those that keep half of their lines.
fn moves<'a>(
    gone: &Side<'a>,
    new: &Side<'a>,
    renamed: &BTreeMap<WorkspacePath, WorkspacePath>,
) -> Vec<(&'a WorkspacePath, &'a WorkspacePath)> {
    let seen = |from: &'a WorkspacePath| Some((from, *new.get_key_value(renamed.get(from)?)?.0));
    let mut moves: BTreeMap<_, _> = gone.keys().copied().filter_map(seen).collect();
    let mut taken: BTreeSet<_> = moves.values().copied().collect();

    let is_small = (gone.len() - moves.len()).saturating_mul(new.len().saturating_sub(taken.len()))
        <= MOST_COMPARISONS;
    let (mut by_text, mut by_name) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    let group = |path: &'a WorkspacePath| if is_small { "" } else { path.name() };
    for (&path, shape) in
        new.iter().filter(|(path, it)| !taken.contains(*path) && !it.text.is_empty())
    {
        by_text.entry(&*shape.text).or_default().push(path);
        by_name.entry(group(path)).or_default().push((path, lines(&shape.text)));
    }
    for (&from, shape) in gone.iter().rev() {
        let twins = by_text.get_mut(&*shape.text).filter(|_| !moves.contains_key(from));
        if let Some(to) = twins.and_then(Vec::pop) {
            moves.insert(from, to);
            taken.insert(to);
        }
    }
    let mut comparisons = 0;
    for (&from, shape) in gone {
        let Some(choices) = by_name.get(group(from)).filter(|_| !moves.contains_key(from)) else {
            continue;
        };
        comparisons += choices.len();
        if comparisons > MOST_COMPARISONS {
            break;
        }
        let own = lines(&shape.text);
        let likeness = choices.iter().filter(|(to, _)| !taken.contains(to)).map(|(to, other)| {
            (200 * own.intersection(other).count() / (own.len() + other.len()).max(1), *to)
        });
        if let Some((_, to)) = likeness.max().filter(|&(percent, _)| percent >= 50) {
            moves.insert(from, to);
            taken.insert(to);
        }
    }
    moves.into_iter().collect()
}
