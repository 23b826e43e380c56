//! What a user shares of their editor with an agent.
//!
//! The host reports every tab to an [`EditorAccess`]. An agent sees the chosen folder and the
//! documents that the user has granted one by one, and nothing else. Only the host can enable or
//! grant; no tool can.
//!
//! ```
//! use aeromd::editor::{DocumentState, EditorAccess};
//!
//! let editor = EditorAccess::default();
//! editor.open_tab("file:///repo/a.md", DocumentState::new("markdown", 1));
//! assert!(editor.read().is_none());
//!
//! // Take a request when the prompt opens, and approve it when the user agrees.
//! editor.approve(editor.request_folder("file:///repo"));
//! let request = editor.request_document("file:///repo/a.md");
//! editor.close_tab("file:///repo/a.md");
//! editor.open_tab("file:///repo/a.md", DocumentState::new("markdown", 1));
//! assert!(!editor.approve(request), "the answer came after the document was closed");
//! ```

mod access;
mod shared;

pub use access::{EditorAccess, LogEntry, Operation, Request};
pub use shared::{DocumentState, SharedContext, SharedDocument, TextSelection};
