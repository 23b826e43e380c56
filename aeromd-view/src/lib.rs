//! The graph as something to draw: a [`View`] of it, cut to a budget, and then laid out.
//!
//! ```
//! use aeromd_graph::Workspace;
//! use aeromd_view::{Arrangement, Layout, Lens, View};
//!
//! let workspace = Workspace::from_files([("a.md", "[[b]]"), ("b.md", ""), ("c.py", "")])?;
//! let whole = View::from(&workspace.snapshot().graph());
//! let projection = whole.project(&Lens::default().active("a.md").max_nodes(2));
//! assert_eq!(projection.omitted.nodes, 1);
//!
//! let layout = Layout::new(&projection.view, Arrangement::Hierarchical);
//! assert!(layout.point("a.md").map(|it| it.x) < layout.point("b.md").map(|it| it.x));
//! # Ok::<(), aeromd_graph::Error>(())
//! ```
//!
//! [`page`] puts all of a workspace into one interactive HTML page.

mod groups;
mod kind;
mod layout;
pub mod page;
mod projection;
mod svg;
mod tree;
mod view;

pub use groups::Group;
pub use kind::NodeKind;
pub use layout::{Arrangement, Frame, Guide, Layout, NestedLayout, Point, Preset, Simulation};
pub use projection::{Lens, Omitted, Projection};
pub use svg::XmlText;
use tree::Level;
pub use tree::{Part, Tree};
use view::{Step, walk};
pub use view::{View, ViewEdge, ViewNode};
