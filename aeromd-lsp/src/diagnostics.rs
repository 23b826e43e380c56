use aeromd::ide::Columns;
use aeromd::ide::protocol::{Diagnostic, Level};
use aeromd::{Error, Problem, WorkspaceError, WorkspacePath};
use serde_json::json;

use crate::session::Session;
use crate::wire::{Fault, notification};

/// So that a checkout does not flood the editor, only this many of the files that it neither has
/// open nor shows problems for are sent at once.
const MOST_CLOSED: usize = 100;

impl Session {
    /// Sends the problems of these files, and of any that an earlier failure left unsent.
    pub(crate) fn publish(
        &mut self,
        paths: impl IntoIterator<Item = WorkspacePath>,
    ) -> Result<(), Fault> {
        self.unpublished.extend(paths);
        let mut closed = 0;
        while let Some(path) = self.unpublished.pop_first() {
            let snapshot = self.workspace.snapshot();
            let uri = snapshot.uri(&path).unwrap_or_default();
            if !self.published.contains(&uri) && snapshot.buffer_version(&path).is_none() {
                closed += 1;
                if closed > MOST_CLOSED {
                    continue;
                }
            }
            self.retrying(|session| session.publish_file(&path, &uri))?;
        }
        Ok(())
    }

    fn publish_file(&mut self, path: &WorkspacePath, uri: &str) -> Result<(), Fault> {
        let snapshot = self.workspace.snapshot();
        let problems = match snapshot.is_file(path).then(|| snapshot.problems(path)) {
            None | Some(Err(Error::Workspace(WorkspaceError::Excluded(_)))) => Vec::new(),
            Some(found) => found?.items,
        };
        let mut columns = Columns::new(&snapshot, self.client.encoding);
        let diagnostics: Result<Vec<_>, _> =
            problems.iter().map(|it| diagnostic(&mut columns, it)).collect();
        let mut params = json!({"uri": uri, "diagnostics": diagnostics?});
        if let Some(version) = snapshot.buffer_version(path) {
            params["version"] = version.into();
        }
        self.outbox.push(notification("textDocument/publishDiagnostics", &params));
        if problems.is_empty() {
            self.published.remove(uri);
        } else {
            self.published.insert(uri.into());
        }
        Ok(())
    }
}

pub(crate) fn cleared(uri: &str) -> serde_json::Value {
    notification("textDocument/publishDiagnostics", &json!({"uri": uri, "diagnostics": []}))
}

pub(crate) fn diagnostic(
    columns: &mut Columns<'_>,
    problem: &Problem,
) -> Result<Diagnostic, Fault> {
    Ok(Diagnostic {
        range: columns.range(&problem.path, problem.range)?,
        severity: Some(Level(problem.severity)),
        code: Some(problem.code.as_str().into()),
        source: Some("aeromd".into()),
        message: problem.message.clone(),
    })
}
