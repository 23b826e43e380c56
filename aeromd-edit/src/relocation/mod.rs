//! Moves top-level declarations to another file.

mod hazards;
mod needs;
mod users;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range as Bytes;

use aeromd_core::{Language, LineIndex, Range, Task, WorkspacePath};
use aeromd_graph::Change;
use aeromd_parse::symbols::{DeclId, FileSymbols, Flag, Kind, ScopeId};
use aeromd_symbols::edits::Referent;
use aeromd_symbols::{Subject, SymbolGraph};

use crate::extent::whole_lines;
use crate::languages::{self, Relocating};
use crate::plan::Promise;
use crate::rewriter::Rewriters;
use crate::text::{Edits, Text, line_start};
use crate::{Concern, ConcernCode, Draft, EditError, Preview};

/// A move while it is planned.
pub(crate) struct Relocation<'a> {
    /// The workspace with the new file in it, and nothing moved yet.
    pub(crate) graph: &'a SymbolGraph,
    pub(crate) task: &'a Task,
    pub(crate) language: &'static dyn Relocating,
    pub(crate) from: WorkspacePath,
    pub(crate) to: WorkspacePath,
    pub(crate) symbols: &'a FileSymbols,
    /// The declarations that were asked for, with their overloads and what extends them.
    pub(crate) moved: Vec<DeclId>,
    /// Their lines with their comments, in order.
    pub(crate) lines: Vec<Bytes<usize>>,
    pub(crate) rewriters: Rewriters<'a>,
    /// The edits to what moves, by its old bytes.
    pub(crate) carried: BTreeMap<(usize, usize), String>,
    /// What follows it in its new file.
    pub(crate) trailer: String,
    pub(crate) draft: Draft,
}

/// Plans to move declarations from the top of one file to another, which can be new.
///
/// Their comments and the imports that they need go along, and what imports or names them follows.
///
/// ```
/// let files = [("tax.py", "def rate(): ...\n"), ("cart.py", "from tax import rate\n")];
/// let graph = aeromd_symbols::SymbolGraph::new(&aeromd_graph::Workspace::from_files(files)?.snapshot());
/// let preview = aeromd_edit::plan_symbol_moves(&graph, &["rate".into()], "vat.py", &Default::default())?;
/// assert!(preview.is_complete() && preview.diff.contains("+from vat import rate"));
/// # Ok::<(), aeromd_edit::EditError>(())
/// ```
///
/// # Errors
/// If a subject is no top-level declaration, they are in several files, the other file is in
/// another language, or it has one of their names already.
pub fn plan_symbol_moves(
    graph: &SymbolGraph,
    subjects: &[Subject<'_>],
    to: impl AsRef<str>,
    task: &Task,
) -> Result<Preview, EditError> {
    let (snapshot, mut chosen) = (graph.snapshot(), Vec::new());
    for &subject in subjects {
        chosen.extend(graph.only(subject, task)?);
    }
    let (from, to) =
        (chosen.first().ok_or(crate::PlanError::Empty)?.path.clone(), snapshot.path(to)?);
    let is_plain = |path: &WorkspacePath| {
        let info = aeromd_core::LanguageInfo::of(path.name())?;
        languages::of(path).filter(|_| !info.is_mixed()).map(|it| it.family())
    };
    let language =
        languages::of(&from).and_then(|it| it.relocating()).filter(|_| is_plain(&from).is_some());
    let language = language.ok_or_else(|| {
        refusal(
            &from,
            None,
            "declarations move only in Python, JavaScript, TypeScript, Rust and Go; move the file",
        )
    })?;
    if is_plain(&to) != is_plain(&from) || to == from {
        return Err(refusal(&to, None, "is not another file in the same language; name one"));
    } else if let Some(stray) = chosen.iter().find(|it| it.path != from) {
        return Err(refusal(
            &stray.path,
            stray.selection_range,
            "this is in another file than the first; move it by itself",
        ));
    } else if let Some(gap) = [&from, &to].into_iter().find_map(|it| graph.gap(it, task)) {
        return Err(EditError::Refused { blockers: vec![Concern::of_gap(&gap)] });
    }

    let header =
        if snapshot.is_file(&to) { None } else { Some(language.header(snapshot, &from, &to)) };
    let created = header.iter().map(|it| Change::write(&to, it.as_str()));
    let prepared = graph.at(&snapshot.with_changes(created, task)?);
    let ranges = Vec::from_iter(chosen.iter().map(|it| it.selection_range));
    let mut relocation =
        Relocation::new(&prepared, language, (from.clone(), to.clone()), &ranges, task)?;
    relocation.refuse_taken_names()?;
    if header.is_some() {
        language.declare_file(&mut relocation)?;
    }
    relocation.repair_users()?;
    relocation.carry_needs()?;
    language.finish(&mut relocation)?;
    relocation.list_hazards()?;
    let (new_imports, names) = (
        relocation.new_imports(),
        Vec::from_iter(relocation.names().into_iter().map(String::from)),
    );
    let (mut edits, mut draft) = relocation.finish()?;

    if let Some(header) = header {
        let text = edits.take(&to, &header);
        draft.create(
            to.clone(),
            &if snapshot.read(&from)?.as_str().contains("\r\n") {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                text
            },
        );
    }
    edits.add_to(&mut draft, snapshot)?;
    let title = format!("Move `{}` to `{to}`", names.join("`, `"));
    let draft = draft.depending_on(
        Language::of(from.name()).into_iter().flat_map(Language::relatives).collect(),
    );
    let mut preview = draft.prove(graph, &title, Promise::KeepsTheRest, task)?;
    let after = graph.at(&snapshot.with_changes(preview.plan.changes(snapshot, task)?, task)?);
    preview.concerns.extend(hazards::afterwards(
        (graph, &after),
        &preview.plan,
        (&from, &new_imports),
        task,
    )?);
    preview.describe_concerns(snapshot);
    Ok(preview)
}

/// A file beside one of code that is called after a declaration, if declarations can move there and it does not exist.
pub fn new_file_for(
    snapshot: &aeromd_graph::Snapshot,
    file: &WorkspacePath,
    name: &str,
) -> Option<WorkspacePath> {
    let stem = languages::of(file)?.relocating()?.file_stem(name.trim_matches('_'));
    let new = file.parent()?.join(&format!("{stem}.{}", file.name().rsplit_once('.')?.1))?;
    let is_taken = snapshot.files().iter().any(|it| it.as_str().eq_ignore_ascii_case(new.as_str()));
    (!is_taken).then_some(new)
}

pub(crate) fn refusal(
    path: &WorkspacePath,
    range: impl Into<Option<Range>>,
    message: impl std::fmt::Display,
) -> EditError {
    EditError::Refused {
        blockers: vec![
            Concern::new(ConcernCode::UnsupportedTarget, path, range, message).noticed_by(SOURCE),
        ],
    }
}

const SOURCE: &str = "aeromd-move";

impl<'a> Relocation<'a> {
    fn new(
        graph: &'a SymbolGraph,
        language: &'static dyn Relocating,
        (from, to): (WorkspacePath, WorkspacePath),
        chosen: &[Range],
        task: &'a Task,
    ) -> Result<Self, EditError> {
        let symbols =
            graph.parsed(&from, task).ok_or_else(|| EditError::Unsupported(from.clone()))?;
        let mut rewriters = Rewriters::new(graph, task);
        rewriters.of(&to)?;
        let source = rewriters.of(&from)?;
        let own_text = source.text.clone();
        let text = Text::new(graph.snapshot(), &from, &own_text, task);
        let mut moved = Vec::from_iter(
            symbols.symbols.iter().copied().filter(|&it| chosen.contains(&symbols[it].name_range)),
        );
        for &id in &moved {
            let (declaration, (before, after)) =
                (&symbols[id], text.around(&symbols[id].span.bytes()));
            let is_shared = symbols
                .symbols
                .iter()
                .any(|&it| !moved.contains(&it) && symbols[it].span == declaration.span);
            let is_alone =
                before.is_empty() && !after.trim_start().starts_with([',', '=', ':', ')']);
            let fault = match () {
                () if own_text[declaration.span.bytes()].starts_with("export default") => {
                    "is the default export of its file; move the file"
                }
                () if declaration.scope != ScopeId::TOP
                    || declaration.kind == Kind::Namespace && declaration.members.is_none() =>
                {
                    "is not declared at the top of its file; move what holds it"
                }
                () if is_shared || !is_alone => {
                    "shares its statement or stands in a block; give it a statement of its own first"
                }
                () => continue,
            };
            return Err(refusal(
                &from,
                declaration.name_range,
                format_args!("`{}` {fault}", symbols[declaration.name]),
            ));
        }
        if moved.is_empty() {
            return Err(refusal(
                &from,
                chosen.first().copied(),
                "this is not declared at the top of its file; move what holds it",
            ));
        }
        // What gives a type its members from outside it goes along.
        let names = BTreeSet::from_iter(moved.iter().map(|&it| symbols[it].name));
        let belongs = |id: DeclId| {
            let owner = symbols[symbols[id].scope].owner.map(|it| &symbols[it]);
            let is_top = text.around(&symbols[id].span.bytes()).0.is_empty()
                && !symbols[id].is(Flag::InBody);
            is_top
                && match symbols[id].kind {
                    Kind::Extension => names.contains(&symbols[id].name),
                    _ => owner.is_some_and(|it| names.contains(&it.name)),
                }
        };
        moved.extend(symbols.symbols.iter().copied().filter(|&it| belongs(it)));
        let mut lines =
            Vec::from_iter(moved.iter().map(|&it| whole_lines(&text, symbols[it].span.bytes())));
        lines.sort_by_key(|it| (it.start, std::cmp::Reverse(it.end)));
        lines.dedup_by(|later, first| later.start < first.end);
        source.cuts.extend(lines.iter().cloned());
        let (carried, trailer, draft) = Default::default();
        Ok(Self {
            graph,
            task,
            language,
            from,
            to,
            symbols,
            moved,
            lines,
            rewriters,
            carried,
            trailer,
            draft,
        })
    }

    /// The names that leave the top of the file.
    pub(crate) fn names(&self) -> BTreeSet<&'a str> {
        let symbols = self.symbols;
        let top = self
            .moved
            .iter()
            .map(|&it| &symbols[it])
            .filter(|it| it.scope == ScopeId::TOP && it.kind != Kind::Extension);
        top.map(|it| &*symbols[it.name]).collect()
    }

    /// Whether a byte of the old file moves.
    pub(crate) fn moves(&self, offset: usize) -> bool {
        self.lines.iter().any(|it| it.contains(&offset))
    }

    /// Whether something that a use means is one of the declarations that move.
    pub(crate) fn is_moved(&self, target: &Referent) -> bool {
        let is_it = |&id: &DeclId| {
            self.symbols[id].scope == ScopeId::TOP
                && Some(self.symbols[id].name_range) == target.range
        };
        target.path == self.from && self.moved.iter().any(is_it)
    }

    pub(crate) fn text_of(&self, file: &WorkspacePath) -> &str {
        self.rewriters.files.get(file).map_or("", |it| &it.text)
    }

    /// Edits the old file, or what moves out of it.
    pub(crate) fn edit_source(&mut self, bytes: Bytes<usize>, text: String) {
        if self.moves(bytes.start) {
            self.carried.entry((bytes.start, bytes.end)).or_insert(text);
        } else if let Some(source) = self.rewriters.files.get_mut(&self.from) {
            source.replacements.push((bytes, text));
        }
    }

    /// Lists something that the plan cannot make safe.
    pub(crate) fn doubt(
        &mut self,
        file: &WorkspacePath,
        bytes: Bytes<usize>,
        message: impl std::fmt::Display,
    ) {
        let text = self.graph.snapshot().read(file).map(|it| it.into_string()).unwrap_or_default();
        let range = LineIndex::new(&text).range(bytes.into());
        self.draft
            .concerns
            .push(Concern::new(ConcernCode::DynamicUse, file, range, message).noticed_by(SOURCE));
    }

    fn refuse_taken_names(&self) -> Result<(), EditError> {
        let names = self.names();
        let beside = self.language.package_files(self.graph.snapshot(), &self.to);
        for file in beside.iter().filter(|it| **it != self.from) {
            let Some(parsed) = self.graph.parsed(file, self.task) else { continue };
            for declaration in parsed
                .members(ScopeId::TOP)
                .iter()
                .map(|&it| &parsed[it])
                .filter(|it| it.kind != Kind::Extension)
            {
                let name = &*parsed[declaration.name];
                let is_its_import = || {
                    let uses = self.rewriters.files.get(file).into_iter().flat_map(|it| &it.uses);
                    uses.into_iter().any(|(_, it)| {
                        it.range == declaration.name_range
                            && it.targets.iter().any(|it| self.is_moved(it))
                    })
                };
                if names.contains(name) && name != "init" && !is_its_import() {
                    let message = format!("`{name}` is taken here; rename one of the two first");
                    let blocker =
                        Concern::new(ConcernCode::Collision, file, declaration.name_range, message);
                    return Err(EditError::Refused { blockers: vec![blocker.noticed_by(SOURCE)] });
                }
            }
        }
        Ok(())
    }

    /// Each file that gets an import, with the module of that import.
    fn new_imports(&self) -> BTreeSet<(WorkspacePath, String)> {
        let of_file =
            self.rewriters.files.values().flat_map(|file| {
                file.new_imports().map(|it| (file.path.clone(), it.module.clone()))
            });
        of_file.collect()
    }

    /// Where the moved text goes: before its first use in a file that runs in order, and else at the end of the code.
    pub(crate) fn destination(&self) -> usize {
        let Some(target) = self.rewriters.files.get(&self.to) else { return 0 };
        let text = Text::new(self.graph.snapshot(), &self.to, &target.text, self.task);
        let is_ours = |(bytes, found): &&(Bytes<usize>, aeromd_symbols::edits::BoundName)| {
            found.kind != aeromd_parse::UseKind::Mention
                && !target.is_in_import(bytes.start)
                && found.targets.iter().any(|it| self.is_moved(it))
        };
        let first_use = target
            .uses
            .iter()
            .find(is_ours)
            .filter(|_| target.language.family().info().loads_in_order);
        let endings =
            self.language.endings().iter().filter_map(|it| Some(target.text.find(it)? + 1));
        let Some(at) = first_use.map(|it| it.0.start).into_iter().chain(endings).min() else {
            return target.text.len();
        };
        let parsed = self.graph.parsed(&self.to, self.task);
        let holder = parsed.and_then(|parsed| {
            let mut all = parsed.symbols.iter().map(|&id| &parsed[id]);
            let holder = all.find(|it| it.span.bytes().contains(&at))?;
            // Nothing may stand between a function and its overloads.
            let namesakes =
                parsed.declared(holder.scope, holder.name).iter().map(|&id| &parsed[id]);
            let overloads = namesakes.filter(|it| [it.kind, holder.kind] == [Kind::Function; 2]);
            overloads.chain([holder]).map(|it| it.span.bytes().start).min()
        });
        let mut start = line_start(&target.text, holder.unwrap_or(at));
        while start > 0 && target.text[start..].starts_with([' ', '\t', '\n', '\r', ')', ']', '}'])
        {
            start = line_start(&target.text, start - 1);
        }
        whole_lines(&text, start..start + 1).start
    }

    fn finish(mut self) -> Result<(Edits, Draft), EditError> {
        let (source, at) = (self.text_of(&self.from), self.destination());
        let carry = |lines: &Bytes<usize>| {
            let (mut text, mut done) = (String::new(), lines.start);
            for (&(start, end), new) in self.carried.range((lines.start, 0)..(lines.end, 0)) {
                text.extend([source.get(done..start).unwrap_or_default(), new]);
                done = end.max(done);
            }
            (text + source.get(done..lines.end).unwrap_or_default()).trim_end().to_owned()
        };
        let gap = languages::Style::of(&self.to).top_gap;
        let block = Vec::from_iter(self.lines.iter().map(carry)).join(gap) + &self.trailer;
        let target = self.rewriters.of(&self.to)?;
        let before = &target.text[..at];
        let has_imports = target.new_imports().next().is_some();
        let breaks = before
            .chars()
            .rev()
            .take_while(|it| it.is_whitespace())
            .filter(|&it| it == '\n')
            .count();
        let new = match (at < target.text.len(), before.trim().is_empty()) {
            (true, _) => format!("{block}{gap}"),
            (false, true) => format!("{}{block}\n", if has_imports { &gap[1..] } else { "" }),
            (false, false) => format!(
                "{}{block}\n",
                &gap[if has_imports && breaks > 1 { 1 } else { breaks.min(gap.len()) }..]
            ),
        };
        target.replacements.push((at..at, new));
        let edits = self.rewriters.finish(&mut self.draft)?;
        Ok((edits, self.draft))
    }
}
