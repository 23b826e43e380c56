use aeromd_core::FrontmatterLimits;
use tree_sitter::Node;

use super::{complexity, symbols};
use crate::Dialect;
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::{Builder, DeclId, FileSymbols, Kind};
use crate::syntax::{Comments, Region, Syntax, grammar};

pub(crate) struct Java;

impl Syntax for Java {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(
        &self,
        _: Dialect,
        _: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, crate::OutlineError> {
        grammar!("java", tree_sitter_java::LANGUAGE)
    }

    /// A record's component is listed once, though it is a field and a method.
    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        let it = &file[id];
        let mut fields =
            file.declared(it.scope, it.name).iter().rev().take(2).map(|&other| &file[other]);
        let is_accessor = it.kind == Kind::Function
            && fields.any(|other| other.kind == Kind::Field && other.span == it.span);
        it.ordinal.is_some() && !is_accessor
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    fn imports(
        &self,
        node: crate::symbols::Node<'_>,
        top: &[aeromd_core::Span],
    ) -> Vec<crate::Import> {
        let Some(path) = node.first().filter(|_| node.kind() == "import_declaration") else {
            return Vec::new();
        };
        let (module, name) = match node.has("asterisk") {
            true => (path.text(), "*"),
            false => path.text().rsplit_once('.').unwrap_or(("", path.text())),
        };
        let (module, local) = (module.into(), name.replace('*', ""));
        vec![crate::Import {
            module,
            name: name.into(),
            local,
            ..crate::Import::within(node, path, top)
        }]
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, _: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, text)
    }
}
