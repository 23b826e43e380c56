//! Reads what a configuration says, with the place of each value, and without running it.
//!
//! ```
//! use aeromd_parse::data::Format;
//!
//! let text = "nav: [index.md, 'setup.md'] # toc: no key";
//! let settings = Format::Yaml.read(text).into_result()?;
//! let page = &settings.get("nav").items()[1];
//! assert_eq!((page.text(), &text[page.span.bytes()]), (Some("setup.md"), "setup.md"));
//! # Ok::<(), aeromd_parse::data::DataError>(())
//! ```

mod ini;
mod json;
mod literal;
mod script;
mod toml;
mod yaml;

use std::ops::Range;

use aeromd_core::Span;
pub use json::from_json;
pub use literal::{Literal, Value};
pub use script::literals;

const DEEPEST: usize = 64;
/// A name or an alias stands for its value each time that it is used, so a short text can say a
/// great deal.
const MOST_VALUES: usize = 100_000;

/// A format for settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Sections of keys. Each value is a list of its lines.
    Ini,
    /// JSON, which can have comments and trailing commas.
    Json,
    /// TOML.
    Toml,
    /// YAML. Several documents are a list, and a value with a tag is [computed](Value::Computed).
    Yaml,
}

/// What could be read of a text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Data {
    /// The values. After an error, they are those that the parser still found.
    pub value: Literal,
    /// The first error.
    pub error: Option<DataError>,
}

/// Why a text is not valid in its format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct DataError {
    /// What the parser says.
    pub message: String,
    /// The byte at which it stopped.
    pub offset: usize,
}

impl Format {
    /// The format of a file, from its name.
    pub fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "cfg" | "ini" => Some(Self::Ini),
            "json" | "jsonc" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// Reads a text in this format.
    pub fn read(self, text: &str) -> Data {
        match self {
            Self::Ini => ini::read(text),
            Self::Json => json::read(text),
            Self::Toml => toml::read(text),
            Self::Yaml => yaml::read(text),
        }
    }
}

impl Data {
    /// The values of a valid text.
    ///
    /// # Errors
    /// If the text has an error.
    pub fn into_result(self) -> Result<Literal, DataError> {
        self.error.map_or(Ok(self.value), Err)
    }
}

impl DataError {
    fn new(message: impl std::fmt::Display, offset: usize) -> Self {
        Self { message: message.to_string().trim().chars().take(300).collect(), offset }
    }
}

/// A string as it is `written`, without its quotes.
fn inside_quotes(text: &str, written: Range<usize>) -> Span {
    let source = text.get(written.clone()).unwrap_or_default();
    let encloses = |quote: &&str| source.strip_prefix(quote).is_some_and(|it| it.ends_with(quote));
    let width = ["\"\"\"", "'''", "\"", "'"].into_iter().find(encloses).map_or(0, str::len);
    (written.start + width..written.end - width).into()
}
