use std::f32::consts::TAU;

use aeromd_core::Order;

use super::pack::parts;
use super::spread::spread;
use super::{Guide, Piece, Point};
use crate::{Step, View};

/// The least room for a node on its ring.
const ARC: f32 = 11.0;
/// The least room between two rings.
const RING_GAP: f32 = 60.0;

pub(super) fn place(view: &View) -> Vec<Piece> {
    let mut children = vec![Vec::new(); view.nodes().len()];
    parts(&view.neighbors()).iter().map(|part| rings(view, part, &mut children)).collect()
}

fn rings(view: &View, part: &[Step], children: &mut [Vec<Step>]) -> Piece {
    // Going round, each group has its wedge, and within it each branch of the walk has its own.
    part[1..].iter().for_each(|&step| children[step.from].push(step));
    let (mut round, mut waiting) = (Vec::with_capacity(part.len()), vec![part[0]]);
    while let Some(step) = waiting.pop() {
        round.push(step);
        waiting.extend(children[step.node].iter().rev());
    }
    round[1..].order_by_key(|step| &view.nodes()[step.node].group);
    let mut wishes: Vec<_> = round[1..]
        .iter()
        .zip(0..)
        .map(|(step, n)| (step, TAU * n as f32 / (part.len() - 1) as f32))
        .collect();
    wishes.order_by_key(|(step, _)| step.distance);

    let rings: Vec<_> = wishes.chunk_by(|a, b| a.0.distance == b.0.distance).collect();
    let needed = |count: usize| count as f32 * ARC * 1.3 / TAU;
    // Inner rings widen to use the room inside a crowded one.
    let widths = rings.iter().zip(1..).map(|(ring, hops)| needed(ring.len()) / hops as f32);
    let even_gap = widths.fold(RING_GAP, f32::max);
    let fullest = rings.iter().map(|ring| ring.len()).max().unwrap_or(0);

    let (mut piece, mut radius) =
        (Piece { points: vec![(part[0].node, Point::default())], guides: Vec::new() }, 0.0_f32);
    for (ring, hops) in rings.into_iter().zip(1..) {
        let roomy =
            (even_gap * hops as f32).min(needed(fullest) * hops as f32 / (hops as f32 + 0.5));
        radius = (radius + RING_GAP.max(radius * 0.1).min(4.0 * RING_GAP))
            .max(needed(ring.len()))
            .max(roomy);
        let gap = ARC / radius;
        let angles = spread(&ring.iter().map(|&(_, angle)| angle).collect::<Vec<_>>(), gap);
        for (n, (&(step, _), angle)) in ring.iter().zip(angles).enumerate() {
            // The two ends of the ring must not pass one another.
            let angle = angle.min(TAU - (ring.len() - n) as f32 * gap).max(n as f32 * gap);
            piece.points.push((step.node, Point::polar(radius, angle)));
        }
        piece.guides.push(Guide::Ring { at: Point::default(), radius });
    }
    piece
}
