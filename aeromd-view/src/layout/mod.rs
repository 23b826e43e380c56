//! Gives each node of a view a place. The same view always gets the same places.

mod force;
mod grouped;
mod guide;
mod hierarchy;
mod nested;
mod pack;
mod point;
mod radial;
mod repulsion;
mod spread;
mod update;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use force::{Preset, Simulation};
pub use guide::Guide;
pub use nested::{Frame, NestedLayout};
pub use point::Point;
use serde::{Deserialize, Serialize};

use crate::View;
use aeromd_graph::UnknownName;

/// The shape of a [`Layout`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Arrangement {
    /// A band of columns for each kind, in path order. One kind fills a grid.
    Grouped,
    /// Edges pull and nodes push, which brings out clusters.
    #[default]
    Network,
    /// A ring for each hop from the best-connected node of each connected part.
    Radial,
    /// Edges run from left to right, and the files of a cycle stand together.
    Hierarchical,
}

impl Arrangement {
    /// Every arrangement.
    pub const ALL: &[Self] = &[Self::Grouped, Self::Network, Self::Radial, Self::Hierarchical];
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Grouped => "grouped",
            Self::Network => "network",
            Self::Radial => "radial",
            Self::Hierarchical => "hierarchical",
        })
    }
}

impl FromStr for Arrangement {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_in(Self::ALL, name)
    }
}

/// The places of a view's nodes, in units that read well as pixels. `y` grows downwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    arrangement: Arrangement,
    preset: Preset,
    ids: Vec<Arc<str>>,
    points: Vec<Point>,
    guides: Vec<Guide>,
}

/// Places for some of a view's nodes.
#[derive(Default)]
struct Piece {
    points: Vec<(usize, Point)>,
    guides: Vec<Guide>,
}

impl Layout {
    /// Lays out a view. A network has the balanced preset; [`Simulation`] offers the others.
    pub fn new(view: &View, arrangement: Arrangement) -> Self {
        let whole = match arrangement {
            Arrangement::Network => return Simulation::new(view, Preset::default()).settle(),
            Arrangement::Grouped => grouped::place(view),
            Arrangement::Radial => pack::pack(view, radial::place(view)),
            Arrangement::Hierarchical => pack::pack(view, hierarchy::place(view)),
        };
        Self::from_piece(view, arrangement, Preset::default(), whole)
    }

    /// Each node's place, in the order of the view's nodes.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The place of one node.
    pub fn point(&self, id: &str) -> Option<Point> {
        self.ids.binary_search_by(|other| (**other).cmp(id)).ok().map(|place| self.points[place])
    }

    /// What to draw behind the nodes, so that the arrangement can be read.
    pub fn guides(&self) -> &[Guide] {
        &self.guides
    }

    /// The upper left and lower right corners of the nodes and guides.
    pub fn bounds(&self) -> (Point, Point) {
        Point::bounds(
            self.points.iter().copied().chain(self.guides.iter().flat_map(Guide::corners)),
        )
    }

    fn from_piece(view: &View, arrangement: Arrangement, preset: Preset, whole: Piece) -> Self {
        let mut points = vec![Point::default(); view.nodes().len()];
        whole.points.into_iter().for_each(|(node, point)| points[node] = point);
        let mut guides = whole.guides;
        if arrangement != Arrangement::Grouped {
            guides.extend(guide::captions(view, &points));
        }
        Self {
            arrangement,
            preset,
            ids: view.nodes().iter().map(|it| it.id.clone()).collect(),
            points,
            guides,
        }
    }
}
