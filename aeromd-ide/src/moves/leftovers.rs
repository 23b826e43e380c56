//! Finds the text that a move makes stale and does not repair.

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::{Notation, Reference};

use super::{Mover, python, python_names};
use crate::{IdeError, Mention, Preview, mentions};

impl Mover<'_> {
    /// Where the old path or module name is spelled outside any reference or edit.
    pub(super) fn mentions(&self, preview: &Preview) -> Result<Vec<Mention>, IdeError> {
        let folder = format!("{}/", self.from.relative());
        // A bare name without a dot or a slash is too often just a word.
        let path =
            if self.from.relative().contains(['.', '/']) { self.from.relative() } else { &folder };
        let module =
            python_names::in_package(self.before, self.from).filter(|name| name.contains('.'));
        let names: Vec<_> = std::iter::once(path).chain(module.as_deref()).collect();
        let pick = |file: &WorkspacePath, text: &str| {
            let named = names.iter().flat_map(|name| mentions::occurrences(text, name));
            let stale = aeromd_parse::mentions(text, None, |written| self.is_stale(file, written));
            named.chain(stale.iter().map(|it| it.span().bytes())).collect()
        };
        let mut found = mentions::find_by(self.before, |_| true, self.task, pick)?;
        found.extend(self.names_within_package()?);
        found.retain(|it| {
            let is_code = !LanguageInfo::is_page(it.path.name());
            let references =
                self.before.facts(&it.path).map_or(&[][..], |facts| facts.references());
            let references =
                references.iter().filter(|it| is_code || it.notation() != Notation::BarePath);
            let edits = preview
                .plan
                .edits
                .iter()
                .filter(|file| it.path == *file.path)
                .flat_map(|file| &file.edits);
            let mut taken = references.map(Reference::range).chain(edits.map(|edit| edit.range));
            !taken.any(|range| range.start < it.range.end && it.range.start < range.end)
        });
        found.sort_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
        found.dedup_by(|next, kept| next.path == kept.path && next.range.start < kept.range.end);
        Ok(found)
    }

    /// A module's bare name in its `__init__.py`, as in `__all__`, and `".name"` beside it.
    fn names_within_package(&self) -> Result<Vec<Mention>, IdeError> {
        let module = python_names::module_path(self.from)
            .filter(|_| python_names::in_package(self.before, self.from).is_some());
        let Some(module) = module else { return Ok(Vec::new()) };
        let is_beside =
            |path: &WorkspacePath| path.parent() == module.parent() && path.name().ends_with(".py");
        let quoted = ['"', '\''].map(|quote| format!("{quote}.{}{quote}", module.name()));
        let mut found =
            mentions::find(self.before, &[&quoted[0], &quoted[1]], is_beside, self.task)?;
        if !python::attributes::is_rebound(*self, &module) {
            let is_init = |path: &WorkspacePath| is_beside(path) && path.name() == "__init__.py";
            found.extend(mentions::find(self.before, &[module.name()], is_init, self.task)?);
        }
        Ok(found)
    }

    /// Whether the move leaves a relative path pointing elsewhere, as in `jest.mock("./a")`, a
    /// style sheet or a Vue file.
    fn is_stale(&self, file: &WorkspacePath, written: &str) -> bool {
        let is_relative = written.starts_with("./") || written.starts_with("../");
        let from = |file: &WorkspacePath| file.parent().filter(|_| is_relative)?.join(written);
        let stem = self.from.name().rsplit_once('.').map(|(stem, _)| stem);
        from(file).is_some_and(|target| {
            (stem == Some(target.name()) && target.parent() == self.from.parent())
                || from(&self.moved(file)) != Some(self.moved(&target))
        })
    }
}
