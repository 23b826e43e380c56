//! Combines the fields' scores into one order of files.

use aeromd_core::WorkspacePath;
use aeromd_graph::{Role, Snapshot};

use super::Index;
use super::terms::{Analyzer, Term, is_filler, words};
use crate::ranking::keep_best;
use crate::semantic::Key;
use crate::{Hit, Mode, Passage, Query, Ranking, SearchError};

/// What a file's declared names and its best passage count, where its text and its path count 1.
const NAMES: f32 = 0.5;
const BEST_PASSAGE: f32 = 0.5;
/// A test repeats the words of what it tests, and is seldom what was wanted.
const TEST_FAVOUR: f32 = 0.5;

/// What a query asks of the index.
struct Asked {
    terms: Vec<Term>,
    wants_tests: bool,
}

impl Asked {
    fn new(query: &str) -> Self {
        let is_all_filler = words(query).all(is_filler);
        let (mut analyzer, mut terms) = (Analyzer::default(), Vec::new());
        for word in words(query).filter(|word| is_all_filler || !is_filler(word)) {
            analyzer.terms(word, &mut terms);
            terms.push(Term::of_name(word));
        }
        Self { wants_tests: terms.contains(&Term::of("test")), terms }
    }

    fn favour(&self, role: Role) -> f32 {
        if role == Role::Test && !self.wants_tests { TEST_FAVOUR } else { 1.0 }
    }
}

/// Tells whether a path or a text has any term of `query`, and so would be ranked if it were indexed.
pub(crate) fn shares_a_term(query: &str) -> impl FnMut(&WorkspacePath, &str) -> bool + use<> {
    let (asked, mut analyzer) = (Asked::new(query), Analyzer::default());
    move |path, text| {
        let mut terms = Vec::new();
        analyzer.terms(path.relative(), &mut terms);
        analyzer.terms(text, &mut terms);
        terms.iter().any(|term| asked.terms.contains(term))
    }
}

/// One file as the index holds it, for semantic search.
pub(crate) struct Indexed<'a> {
    pub(crate) id: &'a WorkspacePath,
    /// How much the file counts.
    pub(crate) favour: f32,
    pub(crate) passages: &'a [(Passage, Key)],
    /// How well each passage's words fit the query.
    pub(crate) scores: &'a [f32],
}

impl Index {
    pub(crate) fn search(
        &self,
        snapshot: &Snapshot,
        query: &Query,
    ) -> Result<Ranking, SearchError> {
        words(&query.text).next().ok_or(SearchError::NoWords)?;
        let asked = Asked::new(&query.text);
        let [body, path, names, passages] =
            [&self.body, &self.path, &self.names, &self.passage_terms]
                .map(|field| field.scores(&asked.terms));

        let matching = self
            .files()
            .filter(|&(at, file)| body[at] + path[at] > 0.0 && query.scope.contains(&file.id));
        let scored = matching.map(|(at, file)| {
            let best = passages[file.passages.clone()].iter().copied().fold(0.0, f32::max);
            let sum = body[at] + path[at] + NAMES * names[at] + BEST_PASSAGE * best;
            (sum * asked.favour(file.role), file, best)
        });
        let mut scored: Vec<_> = scored.collect();
        let total = scored.len();
        keep_best(&mut scored, query.max_results, |&(score, file, _)| (score, &file.id));

        let hits = scored.into_iter().map(|(score, file, best)| {
            let passage = file.passages.clone().find(|&at| best > 0.0 && passages[at] == best);
            Hit::new(file.id.clone(), score, passage.map(|at| self.passages[at].0.clone()))
        });
        let coverage = self.coverage(snapshot, &query.scope);
        Ok(Ranking {
            total,
            ..Ranking::new(hits.collect(), total, Mode::Relevance, "bm25", coverage)
        })
    }

    /// What `read` makes of each file in the query's scope.
    pub(crate) fn map_files<T>(&self, query: &Query, read: impl Fn(Indexed<'_>) -> T) -> Vec<T> {
        let asked = Asked::new(&query.text);
        let scores = self.passage_terms.scores(&asked.terms);
        let in_scope = self.files().filter(|(_, file)| query.scope.contains(&file.id));
        let indexed = in_scope.map(|(_, file)| Indexed {
            id: &file.id,
            favour: asked.favour(file.role),
            passages: &self.passages[file.passages.clone()],
            scores: &scores[file.passages.clone()],
        });
        indexed.map(read).collect()
    }
}
