use std::collections::BTreeSet;

use aeromd::ide::Columns;
use aeromd::ide::protocol::{Diagnostic, Level};
use aeromd::{Problem, WorkspacePath};
use serde_json::json;

use super::wire::Fault;
use super::{Server, notify};

impl Server {
    /// Sends the problems of these files. Of those that the editor neither has open nor shows
    /// problems for, only some are sent, so that a checkout does not flood it.
    pub(super) fn publish(
        &mut self,
        paths: impl IntoIterator<Item = WorkspacePath>,
    ) -> Result<(), Fault> {
        const MOST_CLOSED: usize = 100;
        let (snapshot, mut closed) = (self.workspace.snapshot(), 0);
        let mut columns = Columns::new(&snapshot, self.encoding);
        for path in BTreeSet::from_iter(paths) {
            let (uri, version) =
                (snapshot.uri(&path).unwrap_or_default(), self.buffers.version(&snapshot, &path));
            if !self.published.remove(&uri) && version.is_none() {
                closed += 1;
                if closed > MOST_CLOSED {
                    continue;
                }
            }
            let problems = snapshot.problems(&path).map_or(Vec::new(), |found| found.items);
            // A file that has changed again cannot be read, and its next delta is on the way.
            let diagnostics = problems.iter().filter_map(|it| diagnostic(&mut columns, it));
            let mut params = json!({"uri": uri, "diagnostics": Vec::from_iter(diagnostics)});
            if let Some(version) = version {
                params["version"] = version.into();
            }
            notify("textDocument/publishDiagnostics", params);
            self.published.extend((!problems.is_empty()).then_some(uri));
        }
        Ok(())
    }
}

pub(super) fn diagnostic(columns: &mut Columns<'_>, problem: &Problem) -> Option<Diagnostic> {
    Some(Diagnostic {
        range: columns.range(&problem.path, problem.range).ok()?,
        severity: Some(Level(problem.severity)),
        code: Some(problem.code.as_str().into()),
        source: Some("aeromd".into()),
        message: problem.message.clone(),
    })
}
