//! What kind of file a name stands for.

mod table;
mod unread;

use std::fmt;

use serde::{Deserialize, Serialize};
pub use table::{FileKind, LanguageInfo};
pub use unread::{UnreadFormat, is_attachment, is_binary_format};

/// A language whose files are graph nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// `.md` and `.markdown`, in any letter case.
    Markdown,
    /// `.py` and `.pyi`.
    Python,
    /// `.js`, `.jsx`, `.mjs` and `.cjs`.
    JavaScript,
    /// `.ts`, `.tsx`, `.mts` and `.cts`.
    TypeScript,
    /// `.rs`.
    Rust,
    /// `.vue`.
    Vue,
    /// `.svelte`.
    Svelte,
    /// `.astro`.
    Astro,
    /// A Jupyter notebook, `.ipynb`.
    Notebook,
    /// `.mdx`.
    Mdx,
    /// `.rst`.
    ReStructuredText,
    /// An Obsidian canvas, `.canvas`.
    Canvas,
    /// A file that lists a site's pages, such as `mkdocs.yml`.
    Navigation,
    /// `.go`.
    Go,
    /// `.java`.
    Java,
    /// `.cs`.
    CSharp,
    /// `.c` and `.h`.
    C,
    /// `.cc`, `.cpp`, `.cxx`, `.hh`, `.hpp`, `.hxx`, `.inl`, `.ipp` and `.tpp`.
    Cpp,
    /// Any other file, such as a template or a picture. It is a node only of the whole graph.
    Other,
}

impl Language {
    /// Every language, in the order that summaries list them.
    pub const ALL: &[Self] = &{
        let mut all = [Self::Markdown; table::ROWS.len()];
        let mut row = 0;
        while row < all.len() {
            all[row] = table::ROWS[row].language;
            assert!(all[row] as usize == row, "the rows are in the order of the variants");
            row += 1;
        }
        all
    };

    /// The language of a file, from its name or path.
    pub fn of(name: &str) -> Option<Self> {
        LanguageInfo::of(name).map(|info| info.language)
    }

    /// Its row in the table of languages.
    pub fn info(self) -> &'static LanguageInfo {
        &table::ROWS[self as usize]
    }

    /// The lower-case name that JSON uses.
    pub fn as_str(self) -> &'static str {
        self.info().name
    }

    /// The languages that can import one another, this one included.
    pub fn relatives(self) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |it| it.info().family == self.info().family)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

fn extension(name: &str) -> Option<&str> {
    Some(&name[name.bytes().rposition(|byte| byte == b'.')? + 1..])
}
