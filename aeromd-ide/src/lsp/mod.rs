//! A provider that asks a language server.

mod connection;
mod process;
mod refactor;
mod wire;

use std::fmt;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use aeromd_core::{Position, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::Symbol;
use connection::Connection;
use process::Process;
use serde_json::{Value, json};

use crate::protocol::WorkspaceEdit;
use crate::{Diagnostics, IdeError, LanguageProvider, Located, Place, Refactor};
use aeromd_edit::Draft;

/// A server without a project file knows only the open files and what they import.
const IMPORTERS_OPENED: usize = 50;

/// A language server on standard input and output. It starts at the first question, starts again
/// after it dies, and ends, with its helpers, when this is dropped.
///
/// The protocol does not say what an answer covered, so none is marked complete.
pub struct LanguageServer {
    program: String,
    arguments: Vec<String>,
    options: Value,
    connection: Mutex<Option<Connection>>,
}

impl LanguageServer {
    /// The server that this command starts, in the first root. Take the command from the user,
    /// never from a file in the repository.
    pub fn new(program: &str, arguments: impl IntoIterator<Item: Into<String>>) -> Self {
        // Otherwise the TypeScript server answers from one file's syntax while the project loads.
        let options = json!({"tsserver": {"useSyntaxServer": "never"}, "disableAutomaticTypingAcquisition": true});
        Self {
            program: program.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            options,
            connection: Mutex::default(),
        }
    }

    /// Sets the server's `initializationOptions`.
    #[must_use]
    pub fn options(self, options: Value) -> Self {
        Self { options, ..self }
    }

    fn with<T>(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        task: &Task,
        ask: impl FnOnce(&mut Connection) -> Result<T, IdeError>,
    ) -> Result<T, IdeError> {
        let mut slot = task.lock(&self.connection)?;
        let running = slot.take().filter(|it| it.has_roots_of(snapshot));
        let connection = slot.insert(running.map_or_else(|| self.start(snapshot), Ok)?);
        let mut files: Vec<_> = std::iter::once(file.clone())
            .chain(snapshot.backlinks(file)?.items.into_iter().map(|it| it.source))
            .collect();
        files.dedup();
        files.truncate(1 + IMPORTERS_OPENED);
        let answer = connection.catch_up(snapshot, &files, task).and_then(|()| ask(connection));
        slot.take_if(|it| it.is_broken);
        answer
    }

    fn start(&self, snapshot: &Snapshot) -> Result<Connection, ProviderError> {
        let unavailable = |cause: &dyn fmt::Display| {
            ProviderError::Unavailable(format!(
                "cannot start the language server `{}`: {cause}; install it, or give its full path",
                self.program
            ))
        };
        let root = snapshot
            .roots()
            .next()
            .and_then(|root| root.location())
            .ok_or_else(|| unavailable(&"the workspace is not on a disk"))?;
        let start = |program: &str| {
            Process::start(
                Command::new(program).args(&self.arguments).current_dir(format!("{root}/")),
            )
        };
        let process = match start(&self.program) {
            // npm installs a program as a `.cmd` file there, and only `.exe` is looked for.
            Err(error) if cfg!(windows) => start(&format!("{}.cmd", self.program)).or(Err(error)),
            started => started,
        };
        Ok(Connection::new(
            process.map_err(|error| unavailable(&error))?,
            self.name(),
            snapshot,
            &self.options,
        ))
    }

    fn ask_at(
        &self,
        method: &str,
        at: &Place,
        mut params: Value,
        task: &Task,
    ) -> Result<Value, IdeError> {
        params["textDocument"] = json!({"uri": wire::uri(&at.snapshot, &at.path)});
        params["position"] = json!(at.position);
        self.with(&at.snapshot, &at.path, task, |connection| {
            Ok(connection.ask_when_idle(method, &params, task)?)
        })
    }

    fn locate(
        &self,
        method: &str,
        at: &Place,
        params: Value,
        task: &Task,
    ) -> Result<Located, IdeError> {
        Ok(wire::locations(&at.snapshot, self.ask_at(method, at, params, task)?)?.into())
    }
}

impl LanguageProvider for LanguageServer {
    fn name(&self) -> &str {
        self.program.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    fn definitions(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.locate("textDocument/definition", at, json!({}), task)
    }

    fn references(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.locate(
            "textDocument/references",
            at,
            json!({"context": {"includeDeclaration": true}}),
            task,
        )
    }

    fn implementations(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.locate("textDocument/implementation", at, json!({}), task)
    }

    fn diagnostics(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        task: &Task,
    ) -> Result<Diagnostics, IdeError> {
        /// Servers publish in rounds, an empty one often first, and never say that they are done.
        const PATIENCE: Duration = Duration::from_millis(2500);
        self.with(snapshot, file, task, |connection| {
            if connection.offers_diagnostics {
                let params = json!({"textDocument": {"uri": wire::uri(snapshot, file)}});
                let report = connection.ask_when_idle("textDocument/diagnostic", &params, task)?;
                let mut found = wire::diagnostics(report["items"].clone())?;
                // Such a server may still publish what a slower tool finds.
                let published = connection.published.get(file).cloned().unwrap_or_default();
                let mut more = wire::diagnostics(published)?;
                more.retain(|it| !found.contains(it));
                found.append(&mut more);
                return Ok(Diagnostics::new(found, false));
            }
            let (started, was_published) =
                (Instant::now(), connection.published.contains_key(file));
            let has_any = |connection: &Connection| {
                connection
                    .published
                    .get(file)
                    .and_then(Value::as_array)
                    .is_some_and(|list| !list.is_empty())
            };
            connection.listen_until(task, |connection| {
                has_any(connection)
                    || started.elapsed() > PATIENCE / if was_published { 25 } else { 1 }
            })?;
            Ok(Diagnostics::new(
                wire::diagnostics(connection.published.get(file).cloned().unwrap_or_default())?,
                false,
            ))
        })
    }

    fn outline(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        task: &Task,
    ) -> Result<Vec<Symbol>, IdeError> {
        let params = json!({"textDocument": {"uri": wire::uri(snapshot, file)}});
        self.with(snapshot, file, task, |connection| {
            Ok(wire::symbols(connection.request("textDocument/documentSymbol", &params, task)?))
        })
    }

    fn rename(&self, at: &Place, new_name: &str, task: &Task) -> Result<Draft, IdeError> {
        let answer = self.ask_at("textDocument/rename", at, json!({"newName": new_name}), task)?;
        wire::read::<Option<WorkspaceEdit>>(answer)?.unwrap_or_default().into_draft(&at.snapshot)
    }

    fn refactors(&self, at: &Place, end: Position, task: &Task) -> Result<Vec<Refactor>, IdeError> {
        let offered =
            self.with(&at.snapshot, &at.path, task, |it| refactor::offered(it, at, end, task))?;
        Ok(offered.into_iter().map(|(refactor, _)| refactor).collect())
    }

    fn refactor(
        &self,
        at: &Place,
        end: Position,
        id: &str,
        task: &Task,
    ) -> Result<Draft, IdeError> {
        self.with(&at.snapshot, &at.path, task, |connection| {
            let chosen = refactor::offered(connection, at, end, task)?
                .into_iter()
                .find(|(it, _)| it.id == id);
            let (_, sent) = chosen.ok_or_else(|| IdeError::UnknownRefactor(id.into()))?;
            refactor::edit_of(connection, &sent, task)?.into_draft(&at.snapshot)
        })
    }
}

impl fmt::Debug for LanguageServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LanguageServer").field(&self.program).finish()
    }
}
