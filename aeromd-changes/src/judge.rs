//! Tells whether a change is to blame for a use that means nothing, or for a call that does not fit.

use std::collections::BTreeSet;

use aeromd_core::{LineIndex, SourceText, Task, WorkspacePath};
use aeromd_graph::{Problem, ProblemCode, Snapshot};
use aeromd_symbols::SymbolId;
use aeromd_symbols::comparison::{Misfit, UseStatus, Vacancy};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Changes, Status};

pub(crate) struct Judge<'a> {
    changes: &'a Changes,
    task: &'a Task,
    names: BTreeSet<String>,
    /// The new lines of code that spell each of the names.
    respelled: FxHashMap<&'a str, Vec<(&'a WorkspacePath, u32)>>,
    /// The symbols that overrode another, which is then still there.
    overrides: FxHashSet<&'a SymbolId>,
}

/// A use, with its line.
type Lined = (UseStatus, String);

impl<'a> Judge<'a> {
    pub(crate) fn new(changes: &'a Changes, names: BTreeSet<String>, task: &'a Task) -> Self {
        let (mut respelled, mut overrides) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for file in &changes.revised {
            let is_code = !file.after.names.is_empty();
            for (number, line) in file.new_lines().filter(|_| is_code) {
                let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
                for word in words.filter(|&word| names.contains(word)) {
                    respelled.entry(word).or_default().push((&file.change.path, number));
                }
            }
            for part in file.before.parts.iter().filter(|it| names.contains(&it.symbol.name)) {
                let holder = part.holder.map(|it| &file.before.parts[it]);
                let opening = holder.and_then(|part| {
                    file.before.text_of(part).lines().find(|it| it.starts_with("impl"))
                });
                let text = file.before.text_of(part);
                let calls_base = ["super().", "super."]
                    .iter()
                    .any(|it| text.contains(&format!("{it}{}", part.symbol.name)));
                let is_marked = ["@Override", "@override", "override "]
                    .iter()
                    .any(|it| text.trim_start().starts_with(it));
                let is_override =
                    calls_base || is_marked || opening.is_some_and(|it| it.contains(" for "));
                overrides.extend(is_override.then_some(&part.symbol.id));
            }
        }
        Self { changes, task, names, respelled, overrides }
    }

    pub(crate) fn file(&self, path: &WorkspacePath) -> Vec<Problem> {
        let Changes { base, head, .. } = self.changes;
        let mut faulty = head.statuses(path, &self.names, self.task);
        faulty.retain(|it| it.vacancy.is_some() || it.misfit.is_some());
        if faulty.is_empty() {
            return Vec::new();
        }
        let moved = self.changes.revised(path).and_then(|it| it.change.previous_path.as_ref());
        let old_path = moved.unwrap_or(path);
        let mut earlier = FxHashMap::<String, Vec<Lined>>::default();
        for found in
            with_lines(base.snapshot(), old_path, base.statuses(old_path, &self.names, self.task))
        {
            earlier.entry(found.0.name.clone()).or_default().push(found);
        }
        let faulty_lines: FxHashSet<_> = faulty.iter().map(|it| it.range.start.line).collect();
        let problem = |(now, line): Lined| {
            let earlier = earlier.get(&now.name).map_or(&[][..], Vec::as_slice);
            let (code, message) = match (&now.misfit, now.vacancy) {
                (Some(misfit), _) => {
                    let was_so = earlier
                        .iter()
                        .any(|(it, old_line)| *old_line == line && it.misfit.is_some());
                    (!was_so).then(|| (ProblemCode::Arguments, describe(misfit, &now.name)))?
                }
                (None, vacancy) => {
                    let is_elsewhere =
                        |&(file, line): &(_, u32)| file != path || !faulty_lines.contains(&line);
                    let is_respelled = self
                        .respelled
                        .get(&*now.name)
                        .is_some_and(|it| it.iter().any(is_elsewhere));
                    self.loss(&now.name, &line, vacancy?, earlier, is_respelled)?
                }
            };
            Some(Problem::at(path, now.range, code, message, now.name))
        };
        with_lines(head.snapshot(), path, faulty).into_iter().filter_map(problem).collect()
    }

    /// What to say of a use that means nothing now, given the uses of its name that its file had.
    fn loss(
        &self,
        name: &str,
        line: &str,
        Vacancy { is_member, is_certain }: Vacancy,
        earlier: &[Lined],
        is_respelled: bool,
    ) -> Option<(ProblemCode, String)> {
        // A new line counts only where it is certain that it means nothing.
        let is_new = earlier.iter().all(|(_, old_line)| old_line != line);
        let alike =
            earlier.iter().filter(|(_, old_line)| old_line == line || (is_new && is_certain));
        let meant = alike.filter_map(|(it, _)| it.targets.first());
        let id = meant.into_iter().find(|id| !is_member || self.has_left_its_type(id))?;

        let change = self.changes.symbols.iter().find(|it| it.previous_id.as_ref() == Some(id));
        let fate = match change {
            Some(it) if it.status == Status::Renamed => {
                format!("was renamed to `{}`", it.symbol.name)
            }
            Some(it) => format!("has moved to `{}`", it.symbol.id),
            None if self.is_still_declared(id) => "is no longer imported or exported".into(),
            None => format!("was removed from `{}`", id.path()),
        };
        // What the change now says of the name can be a way to supply it that is not understood.
        match (is_certain, is_respelled) {
            (true, _) if !(is_member && is_respelled) => {
                Some((ProblemCode::MissingName, format!("`{name}` {fate}; change this use")))
            }
            (false, true) => None,
            (false, _) if self.overrides.contains(id) => None,
            _ => Some((
                ProblemCode::RemovedName,
                format!(
                    "`{name}` {fate}; change this use, unless something that is not read supplies it"
                ),
            )),
        }
    }

    fn is_still_declared(&self, id: &SymbolId) -> bool {
        let found = self.changes.head.find(id, self.task);
        found.is_ok_and(|found| found.items.iter().any(|it| it.id == *id))
    }

    /// Whether a member is gone while its type is still there.
    fn has_left_its_type(&self, id: &SymbolId) -> bool {
        let holder = id.rsplit_once('.').map_or("", |it| it.0);
        let find = |id| self.changes.head.find(id, self.task).is_ok_and(|it| !it.items.is_empty());
        // In Go and Rust, a type can be declared apart from its members.
        let name = holder.rsplit(['#', '.']).next().unwrap_or_default();
        !self.is_still_declared(id) && (find(holder) || find(name))
    }
}

fn with_lines(snapshot: &Snapshot, path: &WorkspacePath, uses: Vec<UseStatus>) -> Vec<Lined> {
    let text = snapshot.read(path).map(SourceText::into_string).unwrap_or_default();
    let lines = LineIndex::new(&text);
    let lined = |found: UseStatus| {
        let span = lines.line_span(found.range.start.line).unwrap_or_default();
        let line = text[span.bytes()].trim();
        (found, line[..line.floor_char_boundary(LONGEST_LINE)].into())
    };
    uses.into_iter().map(lined).collect()
}

/// How much of a line tells it from others.
const LONGEST_LINE: usize = 400;

fn describe(misfit: &Misfit, name: &str) -> String {
    match misfit {
        Misfit::TooMany(1) => format!("`{name}` now takes 1 argument by position; pass no more"),
        Misfit::TooMany(most) => {
            format!("`{name}` now takes {most} arguments by position; pass no more")
        }
        Misfit::Missing(parameter) if parameter.is_empty() => {
            format!("`{name}` now needs more arguments; pass them")
        }
        Misfit::Missing(parameter) => format!("`{name}` now needs `{parameter}`; pass it"),
        Misfit::Unknown(parameter) => {
            format!("`{name}` does not take `{parameter}`; name a parameter that it has")
        }
    }
}
