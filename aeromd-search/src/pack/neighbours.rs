//! One step along the symbol graph, from the best excerpts.

use aeromd_core::{LineRange, Order, Task};
use aeromd_graph::{FileCategory, Role};
use aeromd_symbols::{Symbol, SymbolGraph, SymbolKind, UseKind, UseSite};

use super::clues::{MOST_HOLDERS, declaration};
use super::shelf::name_of;
use super::{Candidate, Excerpt};
use crate::Ranking;
use crate::relevance::shared_words;

/// How many of the best symbols are followed.
const STARTS: usize = 2;
const MOST_LINES: u32 = 20;
const LINES_AROUND: u32 = 2;

/// For each start: what it calls or names as a type, a caller, a test and a page.
pub(super) fn of(
    graph: &SymbolGraph,
    excerpts: &[Excerpt],
    query: &str,
    ranking: &Ranking,
    task: &Task,
) -> Vec<Candidate> {
    let symbol_of = |excerpt: &Excerpt| {
        let symbols = graph.declarations(&excerpt.path, task)?.1;
        symbols.into_iter().find(|symbol| {
            Some(name_of(symbol)) == excerpt.symbol.as_deref() && symbol.kind != SymbolKind::Impl
        })
    };
    let mut shared = shared_words(query);
    let mut found = Vec::new();
    for start in excerpts.iter().filter_map(symbol_of).take(STARTS) {
        let name = name_of(&start);
        let mut used = graph.used_in(&start.path, start.range, task);
        used.retain(|(_, used)| {
            *used != start && !matches!(used.kind, SymbolKind::Variable | SymbolKind::Property)
        });
        // What shares no word with the query is left to be asked for.
        let mut used: Vec<_> = used
            .into_iter()
            .map(|it| (shared(&it.1.name).len(), it))
            .filter(|it| it.0 > 0)
            .collect();
        used.order_by_key(|it| std::cmp::Reverse(it.0));
        let mut used = used.into_iter().map(|(_, (kind, symbol))| {
            let verb = if kind.is_call() { "calls" } else { "uses" };
            declaration(&symbol, MOST_LINES, format!("{name} {verb} it"))
        });
        found.extend(used.next());

        let users = users(graph, &start, task);
        let place = |site: &&UseSite| {
            ranking.hits.iter().position(|it| it.id == site.path).unwrap_or(usize::MAX)
        };
        for (role, verb) in
            [(Role::Code, "uses"), (Role::Test, "tests"), (Role::Document, "mentions")]
        {
            let best = users.iter().filter(|it| Role::of(&it.path) == role).min_by_key(place);
            found.extend(best.map(|site| {
                let line = site.range.start.line + 1;
                let lines = LineRange {
                    start_line: line.saturating_sub(LINES_AROUND).max(1),
                    end_line: line + LINES_AROUND,
                };
                Candidate {
                    path: site.path.clone(),
                    lines,
                    symbol: None,
                    reason: format!("{verb} {name}"),
                }
            }));
        }
        found.extend(used.next());
    }
    found
}

fn users(graph: &SymbolGraph, symbol: &Symbol, task: &Task) -> Vec<UseSite> {
    let is_affordable = graph.holders(&symbol.name, task).len() <= MOST_HOLDERS;
    let found = is_affordable.then(|| graph.bound_references(symbol, task).ok()).flatten();
    let is_telling = |site: &UseSite| {
        site.kind != UseKind::Import
            && site.within.as_ref() != Some(&symbol.id)
            && FileCategory::of(&site.path).is_none()
    };
    found.into_iter().flat_map(|it| it.sites).filter(is_telling).collect()
}
