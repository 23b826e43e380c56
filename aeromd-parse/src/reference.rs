use std::fmt;

use aeromd_core::{LineIndex, Range, Span};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// What a reference does. An edge lists the kinds of the references behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReferenceKind {
    /// An inline, reference-style or HTML link.
    Link,
    /// `[[name]]`.
    Wiki,
    /// `![[name]]`, an image, or an HTML `src`.
    Embed,
    /// A quoted wiki-link in frontmatter.
    Frontmatter,
    /// A path in a code span or in plain text.
    Mention,
    /// An `import` statement, a Rust `use` or qualified path, or an `#include`, or a name from another file of a package.
    Import,
    /// An import that exists only for a type checker.
    TypeImport,
    /// `export ... from`, or `pub use`.
    ReExport,
    /// `require("...")`.
    Require,
    /// `import("...")`.
    DynamicImport,
    /// An import in a JSDoc comment.
    Jsdoc,
    /// Rust's `mod name;`, or what ties a Go file to other parts of its package.
    Module,
    /// A file whose text a page takes in.
    Include,
    /// An entry in a site's navigation.
    Nav,
    /// `new URL("...", import.meta.url)`, or `//go:embed`.
    Resource,
    /// `vi.mock("...")` and `jest.mock("...")`.
    Mock,
    /// A path or a dotted name in a template, a style sheet, a manifest, a script or a string.
    Path,
}

impl ReferenceKind {
    /// Every kind, in order.
    pub const ALL: &[Self] = &[
        Self::Link,
        Self::Wiki,
        Self::Embed,
        Self::Frontmatter,
        Self::Mention,
        Self::Import,
        Self::TypeImport,
        Self::ReExport,
        Self::Require,
        Self::DynamicImport,
        Self::Jsdoc,
        Self::Module,
        Self::Include,
        Self::Nav,
        Self::Resource,
        Self::Mock,
        Self::Path,
    ];

    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Wiki => "wiki",
            Self::Embed => "embed",
            Self::Frontmatter => "frontmatter",
            Self::Mention => "mention",
            Self::Import => "import",
            Self::TypeImport => "type-import",
            Self::ReExport => "re-export",
            Self::Require => "require",
            Self::DynamicImport => "dynamic-import",
            Self::Jsdoc => "jsdoc",
            Self::Module => "module",
            Self::Include => "include",
            Self::Nav => "nav",
            Self::Resource => "resource",
            Self::Mock => "mock",
            Self::Path => "path",
        }
    }

    /// Whether it takes names from a module, if only types.
    pub fn is_import(self) -> bool {
        self.loads_code() || self == Self::TypeImport
    }

    /// Whether it loads its target when the program runs.
    pub fn loads_code(self) -> bool {
        matches!(self, Self::Import | Self::ReExport | Self::Require | Self::DynamicImport)
    }
}

impl fmt::Display for ReferenceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// How a reference's target is written, which decides the rules that resolve it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// A URL, perhaps relative, percent-encoded, or with a query and a fragment.
    Url,
    /// A wiki name, perhaps with `#heading` or `#^block`.
    WikiName,
    /// The URL that a link definition gives for a wiki name.
    WikiDefinition,
    /// Text that is a path only if such a file exists.
    BarePath,
    /// A dotted Python module name, with leading dots if it is relative.
    PythonModule,
    /// A JavaScript module specifier.
    Specifier,
    /// A Rust path, spelled from the file's own module and with the names of its `use`s expanded.
    RustPath,
    /// The name in a Rust `mod name;`.
    RustModule,
    /// The file that a `path` attribute gives a Rust module.
    RustFile,
    /// The name of a Rust module whose `path` is conditional, so that its usual file need not exist.
    RustFallback,
    /// A path from a script's own folder, with or without `./`.
    ScriptPath,
    /// A pattern that names several modules. Its [names](Reference::names) are patterns to leave out.
    ScriptGlob,
    /// The label of a reference-style link that has no definition.
    UndefinedLabel,
    /// A path from the file's own folder or, after a `/`, from its site's content.
    FilePath,
    /// A path from the folders that a site takes its includes from.
    Snippet,
    /// A URL from a site's base.
    Route,
    /// A generator's own name for a page, or a pattern of such names.
    PageName,
    /// A label that any page of the site can declare.
    Label,
    /// The text at which an include starts or ends, as `path#text`.
    Marker,
    /// A Go file's own package. Its [names](Reference::names) are those that the file declares.
    GoPackage,
    /// A Go import path. Its name, if it has one, is its alias.
    GoImport,
    /// A name that a Go file does not declare, with the name after its dot if there is one.
    GoName,
    /// A type that a Go file declares, to which other files can give methods.
    GoType,
    /// A type to which a Go file gives methods.
    GoReceiver,
    /// A pattern of `//go:embed`.
    GoEmbed,
    /// A Java file's own package. Its [names](Reference::names) are the types at the file's top.
    JavaPackage,
    /// What a Java file imports, which can end in `.*`.
    JavaImport,
    /// A name in Java code that can be a type, with its package if that is written.
    JavaName,
    /// A namespace in a C# file. Its [names](Reference::names) are the types and the extension
    /// methods that the file gives to it.
    CSharpNamespace,
    /// What a `using` directive names. Its name, if it has one, is its alias or `static`.
    CSharpUsing,
    /// The same for all the files of a project.
    CSharpGlobalUsing,
    /// A dotted name in C# code that can start with a type or, after a dot, an extension method.
    CSharpName,
    /// The path between the quotes of an `#include`.
    QuotedHeader,
    /// The path between its angle brackets.
    BracketedHeader,
}

/// What surrounds a reference, where that changes its meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Manner {
    pub(crate) is_deferred: bool,
    pub(crate) is_guarded: bool,
    pub(crate) is_excerpt: bool,
    pub(crate) is_html: bool,
}

/// One place where a text points at something else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub(crate) kind: ReferenceKind,
    pub(crate) notation: Notation,
    pub(crate) manner: Manner,
    target: SmolStr,
    pub(crate) span: Span,
    target_span: Span,
    range: Range,
    names: Box<[ImportedName]>,
}

impl Notation {
    pub(crate) fn declares_a_package(self) -> bool {
        matches!(self, Self::GoPackage | Self::JavaPackage)
    }

    /// Whether a target with no `./` is a path from its file's folder all the same.
    pub fn is_plain_path(self) -> bool {
        use Notation::{FilePath, RustFile, ScriptPath, Url, WikiDefinition};
        matches!(self, Url | WikiDefinition | FilePath | ScriptPath | RustFile)
    }
}

impl Reference {
    pub(crate) fn new(
        kind: ReferenceKind,
        notation: Notation,
        target: impl Into<SmolStr>,
        span: impl Into<Span>,
        target_span: impl Into<Span>,
    ) -> Self {
        let (target, span, target_span) = (target.into(), span.into(), target_span.into());
        let (manner, range, names) = Default::default();
        Self { kind, notation, manner, target, span, target_span, range, names }
    }

    /// One whose target is just the text at `written`.
    pub(crate) fn written(
        kind: ReferenceKind,
        notation: Notation,
        text: &str,
        written: std::ops::Range<usize>,
    ) -> Self {
        Self::new(kind, notation, &text[written.clone()], written.clone(), written)
    }

    pub(crate) fn importing(self, names: Vec<ImportedName>) -> Self {
        Self { names: names.into(), ..self }
    }

    pub(crate) fn end(&self) -> u32 {
        self.names.iter().map(|name| name.span().end).fold(self.span.end, u32::max)
    }

    /// Moves it from a region's text to its file's.
    pub(crate) fn place(&mut self, in_file: impl Fn(Span) -> Span) {
        (self.span, self.target_span) = (in_file(self.span), in_file(self.target_span));
        self.names.iter_mut().for_each(|name| name.offset = in_file(name.span()).start);
    }

    pub(crate) fn locate(&mut self, lines: &LineIndex<'_>) {
        self.range = lines.range(self.span);
        for name in &mut self.names {
            name.position = lines.position(name.offset);
        }
    }

    /// The same reference with another target, to ask where that would lead.
    #[must_use]
    pub fn respelled(&self, target: &str) -> Self {
        Self { target: target.into(), ..self.clone() }
    }

    /// The same reference to its module alone.
    #[must_use]
    pub fn without_names(self) -> Self {
        self.importing(Vec::new())
    }

    /// What it does.
    pub fn kind(&self) -> ReferenceKind {
        self.kind
    }

    /// Whether it loads its target while its own file is being loaded, and not later or never.
    pub fn loads_at_start(&self) -> bool {
        self.kind.loads_code()
            && self.kind != ReferenceKind::DynamicImport
            && !self.manner.is_deferred
    }

    /// Whether the code is ready for its target to be absent.
    pub fn is_guarded(&self) -> bool {
        self.manner.is_guarded
    }

    /// Whether it takes in all of its target as part of the page, and not a part or a listing.
    pub fn includes_whole(&self) -> bool {
        self.kind == ReferenceKind::Include && !self.manner.is_excerpt
    }

    /// Whether it is an attribute of an HTML tag, which some generators leave as it is.
    pub fn is_html(&self) -> bool {
        self.manner.is_html
    }

    /// How its target is written.
    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// The target, with Markdown and HTML escapes undone and without a wiki-link's alias.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The whole link, the quoted specifier or the module name, in bytes.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The same stretch as [`span`](Self::span), in editor positions.
    pub fn range(&self) -> Range {
        self.range
    }

    /// The bytes that spell the target. For a reference-style link they are in its definition.
    pub fn target_span(&self) -> Span {
        self.target_span
    }

    /// The names of a Python `from` import, each of which may be a module of its own. For a Rust
    /// `mod`, the inline modules around it and then its own name.
    pub fn names(&self) -> &[ImportedName] {
        &self.names
    }
}

/// One of a reference's [`names`](Reference::names), without its `as` alias.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedName {
    text: SmolStr,
    offset: u32,
    position: aeromd_core::Position,
}

impl ImportedName {
    pub(crate) fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), offset: span.start, position: Default::default() }
    }

    /// The name, or `*`.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where it stands, in bytes.
    pub fn span(&self) -> Span {
        (self.offset as usize..self.offset as usize + self.text.len()).into()
    }

    /// Where it stands, in editor positions.
    pub fn range(&self) -> Range {
        let mut end = self.position;
        end.character += self.text.encode_utf16().count() as u32;
        Range { start: self.position, end }
    }
}
