use std::path::{Path, PathBuf};
use std::sync::Arc;

use aeromd::github::Repository;
use aeromd::{Budgets, Root, Scope, Snapshot, Workspace, WorkspaceBuilder, WorkspacePath};
use clap::{Args, ValueEnum};

use crate::cache::PlanStore;
use crate::failure::Failure;
use crate::project::Project;
use crate::working_directory::WorkingDirectory;
use crate::{github, semantic};

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Options {
    /// A root of the workspace; repeat it for several [default: the project around the current folder]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    roots: Vec<PathBuf>,
    /// How many files to discover: 250,000, or for an editor 2,000
    #[arg(long, value_enum, default_value_t, global = true)]
    budget: Budget,
    /// Discover only the files that match; `!GLOB` leaves files out
    #[arg(long, value_name = "GLOB", global = true)]
    scope: Vec<String>,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "COUNT", global = true)]
    threads: Option<usize>,
    /// The GitHub repository of a root, in place of its remotes
    #[arg(long, value_name = "[ROOT=]OWNER/NAME", global = true, value_parser = github::root_repository)]
    repository: Vec<(usize, Repository)>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Budget {
    #[default]
    Default,
    Editor,
}

impl Options {
    /// The workspace to open, and where the user stands in it.
    pub(crate) fn builder(&self) -> Result<(WorkspaceBuilder, WorkingDirectory), Failure> {
        if !self.roots.is_empty() {
            return Ok((
                self.builder_of(self.named_roots()?, &self.scope)?,
                WorkingDirectory(None),
            ));
        }
        let Project { way_down, root, .. } = project_here()?;
        let working_directory = WorkingDirectory(
            WorkspacePath::of_root(0, 1).join(&way_down).filter(|it| !it.is_root()),
        );
        let scope: Vec<_> =
            self.scope.iter().map(|pattern| working_directory.pattern(pattern)).collect();
        Ok((self.builder_of(vec![root], &scope)?, working_directory))
    }

    /// The workspace of an editor that has these folders open.
    pub(crate) fn builder_for_editor(&self, uris: &[String]) -> Result<WorkspaceBuilder, Failure> {
        match uris {
            [] => Ok(self.builder()?.0),
            _ => self.builder_of(self.roots_for_editor(uris)?, &self.scope),
        }
    }

    /// The roots of `-C`, or else the projects around an editor's folders, each once.
    pub(crate) fn roots_for_editor(&self, uris: &[String]) -> Result<Vec<Root>, Failure> {
        let mut roots = self.named_roots()?;
        for uri in uris.iter().filter(|_| self.roots.is_empty()) {
            let around = |root: Root| {
                Project::around(Path::new(&format!("{}/", root.location().unwrap_or_default())))
            };
            let root =
                Root::disk_at(uri).and_then(around).map_err(|it| unopened(uri.as_ref(), it))?.root;
            if roots.iter().all(|known| known.location() != root.location()) {
                roots.push(root);
            }
        }
        Ok(roots)
    }

    fn named_roots(&self) -> Result<Vec<Root>, Failure> {
        self.roots
            .iter()
            .map(|folder| Project::part(folder).map_err(|it| unopened(folder, it)))
            .collect()
    }

    fn builder_of(&self, roots: Vec<Root>, scope: &[String]) -> Result<WorkspaceBuilder, Failure> {
        let budgets = match self.budget {
            Budget::Default => Budgets::default(),
            Budget::Editor => Budgets::editor(),
        };
        let builder = Workspace::builder().budgets(budgets).scope(Scope::new(scope)?);
        let builder =
            builder.store(Arc::new(PlanStore::new(&roots))).searcher(semantic::searcher());
        let named = self.repository.iter().cloned();
        let builder =
            named.fold(github::connect(builder), |it, (root, name)| it.repository(root, name));
        let builder = self.threads.into_iter().fold(builder, WorkspaceBuilder::threads);
        Ok(roots.into_iter().fold(builder, WorkspaceBuilder::root))
    }

    pub(crate) fn first_root(&self) -> Result<PathBuf, Failure> {
        match self.roots.first() {
            Some(folder) => std::path::absolute(folder).map_err(|it| unopened(folder, it)),
            None => Ok(project_here()?.top),
        }
    }

    /// The workspace, for a command that writes.
    pub(crate) fn open(&self) -> Result<(&'static mut Workspace, WorkingDirectory), Failure> {
        let (builder, working_directory) = self.builder()?;
        Ok((open_once(builder)?, working_directory))
    }

    /// The same, for a command that only asks.
    pub(crate) fn project(&self) -> Result<(Snapshot, WorkingDirectory), Failure> {
        let (workspace, working_directory) = self.open()?;
        Ok((workspace.snapshot(), working_directory))
    }
}

fn project_here() -> Result<Project, Failure> {
    let project = std::env::current_dir().and_then(|here| Project::around(&here));
    project.map_err(|error| unopened(".".as_ref(), error))
}

fn unopened(folder: &Path, source: std::io::Error) -> Failure {
    Failure::Open(folder.into(), source)
}

/// A workspace that is never freed, since the system reclaims it faster at the end of a command.
pub(crate) fn open_once(builder: WorkspaceBuilder) -> Result<&'static mut Workspace, Failure> {
    let workspace = Box::leak(Box::new(builder.open()?));
    crate::edits::journal::warn_if_unfinished(&workspace.snapshot());
    Ok(workspace)
}
