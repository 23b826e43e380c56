//! Judges a word that spells a symbol's name and that no use accounts for.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, places, words};
use aeromd_core::{FileKind, LanguageInfo, UnreadFormat, WorkspacePath};
use aeromd_graph::{Doubt, PackageGraph, Role, Text, Verdict};
use aeromd_parse::symbols::{Flag, Kind, Passage, ScopeId};

use super::{Declared, Reach, Search};
use crate::languages::{Packages, Semantics, is_among};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A family whose name is being searched for.
pub(crate) struct Suspect<'a> {
    pub(crate) search: &'a Search<'a>,
    declarations: &'a [Declared],
    language: &'static dyn Semantics,
    /// The dotted name of its module or its package.
    module: Option<String>,
    /// The other modules that have it under its name, by an import.
    importers: Vec<&'a WorkspacePath>,
    packages: Cow<'a, PackageGraph>,
    /// The packages whose code cannot come to hold it.
    unreached: BTreeSet<WorkspacePath>,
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
    /// There must be a declaration.
    pub(crate) fn new(search: &'a Search<'a>, declarations: &'a [Declared]) -> Self {
        let packages = if search.is_local() {
            Default::default()
        } else {
            search.world.snapshot.package_graph(Some(search.rules.family))
        };
        Self::among(search, declarations, Cow::Owned(packages))
    }

    /// The same with the packages of its language, which many suspects can share.
    pub(crate) fn among(
        search: &'a Search<'a>,
        declarations: &'a [Declared],
        packages: Cow<'a, PackageGraph>,
    ) -> Self {
        let (snapshot, language) = (&search.world.snapshot, search.rules.semantics);
        let module =
            language.module_name(snapshot, &declarations[0].path).filter(|it| it.contains('.'));
        let homes = Vec::from_iter(declarations.iter().map(|it| &it.path));
        let unreached =
            packages.out_of_reach(&homes, declarations.iter().any(|it| it.reach != Reach::Top));
        Self {
            search,
            declarations,
            language,
            module,
            importers: importers(search),
            packages,
            unreached,
        }
    }

    pub(crate) fn name(&self) -> &'a str {
        self.search.name
    }

    pub(crate) fn home(&self) -> &WorkspacePath {
        &self.declarations[0].path
    }

    pub(crate) fn is_member(&self) -> bool {
        self.has_reach(Reach::Member)
    }

    /// Whether it is a member that holds a value, or one that is private to its class.
    pub(crate) fn is_stored(&self) -> bool {
        let is_field = self.declarations.iter().any(|it| it.kind == crate::SymbolKind::Property);
        self.is_member() && (is_field || !self.language.is_inherited(self.name()))
    }

    pub(crate) fn has_reach(&self, reach: Reach) -> bool {
        self.declarations.iter().any(|it| it.reach == reach)
    }

    fn is_macro(&self) -> bool {
        self.declarations.iter().any(|it| it.kind == crate::SymbolKind::Macro)
    }

    fn is_shared(&self) -> bool {
        self.has_reach(Reach::Member) || self.has_reach(Reach::Top)
    }

    pub(super) fn is_local(&self) -> bool {
        self.search.is_local()
    }

    /// Whether the name is made of several words, so that nothing is likely to have it by chance.
    pub(crate) fn is_distinctive(&self) -> bool {
        let name = self.name().trim_matches('_');
        let has_a_hump = name
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        name.len() >= 8 && (name.contains('_') || has_a_hump)
    }

    pub(super) fn is_same_language(&self, path: &WorkspacePath) -> bool {
        LanguageInfo::of(path.name()).is_some_and(|it| it.family == self.search.rules.family)
    }

    /// Whether a file is in a package that cannot come to hold the symbol.
    pub(crate) fn is_out_of_reach(&self, path: &WorkspacePath) -> bool {
        self.packages.package_of(path).is_some_and(|it| self.unreached.contains(it))
    }

    /// Whether a bare name there could be the symbol.
    fn is_in_scope(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        self.declarations.iter().any(|declared| match declared.reach {
            Reach::Local(range) | Reach::Keyword(range) => {
                declared.path == *text.path && text.bytes(range).contains(&bytes.start)
            }
            Reach::Member | Reach::Top => true,
        })
    }

    pub(crate) fn verdict(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> Verdict {
        let is_code = self.is_same_language(text.path);
        let is_in_scope = self.is_in_scope(text, bytes);
        if self.is_named_in_full(text, bytes) && (is_code || !text.is_record()) {
            Verdict::Use
        } else if self.is_out_of_reach(text.path) {
            Verdict::Other
        } else if is_code && self.could_be_used(text, bytes) {
            Verdict::Doubt(text.doubt_at(bytes.start))
        } else if !is_code && self.is_shared() && self.language.is_run_by_page(text, bytes) {
            Verdict::Doubt(Doubt::Template)
        } else if !is_code && self.is_shared() && self.could_be_used_from_outside(text, bytes) {
            Verdict::Doubt(text.doubt_at(bytes.start))
        } else if is_in_scope && (!is_code || text.passage(bytes.start).0 != Passage::Inert) {
            Verdict::Prose
        } else {
            Verdict::Other
        }
    }

    /// As in `shop.cli:main` and `patch("shop.tax.rate")`.
    fn is_named_in_full(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let Some(qualifier) = text.around(bytes).0.strip_suffix(['.', ':']) else { return false };
        let is_written = |module: &str| {
            let before = qualifier.strip_suffix(module).filter(|_| module.contains('.'));
            before.is_some_and(|it| !it.ends_with(|c| is_word(c) || c == '.'))
        };
        let last = qualifier.rsplit('.').next().unwrap_or_default();
        let importers = self.importers.iter().filter(|it| has_name(it, last));
        let mut modules =
            importers.filter_map(|it| self.language.module_name(&self.search.world.snapshot, it));
        self.has_reach(Reach::Top)
            && (self.module.as_deref().is_some_and(is_written) || modules.any(|it| is_written(&it)))
    }

    fn could_be_used(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let is_in_scope = self.is_in_scope(text, bytes);
        match text.passage(bytes.start) {
            (Passage::Name, _) => is_in_scope && !self.language.is_inert(text, bytes),
            (Passage::Markup, _) => {
                is_in_scope
                    && LanguageInfo::of(text.path.name()).is_none_or(|it| !it.has_cells)
                    && !text.is_prose(bytes)
            }
            (Passage::String, whole) => {
                !text.is_record() && self.could_be_looked_up(text, bytes, whole.bytes())
            }
            (Passage::Comment, whole) => {
                self.is_shared() && self.language.is_in_example(text, bytes, whole.bytes().start)
            }
            // Where the parser had to recover, a name can be taken for anything. A macro can be
            // named like a keyword, which the parser takes it for.
            (Passage::Inert, _) => {
                let world = self.search.world;
                let has_a_gap = || world.find(text.path).is_some_and(|it| world.gap(it).is_some());
                let is_a_keyword =
                    is_among(self.search.rules.naming.keywords, self.name()) && self.is_macro();
                is_in_scope && !self.language.is_inert(text, bytes) && (is_a_keyword || has_a_gap())
            }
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
        let is_expected = Role::of(text.path) == Role::Test || before.ends_with("\\\"");
        let is_quoted = (whole == *bytes || is_expected)
            && before.ends_with(QUOTES)
            && after.starts_with(['"', '\'', '`', '\\']);
        let is_short = string.len() < 1000;
        let is_listed = is_short
            && string.contains(',')
            && string.split([',', ' ']).all(|it| it.chars().all(is_word));
        let is_qualified = is_short && !string.contains([' ', '/']) && self.is_qualified(before);
        let is_in_reach = self.is_in_scope(text, bytes);
        // A parameter is filled from `**{"name": 1}`, and from a test's list of parameters.
        if self.search.rules.naming.is_dynamic && !self.is_shared() {
            let is_passed = is_quoted && self.search.is_forwarded();
            return !self.is_local() && (is_passed || ((is_quoted || is_listed) && is_in_reach));
        }
        let found = InString {
            text,
            before,
            after,
            is_quoted,
            is_listed,
            is_qualified: is_qualified && self.is_shared(),
            is_in_template: before.ends_with('.') && text.is_in_tag(bytes.start),
            is_in_reach,
        };
        self.language.could_look_up(self, &found)
    }

    /// Whether a text ends in a dot after the name of a type, or of the symbol's module or package.
    fn is_qualified(&self, before: &str) -> bool {
        let Some(before) = before.strip_suffix(['.', ':', '$', '#']) else { return false };
        let word = &before[before.trim_end_matches(is_word).len()..];
        let homes = self.declarations.iter().map(|it| &it.path);
        (self.has_reach(Reach::Member) && word.starts_with(char::is_uppercase))
            || homes.chain(self.importers.iter().copied()).any(|it| has_name(it, word))
    }

    /// Whether a line is code that takes a name from the symbol's module, as a script's can be.
    fn is_imported_on_line(&self, (before, after): (&str, &str)) -> bool {
        let mut line = words(before).chain(words(after));
        self.has_reach(Reach::Top)
            && words(before).any(|it| matches!(it, "import" | "require"))
            && line.any(|word| self.declarations.iter().any(|it| has_name(&it.path, word)))
    }

    /// A file in another language of the graph reaches the symbol only by a qualified string. A
    /// style sheet never does. In data, one plain word is a word of that data.
    fn could_be_used_from_outside(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let (before, format) = (text.around(bytes).0, UnreadFormat::of(text.path.name()));
        let could_be = match (text.kind(), format) {
            // Any language can call C by its names.
            (Some(FileKind::Code), _) if self.search.rules.packages == Packages::Included => {
                let is_foreign = before.ends_with("fn ") || before.ends_with(['.', '"', '\'']);
                self.is_linked() && (self.is_distinctive() || is_foreign)
            }
            (Some(FileKind::Page | FileKind::Code), _) => false,
            // A build can define a macro, as in `-DFAST`.
            _ if self.search.rules.packages == Packages::Included
                && (self.is_imported(text.path) || (self.is_macro() && !text.is_markup())) =>
            {
                true
            }
            _ if text.is_markup() => self.could_be_in_template(text, bytes),
            (None, Some(format)) if format.is_of_the_web() => false,
            (None, Some(format)) if !format.has_only_paths() => {
                format.could_refer_to(self.home().name()) || self.is_distinctive()
            }
            _ => {
                self.is_qualified(before)
                    || self.is_distinctive()
                    || self.is_imported_on_line(text.around(bytes))
                    || (self.is_member() && before.ends_with('.') && text.is_in_tag(bytes.start))
                    || (self.is_member() && self.is_imported(text.path))
            }
        };
        could_be && !text.is_prose(bytes)
    }

    /// Whether it is at the top of a file, and no `static` keeps it there.
    pub(crate) fn is_linked(&self) -> bool {
        self.has_reach(Reach::Top)
            && self.search.members.iter().any(|&it| !self.search.declaration(it).is(Flag::Private))
    }

    fn could_be_in_template(&self, text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
        let (before, after) = text.around(bytes);
        let stem = |path: &WorkspacePath| path.as_str().rsplit_once('.').map(|it| it.0.to_owned());
        let is_its_own = self.declarations.iter().any(|it| stem(&it.path) == stem(text.path));
        let is_an_attribute = after.starts_with('=') && before.ends_with(' ');
        let is_hyphenated = before.ends_with('-') || after.starts_with('-');
        let is_run = after.starts_with('(') || before.contains("import");
        let is_in_script = UnreadFormat::of(text.path.name())
            .is_some_and(|it| it.could_refer_to(self.home().name()));
        !is_hyphenated
            && (self.is_distinctive()
                || self.is_qualified(before)
                || (is_run && is_in_script)
                || (self.is_member()
                    && (before.ends_with('.') || (is_its_own && !is_an_attribute)))
                || (self.is_member() && before.ends_with(['[', '(', '{']))
                || (before.trim_end().ends_with('|') && text.is_in_tag(bytes.start)))
    }

    /// Whether code in the symbol's language imports a file of data.
    fn is_imported(&self, file: &WorkspacePath) -> bool {
        (self.search.rules.merges_declarations || self.search.rules.packages == Packages::Included)
            && self.search.world.snapshot.referrers(file).any(|it| self.is_same_language(it))
    }

    /// The places that can make the name without spelling it.
    pub(crate) fn other_spellings(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        if !self.is_shared() || self.is_out_of_reach(text.path) {
            return Vec::new();
        }
        let mut found = self.property_spellings(text);
        if self.is_same_language(text.path) {
            found.extend(self.language.other_spellings(self, text));
        }
        found
    }

    /// Where a template or a string has the name of the property that an accessor stands for.
    fn property_spellings(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let is_code = self.is_same_language(text.path);
        let property = self.language.property_name(self.name());
        let Some(property) = property.filter(|_| self.is_member() && (is_code || text.is_markup()))
        else {
            return Vec::new();
        };
        let could_be = |bytes: &Bytes<usize>| {
            let (before, after) = text.around(bytes);
            let is_quoted = before.ends_with(QUOTES) && after.starts_with(QUOTES);
            (is_quoted || (!is_code && before.ends_with(['.', '{']))) && !text.is_prose(bytes)
        };
        aeromd_core::words::occurrences(text.text, &property).filter(could_be).collect()
    }

    /// The strings that start the name and are joined to more, as in `"visit_" + kind`.
    pub(crate) fn joined_names(&self, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let is_open = |found: &Bytes<usize>| {
            let after = &text.text[found.end..];
            text.text[..found.start].ends_with(QUOTES)
                && (after.starts_with(['{', '%', '$'])
                    || after.starts_with(QUOTES) && after[1..].trim_start().starts_with('+'))
        };
        let name = self.name();
        let starts = name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|it| it.len() > 2);
        starts.flat_map(|start| places(text.text, start)).filter(is_open).collect()
    }
}

/// Whether a word is the name of a file without its extension, or that of a folder near above it.
fn has_name(path: &WorkspacePath, word: &str) -> bool {
    path.relative().rsplit(['/', '.']).skip(1).take(3).any(|it| it == word)
}

/// The modules in which a name is the family's because they import it. A test replaces it there.
fn importers<'a>(search: &'a Search<'a>) -> Vec<&'a WorkspacePath> {
    let is_at_the_top = search.members.iter().any(|&it| search.reach(it) == Reach::Top);
    let may_be_imported = is_at_the_top && search.rules.naming.is_dynamic;
    let uses = search.bound.iter().filter(|it| may_be_imported && search.holds(it));
    let mut files = Vec::from_iter(uses.map(|it| it.file));
    files.dedup();
    files.retain(|&file| {
        let symbols = search.world.symbols(file, search.task);
        let own = symbols.name(search.name).map(|it| symbols.declared(ScopeId::TOP, it));
        own.into_iter().flatten().all(|&it| symbols[it].kind == Kind::Alias)
    });
    files.into_iter().map(|it| &search.world.file(it).path).collect()
}
