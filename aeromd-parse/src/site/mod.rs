//! What a site generator or a notes app changes in how a text is read.

mod navigation;
mod slugs;

use std::fmt;

use aeromd_core::FrontmatterLimits;
pub(crate) use navigation::{Navigation, scan_hero, scan_script};
use serde::{Deserialize, Serialize};
pub use slugs::Slugs;

use crate::facts::Collector;
use crate::{Dialect, Facts};

/// A program that publishes a folder of pages, or keeps one as notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Generator {
    /// `mkdocs.yml`, and Zensical.
    MkDocs,
    /// `docusaurus.config.js`.
    Docusaurus,
    /// `.vitepress`.
    VitePress,
    /// An `astro.config.mjs` that names it.
    Starlight,
    /// `book.toml`.
    MdBook,
    /// `conf.py`, with or without Markdown.
    Sphinx,
    /// `hugo.toml`.
    Hugo,
    /// `_config.yml`.
    Jekyll,
    /// `.obsidian`.
    Obsidian,
    /// A web framework, such as Nuxt, Next.js or Astro, whose routes only its build knows.
    Framework,
    /// An `index.html` that sets `$docsify`.
    Docsify,
    /// `docs.json` or `mint.json`.
    Mintlify,
    /// `.gitbook.yaml` or `.gitbook`.
    GitBook,
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MdBook => f.pad("mdBook"),
            Self::Docsify => f.pad("docsify"),
            Self::Framework => f.pad("a web framework"),
            other => f.pad(&format!("{other:?}")),
        }
    }
}

/// How the site around a file reads it. The default is how GitHub does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flavor {
    /// Whose syntax holds.
    pub generator: Option<Generator>,
    /// How a heading gets its id.
    pub slugs: Slugs,
    /// What stands between the words of an id, if that is no hyphen.
    pub word_separator: Option<char>,
    /// Whether text in single backticks can name a page.
    pub has_default_role: bool,
    /// Whether the file lists the site's pages.
    pub is_navigation: bool,
    /// Whether `--8<--` includes a file.
    pub has_snippets: bool,
    /// Whether `{! !}` and `{* *}` do.
    pub has_brace_includes: bool,
    /// Whether `{% include-markdown %}` and `{% include %}` do.
    pub has_tag_includes: bool,
    /// Whether the terms of a definition list get ids.
    pub has_term_ids: bool,
    /// Whether code of its own can turn `<!-- name:argument -->`, or `{{ name }}` on a line by
    /// itself, into anything.
    pub has_hooks: bool,
    /// Whether a web address in prose counts as a link. The graph has no use for those.
    pub has_bare_urls: bool,
}

impl Flavor {
    pub(crate) fn is(self, generator: Generator) -> bool {
        self.generator == Some(generator)
    }

    /// [`scan`](crate::scan) in this flavor.
    pub fn scan(self, text: &str, dialect: Dialect, limits: FrontmatterLimits) -> Facts {
        let found = Collector { flavor: self, ..Collector::default() };
        crate::collect(text, dialect, limits, found).finish(text)
    }
}
