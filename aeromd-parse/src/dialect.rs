use aeromd_core::Language;

use crate::data::Format;
use crate::syntax::Syntax;
use crate::{
    c, canvas, component, csharp, go, java, javascript, markdown, notebook, python, rst, rust, site,
};

/// A [`Language`], split further where the same characters mean different things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// GitHub's Markdown, with wiki-links and frontmatter.
    Markdown,
    /// Python 3.
    Python,
    /// A Python stub, where every import is type-only.
    PythonStub,
    /// JavaScript, with JSX.
    JavaScript,
    /// TypeScript, where `<T>x` is a type assertion.
    TypeScript,
    /// TypeScript with JSX.
    Tsx,
    /// A TypeScript declaration file, where every import is type-only.
    Declarations,
    /// Rust, of any edition.
    Rust,
    /// A Vue component, of which the scripts are read.
    Vue,
    /// A Svelte component, of which the scripts are read.
    Svelte,
    /// An Astro component, of which the fenced code and the scripts are read.
    Astro,
    /// A Jupyter notebook, of which the Markdown and Python cells are read.
    Notebook,
    /// Markdown with imports and JSX.
    Mdx,
    /// reStructuredText, with Sphinx's directives and roles.
    ReStructuredText,
    /// An Obsidian canvas, of which the cards and files are read.
    Canvas,
    /// A site's navigation, in YAML.
    Navigation,
    /// A site's navigation, in TOML.
    TomlNavigation,
    /// A site's navigation, in JSON.
    JsonNavigation,
    /// Go.
    Go,
    /// Java.
    Java,
    /// C#.
    CSharp,
    /// C.
    C,
    /// A `.h` file, whose text tells whether it is C or C++.
    Header,
    /// C++.
    Cpp,
}

/// A dialect, its language, the endings that pick it among that language's, and its reader.
type Row = (Dialect, Language, &'static [&'static str], &'static dyn Syntax);

/// The first row that fits a file decides.
static ROWS: &[Row] = &[
    (Dialect::Markdown, Language::Markdown, &[""], &markdown::Markdown),
    (Dialect::PythonStub, Language::Python, &[".pyi"], &python::Python),
    (Dialect::Python, Language::Python, &[""], &python::Python),
    (Dialect::JavaScript, Language::JavaScript, &[""], &javascript::JavaScript),
    (Dialect::Tsx, Language::TypeScript, &[".tsx"], &javascript::JavaScript),
    (
        Dialect::Declarations,
        Language::TypeScript,
        &[".d.ts", ".d.mts", ".d.cts"],
        &javascript::JavaScript,
    ),
    (Dialect::TypeScript, Language::TypeScript, &[""], &javascript::JavaScript),
    (Dialect::Rust, Language::Rust, &[""], &rust::Rust),
    (Dialect::Vue, Language::Vue, &[""], &component::Component),
    (Dialect::Svelte, Language::Svelte, &[""], &component::Component),
    (Dialect::Astro, Language::Astro, &[""], &component::Component),
    (Dialect::Notebook, Language::Notebook, &[""], &notebook::Notebook),
    (Dialect::Mdx, Language::Mdx, &[""], &markdown::Markdown),
    (Dialect::ReStructuredText, Language::ReStructuredText, &[""], &rst::ReStructuredText),
    (Dialect::Canvas, Language::Canvas, &[""], &canvas::Canvas),
    (Dialect::TomlNavigation, Language::Navigation, &[".toml"], &site::Navigation(Format::Toml)),
    (Dialect::JsonNavigation, Language::Navigation, &[".json"], &site::Navigation(Format::Json)),
    (Dialect::Navigation, Language::Navigation, &[""], &site::Navigation(Format::Yaml)),
    (Dialect::Go, Language::Go, &[""], &go::Go),
    (Dialect::Java, Language::Java, &[""], &java::Java),
    (Dialect::CSharp, Language::CSharp, &[""], &csharp::CSharp),
    (Dialect::Header, Language::C, &[".h"], &c::C),
    (Dialect::C, Language::C, &[""], &c::C),
    (Dialect::Cpp, Language::Cpp, &[""], &c::C),
];

impl Dialect {
    /// The dialect of a file, from its name or path.
    pub fn of(name: &str) -> Option<Self> {
        let language = Language::of(name)?;
        let fits = |row: &&Row| row.1 == language && row.2.iter().any(|it| name.ends_with(it));
        ROWS.iter().find(fits).map(|row| row.0)
    }

    /// The language that it is a form of.
    pub fn language(self) -> Language {
        self.row().1
    }

    /// Whether such a file only describes another, so that nothing in it runs.
    pub fn only_declares(self) -> bool {
        matches!(self, Self::PythonStub | Self::Declarations)
    }

    /// Whether this build has the grammar for its code. A page needs none to be scanned.
    pub fn has_grammar(self) -> bool {
        let host = match self {
            Self::Vue | Self::Svelte | Self::Astro => Self::TypeScript,
            Self::Notebook => Self::Python,
            other => other,
        };
        host.syntax().grammar(host, &mut Vec::new()).is_ok()
    }

    pub(crate) fn syntax(self) -> &'static dyn Syntax {
        self.row().3
    }

    fn row(self) -> &'static Row {
        ROWS.iter().find(|row| row.0 == self).unwrap_or(&ROWS[0])
    }
}

#[test]
fn every_language_has_a_reader() {
    for language in Language::ALL {
        let info = language.info();
        let named = info.extensions.iter().map(|(extension, _)| format!("a.{extension}"));
        for name in named.chain(info.file_names.iter().map(ToString::to_string)) {
            assert_eq!(Dialect::of(&name).map(Dialect::language), Some(*language), "{name}");
        }
    }
}
