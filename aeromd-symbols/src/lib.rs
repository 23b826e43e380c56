//! Which declaration each name in a repository means, with no compiler and no guess.
//!
//! A [`SymbolGraph`] binds names through scopes, imports and the types of receivers. Each answer
//! says how [certain](Certainty) it is, and lists what it could not tell. It parses only the files
//! that a question needs.
//!
//! ```
//! use aeromd_graph::Workspace;
//! use aeromd_symbols::SymbolGraph;
//!
//! let workspace = Workspace::from_files([
//!     ("cart.py", "class Cart:\n    def add(self): ...\n"),
//!     ("shop.py", "from cart import Cart\n\ndef buy(cart: Cart, other):\n    cart.add()\n    other.add()\n"),
//! ])?;
//! let found = SymbolGraph::new(&workspace.snapshot()).callers("Cart.add", 1, &Default::default())?;
//! assert_eq!(found.sites[0].within.as_deref(), Some("shop.py#buy"));
//! assert_eq!(found.unresolved[0].line.as_deref(), Some("other.add()"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
pub mod api;
mod bound;
#[doc(hidden)]
pub mod comparison;
pub mod dead;
#[doc(hidden)]
pub mod edits;
mod error;
mod graph;
mod infer;
mod languages;
mod missing;
mod pages;
mod query;
mod scip;
mod source;
mod text;
mod world;

pub use aeromd_parse::{SymbolKind, UseKind};
pub use answer::{Certainty, Description, Inventory, Sites, Symbol, SymbolId, UseSite};
pub use error::SymbolError;
pub use graph::{Subject, SymbolGraph, SymbolIndex};
