use std::io;
use std::process::ExitCode;

use aeromd::ide::IdeError;
use aeromd::symbols::SymbolError;

use crate::{output, workspace};

/// Why a command could not run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Workspace(#[from] aeromd::Error),
    #[error("cannot open `{}`: {}; name a folder that exists and can be read", .0.display(), .1)]
    Open(std::path::PathBuf, io::Error),
    #[error(transparent)]
    Glob(#[from] aeromd::GlobError),
    #[error("`{0}` matches no file in the workspace; check its spelling, and where it starts from")]
    NoMatch(String),
    #[error("cannot use the baseline `{}`: {}", .0.display(), .1)]
    Baseline(std::path::PathBuf, String),
    #[error(transparent)]
    Search(#[from] aeromd::search::SearchError),
    #[error(transparent)]
    Symbol(#[from] aeromd::symbols::SymbolError),
    #[error(transparent)]
    Change(#[from] aeromd::changes::ChangeError),
    #[error("cannot add to `{0}`: {1}; run this without `--write`, and paste what it prints")]
    Setup(&'static str, crate::setup::SettingsError),
    #[error("cannot write `{}`: {}; it is left as it is, so mend that or choose another path", .0.display(), .1)]
    Write(std::path::PathBuf, String),
    #[error("`{}` is not a {} as AeroMD wrote it, and is left as it is; delete it, or choose another path", .0.display(), .1)]
    NotOurs(std::path::PathBuf, String),
    #[error(transparent)]
    Edit(#[from] aeromd::ide::IdeError),
    #[error("a SCIP index holds every symbol; leave out the name, or choose another format")]
    PartOfAnIndex,
    #[cfg(feature = "semantic")]
    #[error(transparent)]
    Model(#[from] aeromd::search::LocalModelError),
    #[error("semantic search has no model; run `aeromd semantic enable`, which downloads 91 MB")]
    NoModel,
    #[error(transparent)]
    Codemap(#[from] aeromd::codemap::CodemapError),
    #[error("this needs a language model; choose one with `--backend` and `--model`")]
    NoLanguageModel,
    #[cfg(feature = "http")]
    #[error("this backend needs a key; set `{0}`")]
    NoKey(String),
    #[error("this build lacks the `{0}` feature; install with `--features full`")]
    NoFeature(&'static str),
    #[error("there is no home folder to keep a cache in; set `AEROMD_CACHE` to a folder")]
    NoCacheFolder,
    #[error("cannot use the cache folder: {0}; set `AEROMD_CACHE` to one that can be written")]
    Cache(io::Error),
    #[error("{}", .0.message)]
    Tool(#[from] aeromd::tools::ToolError),
    #[error("the MCP connection failed: {0}; start this command from an MCP client")]
    Mcp(String),
    #[error("the editor sent no valid message: {0}; start this command from an editor")]
    Lsp(io::Error),
    #[error("cannot serve the page: {0}; choose another `--port`, or leave it out")]
    Serve(io::Error),
    #[error("cannot write the output: {0}; check where it is sent")]
    Output(#[from] io::Error),
}

impl Failure {
    /// Exit code 1 is kept for a command that ran and found fault.
    pub(crate) fn report(self, workspace: &workspace::Options) -> ExitCode {
        output::note(format_args!("error: {self}"));
        if let Some(missing) = self.missing_path()
            && let Ok((snapshot, standpoint)) = workspace.project()
        {
            let nearest = aeromd::search::nearest_paths(&snapshot, missing);
            let shown = nearest.into_iter().take(3);
            let shown: Vec<_> = shown.map(|it| format!("`{}`", standpoint.shown(&it))).collect();
            if !shown.is_empty() {
                output::note(format_args!("help: did you mean {}?", shown.join(" or ")));
            }
        }
        ExitCode::from(2)
    }

    fn missing_path(&self) -> Option<&str> {
        let error = match self {
            Self::NoMatch(typed) => return Some(typed),
            Self::Workspace(error)
            | Self::Edit(IdeError::Workspace(error))
            | Self::Symbol(SymbolError::Workspace(error))
            | Self::Search(aeromd::search::SearchError::Workspace(error))
            | Self::Change(aeromd::changes::ChangeError::Workspace(error)) => error,
            _ => return None,
        };
        if let aeromd::Error::NotFound(path) = error { Some(path.as_str()) } else { None }
    }
}
