use std::fmt;
use std::sync::{Arc, OnceLock};

use aeromd_core::discovery::{DiscoveryRules, Walker};
use aeromd_core::{Budgets, ContentVersion, ReadError, Root, SourceText, Sources, WorkspacePath};
use aeromd_parse::{Dialect, Facts};

use crate::index::{FileId, Index, Record};
use crate::query::Topology;
use crate::resolve::Inferred;
use crate::resolve::{Memo, Probe};
use crate::setup::Setup;
use crate::{Config, Error, Site};

/// A workspace at one moment: the handle through which it is asked questions.
///
/// It is cheap to clone, can be sent to other threads, and stays as it is while the workspace
/// goes on changing. It holds facts and unsaved text, but no text from the roots.
///
/// Wherever a method takes a path, it takes a [`WorkspacePath`] or its text.
#[derive(Clone)]
pub struct Snapshot(Arc<State>);

struct State {
    index: Index,
    sources: Sources,
    setup: Arc<Setup>,
    /// The discovered files, by path.
    files: OnceLock<Vec<WorkspacePath>>,
    topology: OnceLock<Topology>,
    memo: OnceLock<Memo>,
    rewrites: OnceLock<Vec<Inferred>>,
}

impl Snapshot {
    pub(crate) fn new(index: Index, sources: Sources, setup: Arc<Setup>) -> Self {
        Self(Arc::new(State {
            index,
            sources,
            setup,
            files: OnceLock::new(),
            topology: OnceLock::new(),
            memo: OnceLock::new(),
            rewrites: OnceLock::new(),
        }))
    }

    pub(crate) fn inferred_rewrites(&self) -> &[Inferred] {
        self.0.rewrites.get_or_init(|| self.infer_rewrites())
    }

    /// The roots, in order.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = &Root> {
        self.0.sources.roots()
    }

    /// The limits in force.
    pub fn budgets(&self) -> &Budgets {
        &self.walker().budgets
    }

    /// The configuration in force in the root that holds `path`.
    pub fn config(&self, path: &WorkspacePath) -> &Config {
        self.setup().config(path)
    }

    /// Checks an id, an absolute path or a `file:` URI, and gives the id. The file need not exist.
    ///
    /// # Errors
    /// If the text names no place in a root.
    pub fn path(&self, id: impl AsRef<str>) -> Result<WorkspacePath, Error> {
        Ok(self.0.sources.path(id.as_ref())?)
    }

    /// The absolute path of an id, written with `/`, if its root has a location.
    pub fn location(&self, path: &WorkspacePath) -> Option<String> {
        self.0.sources.location(path)
    }

    /// The `file:` URI of an id, if its root has a location.
    pub fn uri(&self, path: &WorkspacePath) -> Option<String> {
        self.0.sources.uri(path)
    }

    /// The absolute path of an id as its root's system writes it, if that root has a location.
    pub fn native_path(&self, path: &WorkspacePath) -> Option<String> {
        self.0.sources.native_path(path)
    }

    /// Whether anything is at `path`, discovered or not.
    pub fn exists(&self, path: &WorkspacePath) -> bool {
        self.0.sources.kind(path).is_some()
    }

    /// The version of a file's buffer, if one is [open](crate::Change::open).
    pub fn buffer_version(&self, path: &WorkspacePath) -> Option<i32> {
        self.0.sources.buffer_version(path)
    }

    /// The files that have an open buffer.
    pub fn buffers(&self) -> Vec<WorkspacePath> {
        self.0.sources.buffers()
    }

    /// Whether a text that was laid over a file differs from the one in its root.
    pub fn is_unsaved(&self, path: &WorkspacePath) -> bool {
        self.0.sources.is_unsaved(path)
    }

    /// Every folder that discovery entered, roots included, by path.
    pub fn folders(&self) -> Vec<WorkspacePath> {
        self.paths(Record::is_folder)
    }

    /// Every discovered file, node or not, by path.
    pub fn files(&self) -> Vec<WorkspacePath> {
        self.0.files.get_or_init(|| self.paths(Record::is_file)).clone()
    }

    /// The highest paths that exist and that discovery left out, symbolic links among them, by path.
    pub fn left_out(&self) -> Vec<WorkspacePath> {
        self.paths(Record::is_left_out)
    }

    /// The submodules that are not checked out.
    pub fn absent_submodules(&self) -> Vec<WorkspacePath> {
        let lists = self.paths(|it| it.path().name() == ".gitmodules");
        let all = lists.iter().flat_map(|list| self.sources().submodules(list));
        all.filter(|it| self.sources().is_absent_submodule(it)).collect()
    }

    /// What discovery leaves out.
    pub fn discovery_rules(&self) -> &DiscoveryRules {
        &self.walker().rules
    }

    pub(crate) fn paths(&self, wanted: impl Fn(&Record) -> bool) -> Vec<WorkspacePath> {
        let records = self.index().records().filter(|(_, record)| wanted(record));
        let mut paths: Vec<_> = records.map(|(_, record)| record.path().clone()).collect();
        paths.sort_unstable();
        paths
    }

    /// The sites and vaults that were found or declared, by root.
    pub fn sites(&self) -> Vec<Site> {
        self.setup().sites.listed()
    }

    /// The site or vault that reads a file.
    pub fn site_of(&self, file: &WorkspacePath) -> Option<Site> {
        let site = self.setup().sites.of(file)?;
        Some(Site { generator: site.generator, root: site.root().clone() })
    }

    /// What a text would say if it were the file at `path`, as the site around that reads it.
    pub fn scan(&self, path: &WorkspacePath, text: &str) -> Facts {
        let scan = |dialect: Dialect| {
            self.setup().sites.flavor(path, dialect.language()).scan(
                text,
                dialect,
                self.budgets().frontmatter,
            )
        };
        Dialect::of(path.name()).map(scan).unwrap_or_default()
    }

    /// What a node's own text says: its unresolved references and its anchors.
    ///
    /// # Errors
    /// If the file is not discovered, or is no node.
    pub fn facts(&self, path: impl AsRef<str>) -> Result<&Facts, Error> {
        let (_, record) = self.file(path.as_ref())?;
        let node = record.node.as_ref().ok_or_else(|| Error::NotANode(record.path().clone()))?;
        Ok(&node.parsed.facts)
    }

    /// Whether a file is in the graph: discovered, and in a language that is read.
    pub fn is_node(&self, path: &WorkspacePath) -> bool {
        self.index().find(path.as_str()).is_some_and(|(_, record)| record.node.is_some())
    }

    /// Whether discovery entered a folder at this path.
    pub fn is_folder(&self, path: &WorkspacePath) -> bool {
        self.index().find(path.as_str()).is_some_and(|(_, record)| record.is_folder())
    }

    /// Whether discovery found a file at this path.
    pub fn is_file(&self, path: &WorkspacePath) -> bool {
        self.index().find(path.as_str()).is_some_and(|(_, record)| record.is_file())
    }

    /// The version of the text that a node's facts came from, if it is a node and could be read.
    pub fn version(&self, path: &WorkspacePath) -> Option<ContentVersion> {
        self.index().find(path.as_str())?.1.node.as_ref()?.parsed.version
    }

    /// Reads a discovered file. A node that is no longer the text that this snapshot describes
    /// gives [`ReadError::Stale`].
    ///
    /// # Errors
    /// If no discovered file has this path, or it cannot be read.
    pub fn read(&self, path: impl AsRef<str>) -> Result<SourceText, Error> {
        let path = self.file(path.as_ref())?.1.path();
        self.read_text(path).map_err(|source| Error::Read { path: path.clone(), source })
    }

    pub(crate) fn read_text(&self, path: &WorkspacePath) -> Result<SourceText, ReadError> {
        let text = self.0.sources.read(path, self.budgets().file_bytes).map(|(text, _)| text);
        match (self.version(path), text) {
            (Some(version), Ok(text)) if text.version() == version => Ok(text),
            (Some(_), _) => Err(ReadError::Stale),
            (None, text) => text,
        }
    }

    /// The record of a discovered file, or the reason that there is none.
    pub(crate) fn file(&self, id: &str) -> Result<(FileId, &Record), Error> {
        let path = self.path(id)?;
        if let Some(found) = self.index().find(path.as_str()).filter(|it| it.1.is_file()) {
            return Ok(found);
        }
        match path.descent().map_while(|step| self.index().find(step)).last() {
            Some((_, record)) if record.is_left_out() => Err(Error::Excluded(path)),
            _ => Err(Error::NotFound(path)),
        }
    }

    /// Whether two handles are for one snapshot.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    /// The roots with the unsaved changes over them, as they are now and whatever discovery says.
    #[doc(hidden)]
    pub fn sources(&self) -> &Sources {
        &self.0.sources
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.0.setup
    }

    /// How many threads a call may use.
    pub fn threads(&self) -> aeromd_core::Threads {
        self.walker().threads
    }

    pub(crate) fn walker(&self) -> &Walker {
        &self.0.setup.walker
    }

    /// For resolving what a caller asks about, apart from the workspace's own references.
    pub(crate) fn probe(&self) -> Probe<'_> {
        Probe::new(
            self.index(),
            self.sources(),
            self.0.memo.get_or_init(Memo::default),
            self.setup(),
        )
    }

    pub(crate) fn topology(&self) -> &Topology {
        self.0.topology.get_or_init(|| Topology::new(self, |_| true))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("roots", &self.roots().collect::<Vec<_>>())
            .field("files", &self.index().counts.files)
            .finish_non_exhaustive()
    }
}
