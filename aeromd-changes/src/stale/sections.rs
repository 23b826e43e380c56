//! The sections of pages, with the code that each is about.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Coverage, FileKind, LanguageInfo, LineRange, Range, Scope, Task, WorkspacePath};
use aeromd_graph::{FileCategory, Snapshot};
use aeromd_parse::symbols::{Form, page_names};
use aeromd_parse::{AnchorKind, ReferenceKind};
use aeromd_symbols::{Symbol, SymbolGraph, SymbolId, SymbolKind, UseSite};

use super::CauseKind;
use crate::ChangeError;

pub(super) struct Section {
    pub(super) page: WorkspacePath,
    pub(super) heading: Option<String>,
    pub(super) lines: LineRange,
    pub(super) dependencies: Vec<Dependency>,
    /// The names that it gives and that mean no symbol, each with its line.
    pub(super) unknown: Vec<(String, u32)>,
}

pub(super) struct Dependency {
    pub(super) kind: CauseKind,
    pub(super) target: String,
    /// Where the section names it.
    pub(super) line: u32,
    pub(super) file: WorkspacePath,
    pub(super) lines: LineRange,
    pub(super) signature: Option<LineRange>,
}

const WHOLE: LineRange = LineRange { start_line: 1, end_line: u32::MAX };

fn lines_of(range: Range) -> LineRange {
    LineRange { start_line: range.start.line + 1, end_line: range.end.line + 1 }
}

pub(super) fn read(
    graph: &SymbolGraph,
    scope: &Scope,
    task: &Task,
) -> Result<(Vec<Section>, Coverage), ChangeError> {
    let snapshot = graph.snapshot();
    let mut pages = snapshot.files();
    pages
        .retain(|it| LanguageInfo::is_page(it.name()) && scope.contains(it) && is_kept_current(it));
    let symbols = graph.symbols(&Scope::default(), task)?;
    let reader =
        Reader { graph, task, symbols: symbols.items.iter().map(|it| (&it.id, it)).collect() };
    let mentions = graph.mentions(&pages, task)?;
    let sections =
        pages.iter().zip(mentions).flat_map(|(page, mentions)| reader.page(page, &mentions));
    Ok((sections.collect(), symbols.coverage.clone()))
}

/// A changelog, a dated post or a plan tells of its own time on purpose.
fn is_kept_current(page: &WorkspacePath) -> bool {
    const RECORDS: &str = "changelog changes history news release blog _posts versioned_docs migrat plans proposals rfcs";
    let path = page.relative().to_lowercase();
    let is_record = path.split('/').any(|step| RECORDS.split(' ').any(|it| step.starts_with(it)))
        || path.contains("announcement");
    !is_record && FileCategory::of(page).is_none_or(|it| it == FileCategory::Example)
}

struct Reader<'a> {
    graph: &'a SymbolGraph,
    task: &'a Task,
    symbols: BTreeMap<&'a SymbolId, &'a Symbol>,
}

impl Reader<'_> {
    fn page(&self, page: &WorkspacePath, mentions: &[UseSite]) -> Vec<Section> {
        let snapshot = self.graph.snapshot();
        let (mut sections, text) = (outline(snapshot, page), snapshot.read(page));
        let names = text.map(|it| page_names(it.as_str())).unwrap_or_default();
        let place = |sections: &[Section], line: u32| {
            sections.partition_point(|it| it.lines.start_line <= line).saturating_sub(1)
        };

        // What a directive shows is made from the code, and so is never out of date.
        let generated: BTreeSet<_> =
            names.iter().filter(|it| it.form == Form::Directive).map(|it| it.range).collect();
        let written = mentions.iter().filter(|it| !generated.contains(&it.range));
        for dependency in written.filter_map(|it| self.mentioned(it)).chain(linked(snapshot, page))
        {
            let place = place(&sections, dependency.line);
            sections[place].dependencies.push(dependency);
        }
        let known: BTreeSet<_> = mentions.iter().map(|it| it.range).collect();
        for name in names.iter().filter(|it| it.form > Form::Example && !known.contains(&it.range))
        {
            let line = name.range.start.line + 1;
            let place = place(&sections, line);
            sections[place].unknown.push((name.path.join("."), line));
        }
        sections
    }

    fn mentioned(&self, mention: &UseSite) -> Option<Dependency> {
        let symbol = self.symbols.get(mention.targets.first()?)?;
        let parsed = self.graph.parsed(&symbol.path, self.task)?;
        let declaration = parsed
            .declarations()
            .map(|it| it.1)
            .find(|it| it.name_range == symbol.selection_range)?;
        let text = self.graph.snapshot().read(&symbol.path).ok()?;
        let written = text.as_str().get(declaration.signature.bytes())?.trim_end();
        let first = symbol.selection_range.start.line + 1;
        let signature =
            LineRange { start_line: first, end_line: first + written.matches('\n').count() as u32 };
        // The line that declares a type or a field says little of what a page tells about it.
        let is_function = matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method);
        (is_function || symbol.kind == SymbolKind::Variable).then_some(())?;
        let lines = if is_function { lines_of(symbol.range) } else { signature };
        Some(Dependency {
            kind: CauseKind::Body,
            target: symbol.id.to_string(),
            line: mention.range.start.line + 1,
            file: symbol.path.clone(),
            lines,
            signature: is_function.then_some(signature),
        })
    }
}

/// A page's sections. There is always a first, for what stands before any heading.
fn outline(snapshot: &Snapshot, page: &WorkspacePath) -> Vec<Section> {
    let anchors = snapshot.facts(page).map_or(&[][..], |it| it.anchors().all());
    let headings = anchors.iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_)));
    let starts = headings.map(|it| (it.range().start.line + 1, Some(it.text().to_owned())));
    let last = snapshot.read(page).map_or(0, |it| it.as_str().lines().count() as u32);
    let mut starts = std::iter::once((1, None)).chain(starts).peekable();
    std::iter::from_fn(|| {
        let (start_line, heading) = starts.next()?;
        let lines =
            LineRange { start_line, end_line: starts.peek().map_or(last, |next| next.0 - 1) };
        Some(Section {
            page: page.clone(),
            heading,
            lines,
            dependencies: Vec::new(),
            unknown: Vec::new(),
        })
    })
    .collect()
}

fn linked(snapshot: &Snapshot, page: &WorkspacePath) -> impl Iterator<Item = Dependency> {
    let links = snapshot.references(page).map(|it| it.items).unwrap_or_default();
    links.into_iter().filter_map(|link| {
        let file = link.resolution.target()?.clone();
        let kind = match link.kind {
            _ if LanguageInfo::of(file.name())?.kind != FileKind::Code => return None,
            ReferenceKind::Include => CauseKind::Included,
            ReferenceKind::Link | ReferenceKind::Wiki | ReferenceKind::Embed => CauseKind::Linked,
            _ => return None,
        };
        let (line, lines) = (link.range.start.line + 1, link.anchor.map_or(WHOLE, lines_of));
        Some(Dependency { kind, target: file.to_string(), line, file, lines, signature: None })
    })
}
