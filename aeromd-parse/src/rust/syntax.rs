use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node};

use super::{complexity, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::Builder;
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

pub(crate) struct Rust;

impl Syntax for Rust {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(&self, _: Dialect, source: &mut Vec<u8>) -> Result<Language, OutlineError> {
        disguise_primitive_macros(source);
        grammar!("rust", tree_sitter_rust::LANGUAGE)
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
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

    fn role<'a>(&self, node: Node<'_>, _: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, text)
    }
}

/// The grammar takes `str` for a type wherever it stands, and so fails on the macro `str![…]`.
/// Names are read from the text, so the grammar can be shown another first letter.
fn disguise_primitive_macros(source: &mut [u8]) {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    for bang in 0..source.len() {
        if source[bang] != b'!' || !matches!(source.get(bang + 1), Some(b'(' | b'[' | b'{')) {
            continue;
        }
        let start = bang - source[..bang].iter().rev().take_while(|it| is_in_name(it)).count();
        let is_escape = start > 0 && source[start - 1] == b'\\';
        if !is_escape && matches!(&source[start..bang], b"str" | b"char" | b"bool") {
            source[start] = b'_';
        }
    }
}
