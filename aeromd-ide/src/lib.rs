//! What a cursor asks of a workspace: where a link leads, what it would show and how to finish one.
//! A [`LanguageProvider`] adds what only a type checker or a language server knows.
//!
//! ```
//! use aeromd_core::Position;
//! use aeromd_graph::Workspace;
//! use aeromd_ide::{Place, complete};
//!
//! let workspace = Workspace::from_files([("home.md", "[[setup#Li]]"), ("setup.md", "# Linux")])?;
//! let cursor = Place::new(&workspace.snapshot(), "home.md", Position::new(0, 10))?;
//! assert_eq!(complete(&cursor, 20)?.items[0].text, "Linux");
//! # Ok::<(), aeromd_ide::IdeError>(())
//! ```

mod columns;
mod completion;
mod error;
mod hover;
#[cfg(feature = "lsp")]
mod lsp;
mod place;
#[doc(hidden)]
pub mod protocol;
mod provider;
#[cfg(feature = "python")]
mod python;

pub use aeromd_core::PositionEncoding;
pub use columns::Columns;
pub use completion::{Completion, CompletionKind, Completions, complete};
pub use error::IdeError;
pub use hover::{Hover, hover, hover_on_symbol};
#[cfg(feature = "lsp")]
pub use lsp::LanguageServer;
pub use place::{Place, reference_at};
pub use provider::{Diagnostic, Diagnostics, LanguageProvider, Located, Providers, Refactor};
#[cfg(feature = "python")]
pub use python::BundledPython;

/// The providers that are built in.
pub fn bundled_providers() -> Providers {
    Providers::from([
        #[cfg(feature = "python")]
        (aeromd_core::Language::Python, std::sync::Arc::new(BundledPython::default()) as _),
    ])
}
