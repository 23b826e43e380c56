use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use aeromd_core::{Discovery, Order, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;

use crate::error::{LONGEST_QUERY, check_length};
use crate::relevance::Index;
use crate::semantic::Passages;
use crate::{
    Hit, Mode, Query, Ranking, SearchError, Semantic, SemanticCoverage, Unembedded, labels, unread,
};

/// How many files of each ranking a hybrid search fuses, at least.
const FUSED: usize = 200;

type LoadSemantic = dyn Fn(&Snapshot) -> Result<Semantic, ProviderError> + Send + Sync;

/// A host's own engine for a [`Mode`].
pub trait SearchProvider: Send + Sync {
    /// The name that results carry.
    fn name(&self) -> &str;

    /// The files that fit, in any order. Those that are no graph node or are out of scope are
    /// dropped, and of several hits in one file the best is kept.
    ///
    /// # Errors
    /// If the provider cannot answer, or the task is stopped.
    fn search(
        &self,
        snapshot: &Snapshot,
        query: &Query,
        task: &Task,
    ) -> Result<Vec<Hit>, ProviderError>;
}

/// Answers ranked searches. Its index is built on first use, and then catches up with each
/// snapshot at the cost of the files that differ. Clones share the index.
#[derive(Clone, Default)]
#[must_use]
pub struct Searcher {
    index: Arc<Mutex<Index>>,
    /// The model, once it has been given or loaded.
    semantic: Arc<Mutex<Option<Semantic>>>,
    load_semantic: Option<Arc<LoadSemantic>>,
    providers: HashMap<Mode, Arc<dyn SearchProvider>>,
}

impl Searcher {
    /// Enables semantic and hybrid search.
    pub fn with_semantic(self, semantic: Semantic) -> Self {
        Self { semantic: Arc::new(Mutex::new(Some(semantic))), ..self }
    }

    /// Loads the model when a search first needs it. A failure is tried again by the next search,
    /// and [`Unavailable`](ProviderError::Unavailable) lets a hybrid one go by words alone.
    pub fn with_semantic_loader(
        self,
        load: impl Fn(&Snapshot) -> Result<Semantic, ProviderError> + Send + Sync + 'static,
    ) -> Self {
        Self { semantic: Arc::default(), load_semantic: Some(Arc::new(load)), ..self }
    }

    /// Lets a host's engine answer one mode. Without one for hybrid, that mode fuses whichever
    /// answer relevance and semantic.
    pub fn with_provider(mut self, mode: Mode, provider: Arc<dyn SearchProvider>) -> Self {
        self.providers.insert(mode, provider);
        self
    }

    /// Ranks the text files. Of a long query, such as an issue, the first 8 KiB count.
    ///
    /// The graph's labels and a host's engine know only nodes. For those, a file in an unread format
    /// that could fit is a gap in the coverage.
    ///
    /// # Errors
    /// If the query is empty, a model or provider fails, or the task is stopped.
    pub fn search(
        &self,
        snapshot: &Snapshot,
        query: &Query,
        task: &Task,
    ) -> Result<Ranking, SearchError> {
        let whole = query.text.trim();
        let query = &Query {
            text: whole[..whole.floor_char_boundary(LONGEST_QUERY)].into(),
            ..query.clone()
        };
        check_length(&query.text)?;
        // Listing the files takes longer than most searches.
        let reads_all = query.mode != Mode::Graph && self.providers.is_empty();
        if query.scope.is_everything()
            && (reads_all || snapshot.coverage().analysis.unread.is_empty())
        {
            return self.answer(query.mode, snapshot, query, task);
        }
        let selection = snapshot.select(&query.scope, task)?;
        let snapshot = selection.snapshot().clone();
        let mut ranking = self.answer(query.mode, &snapshot, query, task)?;
        ranking.coverage.discovery = Discovery::clone(selection.discovery());

        let has_provider = self.providers.contains_key(&ranking.mode);
        if ranking.mode != Mode::Graph && !has_provider {
            return Ok(ranking);
        }
        // A host's engine can find a file that shares no word with the query.
        let could_fit =
            |path: &WorkspacePath, text: &str| has_provider || labels::could_fit(path, text, query);
        let left_out = selection.retain(|path| snapshot.facts(path).is_err());
        ranking.coverage.analysis =
            unread::admit(ranking.coverage.analysis, &left_out, task, could_fit)?;
        Ok(ranking)
    }

    /// Embeds up to `limit` passages that have no vector yet. What is done is kept, even if the
    /// task is stopped.
    ///
    /// # Errors
    /// If the searcher has no model or that fails, or the task is stopped.
    pub fn embed(
        &self,
        snapshot: &Snapshot,
        limit: usize,
        task: &Task,
    ) -> Result<SemanticCoverage, SearchError> {
        let semantic = self.semantic(snapshot, task)?;
        let passages = Passages::new(&*self.index(snapshot, task)?, snapshot, &Query::new(""));
        semantic.fill(snapshot, &passages, limit, task)
    }

    /// Up to `limit` texts that have no vector yet, for a host that embeds them itself and calls
    /// [`Semantic::insert`].
    ///
    /// # Errors
    /// If the searcher has no model or that fails, or the task is stopped.
    pub fn unembedded(
        &self,
        snapshot: &Snapshot,
        limit: usize,
        task: &Task,
    ) -> Result<Vec<Unembedded>, SearchError> {
        let semantic = self.semantic(snapshot, task)?;
        let passages = Passages::new(&*self.index(snapshot, task)?, snapshot, &Query::new(""));
        Ok(semantic.missing(snapshot, &passages).take(limit).collect())
    }

    fn answer(
        &self,
        mode: Mode,
        snapshot: &Snapshot,
        query: &Query,
        task: &Task,
    ) -> Result<Ranking, SearchError> {
        if let Some(provider) = self.providers.get(&mode) {
            return ask(&**provider, mode, snapshot, query, task);
        }
        match mode {
            Mode::Graph => Ok(labels::search(snapshot, query)),
            Mode::Relevance => self.index(snapshot, task)?.search(snapshot, query),
            Mode::Semantic => {
                let semantic = self.semantic(snapshot, task)?;
                // The index is let go before the slow part, so that other searches can run.
                let passages = Passages::new(&*self.index(snapshot, task)?, snapshot, query);
                semantic.search(snapshot, &passages, query, task)
            }
            Mode::Hybrid => self.hybrid(snapshot, query, task),
        }
    }

    fn hybrid(
        &self,
        snapshot: &Snapshot,
        query: &Query,
        task: &Task,
    ) -> Result<Ranking, SearchError> {
        let deeper = query.clone().max_results(query.max_results.max(FUSED));
        let mut words = self.answer(Mode::Relevance, snapshot, &deeper, task)?;
        match self.answer(Mode::Semantic, snapshot, &deeper, task) {
            Ok(meaning) => Ok(Ranking::fuse(words, meaning, query.max_results)),
            Err(SearchError::Provider(ProviderError::Unavailable(reason))) => {
                words.hits.truncate(query.max_results);
                Ok(Ranking { fallback: Some(reason), ..words })
            }
            Err(error) => Err(error),
        }
    }

    fn semantic(&self, snapshot: &Snapshot, task: &Task) -> Result<Semantic, ProviderError> {
        let remedy = "semantic search has no model; the host must enable one, from the `semantic` feature or its own";
        match (&mut *task.lock(&self.semantic)?, &self.load_semantic) {
            (Some(semantic), _) => Ok(semantic.clone()),
            (slot, Some(load)) => Ok(slot.insert(load(snapshot)?).clone()),
            (None, None) => Err(ProviderError::Unavailable(remedy.into())),
        }
    }

    pub(crate) fn index(
        &self,
        snapshot: &Snapshot,
        task: &Task,
    ) -> Result<MutexGuard<'_, Index>, SearchError> {
        let mut index = task.lock(&self.index)?;
        // A host's `Files` can panic in mid-update, which leaves an index that cannot be trusted.
        if self.index.is_poisoned() {
            self.index.clear_poison();
            *index = Index::default();
        }
        index.catch_up(snapshot, task)?;
        Ok(index)
    }
}

fn ask(
    provider: &dyn SearchProvider,
    mode: Mode,
    snapshot: &Snapshot,
    query: &Query,
    task: &Task,
) -> Result<Ranking, SearchError> {
    let mut hits = provider.search(snapshot, &query.clone().mode(mode), task)?;
    hits.retain(|hit| {
        hit.score.is_finite() && query.scope.contains(&hit.id) && snapshot.facts(&hit.id).is_ok()
    });
    hits.order_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = BTreeSet::new();
    hits.retain(|hit| seen.insert(hit.id.clone()));
    Ok(Ranking::new(hits, query.max_results, mode, provider.name(), snapshot.coverage()))
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("semantic", &self.semantic).finish_non_exhaustive()
    }
}
