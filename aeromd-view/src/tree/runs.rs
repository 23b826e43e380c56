//! Cuts a crowded folder into runs of names.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Draft;
use crate::{NodeKind, View};
use aeromd_graph::caseless;

/// This many names can be read on one screen.
const RUN: usize = 120;
/// More names than this are worth one drawing only if edges give it a shape.
const LONGEST_LIST: usize = 300;

pub(super) struct Crowding<'a> {
    max_children: usize,
    /// For each folder's id, how many edges join its own files.
    inner_edges: FxHashMap<&'a str, usize>,
}

impl<'a> Crowding<'a> {
    pub(super) fn new(view: &'a View, max_children: usize) -> Self {
        let (mut inner_edges, mut degrees) = (FxHashMap::default(), FxHashMap::default());
        let inner = || view.edges().iter().filter(|it| folder(&it.source) == folder(&it.target));
        for end in inner().flat_map(|edge| [&edge.source, &edge.target]) {
            *degrees.entry(end).or_insert(0) += 1;
        }
        // A table of contents is joined to every file, which gives them no shape.
        for edge in inner().filter(|it| degrees[&it.source].max(degrees[&it.target]) < LONGEST_LIST)
        {
            *inner_edges.entry(folder(&edge.source)).or_default() += 1;
        }
        // With fewer, a run could hold a single name, and the cutting would never end.
        Self { max_children: max_children.max(4), inner_edges }
    }

    /// Replaces the children of a crowded folder with runs, or with runs of runs.
    pub(super) fn relieve(&self, draft: &mut Draft) {
        let count = draft.children.len();
        let edges = draft.children.last().and_then(|it| self.inner_edges.get(folder(&it.id)));
        let is_list = count > LONGEST_LIST && edges.is_none_or(|&edges| edges < count / 2);
        if count <= self.max_children && !is_list {
            return;
        }
        draft.children.sort_by_cached_key(|child| caseless(&child.label));
        let (longest, mut prefix) = (RUN.min(self.max_children), draft.id.to_string());
        while draft.children.len() > longest {
            prefix.push('/');
            draft.children = cut(std::mem::take(&mut draft.children), longest, &prefix);
        }
    }
}

fn folder(id: &str) -> &str {
    id.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A run ends where two names have least in common, so that a new file seldom moves an old one.
fn cut(children: Vec<Draft>, longest: usize, prefix: &str) -> Vec<Draft> {
    let names: Vec<_> = children.iter().map(|it| caseless(first_name(it))).collect();
    let shared = |at: usize| {
        let before = at.checked_sub(1).and_then(|before| names.get(before));
        let common = |(a, b): (&String, &String)| {
            a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
        };
        before.zip(names.get(at)).map_or(0, common)
    };
    let (mut rest, mut runs, mut start) = (children.into_iter(), Vec::new(), 0);
    while start < names.len() {
        let ends =
            (start + longest / 2..=start + longest).filter(|_| start + longest < names.len());
        let end = ends.min_by_key(|&end| (shared(end), xxh3_64(names[end].as_bytes())));
        let end = end.unwrap_or(names.len());
        let children: Vec<_> = rest.by_ref().take(end - start).collect();
        // As on the spine of a dictionary, each end has just enough letters.
        let letters = |at, other| shared(if at % names.len() == 0 { other } else { at }) + 1;
        let first = beginning(first_name(&children[0]), letters(start, end));
        let last = beginning(last_name(&children[end - start - 1]), letters(end, start));
        runs.push(Draft {
            id: format!("{prefix}{}", first_name(&children[0])).into(),
            label: if first == last { first } else { format!("{first} – {last}") }.into(),
            kind: NodeKind::Folder,
            is_run: true,
            children,
        });
        start = end;
    }
    runs
}

fn first_name(draft: &Draft) -> &str {
    draft.children.first().filter(|_| draft.is_run).map_or(&draft.label, first_name)
}

fn last_name(draft: &Draft) -> &str {
    draft.children.last().filter(|_| draft.is_run).map_or(&draft.label, last_name)
}

fn beginning(name: &str, letters: usize) -> String {
    name.chars().take(letters).collect()
}
