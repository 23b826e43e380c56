//! What has changed since a revision, and what that reaches.

use aeromd::changes::{Affected, Changes, FileChange, ImpactOptions, Status};
use aeromd::symbols::{SymbolGraph, SymbolId};
use aeromd::view::Tree;
use aeromd::{GitCommand, Task};
use serde::Serialize;

use super::data::Problem;
use super::problems;
use super::quotes::Quotes;
use crate::failure::Failure;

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
    status: Status,
}

impl Change {
    pub(super) fn read(
        symbols: &SymbolGraph,
        since: &str,
        tree: &Tree,
        quotes: &mut Quotes,
    ) -> Result<Self, Failure> {
        let (snapshot, task) = (symbols.snapshot(), Task::default());
        let past = snapshot.past(&GitCommand, since, &task)?;
        let changes = Changes::since(&past, symbols.clone(), &task)?;
        let impact = changes.impact(&ImpactOptions::default().history(&GitCommand), &task)?;
        let symbols = changes.symbols().iter();
        Ok(Self {
            since: since.into(),
            files: changes.files().cloned().collect(),
            symbols: symbols
                .map(|it| ChangedSymbol { id: it.symbol.id.clone(), status: it.status })
                .collect(),
            broken: problems::placed(snapshot, &impact.broken, tree, quotes),
            gap: (!impact.coverage.is_complete()).then(|| format!("Here, {}.", impact.coverage)),
            code: impact.code,
            tests: impact.tests.into_iter().filter(|it| !it.reason.is_doubt()).collect(),
            documents: impact.documents,
        })
    }
}
