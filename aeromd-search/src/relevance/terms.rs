//! Turns text into the terms that are indexed and asked for.
//!
//! `getUserIds` and `get_user_ids` both give `get`, `user`, `id` and `getuserid`. Letter case,
//! accents and English endings are dropped. Scripts without spaces give each character and pair.

use std::borrow::Cow;

use aeromd_parse::word_runs;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::xxh3_64;

/// A longer word is a hash or encoded data.
const LONGEST_WORD: usize = 80;

/// A term's hash. Hashes of 32 bits collide on real words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term(u64);

impl Term {
    pub(super) fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }

    /// One of so many buckets, and 32 more bits of the hash.
    pub(super) fn place(self, buckets: usize) -> (usize, u32) {
        ((self.0 >> 32) as usize % buckets, self.0 as u32)
    }

    /// The term that stands for a name as a whole, which no word of a text gives.
    pub(super) fn of_name(name: &str) -> Self {
        let mut letters = fold(name);
        letters.retain(char::is_alphanumeric);
        Self(!xxh3_64(letters.as_bytes()))
    }
}

/// The terms by which a word of a file's name meets a word of a query that starts with it, or that
/// it starts with: `config` and `configuration`.
pub(super) fn stem_terms(text: &str, is_query: bool) -> Vec<Term> {
    const SHORTEST: usize = 4;
    let mut terms = Vec::new();
    for word in words(text).filter(|word| word.len() <= LONGEST_WORD) {
        let letters: Vec<_> = word.chars().collect();
        for part in
            letters.split(|&c| c == '_').flat_map(camel_parts).filter(|it| it.len() >= SHORTEST)
        {
            let start = |length: usize, is_marked: bool| {
                Term::of(&format!("{is_marked}{}", fold(&String::from_iter(&part[..length]))))
            };
            terms.push(start(part.len(), is_query));
            terms.extend((SHORTEST..=part.len()).map(|length| start(length, !is_query)));
        }
    }
    terms
}

/// Remembers what each word gave, since stemming is slow and words repeat.
#[derive(Default)]
pub(super) struct Analyzer {
    /// What each run of letters gave, by its hash.
    known: FxHashMap<Term, Learnt>,
    terms: Vec<Term>,
    stems: FxHashMap<Term, Box<str>>,
}

/// The terms of a run. Most runs have one, which then costs no second look into memory.
#[derive(Clone, Copy)]
enum Learnt {
    One(Term),
    /// A stretch of the analyzer's terms.
    Several(u32, u32),
}

impl Analyzer {
    /// Appends the terms of `text` to `out`.
    pub(super) fn terms(&mut self, text: &str, out: &mut Vec<Term>) {
        let (text, mut runs) = (unescaped(text), Vec::with_capacity(text.len() / 4));
        runs.extend(word_runs(&text).map(|run| (run, Term::of(run))));
        // In a loop of their own, the look-ups wait for memory together.
        let known = Vec::from_iter(runs.iter().map(|(_, hash)| self.known.get(hash).copied()));
        for ((run, hash), learnt) in runs.into_iter().zip(known) {
            match learnt.unwrap_or_else(|| self.learn_run(hash, run)) {
                Learnt::One(term) => out.push(term),
                Learnt::Several(start, end) => {
                    out.extend_from_slice(&self.terms[start as usize..end as usize]);
                }
            }
        }
    }

    fn learn_run(&mut self, hash: Term, run: &str) -> Learnt {
        if let Some(&learnt) = self.known.get(&hash) {
            return learnt;
        }
        let start = self.terms.len();
        words(run).for_each(|word| self.learn(word));
        let learnt = match self.terms[start..] {
            [only] => {
                self.terms.truncate(start);
                Learnt::One(only)
            }
            _ => Learnt::Several(start as u32, self.terms.len() as u32),
        };
        self.known.insert(hash, learnt);
        learnt
    }

    fn learn(&mut self, word: &str) {
        let is_normal = word.is_ascii() || is_nfkc_quick(word.chars()) == IsNormalized::Yes;
        let characters: Vec<char> =
            if is_normal { word.chars().collect() } else { word.nfkc().collect() };
        for run in characters.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
            if is_unspaced(run[0]) {
                let mut piece = String::new();
                for letters in run.windows(1).chain(run.windows(2)) {
                    piece.clear();
                    piece.extend(letters);
                    self.terms.push(Term::of(&piece));
                }
            } else if run.len() <= LONGEST_WORD {
                self.learn_identifier(run);
            }
        }
    }

    fn learn_identifier(&mut self, identifier: &[char]) {
        let mut parts = identifier.split(|&c| c == '_').flat_map(camel_parts).peekable();
        let mut whole = String::new();
        while let Some(part) = parts.next() {
            let part = fold(&String::from_iter(part));
            let stem_of = || Stemmer::create(Algorithm::English).stem(&part).into();
            let is_last = parts.peek().is_none();
            let is_compound = is_last && !whole.is_empty();
            if !is_last {
                whole.push_str(&part);
            }
            let stem: &str = match part.is_ascii() {
                true => self.stems.entry(Term::of(&part)).or_insert_with(stem_of),
                false => &part,
            };
            self.terms.push(Term::of(stem));
            if is_compound {
                whole.push_str(stem);
                self.terms.push(Term::of(&whole));
            }
        }
    }
}

/// JSON and Java's properties are often saved with `\u00e9` for every letter that is not ASCII.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(distance) = memchr::memchr(b'\\', &text.as_bytes()[at..]) {
        at += distance;
        while let Some((letter, length)) = escaped_letter(&text.as_bytes()[at..]) {
            plain.push_str(&text[copied..at]);
            plain.push(letter);
            at += length;
            copied = at;
        }
        at += usize::from(text.as_bytes().get(at) == Some(&b'\\'));
    }
    if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }
}

/// What `\u00e9` or `\u{e9}` at the start of a text stands for, and its length.
fn escaped_letter(text: &[u8]) -> Option<(char, usize)> {
    let (digits, length) = match text.strip_prefix(b"\\u")? {
        [b'{', rest @ ..] => {
            let count = rest.iter().take(7).position(|&byte| byte == b'}')?;
            (&rest[..count], count + 4)
        }
        rest => (rest.get(..4)?, 6),
    };
    let code =
        digits.iter().try_fold(0, |code, &it| Some(code * 16 + char::from(it).to_digit(16)?))?;
    Some((char::from_u32(code).unwrap_or(' '), length))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |c: char| c.is_alphanumeric() || c == '_' || is_combining_mark(c);
    text.split(move |c| !is_inside(c)).filter(|it| !it.is_empty())
}

/// `parseHTTPReply2` is `parse`, `HTTP`, `Reply` and `2`. `URLs` stays whole.
fn camel_parts(word: &[char]) -> impl Iterator<Item = &[char]> {
    let starts_part = |at: usize| {
        let (before, here) = (word[at - 1], word[at]);
        let goes_on_lower = |ahead| word.get(at + ahead).is_some_and(|c: &char| c.is_lowercase());
        let is_plural = word.get(at + 1) == Some(&'s') && !goes_on_lower(2);
        before.is_numeric() != here.is_numeric()
            || (here.is_uppercase() && (before.is_lowercase() || (goes_on_lower(1) && !is_plural)))
    };
    let ends = (1..=word.len()).filter(move |&at| at == word.len() || starts_part(at));
    ends.scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]))
}

/// Lower case, without the accents of Latin, Greek and Cyrillic letters.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc();
    plain.flat_map(char::to_lowercase).collect::<String>().replace('ß', "ss").replace('ς', "σ")
}

/// Thai, Lao, Burmese, Khmer, kana, Han and Hangul, where a run of letters is more than a word.
fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c), 0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3005..=0x9FFF | 0xAC00..=0xD7AF | 0x2_0000..=0x3_FFFF)
}

/// Words that shape a question and say nothing of its subject.
#[rustfmt::skip]
pub(super) fn is_filler(word: &str) -> bool {
    matches!(word.to_ascii_lowercase().as_str(),
        "a" | "an" | "and" | "are" | "as" | "at" | "be" | "by" | "can" | "do" | "does" | "for"
        | "from" | "how" | "i" | "in" | "is" | "it" | "its" | "my" | "of" | "on" | "or" | "s"
        | "should" | "t" | "that" | "the" | "this" | "to" | "was" | "we" | "what" | "when" | "where"
        | "which" | "who" | "why" | "with")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_become_terms() {
        for (text, expected) in [
            ("self.get_querysets()—ok", "self get queryset getqueryset ok"),
            ("parseHTTPReply2", "pars http repli 2 parsehttpreply2"),
            ("URLs __init__ if", "url init if"),
            ("Café cafe\u{301} STRASSE Straße", "cafe cafe strass strass"),
            (r"caf\u00e9 \u6570\u{636e} \user \u{", "cafe 数 据 数据 user u"),
            ("数据库API", "数 据 库 数据 据库 api"),
        ] {
            let mut terms = Vec::new();
            Analyzer::default().terms(text, &mut terms);
            assert_eq!(terms, Vec::from_iter(expected.split(' ').map(Term::of)), "{text}");
        }
    }
}
