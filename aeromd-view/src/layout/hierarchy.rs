//! Layers from left to right. A cycle counts as one unit, and a crowded layer wraps.

use aeromd_core::Order;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::pack::{ASPECT, parts};
use super::spread::spread;
use super::{Guide, Piece, Point};
use crate::View;

const ROW: f32 = 22.0;
/// Room for a label, between the columns of a small graph.
const WIDE_COLUMN: f32 = 150.0;
/// Between the columns of one layer.
const NARROW_COLUMN: f32 = 26.0;
const SWEEPS: usize = 8;

/// A node, or all the nodes of a cycle.
#[derive(Default)]
struct Unit {
    nodes: Vec<usize>,
    sources: Vec<usize>,
    targets: Vec<usize>,
    layer: usize,
    y: f32,
}

pub(super) fn place(view: &View) -> Vec<Piece> {
    let (mut units, unit_of) = units(view);
    assign_layers(&mut units);
    let pieces = parts(&view.neighbors()).into_iter().map(|part| {
        let mut members: Vec<_> = part.iter().map(|step| unit_of[step.node]).collect();
        members.order_by_key(|&unit| {
            (units[unit].layer, &view.nodes()[units[unit].nodes[0]].group, units[unit].nodes[0])
        });
        members.dedup();
        let layers =
            members.chunk_by(|&a, &b| units[a].layer == units[b].layer).map(Vec::from).collect();
        arrange(&mut units, layers, part.len())
    });
    pieces.collect()
}

/// The units, sources before their targets, and the unit of each node.
fn units(view: &View) -> (Vec<Unit>, Vec<usize>) {
    let mut graph = DiGraph::<(), ()>::new();
    let indexes: Vec<_> = view.nodes().iter().map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(
        view.ends().iter().map(|&(source, target)| (indexes[source], indexes[target])),
    );
    let (mut units, mut unit_of) = (Vec::new(), vec![0; indexes.len()]);
    for cycle in kosaraju_scc(&graph).into_iter().rev() {
        let mut nodes: Vec<_> = cycle.into_iter().map(NodeIndex::index).collect();
        nodes.sort_unstable();
        nodes.iter().for_each(|&node| unit_of[node] = units.len());
        units.push(Unit { nodes, ..Unit::default() });
    }
    for (source, target) in
        view.ends().iter().map(|&(a, b)| (unit_of[a], unit_of[b])).filter(|(a, b)| a != b)
    {
        units[source].targets.push(target);
        units[target].sources.push(source);
    }
    (units, unit_of)
}

fn assign_layers(units: &mut [Unit]) {
    for unit in 0..units.len() {
        units[unit].layer =
            units[unit].sources.iter().map(|&it| units[it].layer + 1).max().unwrap_or(0);
    }
    // Edges get shorter when a unit with more of them ahead than behind moves up to its targets.
    for unit in (0..units.len()).rev() {
        let nearest = units[unit].targets.iter().map(|&it| units[it].layer).min();
        if let Some(nearest) =
            nearest.filter(|_| units[unit].targets.len() >= units[unit].sources.len())
        {
            units[unit].layer = nearest - 1;
        }
    }
}

/// Orders each layer by the mean height of its neighbours, back and forth, which undoes most
/// crossings.
fn arrange(units: &mut [Unit], mut layers: Vec<Vec<usize>>, nodes: usize) -> Piece {
    let count = |units: &[Unit], layer: &[usize]| {
        layer.iter().map(|&unit| units[unit].nodes.len()).sum::<usize>()
    };
    let most_rows = (nodes as f32).sqrt().mul_add(1.7, 12.0) as usize;
    let widths: Vec<_> =
        layers.iter().map(|layer| count(units, layer).div_ceil(most_rows)).collect();
    for (layer, &width) in layers.iter().zip(&widths) {
        let middle = count(units, layer) as f32 / 2.0;
        layer
            .iter()
            .zip(0..)
            .for_each(|(&unit, n)| units[unit].y = (n as f32 - middle) * ROW / width as f32);
    }

    let mut placed = vec![Vec::new(); layers.len()];
    for sweep in 0..SWEEPS {
        for step in 0..layers.len() {
            let at = if sweep % 2 == 0 { layers.len() - 1 - step } else { step };
            for &unit in &layers[at] {
                let Unit { sources, targets, y, .. } = &units[unit];
                let pull: f32 = sources.iter().chain(targets).map(|&other| units[other].y).sum();
                units[unit].y = (pull + y) / (sources.len() + targets.len() + 1) as f32;
            }
            layers[at].order_by(|&a, &b| units[a].y.total_cmp(&units[b].y));
            placed[at] = fill_rows(units, &layers[at], widths[at]);
        }
    }

    let tallest = most_rows.min(layers.iter().map(|layer| count(units, layer)).max().unwrap_or(0));
    let wrapped = (widths.iter().sum::<usize>() - widths.len()) as f32 * NARROW_COLUMN;
    let step = ((tallest as f32 * ROW * ASPECT * 1.15 - wrapped) / layers.len() as f32)
        .max(2.0 * NARROW_COLUMN);
    let step = if layers.len() <= 10 { step.max(WIDE_COLUMN) } else { step };
    let (mut piece, mut left) = (Piece::default(), 0.0);
    for (layer, width) in placed.into_iter().zip(widths) {
        for unit in layer {
            let points =
                unit.into_iter().map(|(node, point)| (node, point + Point::new(left, 0.0)));
            let points: Vec<_> = points.collect();
            if points.len() > 1 {
                let ((low, high), margin) =
                    (Point::bounds(points.iter().map(|it| it.1)), Point::new(13.0, ROW / 2.0));
                piece
                    .guides
                    .push(Guide::Cycle { at: low - margin, size: high - low + margin * 2.0 });
            }
            piece.points.extend(points);
        }
        left += (width - 1) as f32 * NARROW_COLUMN + step;
    }
    piece
}

/// Fills rows of `width` in order, a cycle on rows of its own, and moves each row as near to where
/// its units want to be as the others allow. It gives the places of each unit's nodes.
fn fill_rows(units: &mut [Unit], layer: &[usize], width: usize) -> Vec<Vec<(usize, Point)>> {
    let (mut next, mut cells, mut wishes) = (0_usize, Vec::new(), Vec::new());
    for &unit in layer {
        let Unit { nodes, y, .. } = &units[unit];
        let align = |cell: usize| if nodes.len() > 1 { cell.next_multiple_of(width) } else { cell };
        cells.push(align(next));
        next = align(align(next) + nodes.len());
        wishes.resize(next.div_ceil(width), *y);
    }
    let rows = spread(&wishes, ROW);
    let places = layer.iter().zip(cells).map(|(&unit, first)| {
        let place =
            |cell: usize| Point::new((cell % width) as f32 * NARROW_COLUMN, rows[cell / width]);
        let unit = &mut units[unit];
        unit.y = place(first + unit.nodes.len() / 2).y;
        unit.nodes.iter().zip(first..).map(|(&node, cell)| (node, place(cell))).collect()
    });
    places.collect()
}
