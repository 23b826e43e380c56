//! Queries worth mapping, from where calls start and from the files that the most code depends on.

use std::collections::BTreeSet;

use aeromd_core::{Found, Order, Scope, Task};
use aeromd_graph::{Hub, Snapshot};
use aeromd_parse::SymbolKind;
use serde::{Deserialize, Serialize};

use crate::cited::{self, Files};
use crate::mapper::CAUTION;
use crate::{CodemapError, Mapper, flows};

const SHOWN: usize = 5;
/// A shorter declaration, such as a getter, has nothing to trace.
const FEWEST_LINES: u32 = 5;

/// A place to start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Suggestion {
    /// A query for [`Mapper::generate`].
    pub query: String,
    /// The file that prompted it.
    pub hub: Hub,
    /// The first functions of a flow, or else that file's largest declarations.
    pub symbols: Vec<String>,
}

/// Up to `count` queries about `scope`: two thirds about flows from entry points, and the rest about
/// [hubs](Snapshot::hubs). It needs no model.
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
    let mut suggestions = Vec::new();
    for flows::Flow { start, steps } in
        flows::find(&snapshot.into(), scope, count - count / 3, task)?
    {
        let links = snapshot.backlinks(&start.path)?.items;
        let importers = BTreeSet::from_iter(links.iter().map(|it| &it.source)).len();
        let (name, file) = (start.id.name(), cited::spelled(&start.path));
        let symbols =
            std::iter::once(&start.id).chain(&steps).take(SHOWN).map(|it| it.name().into());
        suggestions.push(Suggestion {
            query: format!("What happens when {name} in {file} runs?"),
            symbols: symbols.collect(),
            hub: Hub::new(start.path, importers),
        });
    }
    let room = count - suggestions.len();
    suggestions.extend(hubs.items.into_iter().take(room).map(|hub| {
        let (symbols, file) = (largest_symbols(&mut files, &hub), cited::spelled(&hub.id));
        let query = match symbols.first() {
            Some(symbol) => format!("How does {symbol} in {file} work, and how is it used?"),
            None => format!("What does {file} provide, and how is it used?"),
        };
        Suggestion { query, hub, symbols }
    }));
    Ok(Found::new(suggestions, hubs.coverage))
}

fn largest_symbols(files: &mut Files<'_>, hub: &Hub) -> Vec<String> {
    let Ok(file) = files.get(hub.id.as_str()) else { return Vec::new() };
    let is_offered = |symbol: &&aeromd_parse::Symbol| {
        symbol.parent.is_none()
            && symbol.range.end.line - symbol.range.start.line + 1 >= FEWEST_LINES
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
                "{}, imported by {} files, with {}. A first wording: {}\n",
                suggestion.hub.id,
                suggestion.hub.importers,
                suggestion.symbols.join(", "),
                suggestion.query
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
