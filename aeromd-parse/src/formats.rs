//! Whether a file of data is still well formed after an edit.

use quick_xml::events::Event;
use serde::de::IgnoredAny;

use crate::{Dialect, data};

#[derive(Clone, Copy)]
enum Format {
    Json,
    Settings(data::Format),
    Xml,
    Frontmatter(Dialect),
}

/// Why the `new` text of the file at `path` is no valid JSON, TOML, YAML or XML, or has invalid
/// frontmatter, if its `old` text was valid. A file that is new has no old text.
///
/// ```
/// use aeromd_parse::new_format_error;
///
/// assert!(new_format_error("a.json", Some("[1]"), "[1").is_some());
/// assert!(new_format_error("a.json", Some("[{{ template }}"), "[1").is_none());
/// ```
pub fn new_format_error(path: &str, old: Option<&str>, new: &str) -> Option<String> {
    let held = |format: &Format| old.is_none_or(|text| format.parse(text).is_ok());
    let format = Format::candidates(path).into_iter().find(held)?;
    format.parse(new).err().map(|cause| format!("valid {}: {cause}", format.name()))
}

impl Format {
    /// The formats that a file can be in, the strictest first.
    fn candidates(path: &str) -> Vec<Self> {
        let takes_comments = ["tsconfig", "jsconfig", ".vscode/", "devcontainer"];
        match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "json" if takes_comments.iter().any(|it| path.contains(it)) => {
                vec![Self::Settings(data::Format::Json)]
            }
            "json" | "ipynb" | "canvas" | "webmanifest" => {
                vec![Self::Json, Self::Settings(data::Format::Json)]
            }
            "jsonc" | "code-workspace" => vec![Self::Settings(data::Format::Json)],
            "toml" => vec![Self::Settings(data::Format::Toml)],
            "yaml" | "yml" => vec![Self::Settings(data::Format::Yaml)],
            "xml" | "svg" => vec![Self::Xml],
            "md" | "markdown" => vec![Self::Frontmatter(Dialect::Markdown)],
            "mdx" => vec![Self::Frontmatter(Dialect::Mdx)],
            _ => Vec::new(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Json | Self::Settings(data::Format::Json) => "JSON",
            Self::Settings(data::Format::Ini) => "INI",
            Self::Settings(data::Format::Toml) => "TOML",
            Self::Settings(data::Format::Yaml) => "YAML",
            Self::Xml => "XML",
            Self::Frontmatter(_) => "in its frontmatter",
        }
    }

    fn parse(self, text: &str) -> Result<(), Box<dyn std::error::Error>> {
        match self {
            Self::Json => _ = serde_json::from_str::<IgnoredAny>(text)?,
            Self::Settings(format) => _ = format.read(text).into_result()?,
            Self::Xml => parse_xml(text)?,
            Self::Frontmatter(dialect) => {
                let facts = crate::scan(text, dialect, Default::default());
                facts.frontmatter_error().map_or(Ok(()), |error| Err(error.to_string()))?;
            }
        }
        Ok(())
    }
}

fn parse_xml(text: &str) -> Result<(), Box<dyn std::error::Error>> {
    let (mut reader, mut open) = (quick_xml::Reader::from_str(text), 0_usize);
    loop {
        match reader.read_event()? {
            Event::Start(_) => open += 1,
            Event::End(_) => open = open.saturating_sub(1),
            Event::Eof if open > 0 => return Err("an element is not closed".into()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
