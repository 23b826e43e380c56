//! Carries a layout over to a changed view.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arrangement, Layout, Point, Simulation};
use crate::View;

/// The side of the squares that hold one node each.
const SQUARE: f32 = 18.0;

impl Layout {
    /// The layout of a changed view, in which every node that remains keeps its place and new
    /// ones take free places. Rings and layers may then be inexact, until [`Layout::new`].
    #[must_use]
    pub fn updated(&self, view: &View) -> Self {
        let is_old = |id: &str| self.point(id).is_some();
        let is_all_new = !view.nodes().iter().any(|node| is_old(&node.id));
        let points = match self.arrangement {
            Arrangement::Network if is_all_new => {
                return Simulation::new(view, self.preset).settle();
            }
            still if is_all_new => return Self::new(view, still),
            Arrangement::Network => {
                let settled = Simulation::resume(view, self, self.preset).holding(is_old).settle();
                in_free_places(&self.places_in(view), settled.points)
            }
            _ => self.extended_to(view),
        };
        let ids = view.nodes().iter().map(|node| node.id.clone()).collect();
        Self { ids, points, guides: self.guides.clone(), ..*self }
    }

    /// The old places, and for each new node a free one near where it belongs.
    pub(super) fn extended_to(&self, view: &View) -> Vec<Point> {
        let old = self.places_in(view);
        old.iter().copied().collect::<Option<_>>().unwrap_or_else(|| {
            let wanted = match self.arrangement {
                Arrangement::Network => self.beside_neighbors(view, &old),
                still => as_in_fresh(Self::new(view, still).points(), &old),
            };
            in_free_places(&old, wanted)
        })
    }

    fn places_in(&self, view: &View) -> Vec<Option<Point>> {
        view.nodes().iter().map(|node| self.point(&node.id)).collect()
    }

    fn beside_neighbors(&self, view: &View, old: &[Option<Point>]) -> Vec<Point> {
        let (low, high) = Point::bounds(self.points.iter().copied());
        let margin = Point::new(high.x + 4.0 * SQUARE, low.y);
        let mean = |others: &Vec<usize>| {
            let placed: Vec<_> = others.iter().filter_map(|&other| old[other]).collect();
            let sum = placed.iter().copied().reduce(|sum, point| sum + point);
            sum.map_or(margin, |sum| sum * (placed.len() as f32).recip())
        };
        view.neighbors().iter().map(mean).collect()
    }
}

/// Each node's place in a fresh layout, moved as the last old node before it has moved.
fn as_in_fresh(fresh: &[Point], old: &[Option<Point>]) -> Vec<Point> {
    let shifts = || fresh.iter().zip(old).map(|(&fresh, old)| old.map(|old| old - fresh));
    let mut shift = shifts().flatten().next().unwrap_or_default();
    let moved = shifts().zip(fresh).map(|(own, &fresh)| {
        shift = own.unwrap_or(shift);
        fresh + shift
    });
    moved.collect()
}

/// Each node's `old` place, or else the free one nearest to the `wanted` one.
fn in_free_places(old: &[Option<Point>], wanted: Vec<Point>) -> Vec<Point> {
    let square = |point: Point| [point.x, point.y].map(|it| (it / SQUARE).floor() as i32);
    let mut taken: FxHashSet<_> = old.iter().flatten().copied().map(square).collect();
    // Where many want one place, each goes on from where the last stopped.
    let mut tried = FxHashMap::default();
    let mut free_near = |wish: Point| loop {
        let turn = tried.entry(square(wish)).or_insert(0);
        let point = wish + Point::spiral(*turn, SQUARE);
        *turn += 1;
        let around =
            [-0.5, 0.5].map(|x| [-0.5, 0.5].map(|y| square(point + Point::new(x, y) * SQUARE)));
        if !around.as_flattened().iter().any(|it| taken.contains(it)) {
            taken.insert(square(point));
            break point;
        }
    };
    old.iter().zip(wanted).map(|(old, wish)| old.unwrap_or_else(|| free_near(wish))).collect()
}
