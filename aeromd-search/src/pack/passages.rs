//! Orders the passages of the best files by what each is likely to be worth for its length.

use aeromd_core::{Order, SourceText};
use aeromd_graph::{Role, Snapshot};

use super::Candidate;
use crate::relevance::{Index, shared_words};
use crate::{Passage, Ranking};

/// A passage whose score, a logarithm of odds, is this far below the best is not worth its bytes.
const WIDEST_GAP: f32 = 8.0;
const MOST_PASSAGES: usize = 300;
const WORDS_SHOWN: usize = 3;
/// How many files lead a pack, and what share of the best score each must have.
const LEADS: usize = 8;
const LEAST_LEAD: f32 = 0.2;

pub(super) fn ranked(
    index: &Index,
    snapshot: &Snapshot,
    query: &str,
    ranking: &Ranking,
) -> Vec<Candidate> {
    let files = index.passages(query, ranking.hits.iter().map(|it| &it.id));
    let highest =
        |passages: &[(Passage, f32)]| passages.iter().map(|it| it.1).fold(0.001, f32::max);
    let best_passage = files.iter().map(|it| highest(it)).fold(0.001, f32::max);
    let best_file = ranking.hits.first().map_or(1.0, |it| it.score);
    let texts: Vec<_> = ranking
        .hits
        .iter()
        .map(|it| snapshot.read(&it.id).map(SourceText::into_string).unwrap_or_default())
        .collect();

    let (mut shared, mut scored) = (shared_words(query), Vec::new());
    for ((hit, passages), text) in ranking.hits.iter().zip(&files).zip(&texts) {
        let (is_page, best_here) = (Role::of(&hit.id) == Role::Document, highest(passages));
        for (place, (passage, fit)) in passages.iter().enumerate() {
            let Some(own) = passage.span.and_then(|span| text.get(span.bytes())) else { continue };
            let symbol = passage.symbol.as_deref().unwrap_or_default();
            let name = symbol.rsplit(['.', '>']).next().unwrap_or_default();
            let beside = passages[place.saturating_sub(1)..passages.len().min(place + 2)].iter();
            let beside = beside
                .filter(|it| it.0 != *passage && it.0.symbol == passage.symbol)
                .map(|it| it.1);
            // The weights were fitted to the lines that fixes changed in public repositories.
            let score = 3.2 * (hit.score / best_file + 0.0001).ln()
                + 3.0 * fit / best_passage
                + 1.2 * fit / best_here
                + 0.5 * beside.fold(0.0, f32::max) / best_passage
                + 1.4 * (shared(name).len() as f32 / parts(name)).min(1.0)
                + if is_page { 0.5 } else { substance(own) }
                - 0.9 * f32::from(symbol.starts_with("tests"))
                - 0.5 * (passages.len() as f32 * (own.len() as f32 + 200.0)).ln()
                // A model can choose a passage that has no word of the query.
                + 2.0 * f32::from(ranking.semantic.is_some() && hit.passage.as_ref() == Some(passage));
            scored.push((score, &hit.id, passage, own));
        }
    }
    scored.order_by(|a, b| b.0.total_cmp(&a.0));
    let least = scored.first().map_or(0.0, |it| it.0 - WIDEST_GAP);
    let worthy = scored.into_iter().take_while(|it| it.0 >= least).take(MOST_PASSAGES);
    let candidates = worthy.map(|(_, path, passage, text)| {
        let mut words = shared(text);
        words.order_by_key(|it| std::cmp::Reverse(it.len()));
        words.truncate(WORDS_SHOWN);
        let reason = if words.is_empty() {
            "its file fits".into()
        } else {
            format!("has {}", words.join(", "))
        };
        Candidate {
            path: path.clone(),
            lines: passage.lines,
            symbol: passage.symbol.as_deref().map(Into::into),
            reason,
        }
    });
    candidates.collect()
}

/// The best passage of each of the best files.
pub(super) fn leads(ranking: &Ranking, fitting: &[Candidate]) -> Vec<Candidate> {
    let least = ranking.hits.first().map_or(0.0, |it| it.score * LEAST_LEAD);
    let hits = ranking.hits.iter().take(LEADS).filter(|it| it.score >= least);
    let best = hits.filter_map(|hit| {
        let fallback = || {
            let Passage { lines, symbol, .. } = hit.passage.as_ref()?;
            let symbol = symbol.as_deref().map(Into::into);
            Some(Candidate {
                path: hit.id.clone(),
                lines: *lines,
                symbol,
                reason: "its file fits".into(),
            })
        };
        fitting.iter().find(|it| it.path == hit.id).cloned().or_else(fallback)
    });
    best.collect()
}

/// About how many words a name has.
fn parts(name: &str) -> f32 {
    let starts = name
        .trim_matches(['_', ' '])
        .chars()
        .skip(1)
        .filter(|&c| c.is_uppercase() || c == '_' || c == ' ');
    1.0 + starts.count() as f32
}

/// It grows with the part of some code that is no comment, and with its lines that call or assign.
fn substance(code: &str) -> f32 {
    let (mut all, mut bare, mut active, mut is_in_docstring) = (1, 0, 0.0_f32, false);
    for line in code.lines().map(str::trim) {
        let quotes = line.matches("\"\"\"").count();
        if !is_in_docstring && quotes == 0 && !line.starts_with(['/', '*', '#']) {
            bare += line.len();
            active += f32::from(line.contains(['(', '=']));
        }
        is_in_docstring ^= quotes % 2 == 1;
        all += line.len();
    }
    0.6 * bare as f32 / all as f32 + 0.9 * active.ln_1p()
}
