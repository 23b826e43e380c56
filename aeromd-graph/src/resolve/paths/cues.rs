//! Tells whether what stands around a word shows it to be a path.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use aeromd_core::Span;
use aeromd_core::words::{fits, is_word};
use aeromd_parse::data::{Format, Literal, Value};

use super::convention::Cue;

/// How much of what stands before a word is looked at.
const FARTHEST: usize = 160;

/// One text, whose keys are read when a cue first asks for one.
pub(super) struct Surroundings<'a> {
    name: &'a str,
    text: &'a str,
    /// The dotted key of each value, by the byte at which that starts.
    keys: OnceCell<BTreeMap<u32, String>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, keys: OnceCell::new() }
    }

    /// Takes a list of cues apart, and keeps those that the text can have. Each word is then tried
    /// against these alone.
    pub(super) fn possible(&self, cue: Cue) -> Vec<Cue> {
        let cues = match cue {
            Cue::After(cues) => cues,
            Cue::Key(keys) => {
                let can_occur = |key: &&str| key.split(['*', '.']).all(|it| self.text.contains(it));
                return keys.split_ascii_whitespace().filter(can_occur).map(Cue::Key).collect();
            }
            _ => return vec![cue],
        };
        // A cue leaves out its spaces, so only the ends of its words are surely in one piece.
        let has_ends = |word: &str| {
            let ends = [word.get(..3), word.get(word.len().saturating_sub(3)..)];
            ends.into_iter().flatten().all(|it| self.text.contains(it))
        };
        let can_occur = |cue: &&str| {
            cue.split(|c| !is_word(c)).all(has_ends)
                && cue.matches('%').all(|it| self.text.contains(it))
        };
        cues.split_ascii_whitespace().filter(can_occur).map(Cue::After).collect()
    }

    /// The cue must be a [possible](Self::possible) one.
    pub(super) fn show(&self, cue: &Cue, word: Span) -> bool {
        let (start, end) = (word.bytes().start, word.bytes().end);
        let before =
            &self.text[self.text.ceil_char_boundary(start.saturating_sub(FARTHEST))..start];
        let line = || before.rsplit('\n').next().unwrap_or_default();
        match *cue {
            Cue::After(cue) => ends_with(before.strip_suffix(['"', '\'']).unwrap_or(before), cue),
            Cue::Key(pattern) => self.keys().get(&word.start).is_some_and(|key| fits(pattern, key)),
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

    fn keys(&self) -> &BTreeMap<u32, String> {
        self.keys.get_or_init(|| {
            let (mut keys, format) = (BTreeMap::new(), Format::of(self.name));
            format.inspect(|it| add_keys(&it.read(self.text).value, "", &mut keys));
            keys
        })
    }
}

/// The items of a list have the key of the list.
fn add_keys(literal: &Literal, key: &str, keys: &mut BTreeMap<u32, String>) {
    match &literal.value {
        Value::Text(_) => _ = keys.insert(literal.span.start, key.into()),
        Value::List(items) => items.iter().for_each(|item| add_keys(item, key, keys)),
        Value::Table(entries) => {
            let dot = if key.is_empty() { "" } else { "." };
            for (name, value) in entries {
                add_keys(value, &format!("{key}{dot}{name}"), keys);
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
    for wanted in tail.chars().rev() {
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
    ] {
        assert_eq!(ends_with(text, cue), expected, "{text}");
    }
}
