use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::Order;
use serde::Serialize;

use super::Point;
use crate::View;

/// Something to draw besides nodes and edges.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Guide {
    /// A text that starts at a point, above a band of nodes.
    #[non_exhaustive]
    Heading {
        /// Where it starts.
        at: Point,
        /// What it says.
        text: Arc<str>,
    },
    /// The name of a group, centred where its nodes are densest.
    #[non_exhaustive]
    Caption {
        /// Its centre.
        at: Point,
        /// The group.
        text: Arc<str>,
    },
    /// The circle of the nodes at one distance from the centre.
    #[non_exhaustive]
    Ring {
        /// Its centre.
        at: Point,
        /// Its radius.
        radius: f32,
    },
    /// A box around the nodes of a cycle.
    #[non_exhaustive]
    Cycle {
        /// Its upper left corner.
        at: Point,
        /// Its width and height.
        size: Point,
    },
}

impl Guide {
    /// The point that it is placed by.
    pub fn at(&self) -> Point {
        let (Self::Heading { at, .. }
        | Self::Caption { at, .. }
        | Self::Ring { at, .. }
        | Self::Cycle { at, .. }) = self;
        *at
    }

    /// Two opposite corners of what it covers.
    pub(super) fn corners(&self) -> [Point; 2] {
        match *self {
            Self::Ring { at, radius } => {
                [-radius, radius].map(|reach| at + Point::new(reach, reach))
            }
            Self::Cycle { at, size } => [at, at + size],
            Self::Heading { at, .. } | Self::Caption { at, .. } => [at, at],
        }
    }

    pub(super) fn shift(&mut self, by: Point) {
        let (Self::Heading { at, .. }
        | Self::Caption { at, .. }
        | Self::Ring { at, .. }
        | Self::Cycle { at, .. }) = self;
        *at += by;
    }
}

/// A caption for each group that has a name and some edges, largest group first.
pub(super) fn captions(view: &View, points: &[Point]) -> Vec<Guide> {
    /// Of a larger group, an even sample will do.
    const SAMPLE: usize = 200;
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (node, &point) in
        view.nodes().iter().zip(points).filter(|(it, _)| it.degree > 0 && !it.group.is_empty())
    {
        groups.entry(&node.group).or_default().push(point);
    }
    let mut groups: Vec<_> = groups.into_iter().filter(|(_, members)| members.len() >= 3).collect();
    groups.order_by_key(|(_, members)| Reverse(members.len()));
    let captions = groups.into_iter().filter_map(|(name, members)| {
        let sample = || members.iter().copied().step_by(members.len().div_ceil(SAMPLE));
        let remoteness =
            |point: Point| sample().map(|other| point.distance(other).sqrt()).sum::<f32>();
        let (_, at) =
            sample().map(|point| (remoteness(point), point)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Guide::Caption { at, text: name.clone() })
    });
    captions.collect()
}
