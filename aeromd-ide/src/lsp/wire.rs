//! What the protocol's messages mean in a workspace.

use std::collections::BTreeMap;

use aeromd_core::{LanguageInfo, Order, Position, ProviderError, WorkspacePath};
use aeromd_graph::{Severity, Snapshot};
use aeromd_parse::Symbol;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::protocol::{self, FileOperation, Identifier, Operation, TextEdit, WorkspaceEdit};
use crate::{Diagnostic, IdeError};
use aeromd_edit::{Document, Draft, Location};

pub(super) fn uri(snapshot: &Snapshot, path: &WorkspacePath) -> String {
    snapshot.uri(path).unwrap_or_default()
}

pub(super) fn language_id(path: &WorkspacePath) -> Option<&'static str> {
    Some(LanguageInfo::of(path.name())?.extension_of(path.name())?.1)
}

pub(super) fn initialize(snapshot: &Snapshot, options: &Value) -> Value {
    let roots = snapshot.roots().zip(0..).map(|(root, number)| {
        let uri = uri(snapshot, &WorkspacePath::of_root(number, snapshot.roots().len()));
        json!({"uri": uri.trim_end_matches('/'), "name": root.name()})
    });
    let roots: Vec<_> = roots.collect();
    json!({
        "processId": std::process::id(),
        "rootUri": roots.first().map(|root| &root["uri"]),
        "workspaceFolders": roots,
        "initializationOptions": options,
        "capabilities": {
            "general": {"positionEncodings": ["utf-16"]},
            "window": {"workDoneProgress": true},
            "workspace": {
                "applyEdit": true,
                "configuration": true,
                "workspaceFolders": true,
                "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename", "delete"]},
            },
            "textDocument": {
                "publishDiagnostics": {},
                "diagnostic": {},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                "codeAction": {
                    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["refactor"]}},
                    "dataSupport": true,
                    "disabledSupport": true,
                    "resolveSupport": {"properties": ["edit"]},
                },
            },
        },
    })
}

pub(super) fn read<T: DeserializeOwned>(value: Value) -> Result<T, ProviderError> {
    serde_json::from_value(value).map_err(|error| {
        ProviderError::Failed(format!("the language server's answer is not understood: {error}"))
    })
}

/// An answer that is nothing, one item or a list.
pub(super) fn list<T: DeserializeOwned>(value: Value) -> Result<Vec<T>, ProviderError> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(_) => read(value),
        one => Ok(vec![read(one)?]),
    }
}

pub(super) fn locations(
    snapshot: &Snapshot,
    answer: Value,
) -> Result<Vec<Location>, ProviderError> {
    let location = |protocol::Location { uri, range }| {
        let path = snapshot.path(&uri).ok().filter(|_| uri.starts_with("file:"));
        Location { document: path.map_or(Document::Uri(uri), Document::Path), range }
    };
    Ok(list(answer)?.into_iter().map(location).collect())
}

pub(super) fn diagnostics(answer: Value) -> Result<Vec<Diagnostic>, ProviderError> {
    let diagnostic = |protocol::Diagnostic { range, severity, code, message, .. }| {
        Diagnostic::new(
            range,
            severity.map_or(Severity::Error, |it| it.0),
            code.map(|it| it.as_str().map_or_else(|| it.to_string(), String::from)),
            message,
        )
    };
    Ok(list(answer)?.into_iter().map(diagnostic).collect())
}

/// A flat answer, which has no ranges of names, gives nothing.
pub(super) fn symbols(answer: Value) -> Vec<Symbol> {
    let (mut symbols, mut waiting) = (Vec::new(), Vec::new());
    let mut next = (None, list::<protocol::DocumentSymbol>(answer).ok());
    loop {
        let (parent, children) = next;
        let mut children = children.unwrap_or_default();
        children.order_by_key(|it| it.range);
        waiting.extend(children.into_iter().rev().map(|child| (parent, child)));
        let Some((parent, symbol)) = waiting.pop() else { return symbols };
        next = (Some(symbols.len()), symbol.children);
        symbols.push(Symbol::new(
            symbol.name,
            symbol.kind.0,
            symbol.range,
            symbol.selection_range,
            parent,
        ));
    }
}

impl WorkspaceEdit {
    /// The protocol's operations follow one another, where a plan's edits all come first.
    pub(super) fn into_draft(self, snapshot: &Snapshot) -> Result<Draft, IdeError> {
        let plain = self.changes.into_iter().flatten().map(|(uri, edits)| Operation::Edit {
            text_document: Identifier { uri, version: None },
            edits,
        });
        let (mut draft, mut old_names, mut edited) =
            (Draft::default(), BTreeMap::new(), Vec::new());
        for operation in self.document_changes.unwrap_or_else(|| plain.collect()) {
            match operation {
                Operation::OnFile(FileOperation::Rename { old_uri, new_uri }) => {
                    draft.rename(snapshot.path(&old_uri)?, snapshot.path(&new_uri)?);
                    old_names.insert(new_uri, old_uri);
                }
                Operation::OnFile(FileOperation::Delete { uri }) => {
                    draft.delete(snapshot.path(uri)?)
                }
                Operation::OnFile(FileOperation::Create { uri }) => {
                    draft.create(snapshot.path(uri)?, "")
                }
                Operation::Edit { text_document: Identifier { uri, .. }, edits } => {
                    let path = snapshot.path(old_names.get(&uri).unwrap_or(&uri))?;
                    let is_new = !snapshot.exists(&path);
                    if edited.contains(&path)
                        || (is_new && edits.iter().any(|it| it.range.end != Position::default()))
                    {
                        let limit = format!(
                            "the server edits `{path}` in several rounds, which a plan cannot hold; do this in an editor"
                        );
                        return Err(ProviderError::Unavailable(limit).into());
                    }
                    for TextEdit { range, new_text } in edits {
                        if is_new {
                            draft.create(path.clone(), &new_text)
                        } else {
                            draft.edit(&path, range, new_text)
                        }
                    }
                    edited.push(path);
                }
            }
        }
        Ok(draft)
    }
}
