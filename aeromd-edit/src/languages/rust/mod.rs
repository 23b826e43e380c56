mod moves;
mod paths;
mod tree;

use std::ops::Range as Bytes;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_symbols::edits::{Access, Declared};
use tree::{Declaration, module_folder};

use super::{Move, Refactoring, Style, beside};
use crate::EditError;
use crate::mentions::is_word;
use crate::moves::{Mover, Repairs};
use crate::rename::{InString, Suspect};
use crate::text::Text;

pub(super) struct Rust;

impl Refactoring for Rust {
    fn family(&self) -> Language {
        Language::Rust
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

    /// Only the placeholder of a format names anything.
    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let InString { before, after, .. } = found;
        let is_placeholder =
            before.ends_with('{') && !before.ends_with("{{") && after.starts_with(['}', ':']);
        is_placeholder && !suspect.is_member() && found.is_in_reach
    }

    fn is_in_example(&self, text: &Text<'_>, bytes: &Bytes<usize>, comment_start: usize) -> bool {
        let line = text.around(bytes).0.trim_start();
        let is_doc =
            |line: &&str| ["///", "//!"].iter().any(|it| line.trim_start().starts_with(it));
        let above: Vec<_> = match is_doc(&line) {
            true => text.text[..bytes.start].lines().rev().take_while(is_doc).collect(),
            false => text.text[comment_start..bytes.start].lines().rev().collect(),
        };
        let is_run = |tag: &str| {
            ["", "rust", "no_run", "should_panic"].contains(&tag) || tag.starts_with("edition")
        };
        let fences: Vec<_> = above.iter().filter_map(|it| Some(it.split_once("```")?.1)).collect();
        fences.len() % 2 == 1 && fences[0].split([',', ' ']).all(is_run)
    }

    fn other_spellings(&self, _: &Suspect<'_>, _: &Text<'_>) -> Vec<Bytes<usize>> {
        Vec::new()
    }

    /// Whether a word is a condition, a lint, the name of an attribute or a word of a sentence in one,
    /// as in `#[cfg(test)]` and `#[deprecated(note = "use the other one")]`.
    fn is_inert(&self, text: &Text<'_>, word: &Bytes<usize>) -> bool {
        let (before, after) = text.around(word);
        let is_open =
            |opener| before.rsplit_once(opener).map(|it| it.1).filter(|it| !it.contains(']'));
        let is_condition =
            is_open("cfg!(").is_some_and(|it| it.matches('(').count() >= it.matches(')').count());
        let Some(inside) = is_open("#[").or_else(|| is_open("#![")) else { return is_condition };
        let is_quoted = inside.matches('"').count() % 2 == 1;
        let is_between_words = |before: &str, after: &str| {
            before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_word))
                || after.strip_prefix(' ').is_some_and(|it| it.starts_with(is_word))
        };
        ["cfg(", "allow(", "expect("].iter().any(|it| inside.starts_with(it))
            || inside.strip_prefix("cfg_attr(").is_some_and(|it| !it.contains(','))
            || (inside.is_empty() && after.starts_with(']'))
            || (is_quoted && is_between_words(inside, after))
    }

    fn style(&self) -> Style {
        Style { binding_marks: &["ref mut ", "ref ", "mut "], ..Style::default() }
    }
}
