//! The ids that generators make of headings.

use unicode_normalization::UnicodeNormalization;

use crate::slug;

/// A way to make an id of a heading's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Slugs {
    /// GitHub's, which most generators copy.
    #[default]
    GitHub,
    /// GitHub's, after `--` has become a dash.
    Typeset,
    /// Python-Markdown's, which keeps only ASCII.
    Ascii,
    /// The same with all letters kept.
    Unicode,
    /// That of `pymdownx.slugs`, in lower case or as it is written.
    Pymdownx {
        /// Whether capitals stay.
        keeps_case: bool,
    },
    /// Each run of punctuation is one hyphen.
    VitePress,
    /// That of reStructuredText.
    Docutils,
}

impl Slugs {
    /// The id of a heading, before repeats are numbered.
    pub fn of(self, heading: &str) -> String {
        let heading = heading.trim();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_gap = |c: char| c.is_whitespace() || c == '-';
        let ascii = || heading.nfkd().filter(char::is_ascii);
        let merged = |text: String| {
            let kept: String = text.chars().filter(|&c| is_word(c) || is_gap(c)).collect();
            hyphenated(&kept.trim().to_lowercase(), is_gap)
        };
        match self {
            Self::GitHub => slug(heading),
            Self::Typeset => slug(&heading.replace("---", "").replace("--", "")),
            Self::Ascii => merged(ascii().collect()),
            Self::Unicode => merged(heading.into()),
            Self::Pymdownx { keeps_case } => {
                let kept = heading.nfc().filter(|&c| is_word(c) || matches!(c, ' ' | '-'));
                let id = kept.collect::<String>().replace(' ', "-");
                if keeps_case { id } else { id.to_lowercase() }
            }
            Self::VitePress => {
                let is_dropped = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\0'..='\u{1f}');
                let plain: String = heading.nfkd().filter(|c| !is_dropped(c)).collect();
                let is_special =
                    |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c);
                let id = hyphenated(&plain, is_special).trim_matches('-').to_lowercase();
                if id.starts_with(|c: char| c.is_ascii_digit()) { format!("_{id}") } else { id }
            }
            Self::Docutils => {
                let id = hyphenated(&ascii().collect::<String>().to_lowercase(), |c| {
                    !c.is_ascii_alphanumeric()
                });
                id.trim_start_matches(|c: char| !c.is_ascii_alphabetic())
                    .trim_end_matches('-')
                    .into()
            }
        }
    }

    /// The same where another sign stands between words, so that hyphens stay as they are.
    pub(crate) fn separated(self, heading: &str, separator: char) -> String {
        let word = |word: &str| Vec::from_iter(word.split('-').map(|it| self.of(it))).join("-");
        let words = heading.split(|c: char| c.is_whitespace() || c == separator).map(word);
        Vec::from_iter(words.filter(|it| !it.is_empty())).join(&separator.to_string())
    }

    /// What stands between an id and the number of a repeat.
    pub(crate) fn separator(self) -> char {
        if matches!(self, Self::Ascii | Self::Unicode | Self::Pymdownx { .. }) { '_' } else { '-' }
    }
}

/// `text` with one hyphen for each run of gaps.
fn hyphenated(text: &str, is_gap: impl Fn(char) -> bool) -> String {
    let mut characters: Vec<_> = text.chars().map(|c| if is_gap(c) { '-' } else { c }).collect();
    characters.dedup_by(|a, b| *a == '-' && *b == '-');
    characters.into_iter().collect()
}
