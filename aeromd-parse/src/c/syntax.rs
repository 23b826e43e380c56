use aeromd_core::FrontmatterLimits;

use super::masks::Masks;
use super::{complexity, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::{Builder, DeclId, FileSymbols, Kind, Node};
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

/// C and C++.
pub(crate) struct C;

impl Syntax for C {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(
        &self,
        dialect: Dialect,
        source: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, OutlineError> {
        let masks = Masks::new(str::from_utf8(source).unwrap_or_default(), dialect);
        let is_cpp = masks.is_cpp;
        masks.into_patch()(source);
        if is_cpp {
            return grammar!("c", tree_sitter_cpp::LANGUAGE);
        }
        grammar!("c", tree_sitter_c::LANGUAGE)
    }

    fn lower(&self, root: Node<'_>, dialect: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, dialect, out);
    }

    /// A method that is defined outside its class is listed where it stands.
    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        file[id].ordinal.is_some() && file[id].kind != Kind::Extension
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
