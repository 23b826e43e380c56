//! Finds a view's connected parts, and sets their layouts side by side.

use std::cmp::Reverse;

use aeromd_core::Order;

use super::{Guide, Piece, Point};
use crate::{Step, View, walk};

/// Width over height, of a screen.
pub(super) const ASPECT: f32 = 1.6;
const MARGIN: Point = Point::new(70.0, 40.0);

/// Each connected part, largest first, as a walk from its best-connected node.
pub(super) fn parts(neighbors: &[Vec<usize>]) -> Vec<Vec<Step>> {
    let mut starts: Vec<_> = (0..neighbors.len()).collect();
    starts.order_by_key(|&node| Reverse(neighbors[node].len()));
    let (mut seen, mut parts) = (vec![false; neighbors.len()], Vec::new());
    for start in starts {
        if !seen[start] {
            parts.push(walk(neighbors, start, &mut seen));
        }
    }
    parts.order_by_key(|part| Reverse(part.len()));
    parts
}

/// Stacks the pieces in columns of one height. Nodes without edges come last, as one block.
pub(super) fn pack(view: &View, pieces: Vec<Piece>) -> Piece {
    let (mut pieces, alone): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| piece.points.len() > 1);
    let mut sizes: Vec<_> = pieces.iter().map(size).collect();
    let height = best_height(&sizes);
    if !alone.is_empty() {
        let alone = alone.into_iter().flat_map(|piece| piece.points).map(|(node, _)| node);
        pieces.push(block(view, alone.collect(), height - MARGIN.y));
        sizes.extend(pieces.last().map(size));
    }

    let mut whole = Piece::default();
    for (mut piece, corner) in pieces.into_iter().zip(corners(&sizes, height)) {
        let shift = corner - bounds(&piece).0;
        piece.guides.iter_mut().for_each(|guide| guide.shift(shift));
        whole.guides.append(&mut piece.guides);
        whole.points.extend(piece.points.into_iter().map(|(node, point)| (node, point + shift)));
    }
    whole
}

/// Of a few heights, the one at which the whole fills a screen best.
pub(super) fn best_height(sizes: &[Point]) -> f32 {
    let area: f32 = sizes.iter().map(|size| size.x * size.y).sum();
    let least = sizes.iter().map(|size| size.y).fold((area / ASPECT).sqrt(), f32::max);
    let reach = |height: f32| {
        let (_, far) =
            Point::bounds(corners(sizes, height).zip(sizes).map(|(corner, &size)| corner + size));
        far.x.max(far.y * ASPECT)
    };
    let heights = (0..10).map(|tenths| least * (1.0 + tenths as f32 / 10.0));
    heights.min_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or(least)
}

pub(super) fn corners(sizes: &[Point], height: f32) -> impl Iterator<Item = Point> {
    let (mut next, mut right) = (Point::default(), 0.0_f32);
    sizes.iter().map(move |size| {
        let corner =
            if next.y > 0.0 && next.y + size.y > height { Point::new(right, 0.0) } else { next };
        (next, right) = (corner + Point::new(0.0, size.y), right.max(corner.x + size.x));
        corner
    })
}

fn size(piece: &Piece) -> Point {
    let (low, high) = bounds(piece);
    high - low + MARGIN
}

fn bounds(piece: &Piece) -> (Point, Point) {
    let corners = piece.guides.iter().flat_map(Guide::corners);
    Point::bounds(piece.points.iter().map(|&(_, point)| point).chain(corners))
}

/// A grid that is as tall as it may be, so as to leave the width to the connected parts.
fn block(view: &View, mut nodes: Vec<usize>, height: f32) -> Piece {
    /// A few can have room for their labels. Many must not outweigh the rest.
    const FEW: usize = 60;
    let is_everything = nodes.len() == view.nodes().len();
    let cell = Point::new(if nodes.len() <= FEW || is_everything { 150.0 } else { 22.0 }, 22.0);
    let square_rows = (nodes.len() as f32 * cell.x / cell.y / ASPECT).sqrt();
    let rows = (height / cell.y - 2.0).max(square_rows).ceil() as usize;
    nodes.order_by_key(|&node| (view.nodes()[node].kind, node));
    let place = |(n, node): (usize, usize)| {
        (node, Point::new((n / rows) as f32 * cell.x, (n % rows) as f32 * cell.y))
    };
    let heading = Guide::Heading { at: Point::new(-4.0, -1.5 * cell.y), text: "No edges".into() };
    Piece { points: nodes.into_iter().enumerate().map(place).collect(), guides: vec![heading] }
}
