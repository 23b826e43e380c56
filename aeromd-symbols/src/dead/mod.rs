//! The code that no use leads to from an entry.
//!
//! ```
//! use aeromd_graph::Workspace;
//! use aeromd_symbols::SymbolGraph;
//!
//! let script = "def main(): ...\ndef spare(): ...\n\nif __name__ == '__main__':\n    main()\n";
//! let workspace = Workspace::from_files([("tool.py", script)])?;
//! let liveness = SymbolGraph::new(&workspace.snapshot()).liveness(&Default::default())?;
//! assert_eq!(liveness.report().items[0].name.as_deref(), Some("spare"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod declarations;
mod dependencies;
mod entries;
mod files;
mod reach;
mod report;
mod spelled;
mod units;
mod uses;

use std::collections::BTreeMap;
use std::fmt;

use aeromd_core::{Coverage, Task, WorkspacePath};
use aeromd_graph::Package;
pub use answer::{Cut, DeadCode, DeadItem, ItemKind, Life, Place, Step};
use reach::{Edges, Node, Reached};
use rustc_hash::FxHashMap;
use units::Units;

use crate::api::Exporter;
use crate::world::{Decl, FileId, World};
use crate::{SymbolError, SymbolGraph};

/// What is alive in one snapshot, and why.
pub struct Liveness {
    graph: SymbolGraph,
    units: Vec<Units>,
    edges: Edges,
    /// What the entries lead to: certainly, and through doubts too.
    alive: [Reached; 2],
    /// The same with the tests.
    tested: [Reached; 2],
    /// The type of each member, and what each extension is there for.
    owners: FxHashMap<Decl, Decl>,
    mentions: BTreeMap<Node, Vec<Place>>,
    /// The unused dependencies, those of tests alone, and the undeclared ones.
    dependencies: [Vec<DeadItem>; 3],
    coverage: Coverage,
}

/// The graph of uses while it is built.
struct Analysis<'a> {
    world: &'a World,
    task: &'a Task,
    exporter: Exporter<'a>,
    packages: Vec<Package>,
    /// The files of code.
    files: Vec<FileId>,
    /// By the place of each file.
    units: Vec<Units>,
    owners: FxHashMap<Decl, Decl>,
}

impl SymbolGraph {
    /// Follows every use from the entries: programs, the public names of libraries, what frameworks
    /// load, and the `entries` of `aeromd.toml`.
    ///
    /// # Errors
    /// If there is no entry, the snapshot is stale, or the task is stopped.
    pub fn liveness(&self, task: &Task) -> Result<Liveness, SymbolError> {
        let world = &*self.world;
        let exporter = Exporter::new(world, task)?;
        let all = Vec::from_iter(world.all());
        let mut analysis = Analysis {
            world,
            task,
            exporter,
            packages: world.snapshot.packages(),
            files: all.iter().copied().filter(|&it| !world.is_page(it)).collect(),
            units: world.each(&all, task, |file| Units::read(world, file, task))?,
            owners: FxHashMap::default(),
        };
        analysis.spread_effects();
        analysis.find_owners()?;

        let mut edges = Edges::default();
        let heirs = analysis.add_uses(&mut edges)?;
        let mut gaps = analysis.add_entries(&mut edges)?;
        analysis.add_exports(&mut edges)?;
        let unstarted = analysis.add_unstarted(&mut edges)?;

        // Only what is not certainly alive is worth a search for doubts.
        let alive = edges.reach(&[Node::Entry, Node::Tool], false);
        let mut mentions = BTreeMap::new();
        analysis.add_unseen_calls(&mut edges, &alive, &heirs)?;
        gaps.extend(analysis.add_spellings(&mut edges, &alive, &mut mentions)?);
        analysis.add_file_doubts(&mut edges, &mut mentions)?;
        analysis.add_exports(&mut edges)?;

        let reach = |starts: &[Node]| [false, true].map(|doubts| edges.reach(starts, doubts));
        let (alive, tested) =
            (reach(&[Node::Entry, Node::Tool]), reach(&[Node::Entry, Node::Tool, Node::Test]));
        let dependencies = analysis.dependencies(&alive[1], &tested[1])?;
        let mut coverage = world.coverage(&[], analysis.files.iter().copied());
        coverage.analysis =
            coverage.analysis.skipping(gaps.into_iter().chain(unstarted)).reading_paths();
        world.check_current(task)?;
        let Analysis { units, owners, .. } = analysis;
        Ok(Liveness {
            graph: self.clone(),
            units,
            edges,
            alive,
            tested,
            owners,
            mentions,
            dependencies,
            coverage,
        })
    }
}

impl Analysis<'_> {
    fn path(&self, file: FileId) -> &WorkspacePath {
        &self.world.file(file).path
    }

    /// The node that stands for a declaration: its own, that of what holds it, or its file's.
    fn node(&self, decl: Decl) -> Node {
        self.units[decl.file.place()].node(self.world.symbols(decl.file, self.task), decl)
    }

    /// The nearest package of a file's language.
    fn package_of(&self, file: FileId) -> Option<&Package> {
        let (path, family) = (self.path(file), self.world.rules(file).family);
        let mut around = self.packages.iter().filter(|it| it.family == family);
        around.rfind(|it| path.below(&it.folder()).is_some())
    }
}

impl fmt::Debug for Liveness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Liveness").field(&self.graph).finish()
    }
}
