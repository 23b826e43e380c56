//! Ways to set boxes beside one another.

use aeromd_core::Order;

use crate::layout::pack::{ASPECT, best_height, corners};
use crate::layout::{Guide, Point};

/// Between blocks.
const MARGIN: Point = Point::new(44.0, 36.0);

/// The box of one of a folder's children.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// Which child.
    pub(super) rank: usize,
    pub(super) at: Point,
    pub(super) size: Point,
    /// Whether it is a folder that starts open.
    pub(super) is_open: bool,
}

/// Cells that do not overlap, and that move together.
#[derive(Default)]
pub(super) struct Block {
    pub(super) cells: Vec<Cell>,
    pub(super) guides: Vec<Guide>,
}

impl Block {
    /// Columns side by side, which all start at the top or else all have one middle.
    pub(super) fn columns(columns: Vec<Vec<Cell>>, gap: Point, is_centred: bool) -> Self {
        let (mut block, mut left) = (Self::default(), 0.0);
        for column in columns {
            let height: f32 = column.iter().map(|cell| cell.size.y + gap.y).sum();
            let width = column.iter().map(|cell| cell.size.x).fold(0.0, f32::max);
            let mut top = if is_centred { -height / 2.0 } else { 0.0 };
            for cell in column {
                block.cells.push(Cell { at: Point::new(left, top) + cell.size * 0.5, ..cell });
                top += cell.size.y + gap.y;
            }
            left += width + gap.x;
        }
        block
    }

    /// Blocks side by side, in the shape of a screen.
    pub(super) fn packed(blocks: Vec<Self>) -> Self {
        let sizes: Vec<_> = blocks.iter().map(|block| block.size() + MARGIN).collect();
        let mut whole = Self::default();
        for (block, corner) in blocks.into_iter().zip(corners(&sizes, best_height(&sizes))) {
            let by = corner - block.bounds().0;
            let mut block = block.shifted(by);
            whole.cells.append(&mut block.cells);
            whole.guides.append(&mut block.guides);
        }
        whole
    }

    pub(super) fn centred(self) -> Self {
        let (low, high) = self.bounds();
        self.shifted((low + high) * -0.5)
    }

    pub(super) fn size(&self) -> Point {
        let (low, high) = self.bounds();
        high - low
    }

    /// The first place where a box is free, from `start` onwards in a direction.
    pub(super) fn free_place(&self, size: Point, start: Point, direction: Point) -> Point {
        let blocked = |cell: &Cell| {
            let (apart, reach) = (cell.at - start, (cell.size + size) * 0.5);
            let (left, right) = crossing(apart.x, reach.x, direction.x)?;
            let (top, bottom) = crossing(apart.y, reach.y, direction.y)?;
            Some((left.max(top), right.min(bottom))).filter(|&(from, to)| to > from.max(0.0))
        };
        let mut stretches: Vec<_> = self.cells.iter().filter_map(blocked).collect();
        stretches.order_by(|a, b| a.0.total_cmp(&b.0));
        let past =
            |free: f32, (from, to): (f32, f32)| if from < free { free.max(to) } else { free };
        start + direction * stretches.into_iter().fold(0.0, past)
    }

    fn bounds(&self) -> (Point, Point) {
        let cells = self.cells.iter().flat_map(|it| [-0.5, 0.5].map(|half| it.at + it.size * half));
        Point::bounds(cells.chain(self.guides.iter().flat_map(Guide::corners)))
    }

    fn shifted(mut self, by: Point) -> Self {
        self.cells.iter_mut().for_each(|cell| cell.at += by);
        self.guides.iter_mut().for_each(|guide| guide.shift(by));
        self
    }
}

/// From when to when something that moves at `speed` from zero is within `reach` of `centre`.
fn crossing(centre: f32, reach: f32, speed: f32) -> Option<(f32, f32)> {
    if speed.abs() < 1e-6 {
        return (centre.abs() < reach).then_some((f32::MIN, f32::MAX));
    }
    let [a, b] = [centre - reach, centre + reach].map(|it| it / speed);
    Some((a.min(b), a.max(b)))
}

/// The area that cells take, each with a gap beside it.
pub(super) fn area(cells: &[Cell], gap: Point) -> f32 {
    cells.iter().map(|cell| (cell.size.x + gap.x) * (cell.size.y + gap.y)).sum()
}

/// The height of a screen's shape that has this area.
pub(super) fn screen_height(area: f32) -> f32 {
    (area / ASPECT).sqrt()
}

/// Cuts a list into as few columns as fit a height, all about equally full.
pub(super) fn wrapped(cells: &[Cell], height: f32, gap: f32) -> Vec<Vec<Cell>> {
    let total: f32 = cells.iter().map(|cell| cell.size.y + gap).sum();
    let count = (total / height).round().max(1.0);
    let (mut columns, mut above) = (vec![Vec::new(); count as usize], 0.0);
    for &cell in cells {
        let column = ((above + cell.size.y / 2.0) / total * count).min(count - 1.0);
        columns[column as usize].push(cell);
        above += cell.size.y + gap;
    }
    columns.retain(|column| !column.is_empty());
    columns
}
