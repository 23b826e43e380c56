use std::fmt;
use std::sync::Arc;

use super::Services;
use crate::editor::EditorAccess;
use crate::ide::LanguageProvider;
use crate::search::Searcher;
use crate::{
    Approval, Budgets, Clock, Config, DiscoveryRules, Error, FileGraph, Git, HostPath, HostRule,
    Language, Root, RuleResult, Scope, Store, Task, Workspace, WorkspacePath, Writer,
};

/// Opens a [`Workspace`] with several roots, other limits, or services that the host lends.
///
/// ```
/// use aeromd::{Budgets, MemoryFiles, Root, Workspace};
///
/// let workspace = Workspace::builder()
///     .root(Root::new("notes", MemoryFiles::from_iter([("a.md", "[[b]]")])))
///     .root(Root::new("more", MemoryFiles::from_iter([("b.md", "")])))
///     .budgets(Budgets::editor())
///     .open()?;
/// assert_eq!(workspace.snapshot().graph().edges[0].target, "1:b.md");
/// # Ok::<(), aeromd::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct WorkspaceBuilder {
    files: aeromd_graph::WorkspaceBuilder,
    pub(super) services: Services,
}

/// What is discovered and read.
impl WorkspaceBuilder {
    /// Adds a root. With several, every id starts with its root's number.
    pub fn root(self, root: Root) -> Self {
        Self { files: self.files.root(root), ..self }
    }

    /// Adds a folder on the disk as a root.
    ///
    /// # Errors
    /// If the path is no folder, or cannot be reached.
    #[cfg(feature = "disk")]
    pub fn folder(self, folder: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Ok(Self { files: self.files.folder(folder)?, ..self })
    }

    /// Sets how much may be discovered and read.
    pub fn budgets(self, budgets: Budgets) -> Self {
        Self { files: self.files.budgets(budgets), ..self }
    }

    /// Sets what discovery leaves out.
    pub fn rules(self, rules: DiscoveryRules) -> Self {
        Self { files: self.files.rules(rules), ..self }
    }

    /// Discovers only these files. A link to another is excluded, and not missing.
    pub fn scope(self, scope: Scope) -> Self {
        Self { files: self.files.scope(scope), ..self }
    }

    /// Parses only the files in these languages. With none, opening costs no more than listing.
    pub fn languages(self, languages: &[Language]) -> Self {
        Self { files: self.files.languages(languages), ..self }
    }

    /// Uses this configuration for every root, and reads no `aeromd.toml`.
    pub fn config(self, config: Config) -> Self {
        Self { files: self.files.config(config), ..self }
    }

    /// Opens even if an `aeromd.toml` is refused, as a server should. The fault is then a problem.
    pub fn tolerate_bad_config(self) -> Self {
        Self { files: self.files.tolerate_bad_config(), ..self }
    }

    /// Uses at most this many threads. The default is one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { files: self.files.threads(count), ..self }
    }

    /// Lets the first build be cancelled and report progress.
    pub fn task(self, task: Task) -> Self {
        Self { files: self.files.task(task), ..self }
    }

    /// Whether discovery would enter a folder. It costs far less than opening the workspace.
    pub fn would_enter(&self, folder: &str) -> bool {
        self.files.would_enter(folder)
    }

    /// Discovers the files and resolves their references. All else is built when it is first needed.
    ///
    /// # Errors
    /// If a root's `aeromd.toml` is refused, or the task is stopped.
    pub fn open(self) -> Result<Workspace, Error> {
        let files = self.files.map_roots(|root| self.services.complete(root));
        Ok(Workspace::new(files.open()?, self.services))
    }
}

/// What the host adds to the model.
impl WorkspaceBuilder {
    /// Adds a rule of the host's own to every check. See [`HostRule`].
    pub fn rule(
        self,
        rule: &'static HostRule,
        check: impl Fn(&FileGraph, &WorkspacePath) -> RuleResult + Send + Sync + 'static,
    ) -> Self {
        Self { files: self.files.rule(rule, check), ..self }
    }

    /// Has `scan` find the paths in the files whose names fit a pattern, such as `*.flow`. They are
    /// resolved, checked and moved like any others. See [`HostPath`].
    pub fn format(
        self,
        pattern: &str,
        scan: impl Fn(&str) -> Vec<HostPath> + Send + Sync + 'static,
    ) -> Self {
        Self { files: self.files.format(pattern, scan), ..self }
    }
}

/// What the host lends.
impl WorkspaceBuilder {
    /// Sets where plans and the journal are kept. With a store that lasts, a kill loses nothing, and a
    /// later process can apply or undo a plan. It must serve one workspace, and lie outside it.
    pub fn store(mut self, store: Arc<dyn Store>) -> Self {
        self.services.store = store;
        self
    }

    /// Sets how files are written, and lets tools save documents. Roots on the disk need none.
    pub fn writer(mut self, writer: Arc<dyn Writer>) -> Self {
        self.services.writer = Some(writer);
        self
    }

    /// Sets who is asked before a plan is written, and lets tools write. Without one, only the
    /// host's own calls write.
    pub fn approval(mut self, approval: Arc<dyn Approval>) -> Self {
        self.services.approval = Some(approval);
        self
    }

    /// Sets how Git is run. With the `git` feature, the default is the one on the `PATH`.
    pub fn git(mut self, git: Arc<dyn Git>) -> Self {
        self.services.git = Some(git);
        self
    }

    /// Sets the clock. Without the `disk` feature there is none, and tools' own timeouts do not apply.
    pub fn clock(mut self, clock: Arc<dyn Clock>) -> Self {
        self.services.clock = Some(clock);
        self
    }

    /// Sets what ranks files, for instance one with an embedding model.
    pub fn searcher(mut self, searcher: Searcher) -> Self {
        self.services.searcher = searcher;
        self
    }

    /// Lets a type checker or a language server answer for a language, in place of any other.
    pub fn provider(mut self, language: Language, provider: Arc<dyn LanguageProvider>) -> Self {
        self.services.providers.insert(language, provider);
        self
    }

    /// Connects `webmcp_get_editor_context` to an editor.
    pub fn editor(mut self, editor: EditorAccess) -> Self {
        self.services.editor = editor;
        self
    }

    /// Says where the host records the reviews that its user has
    /// [approved](crate::review::Draft::approve). Without it, none can be published.
    #[cfg(feature = "review")]
    pub fn review_approvals(mut self, store: Arc<dyn Store>) -> Self {
        self.services.review_approvals = Some(store);
        self
    }

    /// Lets the workspace reach GitHub.
    #[cfg(feature = "github")]
    pub fn github(mut self, github: crate::github::GitHub) -> Self {
        self.services.github = Some(github);
        self
    }

    /// Says which repository a root shows, whatever its remotes say.
    #[cfg(feature = "github")]
    pub fn repository(mut self, root: usize, repository: crate::github::Repository) -> Self {
        self.services.repositories.push((root, repository));
        self
    }

    /// Lets codemaps use a language model, which is then shown text from the workspace.
    #[cfg(feature = "codemap")]
    pub fn mapper(mut self, mapper: crate::codemap::Mapper) -> Self {
        self.services.mapper = Some(mapper);
        self
    }
}

impl fmt::Debug for WorkspaceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WorkspaceBuilder").field(&self.files).finish()
    }
}
