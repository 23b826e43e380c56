use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node};

use super::{complexity, repairs, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::{Builder, DeclId, Expr, FileSymbols, Flag, Kind};
use crate::syntax::{Comments, Region, Syntax};
use crate::{Dialect, OutlineError};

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
        repairs::blank_variance(source);
        repairs::blank_escaped_backticks(source);
        repairs::separate_signatures(source);
        Ok(match dialect {
            Dialect::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
            _ => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        })
    }

    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        let (declaration, owner) = (&file[id], file[file[id].scope].owner.map(|it| file[it].kind));
        let is_own_name =
            |holder: DeclId| file[holder].value.is_some_and(|it| file[it] == Expr::Declared(id));
        match declaration.kind {
            _ if declaration.is(Flag::Callable) => true,
            _ if declaration.ordinal.is_none() || declaration.parent.is_some_and(is_own_name) => {
                false
            }
            Kind::Extension | Kind::Variant => false,
            Kind::Field => owner == Some(Kind::Class) && !declaration.is(Flag::InBody),
            Kind::Function => owner != Some(Kind::Shape) || !declaration.is(Flag::Bodiless),
            _ => true,
        }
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
