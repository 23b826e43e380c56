//! Barnes and Hut's way to sum the push of all nodes on each, in O(n log n).

use std::ops::Range;

use super::Point;

/// A cell this small is not divided.
const LEAF: usize = 8;
/// A cell counts as one body when its size over its distance is below this.
const OPENING: f32 = 0.9;
/// Keeps the push finite when two nodes meet.
const SOFTENING: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub(super) node: usize,
    pub(super) at: Point,
    pub(super) mass: f32,
}

/// Cells are stored before the cells that they hold.
struct Cell {
    bodies: Range<usize>,
    /// The first cell that this one does not hold.
    next: usize,
    low: Point,
    high: Point,
    centre: Point,
    mass: f32,
}

/// Calls `push` with each body and the sum of `mass / distance` away from all the others.
pub(super) fn repel(bodies: &mut [Body], mut push: impl FnMut(usize, Point)) {
    let mut cells = Vec::new();
    divide(bodies, 0..bodies.len(), &mut cells);
    // The bodies of a leaf share one walk of the tree, and then a loop that vectorises.
    let mut sources = Vec::new();
    for leaf in cells.iter().filter(|cell| cell.bodies.len() <= LEAF) {
        gather(&cells, bodies, leaf, &mut sources);
        let members = &bodies[leaf.bodies.clone()];
        let at = |n: usize| members.get(n).map_or(leaf.centre, |body| body.at);
        let (xs, ys): ([f32; LEAF], [f32; LEAF]) =
            (std::array::from_fn(|n| at(n).x), std::array::from_fn(|n| at(n).y));
        let (mut right, mut down) = ([0.0; LEAF], [0.0; LEAF]);
        for &(source, mass) in &sources {
            for n in 0..LEAF {
                let (dx, dy) = (xs[n] - source.x, ys[n] - source.y);
                let strength = mass / (dx * dx + dy * dy + SOFTENING);
                right[n] += dx * strength;
                down[n] += dy * strength;
            }
        }
        members
            .iter()
            .enumerate()
            .for_each(|(n, body)| push(body.node, Point::new(right[n], down[n])));
    }
}

/// Halving by count bounds the depth, however the bodies lie.
fn divide(all: &mut [Body], range: Range<usize>, cells: &mut Vec<Cell>) {
    let bodies = &mut all[range.clone()];
    let (low, high) = Point::bounds(bodies.iter().map(|body| body.at));
    let mass: f32 = bodies.iter().map(|body| body.mass).sum();
    let centre =
        bodies.iter().fold(Point::default(), |sum, body| sum + body.at * body.mass) * mass.recip();
    let own = cells.len();
    cells.push(Cell { bodies: range.clone(), next: 0, low, high, centre, mass });
    if bodies.len() > LEAF {
        let half = (bodies.len() / 2).next_multiple_of(LEAF);
        let is_wide = high.x - low.x > high.y - low.y;
        let along = |body: &Body| if is_wide { body.at.x } else { body.at.y };
        bodies.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
        divide(all, range.start..range.start + half, cells);
        divide(all, range.start + half..range.end, cells);
    }
    cells[own].next = cells.len();
}

/// Lists what acts on `leaf`: far cells as one body each, and near bodies one by one.
fn gather(cells: &[Cell], bodies: &[Body], leaf: &Cell, sources: &mut Vec<(Point, f32)>) {
    sources.clear();
    let mut at = 0;
    while let Some(cell) = cells.get(at) {
        let nearest = Point::new(
            cell.centre.x.max(leaf.low.x).min(leaf.high.x),
            cell.centre.y.max(leaf.low.y).min(leaf.high.y),
        );
        let size = (cell.high.x - cell.low.x).max(cell.high.y - cell.low.y);
        if size * size < OPENING * OPENING * (cell.centre - nearest).squared() {
            sources.push((cell.centre, cell.mass));
            at = cell.next;
        } else {
            if cell.bodies.len() <= LEAF {
                sources.extend(bodies[cell.bodies.clone()].iter().map(|body| (body.at, body.mass)));
            }
            at += 1;
        }
    }
}
