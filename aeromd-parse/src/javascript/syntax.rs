use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node, Tree};

use super::{complexity, outline, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::outline::Declared;
use crate::symbols::Builder;
use crate::syntax::{Comments, Region, Syntax};
use crate::{Dialect, OutlineError, tree};

/// JavaScript and TypeScript.
pub(crate) struct JavaScript;

impl Syntax for JavaScript {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, region.dialect, found);
    }

    fn grammar(&self, dialect: Dialect, source: &mut Vec<u8>) -> Result<Language, OutlineError> {
        if dialect == Dialect::JavaScript {
            return Ok(tree_sitter_javascript::LANGUAGE.into());
        }
        outline::blank_variance(source);
        Ok(match dialect {
            Dialect::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
            _ => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        })
    }

    fn declarations(&self, tree: &Tree, text: &str) -> Vec<Declared> {
        tree::find_all(tree, |node, above| outline::declaration(node, above, text))
    }

    fn lower(&self, root: crate::symbols::Node<'_>, dialect: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, dialect, out);
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, above, text)
    }
}
