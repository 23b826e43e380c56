//! What the page is told. `viewer/model.js` has the same types.
//!
//! A node is a number: the parts of the tree count from zero, and the symbols go on from there.
//! Lines count from one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::{Arrangement, Guide, NestedLayout, NodeKind};
use aeromd_core::WorkspacePath;
use aeromd_graph::{FileCategory, ProblemCode, Severity};
use serde::Serialize;

use super::change::Change;
use super::dead::Dead;
use super::options::{History, Links, WorkItem};
use super::symbols::Symbol;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data<'a> {
    /// What the page lacks, and why.
    pub(super) notes: Vec<String>,
    pub(super) start: Start<'a>,
    pub(super) links: Option<&'a Links>,
    pub(super) kinds: Vec<Kind>,
    pub(super) parts: Vec<Part>,
    pub(super) layouts: BTreeMap<String, Layout<'a>>,
    pub(super) edges: Vec<Edge>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) uses: Vec<Edge>,
    /// Lists of the places, each a file and a line, that use a name with no known meaning.
    pub(super) doubts: Vec<Vec<(usize, u32)>>,
    /// A file, the one that it takes a name from, and the barrel between them.
    pub(super) indirect: Vec<[usize; 3]>,
    pub(super) dead: Dead,
    /// For each file, the text of the lines that make its edges and problems.
    pub(super) quotes: BTreeMap<usize, BTreeMap<u32, String>>,
    pub(super) problems: Vec<Problem>,
    pub(super) cycles: Vec<Cycle>,
    /// Files, each with how many others use it.
    pub(super) most_used: Vec<(usize, usize)>,
    pub(super) history: &'a History,
    pub(super) change: Option<Change>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Start<'a> {
    pub(super) layout: Arrangement,
    pub(super) active: Option<&'a WorkspacePath>,
    pub(super) is_served: bool,
    pub(super) is_mounted: bool,
}

#[derive(Serialize)]
pub(super) struct Kind {
    name: NodeKind,
    title: &'static str,
    color: &'static str,
}

impl From<NodeKind> for Kind {
    fn from(name: NodeKind) -> Self {
        Self { name, title: name.title(), color: name.color() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Part {
    id: Arc<str>,
    label: Arc<str>,
    kind: NodeKind,
    parent: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_test: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<FileCategory>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_run: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) work: Option<WorkItem>,
}

impl From<&crate::Part> for Part {
    fn from(part: &crate::Part) -> Self {
        let &crate::Part { kind, parent, is_test, aside, is_run, .. } = part;
        let (id, label) = (part.id.clone(), part.label.clone());
        Self { id, label, kind, parent, is_test, aside, is_run, work: None }
    }
}

#[derive(Serialize)]
pub(super) struct Layout<'a> {
    /// For each part: the two coordinates of its centre, its width, its height and its scale.
    frames: Vec<[f32; 5]>,
    guides: BTreeMap<usize, &'a [Guide]>,
    /// The folders that start open.
    open: Vec<usize>,
}

impl<'a> From<&'a NestedLayout> for Layout<'a> {
    fn from(layout: &'a NestedLayout) -> Self {
        let frames = layout.frames().iter().map(|frame| {
            let [x, y, width, height] = [frame.at.x, frame.at.y, frame.size.x, frame.size.y];
            [x.round(), y.round(), width.round(), height.round(), frame.scale]
        });
        let guides = layout.guides().iter().map(Vec::as_slice).enumerate();
        let open = (0..layout.frames().len()).filter(|&part| layout.frames()[part].starts_open);
        Self {
            open: open.collect(),
            frames: frames.collect(),
            guides: guides.filter(|it| !it.1.is_empty()).collect(),
        }
    }
}

/// The source, the target, the names of its kinds, and the source's lines that make it.
#[derive(Serialize)]
pub(super) struct Edge(pub usize, pub usize, pub String, pub BTreeSet<u32>);

#[derive(Serialize)]
pub(super) struct Problem {
    /// It need not be a node.
    pub(super) path: WorkspacePath,
    pub(super) line: u32,
    pub(super) code: ProblemCode,
    pub(super) severity: Severity,
    pub(super) message: String,
    /// Where the reference that it is about leads.
    pub(super) target: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Cycle {
    pub(super) files: Vec<usize>,
    /// A shortest loop among them.
    pub(super) example: Vec<usize>,
}
