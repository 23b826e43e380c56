mod attributes;
mod declarations;
mod hazards;
mod moves;
mod paths;
mod traits;
mod tree;
mod visibility;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_symbols::edits::{Access, Declared};
use tree::{Declaration, module_folder};

use super::{Move, Refactoring, Style, beside};
use crate::EditError;
use crate::moves::{Mover, Repairs};

pub(super) struct Rust;

impl Refactoring for Rust {
    fn family(&self) -> Language {
        Language::Rust
    }

    fn relocating(&self) -> Option<&'static dyn super::Relocating> {
        Some(&Self)
    }

    fn is_needed_unnamed(
        &self,
        rewriter: &crate::rewriter::Rewriter,
        import: &aeromd_parse::Import,
    ) -> bool {
        traits::may_be_called(rewriter, import, |it| !rewriter.is_cut(it))
    }

    fn statements(&self, imports: &[aeromd_parse::Import], _: &str) -> String {
        declarations::statements(imports)
    }

    fn header_length(&self, text: &str) -> usize {
        declarations::header_length(text)
    }

    /// A module's file and the folder of its children stay together.
    fn companions(
        &self,
        snapshot: &Snapshot,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> Vec<Move> {
        let is_module = |file: &WorkspacePath| Declaration::of(snapshot, file).is_some();
        let holds_code = |folder: &WorkspacePath| {
            snapshot
                .files()
                .iter()
                .any(|it| it.below(folder).is_some() && it.name().ends_with(".rs"))
        };
        let children = beside((from, to), ".rs", "").filter(|(folder, _)| {
            to.name() != "mod.rs"
                && to.below(folder).is_none()
                && is_module(from)
                && holds_code(folder)
        });
        let parent =
            beside((from, to), "", ".rs").filter(|it| is_module(&it.0) && holds_code(from));
        children.into_iter().chain(parent).collect()
    }

    fn repair_declarations(
        &self,
        mover: Mover<'_>,
        repairs: &mut Repairs,
    ) -> Result<(), EditError> {
        moves::repair(mover, repairs)
    }

    fn run_time_fault(
        &self,
        _: Mover<'_>,
        _: &WorkspacePath,
        _: &Reference,
        _: &Destination,
    ) -> Option<&'static str> {
        None
    }

    fn can_see(
        &self,
        _: &Snapshot,
        user: &WorkspacePath,
        home: &WorkspacePath,
        access: Access,
    ) -> bool {
        let reach = module_folder(home).ancestors().nth(usize::from(access == Access::Internal));
        reach.is_none_or(|folder| module_folder(user).below(&folder).is_some())
    }

    fn renaming_move(&self, declared: &Declared, old: &str, new: &str) -> Option<Move> {
        let file = declared.module.as_ref()?;
        let from = if file.name() == "mod.rs" { file.parent()? } else { file.clone() };
        let ending = from.name().strip_prefix(old).filter(|it| matches!(*it, "" | ".rs"))?;
        let to = from.parent()?.join(&format!("{new}{ending}"))?;
        Some((from, to))
    }

    fn style(&self) -> Style {
        Style { binding_marks: &["ref mut ", "ref ", "mut "], ..Style::default() }
    }
}
