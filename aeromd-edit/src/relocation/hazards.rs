//! What a move of declarations can break, though every name follows.

use std::collections::BTreeSet;

use aeromd_core::{LanguageInfo, Task, WorkspacePath};
use aeromd_parse::symbols::{Passage, ScopeId};
use aeromd_parse::{ReferenceKind, UseKind};
use aeromd_symbols::{Certainty, SymbolGraph};

use super::{Relocation, SOURCE};
use crate::mentions::occurrences;
use crate::plan::is_forbidden;
use crate::text::Text;
use crate::{Concern, ConcernCode, EditError, EditPlan, languages};

impl Relocation<'_> {
    pub(super) fn list_hazards(&mut self) -> Result<(), EditError> {
        let (snapshot, from) = (self.graph.snapshot(), self.from.clone());
        let text = self.text_of(&from).to_owned();
        let passages = Text::new(snapshot, &from, &text, self.task);
        let is_elsewhere = from.parent() != self.to.parent();
        for &(word, needs_folder) in self.language.place_words() {
            let places = text.match_indices(word).map(|it| it.0..it.0 + word.len());
            let is_run =
                |at: usize| self.moves(at) && !matches!(passages.passage(at).0, Passage::Comment);
            for bytes in Vec::from_iter(places.filter(|it| is_run(it.start))) {
                if is_elsewhere || !needs_folder {
                    self.doubt(
                        &from,
                        bytes,
                        format_args!("`{word}` depends on the file that it stands in; check it"),
                    );
                }
            }
        }
        for id in
            self.moved.clone().into_iter().filter(|&it| self.symbols[it].scope == ScopeId::TOP)
        {
            let (declaration, name) = (&self.symbols[id], &*self.symbols[self.symbols[id].name]);
            let whole = &text[declaration.span.bytes()];
            let is_used = self
                .rewriters
                .files
                .values()
                .flat_map(|it| &it.uses)
                .any(|it| it.1.name == name && it.1.targets.iter().any(|it| self.is_moved(it)));
            let is_loaded = snapshot.loader_of(&from).is_some()
                || !snapshot.referrers(&from).any(|it| !LanguageInfo::is_page(it.name()));
            let is_dynamic = self.language.family().info().loads_in_order;
            let is_called = is_loaded && snapshot.caller_of(&from, name).is_some();
            let may_act = whole.starts_with('@')
                || (declaration.kind.is_variable() && whole.contains('(') && !whole.contains("=>"));
            if is_dynamic && (is_called || (!is_used && (is_loaded || may_act))) {
                let start = declaration.span.bytes().start;
                self.doubt(&from, start..start, format_args!("something may find `{name}` by its file, or need that file to run it; check what loads it"));
            }
        }
        self.list_script_that_would_run();
        self.list_replaced_names()
    }

    /// An import runs a script that nothing has imported so far.
    fn list_script_that_would_run(&mut self) {
        let (graph, to) = (self.graph, self.to.clone());
        let is_imported = |(file, module): &(WorkspacePath, String)| {
            graph.module_files(file, module).contains(&to)
        };
        let is_first_import = self.language.family().info().loads_in_order
            && graph.snapshot().referrers(&to).all(|it| LanguageInfo::is_page(it.name()))
            && self.new_imports().iter().any(is_imported);
        let Some(parsed) = graph.parsed(&to, self.task).filter(|_| is_first_import) else { return };
        let text = self.text_of(&to).to_owned();
        let ending = self.language.endings().iter().filter_map(|it| text.find(it)).min();
        let passages = Text::new(graph.snapshot(), &to, &text, self.task);
        let calls = parsed.uses.iter().filter(|it| it.kind == UseKind::Call && it.within.is_none());
        let first = calls.map(|it| passages.bytes(it.range)).next();
        if let Some(bytes) = first.filter(|it| ending.is_none_or(|end| it.start < end)) {
            self.doubt(&to, bytes, "this will run when the file is imported; choose another file");
        }
    }

    /// A test that replaces a module, or a name in it, no longer reaches code that has left it.
    fn list_replaced_names(&mut self) -> Result<(), EditError> {
        let (snapshot, from) = (self.graph.snapshot(), self.from.clone());
        for link in
            snapshot.backlinks(&from)?.items.into_iter().filter(|it| it.kind == ReferenceKind::Mock)
        {
            let message = format!(
                "this replaces `{from}`, and will not replace what has left it; check the test"
            );
            self.draft.concerns.push(
                Concern::new(ConcernCode::DynamicUse, &link.source, link.range, message)
                    .noticed_by(SOURCE),
            );
        }
        let source = self.rewriters.of(&from)?;
        let needed = source.uses.iter().filter(|it| source.is_cut(it.0.start) && it.1.is_bare);
        let needed = BTreeSet::from_iter(needed.map(|it| it.1.name.clone()));
        let stem = from
            .relative()
            .rsplit('/')
            .nth(usize::from(LanguageInfo::is_entry(from.name())))
            .and_then(|it| it.split('.').next())
            .unwrap_or_default();
        for file in self.graph.holders(stem, self.task).into_iter().filter(|it| {
            aeromd_graph::Role::of(it) == aeromd_graph::Role::Test
                && self.language.family().info().loads_in_order
        }) {
            let source = snapshot.read(file)?;
            for bytes in occurrences(source.as_str(), stem) {
                let (before, after) = (
                    source.as_str()[..bytes.start]
                        .trim_end_matches(|c| crate::mentions::is_word(c) || c == '.'),
                    &source.as_str()[bytes.end..],
                );
                let is_replacing = ["patch(", "patch.object(", "setattr(", "spyOn(", "stub("]
                    .iter()
                    .any(|it| before.trim_end_matches(['"', '\'']).trim_end().ends_with(it));
                let name = crate::mentions::words(after).next().unwrap_or_default();
                if is_replacing && (needed.contains(name) || self.names().contains(name)) {
                    self.doubt(file, bytes, format_args!("this replaces `{name}` in the old file, and not in the new one; check the test"));
                }
            }
        }
        Ok(())
    }
}

/// What is wrong with the text that a plan has written, which its proof does not look at.
pub(super) fn afterwards(
    (before, after): (&SymbolGraph, &SymbolGraph),
    plan: &EditPlan,
    (from, new_imports): (&WorkspacePath, &BTreeSet<(WorkspacePath, String)>),
    task: &Task,
) -> Result<Vec<Concern>, EditError> {
    let snapshot = after.snapshot();
    let written =
        plan.edits.iter().map(|it| &it.path).chain(plan.creations.iter().map(|it| &it.path));
    let mut files = written.map(|it| snapshot.path(it)).collect::<Result<BTreeSet<_>, _>>()?;
    let language = languages::of(from).and_then(|it| it.relocating());
    files.extend(language.into_iter().flat_map(|it| it.package_files(snapshot, from)));
    let files = Vec::from_iter(files.into_iter().filter(|it| !LanguageInfo::is_page(it.name())));
    let faults = |graph: &SymbolGraph| {
        let mut found = BTreeSet::new();
        for (file, uses) in files.iter().zip(graph.meanings(&files, |_, _| true, task)?) {
            for used in uses.iter().filter(|it| it.kind != UseKind::Mention) {
                if used.certainty == Some(Certainty::Unresolved)
                    && (used.is_bare || used.kind == UseKind::Import)
                {
                    found.insert((file.clone(), format!("`{}` will not be found", used.name)));
                } else if is_forbidden(graph.snapshot(), file, used) {
                    found.insert((file.clone(), format!("`{}` will not be visible", used.name)));
                }
            }
        }
        Ok::<_, EditError>(found)
    };
    let concern = |code, file: &WorkspacePath, message: String| {
        Concern::new(code, file, None, message).noticed_by(SOURCE)
    };
    let (old, mut concerns) = (faults(before)?, Vec::new());
    for (file, fault) in faults(after)? {
        if !old.contains(&(file.clone(), fault.clone()))
            && !old.contains(&(from.clone(), fault.clone()))
        {
            concerns.push(concern(
                ConcernCode::Unrepaired,
                &file,
                format!("after the move, {fault} here; mend it"),
            ));
        }
    }
    for file in
        plan.creations.iter().filter_map(|it| after.gap(&snapshot.path(&it.path).ok()?, task))
    {
        concerns.push(Concern::of_gap(&file));
    }
    for (file, module) in new_imports
        .iter()
        .filter(|it| language.is_some_and(|language| language.closes_a_cycle(after, &it.0, &it.1)))
    {
        let was_there = after.module_files(file, module).iter().any(|it| {
            before
                .snapshot()
                .cycles()
                .items
                .iter()
                .any(|cycle| cycle.files.contains(it) && cycle.files.contains(file))
                && before.snapshot().targets(file).contains(it)
                && it != from
        });
        if !was_there {
            concerns.push(concern(ConcernCode::DynamicUse, file, format!("its import of `{module}` will close a cycle; move what the two share, or check the order of loading")));
        }
    }
    let pages = BTreeSet::from_iter(
        plan.edits.iter().map(|it| &it.path).filter(|it| LanguageInfo::is_page(it)).cloned().chain(
            before
                .snapshot()
                .referrers(from)
                .filter(|it| LanguageInfo::is_page(it.name()))
                .map(ToString::to_string),
        ),
    );
    let stem = from.name().split('.').next().unwrap_or_default();
    let holders = before
        .holders(stem, task)
        .into_iter()
        .filter(|it| LanguageInfo::is_page(it.name()))
        .map(ToString::to_string);
    for page in pages.into_iter().chain(holders).collect::<BTreeSet<_>>() {
        let (page, count) = (snapshot.path(page)?, |graph: &SymbolGraph, page| {
            graph.problems(page, task).map(|it| it.items)
        });
        let known = count(before, &page)?;
        let new = count(after, &page)?
            .into_iter()
            .filter(|it| known.iter().all(|old| old.fingerprint != it.fingerprint));
        concerns.extend(new.map(|it| {
            Concern::new(
                ConcernCode::Unrepaired,
                &page,
                it.range,
                format!("after the move, {}", it.message),
            )
            .noticed_by(SOURCE)
        }));
    }
    Ok(concerns)
}
