use aeromd_core::FrontmatterLimits;

use super::{LEXICON, complexity, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::preprocessor::{Branches, blank};
use crate::symbols::{Builder, Node};
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

pub(crate) struct CSharp;

impl Syntax for CSharp {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(
        &self,
        _: Dialect,
        source: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, OutlineError> {
        let hidden = Branches::read(str::from_utf8(source).unwrap_or_default(), &LEXICON).hidden();
        hidden.into_iter().for_each(|stretch| blank(source, stretch));
        grammar!("csharp", tree_sitter_c_sharp::LANGUAGE)
    }

    fn lower(&self, root: Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(
        &self,
        node: tree_sitter::Node<'_>,
        _: &[tree_sitter::Node<'_>],
        text: &'a str,
    ) -> Role<'a> {
        complexity::role(node, text)
    }
}
