//! Code actions as refactors.

use aeromd_core::{Position, ProviderError, Task};
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Connection;
use super::wire;
use crate::protocol::WorkspaceEdit;
use crate::{IdeError, Place, Refactor};

/// A command can do anything, so only this one is run: it answers with an edit to apply.
const PREVIEWABLE_COMMAND: &str = "_typescript.applyRefactoring";

#[derive(Deserialize)]
struct Action {
    title: String,
    kind: Option<String>,
    edit: Option<WorkspaceEdit>,
    command: Option<Value>,
    data: Option<Value>,
    disabled: Option<Value>,
}

impl Action {
    fn limitation(&self) -> Option<String> {
        // The TypeScript server makes the new file itself, before it proposes the edit.
        let is_previewable = |command: &Value| {
            command["command"] == PREVIEWABLE_COMMAND
                && self.edit.is_none()
                && !self.kind.as_ref().is_some_and(|it| it.starts_with("refactor.move"))
        };
        match (&self.disabled, &self.command) {
            (Some(disabled), _) => {
                Some(disabled["reason"].as_str().unwrap_or("the server disabled it").into())
            }
            (_, Some(command)) if !is_previewable(command) => {
                Some("it runs a command whose effects cannot be previewed".into())
            }
            (_, None) if self.edit.is_none() && self.data.is_none() => {
                Some("it has no edit".into())
            }
            _ => None,
        }
    }
}

/// Each refactor, with the action as the server sent it.
pub(super) fn offered(
    connection: &mut Connection,
    at: &Place,
    end: Position,
    task: &Task,
) -> Result<Vec<(Refactor, Value)>, IdeError> {
    let params = json!({
        "textDocument": {"uri": wire::uri(&at.snapshot, &at.path)},
        "range": {"start": at.position, "end": end},
        "context": {"diagnostics": [], "only": ["refactor"], "triggerKind": 1},
    });
    let mut found: Vec<(Refactor, Value)> = Vec::new();
    for sent in
        wire::list::<Value>(connection.ask_when_idle("textDocument/codeAction", &params, task)?)?
    {
        let action: Action = wire::read(sent.clone())?;
        let id = match found.iter().filter(|(other, _)| other.title == action.title).count() {
            0 => action.title.clone(),
            namesakes => format!("{} ({})", action.title, namesakes + 1),
        };
        found.push((
            Refactor {
                id,
                limitation: action.limitation(),
                title: action.title,
                kind: action.kind,
            },
            sent,
        ));
    }
    Ok(found)
}

pub(super) fn edit_of(
    connection: &mut Connection,
    sent: &Value,
    task: &Task,
) -> Result<WorkspaceEdit, ProviderError> {
    let mut action: Action = wire::read(sent.clone())?;
    if action.limitation().is_none() && action.edit.is_none() && action.command.is_none() {
        action = wire::read(connection.request("codeAction/resolve", sent, task)?)?;
    }
    let limited = |why: &str| {
        ProviderError::Unavailable(format!(
            "`{}` cannot become a plan: {why}; do it in an editor",
            action.title
        ))
    };
    if let Some(why) = action.limitation() {
        return Err(limited(&why));
    }
    let Some(command) = &action.command else {
        return action.edit.ok_or(limited("it has no edit"));
    };
    connection.proposed.clear();
    connection.request("workspace/executeCommand", command, task)?;
    match <[Value; 1]>::try_from(std::mem::take(&mut connection.proposed)) {
        Ok([edit]) => wire::read(edit),
        Err(_) => Err(limited("the server did not propose one edit")),
    }
}
