//! `aeromd setup`: what an MCP client needs to start the agent profile.

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use aeromd::SourceText;
use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use crate::failure::Failure;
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
    let refused = |cause: String| Failure::Setup(file, cause);
    if options.write && options.client == Client::ClaudeDesktop {
        return Err(refused("it is not kept in a repository".into()));
    }
    let path = root.join(file);
    let old = if options.write { read(&path).map_err(refused)? } else { String::new() };
    let new = match options.client {
        Client::Codex if old.contains("[mcp_servers.aeromd]") => old,
        Client::Codex => {
            format!("{old}\n[{key}.aeromd]\ncommand = \"aeromd\"\nargs = {arguments}\n")
                .trim_start()
                .into()
        }
        _ => with_server(&old, key, json!({"command": "aeromd", "args": arguments}))
            .map_err(refused)?,
    };
    if options.write {
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, new));
        written.map_err(|error| refused(error.to_string()))?;
        output::note(format_args!("wrote {file}"));
    } else {
        output::print(|out| out.write_all(new.as_bytes()))?;
        output::note(format_args!("this goes in {file}"));
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<String, String> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => {
            SourceText::decode(&bytes).map(SourceText::into_string).map_err(|it| format!("it {it}"))
        }
    }
}

/// A file with comments is refused, since writing it again would lose them.
fn with_server(old: &str, key: &str, server: Value) -> Result<String, String> {
    let text = if old.trim().is_empty() { "{}" } else { old };
    let mut settings: Map<String, Value> =
        serde_json::from_str(text).map_err(|it| format!("it is not plain JSON ({it})"))?;
    let servers = settings.entry(key).or_insert_with(|| json!({})).as_object_mut();
    servers.ok_or_else(|| format!("its `{key}` is no object"))?.insert("aeromd".into(), server);
    Ok(format!("{:#}\n", Value::Object(settings)))
}
