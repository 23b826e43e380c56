//! `aeromd lsp`: a language server. It only translates; every answer is one call of the library.

mod diagnostics;
mod edits;
mod frames;
mod links;
mod requests;
mod symbols;
mod wire;

use std::collections::BTreeSet;
use std::io;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};

use aeromd::ide::{Buffers, PositionEncoding};
use aeromd::symbols::SymbolIndex;
use aeromd::{Change, Config, Delta, Task, Watcher, Workspace};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use wire::{Fault, params};

use crate::failure::Failure;
use crate::{output, workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Also give definitions, references and renames in code, for a language with no other server
    #[arg(long)]
    code: bool,
    /// Accepted because some editors add it
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(io::Result<Option<Vec<u8>>>),
    FilesChanged,
}

struct Server {
    options: workspace::Options,
    /// The URIs of the editor's folders.
    folders: Vec<String>,
    workspace: Workspace,
    watcher: Watcher,
    buffers: Buffers,
    encoding: PositionEncoding,
    /// Whether the editor takes edits that name the version of their buffer.
    takes_versions: bool,
    /// Whether it takes edits that create and rename files.
    takes_file_operations: bool,
    /// Whether names in code are ours to answer for.
    serves_code: bool,
    symbols: SymbolIndex,
    /// The URIs that the editor shows problems for.
    published: BTreeSet<String>,
}

pub(crate) fn run(options: &workspace::Options, own: &Options) -> Result<ExitCode, Failure> {
    let (sender, events) = mpsc::channel();
    let reader = sender.clone();
    std::thread::spawn(move || {
        let mut is_open = true;
        while is_open {
            let message = frames::read(&mut io::stdin().lock());
            is_open = matches!(message, Ok(Some(_))) & reader.send(Event::Message(message)).is_ok();
        }
    });

    let (mut server, mut is_shut_down) = (None::<Server>, false);
    for event in events {
        let message = match event {
            Event::Message(body) => match body.map_err(Failure::Lsp)? {
                Some(body) => frames::parse(&body),
                None => break,
            },
            Event::FilesChanged => {
                server.iter_mut().for_each(|it| log("watching", it.sync()));
                continue;
            }
        };
        match (message, &mut server) {
            (Some(Message::Notification(it)), _) if it.method == "exit" => break,
            (Some(Message::Notification(Notification { method, params })), Some(server)) => {
                log(&method, server.notified(&method, params))
            }
            (Some(Message::Request(Request { id, method, params })), _) => {
                let result = match (&*method, &mut server) {
                    _ if is_shut_down => {
                        Err(Fault::Protocol(ErrorCode::InvalidRequest, "the server is shut down"))
                    }
                    ("initialize", None) => Server::start(options, own, params, sender.clone())
                        .map(|it| server.insert(it).capabilities()),
                    (_, None) => Err(Fault::Protocol(
                        ErrorCode::ServerNotInitialized,
                        "send `initialize` first",
                    )),
                    ("shutdown", _) => Ok(Value::Null).inspect(|_| is_shut_down = true),
                    (_, Some(server)) => {
                        server.sync().and_then(|()| server.answer(&method, params))
                    }
                };
                send(Response { id, response_result: result.or_else(Fault::into_answer) });
            }
            _ => {}
        }
    }
    Ok(if is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Server {
    fn start(
        options: &workspace::Options,
        own: &Options,
        input: Value,
        events: Sender<Event>,
    ) -> Result<Self, Fault> {
        let wire::Initialize { root_uri, workspace_folders, capabilities, initialization_options } =
            params(input)?;
        let folders = workspace_folders
            .filter(|it| !it.is_empty())
            .map(|all| all.into_iter().map(|it| it.uri).collect());
        let folders = folders.unwrap_or(Vec::from_iter(root_uri));
        let workspace = options.builder_for_editor(&folders)?.tolerate_bad_config().open()?;

        let offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let is_utf8 =
            offered.filter_map(Value::as_str).find(|it| matches!(*it, "utf-8" | "utf-16"))
                == Some("utf-8");
        let encoding = if is_utf8 { PositionEncoding::Utf8 } else { PositionEncoding::Utf16 };
        let watcher = Watcher::default().on_change(move || drop(events.send(Event::FilesChanged)));
        let edits = &capabilities["workspace"]["workspaceEdit"];
        let takes = |kind: &str| {
            edits["resourceOperations"].as_array().is_some_and(|it| it.contains(&kind.into()))
        };
        Ok(Self {
            options: options.clone(),
            folders,
            workspace,
            watcher,
            buffers: Buffers::new(encoding),
            encoding,
            takes_versions: edits["documentChanges"] == true,
            takes_file_operations: takes("create") && takes("rename"),
            serves_code: own.code || initialization_options["code"] == true,
            symbols: SymbolIndex::default(),
            published: BTreeSet::new(),
        })
    }

    fn capabilities(&self) -> Value {
        let any_file = json!({"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]});
        json!({
            "serverInfo": {"name": "aeromd", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if self.encoding == PositionEncoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": true}},
                "definitionProvider": true,
                "referencesProvider": true,
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": ["[", "(", "#", "/", "`"]},
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "callHierarchyProvider": true,
                "documentLinkProvider": {},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "renameProvider": {"prepareProvider": true},
                "workspace": {
                    "workspaceFolders": {"supported": true, "changeNotifications": true},
                    "fileOperations": {"willRename": any_file},
                },
            },
        })
    }

    /// Takes in every write that other programs have finished.
    fn sync(&mut self) -> Result<(), Fault> {
        let delta = self.watcher.sync(&mut self.workspace, &Task::default())?;
        self.publish(delta.problems_changed)
    }

    fn notified(&mut self, method: &str, input: Value) -> Result<(), Fault> {
        let (workspace, task) = (&mut self.workspace, Task::default());
        let delta = match method {
            "initialized" => {
                // A refused configuration affects every file, so it is shown though it is not open.
                let refused = workspace.snapshot().coverage().analysis.skipped.into_iter();
                self.publish(refused.map(|gap| gap.path).filter(|it| it.name() == Config::FILE))?;
                return self.sync();
            }
            "workspace/didChangeWatchedFiles" => {
                let (wire::Watched { changes }, snapshot) = (params(input)?, workspace.snapshot());
                let inside =
                    changes.iter().filter_map(|it| snapshot.path(wire::file(&it.uri).ok()?).ok());
                workspace.apply_all(inside.map(Change::reload), &task)?
            }
            "workspace/didChangeWorkspaceFolders" => {
                let wire::Folders { event } = params(input)?;
                let is_kept = |uri: &&String| {
                    event
                        .removed
                        .iter()
                        .all(|it| it.uri.trim_end_matches('/') != uri.trim_end_matches('/'))
                };
                let added = event.added.iter().map(|it| &it.uri);
                let folders: Vec<_> =
                    self.folders.iter().filter(is_kept).chain(added).cloned().collect();
                let roots = self.options.roots_for_editor(&folders)?;
                self.folders = folders;
                workspace.set_roots(roots, &task)?
            }
            _ if method.starts_with("textDocument/did") => {
                return self.follow_buffer(method, params(input)?);
            }
            _ => Delta::default(),
        };
        self.publish(delta.problems_changed)
    }

    fn follow_buffer(&mut self, method: &str, input: wire::Synced) -> Result<(), Fault> {
        let (buffers, workspace, document) =
            (&mut self.buffers, &mut self.workspace, input.text_document);
        let path = workspace.snapshot().path(wire::file(&document.uri)?)?;
        let known = buffers.version(&workspace.snapshot(), &path);
        let delta = match (method, document.version.or(known), document.text.or(input.text)) {
            ("textDocument/didChange", Some(version), _) => {
                buffers.edit(workspace, &path, version, &input.content_changes)?
            }
            ("textDocument/didOpen" | "textDocument/didSave", Some(version), Some(text)) => {
                buffers.open(workspace, &path, version, &text)?
            }
            ("textDocument/didClose", ..) => buffers.close(workspace, &path)?,
            _ => return Ok(()),
        };
        self.publish(delta.problems_changed.into_iter().chain([path]))
    }
}

/// A notification has no answer to carry its error.
fn log(what: &str, result: Result<(), Fault>) {
    if let Err(fault) = result {
        notify("window/logMessage", json!({"type": 1, "message": format!("{what}: {fault}")}));
    }
}

fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

fn send(message: impl Into<Message>) {
    // An editor that has gone also closes our input, which ends the loop.
    output::print(|mut out| message.into().write(&mut out)).ok();
}
