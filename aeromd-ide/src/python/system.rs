//! Shows a snapshot's Python files to ty, and reads each only when ty asks.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use ruff_db::system::walk_directory::WalkDirectoryBuilder;
use ruff_db::system::{
    DirectoryEntry, InMemorySystem, Metadata, System, SystemPath, SystemPathBuf, SystemVirtualPath,
    WhichResult, WritableSystem,
};
use ruff_notebook::{Notebook, NotebookError};
use ruff_python_ast::AnyNodeRef;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};

/// ty recurses over the syntax tree, and an overflow would end the process.
const DEEPEST: usize = 400;
/// It also recurses from each assignment to those that it uses.
const MOST_ASSIGNMENTS: usize = 8000;

#[derive(Clone, Debug)]
pub(super) struct SnapshotSystem {
    snapshot: Snapshot,
    /// The tree of folders and files, all empty.
    tree: InMemorySystem,
    ids: Arc<BTreeMap<SystemPathBuf, WorkspacePath>>,
    /// The files that ty asked for and did not get, with the reason.
    withheld: Arc<Mutex<BTreeMap<WorkspacePath, String>>>,
}

impl SnapshotSystem {
    pub(super) fn new(snapshot: &Snapshot) -> io::Result<Self> {
        let files = snapshot
            .files()
            .into_iter()
            .filter(|it| Language::of(it.name()) == Some(Language::Python));
        let ids: BTreeMap<_, _> = files.map(|id| (mounted(snapshot, &id), id)).collect();
        let tree = InMemorySystem::default();
        tree.fs().write_files_all(ids.keys().map(|path| (path, "")))?;
        Ok(Self { snapshot: snapshot.clone(), tree, ids: ids.into(), withheld: Arc::default() })
    }

    pub(super) fn id(&self, path: &SystemPath) -> Option<&WorkspacePath> {
        self.ids.get(path)
    }

    pub(super) fn withheld(&self) -> BTreeMap<WorkspacePath, String> {
        self.withheld.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn text(&self, id: &WorkspacePath) -> Result<String, String> {
        let text = self.snapshot.read(id).map_err(|error| error.to_string())?.into_string();
        let mut gauge = Gauge::default();
        gauge.visit_body(
            ruff_python_parser::parse_unchecked_source(&text, Default::default()).suite(),
        );
        let fault = match gauge {
            Gauge { deepest, .. } if deepest > DEEPEST => {
                format!("nests or chains more than {DEEPEST} levels deep")
            }
            Gauge { assignments, .. } if assignments > MOST_ASSIGNMENTS => {
                format!("has more than {MOST_ASSIGNMENTS} assignments")
            }
            _ => return Ok(text),
        };
        Err(format!("`{id}` {fault}; split it, or ignore the file"))
    }
}

/// Each root lies under its own name, by which a root that is a package is imported.
pub(super) fn mounted(snapshot: &Snapshot, id: &WorkspacePath) -> SystemPathBuf {
    let name = snapshot
        .roots()
        .nth(id.root_index())
        .map(|root| root.name())
        .filter(|name| !name.is_empty());
    format!("/{}/{}/{}", id.root_index(), name.unwrap_or("root"), id.relative())
        .trim_end_matches('/')
        .into()
}

#[derive(Default)]
struct Gauge {
    depth: usize,
    deepest: usize,
    assignments: usize,
}

impl<'a> SourceOrderVisitor<'a> for Gauge {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        self.assignments += usize::from(
            node.is_stmt_assign()
                || node.is_stmt_aug_assign()
                || node.is_stmt_ann_assign()
                || node.is_expr_named(),
        );
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.deepest > DEEPEST { TraversalSignal::Skip } else { TraversalSignal::Traverse }
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.depth -= 1;
    }
}

impl System for SnapshotSystem {
    fn read_to_string(&self, path: &SystemPath) -> io::Result<String> {
        let id = self.id(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.text(id).unwrap_or_else(|reason| {
            self.withheld.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), reason);
            String::new()
        }))
    }

    fn path_metadata(&self, path: &SystemPath) -> io::Result<Metadata> {
        self.tree.path_metadata(path)
    }

    fn canonicalize_path(&self, path: &SystemPath) -> io::Result<SystemPathBuf> {
        self.tree.canonicalize_path(path)
    }

    fn is_same_file(&self, first: &SystemPath, second: &SystemPath) -> io::Result<bool> {
        self.tree.is_same_file(first, second)
    }

    fn which(&self, name: &str) -> WhichResult {
        self.tree.which(name)
    }

    fn read_to_notebook(&self, path: &SystemPath) -> Result<Notebook, NotebookError> {
        self.tree.read_to_notebook(path)
    }

    fn read_virtual_path_to_string(&self, path: &SystemVirtualPath) -> io::Result<String> {
        self.tree.read_virtual_path_to_string(path)
    }

    fn read_virtual_path_to_notebook(
        &self,
        path: &SystemVirtualPath,
    ) -> Result<Notebook, NotebookError> {
        self.tree.read_virtual_path_to_notebook(path)
    }

    fn current_directory(&self) -> &SystemPath {
        self.tree.current_directory()
    }

    fn user_config_directory(&self) -> Option<SystemPathBuf> {
        None
    }

    fn cache_dir(&self) -> Option<SystemPathBuf> {
        None
    }

    fn read_directory<'a>(
        &'a self,
        path: &SystemPath,
    ) -> io::Result<Box<dyn Iterator<Item = io::Result<DirectoryEntry>> + 'a>> {
        self.tree.read_directory(path)
    }

    fn walk_directory(&self, path: &SystemPath) -> WalkDirectoryBuilder {
        self.tree.walk_directory(path)
    }

    fn as_writable(&self) -> Option<&dyn WritableSystem> {
        None
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn dyn_clone(&self) -> Box<dyn System> {
        Box::new(self.clone())
    }
}
