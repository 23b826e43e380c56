//! What has changed since a revision, and what that reaches.

use std::collections::HashMap;

use crate::Tree;
use aeromd_changes::{Affected, ChangeImpact, Changes, FileChange, Status};
use aeromd_symbols::SymbolId;
use serde::Serialize;

use super::data::Problem;
use super::problems;
use super::quotes::Quotes;

/// A change for the page to draw.
#[derive(Clone, Copy, Debug)]
pub struct ShownChange<'a> {
    /// The revision that it starts from, as the user named it.
    pub since: &'a str,
    /// What differs.
    pub changes: &'a Changes,
    /// What that reaches.
    pub impact: &'a ChangeImpact,
}

#[derive(Serialize)]
pub(super) struct Change {
    since: String,
    files: Vec<FileChange>,
    symbols: Vec<ChangedSymbol>,
    broken: Vec<Problem>,
    code: Vec<Affected>,
    tests: Vec<Affected>,
    documents: Vec<Affected>,
    /// What could not be read, if anything.
    gap: Option<String>,
}

#[derive(Serialize)]
struct ChangedSymbol {
    id: SymbolId,
    node: Option<usize>,
    status: Status,
}

impl Change {
    /// `numbers` has the node of each declaration.
    pub(super) fn new(
        shown: &ShownChange<'_>,
        tree: &Tree,
        numbers: &HashMap<SymbolId, usize>,
        quotes: &mut Quotes,
    ) -> Self {
        let &ShownChange { since, changes, impact } = shown;
        let snapshot = changes.head();
        let mut symbols = Vec::from_iter(changes.symbols().iter().map(|change| ChangedSymbol {
            id: change.symbol.id.clone(),
            node: numbers.get(&change.symbol.id).copied(),
            status: change.status,
        }));
        symbols.dedup_by(|a, b| a.node.is_some() && (a.node, a.status) == (b.node, b.status));
        Self {
            since: since.into(),
            files: changes.files().cloned().collect(),
            symbols,
            broken: problems::placed(snapshot, &impact.broken, tree, quotes),
            gap: (!impact.coverage.is_complete()).then(|| format!("Here, {}.", impact.coverage)),
            code: impact.code.clone(),
            tests: impact.tests.iter().filter(|it| !it.reason.is_doubt()).cloned().collect(),
            documents: impact.documents.clone(),
        }
    }
}
