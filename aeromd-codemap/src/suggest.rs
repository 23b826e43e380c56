//! Queries worth mapping, from the files that the most code depends on.

use aeromd_core::{Found, Order, Scope, Task};
use aeromd_graph::{Hub, Snapshot};
use aeromd_parse::SymbolKind;
use serde::{Deserialize, Serialize};

use crate::cited::{self, Files};
use crate::mapper::CAUTION;
use crate::{CodemapError, Mapper};

/// A place to start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Suggestion {
    /// A query for [`Mapper::generate`].
    pub query: String,
    /// The file that prompted it.
    pub hub: Hub,
    /// That file's largest declarations.
    pub symbols: Vec<String>,
}

/// One query for each of the first `count` [hubs](Snapshot::hubs) in `scope`. It needs no model.
///
/// # Errors
/// If the task is stopped.
pub fn suggest(
    snapshot: &Snapshot,
    scope: &Scope,
    count: usize,
    task: &Task,
) -> Result<Found<Suggestion>, CodemapError> {
    let (hubs, mut files) = (snapshot.hubs(scope, count, task)?, Files::new(snapshot, task));
    let suggestions = hubs.items.into_iter().map(|hub| {
        let (symbols, file) = (largest_symbols(&mut files, &hub), cited::spelled(&hub.id));
        let query = match symbols.first() {
            Some(symbol) => format!("How does {symbol} in {file} work, and how is it used?"),
            None => format!("What does {file} provide, and how is it used?"),
        };
        Suggestion { query, hub, symbols }
    });
    Ok(Found::new(suggestions.collect(), hubs.coverage))
}

fn largest_symbols(files: &mut Files<'_>, hub: &Hub) -> Vec<String> {
    const SHOWN: usize = 5;
    let Ok(file) = files.get(hub.id.as_str()) else { return Vec::new() };
    let is_offered = |symbol: &&aeromd_parse::Symbol| {
        symbol.parent.is_none()
            && !symbol.name.starts_with('_')
            && !matches!(symbol.kind, SymbolKind::Namespace | SymbolKind::Interface)
    };
    let mut symbols: Vec<_> = files.symbols(&file).iter().filter(is_offered).collect();
    symbols.order_by_key(|it| std::cmp::Reverse(it.range.end.line - it.range.start.line));
    let mut names = Vec::new();
    for symbol in symbols {
        if names.len() < SHOWN && !names.contains(&symbol.name) {
            names.push(symbol.name.clone());
        }
    }
    names
}

impl Mapper {
    /// Rewords suggestions as questions that a newcomer would ask. They keep their hubs, and after
    /// an error they are as they were.
    ///
    /// # Errors
    /// If the model gives no usable reply.
    pub fn improve(&self, suggestions: &mut [Suggestion], task: &Task) -> Result<(), CodemapError> {
        #[derive(Deserialize)]
        struct Reworded {
            queries: Vec<String>,
        }
        if suggestions.is_empty() {
            return Ok(());
        }
        let system = format!(
            "These are the central files of a repository. {CAUTION} For each, in order, write one short \
             question about a flow through it that a new developer should have traced. Reply with only \
             {{\"queries\": [\"...\"]}}."
        );
        let line = |suggestion: &Suggestion| {
            format!(
                "{}, imported by {} files, declares {}\n",
                suggestion.hub.id,
                suggestion.hub.importers,
                suggestion.symbols.join(", ")
            )
        };
        let Reworded { queries } =
            self.ask_for(self.prompt(&system, suggestions.iter().map(line).collect()), task)?;
        if queries.len() != suggestions.len()
            || queries.iter().any(|it| !(10..=300).contains(&it.trim().len()))
        {
            return Err(CodemapError::Reply(
                "does not have one short question for each file".into(),
            ));
        }
        suggestions.iter_mut().zip(queries).for_each(|(it, query)| it.query = query.trim().into());
        Ok(())
    }
}
