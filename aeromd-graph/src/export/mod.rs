//! Writes a [`Graph`](crate::Graph) for other tools. Any file name stays text in each format.

mod dot;
mod mermaid;
pub mod sarif;

pub use mermaid::{Mermaid, MermaidStyle};
