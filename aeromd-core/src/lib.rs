//! The vocabulary that the AeroMD crates share, and the traits that a host fills in.
//!
//! Nothing here knows a link from an import. This crate names files ([`WorkspacePath`]), reads
//! them through a host's [`Files`], finds them ([`DiscoveryRules`]), and describes places in them
//! ([`LineIndex`]) and what an answer covered ([`Coverage`]).
//!
//! ```
//! use aeromd_core::{LineIndex, Position, SourceText};
//!
//! let source = SourceText::decode(b"\xEF\xBB\xBF# Caf\xC3\xA9\r\nmenu")?;
//! let lines = LineIndex::new(source.as_str());
//! assert_eq!(lines.position(7), Position::new(0, 6));
//! # Ok::<(), aeromd_core::ReadError>(())
//! ```

mod approval;
mod budgets;
mod clock;
mod coverage;
#[doc(hidden)]
pub mod discovery;
mod files;
pub mod git;
pub mod http;
mod json;
mod language;
mod order;
mod path;
mod position;
mod provider;
mod saved;
mod scope;
mod sources;
mod store;
#[doc(hidden)]
pub mod stored;
mod task;
mod text;
mod threads;
pub mod words;
mod writer;

pub use approval::{Action, Approval, ApprovalRequest};
pub use budgets::{Budgets, Cap, FrontmatterLimits, ResponseLimits, SyntaxLimits};
pub use clock::Clock;
#[cfg(feature = "disk")]
pub use clock::SystemClock;
pub use coverage::{Analysis, Coverage, Discovery, Found, SkipReason, Skipped, Unread};
pub use discovery::DiscoveryRules;
#[cfg(feature = "disk")]
pub use files::DiskFiles;
pub use files::{Content, EntryKind, Files, FolderEntry, MemoryFiles, OuterIgnoreFile, Stamp};
pub use git::Git;
#[cfg(feature = "git")]
pub use git::GitCommand;
#[doc(hidden)]
pub use json::write_json_line;
pub use language::{
    FileKind, Language, LanguageInfo, UnreadFormat, is_attachment, is_binary_format,
};
#[doc(hidden)]
pub use order::Order;
pub use path::{PathError, WorkspacePath};
pub use position::{LineIndex, LineRange, Position, Range, Span};
pub use provider::ProviderError;
pub use saved::{SavedError, SavedFile};
pub use scope::{GlobError, Scope};
pub use sources::{BufferEdit, OverlayError, PositionEncoding, Root, Sources};
#[cfg(feature = "disk")]
pub use store::DiskStore;
pub use store::{MemoryStore, Store};
pub use task::{CancelToken, Interrupted, Progress, Task};
pub use text::{ContentVersion, ReadError, SourceText};
pub use threads::Threads;
#[cfg(feature = "disk")]
pub use writer::DiskWriter;
pub use writer::Writer;
