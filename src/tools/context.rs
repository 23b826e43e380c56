use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::{ErrorCode, ToolError};
use crate::codemap::Mapper;
use crate::editor::EditorAccess;
use crate::github::{GitHub, Repository, Timestamp};
use crate::ide::{Journal, Navigator, PlanShelf};
use crate::search::Searcher;
use crate::{Approval, Clock, Git, Snapshot, Store, Task, WorkspacePath, Writer};

/// All that one call may use. It is cheap to make, so make one for each call.
#[derive(Clone)]
#[must_use]
pub struct Context {
    snapshot: Snapshot,
    task: Task,
    clock: Option<Arc<dyn Clock>>,
    pub(super) freshness: Freshness,
    pub(super) editor: EditorAccess,
    pub(super) searcher: Searcher,
    pub(super) navigator: Navigator,
    pub(super) git: Option<Arc<dyn Git>>,
    pub(super) github: Option<GitHub>,
    pub(super) repositories: Vec<(usize, Repository)>,
    pub(super) approvals: Option<Arc<dyn Store>>,
    pub(super) mapper: Option<Mapper>,
    pub(super) plans: PlanShelf,
    pub(super) journal: Journal,
    writer: Option<Arc<dyn Writer>>,
    approval: Option<Arc<dyn Approval>>,
}

/// How the host keeps the workspace current, as `aeromd_get_index_status` reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "mode", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Freshness {
    /// The host reports changes itself, or opens the workspace for each call.
    #[default]
    Manual,
    /// The system reports changes.
    Watching,
    /// Every file's size and time are looked at.
    Sweeping {
        /// Why the system's reports cannot be used.
        reason: String,
    },
}

impl Context {
    /// A call on `snapshot`, which nothing can cancel.
    pub fn new(snapshot: Snapshot) -> Self {
        #[cfg(feature = "disk")]
        let clock = Some(Arc::new(crate::SystemClock) as _);
        #[cfg(not(feature = "disk"))]
        let clock = None;
        #[cfg(feature = "git")]
        let git = Some(Arc::new(crate::GitCommand) as _);
        #[cfg(not(feature = "git"))]
        let git = None;
        Self {
            snapshot,
            task: Task::default(),
            clock,
            freshness: Freshness::default(),
            editor: EditorAccess::default(),
            searcher: Searcher::default(),
            navigator: Navigator::default(),
            git,
            github: None,
            repositories: Vec::new(),
            approvals: None,
            mapper: None,
            plans: PlanShelf::default(),
            journal: Journal::new(Arc::new(crate::MemoryStore::default())),
            writer: None,
            approval: None,
        }
    }

    /// Gives the call cancellation, a deadline and progress.
    pub fn with_task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// Sets the clock for tools' own timeouts. Without the `disk` feature there is none by
    /// default, and they do not apply.
    pub fn with_clock(self, clock: Arc<dyn Clock>) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Says how the workspace is kept current.
    pub fn with_freshness(self, freshness: Freshness) -> Self {
        Self { freshness, ..self }
    }

    /// Connects `webmcp_get_editor_context` to an editor.
    pub fn with_editor(self, editor: EditorAccess) -> Self {
        Self { editor, ..self }
    }

    /// Sets what answers `aeromd_search`. Pass a clone of the same one to every call, or each
    /// builds its index anew.
    pub fn with_searcher(self, searcher: Searcher) -> Self {
        Self { searcher, ..self }
    }

    /// Sets the language providers and the symbol graph. Pass a clone of the same one to every
    /// call, or each parses its files anew.
    pub fn with_navigator(self, navigator: Navigator) -> Self {
        Self { navigator, ..self }
    }

    /// Sets how Git is run. With the `git` feature the default is the one on the `PATH`.
    pub fn with_git(self, git: Arc<dyn Git>) -> Self {
        Self { git: Some(git), ..self }
    }

    /// Lets tools reach GitHub.
    pub fn with_github(self, github: GitHub) -> Self {
        Self { github: Some(github), ..self }
    }

    /// Says which repository a root shows, whatever its remotes say.
    pub fn with_repository(mut self, root: usize, repository: Repository) -> Self {
        self.repositories.push((root, repository));
        self
    }

    /// Says where the host records the reviews that its user has
    /// [approved](crate::review::Draft::approve). Without it, none can be published.
    pub fn with_review_approvals(self, store: Arc<dyn Store>) -> Self {
        Self { approvals: Some(store), ..self }
    }

    /// Lets the codemap tools use a language model, which is then shown text from the workspace.
    pub fn with_mapper(self, mapper: Mapper) -> Self {
        Self { mapper: Some(mapper), ..self }
    }

    /// Lets tools change the workspace's files. The host must then reload what they changed.
    pub fn with_writer(self, writer: Arc<dyn Writer>) -> Self {
        Self { writer: Some(writer), ..self }
    }

    /// Lets a plan be applied by its id. Pass a clone of the same one to every call.
    pub fn with_plans(self, plans: PlanShelf) -> Self {
        Self { plans, ..self }
    }

    /// Says where plans are recorded, so that a kill loses nothing and the last can be undone.
    pub fn with_journal(self, journal: Journal) -> Self {
        Self { journal, ..self }
    }

    /// Sets who is asked before a plan is applied. Without one, nothing is approved.
    pub fn with_approval(self, approval: Arc<dyn Approval>) -> Self {
        Self { approval: Some(approval), ..self }
    }

    /// The workspace as the call sees it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The call's cancellation, deadline and progress.
    pub fn task(&self) -> &Task {
        &self.task
    }

    pub(super) fn clock(&self) -> Result<&dyn Clock, ToolError> {
        let remedy = "this host has no clock; it must set one";
        self.clock.as_deref().ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))
    }

    pub(super) fn now(&self) -> Result<Timestamp, ToolError> {
        self.clock().map(Timestamp::now)
    }

    pub(super) fn git(&self) -> Result<&dyn Git, ToolError> {
        let remedy =
            "this host has no Git; name the change itself, or build it with the `git` feature";
        self.git.as_deref().ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))
    }

    pub(super) fn writer(&self) -> Result<&dyn Writer, ToolError> {
        let remedy = "this host does not let tools write; make the change with its own editing";
        self.writer.as_deref().ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))
    }

    pub(super) fn approval(&self) -> Result<&dyn Approval, ToolError> {
        let remedy = "this host has no way to ask its user; make the change with its own editing";
        self.approval.as_deref().ok_or_else(|| ToolError::new(ErrorCode::NotApproved, remedy))
    }

    pub(super) fn task_within(&self, limit: Duration) -> Task {
        self.clock.iter().fold(self.task.clone(), |task, clock| task.timeout(clock.clone(), limit))
    }

    /// The id of a file argument, and a snapshot that holds it even past a discovery budget.
    pub(super) fn file(&self, path: &str) -> Result<(Snapshot, WorkspacePath), ToolError> {
        let path = self.snapshot.path(path)?;
        Ok((self.snapshot.including(&path, &self.task)?, path))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("snapshot", &self.snapshot).finish_non_exhaustive()
    }
}
