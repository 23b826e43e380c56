use std::io;
use std::process::ExitCode;

use crate::output;

/// Why a command could not run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Library(#[from] aeromd::Error),
    #[error("cannot open `{}`: {}; name a folder that exists and can be read", .0.display(), .1)]
    Open(std::path::PathBuf, io::Error),
    #[error("`{typed}` matches no file in the workspace; {}", hint(nearest))]
    NoMatch { typed: String, nearest: Vec<String> },
    #[error("cannot use the baseline `{}`: {}", .0.display(), .1)]
    Baseline(std::path::PathBuf, String),
    #[error("cannot add to `{0}`: {1}; run this without `--write`, and paste what it prints")]
    Setup(&'static str, crate::setup::SettingsError),
    #[error("cannot write `{}`: {}; it is left as it is, so mend that or choose another path", .0.display(), .1)]
    Write(std::path::PathBuf, String),
    #[error("`{}` is not a {} as AeroMD wrote it, and is left as it is; delete it, or choose another path", .0.display(), .1)]
    NotOurs(std::path::PathBuf, String),
    #[error(
        "the plan has no doubt that `{0}` chooses; give a path, `PATH:LINE` or a reason from its list"
    )]
    NoSuchDoubt(String),
    #[error("the plan has no doubt to accept or to include; leave that option out")]
    NoDoubts,
    #[error("this client has no hooks; leave out `--hooks`")]
    NoHooks,
    #[error("cannot run `{0}`: {1}; nothing is left changed, so check the command")]
    Verify(String, io::Error),
    #[error("a SCIP index holds every symbol; leave out the name, or choose another format")]
    PartOfAnIndex,
    #[cfg(feature = "semantic")]
    #[error(transparent)]
    Model(#[from] aeromd::search::LocalModelError),
    #[error("semantic search has no model; run `aeromd semantic enable`, which downloads 91 MB")]
    NoModel,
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

fn hint(nearest: &[String]) -> String {
    match nearest {
        [] => "check its spelling, and where it starts from".into(),
        _ => format!("did you mean {}?", nearest.join(", ")),
    }
}

impl Failure {
    /// Exit code 1 is kept for a command that ran and found fault.
    pub(crate) fn report(self) -> ExitCode {
        output::note(format_args!("error: {self}"));
        ExitCode::from(2)
    }
}

macro_rules! from_the_library {
    ($($source:ty),*) => {
        $(impl From<$source> for Failure {
            fn from(error: $source) -> Self {
                Self::Library(error.into())
            }
        })*
    };
}

from_the_library!(
    aeromd::GlobError,
    aeromd::SavedError,
    aeromd::WorkspaceError,
    aeromd::codemap::CodemapError,
    aeromd::github::work::WorkError,
    aeromd::review::ReviewError,
    aeromd::search::SearchError,
    aeromd::symbols::SymbolError
);
