//! What the editor says that it takes, and what the server then offers.

use aeromd::PositionEncoding;
use aeromd::ide::protocol::Kind;
use aeromd::parse::SymbolKind;
use serde_json::{Value, json};

/// The symbol kinds up to this one are known to every editor.
const LAST_BASIC_KIND: u64 = 18;

#[derive(Clone, Copy)]
pub(crate) struct Client {
    pub(crate) encoding: PositionEncoding,
    /// Whether it takes edits that name the version of their buffer.
    pub(crate) takes_versions: bool,
    /// Whether it takes edits that create and rename files.
    pub(crate) takes_file_operations: bool,
    pub(crate) takes_deletions: bool,
    pub(crate) takes_markdown: bool,
    pub(crate) takes_nested_symbols: bool,
    /// Whether it takes code actions that carry their edits.
    pub(crate) takes_actions: bool,
    /// Whether it watches files for a server that asks it to.
    pub(crate) can_watch: bool,
    prepares_renames: bool,
    takes_later_kinds: bool,
    /// Whether names in code are ours to answer for.
    pub(crate) wants_code: bool,
}

impl Client {
    pub(crate) fn new(capabilities: &Value, wants_code: bool) -> Self {
        let lists =
            |list: &Value, item: Value| list.as_array().is_some_and(|it| it.contains(&item));
        let (workspace, document) = (&capabilities["workspace"], &capabilities["textDocument"]);
        let takes =
            |kind: &str| lists(&workspace["workspaceEdit"]["resourceOperations"], kind.into());
        let offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let preferred =
            offered.filter_map(Value::as_str).find(|it| matches!(*it, "utf-8" | "utf-16"));
        Self {
            encoding: if preferred == Some("utf-8") {
                PositionEncoding::Utf8
            } else {
                PositionEncoding::Utf16
            },
            takes_versions: workspace["workspaceEdit"]["documentChanges"] == true,
            takes_file_operations: takes("create") && takes("rename"),
            takes_deletions: takes("delete"),
            takes_markdown: lists(&document["hover"]["contentFormat"], "markdown".into()),
            takes_nested_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            takes_actions: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            can_watch: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,
            // An editor that lists its kinds promises to put up with any other.
            takes_later_kinds: document["documentSymbol"]["symbolKind"]["valueSet"].is_array(),
            wants_code,
        }
    }

    /// The nearest kind that the editor knows.
    pub(crate) fn kind(self, kind: SymbolKind) -> Kind {
        match kind {
            _ if self.takes_later_kinds || json!(Kind(kind)).as_u64() <= Some(LAST_BASIC_KIND) => {
                Kind(kind)
            }
            SymbolKind::Variant => Kind(SymbolKind::Property),
            _ => Kind(SymbolKind::Class),
        }
    }

    /// The answer to `initialize`.
    pub(crate) fn offer(self) -> Value {
        let any_file = json!({"filters": [{"pattern": {"glob": "**/*"}}]});
        let actions = json!({"codeActionKinds": ["quickfix", "refactor.move"]});
        json!({
            "serverInfo": {"name": "aeromd", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if self.encoding == PositionEncoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": true}},
                "definitionProvider": true,
                "referencesProvider": true,
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": ["[", "(", "#", "/", "`"]},
                "codeActionProvider": if self.takes_actions { actions } else { false.into() },
                "callHierarchyProvider": true,
                "documentLinkProvider": {},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "renameProvider": if self.prepares_renames { json!({"prepareProvider": true}) } else { true.into() },
                "workspace": {
                    "workspaceFolders": {"supported": true, "changeNotifications": true},
                    "fileOperations": {"willRename": any_file, "didRename": any_file, "didDelete": any_file},
                },
            },
        })
    }
}
