use aeromd_core::FrontmatterLimits;
use tree_sitter::Node;

use super::{complexity, symbols};
use crate::Dialect;
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::{Builder, DeclId, FileSymbols, Kind};
use crate::syntax::{Comments, Region, Syntax, grammar};

pub(crate) struct Go;

impl Syntax for Go {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(
        &self,
        _: Dialect,
        _: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, crate::OutlineError> {
        grammar!("go", tree_sitter_go::LANGUAGE)
    }

    /// Methods are listed where they stand, with nothing around them.
    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        file[id].ordinal.is_some() && file[id].kind != Kind::Extension
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, above, text)
    }
}
