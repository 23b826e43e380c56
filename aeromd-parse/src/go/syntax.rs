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
        source: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, crate::OutlineError> {
        disguise_new_of_a_value(source);
        grammar!("go", tree_sitter_go::LANGUAGE)
    }

    /// Methods are listed where they stand, with nothing around them.
    fn is_in_outline(&self, file: &FileSymbols, id: DeclId) -> bool {
        file[id].ordinal.is_some() && file[id].kind != Kind::Extension
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    /// Only the imported package knows its name, so an import with no alias has no local one.
    fn imports(
        &self,
        node: crate::symbols::Node<'_>,
        top: &[aeromd_core::Span],
    ) -> Vec<crate::Import> {
        let list = node.child("import_spec_list").unwrap_or(node);
        let import = |entry: crate::symbols::Node<'_>| crate::Import {
            module: entry.field("path").map_or("", |it| it.text().trim_matches(['"', '`'])).into(),
            local: entry.field("name").map_or("", |it| it.text()).into(),
            ..crate::Import::within(node, entry, top)
        };
        list.children()
            .filter(|it| node.kind() == "import_declaration" && it.kind() == "import_spec")
            .map(import)
            .collect()
    }

    fn comments(&self) -> Comments {
        Comments::AS_IN_C
    }

    fn role<'a>(&self, node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, above, text)
    }
}

/// Since Go 1.26 `new` takes a value too. The grammar wants a type there, but not after another name.
fn disguise_new_of_a_value(source: &mut [u8]) {
    const TYPES: &[&[u8]] = &[b"[", b"*", b"map[", b"chan ", b"struct", b"func(", b"interface"];
    for start in Vec::from_iter(memchr::memmem::find_iter(source, b"new(")) {
        let argument = &source[start + b"new(".len()..];
        let is_of_a_name = |byte: &u8| {
            byte.is_ascii_alphanumeric() || b"_.[]*, ".contains(byte) || !byte.is_ascii()
        };
        let end = argument.iter().find(|it| !is_of_a_name(it));
        let is_a_name =
            end == Some(&b')') && argument.first().is_some_and(|it| !it.is_ascii_digit());
        let is_a_word = start > 0 && crate::bytes::is_name_byte(source[start - 1]);
        if !is_a_name && !is_a_word && !TYPES.iter().any(|it| argument.starts_with(it)) {
            source[start] = b'N';
        }
    }
}
