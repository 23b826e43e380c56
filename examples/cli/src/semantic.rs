//! `aeromd semantic`, and the model that searches use.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use aeromd::search::{Embedder, Searcher, Semantic};
use aeromd::{DiskStore, ProviderError, Root, Store};
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::progress::Bar;
use crate::{cache, output, workspace};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Download the pinned model (91 MB, from Hugging Face or `HF_ENDPOINT`) and use it from now on
    Enable {
        /// Download nothing, and use this folder with `model.onnx` and `tokenizer.json`
        #[arg(long, value_name = "DIR")]
        model: Option<PathBuf>,
    },
    /// Stop using a model
    Disable,
    /// Embed the whole workspace now, so that no search has to; it can be stopped and resumed
    Index,
    /// Say how much of the workspace is embedded
    Status,
}

/// What `enable` chose. Without a folder it is the pinned model.
#[derive(Serialize, Deserialize)]
struct Choice {
    version: u32,
    folder: Option<PathBuf>,
}

const CHOICE: &str = "semantic.json";

pub(crate) fn run(workspace: &workspace::Options, command: &Command) -> Result<ExitCode, Failure> {
    let settings = DiskStore::new(cache::folder()?);
    let line = match command {
        Command::Enable { model } => {
            let choice =
                Choice { version: 1, folder: model.as_ref().map(std::path::absolute).transpose()? };
            let embedder = backend::open(&choice, true)?;
            let json = serde_json::to_vec(&choice).map_err(std::io::Error::from);
            json.and_then(|json| settings.write(CHOICE, &json)).map_err(Failure::Cache)?;
            format!(
                "Semantic search uses {}. `aeromd semantic index` embeds a workspace ahead of time.",
                embedder.id()
            )
        }
        Command::Disable => {
            settings.remove(CHOICE).map_err(Failure::Cache)?;
            "Semantic search is off.".into()
        }
        Command::Index | Command::Status => {
            let (snapshot, _) = workspace.project()?;
            let limit = if matches!(command, Command::Index) { usize::MAX } else { 0 };
            let done = snapshot.searcher().embed(&snapshot, limit, Bar::new().task())?;
            format!("{} of {} passages are embedded.", done.embedded_passages, done.total_passages)
        }
    };
    output::print(|out| writeln!(out, "{line}"))?;
    Ok(ExitCode::SUCCESS)
}

/// Loads the model when a search first needs it, so a running server notices `enable`.
pub(crate) fn searcher() -> Searcher {
    Searcher::default().with_semantic_loader(|snapshot| {
        load(snapshot.roots()).map_err(|failure| {
            ProviderError::Unavailable(match failure {
                #[cfg(feature = "semantic")]
                Failure::Model(error) => format!("{error} (run `aeromd semantic enable`)"),
                other => other.to_string(),
            })
        })
    })
}

fn load<'a>(roots: impl IntoIterator<Item = &'a Root>) -> Result<Semantic, Failure> {
    let saved = DiskStore::new(cache::folder()?).read(CHOICE).map_err(Failure::Cache)?;
    let choice = saved.and_then(|json| serde_json::from_slice::<Choice>(&json).ok());
    let choice = choice.filter(|it| it.version == 1);
    let absent =
        if cfg!(feature = "semantic") { Failure::NoModel } else { Failure::NoFeature("semantic") };
    let embedder = backend::open(&choice.ok_or(absent)?, false)?;
    Ok(Semantic::new(embedder).with_store(Arc::new(cache::of_workspace(roots)?)))
}

#[cfg(feature = "semantic")]
mod backend {
    use aeromd::http::HttpClient;
    use aeromd::search::{LocalModel, PinnedModel};

    use super::{Arc, Bar, Choice, Embedder, Failure, cache};

    pub(super) fn open(choice: &Choice, may_download: bool) -> Result<Arc<dyn Embedder>, Failure> {
        if let Some(folder) = &choice.folder {
            return Ok(Arc::new(LocalModel::open(folder)?));
        }
        let mut pinned = PinnedModel::new(cache::folder()?.join("all-MiniLM-L6-v2"));
        if let Ok(hub) = std::env::var("HF_ENDPOINT") {
            pinned = pinned.hub(&hub);
        }
        if may_download {
            pinned.download(&HttpClient::default(), Bar::new().task())?;
        }
        Ok(Arc::new(pinned.open()?))
    }
}

#[cfg(not(feature = "semantic"))]
mod backend {
    use super::{Arc, Choice, Embedder, Failure};

    pub(super) fn open(_: &Choice, _: bool) -> Result<Arc<dyn Embedder>, Failure> {
        Err(Failure::NoFeature("semantic"))
    }
}
