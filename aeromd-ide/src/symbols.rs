use aeromd_core::{Found, Range, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::{AnchorKind, SymbolKind};
use aeromd_search::{SearchError, SymbolQuery, find_symbols};

use crate::IdeError;

/// An entry of an editor's symbol picker.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorkspaceSymbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The name of the symbol that holds it.
    pub container: Option<String>,
    /// Its file.
    pub path: WorkspacePath,
    /// Its name's place.
    pub selection_range: Range,
}

/// Up to `count` headings and declarations whose names hold `query`, best first, from the hundred
/// likeliest files. A blank query, with which a picker opens, gives the first headings.
///
/// # Errors
/// If the task is stopped.
pub fn workspace_symbols(
    snapshot: &Snapshot,
    query: &str,
    count: usize,
    task: &Task,
) -> Result<Found<WorkspaceSymbol>, IdeError> {
    let (found, coverage) = match find_symbols(snapshot, &SymbolQuery::new(query), task) {
        Ok(found) => (found.symbols, found.coverage),
        Err(SearchError::EmptyQuery) => {
            return Ok(Found::new(first_headings(snapshot, count), snapshot.coverage()));
        }
        Err(SearchError::Workspace(error)) => return Err(error.into()),
        // No name is as long as a query that is refused.
        Err(_) => (Vec::new(), snapshot.coverage()),
    };
    let symbols = found.into_iter().take(count).map(|symbol| WorkspaceSymbol {
        name: symbol.name,
        kind: symbol.kind,
        container: symbol.container,
        path: symbol.path,
        selection_range: symbol.selection_range,
    });
    Ok(Found::new(symbols.collect(), coverage))
}

fn first_headings(snapshot: &Snapshot, count: usize) -> Vec<WorkspaceSymbol> {
    let headings = snapshot.files().into_iter().flat_map(|path| {
        let anchors = snapshot.facts(&path).map_or(&[][..], |facts| facts.anchors().all());
        anchors.iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_))).map(
            move |heading| WorkspaceSymbol {
                name: heading.text().into(),
                kind: SymbolKind::Heading,
                container: None,
                path: path.clone(),
                selection_range: heading.range(),
            },
        )
    });
    headings.take(count).collect()
}
