//! A language server over a [`Workspace`], as messages in and messages out. It has no transport,
//! and only translates: every answer is one call of the workspace.
//!
//! ```
//! use aeromd::{MemoryFiles, Root, Workspace};
//! use aeromd_lsp::{Host, HostError, Server};
//! use serde_json::json;
//!
//! struct Notes;
//!
//! impl Host for Notes {
//!     fn roots(&self, _folders: &[String]) -> Result<Vec<Root>, HostError> {
//!         let files = MemoryFiles::from_iter([("a.md", "[[b]]"), ("b.md", "")]);
//!         Ok(vec![Root::new("notes", files).located_at("/notes")])
//!     }
//!
//!     fn open(&self, folders: &[String]) -> Result<Workspace, HostError> {
//!         Ok(Workspace::builder().root(self.roots(folders)?.remove(0)).open()?)
//!     }
//! }
//!
//! let mut server = Server::new(Notes);
//! server.receive(&json!({"id": 1, "method": "initialize", "params": {}}));
//! let cursor = json!({"textDocument": {"uri": "file:///notes/a.md"}, "position": {"line": 0, "character": 2}});
//! let answers = server.receive(&json!({"id": 2, "method": "textDocument/definition", "params": cursor}));
//! assert_eq!(answers[0]["result"][0]["uri"], "file:///notes/b.md");
//! ```

mod client;
mod connection;
mod diagnostics;
mod edits;
mod links;
mod notifications;
mod requests;
mod session;
mod symbols;
mod wire;

use std::fmt;

use aeromd::{Root, Workspace, WorkspacePath};
use connection::Connection;
use serde_json::{Value, json};
use wire::{Code, Fault};

/// Why a host cannot open what the editor names.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

/// Turns the URIs of an editor's folders into a workspace.
pub trait Host {
    /// The workspace to serve. If it has a watcher, call [`Server::sync`] when that wakes.
    ///
    /// # Errors
    /// If a folder cannot be opened.
    fn open(&self, folders: &[String]) -> Result<Workspace, HostError>;

    /// The roots for some folders. It is asked of each folder alone, after the editor has added or
    /// removed one, and for the folder of a document that is in no root.
    ///
    /// # Errors
    /// If a folder cannot be opened.
    fn roots(&self, folders: &[String]) -> Result<Vec<Root>, HostError>;

    /// Whether the host [applies](Server::workspace_mut) each change to the files itself. If not,
    /// the server looks for changes before every answer.
    fn reports_changes(&self) -> bool {
        false
    }
}

/// One connection with an editor.
pub struct Server<H> {
    host: H,
    serves_code: bool,
    connection: Option<Connection>,
    is_shut_down: bool,
    has_exited: bool,
}

impl<H: Host> Server<H> {
    /// A server that waits for `initialize`.
    pub fn new(host: H) -> Self {
        Self { host, serves_code: false, connection: None, is_shut_down: false, has_exited: false }
    }

    /// Also answers for the names in code, for a language with no other server. An editor can ask
    /// for the same with the initialization option `code`.
    #[must_use]
    pub fn serving_code(self, serves_code: bool) -> Self {
        Self { serves_code, ..self }
    }

    /// Takes one JSON-RPC message, and returns those to send, in order.
    pub fn receive(&mut self, message: &Value) -> Vec<Value> {
        let (method, input) = (message["method"].as_str(), &message["params"]);
        let is_an_answer = message.get("result").or(message.get("error")).is_some();
        let result = match (message.get("id"), method) {
            (_, None) if is_an_answer => return Vec::new(),
            (None, Some("exit")) => {
                self.has_exited = true;
                return Vec::new();
            }
            (None, Some(method)) => {
                let Some(connection) = self.connection.as_mut().filter(|_| !self.is_shut_down)
                else {
                    return Vec::new();
                };
                let result = connection.notified(method, input, &self.host);
                return connection.messages_after(method, result);
            }
            (Some(id), Some(method)) if id.is_string() || id.is_i64() => {
                self.requested(method, input)
            }
            _ => Err(Fault::Protocol(
                Code::InvalidRequest,
                "a request needs a method, and a string or an integer as its `id`",
            )),
        };
        let mut answer = json!({"jsonrpc": "2.0", "id": message["id"]});
        match result.or_else(Fault::into_answer) {
            Ok(result) => answer["result"] = result,
            Err(error) => answer["error"] = error,
        }
        let earlier = self.connection.iter_mut().flat_map(Connection::take_messages);
        earlier.chain([answer]).collect()
    }

    /// Takes in what other programs have written, and returns the messages to send.
    pub fn sync(&mut self) -> Vec<Value> {
        let Some(connection) = &mut self.connection else { return Vec::new() };
        let result = connection.main.sync();
        connection.messages_after("watching", result)
    }

    /// The workspace of the editor's folders, once it has sent `initialize`. After a change to it,
    /// [`publish`](Self::publish) the files whose problems changed.
    pub fn workspace_mut(&mut self) -> Option<&mut Workspace> {
        Some(&mut self.connection.as_mut()?.main.workspace)
    }

    /// Ends the connection, and gives that workspace back.
    pub fn into_workspace(self) -> Option<Workspace> {
        Some(self.connection?.main.workspace)
    }

    /// The messages that give the editor the problems of these files.
    pub fn publish(&mut self, paths: impl IntoIterator<Item = WorkspacePath>) -> Vec<Value> {
        let Some(connection) = &mut self.connection else { return Vec::new() };
        let result = connection.main.publish(paths);
        connection.messages_after("checking", result)
    }

    /// Whether the editor has sent `exit`.
    pub fn has_exited(&self) -> bool {
        self.has_exited
    }

    /// Whether it has sent `shutdown`, without which a server should end with a failure.
    pub fn is_shut_down(&self) -> bool {
        self.is_shut_down
    }

    fn requested(&mut self, method: &str, input: &Value) -> Result<Value, Fault> {
        match (method, &mut self.connection) {
            _ if self.is_shut_down => {
                Err(Fault::Protocol(Code::InvalidRequest, "the server is shut down"))
            }
            ("initialize", None) => {
                let connection = Connection::start(&self.host, input, self.serves_code)?;
                Ok(self.connection.insert(connection).main.client.offer())
            }
            ("initialize", _) => {
                Err(Fault::Protocol(Code::InvalidRequest, "the server is initialized already"))
            }
            (_, None) => Err(Fault::Protocol(Code::NotInitialized, "send `initialize` first")),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (_, Some(connection)) => connection.answer(method, input),
        }
    }
}

impl<H> fmt::Debug for Server<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("is_shut_down", &self.is_shut_down).finish_non_exhaustive()
    }
}
