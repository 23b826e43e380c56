//! The state of one workspace, and the course of an attempt.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use aeromd::search::{Searcher, Semantic};
use aeromd::tools::{Area, ErrorCode, Registry, ToolError};
use aeromd::view::page::{self, Viewer};
use aeromd::{Budgets, Change, Root, Snapshot, Store, Task, Workspace, WorkspacePath};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::calls::Call;
use crate::editor::Editor;
use crate::exchange::{Asked, Exchange, Lacking, Reply, Wanted};
use crate::files::HostFiles;
use crate::locked;
use crate::server::Served;
use crate::store::{Changed, PendingStore, PendingWriter};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Options {
    pub(crate) roots: Vec<RootOptions>,
    /// How many files to discover at most.
    max_files: Option<usize>,
    can_write: bool,
    /// The name of the host's embedding model.
    embedder: Option<String>,
    #[cfg(feature = "full")]
    #[serde(flatten)]
    pub(crate) online: crate::online::Options,
}

#[derive(Deserialize)]
pub(crate) struct RootOptions {
    uri: String,
    #[serde(default)]
    name: String,
    #[cfg(feature = "full")]
    pub(crate) repository: Option<String>,
}

/// How an attempt ended. With nothing `wanted` or `asked`, it has a `value` or an `error`.
#[derive(Default, Serialize)]
pub(crate) struct Outcome {
    wanted: BTreeSet<Wanted>,
    asked: Option<Asked>,
    /// Whether the call has had its effect, and so must not be made again.
    spent: bool,
    value: Value,
    error: Option<ToolError>,
    /// For the editor, from the language server.
    messages: Vec<Value>,
    stored: Changed<String>,
    written: Changed<WorkspacePath>,
}

pub(crate) struct Engine {
    pub(crate) options: Options,
    pub(crate) exchange: Arc<Exchange>,
    pub(crate) writer: Arc<PendingWriter>,
    pub(crate) records: Arc<PendingStore>,
    pub(crate) approvals: Arc<PendingStore>,
    /// Vectors hold whatever becomes of the attempt that made them.
    vectors: Arc<PendingStore>,
    pub(crate) semantic: Option<Semantic>,
    pub(crate) registry: Registry,
    pub(crate) editor: Editor,
    pub(crate) viewer: Viewer,
    pub(crate) served: Option<Served>,
    /// Until a call needs the graph, the files are only listed.
    pub(crate) has_graph: bool,
    /// The state that the host was last told of.
    pub(crate) reported: Option<Snapshot>,
    /// What has been fetched since the workspace last looked, by root and path.
    supplied: Vec<(String, String)>,
    pub(crate) outbox: Vec<Value>,
    /// The documents whose problems were found while a file was lacking.
    pub(crate) unpublished: BTreeSet<String>,
}

pub(crate) fn invalid(cause: impl std::fmt::Display) -> ToolError {
    ToolError::new(ErrorCode::InvalidInput, cause)
}

impl Engine {
    pub(crate) fn new(options: Options) -> Result<Self, ToolError> {
        let exchange = Arc::new(Exchange::new(options.embedder.clone().unwrap_or_default()));
        let vectors = Arc::<PendingStore>::default();
        // A search embeds only its query, since each batch of passages would cost an attempt.
        let semantic = Semantic::new(exchange.clone()).with_store(vectors.clone()).budget(0);
        let mut registry = Registry::new();
        registry.retain(|tool| {
            tool.annotations.read_only_hint || (options.can_write && tool.area != Area::Edits)
        });
        let mut shown = page::Options::default();
        shown.is_mounted = true;
        let (writer, records, approvals, editor) = Default::default();
        let (served, has_graph, reported, supplied, outbox, unpublished) = Default::default();
        let mut engine = Self {
            semantic: options.embedder.is_some().then_some(semantic),
            viewer: Viewer::new(shown),
            options,
            exchange,
            writer,
            records,
            approvals,
            vectors,
            registry,
            editor,
            served,
            has_graph,
            reported,
            supplied,
            outbox,
            unpublished,
        };
        engine.open(false, &Task::default())?;
        Ok(engine)
    }

    /// The roots of the options. What has been fetched for one that stays is kept.
    pub(crate) fn roots(&self) -> Vec<Root> {
        let mut known = locked(&self.writer.roots);
        let files = |root: &RootOptions| {
            let kept = known.iter().find(|it| it.uri == root.uri).cloned();
            kept.unwrap_or_else(|| HostFiles::new(&root.uri, self.exchange.clone()))
        };
        *known = self.options.roots.iter().map(files).collect();
        let root = |(root, files): (&RootOptions, &HostFiles)| {
            Root::new(&root.name, files.clone()).located_at(&root.uri)
        };
        self.options.roots.iter().zip(known.iter()).map(root).collect()
    }

    fn open(&mut self, has_graph: bool, task: &Task) -> Result<(), ToolError> {
        let mut budgets = Budgets::default();
        budgets.files = self.options.max_files.unwrap_or(budgets.files);
        let searcher =
            self.semantic.iter().cloned().fold(Searcher::default(), Searcher::with_semantic);
        let mut builder =
            self.roots().into_iter().fold(Workspace::builder(), |it, root| it.root(root));
        builder =
            builder.budgets(budgets).tolerate_bad_config().task(task.clone()).searcher(searcher);
        builder = builder
            .clock(self.exchange.clone())
            .store(self.records.clone())
            .editor(self.editor.access.clone());
        if self.options.can_write {
            builder = builder.writer(self.writer.clone());
        }
        if !has_graph {
            builder = builder.languages(&[]);
        }
        #[cfg(feature = "full")]
        let builder = self.connect(builder)?;
        (self.served, self.has_graph) = (Some(Served::new(builder.open()?)), has_graph);
        Ok(())
    }

    pub(crate) fn with_workspace<T>(
        &mut self,
        act: impl FnOnce(&mut Workspace) -> Result<T, aeromd::Error>,
    ) -> Result<T, ToolError> {
        let result = self.served.as_mut().and_then(|it| it.with(act));
        Ok(result.ok_or_else(|| {
            ToolError::new(ErrorCode::Internal, "the workspace is lost; open it again")
        })??)
    }

    pub(crate) fn snapshot(&mut self, task: &Task) -> Result<Snapshot, ToolError> {
        self.with_workspace(|it| Ok(it.snapshot().with_task(task.clone())))
    }

    pub(crate) fn supply(
        &mut self,
        wanted: Wanted,
        fetched: Result<Vec<u8>, String>,
    ) -> std::io::Result<()> {
        let (is_folder, root, path) = match wanted {
            Wanted::Folder { root, path } => (true, root, path),
            Wanted::File { root, path } => (false, root, path),
            Wanted::Stored { name } => {
                let bytes = fetched.map_err(std::io::Error::other)?;
                return [&self.records, &self.vectors]
                    .iter()
                    .try_for_each(|it| it.kept.write(&name, &bytes));
            }
        };
        if let Some(files) = locked(&self.writer.roots).iter().find(|it| it.uri == root) {
            if is_folder {
                files.supply_folder(&path, fetched)
            } else {
                files.supply_file(&path, fetched)
            }
            self.supplied.push((root, path));
        }
        Ok(())
    }

    pub(crate) fn attempt(&mut self, call: &str, replies: VecDeque<Reply>) -> Outcome {
        let task = Task::default().cancelled_by(self.exchange.begin(replies));
        let (task, mut spent) = (task.timeout(self.exchange.clone(), Duration::MAX), false);
        let result = serde_json::from_str(call).map_err(invalid).and_then(|call: Call| {
            self.catch_up(call.needs_graph(&self.registry), &task)?;
            if self.exchange.is_lacking() {
                return Ok(Value::Null);
            }
            let is_made_once = call.is_made_once();
            self.answer(call, &task).inspect(|_| spent = is_made_once)
        });

        let is_whole = !self.exchange.is_lacking();
        let Lacking { wanted, asked } = self.exchange.take_lacking();
        let mut written = std::mem::take(&mut *locked(&self.writer.pending));
        written.retain(|_, _| is_whole);
        let settled = self
            .approvals
            .settle(is_whole)
            .and_then(|_| Ok([self.records.settle(is_whole)?, self.vectors.settle(true)?]));
        let mut outcome = Outcome {
            wanted,
            asked,
            spent,
            written,
            messages: std::mem::take(&mut self.outbox),
            ..Outcome::default()
        };
        match settled
            .map_err(|it| ToolError::new(ErrorCode::Internal, it))
            .map(|it| outcome.stored.extend(it.into_iter().flatten()))
            .and(result)
        {
            Ok(value) if is_whole => outcome.value = value,
            Err(error) if is_whole => outcome.error = Some(error),
            _ => {}
        }
        outcome
    }

    /// To the workspace, a file that has been fetched is one that has become readable.
    fn catch_up(&mut self, needs_graph: bool, task: &Task) -> Result<(), ToolError> {
        let count = self.options.roots.len();
        let id = |(root, path): &(String, String)| {
            WorkspacePath::of_root(self.options.roots.iter().position(|it| it.uri == *root)?, count)
                .join(path)
        };
        let changes = Vec::from_iter(self.supplied.iter().filter_map(id).map(Change::reload));
        if !changes.is_empty() {
            self.with_workspace(|it| it.apply_all(changes, task))?;
            self.supplied.clear();
        }
        if needs_graph && !self.has_graph && !self.exchange.is_lacking() {
            self.open(true, task)?;
        }
        if self.has_graph && self.reported.is_none() && !self.exchange.is_lacking() {
            self.reported = Some(self.snapshot(&Task::default())?);
        }
        Ok(())
    }
}
