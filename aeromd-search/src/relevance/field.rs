//! BM25 over one kind of text: the `bm25` crate's weights, in postings of our own.

use bm25::{EmbedderBuilder, Tokenizer};
use rustc_hash::FxHashMap;

use super::terms::Term;

/// The weight of each different term of one text.
pub(super) struct Weights(Vec<(Term, f32)>);

/// Turns terms into [`Weights`], and remembers the crate's answers.
#[derive(Default)]
pub(super) struct Scale {
    counts: FxHashMap<Term, u32>,
    /// By the bits of a text's relative length.
    curves: FxHashMap<u32, Curve>,
}

impl Scale {
    /// The usual length is fixed, not measured: otherwise every edit would change every weight.
    pub(super) fn weigh(&mut self, terms: &[Term], usual_length: f32) -> Weights {
        let relative_length = terms.len() as f32 / usual_length;
        terms.iter().for_each(|&term| *self.counts.entry(term).or_default() += 1);
        let known = self.curves.entry(relative_length.to_bits());
        let curve = *known.or_insert_with(|| Curve::new(relative_length));
        let weights = self.counts.drain().map(|(term, count)| (term, curve.weight(count)));
        let weights = Weights(weights.collect());
        // Draining takes as long as the table is large.
        self.counts.shrink_to(256);
        weights
    }
}

/// The weight for each count, in a text of one length. Showing the crate every token of every text
/// would triple the time of a build. In BM25, `1 / weight` is linear in `1 / count`, so its answers
/// for two counts give all the others.
#[derive(Clone, Copy)]
struct Curve {
    intercept: f32,
    slope: f32,
}

impl Curve {
    fn new(relative_length: f32) -> Self {
        let [once, twice] = [1, 2].map(|count| crate_weight(count, relative_length).recip());
        Self { intercept: 2.0 * twice - once, slope: 2.0 * (once - twice) }
    }

    fn weight(self, count: u32) -> f32 {
        (self.intercept + self.slope / count as f32).recip()
    }
}

fn crate_weight(count: u32, relative_length: f32) -> f32 {
    #[derive(Default)]
    struct Repeated(u32);

    impl Tokenizer for Repeated {
        fn tokenize(&self, term: &str) -> Vec<String> {
            vec![term.into(); self.0 as usize]
        }
    }
    let embedder = EmbedderBuilder::<u32, _>::with_avgdl(count as f32 / relative_length)
        .tokenizer(Repeated(count));
    embedder.build().embed("").first().map_or(0.0, |it| it.value)
}

/// Texts under consecutive numbers. A removed text keeps its number and postings.
#[derive(Default)]
pub(super) struct Field {
    postings: FxHashMap<Term, Vec<(u32, f32)>>,
    is_removed: Vec<bool>,
    removed: usize,
}

impl Field {
    pub(super) fn push(&mut self, weights: &Weights) {
        let number = self.len() as u32;
        self.is_removed.push(false);
        for &(term, weight) in &weights.0 {
            self.postings.entry(term).or_default().push((number, weight));
        }
    }

    pub(super) fn remove(&mut self, number: usize) {
        self.is_removed[number] = true;
        self.removed += 1;
    }

    pub(super) fn len(&self) -> usize {
        self.is_removed.len()
    }

    pub(super) fn is_mostly_removed(&self) -> bool {
        self.removed > self.len() / 2
    }

    /// Each text's score, by number. That of a removed text means nothing.
    pub(super) fn scores(&self, terms: &[Term]) -> Vec<f32> {
        self.sums(terms, |weight| weight)
    }

    /// The same if each term counts alike however often a text has it.
    pub(super) fn presence(&self, terms: &[Term]) -> Vec<f32> {
        self.sums(terms, |_| 1.0)
    }

    fn sums(&self, terms: &[Term], counted: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut scores = vec![0.0; self.len()];
        let texts = (self.len() - self.removed) as f32;
        for postings in terms.iter().filter_map(|term| self.postings.get(term)) {
            let holders = match self.removed {
                0 => postings.len(),
                _ => postings
                    .iter()
                    .filter(|&&(number, _)| !self.is_removed[number as usize])
                    .count(),
            } as f32;
            let rarity = (1.0 + (texts - holders + 0.5) / (holders + 0.5)).ln();
            for &(number, weight) in postings {
                scores[number as usize] += rarity * counted(weight);
            }
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[derive(Default)]
    struct Spaced;

    impl Tokenizer for Spaced {
        fn tokenize(&self, text: &str) -> Vec<String> {
            text.split_whitespace().map(String::from).collect()
        }
    }

    fn terms(text: &str) -> Vec<Term> {
        text.split_whitespace().map(Term::of).collect()
    }

    proptest! {
        #[test]
        fn scores_are_those_of_the_crates_scorer(
            texts in prop::collection::vec(("([a-f] ){0,30}", any::<bool>()), 1..12),
            query in "([a-h] ){1,4}",
        ) {
            let embedder = EmbedderBuilder::<u64, Spaced>::with_avgdl(9.0).build();
            let (mut field, mut scorer) = (Field::default(), bm25::Scorer::<usize, u64>::new());
            for (number, (text, is_kept)) in texts.iter().enumerate() {
                field.push(&Scale::default().weigh(&terms(text), 9.0));
                if *is_kept { scorer.upsert(&number, embedder.embed(text)) } else { field.remove(number) }
            }
            for (number, ours) in field.scores(&terms(&query)).into_iter().enumerate() {
                let theirs = scorer.score(&number, &embedder.embed(&query));
                prop_assert_eq!(theirs.is_some(), texts[number].1);
                prop_assert!(theirs.is_none_or(|theirs| (ours - theirs).abs() < 1e-4));
            }
        }
    }
}
