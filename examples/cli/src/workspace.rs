use std::path::PathBuf;

use aeromd::github::Repository;
use aeromd::tools::Context;
use aeromd::{Budgets, Root, Scope, Snapshot, Workspace, WorkspaceBuilder, WorkspacePath};
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::github;
use crate::standpoint::{Standpoint, project_around};

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Options {
    /// A root of the workspace; repeat it for several [default: the current folder]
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
    pub(crate) fn builder(&self) -> Result<WorkspaceBuilder, Failure> {
        self.builder_or(Vec::new())
    }

    /// The roots are those of `-C`, or else the editor's, or else the current folder.
    pub(crate) fn builder_or(&self, editors: Vec<Root>) -> Result<WorkspaceBuilder, Failure> {
        let budgets = match self.budget {
            Budget::Default => Budgets::default(),
            Budget::Editor => Budgets::editor(),
        };
        let mut builder = Workspace::builder().budgets(budgets).scope(Scope::new(&self.scope)?);
        if let Some(count) = self.threads {
            builder = builder.threads(count);
        }
        Ok(match (&self.roots[..], &editors[..]) {
            ([], []) => builder.folder(".")?,
            ([], _) => editors.into_iter().fold(builder, WorkspaceBuilder::root),
            (folders, _) => folders.iter().try_fold(builder, WorkspaceBuilder::folder)?,
        })
    }

    pub(crate) fn first_root(&self) -> std::io::Result<PathBuf> {
        std::path::absolute(self.roots.first().map_or(".".as_ref(), PathBuf::as_path))
    }

    /// A context that can reach Git and GitHub.
    pub(crate) fn context(&self, snapshot: Snapshot) -> Context {
        self.connect(Context::new(snapshot))
    }

    pub(crate) fn connect(&self, context: Context) -> Context {
        let named = self.repository.iter().cloned();
        named.fold(github::connect(context), |github, (root, repository)| {
            github.with_repository(root, repository)
        })
    }

    /// With no `-C`, the project around the current folder, unless that project leaves the folder out.
    pub(crate) fn open_project(&self) -> Result<(Workspace, Standpoint), Failure> {
        let here = std::env::current_dir().ok().filter(|_| self.roots.is_empty());
        if let Some((top, below)) = here.and_then(|here| project_around(&here))
            && let Some(folder) =
                WorkspacePath::of_root(0, 1).join(&below).filter(|it| !it.is_root())
        {
            let standpoint = Standpoint(Some(folder.clone()));
            let scope = self.scope.iter().map(|pattern| standpoint.pattern(pattern)).collect();
            let workspace = Self { roots: vec![top], scope, ..self.clone() }.builder()?.open()?;
            if workspace.snapshot().folders().contains(&folder) {
                return Ok((workspace, standpoint));
            }
        }
        Ok((self.builder()?.open()?, Standpoint(None)))
    }

    pub(crate) fn project(&self) -> Result<(Snapshot, Standpoint), Failure> {
        self.open_project().map(|(workspace, standpoint)| (last_snapshot(workspace), standpoint))
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot, Failure> {
        open_once(self.builder()?)
    }
}

/// The workspace, for a command that asks once and exits.
pub(crate) fn open_once(builder: WorkspaceBuilder) -> Result<Snapshot, Failure> {
    Ok(last_snapshot(builder.open()?))
}

fn last_snapshot(workspace: Workspace) -> Snapshot {
    let snapshot = workspace.snapshot();
    // The system reclaims it faster than freeing it piece by piece would.
    std::mem::forget(workspace);
    crate::edits::journal::warn_if_unfinished(&snapshot);
    snapshot
}
