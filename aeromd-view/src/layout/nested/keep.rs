//! Carries one folder's arrangement over to a changed tree.

use std::f32::consts::TAU;

use super::NestedLayout;
use super::block::{Block, Cell};
use crate::Tree;
use crate::layout::Point;

/// More newcomers than this would fill every gap of a folder.
const MOST_NEW: usize = 200;
const DIRECTIONS: usize = 24;

/// A folder's old children where they were and its new ones in free places, with the extent of its
/// drawing. There is none if the folder is better arranged again.
pub(super) fn keep(
    earlier: &NestedLayout,
    tree: &Tree,
    folder: usize,
    cells: &[Cell],
) -> Option<(Block, Point)> {
    let part = &tree.parts()[folder];
    let &(before, _) = earlier.known.get(&part.id)?;
    let mut block = Block { cells: Vec::new(), guides: earlier.guides[before].clone() };
    let mut newcomers = Vec::new();
    for (rank, &child) in part.children.iter().enumerate() {
        match earlier.known.get(&tree.parts()[child].id) {
            Some((place, Some(parent))) if *parent == part.id => {
                let frame = earlier.frames[*place];
                block.cells.push(Cell { at: frame.at, size: frame.size, ..cells[rank] });
            }
            _ => newcomers.push(rank),
        }
    }
    if newcomers.len() > block.cells.len().min(MOST_NEW) {
        return None;
    }

    let own = earlier.frames[before];
    // The top has no frame to stay within.
    let room = part.parent.map(|_| own.size * own.scale.recip());
    for rank in newcomers {
        let (at, size) = free_place(&block, cells[rank].size, room)?;
        block.cells.push(Cell { at, size, ..cells[rank] });
    }
    Some((block, earlier.extents[before]))
}

/// The free place nearest to the middle, for a box that shrinks until there is one in the room.
fn free_place(block: &Block, size: Point, room: Option<Point>) -> Option<(Point, Point)> {
    let mut sizes = std::iter::successors(Some(size), |&size| Some(size * 0.75)).take(8);
    sizes.find_map(|size| {
        let directions = (0..DIRECTIONS).map(|n| TAU * n as f32 / DIRECTIONS as f32);
        let places = directions
            .map(|angle| block.free_place(size * 1.05, Point::default(), Point::polar(1.0, angle)));
        let is_inside = |at: &Point| {
            room.is_none_or(|room| {
                2.0 * at.x.abs() + size.x <= room.x && 2.0 * at.y.abs() + size.y <= room.y
            })
        };
        let nearest = places.filter(is_inside).min_by(|a, b| a.squared().total_cmp(&b.squared()));
        nearest.map(|at| (at, size))
    })
}
