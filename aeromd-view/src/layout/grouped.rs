use aeromd_core::Order;

use super::pack::ASPECT;
use super::{Guide, Piece, Point};
use crate::View;

/// Room for a node and its label.
const CELL: Point = Point::new(150.0, 20.0);
/// A kind with no more nodes than this keeps to one column, beside other kinds.
const SHORT_COLUMN: f32 = 24.0;

/// Lists each kind like a newspaper's columns, with a caption where a group starts.
pub(super) fn place(view: &View) -> Piece {
    let nodes = view.nodes();
    let mut order: Vec<_> = (0..nodes.len()).collect();
    order.order_by_key(|&node| (nodes[node].kind, &nodes[node].group));
    let kinds: Vec<_> = order.chunk_by(|&a, &b| nodes[a].kind == nodes[b].kind).collect();
    let least = if kinds.len() > 1 { SHORT_COLUMN } else { 1.0 };
    let rows = (nodes.len() as f32 * CELL.x / CELL.y / ASPECT * 1.2)
        .sqrt()
        .min(nodes.len() as f32 / 2.0)
        .max(least)
        .ceil() as usize;

    let (mut piece, mut left) = (Piece::default(), 0.0);
    for kind in kinds {
        let text = nodes[kind[0]].kind.title().into();
        piece.guides.push(Guide::Heading { at: Point::new(left - 4.0, -2.0 * CELL.y), text });
        let cell =
            |n: usize| Point::new(left + (n / rows) as f32 * CELL.x, (n % rows) as f32 * CELL.y);
        let mut next = 0;
        for group in kind.chunk_by(|&a, &b| nodes[a].group == nodes[b].group) {
            let text = nodes[group[0]].group.clone();
            if !text.is_empty() {
                // A caption is not left at the foot of a column.
                next += usize::from((next + 1) % rows == 0);
                piece
                    .guides
                    .push(Guide::Caption { at: cell(next) + Point::new(CELL.x * 0.4, 0.0), text });
                next += 1;
            }
            piece.points.extend(group.iter().zip(next..).map(|(&node, n)| (node, cell(n))));
            next += group.len();
        }
        left += (next.div_ceil(rows) as f32 + 0.3) * CELL.x;
    }
    piece
}
