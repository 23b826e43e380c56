use std::sync::Arc;

use aeromd_core::discovery::DiscoveryRules;
use aeromd_core::{Budgets, Language, Root, Scope, Sources, Task, Threads, WorkspacePath};

use crate::setup::Setup;
use crate::{Config, Error, HostPath, HostRule, RuleResult, Snapshot, Workspace};

/// Opens a [`Workspace`] with several roots, other budgets or other rules.
///
/// ```
/// use aeromd_core::{Budgets, MemoryFiles, Root};
/// use aeromd_graph::Workspace;
///
/// let workspace = Workspace::builder()
///     .root(Root::new("notes", MemoryFiles::from_iter([("a.md", "[[b]]")])))
///     .root(Root::new("more", MemoryFiles::from_iter([("b.md", "")])))
///     .budgets(Budgets::editor())
///     .open()?;
/// assert_eq!(workspace.snapshot().graph().edges[0].target, "1:b.md");
/// # Ok::<(), aeromd_graph::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorkspaceBuilder {
    roots: Vec<Root>,
    setup: Setup,
    tolerates_bad_config: bool,
    task: Task,
}

impl WorkspaceBuilder {
    /// Adds a root. With several, every id starts with its root's number.
    pub fn root(mut self, root: Root) -> Self {
        self.roots.push(root);
        self
    }

    /// Adds a folder on the disk as a root.
    ///
    /// # Errors
    /// If the path is no folder, or cannot be reached.
    #[cfg(feature = "disk")]
    pub fn folder(self, folder: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let root = Root::disk(&folder).map_err(|source| Error::Open {
            folder: folder.as_ref().display().to_string(),
            source,
        })?;
        Ok(self.root(root))
    }

    /// Replaces each root that has been added.
    pub fn map_roots(self, replace: impl FnMut(Root) -> Root) -> Self {
        Self { roots: self.roots.into_iter().map(replace).collect(), ..self }
    }

    /// Adds a rule of the host's own to every check. See [`HostRule`].
    pub fn rule(
        mut self,
        rule: &'static HostRule,
        check: impl Fn(&Snapshot, &WorkspacePath) -> RuleResult + Send + Sync + 'static,
    ) -> Self {
        self.setup.extensions.rules.push((rule, Arc::new(check)));
        self
    }

    /// Has `scan` find the paths in the files whose names fit a pattern. See [`HostPath`].
    pub fn format(
        mut self,
        pattern: &str,
        scan: impl Fn(&str) -> Vec<HostPath> + Send + Sync + 'static,
    ) -> Self {
        self.setup.extensions.formats.push((pattern.into(), Arc::new(scan)));
        self
    }

    /// Sets how much may be discovered and read.
    pub fn budgets(mut self, budgets: Budgets) -> Self {
        self.setup.walker.budgets = budgets;
        self
    }

    /// Sets what discovery leaves out.
    pub fn rules(mut self, rules: DiscoveryRules) -> Self {
        self.setup.walker.rules = rules;
        self
    }

    /// Discovers only these files. The rest do not count against the file budget, and a link to
    /// one of them is excluded, not missing.
    pub fn scope(mut self, scope: Scope) -> Self {
        self.setup.walker.scopes = vec![scope];
        self
    }

    /// Makes nodes only of the files in these languages. The others are listed, read and linked
    /// to like any file, but not parsed. With none, opening costs no more than listing.
    pub fn languages(mut self, languages: &[Language]) -> Self {
        self.setup.walker.languages = Some(languages.into());
        self
    }

    /// Uses this configuration for every root, and reads no `aeromd.toml`.
    pub fn config(mut self, config: Config) -> Self {
        self.setup.given = Some(config.into());
        self
    }

    /// Opens even if an `aeromd.toml` is refused, as a server should: the defaults then apply, and
    /// the fault is a problem in that file and a gap in coverage.
    pub fn tolerate_bad_config(self) -> Self {
        Self { tolerates_bad_config: true, ..self }
    }

    /// Keeps only some bits of the index's hashes, so that tests can show that collisions change no answer.
    #[doc(hidden)]
    pub fn hash_bits(mut self, bits: u32) -> Self {
        self.setup.hash_bits = bits;
        self
    }

    /// Uses at most this many threads. The default is one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.setup.walker.threads = Threads::at_most(count);
        self
    }

    /// Lets the first build be cancelled and report progress.
    pub fn task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// Whether discovery would enter a folder. It costs far less than opening the workspace.
    pub fn would_enter(&self, folder: &str) -> bool {
        let sources = Sources::default().with_roots(self.roots.clone());
        let walker = self.setup.reread(&sources).walker;
        sources.path(folder).is_ok_and(|folder| walker.rules_in(&sources, &folder).is_some())
    }

    /// Discovers, parses and resolves everything.
    ///
    /// # Errors
    /// If a root's `aeromd.toml` is refused, or the task is stopped.
    pub fn open(self) -> Result<Workspace, Error> {
        let sources = Sources::default().with_roots(self.roots);
        let setup = self.setup.reread(&sources);
        match setup.refused.first().filter(|_| !self.tolerates_bad_config).cloned() {
            Some((path, source)) => Err(Error::Config { path, source }),
            None => Workspace::build(None, sources, &setup, &self.task),
        }
    }
}
