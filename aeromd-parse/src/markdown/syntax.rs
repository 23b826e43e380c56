use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Tree};

use super::outline;
use crate::facts::Collector;
use crate::outline::Declared;
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

pub(crate) struct Markdown;

impl Syntax for Markdown {
    fn scan(&self, region: &Region<'_>, limits: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, region.dialect, limits, found);
    }

    /// Only the block grammar: the inline one takes seconds on a page of asterisks.
    fn grammar(&self, _: Dialect, source: &mut Vec<u8>) -> Result<Language, OutlineError> {
        outline::prepare(source);
        grammar!("markdown", tree_sitter_md::LANGUAGE)
    }

    fn declarations(&self, tree: &Tree, text: &str) -> Vec<Declared> {
        outline::headings(tree, text)
    }

    fn comments(&self) -> Comments {
        Comments { blocks: &[("<!--", "-->")], line: None }
    }
}
