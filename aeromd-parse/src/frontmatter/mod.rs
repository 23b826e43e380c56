//! The YAML block at the top of a file.

mod block;
mod guard;
mod yaml;

use aeromd_core::{FileKind, FrontmatterLimits};
pub(crate) use block::{between_fences, fenced_block};
pub(crate) use yaml::parse;

use crate::Dialect;

/// The keys and values of a frontmatter block, with aliases and merge keys applied.
pub type Metadata = serde_json::Map<String, serde_json::Value>;

/// Why a frontmatter block was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrontmatterError {
    /// It is not YAML, or holds a value that JSON cannot.
    #[error("frontmatter is invalid: {0}; correct it, or quote the value")]
    Invalid(String),
    /// It is a list or a single value.
    #[error("frontmatter is not a mapping; write it as `key: value` lines")]
    NotMapping,
    /// It nests too deeply, or an alias contains itself.
    #[error("frontmatter nests deeper than {0} levels, or an alias holds itself; flatten it")]
    TooDeep(usize),
    /// It expands to too many values.
    #[error("frontmatter expands to more than {0} values; move the data to a file of its own")]
    TooManyValues(usize),
    /// It expands to too many bytes.
    #[error("frontmatter expands to more than {0} bytes; move the data to a file of its own")]
    TooLarge(usize),
}

/// Reads a text's frontmatter, if it has any: a `---` block that opens a Markdown text, or opens
/// the leading comment of a text in any dialect.
///
/// ```
/// use aeromd_parse::{Dialect, metadata};
///
/// let text = "#!/usr/bin/env python\n# ---\n# owner: billing\n# ---\nimport os\n";
/// let found = metadata(text, Dialect::Python, Default::default())?;
/// assert_eq!(found.unwrap_or_default()["owner"], "billing");
/// # Ok::<(), aeromd_parse::FrontmatterError>(())
/// ```
///
/// # Errors
/// If the block is no YAML mapping, or is past a limit.
pub fn metadata(
    text: &str,
    dialect: Dialect,
    limits: FrontmatterLimits,
) -> Result<Option<Metadata>, FrontmatterError> {
    let is_page = dialect.language().info().kind == FileKind::Page;
    if let Some(block) = fenced_block(text).filter(|_| is_page) {
        return parse(&text[block.yaml], 1, limits).map(Some);
    }
    let wrapped = block::in_leading_comment(text, dialect);
    wrapped.map(|(yaml, lines_above)| parse(&yaml, lines_above, limits)).transpose()
}
