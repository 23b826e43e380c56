//! Tells whether what stands around a word shows it to be a path.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use aeromd_core::Span;
use aeromd_core::words::{fits, is_word};
use aeromd_parse::data::{Format, Literal, Value};
use aho_corasick::{AhoCorasick, MatchKind};

use super::convention::Cue;
use crate::resolve::Probe;

/// How much of what stands before a word is looked at.
const FARTHEST: usize = 160;

/// The cues of some look-ups. One search of a text tells where each of them can hold.
pub(super) struct Cues {
    all: Vec<SingleCue>,
    anchors: Option<AhoCorasick>,
}

/// One of the texts or keys of a [`Cue`].
struct SingleCue {
    cue: Cue,
    /// The place of its look-up in the list.
    lookup: usize,
    /// A piece that a text must have for it to hold. With none, it can hold anywhere.
    anchor: Option<&'static str>,
}

/// What the cues make of one text.
pub(super) struct Surroundings<'a> {
    text: &'a str,
    /// The cues that can hold somewhere in it.
    possible: Vec<&'a SingleCue>,
    /// Where a cued word can start. They are in order and apart.
    pub(super) stretches: Vec<Range<usize>>,
    /// The dotted key of each value, by the byte at which that starts.
    keys: BTreeMap<u32, String>,
}

impl Cues {
    /// Files of one kind have the same cues, and so share the answer.
    pub(super) fn of(probe: &mut Probe<'_>, cues: &[Cue]) -> Arc<Self> {
        let subject = Vec::from_iter(cues.iter().map(|it| it.list())).join("\n");
        probe.remember(subject, |_| {
            let numbered = cues.iter().enumerate();
            let all = Vec::from_iter(numbered.flat_map(|(lookup, cue)| {
                cue.split().into_iter().map(move |cue| SingleCue {
                    cue,
                    lookup,
                    anchor: cue.anchor(),
                })
            }));
            let mut builder = AhoCorasick::builder();
            let anchors = all.iter().filter_map(|it| it.anchor);
            Self { anchors: builder.match_kind(MatchKind::LeftmostFirst).build(anchors).ok(), all }
        })
    }

    /// Searches the text of a file of this name for the cues of the look-ups that `counts` accepts.
    pub(super) fn search<'a>(
        &'a self,
        name: &str,
        text: &'a str,
        counts: impl Fn(usize) -> bool,
    ) -> Surroundings<'a> {
        let cues = Vec::from_iter(self.all.iter().filter(|it| counts(it.lookup)));
        let mut is_possible = Vec::from_iter(cues.iter().map(|it| it.anchor.is_none()));
        let mut stretches = Vec::from_iter(is_possible.contains(&true).then_some(0..text.len()));
        let mut from = 0;
        while let Some(found) = self.anchors.as_ref().and_then(|it| it.find(&text[from..])) {
            let start = from + found.start();
            for (single, is_possible) in cues.iter().zip(&mut is_possible) {
                let rest = single.anchor.and_then(|anchor| text[start..].strip_prefix(anchor));
                match (single.cue, rest) {
                    (_, None) => {}
                    (Cue::Key(key), Some(rest)) => {
                        *is_possible |= key.ends_with('*') || ends_a_key(rest)
                    }
                    _ => {
                        *is_possible = true;
                        stretches.push(start..start + FARTHEST + 1);
                    }
                }
            }
            // Anchors can overlap, and each starts with an ASCII character.
            from = start + 1;
        }
        let possible = cues.into_iter().zip(is_possible).filter(|it| it.1).map(|it| it.0);
        let mut around =
            Surroundings { text, possible: possible.collect(), stretches, keys: BTreeMap::new() };
        around.read_keys(name);
        around.join_stretches();
        around
    }
}

impl Cue {
    fn list(self) -> &'static str {
        match self {
            Self::After(list) | Self::Key(list) | Self::Operand(list) => list,
            Self::Line | Self::Host => "",
        }
    }

    fn split(self) -> Vec<Self> {
        match self {
            Self::After(texts) => texts.split_ascii_whitespace().map(Self::After).collect(),
            Self::Key(keys) => keys.split_ascii_whitespace().map(Self::Key).collect(),
            _ => vec![self],
        }
    }

    fn anchor(self) -> Option<&'static str> {
        match self {
            // A text can have spaces anywhere but in a word.
            Self::After(cue) => {
                let longest = cue.split(|c| !is_word(c)).max_by_key(|it| it.len());
                longest.filter(|it| !it.is_empty()).or(cue.get(..1))
            }
            Self::Key(key) => key.rsplit(['*', '.']).find(|it| !it.is_empty()),
            _ => None,
        }
    }
}

/// Whether a text starts with what follows a key, in any format of data.
fn ends_a_key(text: &str) -> bool {
    text.trim_start_matches(['"', '\'']).trim_ascii_start().starts_with([':', '='])
}

impl Surroundings<'_> {
    fn read_keys(&mut self, name: &str) {
        let patterns = self.possible.iter().filter(|it| matches!(it.cue, Cue::Key(_)));
        let patterns = Vec::from_iter(patterns.map(|it| it.cue.list()));
        let Some(format) = Format::of(name).filter(|_| !patterns.is_empty()) else { return };
        each_key(&format.read(self.text).value, &mut String::new(), &mut |key, start| {
            if patterns.iter().any(|pattern| fits(pattern, key)) {
                self.keys.insert(start, key.into());
                self.stretches.push(start as usize..start as usize + 1);
            }
        });
    }

    fn join_stretches(&mut self) {
        self.stretches.sort_unstable_by_key(|it| it.start);
        self.stretches.dedup_by(|later, first| {
            let overlaps = later.start <= first.end;
            first.end = if overlaps { first.end.max(later.end) } else { first.end };
            overlaps
        });
    }

    /// The place of the first look-up whose cue shows a word to be a path.
    pub(super) fn lookup_for(&self, word: Span) -> Option<usize> {
        let start = word.bytes().start;
        let next = self.stretches.get(self.stretches.partition_point(|it| it.end <= start));
        next.filter(|it| it.contains(&start))?;
        self.possible.iter().find(|it| self.shows(it.cue, word)).map(|it| it.lookup)
    }

    fn shows(&self, cue: Cue, word: Span) -> bool {
        let (start, end) = (word.bytes().start, word.bytes().end);
        let before =
            &self.text[self.text.ceil_char_boundary(start.saturating_sub(FARTHEST))..start];
        let line = || before.rsplit('\n').next().unwrap_or_default();
        match cue {
            Cue::After(cue) => ends_with(before.strip_suffix(['"', '\'']).unwrap_or(before), cue),
            Cue::Key(pattern) => self.keys.get(&word.start).is_some_and(|key| fits(pattern, key)),
            Cue::Host => false,
            Cue::Line => line().is_empty(),
            Cue::Operand(commands) => {
                let mut words = line().split_whitespace();
                let rest = self.text[end..].lines().next().unwrap_or_default();
                words.next().is_some_and(|first| commands.split(' ').any(|it| it == first))
                    && line().ends_with([' ', '\t', '"'])
                    && !self.text[start..].starts_with("--")
                    && !words.any(|it| it.starts_with("--from") || it.starts_with("<<"))
                    && rest
                        .split_once([' ', '\t'])
                        .is_some_and(|it| it.1.contains(|c| c != ' ' && c != ']'))
            }
        }
    }
}

/// Gives `visit` the dotted key and the first byte of each text. The items of a list have its key.
fn each_key(literal: &Literal, key: &mut String, visit: &mut dyn FnMut(&str, u32)) {
    match &literal.value {
        Value::Text(_) => visit(key, literal.span.start),
        Value::List(items) => items.iter().for_each(|item| each_key(item, key, visit)),
        Value::Table(entries) => {
            let length = key.len();
            for (name, value) in entries {
                key.extend([if length == 0 { "" } else { "." }, name]);
                each_key(value, key, visit);
                key.truncate(length);
            }
        }
        _ => {}
    }
}

fn ends_with(mut text: &str, cue: &str) -> bool {
    // The last mark rules out nearly every word.
    let last = text.trim_ascii_end().as_bytes().last();
    if !cue.ends_with('*') && last != cue.as_bytes().last() && last != Some(&b'-') {
        return false;
    }
    let (head, tail) = cue.rsplit_once('*').map_or((None, cue), |(head, tail)| (Some(head), tail));
    // A cue that is a word has its operand on the same line.
    if tail.ends_with(is_word) && !text.trim_end_matches([' ', '\t']).ends_with(is_word) {
        return false;
    }
    for wanted in tail.chars().rev().filter(|&c| c != '+') {
        // A template's tag can have a dash, which trims the spaces around it.
        let is_passed = |c: char| c.is_whitespace() || (c == '-' && "%{".contains(wanted));
        let Some(rest) = text.trim_end_matches(is_passed).strip_suffix(wanted) else {
            return false;
        };
        text = rest;
    }
    let Some(head) = head else {
        return !(tail.starts_with(is_word) && text.ends_with(char::is_alphanumeric))
            || tail.starts_with('_');
    };
    let is_in_tag = head.starts_with('<');
    let can_pass = |c: char| {
        is_word(c) || c.is_whitespace() || "\"',./-".contains(c) || (is_in_tag && !"<>".contains(c))
    };
    text.contains(head.trim_matches(|c| !is_word(c)))
        && (text.trim_end_matches(can_pass).len()..=text.len())
            .rev()
            .any(|end| text.get(..end).is_some_and(|it| ends_with(it, head)))
}

#[test]
fn a_cue_is_matched_whatever_its_spaces() {
    for (text, cue, expected) in [
        ("{%- extends ", "{%extends", true),
        ("return render(\n  self.request, ", "render(*,", true),
        ("prerender(request, ", "render(*,", false),
        ("render(f(x), ", "render(*,", false),
        ("{% load static i18n ", "{%load*", true),
        ("{% load static %} ", "{%load*", false),
        ("<script type=\"module\" src=", "<script*src=", true),
        ("<script></script><a src=", "<script*src=", false),
        ("html_static_path = ['a', ", "_path=[*", true),
        ("we make\n", "make", false),
        ("npm  run ", "npm+run", true),
    ] {
        assert_eq!(ends_with(text, cue), expected, "{text}");
    }
}
