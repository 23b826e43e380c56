//! Search by meaning, over vectors of passages.

mod cache;
#[cfg(feature = "semantic")]
mod download;
#[cfg(feature = "semantic")]
mod local;
mod passages;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aeromd_core::{ProviderError, SkipReason, Skipped, Store, Task};
use aeromd_graph::Snapshot;
use cache::Cache;
#[cfg(feature = "semantic")]
pub use download::PinnedModel;
#[cfg(feature = "semantic")]
pub use local::{LocalModel, LocalModelError};
pub use passages::Unembedded;
use passages::{File, Part};
pub(crate) use passages::{Key, Passages};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{Hit, Mode, Query, Ranking, SearchError};

/// Texts that a model is given at once. A call can stop between two batches.
const BATCH: usize = 16;
/// Batches between two writes to the store, which bounds what a killed process loses.
const BATCHES_PER_SAVE: usize = 32;

/// A model that turns texts into vectors.
pub trait Embedder: Send + Sync {
    /// Names the model and its version. Vectors are cached under it.
    fn id(&self) -> &str;

    /// One vector for each text, all of one length. They need not be normalised.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn embed(&self, texts: &[String], task: &Task) -> Result<Vec<Vec<f32>>, ProviderError>;
}

/// How much of a scope has vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SemanticCoverage {
    /// Whether every passage has one.
    pub complete: bool,
    /// The passages that have one.
    pub embedded_passages: usize,
    /// All passages, with one for the overview of each file.
    pub total_passages: usize,
}

/// One model's vectors. Clones share them.
#[derive(Clone)]
#[must_use]
pub struct Semantic {
    model: Arc<str>,
    embedder: Option<Arc<dyn Embedder>>,
    cache: Arc<Mutex<Cache>>,
    budget: usize,
}

impl Semantic {
    /// Embeds with `embedder`, and keeps the vectors in memory.
    pub fn new(embedder: Arc<dyn Embedder>) -> Self {
        let empty = Self::handed_in(embedder.id());
        Self { embedder: Some(embedder), ..empty }
    }

    /// Holds the vectors that a host makes itself with the model called `model`. See
    /// [`Searcher::unembedded`](crate::Searcher::unembedded) and [`Query::vector`].
    pub fn handed_in(model: &str) -> Self {
        Self { model: model.into(), embedder: None, cache: Arc::default(), budget: 256 }
    }

    /// Keeps the vectors in a store between runs. Give each workspace its own, since vectors
    /// that the workspace no longer needs are cleared out.
    pub fn with_store(self, store: Arc<dyn Store>) -> Self {
        Self { cache: Arc::new(Mutex::new(Cache::new(store, &self.model))), ..self }
    }

    /// Lets one search embed this many passages, those that share its words first. The default
    /// is 256.
    pub fn budget(self, passages: usize) -> Self {
        Self { budget: passages, ..self }
    }

    /// Adds the vectors of texts.
    ///
    /// # Errors
    /// If the vectors do not fit the model's, or cannot be kept.
    pub fn insert(
        &self,
        texts: &[Unembedded],
        vectors: Vec<Vec<f32>>,
    ) -> Result<(), ProviderError> {
        self.remember(texts, vectors)?;
        self.cache().save()
    }

    pub(crate) fn search(
        &self,
        snapshot: &Snapshot,
        passages: &Passages,
        query: &Query,
        task: &Task,
    ) -> Result<Ranking, SearchError> {
        let asked = match &query.vector {
            Some(vector) => vector.clone(),
            None => self
                .embedder()?
                .embed(&[passages::as_prose(&query.text)], task)?
                .pop()
                .unwrap_or_default(),
        };
        let budget = if self.embedder.is_some() { self.budget } else { 0 };
        let embedded = self.fill(snapshot, passages, budget, task)?;
        let cache = self.cache();
        let asked = cache.normalised(asked)?;

        let hits = passages.files.iter().filter_map(|file| hit(file, &asked, &cache));
        let first_missing =
            passages.pieces().find(|(_, it)| cache.get(it.key).is_none()).map(|(file, _)| &file.id);
        let gap = first_missing.map(|path| {
            let missing = embedded.total_passages - embedded.embedded_passages;
            let message = format!("is among the files whose {missing} passages have no vector yet; each search embeds more");
            Skipped::new(path.clone(), SkipReason::ScanBudget, message)
        });
        let mut coverage = passages.coverage.clone();
        coverage.analysis = coverage.analysis.skipping(gap);
        let ranking =
            Ranking::new(hits.collect(), query.max_results, Mode::Semantic, &self.model, coverage);
        Ok(Ranking { semantic: Some(embedded), ..ranking })
    }

    pub(crate) fn fill(
        &self,
        snapshot: &Snapshot,
        passages: &Passages,
        limit: usize,
        task: &Task,
    ) -> Result<SemanticCoverage, SearchError> {
        let before = self.coverage(passages);
        let total = limit.min(before.total_passages - before.embedded_passages);
        let mut texts = self.missing(snapshot, passages).take(limit);
        let embedded = (0..total.div_ceil(BATCH)).try_for_each(|number| {
            task.check()?;
            task.report("embed", number * BATCH, Some(total));
            let batch: Vec<_> = texts.by_ref().take(BATCH).collect();
            if !batch.is_empty() {
                let texts: Vec<_> = batch.iter().map(|it| it.text.clone()).collect();
                self.remember(&batch, self.embedder()?.embed(&texts, task)?)?;
            }
            if (number + 1).is_multiple_of(BATCHES_PER_SAVE) { self.cache().save() } else { Ok(()) }
        });
        let saved = self.cache().save();
        embedded.and(saved)?;
        if passages.is_whole && total > 0 {
            self.cache().tidy(&passages.pieces().map(|(_, piece)| piece.key).collect())?;
        }
        Ok(self.coverage(passages))
    }

    /// The different texts that have no vector, most promising first.
    pub(crate) fn missing(
        &self,
        snapshot: &Snapshot,
        passages: &Passages,
    ) -> impl Iterator<Item = Unembedded> {
        let (cache, mut seen) = (self.cache(), FxHashSet::default());
        let missing =
            passages.pieces().filter(|(_, it)| cache.get(it.key).is_none() && seen.insert(it.key));
        passages::texts(snapshot, missing.collect())
    }

    fn coverage(&self, passages: &Passages) -> SemanticCoverage {
        let (cache, total_passages) = (self.cache(), passages.pieces().count());
        let embedded_passages =
            passages.pieces().filter(|(_, it)| cache.get(it.key).is_some()).count();
        SemanticCoverage {
            complete: embedded_passages == total_passages,
            embedded_passages,
            total_passages,
        }
    }

    fn remember(&self, texts: &[Unembedded], vectors: Vec<Vec<f32>>) -> Result<(), ProviderError> {
        if texts.len() != vectors.len() {
            let (texts, vectors) = (texts.len(), vectors.len());
            return Err(ProviderError::Failed(format!(
                "the model gave {vectors} vectors for {texts} texts; give one for each"
            )));
        }
        let mut cache = self.cache();
        texts.iter().zip(vectors).try_for_each(|(text, vector)| cache.insert(text.key, vector))
    }

    fn embedder(&self) -> Result<&dyn Embedder, ProviderError> {
        let remedy = "this host embeds texts itself; give the query its vector";
        self.embedder.as_deref().ok_or_else(|| ProviderError::Unavailable(remedy.into()))
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.load_once();
        cache
    }
}

/// A file scores the mean of its overview and its best passage, of those that have a vector.
fn hit(file: &File, asked: &[f32], cache: &Cache) -> Option<Hit> {
    let (mut overview, mut best) = (None, None);
    for piece in &file.pieces {
        let Some(vector) = cache.get(piece.key) else { continue };
        let cosine: f32 = asked.iter().zip(vector).map(|(a, b)| a * b).sum();
        match &piece.part {
            Part::Overview(_) => overview = Some(cosine),
            Part::Passage(passage) if best.is_none_or(|(top, _)| cosine > top) => {
                best = Some((cosine, passage))
            }
            Part::Passage(_) => {}
        }
    }
    let score = overview.into_iter().chain(best.map(|(cosine, _)| cosine)).reduce(f32::midpoint)?;
    Some(Hit::new(file.id.clone(), score * file.favour, best.map(|(_, passage)| passage.clone())))
}

impl fmt::Debug for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Semantic").field("model", &self.model).finish_non_exhaustive()
    }
}
