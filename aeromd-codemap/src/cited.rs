//! The files that a map or a model names. Only discovered files can be reached through here.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use aeromd_core::{LineIndex, LineRange, Span, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};
use aeromd_parse::{Dialect, Symbol};

use crate::Location;

/// Reads each file once.
pub(crate) struct Files<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) task: &'a Task,
    read: HashMap<WorkspacePath, Rc<File>>,
}

pub(crate) struct File {
    pub(crate) path: WorkspacePath,
    text: String,
    lines: Vec<Span>,
    symbols: OnceCell<Vec<Symbol>>,
}

/// The id of a path as a map spells it.
pub(crate) fn path_of(snapshot: &Snapshot, file: &str) -> Result<WorkspacePath, Error> {
    let file = file.replace('\\', "/");
    match snapshot.path(&file) {
        Err(Error::Path(aeromd_core::PathError::NoRoot { .. })) => {
            snapshot.path(format!("0:{file}"))
        }
        path => path,
    }
}

/// How a map spells an id. The first root needs no number, so other programs can read the map.
pub(crate) fn spelled(path: &WorkspacePath) -> &str {
    if path.root_index() == 0 { path.relative() } else { path.as_str() }
}

impl<'a> Files<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, task: &'a Task) -> Self {
        Self { snapshot, task, read: HashMap::new() }
    }

    pub(crate) fn get(&mut self, file: &str) -> Result<Rc<File>, Error> {
        let path = path_of(self.snapshot, file)?;
        if let Some(known) = self.read.get(&path) {
            return Ok(known.clone());
        }
        let text = self.snapshot.including(&path, self.task)?.read(&path)?.into_string();
        let index = LineIndex::new(&text);
        let lines = (0..index.line_count()).filter_map(|line| index.line_span(line)).collect();
        let file = Rc::new(File { path: path.clone(), text, lines, symbols: OnceCell::new() });
        Ok(self.read.entry(path).or_insert(file).clone())
    }

    /// A file's outline, which is empty if it can have none.
    pub(crate) fn symbols<'f>(&self, file: &'f File) -> &'f [Symbol] {
        let limits = self.snapshot.budgets().syntax;
        let parse = |dialect| aeromd_parse::outline(&file.text, dialect, limits, self.task).ok();
        file.symbols.get_or_init(|| {
            Dialect::of(file.path.name()).and_then(parse).map_or(Vec::new(), |it| it.symbols)
        })
    }

    /// The symbols that stand in a location's lines or around them.
    pub(crate) fn symbols_at(&mut self, location: &Location) -> Vec<Symbol> {
        let Ok(file) = self.get(&location.file) else { return Vec::new() };
        let overlaps = |symbol: &&Symbol| {
            let LineRange { start_line, end_line } = lines_of(symbol);
            start_line <= location.end_line && location.start_line <= end_line
        };
        self.symbols(&file).iter().filter(overlaps).cloned().collect()
    }

    /// The cited lines with their numbers, for a model, in about `limit` bytes.
    pub(crate) fn excerpts(&mut self, locations: &[Location], limit: usize) -> String {
        let share = limit / locations.len().max(1);
        let excerpt = |location: &Location| {
            Some(format!(
                "{location}\n{}",
                self.get(&location.file).ok()?.numbered(location.lines(), share)
            ))
        };
        locations.iter().filter_map(excerpt).collect()
    }
}

/// The lines of a declaration, or of a heading's section.
pub(crate) fn lines_of(symbol: &Symbol) -> LineRange {
    let range = symbol.section_range.unwrap_or(symbol.range);
    let start_line = range.start.line + 1;
    LineRange {
        start_line,
        end_line: start_line.max(range.end.line + u32::from(range.end.character > 0)),
    }
}

impl File {
    pub(crate) fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    pub(crate) fn has(&self, lines: LineRange) -> bool {
        1 <= lines.start_line
            && lines.start_line <= lines.end_line
            && lines.end_line <= self.line_count()
    }

    /// Every line, without its line break.
    pub(crate) fn all_lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|span| &self.text[span.bytes()])
    }

    /// Those of `lines` that exist, each with its number.
    pub(crate) fn lines(&self, lines: LineRange) -> impl DoubleEndedIterator<Item = (u32, &str)> {
        let numbers = lines.start_line.max(1)..=lines.end_line.min(self.line_count());
        numbers.map(|number| (number, &self.text[self.lines[number as usize - 1].bytes()]))
    }

    pub(crate) fn numbered(&self, lines: LineRange, limit: usize) -> String {
        listed(self.lines(lines).map(|(number, line)| format!("{number}: {line}")), limit)
    }
}

/// As many lines as fit in about `limit` bytes, and word of the rest.
pub(crate) fn listed(lines: impl IntoIterator<Item = String>, limit: usize) -> String {
    const LONGEST_LINE: usize = 300;
    let mut text = String::new();
    for line in lines {
        if text.len() >= limit {
            return text + "(more follows, and is not shown)\n";
        }
        text.extend([&line[..line.floor_char_boundary(LONGEST_LINE)], "\n"]);
    }
    text
}

/// Whether `name` stands in `text` as a whole word.
pub(crate) fn names(text: &str, name: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole =
        |(at, _)| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word);
    !name.is_empty() && text.match_indices(name).any(is_whole)
}
