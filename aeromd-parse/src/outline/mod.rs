//! The headings and declarations of a text, from its tree-sitter syntax tree.

pub(crate) mod javascript;
mod markdown;
mod python;
pub(crate) mod rust;
pub(crate) mod tree;

use aeromd_core::{Interrupted, LineIndex, Range, Span, SyntaxLimits, Task};
use serde::{Deserialize, Serialize};

use crate::Dialect;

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
    /// A field of a JavaScript or TypeScript class.
    Property,
    /// A JavaScript or TypeScript variable at the top of a module, or a Rust constant or static.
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
    /// The grammar does not fit the linked tree-sitter.
    #[error("has a grammar that tree-sitter cannot load; build with matching versions of both")]
    Grammar,
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// A symbol as a language's module finds it, in bytes.
struct Declared {
    name: String,
    kind: SymbolKind,
    span: Span,
    name_span: Span,
    section: Option<Span>,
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
pub fn outline(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Outline, OutlineError> {
    let tree = tree::parse(text, dialect, limits, task)?;
    let declared = match dialect {
        Dialect::Markdown => markdown::headings(&tree, text),
        Dialect::Python | Dialect::PythonStub => {
            tree::find_all(&tree, |node, above| python::declaration(node, above, text))
        }
        Dialect::Rust => rust::declarations(&tree, text),
        _ => tree::find_all(&tree, |node, above| javascript::declaration(node, above, text)),
    };
    let lines = LineIndex::new(text);
    let recovered_at = tree::first_error(&tree).map(|span| lines.range(span));
    Ok(Outline { symbols: nest(declared, &lines), recovered_at })
}

fn nest(declared: Vec<Declared>, lines: &LineIndex<'_>) -> Vec<Symbol> {
    let mut symbols: Vec<Symbol> = Vec::with_capacity(declared.len());
    let mut open: Vec<(usize, u32)> = Vec::new();
    for Declared { name, mut kind, span, name_span, section } in declared {
        while open.pop_if(|(_, end)| *end <= name_span.start).is_some() {}
        let holder = open.last().map(|&(place, _)| symbols[place].kind);
        if kind == SymbolKind::Function && holder == Some(SymbolKind::Class) {
            kind = SymbolKind::Method;
        }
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
