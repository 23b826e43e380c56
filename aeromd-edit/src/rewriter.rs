//! The changes to one file of code that take declarations out, and add or drop its imports.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Bytes;

use aeromd_core::{Task, WorkspacePath};
use aeromd_parse::symbols::Passage;
use aeromd_parse::{Dialect, Import};
use aeromd_symbols::SymbolGraph;
use aeromd_symbols::edits::BoundName;

use crate::extent::{whole_lines, with_a_gap, with_its_separator};
use crate::languages::{self, Refactoring};
use crate::mentions::occurrences;
use crate::text::{Edits, Text, indentation, line_start, next_line};
use crate::{Concern, ConcernCode, Draft, EditError};

pub(crate) struct Rewriter {
    pub(crate) path: WorkspacePath,
    pub(crate) text: String,
    pub(crate) language: &'static dyn Refactoring,
    pub(crate) imports: Vec<Import>,
    /// Every use, with its bytes.
    pub(crate) uses: Vec<(Bytes<usize>, BoundName)>,
    /// The whole lines that go.
    pub(crate) cuts: Vec<Bytes<usize>>,
    pub(crate) replacements: Vec<(Bytes<usize>, String)>,
    /// New lines that must stand above every import.
    pub(crate) opening: String,
    /// The places among `imports` of those that go.
    pub(crate) dropped: BTreeSet<usize>,
    /// The new imports, by the place of the one that they stand beside.
    added: BTreeMap<Option<usize>, Vec<Import>>,
}

/// The rewriters of a plan, each made when its file is first changed.
pub(crate) struct Rewriters<'a> {
    pub(crate) graph: &'a SymbolGraph,
    pub(crate) task: &'a Task,
    pub(crate) files: BTreeMap<WorkspacePath, Rewriter>,
}

impl<'a> Rewriters<'a> {
    pub(crate) fn new(graph: &'a SymbolGraph, task: &'a Task) -> Self {
        Self { graph, task, files: BTreeMap::new() }
    }

    pub(crate) fn of(&mut self, path: &WorkspacePath) -> Result<&mut Rewriter, EditError> {
        let rewriter = self
            .files
            .remove(path)
            .map_or_else(|| Rewriter::new(self.graph, path, self.task), Ok)?;
        Ok(self.files.entry(path.clone()).or_insert(rewriter))
    }

    /// Drops the imports that the changes leave unused, and gives the edits.
    pub(crate) fn finish(self, draft: &mut Draft) -> Result<Edits, EditError> {
        let mut edits = Edits::default();
        for mut rewriter in self.files.into_values() {
            rewriter.drop_unused_imports(self.graph, draft, self.task)?;
            rewriter.add_to(&mut edits);
        }
        Ok(edits)
    }
}

impl Rewriter {
    fn new(graph: &SymbolGraph, path: &WorkspacePath, task: &Task) -> Result<Self, EditError> {
        let snapshot = graph.snapshot();
        let unsupported = || EditError::Unsupported(path.clone());
        let (language, dialect) =
            languages::of(path).zip(Dialect::of(path.name())).ok_or_else(unsupported)?;
        let (text, limits) =
            (snapshot.read(path)?.into_string(), snapshot.budgets().syntax.for_symbols());
        let mut imports = aeromd_parse::imports(&text, dialect, limits, task)
            .map_err(EditError::outline(path))?;
        imports.iter_mut().for_each(|it| language.complete_import(snapshot, path, it));
        let lines = Text::new(snapshot, path, &text, task);
        let uses = graph.meanings(std::slice::from_ref(path), |_, _| true, task)?.concat();
        let uses = uses.into_iter().map(|it| (lines.bytes(it.range), it)).collect();
        let (cuts, replacements, opening, dropped, added) = Default::default();
        Ok(Self {
            path: path.clone(),
            text,
            language,
            imports,
            uses,
            cuts,
            replacements,
            opening,
            dropped,
            added,
        })
    }

    /// Takes a declaration out with its comments, and gives the bytes of all that.
    pub(crate) fn cut(
        &mut self,
        graph: &SymbolGraph,
        declaration: Bytes<usize>,
        task: &Task,
    ) -> Bytes<usize> {
        let lines =
            whole_lines(&Text::new(graph.snapshot(), &self.path, &self.text, task), declaration);
        self.cuts.push(lines.clone());
        lines
    }

    pub(crate) fn is_cut(&self, offset: usize) -> bool {
        self.cuts.iter().any(|it| it.contains(&offset))
    }

    /// The place of the import whose own entry holds a byte.
    pub(crate) fn import_at(&self, offset: usize) -> Option<usize> {
        self.imports
            .iter()
            .position(|it| it.entries.last().is_some_and(|it| it.bytes().contains(&offset)))
    }

    pub(crate) fn is_in_import(&self, offset: usize) -> bool {
        self.imports
            .iter()
            .any(|it| !it.module.is_empty() && it.statement.bytes().contains(&offset))
    }

    /// The imports that the file will have at its top.
    pub(crate) fn kept_imports(&self) -> impl Iterator<Item = &Import> {
        let old = self
            .imports
            .iter()
            .enumerate()
            .filter(|it| !self.dropped.contains(&it.0))
            .map(|it| it.1);
        old.chain(self.added.values().flatten()).filter(|it| it.is_top || it.lead.ends_with(':'))
    }

    pub(crate) fn new_imports(&self) -> impl Iterator<Item = &Import> {
        self.added.values().flatten()
    }

    /// Adds an import beside another, or else among those at the top unless it is there already.
    pub(crate) fn add_import(&mut self, import: Import, beside: Option<usize>) {
        let key =
            |it: &Import| (it.module.clone(), it.name.clone(), it.local.clone(), it.is_export);
        let is_nested = beside.is_some_and(|it| !self.imports[it].is_top);
        if is_nested || !self.kept_imports().any(|it| key(it) == key(&import)) {
            self.added.entry(beside).or_default().push(import);
        }
    }

    pub(crate) fn forget_new_import(&mut self, local: &str) {
        self.added.values_mut().for_each(|all| all.retain(|it| it.local != local));
    }

    fn is_removed(&self, offset: usize) -> bool {
        self.is_cut(offset) || self.replacements.iter().any(|it| it.0.contains(&offset))
    }

    fn drop_unused_imports(
        &mut self,
        graph: &SymbolGraph,
        draft: &mut Draft,
        task: &Task,
    ) -> Result<(), EditError> {
        let (text, style) =
            (Text::new(graph.snapshot(), &self.path, &self.text, task), self.language.style());
        let is_offered = self.language.family().info().package_file == Some(self.path.name());
        let new_text = String::from_iter(self.replacements.iter().flat_map(|it| [&it.1, "\n"]));
        let mut unused = Vec::new();
        for (place, import) in self.imports.iter().enumerate() {
            if import.is_export
                || is_offered
                || matches!(&*import.local, "" | "_" | ".")
                || self.is_cut(import.statement.bytes().start)
            {
                continue;
            }
            let is_a_use = |bytes: &Bytes<usize>| {
                let (before, after) = text.around(bytes);
                let bound = self.uses.iter().find(|it| it.0 == *bytes).map(|it| &it.1);
                let is_member =
                    (before.ends_with('.') && !before.ends_with("..")) || before.ends_with("::");
                let is_outside_imports = !self.is_in_import(bytes.start)
                    || (after.starts_with("::")
                        && !import.statement.bytes().contains(&bytes.start));
                is_outside_imports
                    && !is_member
                    && match text.passage(bytes.start).0 {
                        Passage::Comment | Passage::String if style.imports_packages => false,
                        _ if style.imports_packages => {
                            after.starts_with('.') && bound.is_none_or(|it| it.targets.is_empty())
                        }
                        Passage::Comment => bound.is_some(),
                        _ => true,
                    }
            };
            let (gone, left): (Vec<_>, Vec<_>) = occurrences(text.text, &import.local)
                .filter(is_a_use)
                .partition(|it| self.is_removed(it.start));
            if style.imports_packages && gone.is_empty() && left.is_empty() && !self.cuts.is_empty()
            {
                let message = format!(
                    "the name of `{}` is not known; check where its import is needed",
                    import.module
                );
                draft.concerns.push(Concern::new(
                    ConcernCode::DynamicUse,
                    &self.path,
                    text.range(&import.statement.bytes()),
                    message,
                ));
            }
            let is_needed =
                !left.is_empty() || occurrences(&new_text, &import.local).next().is_some();
            if !gone.is_empty()
                && !is_needed
                && !self.language.is_needed_unnamed(self, import)
                && !self.is_passed_on(graph, import, task)?
            {
                unused.push(place);
            }
        }
        self.dropped.extend(unused);
        Ok(())
    }

    /// Whether another file takes a name through one of this file's imports.
    fn is_passed_on(
        &self,
        graph: &SymbolGraph,
        import: &Import,
        task: &Task,
    ) -> Result<bool, EditError> {
        let holders = BTreeSet::from_iter(graph.holders(&import.local, task));
        let users = Vec::from_iter(
            graph.snapshot().referrers(&self.path).filter(|it| holders.contains(it)).cloned(),
        );
        let uses = graph.meanings(&users, |_, name| name == import.local, task)?.concat();
        Ok(uses.iter().flat_map(|it| &it.aliases).any(|it| it.0 == self.path))
    }

    /// Where new imports go: after the first run of them, or else after what opens the file.
    fn place_for_imports(&self) -> (usize, bool) {
        let (mut end, mut has_any) = (self.language.header_length(&self.text), false);
        for import in self.imports.iter().filter(|it| it.is_top && !it.module.is_empty()) {
            let between = self.text.get(end..import.statement.bytes().start).unwrap_or_default();
            let opens_a_block = between.lines().any(|it| {
                it.trim_end().ends_with(['{', ':', '(']) && !it.starts_with(['/', '#', ' '])
            });
            if opens_a_block {
                break;
            }
            (end, has_any) = (end.max(next_line(&self.text, import.statement.bytes().end)), true);
        }
        (end, has_any)
    }

    fn add_to(mut self, edits: &mut Edits) {
        let mut changes = std::mem::take(&mut self.replacements);
        let mut at_the_top = self.added.remove(&None).unwrap_or_default();
        let numbered = Vec::from_iter(self.imports.iter().enumerate());
        for statement in numbered.chunk_by(|a, b| a.1.statement == b.1.statement) {
            let bytes = statement[0].1.statement.bytes();
            let (old, indent) = (
                &self.text[bytes.clone()],
                indentation(&self.text[line_start(&self.text, bytes.start)..]),
            );
            let mut new = Vec::from_iter(self.remainder(statement));
            if let Some(list) = new
                .first_mut()
                .filter(|it| self.language.style().imports_packages && it.ends_with("\n)"))
            {
                let entries = at_the_top.drain(..).map(|it| {
                    format!(
                        "\t{}\n",
                        self.language.statements(&[it], "").trim_start_matches("import ")
                    )
                });
                list.insert_str(list.len() - 1, &String::from_iter(entries));
            }
            let mut beside = Vec::from_iter(
                statement.iter().filter_map(|it| self.added.get(&Some(it.0))).flatten().cloned(),
            );
            // What stands beside a guarded import is under its guard already.
            beside.iter_mut().filter(|it| it.lead.ends_with(':')).for_each(|it| it.lead.clear());
            let beside = self.language.statements(&beside, &self.text);
            new.extend(beside.lines().map(String::from));
            match new.join(&format!("\n{indent}")) {
                _ if self.is_cut(bytes.start) => {}
                new if new.is_empty()
                    && line_start(&self.text, bytes.start) + indent.len() == bytes.start =>
                {
                    let end = next_line(&self.text, bytes.end);
                    let has_more = self.text[bytes.end..end].trim_start().starts_with(';');
                    if has_more {
                        changes.push((bytes, "pass".into()))
                    } else {
                        self.cuts.push(bytes.start - indent.len()..end)
                    }
                }
                new if new != old => changes.push((bytes, new)),
                _ => {}
            }
        }
        let cuts = self.joined_cuts();
        changes.retain(|(bytes, _)| bytes.is_empty() || !self.is_cut(bytes.start));
        if !at_the_top.is_empty() {
            changes.insert(0, self.top_imports(&at_the_top, &cuts));
        }
        if !self.opening.is_empty() {
            let at = self.language.header_length(&self.text);
            changes.insert(0, (at..at, std::mem::take(&mut self.opening)));
        }
        for (bytes, new) in changes {
            let inside = cuts
                .iter()
                .find(|it| bytes.is_empty() && it.0.start < bytes.start && bytes.start < it.0.end);
            edits.add(&self.path, inside.map_or(bytes, |it| it.0.end..it.0.end), new);
        }
        cuts.into_iter().for_each(|(bytes, filler)| edits.add(&self.path, bytes, filler));
    }

    fn top_imports(
        &self,
        imports: &[Import],
        cuts: &[(Bytes<usize>, String)],
    ) -> (Bytes<usize>, String) {
        let (mut at, has_any) = self.place_for_imports();
        let mut rest = &self.text[at..];
        let around =
            cuts.iter().map(|it| &it.0).find(|it| it.start < at && at <= it.end || it.start == at);
        if let Some(cut) = around {
            (at, rest) = (cut.start, &self.text[cut.end..]);
        }
        let before = &self.text[..at];
        let lead = match () {
            () if !before.is_empty() && !before.ends_with('\n') => "\n\n",
            () if !has_any && !before.is_empty() && !before.ends_with("\n\n") => "\n",
            () => "",
        };
        let needs_gap =
            (!has_any || around.is_some()) && !rest.is_empty() && !rest.starts_with(['\n', '\r']);
        let next = rest.lines().next().unwrap_or_default();
        let is_a_definition = next.ends_with([':', '(']) || next.starts_with(['@', '#']);
        let gap = if is_a_definition { &self.language.style().top_gap[1..] } else { "\n" };
        let statements = self.language.statements(imports, &self.text);
        (at..at, format!("{lead}{statements}\n{}", if needs_gap { gap } else { "" }))
    }

    /// A statement without its dropped entries, unless none is left.
    fn remainder(&self, statement: &[(usize, &Import)]) -> Option<String> {
        let whole = statement[0].1.statement.bytes();
        let kept = Vec::from_iter(
            statement
                .iter()
                .filter(|it| !self.dropped.contains(&it.0))
                .flat_map(|it| &it.1.entries),
        );
        let gone =
            statement.iter().filter_map(|it| it.1.entries.iter().find(|it| !kept.contains(it)));
        let mut text = self.text[whole.clone()].to_owned();
        for entry in BTreeSet::from_iter(gone).into_iter().rev().filter(|_| !kept.is_empty()) {
            let bytes = entry.bytes().start - whole.start..entry.bytes().end - whole.start;
            text.replace_range(with_its_separator(&text, bytes), "");
        }
        (!kept.is_empty()).then_some(text)
    }

    /// The cuts with the blank lines that they leave over, each with what must stand in its place.
    fn joined_cuts(&self) -> Vec<(Bytes<usize>, String)> {
        let (mut cuts, mut joined) = (self.cuts.clone(), Vec::<Bytes<usize>>::new());
        cuts.sort_by_key(|it| it.start);
        for cut in cuts {
            match joined.last_mut().filter(|last| {
                self.text.get(last.end..cut.start).is_none_or(|it| it.trim().is_empty())
            }) {
                Some(last) => last.end = last.end.max(cut.end),
                None => joined.push(cut),
            }
        }
        let finished = |cut: Bytes<usize>| {
            let (above, indent) = (&self.text[..cut.start], indentation(&self.text[cut.start..]));
            let is_code =
                |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
            let opens = above.lines().rfind(is_code).is_some_and(|it| {
                indentation(it).len() < indent.len()
                    && it.split(" #").next().is_some_and(|it| it.trim_end().ends_with(':'))
            });
            let closes = self.text[cut.end..]
                .lines()
                .find(is_code)
                .is_none_or(|it| indentation(it).len() < indent.len());
            let is_whole = cut.start == line_start(&self.text, cut.start)
                && self.text[..cut.end].ends_with('\n');
            let follows_a_gap = opens
                || above
                    .lines()
                    .next_back()
                    .is_none_or(|it| it.trim().is_empty() || it.trim_end().ends_with('{'));
            let precedes_a_gap =
                closes || self.text[cut.end..].lines().next().is_none_or(|it| it.trim().is_empty());
            match self.language.style().empty_block.filter(|_| opens && closes) {
                Some(filler) => (cut, format!("{indent}{filler}\n")),
                None if is_whole && follows_a_gap && precedes_a_gap => {
                    (with_a_gap(&self.text, cut.start..cut.end - 1), String::new())
                }
                None => (cut, String::new()),
            }
        };
        joined.into_iter().map(finished).collect()
    }
}
