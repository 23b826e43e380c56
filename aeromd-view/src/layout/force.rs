//! The network layout: edges are springs, nodes repel, and a group draws its own together.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use aeromd_core::Order;
use serde::{Deserialize, Serialize};

use super::pack::{pack, parts};
use super::repulsion::{Body, repel};
use super::{Arrangement, Layout, Piece, Point};
use crate::View;
use aeromd_graph::UnknownName;

/// The rest length of an edge, at least.
const EDGE_LENGTH: f32 = 70.0;
/// How fast that grows with the width of a connected part.
const STRETCH: f32 = 25.0;
const STIFFNESS: f32 = 0.6;
/// For each unit of a node's radius.
const REPULSION: f32 = 20.0;
/// The pull to the centre of a node's group.
const COHESION: Point = Point::new(1.1, 1.1);
/// The pull to the centre of its connected part. Screens are wide, so it is stronger vertically.
const GRAVITY: Point = Point::new(0.15, 0.25);
/// Forces fade from 1 to this.
const COLD: f32 = 0.002;
const TOP_SPEED: f32 = 200.0;
/// Beyond this, an `f32` cannot tell neighbouring places apart.
const FARTHEST: f32 = 1e7;

/// How a network moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// Settles in 300 steps.
    #[default]
    Balanced,
    /// Moves less, stays more compact, and settles in 200 steps.
    Calm,
    /// Swings further, spreads wider, and settles in 450 steps.
    Lively,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Balanced, Self::Calm, Self::Lively];

    /// The steps, the share of its speed that a node keeps in each, and a factor on repulsion.
    fn motion(self) -> (usize, f32, f32) {
        match self {
            Self::Balanced => (300, 0.6, 1.0),
            Self::Calm => (200, 0.45, 0.7),
            Self::Lively => (450, 0.72, 1.6),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Balanced => "balanced",
            Self::Calm => "calm",
            Self::Lively => "lively",
        })
    }
}

impl FromStr for Preset {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_in(Self::ALL, name)
    }
}

/// A network layout in motion. Each [`step`](Self::step) takes O(n log n) time.
#[derive(Clone)]
pub struct Simulation {
    view: View,
    preset: Preset,
    points: Vec<Point>,
    speeds: Vec<Point>,
    is_pinned: Vec<bool>,
    springs: Vec<Spring>,
    /// The connected parts, which do not act on one another.
    parts: Vec<Vec<Body>>,
    /// Sets of nodes, each with the pull to its centre.
    flocks: Vec<(Vec<usize>, Point)>,
    heat: f32,
    steps_left: usize,
    /// Whether each part still lies around the origin, to be packed when it is shown.
    is_unpacked: bool,
}

#[derive(Clone, Copy)]
struct Spring {
    ends: [usize; 2],
    length: f32,
    /// How much of the error each end makes up in a step.
    shares: [f32; 2],
}

impl Simulation {
    /// Starts from nothing.
    pub fn new(view: &View, preset: Preset) -> Self {
        let (nodes, neighbors) = (view.nodes(), view.neighbors());
        let (mut points, mut bodies, mut flocks) =
            (vec![Point::default(); nodes.len()], Vec::new(), Vec::new());
        let mut springs = Vec::new();
        for part in parts(&neighbors) {
            let mut members: Vec<_> = part.iter().map(|step| step.node).collect();
            members.order_by_key(|&node| (&nodes[node].group, node));
            let side = 30.0 * (members.len() as f32).sqrt();
            tile(&members, Point::default(), Point::new(side * 1.3, side / 1.3), &mut points);

            let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
            members
                .iter()
                .for_each(|&node| groups.entry(&nodes[node].group).or_default().push(node));
            let named = groups
                .into_iter()
                .filter(|(name, group)| !name.is_empty() && group.len() < members.len());
            flocks.extend(named.map(|(_, group)| (group, COHESION)));
            let body = |&node: &usize| Body {
                node,
                at: points[node],
                mass: REPULSION * nodes[node].radius(),
            };
            bodies.push(members.iter().map(body).collect());
            springs.extend(springs_of(view, &neighbors, &members));
            flocks.push((members, GRAVITY));
        }
        Self {
            view: view.clone(),
            preset,
            speeds: vec![Point::default(); nodes.len()],
            is_pinned: vec![false; nodes.len()],
            points,
            springs,
            parts: bodies,
            flocks,
            heat: 1.0,
            steps_left: preset.motion().0,
            is_unpacked: true,
        }
    }

    /// Goes on from a layout, as when the user starts to drag. Nodes that it lacks start near
    /// their neighbours.
    pub fn resume(view: &View, layout: &Layout, preset: Preset) -> Self {
        let mut simulation = Self {
            points: layout.extended_to(view),
            is_unpacked: false,
            ..Self::new(view, preset)
        };
        simulation.warm_up();
        simulation
    }

    /// Holds a node at a point, and lets the others adjust. An unknown id, or a point that is not
    /// within ten million units, is ignored.
    pub fn pin(&mut self, id: &str, at: Point) {
        let Some(node) =
            self.view.position(id).filter(|_| at.x.abs() <= FARTHEST && at.y.abs() <= FARTHEST)
        else {
            return;
        };
        self.points = self.layout().points;
        (self.points[node], self.is_pinned[node], self.is_unpacked) = (at, true, false);
        self.warm_up();
    }

    /// Lets a pinned node go.
    pub fn unpin(&mut self, id: &str) {
        if let Some(node) = self.view.position(id) {
            self.is_pinned[node] = false;
            self.warm_up();
        }
    }

    /// Moves every node once. It returns false, and moves nothing, once the layout has settled.
    pub fn step(&mut self) -> bool {
        let Some(left) = self.steps_left.checked_sub(1) else { return false };
        let (steps, inertia, repulsion) = self.preset.motion();
        self.pull_springs();
        self.pull_flocks();
        for part in self.parts.iter_mut().filter(|part| part.len() > 1) {
            part.iter_mut().for_each(|body| body.at = self.points[body.node]);
            repel(part, |node, push| self.speeds[node] += push * (repulsion * self.heat));
        }
        for ((point, speed), &is_pinned) in
            self.points.iter_mut().zip(&mut self.speeds).zip(&self.is_pinned)
        {
            *speed = *speed
                * if is_pinned { 0.0 } else { inertia.min(TOP_SPEED / speed.squared().sqrt()) };
            *point += *speed;
        }
        self.heat *= libm::powf(COLD, 1.0 / steps as f32);
        self.steps_left = left;
        true
    }

    /// Steps to the end.
    pub fn settle(mut self) -> Layout {
        while self.step() {}
        self.layout()
    }

    /// Where the nodes are now.
    pub fn layout(&self) -> Layout {
        let piece = |nodes: &mut dyn Iterator<Item = usize>| Piece {
            points: nodes.map(|node| (node, self.points[node])).collect(),
            guides: Vec::new(),
        };
        let whole = match self.is_unpacked {
            true => pack(
                &self.view,
                self.parts.iter().map(|part| piece(&mut part.iter().map(|it| it.node))).collect(),
            ),
            false => piece(&mut (0..self.points.len())),
        };
        Layout::from_piece(&self.view, Arrangement::Network, self.preset, whole)
    }

    /// Pins the nodes that `is_old` picks where they are.
    pub(super) fn holding(mut self, is_old: impl Fn(&str) -> bool) -> Self {
        self.is_pinned = self.view.nodes().iter().map(|node| is_old(&node.id)).collect();
        self.parts.retain(|part| part.iter().any(|body| !self.is_pinned[body.node]));
        self
    }

    fn warm_up(&mut self) {
        const WARM: f32 = 0.2;
        self.heat = self.heat.max(WARM);
        self.steps_left = self.steps_left.max(self.preset.motion().0 * 3 / 4);
    }

    fn pull_springs(&mut self) {
        for &Spring { ends: [a, b], length, shares } in &self.springs {
            // Looking one step ahead keeps the many springs of a hub from overshooting together.
            let span = self.points[b] + self.speeds[b] - self.points[a] - self.speeds[a];
            let error = span * (self.heat * (1.0 - length / span.squared().sqrt().max(0.01)));
            self.speeds[a] += error * shares[0];
            self.speeds[b] += error * -shares[1];
        }
    }

    fn pull_flocks(&mut self) {
        for (members, pull) in &self.flocks {
            let sum = members.iter().fold(Point::default(), |sum, &node| sum + self.points[node]);
            let centre = sum * (members.len() as f32).recip();
            for &node in members {
                let away = centre - self.points[node];
                self.speeds[node] += Point::new(away.x * pull.x, away.y * pull.y) * self.heat;
            }
        }
    }
}

/// The springs of one connected part. A spring is weak between two busy nodes, and moves the less
/// busy end more.
fn springs_of(view: &View, neighbors: &[Vec<usize>], part: &[usize]) -> Vec<Spring> {
    let pairs = part.iter().flat_map(|&a| neighbors[a].iter().map(move |&b| [a, b]));
    let mut pairs: Vec<_> = pairs.filter(|[a, b]| a < b).collect();
    // Springs in a row that share no node do not wait for one another in the processor.
    pairs.order_by_key(|[a, b]| b - a);

    // The more edges run between groups, the longer all must be for the groups to stand apart.
    let crossing = pairs.iter().filter(|&&[a, b]| view.nodes()[a].group != view.nodes()[b].group);
    let crossing = crossing.count() as f32 / pairs.len().max(1) as f32;
    let length = EDGE_LENGTH.max(STRETCH * crossing * (part.len() as f32).sqrt());
    let spring = |ends: [usize; 2]| {
        let [a, b] = ends.map(|end| neighbors[end].len() as f32);
        Spring { ends, length, shares: [b, a].map(|other| STIFFNESS * other / (a + b) / a.min(b)) }
    };
    pairs.into_iter().map(spring).collect()
}

/// Spreads nodes over a box, so that those near in the list start near in the plane.
fn tile(nodes: &[usize], corner: Point, size: Point, points: &mut [Point]) {
    if let [node] = *nodes {
        // Nodes that start in a line would stay in it.
        points[node] = corner + size * 0.5 + Point::spiral(node % 7 + 1, 3.0);
        return;
    }
    let (first, second) = nodes.split_at(nodes.len() / 2);
    let share = first.len() as f32 / nodes.len() as f32;
    let cut = if size.x > size.y {
        Point::new(size.x * share, 0.0)
    } else {
        Point::new(0.0, size.y * share)
    };
    let first_size =
        if size.x > size.y { Point::new(cut.x, size.y) } else { Point::new(size.x, cut.y) };
    tile(first, corner, first_size, points);
    tile(second, corner + cut, size - cut, points);
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("steps_left", &self.steps_left).finish_non_exhaustive()
    }
}
