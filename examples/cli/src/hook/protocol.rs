//! What each client sends to a hook, takes back from it, and needs in its settings.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::setup::Client;

/// An event holds the whole text of a file that was written.
const LONGEST_EVENT: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    AfterEdit,
    Stop,
}

/// The fields that matter, of every client's events.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    #[serde(alias = "hookEventName")]
    hook_event_name: String,
    cwd: Option<PathBuf>,
    workspace_roots: Vec<PathBuf>,
    /// Both of these say that a hook has already kept the agent from stopping.
    stop_hook_active: bool,
    loop_count: u32,
}

impl Event {
    pub(super) fn read() -> Option<Self> {
        serde_json::from_reader(std::io::stdin().lock().take(LONGEST_EVENT)).ok()
    }

    pub(super) fn moment(&self) -> Option<Moment> {
        let is_held = self.stop_hook_active || self.loop_count > 0;
        match &*self.hook_event_name {
            "PostToolUse" | "postToolUse" | "AfterTool" => Some(Moment::AfterEdit),
            "Stop" | "stop" | "AfterAgent" if !is_held => Some(Moment::Stop),
            _ => None,
        }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        let mut folders = self.cwd.iter().chain(&self.workspace_roots);
        folders.find(|it| it.is_absolute()).map(PathBuf::as_path)
    }

    pub(super) fn reply(&self, client: Client, message: &str) -> Value {
        let name = &self.hook_event_name;
        match (self.moment() == Some(Moment::Stop), client) {
            (false, Client::Cursor) => json!({"additional_context": message}),
            (false, _) => {
                json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": message}})
            }
            (true, Client::Cursor) => json!({"followup_message": message}),
            (true, Client::Gemini) => json!({"decision": "deny", "reason": message}),
            (true, Client::Vscode) => {
                json!({"hookSpecificOutput": {"hookEventName": name, "decision": "block", "reason": message}})
            }
            (true, _) => json!({"decision": "block", "reason": message}),
        }
    }
}

/// The file that holds a client's hooks, and its entry for each event. Claude Desktop has none.
pub(crate) fn entries(client: Client) -> Option<(&'static str, [(&'static str, Value); 2])> {
    let command = format!("aeromd hook {}", client.to_possible_value()?.get_name());
    let plain = json!({"type": "command", "command": command});
    let grouped = |[edit, stop]: [&'static str; 2], tools: &str| {
        [(edit, json!({"matcher": tools, "hooks": [plain]})), (stop, json!({"hooks": [plain]}))]
    };
    // An agent also edits through its shell.
    Some(match client {
        Client::ClaudeCode => (
            ".claude/settings.json",
            grouped(["PostToolUse", "Stop"], "Edit|Write|MultiEdit|NotebookEdit|Bash"),
        ),
        Client::Codex => {
            (".codex/hooks.json", grouped(["PostToolUse", "Stop"], "apply_patch|Bash"))
        }
        Client::Gemini => (
            ".gemini/settings.json",
            grouped(["AfterTool", "AfterAgent"], "write_file|replace|run_shell_command"),
        ),
        Client::Cursor => {
            let edit = json!({"command": command, "matcher": "Write|Delete|Shell"});
            (".cursor/hooks.json", [("postToolUse", edit), ("stop", json!({"command": command}))])
        }
        Client::Vscode => {
            (".github/hooks/aeromd.json", [("PostToolUse", plain.clone()), ("Stop", plain.clone())])
        }
        Client::ClaudeDesktop => return None,
    })
}
