//! Lays out each folder by itself, within its own frame.

mod arrange;
mod block;
mod keep;

use std::sync::Arc;

use block::Cell;
use rustc_hash::FxHashMap;

use super::{Arrangement, Guide, Point};
use crate::{NodeKind, Part, Tree};

/// Between a folder's frame and what it holds.
const PADDING: f32 = 26.0;
/// The names of a larger drawing cannot be read while all of it is on a screen.
const READABLE: Point = Point::new(1500.0, 1100.0);

/// Frames for the parts of a [`Tree`]. No two in one folder overlap, and each has room for its name.
///
/// A closed folder is a card that holds a small drawing of its own, so that opening it moves nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct NestedLayout {
    arrangement: Arrangement,
    frames: Vec<Frame>,
    /// Of each part's drawing, in its own units.
    extents: Vec<Point>,
    guides: Vec<Vec<Guide>>,
    /// For each id, its place and its folder's id.
    known: FxHashMap<Arc<str>, (usize, Option<Arc<str>>)>,
}

/// Where a part is within its folder's drawing, whose origin is that folder's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Its centre. A node's dot is at its left end, as far in as the frame is half high.
    pub at: Point,
    /// Its width and height.
    pub size: Point,
    /// How long a unit of its own drawing is, in the units of its folder's.
    pub scale: f32,
    /// Whether a first drawing shows what it holds, for which it then has full room.
    pub starts_open: bool,
}

impl NestedLayout {
    /// Lays out a tree. The same tree always gets the same frames.
    ///
    /// Its [main](Part::is_main) folders start open, as far as the whole can then be read on a screen.
    pub fn new(tree: &Tree, arrangement: Arrangement) -> Self {
        let mut layout = Self::build(tree, arrangement, None);
        while let Some(folder) = layout.folder_to_close(tree) {
            layout.frames[folder].starts_open = false;
            let parent = |&part: &usize| tree.parts()[part].parent;
            for above in std::iter::successors(parent(&folder), parent) {
                layout.arrange(tree, above, None);
            }
        }
        layout
    }

    /// The layout of a changed tree, in which the parts that remain keep their frames. A folder
    /// whose parts are mostly new is arranged again, within its frame.
    #[must_use]
    pub fn updated(&self, tree: &Tree) -> Self {
        Self::build(tree, self.arrangement, Some(self))
    }

    /// Each part's frame, in the order of the tree's parts.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// What to draw in each part, behind what it holds.
    pub fn guides(&self) -> &[Vec<Guide>] {
        &self.guides
    }

    fn build(tree: &Tree, arrangement: Arrangement, earlier: Option<&Self>) -> Self {
        let parts = tree.parts();
        let known = |(place, part): (usize, &Part)| {
            (part.id.clone(), (place, part.parent.map(|parent| parts[parent].id.clone())))
        };
        let unplaced = |part: &Part| {
            let was = earlier.and_then(|it| Some(it.frames[it.known.get(&part.id)?.0]));
            Frame { starts_open: was.map_or(part.is_main, |it| it.starts_open), ..Frame::default() }
        };
        let mut layout = Self {
            arrangement,
            frames: parts.iter().map(unplaced).collect(),
            extents: parts.iter().map(name_room).collect(),
            guides: vec![Vec::new(); parts.len()],
            known: parts.iter().enumerate().map(known).collect(),
        };
        for folder in (0..parts.len()).rev().filter(|&it| parts[it].kind == NodeKind::Folder) {
            layout.arrange(tree, folder, earlier);
        }
        layout
    }

    /// Places a folder's children, whose own drawings are done.
    fn arrange(&mut self, tree: &Tree, folder: usize, earlier: Option<&Self>) {
        let children = &tree.parts()[folder].children;
        let cell = |(rank, &child): (usize, &usize)| {
            let (part, is_open) = (&tree.parts()[child], self.frames[child].starts_open);
            let size = frame_size(part, is_open, self.extents[child]);
            Cell { rank, at: Point::default(), size, is_open }
        };
        let cells: Vec<_> = children.iter().enumerate().map(cell).collect();
        let kept = earlier.and_then(|earlier| keep::keep(earlier, tree, folder, &cells));
        let (block, extent) = kept.unwrap_or_else(|| {
            let block = arrange::arrange(tree, folder, cells, self.arrangement).centred();
            let extent = block.size() + Point::new(PADDING, PADDING) * 2.0;
            (block, extent)
        });

        for Cell { rank, at, size, is_open } in block.cells {
            let own = self.extents[children[rank]];
            let scale = (size.x / own.x).min(size.y / own.y).min(1.0);
            self.frames[children[rank]] = Frame { at, size, scale, starts_open: is_open };
        }
        (self.extents[folder], self.guides[folder]) = (extent, block.guides);
        if folder == 0 {
            self.frames[0] = Frame { size: extent, scale: 1.0, ..self.frames[0] };
        }
    }

    /// If the whole is too large to read, the open folder with the fewest nodes and no open one in it.
    fn folder_to_close(&self, tree: &Tree) -> Option<usize> {
        let (parts, whole) = (tree.parts(), self.extents[0]);
        let is_open = |&part: &usize| self.frames[part].starts_open;
        let innermost =
            (1..parts.len()).filter(|it| is_open(it) && !parts[*it].children.iter().any(is_open));
        let least = innermost.min_by_key(|&it| parts[it].nodes);
        least.filter(|_| whole.x > READABLE.x || whole.y > READABLE.y)
    }
}

/// Room for a dot and a name. A very long name is cut.
fn name_room(part: &Part) -> Point {
    let width = |letter: char| if letter < '\u{1100}' { 6.8 } else { 12.5 };
    Point::new(28.0 + part.label.chars().map(width).sum::<f32>().min(250.0), 24.0)
}

/// The size of a part whose own drawing has this extent.
fn frame_size(part: &Part, is_open: bool, extent: Point) -> Point {
    let title = name_room(part).x * 1.15;
    match part.kind {
        NodeKind::Folder if is_open => Point::new(extent.x.max(title), extent.y),
        NodeKind::Folder => {
            // A long name takes two lines.
            let title = title.min((title * 0.6).max(130.0));
            let aspect = (extent.x / extent.y).clamp(1.4, 2.0);
            let width = title.max(aspect * (44.0 + 4.5 * libm::log2f(part.nodes as f32)));
            Point::new(width, width / aspect)
        }
        _ => extent,
    }
}
