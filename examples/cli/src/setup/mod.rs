//! `aeromd setup`: what an MCP client needs to start the agent profile.

mod settings;

use std::process::ExitCode;

use clap::{Args, ValueEnum};
use serde_json::json;
pub(crate) use settings::SettingsError;

use crate::failure::Failure;
use crate::own_file::OwnFile;
use crate::{output, workspace};

#[derive(Args)]
pub(crate) struct Options {
    /// The client
    #[arg(value_enum)]
    client: Client,
    /// Add it to the client's file in this repository, and keep the rest of that file
    #[arg(long)]
    write: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Gemini,
    Vscode,
}

const ARGUMENTS: [&str; 3] = ["mcp", "--profile", "agent"];

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let root = workspace.first_root()?;
    let (file, key) = match options.client {
        Client::ClaudeCode => (".mcp.json", "mcpServers"),
        Client::ClaudeDesktop => ("claude_desktop_config.json", "mcpServers"),
        Client::Codex => (".codex/config.toml", "mcp_servers"),
        Client::Cursor => (".cursor/mcp.json", "mcpServers"),
        Client::Gemini => (".gemini/settings.json", "mcpServers"),
        Client::Vscode => (".vscode/mcp.json", "servers"),
    };
    // A file that is committed must hold on any machine, so it names no folder.
    let place = match options.client {
        Client::ClaudeDesktop => vec!["-C".into(), root.to_string_lossy().into_owned()],
        Client::Cursor | Client::Vscode => vec!["-C".into(), "${workspaceFolder}".into()],
        _ => Vec::new(),
    };
    let arguments = json!(Vec::from_iter(place.into_iter().chain(ARGUMENTS.map(String::from))));
    if options.write && options.client == Client::ClaudeDesktop {
        return Err(Failure::Setup(file, SettingsError::Elsewhere));
    }
    let saved = options.write.then(|| OwnFile::open(&root.join(file))).transpose()?;
    let old = saved.as_ref().map_or("", OwnFile::text);
    let new = match options.client {
        Client::Codex => settings::added_to_toml(old, key, &arguments),
        _ => settings::added_to_json(old, key, &arguments),
    };
    match (new.map_err(|error| Failure::Setup(file, error))?, saved) {
        (None, _) => output::note(format_args!(
            "{file} already has the server `aeromd`, and is left as it is"
        )),
        (Some(new), Some(saved)) => {
            saved.write(&new)?;
            output::note(format_args!("wrote {file}"));
        }
        (Some(new), None) => {
            output::print(|out| out.write_all(new.as_bytes()))?;
            output::note(format_args!("this goes in {file}"));
        }
    }
    Ok(ExitCode::SUCCESS)
}
