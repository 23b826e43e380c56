//! Whether text that is no known use could still reach a symbol by its name.

use std::ops::Range as Bytes;

use aeromd_core::{Language, LanguageInfo, Nature, UnreadFormat, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::symbols::Passage;
use aeromd_symbols::edits::{Family, Standing};

use crate::mentions::{is_word, occurrences};
use crate::moves::{in_package, package_clause};
use crate::text::Text;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) struct Suspect<'a> {
    pub(super) family: &'a Family,
    /// The first of the languages that can use it.
    language: Option<Language>,
    /// The dotted name of its Java package, or of its Python module if that is in a package.
    module: Option<String>,
}

impl<'a> Suspect<'a> {
    pub(super) fn new(snapshot: &Snapshot, family: &'a Family) -> Self {
        let home = &family.declarations[0].path;
        let language = LanguageInfo::of(home.name()).map(|it| it.family);
        let package = || package_clause(snapshot, home).map(|it| it.target().to_owned());
        Self {
            family,
            language,
            module: in_package(snapshot, home).or_else(package).filter(|it| it.contains('.')),
        }
    }

    pub(super) fn home(&self) -> &WorkspacePath {
        &self.family.declarations[0].path
    }

    fn stands(&self, standing: Standing) -> bool {
        self.family.declarations.iter().any(|it| it.standing == standing)
    }

    fn is_shared(&self) -> bool {
        self.stands(Standing::Member) || self.stands(Standing::Top)
    }

    pub(super) fn is_local(&self) -> bool {
        self.family.declarations.iter().all(|it| matches!(it.standing, Standing::Local(_)))
    }

    pub(super) fn is_akin(&self, path: &WorkspacePath) -> bool {
        LanguageInfo::of(path.name()).map(|it| it.family) == self.language
    }

    /// Whether a bare name there could be the symbol.
    pub(super) fn is_in_reach(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        self.family.declarations.iter().any(|declared| match declared.standing {
            Standing::Local(range) | Standing::Keyword(range) => {
                declared.path == *text.path && text.bytes(range).contains(&bytes.start)
            }
            Standing::Member | Standing::Top => true,
        })
    }

    /// As in `shop.cli:main` and `patch("shop.tax.rate")`.
    pub(super) fn is_named_in_full(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let qualifier = text.around(bytes).0.strip_suffix(['.', ':']);
        let before =
            qualifier.zip(self.module.as_deref()).and_then(|(it, module)| it.strip_suffix(module));
        self.stands(Standing::Top)
            && before.is_some_and(|it| !it.ends_with(|c| is_word(c) || c == '.'))
    }

    pub(super) fn could_be_used(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        if !self.is_akin(text.path) {
            return self.is_shared() && self.could_be_used_from_outside(text, bytes);
        }
        match text.passage(bytes.start) {
            (Passage::Name, _) => {
                self.is_in_reach(text, bytes) && !is_inert_in_attribute(text.around(bytes))
            }
            (Passage::Markup, _) => {
                self.is_in_reach(text, bytes) && !text.path.name().ends_with(".ipynb")
            }
            (Passage::String, whole) => self.could_be_looked_up(text, bytes, whole.bytes()),
            (Passage::Comment, whole) => {
                self.is_shared() && is_in_example(text, bytes, whole.bytes().start)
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
        let is_member = self.stands(Standing::Member);
        // A test can expect the name inside a message, or inside JSON.
        let is_expected =
            text.path.relative().to_lowercase().contains("test") || before.ends_with("\\\"");
        let is_quoted = (whole == *bytes || is_expected)
            && before.ends_with(QUOTES)
            && after.starts_with(['"', '\'', '`', '\\']);
        let is_listed =
            string.contains(',') && string.split([',', ' ']).all(|it| it.chars().all(is_word));
        let is_qualified = !string.contains([' ', '/']) && self.is_qualified(before);
        match self.language {
            Some(Language::Rust) => {
                let is_placeholder = before.ends_with('{')
                    && !before.ends_with("{{")
                    && after.starts_with(['}', ':']);
                is_placeholder && !is_member && self.is_in_reach(text, bytes)
            }
            _ if self.is_local() => false,
            // A parameter is filled from `**{"name": 1}`, and from a test's list of parameters.
            _ if !self.is_shared() => {
                (is_quoted && self.family.is_forwarded)
                    || ((is_quoted || is_listed) && self.is_in_reach(text, bytes))
            }
            Some(Language::Go) => {
                is_member
                    && self.family.name.starts_with(char::is_uppercase)
                    && ((is_quoted && text.text.contains("ByName(")) || is_in_template(before))
            }
            _ if is_member => {
                is_quoted
                    || is_qualified
                    || is_in_template(before)
                    || (is_listed && self.family.is_dynamic)
            }
            // What is called with the name first, as a test's title is, looks nothing up.
            Some(Language::JavaScript) => {
                is_quoted && before.trim_end_matches(QUOTES).trim_end().ends_with([',', '['])
            }
            Some(Language::Python) => {
                is_quoted
                    || is_qualified
                    || after.contains("'.split()")
                    || after.contains("\".split()")
            }
            _ => is_qualified,
        }
    }

    /// Whether a text ends in a dot after the name of a type, or of the symbol's module or package.
    fn is_qualified(&self, before: &str) -> bool {
        let Some(before) = before.strip_suffix(['.', ':', '$', '#']) else { return false };
        let word = &before[before.trim_end_matches(is_word).len()..];
        let is_a_home = |path: &WorkspacePath| {
            path.relative().rsplit(['/', '.']).skip(1).take(3).any(|it| it == word)
        };
        (self.stands(Standing::Member) && word.starts_with(char::is_uppercase))
            || self.family.declarations.iter().any(|it| is_a_home(&it.path))
    }

    fn could_be_used_from_outside(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let (before, after) = text.around(bytes);
        match LanguageInfo::of(text.path.name()) {
            Some(info)
                if info.language == Language::Mdx
                    && self.language == Some(Language::JavaScript) =>
            {
                let imports_it = |line: &str| {
                    line.starts_with("import ")
                        && occurrences(line, &self.family.name).next().is_some()
                };
                let is_fenced = text.text[..bytes.start].matches("```").count() % 2 == 1;
                !is_fenced && text.text.split("```").step_by(2).flat_map(str::lines).any(imports_it)
            }
            Some(info) if info.nature != Nature::Arrangement => false,
            _ => {
                let format = UnreadFormat::of(text.path.name());
                let is_prose = text.path.name().ends_with(".html")
                    && !before.contains("import")
                    && !after.starts_with('(');
                self.is_qualified(before)
                    || (self.stands(Standing::Member) && is_in_template(before))
                    || (!is_prose && format.is_some_and(|it| it.could_refer_to(self.home().name())))
            }
        }
    }

    /// The name in another form: as `"visit_" + kind` makes it, or as a template's `my-dial`.
    pub(super) fn other_spellings(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let (name, mut found) = (&*self.family.name, Vec::new());
        if self.language == Some(Language::Go)
            && self.is_shared()
            && text.path.name().ends_with("_test.go")
        {
            // `go vet` wants an example to be called after something that exists.
            let examples = text
                .text
                .match_indices("\nfunc Example")
                .map(|(at, opener)| at + 1..at + opener.len());
            let is_of_it = |found: &Bytes<usize>| {
                text.around(found)
                    .1
                    .split('(')
                    .next()
                    .is_some_and(|rest| rest.split('_').any(|it| it == name))
            };
            found.extend(examples.filter(is_of_it));
        }
        if !self.family.is_dynamic || !self.is_shared() || !self.is_akin(text.path) {
            return found;
        }
        let is_open = |found: &Bytes<usize>| {
            let (before, after) = text.around(found);
            before.ends_with(QUOTES)
                && (after.starts_with(['{', '%', '$'])
                    || after.starts_with(QUOTES) && after[1..].trim_start().starts_with('+'))
        };
        for start in name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|it| it.len() > 2) {
            found.extend(
                text.text.match_indices(start).map(|(at, _)| at..at + start.len()).filter(is_open),
            );
        }

        let module = self.home().name().split('.').next().unwrap_or_default();
        let imports_it = |line: &str| {
            line.split_once("import ").is_some_and(|it| occurrences(it.1, module).next().is_some())
        };
        let is_computed = |found: &Bytes<usize>| {
            self.stands(Standing::Top)
                && !text.text[found.end..].starts_with(QUOTES)
                && text.text.lines().any(imports_it)
        };
        found.extend(occurrences(text.text, &format!("getattr({module}, ")).filter(is_computed));

        let dashed = name
            .chars()
            .flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase()));
        let dashed = String::from_iter(dashed);
        let dashed = dashed.trim_start_matches('-');
        if dashed != name && text.path.name().ends_with(".vue") {
            let is_in_tag = |found: &Bytes<usize>| {
                (dashed.contains('-') || text.text[..found.start].ends_with('<'))
                    && text.passage(found.start).0 == Passage::Markup
            };
            found.extend(occurrences(text.text, dashed).filter(is_in_tag));
        }
        found
    }
}

/// Whether a word is a condition, a lint, the name of an attribute or a word of a sentence in one,
/// as in `#[cfg(test)]` and `#[deprecated(note = "use the other one")]`.
fn is_inert_in_attribute((before, after): (&str, &str)) -> bool {
    let is_open = |opener| before.rsplit_once(opener).map(|it| it.1).filter(|it| !it.contains(']'));
    let is_condition =
        is_open("cfg!(").is_some_and(|it| it.matches('(').count() >= it.matches(')').count());
    let Some(inside) = is_open("#[").or_else(|| is_open("#![")) else { return is_condition };
    let is_quoted = inside.matches('"').count() % 2 == 1;
    let is_between_words = |before: &str, after: &str| {
        before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_word))
            || after.strip_prefix(' ').is_some_and(|it| it.starts_with(is_word))
    };
    ["cfg(", "allow(", "expect("].iter().any(|it| inside.starts_with(it))
        || (inside.is_empty() && after.starts_with(']'))
        || (is_quoted && is_between_words(inside, after))
}

/// Whether a line so far ends in a dot inside `{{ ... }}` or `{% ... %}`.
fn is_in_template(before: &str) -> bool {
    let open = before.rsplit('}').next().unwrap_or_default();
    before.ends_with('.') && (open.contains("{{") || open.contains("{%"))
}

/// Whether a word of a comment is in code that tests run: a doctest, or a fence in Rust's documentation.
fn is_in_example(text: &Text<'_>, bytes: &Bytes<usize>, comment_start: usize) -> bool {
    let line = text.around(bytes).0.trim_start();
    if !text.path.name().ends_with(".rs") {
        return line.starts_with(">>> ") || line.starts_with("... ");
    }
    let is_doc = |line: &&str| ["///", "//!"].iter().any(|it| line.trim_start().starts_with(it));
    let above: Vec<_> = match is_doc(&line) {
        true => text.text[..bytes.start].lines().rev().take_while(is_doc).collect(),
        false => text.text[comment_start..bytes.start].lines().rev().collect(),
    };
    let is_run = |tag: &str| {
        ["", "rust", "no_run", "should_panic"].contains(&tag) || tag.starts_with("edition")
    };
    let fences: Vec<_> = above.iter().filter_map(|it| Some(it.split_once("```")?.1)).collect();
    fences.len() % 2 == 1 && fences[0].split([',', ' ']).all(is_run)
}
