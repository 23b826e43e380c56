//! Deletes dead code, with the imports that go with it.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, LanguageInfo, LineIndex, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::symbols::{Kind, ScopeId};
use aeromd_parse::{ReferenceKind, UseKind};
use aeromd_symbols::SymbolGraph;
use aeromd_symbols::dead::{Cut, DeadItem, Liveness};

use crate::extent::with_its_separator;
use crate::plan::Promise;
use crate::rewriter::{Rewriter, Rewriters};
use crate::text::Edits;
use crate::{Draft, EditError, Mention, PlanError, Preview};

/// Plans to delete those of these items that are certain, with their comments and the imports and
/// files that only they need. The pages that name them are its mentions.
///
/// # Errors
/// If there is nothing to delete, the snapshot is stale, or the task is stopped.
pub fn plan_deletion(
    liveness: &Liveness,
    items: &[DeadItem],
    task: &Task,
) -> Result<Preview, EditError> {
    let (graph, mut draft) = (liveness.symbol_graph(), Draft::default());
    let (snapshot, mut rewriters) = (graph.snapshot(), Rewriters::new(graph, task));
    let (mut files, mut entries) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for cut in liveness.cuts(items) {
        match cut {
            Cut::File(path) => _ = files.insert(path),
            Cut::Declaration(path, span) => _ = rewriters.of(&path)?.cut(graph, span.bytes(), task),
            Cut::Entry(path, range) => entries.entry(path).or_default().push(range),
        }
    }
    if files.is_empty() && entries.is_empty() && rewriters.files.is_empty() {
        return Err(PlanError::Empty.into());
    }
    let emptied = rewriters.files.extract_if(.., |_, it| is_emptied(snapshot, it));
    files.extend(emptied.map(|it| it.0));
    drop_imports_of_deleted(&mut rewriters, &files)?;
    let languages = rewriters.files.keys().chain(&files).filter_map(|it| Language::of(it.name()));
    let languages = BTreeSet::from_iter(languages.flat_map(Language::relatives));
    let mut edits = rewriters.finish(&mut draft)?;
    for (path, ranges) in entries {
        remove_entries(snapshot, &path, ranges, &mut edits)?;
    }
    edits.add_to(&mut draft, snapshot)?;
    files.iter().for_each(|it| draft.delete(it.clone()));
    for item in items.iter().filter(|it| it.certain && it.kept.is_none()) {
        let text = item.name.clone().unwrap_or_else(|| item.path.to_string());
        draft.mentions.extend(item.mentions.iter().map(|it| Mention {
            path: it.path.clone(),
            range: it.range,
            text: text.clone(),
        }));
    }
    let mut preview = draft.depending_on(Vec::from_iter(languages)).prove(
        graph,
        "Delete dead code",
        Promise::KeepsTheRest,
        task,
    )?;
    // A page that only names a file is among the mentions, and one that links to it breaks.
    let is_a_mention = |path: &WorkspacePath, range| {
        let references = snapshot.references(path).into_iter().flat_map(|it| it.items);
        references
            .into_iter()
            .any(|it| Some(it.range) == range && it.kind == ReferenceKind::Mention)
    };
    preview.concerns.retain(|it| !is_a_mention(&it.path, it.range));
    Ok(preview)
}

/// Whether a file that is only passed on whole, as by `export *`, is left with nothing to pass on.
fn is_emptied(snapshot: &Snapshot, file: &Rewriter) -> bool {
    let links = snapshot.backlinks(&file.path).map(|it| it.items).unwrap_or_default();
    let mut rest = file.text.char_indices().filter(|it| !it.1.is_whitespace() && it.1 != ';');
    !links.is_empty()
        && links.iter().all(|it| it.kind == ReferenceKind::ReExport)
        && file.imports.iter().all(|it| !it.is_export && !it.local.is_empty())
        && rest.all(|(at, _)| file.is_cut(at) || file.is_in_import(at))
}

/// Drops each import and export, in the files that stay, of what goes.
fn drop_imports_of_deleted(
    rewriters: &mut Rewriters<'_>,
    files: &BTreeSet<WorkspacePath>,
) -> Result<(), EditError> {
    let (graph, task) = (rewriters.graph, rewriters.task);
    let mut deleted = BTreeSet::new();
    for rewriter in rewriters.files.values() {
        let parsed = graph.parsed(&rewriter.path, task);
        let gone = parsed
            .iter()
            .flat_map(|it| it.declarations())
            .filter(|it| rewriter.is_cut(it.1.span.bytes().start));
        deleted.extend(
            gone.filter(|it| it.1.ordinal.is_some())
                .map(|it| (rewriter.path.clone(), it.1.name_range)),
        );
    }
    // A barrel can pass a name on, so its importers can be anywhere.
    let mut users = BTreeSet::from_iter(rewriters.files.keys().cloned());
    let mut waiting = Vec::from_iter(users.iter().chain(files).cloned());
    let names = deleted.iter().filter_map(|(path, range)| {
        let parsed = graph.parsed(path, task)?;
        Some(parsed[parsed.declarations().find(|it| it.1.name_range == *range)?.1.name].to_string())
    });
    let names =
        BTreeSet::from_iter(names.chain(files.iter().flat_map(|it| graph.shared_names(it, task))));
    users.extend(
        waiting.drain(..).flat_map(|it| Vec::from_iter(graph.snapshot().referrers(&it).cloned())),
    );
    let holders = BTreeSet::from_iter(names.iter().flat_map(|it| graph.holders(it, task)).cloned());
    users.extend(holders);
    users.retain(|it| {
        !files.contains(it)
            && !LanguageInfo::is_page(it.name())
            && crate::languages::of(it).is_some()
    });

    let users = Vec::from_iter(users);
    let is_gone = |found: &aeromd_symbols::edits::BoundName| {
        let is_deleted = |it: &aeromd_symbols::edits::Referent| {
            files.contains(&it.path)
                || it.range.is_some_and(|range| deleted.contains(&(it.path.clone(), range)))
        };
        (!found.targets.is_empty() && found.targets.iter().all(is_deleted))
            || found.aliases.iter().any(|it| files.contains(&it.0))
    };
    let imported = graph.meanings(&users, |_, _| true, task)?;
    for (path, uses) in users.iter().zip(imported) {
        let refers_to_a_file = graph.snapshot().targets(path).iter().any(|it| files.contains(it));
        if !refers_to_a_file && !uses.iter().any(is_gone) {
            continue;
        }
        let rewriter = rewriters.of(path)?;
        let places =
            rewriter.uses.iter().filter(|it| it.1.kind != UseKind::Mention && is_gone(&it.1));
        let places = Vec::from_iter(places.filter_map(|it| rewriter.import_at(it.0.start)));
        rewriter.dropped.extend(places);
        for (place, import) in
            rewriter.imports.iter().enumerate().filter(|it| !it.1.module.is_empty())
        {
            let module = graph.module_files(path, &import.module);
            rewriter.dropped.extend(
                (!module.is_empty() && module.iter().all(|it| files.contains(it))).then_some(place),
            );
        }
        cut_module_declarations(rewriter, graph, files, task);
    }
    Ok(())
}

/// Rust declares the module of each file in the one above it.
fn cut_module_declarations(
    rewriter: &mut Rewriter,
    graph: &SymbolGraph,
    files: &BTreeSet<WorkspacePath>,
    task: &Task,
) {
    let references =
        graph.snapshot().references(&rewriter.path).into_iter().flat_map(|it| it.items);
    let gone = references.filter(|it| {
        it.kind == ReferenceKind::Module
            && it.resolution.target().is_some_and(|it| files.contains(it))
    });
    let Some(parsed) = graph.parsed(&rewriter.path, task) else { return };
    for reference in Vec::from_iter(gone) {
        let modules = parsed
            .members(ScopeId::TOP)
            .iter()
            .map(|&it| &parsed[it])
            .filter(|it| it.kind == Kind::Namespace && it.members.is_none());
        for module in
            modules.filter(|it| (it.range.start..it.range.end).contains(&reference.range.start))
        {
            rewriter.cut(graph, module.span.bytes(), task);
        }
    }
}

/// The entries of one list can share their commas, so they go one after another, the last first.
fn remove_entries(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    mut ranges: Vec<aeromd_core::Range>,
    edits: &mut Edits,
) -> Result<(), EditError> {
    let source = snapshot.read(path)?;
    let (lines, mut text) = (LineIndex::new(source.as_str()), source.as_str().to_owned());
    ranges.sort();
    let (mut start, mut tail) = (text.len(), text.len());
    for span in ranges.into_iter().rev().filter_map(|it| lines.span(it)) {
        let bytes = with_its_separator(&text, span.bytes());
        (start, tail) = (start.min(bytes.start), tail.min(text.len() - bytes.end));
        text.replace_range(bytes, "");
    }
    edits.add(path, start..source.as_str().len() - tail, &text[start..text.len() - tail]);
    Ok(())
}
