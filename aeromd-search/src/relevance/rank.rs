//! Combines the fields' scores into one order of files.

use aeromd_core::WorkspacePath;
use aeromd_graph::{Role, Snapshot};

use super::terms::{Analyzer, Term, is_filler, stem_terms, unescaped, words};
use super::{File, Index};
use crate::ranking::keep_best;
use crate::semantic::Key;
use crate::{Hit, Mode, Passage, Query, Ranking, SearchError};

/// What a file's best passage counts, and each of its next three, where its whole text counts 1.
const BEST_PASSAGE: f32 = 2.6;
const GOOD_PASSAGE: f32 = 0.45;
/// A test repeats the words of what it tests, and is seldom what was wanted. So is a fixture.
const LESSER_FAVOUR: f32 = 0.37;
/// A setting or a template is wanted less often than code, and history comes last.
const OTHER_FAVOUR: f32 = 0.6;
const HISTORY_FAVOUR: f32 = 0.15;
/// How many of the best files of code, and of tests, pass a part of their score to what they import.
const VOTERS: usize = 8;
const VOTES: [(Role, f32); 2] = [(Role::Code, 0.4), (Role::Test, 0.2)];

/// What a query asks of the index.
#[derive(Default)]
struct Asked {
    terms: Vec<Term>,
    /// Neighbouring words as one identifier.
    joined: Vec<Term>,
    /// Its words as whole names: those that are written as code, and the rest.
    identifiers: Vec<Term>,
    plain_names: Vec<Term>,
    stems: Vec<Term>,
    wants_tests: bool,
    wants_examples: bool,
    wants_history: bool,
}

impl Asked {
    fn new(query: &str) -> Self {
        let query = &*unescaped(query);
        let is_all_filler = words(query).all(is_filler);
        let kept: Vec<_> = words(query).filter(|word| is_all_filler || !is_filler(word)).collect();
        let (mut analyzer, mut asked) = (Analyzer::default(), Self::default());
        for word in &kept {
            analyzer.terms(word, &mut asked.terms);
            asked.stems.extend(stem_terms(word, true));
            let names = if is_identifier(word, query) {
                &mut asked.identifiers
            } else {
                &mut asked.plain_names
            };
            names.push(Term::of_name(word));
        }
        for pair in kept.windows(2) {
            let mut terms = Vec::new();
            analyzer.terms(&pair.join("_"), &mut terms);
            asked.joined.extend(terms.pop());
        }
        let has = |words: &[&str]| words.iter().any(|it| asked.terms.contains(&Term::of(it)));
        Self {
            wants_tests: has(&["test"]),
            wants_examples: has(&["exampl", "fixtur", "demo", "benchmark"]),
            wants_history: has(&["changelog", "migrat", "upgrad"]),
            ..asked
        }
    }

    fn favour(&self, file: &File) -> f32 {
        let is_lesser = (file.role == Role::Test && !self.wants_tests)
            || (file.aside.is_some() && !self.wants_examples);
        match (file.is_history && !self.wants_history, is_lesser, file.is_source) {
            (true, ..) => HISTORY_FAVOUR,
            (_, true, true) => LESSER_FAVOUR,
            (_, true, false) => LESSER_FAVOUR * OTHER_FAVOUR,
            (_, false, true) => 1.0,
            (_, false, false) => OTHER_FAVOUR,
        }
    }
}

fn is_identifier(word: &str, query: &str) -> bool {
    let has_hump =
        word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_marked = |(at, _): (usize, &str)| {
        query[..at].ends_with(['.', '`']) || query[at + word.len()..].starts_with('(')
    };
    has_hump || word.contains('_') || query.match_indices(word).any(is_marked)
}

/// Gives the words of `query` that a text has, in some form.
pub(crate) fn shared_words<'q>(query: &'q str) -> impl FnMut(&str) -> Vec<&'q str> {
    let (mut analyzer, mut asked) = (Analyzer::default(), Vec::new());
    for word in words(query).filter(|word| !is_filler(word)) {
        let mut terms = Vec::new();
        analyzer.terms(word, &mut terms);
        asked.extend(
            terms
                .pop()
                .filter(|last| asked.iter().all(|(known, _)| known != last))
                .map(|last| (last, word)),
        );
    }
    move |text| {
        let mut terms = Vec::new();
        analyzer.terms(text, &mut terms);
        asked.iter().filter(|(term, _)| terms.contains(term)).map(|it| it.1).collect()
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
        let passages = self.passage_terms.scores(&asked.terms);
        let scores = self.file_scores(snapshot, &asked, &passages);
        let matching =
            self.files().filter(|&(at, file)| scores[at] > 0.0 && query.scope.contains(&file.id));
        let scored = matching.map(|(at, file)| {
            let best = passages[file.passages.clone()].iter().copied().fold(0.0, f32::max);
            // A long file is a little likelier than its words say.
            (scores[at] * asked.favour(file) * (file.length as f32 + 1.0).powf(0.06), file, best)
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

    /// Each file's score by its number, or zero if it has no word of the query.
    fn file_scores(&self, snapshot: &Snapshot, asked: &Asked, passages: &[f32]) -> Vec<f32> {
        let mut scores = self.body.scores(&asked.terms);
        let [path, names] = [&self.path, &self.names].map(|it| it.scores(&asked.terms));
        // The weights were fitted to public questions, and to commits with the files that they change.
        let signs = [
            (3.2, self.body.scores(&asked.joined)),
            (4.0, self.path.scores(&[&asked.identifiers[..], &asked.plain_names].concat())),
            (0.3, self.title.scores(&asked.stems)),
            (2.4, self.names.scores(&asked.joined)),
            (11.5, self.names.scores(&asked.identifiers)),
            (1.3, self.names.scores(&asked.plain_names)),
        ];
        let presence = self.body.presence(&asked.terms);
        let fullest = self.files().map(|(at, _)| presence[at]).fold(0.001, f32::max);
        let mut own = Vec::new();
        for (at, file) in self.files().filter(|&(at, _)| path[at] + presence[at] > 0.0) {
            let mut best = [0.0_f32; 4];
            for &score in &passages[file.passages.clone()] {
                if score > best[0] {
                    best[0] = score;
                    best.sort_unstable_by(f32::total_cmp);
                }
            }
            scores[at] += 4.4 * path[at]
                + BEST_PASSAGE * best[3]
                + GOOD_PASSAGE * best[..3].iter().sum::<f32>();
            scores[at] += signs.iter().map(|(weight, sign)| weight * sign[at]).sum::<f32>();
            // A heading says what a page is about, as a path does for code.
            scores[at] += names[at] * if file.role == Role::Document { 3.0 } else { 1.0 };
            // A file that lacks some of the words is seldom the answer, however well the rest fit.
            scores[at] *= 0.65 + 0.35 * presence[at] / fullest;
            own.push((scores[at], file));
        }

        for (role, part) in VOTES {
            let mut voters: Vec<_> = own.iter().copied().filter(|it| it.1.role == role).collect();
            keep_best(&mut voters, VOTERS, |&(score, file)| (score, &file.id));
            let mut votes = std::collections::BTreeMap::<usize, f32>::new();
            for (score, voter) in voters {
                let targets = snapshot.targets(&voter.id);
                for &at in targets
                    .iter()
                    .filter_map(|it| self.numbers.get(it))
                    .filter(|&&at| scores[at] > 0.0)
                {
                    let vote = votes.entry(at).or_default();
                    *vote = vote.max(part * score / (targets.len() as f32).sqrt());
                }
            }
            votes.into_iter().for_each(|(at, vote)| scores[at] += vote);
        }
        scores
    }

    /// The passages of some files, each with how well its words fit a query.
    pub(crate) fn passages<'a>(
        &self,
        query: &str,
        files: impl Iterator<Item = &'a WorkspacePath>,
    ) -> Vec<Vec<(Passage, f32)>> {
        let scores = self.passage_terms.scores(&Asked::new(query).terms);
        let numbers =
            |file: &WorkspacePath| self.numbers.get(file).map_or(0..0, |&at| self.passages_of(at));
        files
            .map(|file| numbers(file).map(|at| (self.passages[at].0.clone(), scores[at])).collect())
            .collect()
    }

    fn passages_of(&self, file: usize) -> std::ops::Range<usize> {
        self.files[file].as_ref().map_or(0..0, |it| it.passages.clone())
    }

    /// What `read` makes of each file in the query's scope.
    pub(crate) fn map_files<T>(&self, query: &Query, read: impl Fn(Indexed<'_>) -> T) -> Vec<T> {
        let asked = Asked::new(&query.text);
        let scores = self.passage_terms.scores(&asked.terms);
        let in_scope = self.files().filter(|(_, file)| query.scope.contains(&file.id));
        let indexed = in_scope.map(|(_, file)| Indexed {
            id: &file.id,
            favour: asked.favour(file),
            passages: &self.passages[file.passages.clone()],
            scores: &scores[file.passages.clone()],
        });
        indexed.map(read).collect()
    }
}
