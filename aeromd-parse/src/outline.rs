//! The headings and declarations of a text, from its tree-sitter syntax tree.

use aeromd_core::{Interrupted, LineIndex, Order, Range, Span, SyntaxLimits, Task};
use serde::{Deserialize, Serialize};

use crate::Dialect;
use crate::symbols::FileSymbols;
use crate::syntax::Region;

/// Deeper symbols are listed beside their parents, so that hosts can recurse safely.
const DEEPEST: usize = 32;

/// The symbols of one text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The symbols in the order of the text, so each comes after the one that holds it.
    pub symbols: Vec<Symbol>,
    /// Where the parser first had to recover from an error. Symbols near it may be missing.
    pub recovered_at: Option<Range>,
}

/// A heading or a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, or a heading's text without markup.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The whole declaration, with its decorators or `export`. For a heading, the heading alone.
    pub range: Range,
    /// The name.
    pub selection_range: Range,
    /// For a heading, all up to the next heading of its level or above.
    pub section_range: Option<Range>,
    /// The place in [`Outline::symbols`] of the symbol that holds this one.
    pub parent: Option<usize>,
}

impl From<Vec<Symbol>> for Outline {
    /// The outline that another engine found. A parent that does not come first is ignored.
    fn from(mut symbols: Vec<Symbol>) -> Self {
        let mut depths = Vec::with_capacity(symbols.len());
        for symbol in &mut symbols {
            symbol
                .parent
                .take_if(|&mut parent| depths.get(parent).is_none_or(|&depth| depth >= DEEPEST));
            depths.push(symbol.parent.map_or(0, |parent| depths[parent] + 1));
        }
        Self { symbols, recovered_at: None }
    }
}

impl Symbol {
    /// A declaration that another engine found.
    pub fn new(
        name: String,
        kind: SymbolKind,
        range: Range,
        selection_range: Range,
        parent: Option<usize>,
    ) -> Self {
        Self { name, kind, range, selection_range, section_range: None, parent }
    }
}

/// What a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SymbolKind {
    /// A Markdown heading.
    Heading,
    /// A class.
    Class,
    /// A function, or a variable whose value is one.
    Function,
    /// A function in a class, an interface, an object, a trait or an `impl`.
    Method,
    /// A field.
    Property,
    /// A variable or a constant.
    Variable,
    /// A TypeScript interface.
    Interface,
    /// A type alias.
    Type,
    /// An enum.
    Enum,
    /// A TypeScript namespace or ambient module, or a Rust module.
    Namespace,
    /// A Rust struct or union.
    Struct,
    /// A Rust trait.
    Trait,
    /// A Rust `impl` block, named after its type.
    Impl,
    /// A Rust `macro_rules!`.
    Macro,
    /// A variant of an enum.
    Variant,
}

impl SymbolKind {
    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Heading => "heading",
            Self::Class => "class",
            Self::Function => "function",
            Self::Method => "method",
            Self::Property => "property",
            Self::Variable => "variable",
            Self::Interface => "interface",
            Self::Type => "type",
            Self::Enum => "enum",
            Self::Namespace => "namespace",
            Self::Struct => "struct",
            Self::Trait => "trait",
            Self::Impl => "impl",
            Self::Macro => "macro",
            Self::Variant => "variant",
        }
    }
}

/// Why a text has no outline. The caller knows the path, so messages leave it out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// The text is too long.
    #[error("is larger than {0} bytes, the limit for an outline; read or search it by lines")]
    TooLarge(usize),
    /// Its tree is too large.
    #[error("has more than {0} syntax nodes, the limit for an outline; read or search it by lines")]
    TooManyNodes(usize),
    /// It nests more deeply than its grammar can follow.
    #[error(
        "has more than {0} levels of indentation, the limit for an outline; read or search it by lines"
    )]
    TooDeep(usize),
    /// The grammar is not in this build, or does not fit the linked tree-sitter.
    #[error(
        "has no grammar in this build; turn on its language's Cargo feature, with a tree-sitter that matches"
    )]
    Grammar,
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl OutlineError {
    /// Whether the call was cancelled or timed out.
    pub fn interrupted(&self) -> Option<Interrupted> {
        if let Self::Interrupted(cause) = self { Some(*cause) } else { None }
    }
}

/// A symbol as a language's module finds it, in bytes.
pub(crate) struct Declared {
    pub(crate) name: String,
    pub(crate) kind: SymbolKind,
    pub(crate) span: Span,
    pub(crate) name_span: Span,
    pub(crate) section: Option<Span>,
}

/// Builds a text's syntax tree and reads its outline. Broken source still has one.
///
/// ```
/// use aeromd_parse::{Dialect, outline};
///
/// let text = "class Cart:\n    def add(self): ...\n";
/// let found = outline(text, Dialect::Python, Default::default(), &Default::default())?;
/// assert_eq!((&*found.symbols[1].name, found.symbols[1].parent), ("add", Some(0)));
/// # Ok::<(), aeromd_parse::OutlineError>(())
/// ```
///
/// # Errors
/// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
/// stopped.
pub fn outline(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Outline, OutlineError> {
    if text.len() > limits.bytes {
        return Err(OutlineError::TooLarge(limits.bytes));
    }
    let (lines, mut declared, mut recovered_at) = (LineIndex::new(text), Vec::new(), None);
    let (code, prose): (Vec<_>, Vec<_>) =
        dialect.syntax().regions(text, dialect).into_iter().partition(Region::is_code);
    if let Some(syntax) = code.first().map(|region| region.dialect.syntax()) {
        let file = FileSymbols::read(text, dialect, limits, task)?;
        declared.extend(
            file.declarations().filter(|&(id, _)| syntax.is_in_outline(&file, id)).map(
                |(id, declaration)| Declared {
                    name: file[declaration.name].to_string(),
                    kind: file.symbol_kind(id),
                    span: declaration.span,
                    name_span: lines.span(declaration.name_range).unwrap_or(declaration.span),
                    section: None,
                },
            ),
        );
        recovered_at = file.recovered_at;
    }
    for region in prose {
        let (found, error) = region.dialect.syntax().symbols(&region, limits, task)?;
        recovered_at = recovered_at.or(error.map(|span| lines.range(region.in_file(span))));
        declared.extend(found.into_iter().map(|inner| Declared {
            span: region.in_file(inner.span),
            name_span: region.in_file(inner.name_span),
            section: inner.section.map(|section| region.in_file(section)),
            ..inner
        }));
    }
    declared.order_by_key(|it| (it.span.start, it.name_span.start));
    Ok(Outline { symbols: nest(declared, &lines), recovered_at })
}

fn nest(declared: Vec<Declared>, lines: &LineIndex<'_>) -> Vec<Symbol> {
    let mut symbols: Vec<Symbol> = Vec::with_capacity(declared.len());
    let mut open: Vec<(usize, u32)> = Vec::new();
    for Declared { name, kind, span, name_span, section } in declared {
        while open.pop_if(|(_, end)| *end <= name_span.start).is_some() {}
        let parent = open[..open.len().min(DEEPEST)].last().map(|&(place, _)| place);
        open.push((symbols.len(), section.unwrap_or(span).end));
        symbols.push(Symbol {
            name,
            kind,
            range: lines.range(span),
            selection_range: lines.range(name_span),
            section_range: section.map(|section| lines.range(section)),
            parent,
        });
    }
    symbols
}
