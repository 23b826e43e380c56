//! BM25 over one kind of text.

use rustc_hash::FxHashMap;

use super::terms::Term;

/// BM25's `k1`: how soon more of one term stops counting.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a long text is marked down.
const LENGTH_SHARE: f32 = 0.75;
const BUCKETS: usize = 2048;

/// The weight of each different term of one text.
pub(super) struct Weights(Vec<(Term, f32)>);

/// Turns terms into [`Weights`], with one table for many texts.
#[derive(Default)]
pub(super) struct Scale {
    counts: FxHashMap<Term, f32>,
}

impl Scale {
    /// The usual length is fixed, not measured: otherwise every edit would change every weight.
    pub(super) fn weigh(&mut self, terms: &[Term], usual_length: f32) -> Weights {
        let relative_length = terms.len() as f32 / usual_length;
        let damping = SATURATION * (1.0 - LENGTH_SHARE + LENGTH_SHARE * relative_length);
        terms.iter().for_each(|&term| *self.counts.entry(term).or_default() += 1.0);
        let weight = |count: f32| count * (SATURATION + 1.0) / (count + damping);
        let weights = self.counts.drain().map(|(term, count)| (term, weight(count))).collect();
        // Draining takes as long as the table is large.
        self.counts.shrink_to(256);
        Weights(weights)
    }
}

/// One term of one text.
struct Posting {
    /// What tells its term from the others of its bucket.
    tag: u32,
    text: u32,
    weight: f32,
}

/// Texts under consecutive numbers. A removed text keeps its number and postings.
#[derive(Default)]
pub(super) struct Field {
    /// Many terms share a bucket, so that the ends of all buckets stay in the processor's cache.
    buckets: Vec<Vec<Posting>>,
    is_removed: Vec<bool>,
    removed: usize,
}

impl Field {
    pub(super) fn push(&mut self, weights: &Weights) {
        let text = self.len() as u32;
        self.is_removed.push(false);
        self.buckets.resize_with(BUCKETS, Vec::new);
        for &(term, weight) in &weights.0 {
            let (bucket, tag) = term.place(BUCKETS);
            self.buckets[bucket].push(Posting { tag, text, weight });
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

    /// Each text's score, by number.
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
        for (bucket, tag) in terms.iter().map(|term| term.place(BUCKETS)) {
            let all = self.buckets.get(bucket).into_iter().flatten();
            let postings = all.filter(|it| it.tag == tag && !self.is_removed[it.text as usize]);
            let postings = Vec::from_iter(postings);
            let holders = postings.len() as f32;
            let rarity = (1.0 + (texts - holders + 0.5) / (holders + 0.5)).ln();
            for posting in postings {
                scores[posting.text as usize] += rarity * counted(posting.weight);
            }
        }
        scores
    }
}

#[test]
fn a_score_is_that_of_bm25_among_the_texts_that_remain() {
    let terms = |text: &str| Vec::from_iter(text.split(' ').map(Term::of));
    let mut field = Field::default();
    for text in ["tax tax rate", "cart", "tax"] {
        field.push(&Scale::default().weigh(&terms(text), 3.0));
    }
    field.remove(2);
    let scores = field.scores(&terms("tax"));
    // One of two texts has the term, twice, and that text is of the usual length.
    assert!((scores[0] - 2_f32.ln() * 2.0 * 2.2 / 3.2).abs() < 1e-5);
    assert_eq!(scores[1], 0.0);
}
