//! One parsed Python file.

use aeromd_core::{LineIndex, Range, WorkspacePath};
use ruff_db::files::File;
use ruff_db::parsed::{ParsedModuleRef, parsed_module};
use ruff_db::source::{SourceText, source_text};
use ruff_python_ast::AnyNodeRef;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_text_size::{Ranged, TextRange};
use ty_python_semantic::{Db, SemanticModel};

use super::db::Database;

pub(super) struct Module<'db> {
    pub(super) id: WorkspacePath,
    pub(super) model: SemanticModel<'db>,
    pub(super) parsed: ParsedModuleRef,
    pub(super) text: SourceText,
}

impl<'db> Module<'db> {
    pub(super) fn new(db: &'db Database, id: &WorkspacePath, file: File) -> Self {
        let model = SemanticModel::new(db, db.program_file(file));
        let parsed = parsed_module(db, model.python_file()).load(db);
        Self { id: id.clone(), model, parsed, text: source_text(db, file) }
    }

    /// Calls `visit` with each node and those above it, outermost first.
    pub(super) fn walk<'a>(&'a self, visit: impl FnMut(AnyNodeRef<'a>, &[AnyNodeRef<'a>])) {
        Walk { above: Vec::new(), visit }.visit_body(self.parsed.suite());
    }

    pub(super) fn range(&self, range: TextRange) -> Range {
        range_in(&LineIndex::new(&self.text), range)
    }
}

pub(super) fn range_in(lines: &LineIndex<'_>, range: impl Ranged) -> Range {
    lines.range(std::ops::Range::<usize>::from(range.range()).into())
}

pub(super) struct Walk<'a, F> {
    pub(super) above: Vec<AnyNodeRef<'a>>,
    pub(super) visit: F,
}

impl<'a, F: FnMut(AnyNodeRef<'a>, &[AnyNodeRef<'a>])> SourceOrderVisitor<'a> for Walk<'a, F> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        (self.visit)(node, &self.above);
        self.above.push(node);
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.above.pop();
    }
}
