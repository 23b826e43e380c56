//! Arranges one folder. The layouts of plain views say where its children belong, and this gives
//! them the room that they need.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use aeromd_core::Order;
use petgraph::algo::greedy_feedback_arc_set;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::block::{Block, Cell, area, screen_height, wrapped};
use crate::layout::pack::{ASPECT, parts};
use crate::layout::{Arrangement, Guide, Layout, Point, hierarchy, radial};
use crate::{Level, NodeKind, Part, Step, Tree, View, ViewEdge, ViewNode};

/// Around a name, and around a card, where edges must pass.
const NAME_GAP: Point = Point::new(10.0, 18.0);
const CARD_GAP: Point = Point::new(44.0, 40.0);
const LAYER_GAP: Point = Point::new(64.0, 24.0);
const RING_GAP: f32 = 80.0;

struct Folder<'a> {
    children: Vec<&'a Part>,
    cells: Vec<Cell>,
}

pub(super) fn arrange(
    tree: &Tree,
    folder: usize,
    cells: Vec<Cell>,
    arrangement: Arrangement,
) -> Block {
    let level = tree.level(folder);

    let folder = Folder {
        children: tree.parts()[folder].children.iter().map(|&it| &tree.parts()[it]).collect(),
        cells,
    };
    // Runs of names are an index, which is of use only in its order.
    let is_index = folder.children.first().is_some_and(|child| child.is_run);
    if arrangement == Arrangement::Grouped || level.is_empty() || is_index {
        let has_headings = arrangement == Arrangement::Grouped;
        return Block::packed(folder.lists(folder.cells.clone(), 0.0, has_headings));
    }

    let view = match arrangement {
        Arrangement::Hierarchical => folder.view(without_cycles(level)),
        _ => folder.view(level.keys().copied()),
    };
    let mut wishes = vec![Point::default(); folder.cells.len()];
    let pieces = match arrangement {
        Arrangement::Hierarchical => hierarchy::place(&view),
        Arrangement::Radial => radial::place(&view),
        _ => {
            wishes = Layout::new(&view, Arrangement::Network).points;
            Vec::new()
        }
    };
    pieces.into_iter().flat_map(|it| it.points).for_each(|(rank, wish)| wishes[rank] = wish);

    let (mut blocks, mut loose) = (Vec::new(), Vec::new());
    for steps in parts(&view.neighbors()) {
        let wished = |step: &Step| Cell { at: wishes[step.node], ..folder.cells[step.node] };
        let cells: Vec<_> = steps.iter().map(wished).collect();
        match arrangement {
            _ if cells.len() == 1 => loose.extend(cells),
            Arrangement::Hierarchical => blocks.push(layers(cells)),
            Arrangement::Radial => blocks.push(folder.rings(&cells, &steps)),
            _ => blocks.push(folder.cluster(&cells)),
        }
    }
    let height = blocks.iter().map(|block| block.size().y).fold(0.0, f32::max);
    blocks.extend(folder.lists(loose, height, false));
    Block::packed(blocks)
}

impl Folder<'_> {
    /// The children as nodes whose places are their ranks.
    fn view(&self, ends: impl IntoIterator<Item = (usize, usize)>) -> View {
        let ids: Vec<_> = (0..self.children.len()).map(|rank| format!("{rank:010}")).collect();
        let nodes = ids.iter().map(|id| ViewNode::new(id, NodeKind::Folder, "", ""));
        let edges = ends.into_iter().map(|(from, to)| ViewEdge::new(&ids[from], &ids[to], []));
        View::default().extended(nodes, edges)
    }

    fn is_card(&self, cell: &Cell) -> bool {
        self.children[cell.rank].kind == NodeKind::Folder
    }

    fn gap(&self, cell: &Cell) -> Point {
        if self.is_card(cell) { CARD_GAP } else { NAME_GAP }
    }

    /// Each open folder by itself, then the cards, then the names, or with headings those of each kind.
    fn lists(&self, mut cells: Vec<Cell>, least_height: f32, has_headings: bool) -> Vec<Block> {
        let list_of = |cell: &Cell| match self.children[cell.rank] {
            _ if cell.is_open => (0, cell.rank, None),
            child if child.kind == NodeKind::Folder => (1, 0, None),
            child => (2, 0, Some(child.kind).filter(|_| has_headings)),
        };
        cells.order_by_key(|cell| (list_of(cell), cell.rank));
        let height = screen_height(area(&cells, NAME_GAP)).max(least_height);
        let list = |cells: &[Cell]| {
            let gap = if self.is_card(&cells[0]) { CARD_GAP * 0.5 } else { Point::new(10.0, 0.0) };
            let mut block = Block::columns(wrapped(cells, height, gap.y), gap, false);
            if let (_, _, Some(kind)) = list_of(&cells[0]) {
                let (at, text) = (Point::new(6.0, -14.0), kind.title().into());
                block.guides.push(Guide::Heading { at, text });
            }
            block
        };
        cells.chunk_by(|a, b| list_of(a) == list_of(b)).map(list).collect()
    }

    /// Of a few ways to turn and squeeze a network, the one that fills a screen best.
    fn cluster(&self, cells: &[Cell]) -> Block {
        /// So many cells come out round, whichever way they are turned.
        const MANY: usize = 100;
        let share = (cells.len() as f32).recip();
        let middle = cells.iter().fold(Point::default(), |sum, cell| sum + cell.at * share);
        let spread: f32 = cells.iter().map(|cell| (cell.at - middle).squared() * share).sum();
        let needed: f32 = cells.iter().map(|cell| area(&[*cell], self.gap(cell))).sum();
        let scale = (needed / (2.0 * PI) / spread.max(1.0)).sqrt();

        let attempt = |number: usize| {
            let turn = Point::polar(scale, PI * (number / 2) as f32 / 6.0);
            let squeeze = if number.is_multiple_of(2) { 1.0 } else { 0.7 };
            let turned = |cell: &Cell| {
                let Point { x, y } = cell.at - middle;
                let at = Point::new((x * turn.x - y * turn.y) * squeeze, x * turn.y + y * turn.x);
                Cell { at, ..*cell }
            };
            self.separated(cells.iter().map(turned).collect())
        };
        let reach = |block: &Block| block.size().x.max(block.size().y * 1.4);
        let attempts = (0..if cells.len() < MANY { 12 } else { 1 }).map(attempt);
        attempts.min_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
    }

    /// Keeps each cell's direction from the middle, and moves it outwards until it is free.
    fn separated(&self, mut cells: Vec<Cell>) -> Block {
        cells.order_by(|a, b| {
            b.is_open.cmp(&a.is_open).then(a.at.squared().total_cmp(&b.at.squared()))
        });
        let mut block = Block::default();
        for cell in &cells {
            self.add_outwards(&mut block, cell, cell.at.squared().sqrt());
        }
        block
    }

    /// A ring for each hop. One that is crowded widens into a band.
    fn rings(&self, cells: &[Cell], steps: &[Step]) -> Block {
        let (mut block, mut outermost, mut start) = (Block::default(), 0.0_f32, 0);
        for ring in steps.chunk_by(|a, b| a.distance == b.distance) {
            let members = &cells[start..start + ring.len()];
            let around: f32 =
                members.iter().map(|it| (it.size.x + it.size.y) / 2.0 + NAME_GAP.y).sum();
            let roomy = (around / (2.0 * PI)).min(1.5 * (area(members, NAME_GAP) / PI).sqrt());
            let radius = if start == 0 { 0.0 } else { (outermost + RING_GAP).max(roomy) };
            let reached = members.iter().map(|cell| self.add_outwards(&mut block, cell, radius));
            let mut reached: Vec<_> = reached.collect();
            reached.order_by(f32::total_cmp);
            if start > 0 {
                block.guides.push(Guide::Ring { at: Point::default(), radius: reached[0] });
            }
            // A few large boxes may reach further, and the next ring goes round them.
            outermost = reached[reached.len() * 3 / 4];
            start += ring.len();
        }
        block
    }

    /// Adds a cell in the direction of its wish, at `radius` or beyond, and says how far out.
    fn add_outwards(&self, block: &mut Block, cell: &Cell, radius: f32) -> f32 {
        let length = cell.at.squared().sqrt();
        let direction = if length > 0.01 { cell.at * length.recip() } else { Point::new(0.0, 1.0) };
        // Edges end at a name's dot, so that is what lies on the way.
        let from_dot = if self.is_card(cell) { 0.0 } else { (cell.size.x - cell.size.y) / 2.0 };
        let from_dot = Point::new(from_dot, 0.0);
        let room = cell.size + self.gap(cell) * 2.0;
        let at = block.free_place(room, direction * radius + from_dot, direction);
        block.cells.push(Cell { at, ..*cell });
        at.distance(from_dot)
    }
}

/// The edges, with few and light ones turned round so that none leads back. Between folders nearly
/// everything is part of some cycle, which would otherwise make one layer of it all.
fn without_cycles(level: &Level) -> Vec<(usize, usize)> {
    let mut graph = DiGraph::<(), ()>::new();
    for (&(source, target), &count) in level {
        let ends = (NodeIndex::<u32>::new(source), NodeIndex::<u32>::new(target));
        graph.extend_with_edges(std::iter::repeat_n(ends, count));
    }
    let backward = greedy_feedback_arc_set(&graph);
    let backward: BTreeSet<_> =
        backward.map(|edge| (edge.source().index(), edge.target().index())).collect();
    level.keys().map(|&(a, b)| if backward.contains(&(a, b)) { (b, a) } else { (a, b) }).collect()
}

/// A column for each layer. Crowded layers wrap, and if there are too many, thin ones share a column.
fn layers(mut cells: Vec<Cell>) -> Block {
    cells.order_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.at.y.total_cmp(&b.at.y)));
    let height = 1.3 * screen_height(area(&cells, LAYER_GAP));
    let layers: Vec<_> = cells.chunk_by(|a, b| a.at.x == b.at.x).collect();
    let width: f32 = layers.iter().map(|layer| layer[0].size.x + LAYER_GAP.x).sum();
    let is_too_wide = layers.len() > 3 && width > 1.2 * ASPECT * height;

    let mut columns: Vec<Vec<Cell>> = Vec::new();
    let height_of = |cells: &[Cell]| cells.iter().map(|it| it.size.y + LAYER_GAP.y).sum::<f32>();
    for layer in layers {
        match columns.last_mut() {
            Some(last) if is_too_wide && height_of(last) + height_of(layer) < height => {
                last.extend(layer);
            }
            _ => columns.extend(wrapped(layer, height.max(400.0), LAYER_GAP.y)),
        }
    }
    Block::columns(columns, LAYER_GAP, true)
}
