//! The protocol's shapes, as far as they are used, and their meaning in a workspace.

use std::collections::BTreeMap;

use aeromd_core::{LanguageInfo, Position, ProviderError, Range, WorkspacePath};
use aeromd_graph::{Severity, Snapshot};
use aeromd_parse::{Symbol, SymbolKind};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Diagnostic, Document, Draft, IdeError, Location};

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
    #[derive(Deserialize)]
    struct Wire {
        #[serde(alias = "targetUri")]
        uri: String,
        #[serde(alias = "targetSelectionRange")]
        range: Range,
    }
    let location = |Wire { uri, range }| {
        let path = snapshot.path(&uri).ok().filter(|_| uri.starts_with("file:"));
        Location { document: path.map_or(Document::Uri(uri), Document::Path), range }
    };
    Ok(list(answer)?.into_iter().map(location).collect())
}

pub(super) fn diagnostics(answer: Value) -> Result<Vec<Diagnostic>, ProviderError> {
    #[derive(Deserialize)]
    struct Wire {
        range: Range,
        severity: Option<u8>,
        code: Option<Value>,
        message: String,
    }
    let diagnostic = |Wire { range, severity, code, message }| {
        let severity = match severity {
            None | Some(1) => Severity::Error,
            Some(2) => Severity::Warning,
            Some(_) => Severity::Note,
        };
        Diagnostic::new(
            range,
            severity,
            code.map(|it| it.as_str().map_or_else(|| it.to_string(), String::from)),
            message,
        )
    };
    Ok(list(answer)?.into_iter().map(diagnostic).collect())
}

/// A flat answer, which has no ranges of names, gives nothing.
pub(super) fn symbols(answer: Value) -> Vec<Symbol> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Wire {
        name: String,
        kind: u8,
        range: Range,
        selection_range: Range,
        children: Option<Vec<Wire>>,
    }
    let (mut symbols, mut waiting) = (Vec::new(), Vec::new());
    let mut next = (None, list::<Wire>(answer).ok());
    loop {
        let (parent, children) = next;
        let mut children = children.unwrap_or_default();
        children.sort_by_key(|it| it.range);
        waiting.extend(children.into_iter().rev().map(|child| (parent, child)));
        let Some((parent, it)) = waiting.pop() else { return symbols };
        let kind = match it.kind {
            1..=4 => SymbolKind::Namespace,
            5 => SymbolKind::Class,
            23 => SymbolKind::Struct,
            6 | 9 => SymbolKind::Method,
            7 | 8 | 22 => SymbolKind::Property,
            10 => SymbolKind::Enum,
            11 => SymbolKind::Interface,
            12 => SymbolKind::Function,
            15 => SymbolKind::Heading,
            26 => SymbolKind::Type,
            _ => SymbolKind::Variable,
        };
        next = (Some(symbols.len()), it.children);
        symbols.push(Symbol::new(it.name, kind, it.range, it.selection_range, parent));
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WorkspaceEdit {
    changes: Option<BTreeMap<String, Vec<TextEdit>>>,
    document_changes: Option<Vec<Operation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextEdit {
    range: Range,
    new_text: String,
}

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Operation {
    Edit { text_document: Named, edits: Vec<TextEdit> },
    Rename { old_uri: String, new_uri: String },
    CreateOrDelete { kind: String, uri: String },
}

#[derive(Deserialize)]
struct Named {
    uri: String,
}

impl WorkspaceEdit {
    /// The protocol's operations follow one another, where a plan's edits all come first.
    pub(super) fn into_draft(self, snapshot: &Snapshot) -> Result<Draft, IdeError> {
        let plain = self
            .changes
            .into_iter()
            .flatten()
            .map(|(uri, edits)| Operation::Edit { text_document: Named { uri }, edits });
        let (mut draft, mut old_names, mut edited) =
            (Draft::default(), BTreeMap::new(), Vec::new());
        for operation in self.document_changes.unwrap_or_else(|| plain.collect()) {
            match operation {
                Operation::Rename { old_uri, new_uri } => {
                    draft.rename(snapshot.path(&old_uri)?, snapshot.path(&new_uri)?);
                    old_names.insert(new_uri, old_uri);
                }
                Operation::CreateOrDelete { kind, uri } if kind == "delete" => {
                    draft.delete(snapshot.path(uri)?)
                }
                Operation::CreateOrDelete { uri, .. } => draft.create(snapshot.path(uri)?, ""),
                Operation::Edit { text_document: Named { uri }, edits } => {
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
