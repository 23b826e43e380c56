//! `aeromd setup`: what an MCP client needs to start the agent profile.

mod settings;

use std::path::Path;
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
    /// Also have the client run `aeromd hook` after each edit, and before its agent stops
    #[arg(long)]
    hooks: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Gemini,
    Vscode,
}

const ARGUMENTS: [&str; 3] = ["mcp", "--profile", "agent"];

const INSTRUCTIONS: [&str; 3] = [
    "- For a name's uses or callers, run `aeromd refs NAME`; for its code, `aeromd read NAME...`.",
    "- Rename with `aeromd rename OLD NEW --write`, and move files with `aeromd mv FROM TO --write`.",
    "- After edits, `aeromd impact` says what broke and which tests to run.",
];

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
    let hooks = options.hooks.then(|| crate::hook::entries(options.client).ok_or(Failure::NoHooks));
    let hooks = hooks.transpose()?;
    let settings = Settings { root: &root, should_write: options.write };
    settings.add(file, "the server `aeromd`", |old| match options.client {
        Client::Codex => settings::added_to_toml(old, key, &arguments),
        _ => settings::added_to_json(old, key, &arguments),
    })?;
    if let Some((file, entries)) = hooks {
        let is_versioned = options.client == Client::Cursor;
        settings.add(file, "the hooks", |old| settings::with_hooks(old, &entries, is_versioned))?;
    }
    trust(options.client).into_iter().for_each(output::note);
    output::note("agents seldom use a tool unasked, so these lines can go in AGENTS.md:");
    INSTRUCTIONS.into_iter().for_each(output::note);
    Ok(ExitCode::SUCCESS)
}

/// What a client asks of its user before it runs anything that a repository names.
fn trust(client: Client) -> Option<&'static str> {
    match client {
        Client::ClaudeCode => {
            Some("Claude Code asks you to trust the folder and approve the server first")
        }
        Client::Codex => Some(
            "Codex reads this only once you trust the project, and asks you to review its hooks",
        ),
        Client::Gemini => Some("Gemini CLI reads this only in a folder that you trust"),
        Client::Cursor | Client::Vscode => {
            Some("the editor runs this only in a workspace that you trust")
        }
        Client::ClaudeDesktop => None,
    }
}

/// The files of a repository that hold a client's settings.
struct Settings<'a> {
    root: &'a Path,
    should_write: bool,
}

impl Settings<'_> {
    /// Writes or prints what `add` makes of a file, unless the file has it already.
    fn add(
        &self,
        file: &'static str,
        what: &str,
        add: impl FnOnce(&str) -> Result<Option<String>, SettingsError>,
    ) -> Result<(), Failure> {
        let saved = self.should_write.then(|| OwnFile::open(&self.root.join(file))).transpose()?;
        let new = add(saved.as_ref().map_or("", OwnFile::text));
        match (new.map_err(|error| Failure::Setup(file, error))?, saved) {
            (None, _) => {
                output::note(format_args!("{file} already has {what}, and is left as it is"))
            }
            (Some(new), Some(saved)) => {
                saved.write(&new)?;
                output::note(format_args!("wrote {file}"));
            }
            (Some(new), None) => {
                output::print(|out| out.write_all(new.as_bytes()))?;
                output::note(format_args!("this goes in {file}"));
            }
        }
        Ok(())
    }
}
