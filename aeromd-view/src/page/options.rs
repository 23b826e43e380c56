//! What a host chooses for the page, and what it adds from outside the graph.

use std::collections::BTreeMap;

use aeromd_core::WorkspacePath;
use serde::Serialize;

use crate::Arrangement;

/// How the page starts, and how much it holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The layout to start in.
    pub layout: Arrangement,
    /// The file to start at.
    pub active: Option<WorkspacePath>,
    /// Whether the page should ask its server for `data` every second, and for `source/PATH`.
    pub is_served: bool,
    /// Whether the page is in a frame, whose parent sends it data and opens its files.
    pub is_mounted: bool,
    /// How to open a file outside the page. Without it, the page has no links.
    pub links: Option<Links>,
    /// Past this many nodes in a folder, they are folded into runs of names. The default is 3,000.
    pub max_nodes: usize,
    /// Past this many files of code, the symbols are left out. The default is 5,000.
    pub max_symbol_files: usize,
    /// The files that change most.
    pub history: History,
    /// What to show of each node that is an issue or a pull request, by its id.
    pub work: BTreeMap<String, WorkItem>,
}

impl Default for Options {
    fn default() -> Self {
        let (layout, active, is_served, is_mounted, links, history, work) = Default::default();
        let (max_nodes, max_symbol_files) = (3000, 5000);
        Self {
            layout,
            active,
            is_served,
            is_mounted,
            links,
            max_nodes,
            max_symbol_files,
            history,
            work,
        }
    }
}

/// How to open a file outside the page.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Links {
    /// For each root, what comes before a path from it.
    pub roots: Vec<String>,
    /// What comes between that and a line, if such a link can name one.
    pub before_line: Option<&'static str>,
}

/// What is shown of an issue or a pull request.
#[derive(Clone, Debug, Serialize)]
pub struct WorkItem {
    /// Its address.
    pub url: String,
    /// The lines that describe it.
    pub details: Vec<String>,
}

/// The hotspots of the page.
#[derive(Clone, Debug, Default, Serialize)]
pub struct History {
    /// The highest priority comes first.
    pub hotspots: Vec<Hotspot>,
    /// What they were found in, or why there are none.
    pub notes: Vec<String>,
}

/// A file that changes often and is complex.
#[derive(Clone, Debug, Serialize)]
pub struct Hotspot {
    /// The file.
    pub path: WorkspacePath,
    /// How much it deserves attention, from 0 to 100.
    pub priority: f64,
    /// How many commits changed it.
    pub commits: usize,
    /// How many lines they added and deleted.
    pub churn: u64,
    /// The name and the complexity of its most complex function.
    pub worst: Option<(String, u32)>,
}
