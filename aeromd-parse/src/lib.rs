//! One text in, facts out: the references, anchors, frontmatter and outlines of documents and
//! code. This crate never opens a file and resolves nothing.
//!
//! ```
//! use aeromd_parse::{Dialect, ReferenceKind, scan};
//!
//! let facts = scan("# Home\nSee [[setup#Linux|how to]].", Dialect::Markdown, Default::default());
//! let link = &facts.references()[0];
//! assert_eq!((link.kind(), link.target()), (ReferenceKind::Wiki, "setup#Linux"));
//! assert_eq!(facts.anchors().all()[0].id(), "home");
//! ```

mod anchor;
mod binding;
mod bytes;
mod c;
mod canvas;
mod complexity;
mod component;
mod csharp;
pub mod data;
mod dialect;
mod facts;
mod formats;
mod frontmatter;
mod go;
mod ignore;
mod imports;
mod java;
mod javascript;
mod json;
mod markdown;
mod marks;
mod notebook;
mod outline;
pub mod paths;
mod preprocessor;
mod python;
mod readable;
mod reference;
mod rst;
mod rust;
pub mod site;
pub mod symbols;
mod syntax;
mod tokens;
mod tree;
mod urls;
mod walk;

use aeromd_core::FrontmatterLimits;
pub use anchor::{Anchor, AnchorKind, Anchors, slug};
pub use binding::Binding;
pub use complexity::{Function, functions};
pub use dialect::Dialect;
use facts::Collector;
pub use facts::{Facts, SyntaxIssue, Tag};
pub use formats::new_format_error;
pub use frontmatter::{FrontmatterError, Metadata, metadata};
pub use ignore::Ignore;
pub use imports::{Import, imports};
pub use markdown::comment::github_comment;
pub use markdown::escape::{escape_for_github, escape_markdown, escape_mermaid};
pub use markdown::plain_text;
pub use marks::word_runs;
pub use outline::{Outline, OutlineError, Symbol, SymbolKind, outline};
pub use python::PythonSyntax;
pub use readable::{body_start, fenced, readable};
pub use reference::{ImportedName, Notation, Reference, ReferenceKind};
pub use site::Generator;
pub use symbols::UseKind;
pub use urls::address_starts;

/// Reads the references and anchors of a text, in time proportional to its length.
///
/// It builds no syntax tree and cannot fail: what is half-typed is noted in the facts and hides
/// nothing else. The text must not start with a byte-order mark.
pub fn scan(text: &str, dialect: Dialect, limits: FrontmatterLimits) -> Facts {
    collect(text, dialect, limits, Collector::default()).finish(text)
}

/// The names that a text's imports take, in the order of the text. [`scan`] leaves them out, since
/// a graph of files has no use for them.
///
/// ```
/// use aeromd_parse::{Dialect, bindings};
///
/// let found = bindings("export { add as plus } from './sum'", Dialect::TypeScript);
/// assert_eq!((found[0].name(), found[0].local()), ("add", "plus"));
/// ```
pub fn bindings(text: &str, dialect: Dialect) -> Vec<Binding> {
    let found = Collector { bindings: Some(Vec::new()), ..Collector::default() };
    collect(text, dialect, FrontmatterLimits::default(), found).bindings.unwrap_or_default()
}

fn collect(
    text: &str,
    dialect: Dialect,
    limits: FrontmatterLimits,
    mut found: Collector,
) -> Collector {
    for region in dialect.syntax().regions(text, dialect) {
        found.scan(&region, limits);
        found.ignores.extend(ignore::scan(&region));
    }
    if dialect.only_declares() {
        for reference in found.references.iter_mut().filter(|it| it.kind.loads_code()) {
            reference.kind = ReferenceKind::TypeImport;
        }
    }
    found
}
