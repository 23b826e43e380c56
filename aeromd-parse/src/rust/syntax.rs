use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node};

use super::{complexity, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::{Builder, DeclId, FileSymbols, Flag, Kind};
use crate::syntax::{Comments, Region, Syntax};
use crate::{Dialect, OutlineError};

pub(crate) struct Rust;

impl Syntax for Rust {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(&self, _: Dialect, _: &mut Vec<u8>) -> Result<Language, OutlineError> {
        Ok(tree_sitter_rust::LANGUAGE.into())
    }

    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        match file[id].kind {
            Kind::Field | Kind::Variant => false,
            Kind::Variable => !file[id].is(Flag::Shadows),
            _ => file[id].ordinal.is_some(),
        }
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, _: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, text)
    }
}
