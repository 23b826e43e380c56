use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node};

use super::{complexity, repairs, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::Builder;
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

/// JavaScript and TypeScript.
pub(crate) struct JavaScript;

impl Syntax for JavaScript {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, region.dialect, found);
        if found.flavor.is_navigation {
            crate::site::scan_script(&region.text, region.dialect, found);
        }
    }

    fn grammar(&self, dialect: Dialect, source: &mut Vec<u8>) -> Result<Language, OutlineError> {
        if dialect == Dialect::JavaScript {
            return grammar!("javascript", tree_sitter_javascript::LANGUAGE);
        }
        repairs::blank_variance(source);
        repairs::blank_type_of_star(source);
        repairs::blank_escaped_backticks(source);
        repairs::separate_signatures(source);
        match dialect {
            Dialect::Tsx => grammar!("typescript", tree_sitter_typescript::LANGUAGE_TSX),
            _ => grammar!("typescript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
        }
    }

    fn lower(&self, root: crate::symbols::Node<'_>, dialect: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, dialect, out);
    }

    fn imports(
        &self,
        node: crate::symbols::Node<'_>,
        top: &[aeromd_core::Span],
    ) -> Vec<crate::Import> {
        super::statements::imports(node, top)
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, above, text)
    }
}
