//! The seam between this crate and each language.

mod region;

use aeromd_core::{FrontmatterLimits, Span, SyntaxLimits, Task};
pub(crate) use region::Region;
use tree_sitter::{Node, Tree};

use crate::complexity::Role;
use crate::facts::Collector;
use crate::outline::Declared;
use crate::symbols::{self, Builder};
use crate::{Dialect, OutlineError, tree};

/// How one language is read. A format that only holds other languages has just its `regions`.
pub(crate) trait Syntax: Sync {
    /// The stretches of a file that are each in one language, in order.
    fn regions<'a>(&self, text: &'a str, dialect: Dialect) -> Vec<Region<'a>> {
        vec![Region::slice(dialect, text, 0..text.len())]
    }

    /// Finds a region's references and anchors, in linear time and with no syntax tree.
    fn scan(&self, _region: &Region<'_>, _limits: FrontmatterLimits, _found: &mut Collector) {}

    /// The headings of a region that is no code, and where its parser first met an error.
    fn symbols(
        &self,
        region: &Region<'_>,
        limits: SyntaxLimits,
        task: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        let tree = tree::parse(&region.text, region.dialect, limits, task)?;
        Ok((self.declarations(&tree, &region.text), tree::first_error(&tree)))
    }

    /// The grammar for a source. It can blank what the grammar misreads, keeping every offset, and
    /// must refuse what would make the grammar's scanner abort.
    fn grammar(
        &self,
        _dialect: Dialect,
        _source: &mut Vec<u8>,
    ) -> Result<tree_sitter::Language, OutlineError> {
        Err(OutlineError::Grammar)
    }

    /// The headings in a tree.
    fn declarations(&self, _tree: &Tree, _text: &str) -> Vec<Declared> {
        Vec::new()
    }

    /// Writes the declarations, scopes and uses of a tree.
    fn lower(&self, _root: symbols::Node<'_>, _dialect: Dialect, _out: &mut Builder<'_>) {}

    /// Writes the uses in what surrounds the regions, once those have been lowered.
    fn lower_markup(&self, _text: &str, _dialect: Dialect, _out: &mut Builder<'_>) {}

    /// The names that a node imports, if it is such a statement. `top` are the statements of its file.
    fn imports(&self, _node: symbols::Node<'_>, _top: &[Span]) -> Vec<crate::Import> {
        Vec::new()
    }

    /// Whether an outline lists a declaration.
    fn is_in_outline(&self, file: &symbols::FileSymbols, id: symbols::DeclId) -> bool {
        file[id].ordinal.is_some() || file[id].is(symbols::Flag::Callable)
    }

    /// What a node with these ancestors means for complexity.
    fn role<'a>(&self, _node: Node<'_>, _above: &[Node<'_>], _text: &'a str) -> Role<'a> {
        Role::Decisions(0)
    }

    /// How its comments are written, one of which can hold frontmatter.
    fn comments(&self) -> Comments {
        Comments { blocks: &[], line: None }
    }
}

pub(crate) struct Comments {
    /// What opens and closes each kind.
    pub(crate) blocks: &'static [(&'static str, &'static str)],
    pub(crate) line: Option<&'static str>,
}

impl Comments {
    pub(crate) const AS_IN_C: Self = Self { blocks: &[("/*", "*/")], line: Some("//") };
}

/// A grammar, if its Cargo feature is on.
macro_rules! grammar {
    ($feature:literal, $language:expr) => {
        cfg_select! {
            feature = $feature => Ok($language.into()),
            _ => Err(crate::OutlineError::Grammar),
        }
    };
}
pub(crate) use grammar;
