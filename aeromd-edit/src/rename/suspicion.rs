//! Whether text that is no known use could still reach a symbol by its name.

use std::ops::Range as Bytes;

use aeromd_core::{FileKind, LanguageInfo, UnreadFormat, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::symbols::Passage;
use aeromd_symbols::edits::{Family, Reach};

use crate::languages::{self, Refactoring};
use crate::mentions::is_word;
use crate::text::Text;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A symbol that is being renamed or deleted.
pub(crate) struct Suspect<'a> {
    pub(crate) family: &'a Family,
    language: &'static dyn Refactoring,
    /// The dotted name of its module or its package.
    module: Option<String>,
}

/// A symbol's name inside a string.
pub(crate) struct InString<'a, 'text> {
    pub(crate) text: &'a Text<'text>,
    /// What stands before it on its line.
    pub(crate) before: &'a str,
    pub(crate) after: &'a str,
    /// Whether the name is all that is between two quotes.
    pub(crate) is_quoted: bool,
    /// Whether the string is a list of names.
    is_listed: bool,
    /// Whether it follows the name of a type, or of the symbol's module or package.
    pub(crate) is_qualified: bool,
    pub(crate) is_in_template: bool,
    /// Whether a bare name there could be the symbol.
    pub(crate) is_in_reach: bool,
}

impl InString<'_, '_> {
    /// The rule for a language in which any string can name a member.
    pub(crate) fn could_name_a_member(&self) -> bool {
        self.is_quoted || self.is_qualified || self.is_in_template || self.is_listed
    }
}

impl<'a> Suspect<'a> {
    /// There is none in a language that has no refactoring.
    pub(super) fn new(snapshot: &Snapshot, family: &'a Family) -> Option<Self> {
        let home = &family.declarations.first()?.path;
        let language = languages::of(home)?;
        let module = language.module_name(snapshot, home).filter(|it| it.contains('.'));
        Some(Self { family, language, module })
    }

    pub(crate) fn is_member(&self) -> bool {
        self.has_reach(Reach::Member)
    }

    pub(crate) fn home(&self) -> &WorkspacePath {
        &self.family.declarations[0].path
    }

    pub(crate) fn has_reach(&self, reach: Reach) -> bool {
        self.family.declarations.iter().any(|it| it.reach == reach)
    }

    fn is_shared(&self) -> bool {
        self.has_reach(Reach::Member) || self.has_reach(Reach::Top)
    }

    pub(super) fn is_local(&self) -> bool {
        self.family.declarations.iter().all(|it| matches!(it.reach, Reach::Local(_)))
    }

    pub(super) fn is_same_language(&self, path: &WorkspacePath) -> bool {
        LanguageInfo::of(path.name()).is_some_and(|it| it.family == self.language.family())
    }

    /// Whether a bare name there could be the symbol.
    pub(super) fn is_in_reach(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        self.family.declarations.iter().any(|declared| match declared.reach {
            Reach::Local(range) | Reach::Keyword(range) => {
                declared.path == *text.path && text.bytes(range).contains(&bytes.start)
            }
            Reach::Member | Reach::Top => true,
        })
    }

    /// As in `shop.cli:main` and `patch("shop.tax.rate")`.
    pub(super) fn is_named_in_full(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let qualifier = text.around(bytes).0.strip_suffix(['.', ':']);
        let before =
            qualifier.zip(self.module.as_deref()).and_then(|(it, module)| it.strip_suffix(module));
        self.has_reach(Reach::Top)
            && before.is_some_and(|it| !it.ends_with(|c| is_word(c) || c == '.'))
    }

    pub(super) fn could_be_used(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        if !self.is_same_language(text.path) {
            return self.is_shared() && self.could_be_used_from_outside(text, bytes);
        }
        match text.passage(bytes.start) {
            (Passage::Name, _) => {
                self.is_in_reach(text, bytes) && !self.language.is_inert(text, bytes)
            }
            (Passage::Markup, _) => {
                self.is_in_reach(text, bytes)
                    && LanguageInfo::of(text.path.name()).is_none_or(|it| !it.has_cells)
            }
            (Passage::String, whole) => self.could_be_looked_up(text, bytes, whole.bytes()),
            (Passage::Comment, whole) => {
                self.is_shared() && self.language.is_in_example(text, bytes, whole.bytes().start)
            }
            (Passage::Inert, _) => false,
        }
    }

    fn could_be_looked_up(
        &self,
        text: &Text<'_>,
        bytes: &Bytes<usize>,
        whole: Bytes<usize>,
    ) -> bool {
        let ((before, after), string) = (text.around(bytes), &text.text[whole.clone()]);
        // A test can expect the name inside a message, or inside JSON.
        let is_expected =
            text.path.relative().to_lowercase().contains("test") || before.ends_with("\\\"");
        let is_quoted = (whole == *bytes || is_expected)
            && before.ends_with(QUOTES)
            && after.starts_with(['"', '\'', '`', '\\']);
        let is_listed =
            string.contains(',') && string.split([',', ' ']).all(|it| it.chars().all(is_word));
        let is_qualified = !string.contains([' ', '/']) && self.is_qualified(before);
        let (is_in_template, is_in_reach) = (is_in_template(before), self.is_in_reach(text, bytes));
        // A parameter is filled from `**{"name": 1}`, and from a test's list of parameters.
        if self.family.is_dynamic && !self.is_shared() {
            let is_passed = is_quoted && self.family.is_forwarded;
            return !self.is_local() && (is_passed || ((is_quoted || is_listed) && is_in_reach));
        }
        let found = InString {
            text,
            before,
            after,
            is_quoted,
            is_listed,
            is_qualified: is_qualified && self.is_shared(),
            is_in_template,
            is_in_reach,
        };
        self.language.could_look_up(self, &found)
    }

    /// Whether a text ends in a dot after the name of a type, or of the symbol's module or package.
    fn is_qualified(&self, before: &str) -> bool {
        let Some(before) = before.strip_suffix(['.', ':', '$', '#']) else { return false };
        let word = &before[before.trim_end_matches(is_word).len()..];
        let is_a_home = |path: &WorkspacePath| {
            path.relative().rsplit(['/', '.']).skip(1).take(3).any(|it| it == word)
        };
        (self.has_reach(Reach::Member) && word.starts_with(char::is_uppercase))
            || self.family.declarations.iter().any(|it| is_a_home(&it.path))
    }

    fn could_be_used_from_outside(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let (before, after) = text.around(bytes);
        match LanguageInfo::of(text.path.name()) {
            Some(info) if info.kind != FileKind::Arrangement => {
                self.language.is_run_by_page(text, bytes)
            }
            _ => {
                let format = UnreadFormat::of(text.path.name());
                let is_prose = text.path.name().ends_with(".html")
                    && !before.contains("import")
                    && !after.starts_with('(');
                self.is_qualified(before)
                    || (self.has_reach(Reach::Member) && is_in_template(before))
                    || (!is_prose && format.is_some_and(|it| it.could_refer_to(self.home().name())))
            }
        }
    }

    /// The places that can make the name without spelling it.
    pub(super) fn other_spellings(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        if !self.is_shared() || !self.is_same_language(text.path) {
            return Vec::new();
        }
        self.language.other_spellings(self, text)
    }

    /// The strings that start the name and are joined to more, as in `"visit_" + kind`.
    pub(crate) fn joined_names(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let is_open = |found: &Bytes<usize>| {
            let (before, after) = text.around(found);
            before.ends_with(QUOTES)
                && (after.starts_with(['{', '%', '$'])
                    || after.starts_with(QUOTES) && after[1..].trim_start().starts_with('+'))
        };
        let name = &self.family.name;
        let starts = name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|it| it.len() > 2);
        let found = starts.flat_map(|start| text.text.match_indices(start));
        found.map(|(at, start)| at..at + start.len()).filter(is_open).collect()
    }
}

/// Whether a line so far ends in a dot inside `{{ ... }}` or `{% ... %}`.
fn is_in_template(before: &str) -> bool {
    let open = before.rsplit('}').next().unwrap_or_default();
    before.ends_with('.') && (open.contains("{{") || open.contains("{%"))
}
