//! What each language adds to the one algorithm: a row of rules, its [`Semantics`], and a prelude.
//!
//! A prelude declares, in the language itself, the parts of its standard library that hand a value
//! on, such as lists and promises. A use of anything in it is external.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod python;
mod rust;
mod semantics;

use std::sync::OnceLock;

use aeromd_core::{Language, SyntaxLimits, Task};
use aeromd_parse::symbols::FileSymbols;
use aeromd_parse::{Dialect, Notation};
pub(crate) use semantics::{Semantics, Visibility};

/// One row for each family of languages that import one another.
pub(crate) static ALL: &[&Rules] = &[
    &python::RULES,
    &javascript::RULES,
    &rust::RULES,
    &go::RULES,
    &java::RULES,
    &csharp::RULES,
    &c::RULES,
];

pub(crate) struct Rules {
    pub(crate) family: Language,
    pub(crate) semantics: &'static dyn Semantics,
    prelude: Prelude,
    /// Further names that need no import, between spaces. Where there are namespaces they are
    /// patterns.
    pub(crate) globals: &'static str,
    /// The packages whose names are looked for in the prelude.
    libraries: &'static [&'static str],
    /// How its imports spell a module.
    pub(crate) notation: Notation,
    /// The spelling of a module inside another, where that is a member of it with no declaration.
    pub(crate) submodule: Option<fn(&str, &str) -> String>,
    /// Whether a path can start with a package that no import names.
    pub(crate) names_packages: bool,
    /// The languages in which a call can have any number of arguments.
    pub(crate) lenient: &'static [Language],
    /// Whether types and values have names of their own.
    pub(crate) has_spaces: bool,
    /// Whether declarations of one name in one scope are parts of one thing.
    pub(crate) merges_declarations: bool,
    /// Whether a variable keeps the type that it starts with.
    pub(crate) keeps_types: bool,
    /// Whether a base from outside the workspace can hide the members of a later base.
    pub(crate) bases_can_hide: bool,
    pub(crate) packages: Packages,
    /// Whether a bare name can mean a member of a class around it.
    pub(crate) members_are_in_scope: bool,
    /// Whether one call can give the several arguments of another.
    pub(crate) spreads_results: bool,
    /// The languages of the family whose declarations can have their types in a stub.
    pub(crate) untyped: &'static [Language],
    /// The languages of the family in whose templates a bare name can mean a member.
    pub(crate) templates: &'static [Language],
    /// How the name of a stub ends, which a type checker reads in place of the module beside it.
    pub(crate) stub_endings: &'static [&'static str],
    pub(crate) extensions: Extensions,
    /// The prelude's type of every value.
    pub(crate) root: &'static str,
    /// The prelude's type whose members a tuple has.
    pub(crate) list: &'static str,
    /// The member that takes an element.
    pub(crate) element: &'static str,
    pub(crate) constructor: Option<&'static str>,
    /// The method that makes an instance callable.
    pub(crate) call: Option<&'static str>,
    /// The associated type whose members a type has besides its own.
    pub(crate) dereferenced: Option<&'static str>,
    /// The words that can stand before the name in a line that declares an export, and those of
    /// them of which the line must start with one.
    pub(crate) declaring_words: (&'static [&'static str], &'static [&'static str]),
    pub(crate) naming: Naming,
    pub(crate) loading: Loading,
}

/// How code comes to run, which a search for dead code must know.
pub(crate) struct Loading {
    /// What the text of a program has.
    pub(crate) program_signs: &'static [&'static str],
    /// The functions that run with no call once their file is loaded, between spaces.
    pub(crate) started: &'static str,
    /// The calls that only make a value, between spaces. `*` is all, where values are constants.
    pub(crate) pure_calls: &'static str,
    /// What a text has that loads modules by computed names.
    pub(crate) loader_signs: &'static [&'static str],
    /// What a text has that reaches members or top-level names by computed names.
    pub(crate) reflection_signs: &'static [&'static str],
    /// What a text has that asks a class, wherever that is declared, for its heirs.
    pub(crate) heir_signs: &'static [&'static str],
    /// What stands above a declaration that something outside needs, or that is kept on purpose.
    pub(crate) keep_marks: &'static [&'static str],
    /// What stands above a test that is among other code.
    pub(crate) test_marks: &'static [&'static str],
    /// Whether frameworks find what has their attribute in files that nothing imports.
    pub(crate) is_scanned: bool,
}

/// What a rename must know of a language. Each list is of words between spaces.
pub(crate) struct Naming {
    pub(crate) keywords: &'static str,
    /// The marks that an identifier can have besides letters and digits.
    pub(crate) marks: &'static str,
    /// The functions that the language or its tools call by their names.
    pub(crate) entries: &'static str,
    /// The same among members.
    pub(crate) special_members: &'static str,
    /// Members that well-known bases from outside have.
    pub(crate) hooks: &'static str,
    /// Well-known bases from outside, each with patterns of all the members that an heir overrides.
    pub(crate) known_bases: &'static [(&'static str, &'static str)],
    /// How the names start by which a test runner finds what to run.
    pub(crate) test_prefixes: &'static str,
    /// The decorators, annotations and attributes that make nothing of a name.
    pub(crate) inert_attributes: &'static str,
    /// The ending of a name that a use can leave off.
    pub(crate) implied_ending: Option<&'static str>,
    /// Whether a call can name its arguments.
    pub(crate) names_arguments: bool,
    /// Whether a module is a value, and a string can name a member.
    pub(crate) is_dynamic: bool,
}

pub(crate) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// Whether the files of a package share their top-level names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packages {
    /// They do not: each file is a module.
    None,
    /// They do, and another package is reached through the name that its import gives it.
    Flat,
    /// They do, and packages hold packages, so any can be named in full.
    Nested,
    /// Any file of a project can add to any namespace, and types of one name differ in how many
    /// type parameters they have.
    Namespaces,
    /// There are namespaces too, and a file sees what the files that it includes declare.
    Included,
}

impl Packages {
    /// Whether one symbol can be declared in several files.
    pub(crate) fn has_namespaces(self) -> bool {
        matches!(self, Self::Namespaces | Self::Included)
    }

    /// Whether types are loaded one by one, so that a file is needed only for what it declares.
    pub(crate) fn loads_types_alone(self) -> bool {
        matches!(self, Self::Nested | Self::Namespaces)
    }
}

/// Where members can be added to a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extensions {
    /// In the scope that declares it.
    Beside,
    /// In the files of its folder.
    InPackage,
    Anywhere,
}

struct Prelude {
    text: &'static str,
    dialect: Dialect,
    parsed: OnceLock<FileSymbols>,
}

impl Prelude {
    const fn new(text: &'static str, dialect: Dialect) -> Self {
        Self { text, dialect, parsed: OnceLock::new() }
    }
}

impl Rules {
    pub(crate) fn of(language: Language) -> Option<&'static Self> {
        ALL.iter().copied().find(|rules| rules.family == language.info().family)
    }

    pub(crate) fn prelude(&self) -> &FileSymbols {
        let Prelude { text, dialect, parsed } = &self.prelude;
        let read = || FileSymbols::read(text, *dialect, SyntaxLimits::default(), &Task::default());
        parsed.get_or_init(|| read().unwrap_or_else(|_| FileSymbols::unknown()))
    }

    /// The name of a class's constructors.
    pub(crate) fn constructor_of<'a>(&self, class: &'a str) -> Option<&'a str> {
        self.constructor.or(self.semantics.overloads_by_type().then_some(class))
    }

    pub(crate) fn is_library(&self, module: &str) -> bool {
        module
            .split(['.', ':', '/'])
            .next()
            .is_some_and(|package| self.libraries.contains(&package))
    }
}

#[test]
fn every_prelude_parses() {
    for rules in ALL {
        assert_eq!(rules.prelude().recovered_at, None, "{}", rules.family);
        assert!(rules.prelude().name(rules.root).and(rules.prelude().name(rules.list)).is_some());
    }
}
