//! What a ranked search returns.

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::{Coverage, LineIndex, LineRange, Span, WorkspacePath};
use aeromd_graph::{Error, Snapshot};
use serde::Serialize;

use crate::excerpt::excerpt;
use crate::{Mode, SemanticCoverage};

/// Files in order of fit, and how they were found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The best files, each once. Equal scores are in path order.
    pub hits: Vec<Hit>,
    /// How many files fit at all.
    pub total: usize,
    /// The mode that answered. It differs from the one asked for after a fallback.
    pub mode: Mode,
    /// The provider that answered, such as `bm25`. Two that were fused are joined by `+`.
    pub provider: String,
    /// Why a hybrid search fell back to relevance.
    pub fallback: Option<String>,
    /// How many passages have vectors, if they were used.
    pub semantic: Option<SemanticCoverage>,
    /// What was read.
    pub coverage: Coverage,
}

/// One file of a [`Ranking`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its id in the graph.
    pub id: WorkspacePath,
    /// Higher is better. Scores compare only within one ranking.
    pub score: f32,
    /// The part that fits best. There is none if only the path fits.
    pub passage: Option<Passage>,
}

/// A stretch of a file, usually one section or declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Passage {
    /// Its lines.
    #[serde(flatten)]
    pub lines: LineRange,
    /// The headings or declarations that hold it, as in `Setup > Linux` or `Cart.add`.
    pub symbol: Option<Arc<str>>,
    /// Finer than the lines, for a passage within one long line.
    #[serde(skip)]
    pub(crate) span: Option<Span>,
}

impl Passage {
    /// The passage on `lines`.
    pub fn new(lines: LineRange, symbol: Option<&str>) -> Self {
        Self { lines, symbol: symbol.map(Arc::from), span: None }
    }
}

impl Hit {
    /// A file with its score.
    pub fn new(id: WorkspacePath, score: f32, passage: Option<Passage>) -> Self {
        Self { id, score, passage }
    }

    /// Reads about `limit` bytes of the passage, around the longest word of `query` in it.
    ///
    /// # Errors
    /// If the file cannot be read, or has changed since the search.
    pub fn excerpt(&self, snapshot: &Snapshot, query: &str, limit: usize) -> Result<String, Error> {
        let Some(passage) = &self.passage else { return Ok(String::new()) };
        let source = snapshot.read(&self.id)?;
        let span =
            passage.span.or_else(|| LineIndex::new(source.as_str()).lines_span(passage.lines));
        let text = span.and_then(|span| source.as_str().get(span.bytes())).unwrap_or_default();
        let text = text.trim().replace("\r\n", "\n");
        let (lower, query) = (text.to_ascii_lowercase(), query.to_ascii_lowercase());
        let words = query.split(|c: char| !c.is_alphanumeric() && c != '_');
        let focus = words.filter_map(|word| Some((word.len(), lower.find(word)?))).max();
        Ok(excerpt(&text, focus.map_or(0, |(_, at)| at), limit))
    }
}

impl Ranking {
    /// Orders `hits`, which name different files, and keeps the first `count`.
    pub(crate) fn new(
        mut hits: Vec<Hit>,
        count: usize,
        mode: Mode,
        provider: &str,
        coverage: Coverage,
    ) -> Self {
        let total = hits.len();
        keep_best(&mut hits, count, |hit| (hit.score, &hit.id));
        Self {
            hits,
            total,
            mode,
            provider: provider.into(),
            fallback: None,
            semantic: None,
            coverage,
        }
    }

    /// Averages two rankings, each scaled so that its best file has 1. Unlike fusion by rank,
    /// this lets a clear winner of one outweigh a near tie in the other.
    pub(crate) fn fuse(words: Self, meaning: Self, count: usize) -> Self {
        let mut fused: BTreeMap<WorkspacePath, Hit> = BTreeMap::new();
        for hits in [words.hits, meaning.hits] {
            let floor = hits.last().map_or(0.0, |worst| worst.score.min(0.0));
            let span = hits.first().map_or(0.0, |best| best.score - floor).max(f32::MIN_POSITIVE);
            for hit in hits {
                let entry = fused.entry(hit.id.clone()).or_insert(Hit::new(hit.id, 0.0, None));
                entry.score += (hit.score - floor) / span / 2.0;
                entry.passage = entry.passage.take().or(hit.passage);
            }
        }
        let provider = format!("{}+{}", words.provider, meaning.provider);
        let mut coverage = words.coverage;
        coverage.analysis = coverage.analysis.skipping(meaning.coverage.analysis.skipped);
        let ranking =
            Self::new(fused.into_values().collect(), count, Mode::Hybrid, &provider, coverage);
        Self {
            total: ranking.total.max(words.total).max(meaning.total),
            semantic: meaning.semantic,
            ..ranking
        }
    }
}

/// Keeps the `count` items with the highest scores, in order.
pub(crate) fn keep_best<T>(
    items: &mut Vec<T>,
    count: usize,
    key: impl Fn(&T) -> (f32, &WorkspacePath),
) {
    let order = |a: &T, b: &T| {
        let (a, b) = (key(a), key(b));
        b.0.total_cmp(&a.0).then_with(|| a.1.cmp(b.1))
    };
    if count < items.len() {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_unstable_by(order);
}
