//! Search over a live workspace: exact matches of text, metadata and symbols, and files ranked by
//! their words or their meaning.
//!
//! ```
//! use aeromd_core::Task;
//! use aeromd_graph::Workspace;
//! use aeromd_search::{Query, Searcher, TextQuery, search_text};
//!
//! let snapshot = Workspace::from_files([
//!     ("shop/cart.py", "class Cart:\n    def add_item(self, item): ...\n"),
//!     ("docs/refunds.md", "# Refunds\nMoney goes back within a week.\n"),
//! ])?
//! .snapshot();
//! let task = Task::default();
//!
//! // Keep the searcher: its index follows whichever snapshot it is asked about.
//! let searcher = Searcher::default();
//! let ranking = searcher.search(&snapshot, &Query::new("adding items"), &task)?;
//! assert_eq!(ranking.hits[0].id, "shop/cart.py");
//!
//! // Exact searches need no index.
//! let found = search_text(&snapshot, &TextQuery::new("within a week"), &task)?;
//! assert_eq!((found.matches[0].path.as_str(), found.matches[0].line), ("docs/refunds.md", 2));
//! # Ok::<(), aeromd_search::SearchError>(())
//! ```

mod error;
mod excerpt;
mod labels;
mod metadata;
mod nearest;
mod overview;
mod pack;
mod passages;
mod query;
mod ranking;
mod relevance;
mod searcher;
mod semantic;
mod symbols;
mod text;
mod unread;

pub use error::SearchError;
pub use excerpt::one_line;
pub use metadata::{MetadataMatch, MetadataQuery, search_metadata};
pub use nearest::nearest_paths;
pub use overview::{CentralSymbol, Overview, Part, overview};
pub use pack::{Excerpt, Pack, PackQuery};
pub use query::{Mode, Query, UnknownMode};
pub use ranking::{Hit, Passage, Ranking};
pub use searcher::{SearchProvider, Searcher};
pub use semantic::{Embedder, Semantic, SemanticCoverage, Unembedded};
#[cfg(feature = "semantic")]
pub use semantic::{LocalModel, LocalModelError, PinnedModel};
pub use symbols::{ParsedFile, SymbolMatch, SymbolMatches, SymbolQuery, find_symbols};
pub use text::{TextMatch, TextMatches, TextQuery, search_text};

/// How budgets are counted.
const BYTES_IN_A_TOKEN: usize = 4;
