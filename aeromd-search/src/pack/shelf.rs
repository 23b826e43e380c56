//! Fills a budget with excerpts, so that no line is given twice.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aeromd_core::{LineIndex, LineRange, Scope, SourceText, Task, WorkspacePath};
use aeromd_symbols::{Symbol, SymbolGraph, SymbolKind};

use super::{Candidate, Excerpt, LEFT_OUT};
use crate::relevance::shared_words;

/// A function of up to this many bytes is given whole.
const SMALL: usize = 1600;
/// The percentage of a budget that is kept for naming what did not fit.
const KEPT_BACK: usize = 2;
/// The most lines and bytes with which one file leads a pack.
const LEAD_LINES: u32 = 3;
const LEAD_BYTES: usize = 300;
const MOST_LEFT_OUT: usize = 8;
/// After this many candidates have not fitted, the rest are not tried.
const MOST_MISSES: usize = 20;

pub(super) struct Shelf<'a> {
    graph: &'a SymbolGraph,
    scope: &'a Scope,
    task: &'a Task,
    budget: usize,
    spent: usize,
    files: BTreeMap<WorkspacePath, File>,
    excerpts: Vec<Excerpt>,
    left_out: Vec<Excerpt>,
}

struct File {
    text: String,
    lines: LineIndex<'static>,
    symbols: Vec<Symbol>,
}

pub(super) fn lines_of(symbol: &Symbol) -> LineRange {
    LineRange { start_line: symbol.range.start.line + 1, end_line: symbol.range.end.line + 1 }
}

/// `Cart.add`
pub(super) fn name_of(symbol: &Symbol) -> &str {
    symbol.id.name().trim_start_matches("impl ")
}

impl File {
    fn text(&self, lines: LineRange) -> &str {
        self.lines.lines_span(lines).map_or("", |span| &self.text[span.bytes()])
    }

    /// The declarations around a line that have more than one line, outermost first.
    fn around(&self, line: u32) -> impl DoubleEndedIterator<Item = &Symbol> {
        self.symbols.iter().filter(move |symbol| {
            let LineRange { start_line, end_line } = lines_of(symbol);
            start_line < end_line && (start_line..=end_line).contains(&line)
        })
    }

    /// The lines with the rest of each small function that they cut through, and no blank line at an end.
    fn widened(&self, lines: LineRange) -> LineRange {
        let small = |line| {
            let functions = self
                .around(line)
                .filter(|it| matches!(it.kind, SymbolKind::Function | SymbolKind::Method));
            functions.map(lines_of).find(|&it| self.text(it).len() <= SMALL)
        };
        let end_line = lines.end_line.min(self.lines.line_count());
        self.trimmed(LineRange {
            start_line: small(lines.start_line).map_or(lines.start_line, |it| it.start_line),
            end_line: small(end_line).map_or(end_line, |it| it.end_line),
        })
    }

    fn trimmed(&self, LineRange { start_line, end_line }: LineRange) -> LineRange {
        let has_text = |&line: &u32| {
            !self.text(LineRange { start_line: line, end_line: line }).trim().is_empty()
        };
        let start_line = (start_line..=end_line).find(has_text).unwrap_or(end_line + 1);
        LineRange {
            start_line,
            end_line: (start_line..=end_line).rfind(has_text).unwrap_or(end_line),
        }
    }

    fn excerpt(&self, candidate: &Candidate, lines: LineRange) -> Excerpt {
        let declared = self.around(lines.start_line.midpoint(lines.end_line)).next_back();
        Excerpt {
            path: candidate.path.clone(),
            lines,
            symbol: declared.map(|it| name_of(it).into()).or_else(|| candidate.symbol.clone()),
            reason: candidate.reason.clone(),
            text: self
                .text(lines)
                .replace("\r\n", "\n")
                .replace('\r', "\n")
                .trim_end_matches('\n')
                .into(),
        }
    }
}

impl<'a> Shelf<'a> {
    pub(super) fn new(
        graph: &'a SymbolGraph,
        scope: &'a Scope,
        budget: usize,
        task: &'a Task,
    ) -> Self {
        let (spent, files, excerpts, left_out) = Default::default();
        Self { graph, scope, task, budget, spent, files, excerpts, left_out }
    }

    pub(super) fn excerpts(&self) -> &[Excerpt] {
        &self.excerpts
    }

    /// Adds candidates in order, while they take no more than a percentage of the budget.
    pub(super) fn add_within(
        &mut self,
        percent: usize,
        candidates: impl IntoIterator<Item = Candidate>,
    ) {
        let limit =
            (self.spent + self.budget * percent / 100).min(self.budget * (100 - KEPT_BACK) / 100);
        let mut misses = 0;
        for candidate in candidates.into_iter().filter(|it| self.scope.contains(&it.path)) {
            misses += usize::from(!self.add(&candidate, limit));
            if misses == MOST_MISSES {
                break;
            }
        }
    }

    /// Adds a few lines of each candidate whose file is not shown yet: those with most of the query.
    pub(super) fn add_leads(&mut self, candidates: &[Candidate], query: &str) {
        let is_new = |it: &&Candidate| self.excerpts.iter().all(|shown| shown.path != it.path);
        let candidates = Vec::from_iter(candidates.iter().filter(is_new));
        let (mut shared, limit) = (shared_words(query), self.budget * (100 - KEPT_BACK) / 100);
        for (place, candidate) in candidates.iter().enumerate() {
            let left = limit.saturating_sub(self.spent);
            let share = (left / (candidates.len() - place)).min(LEAD_BYTES);
            self.load(&candidate.path);
            let file = &self.files[&candidate.path];
            let LineRange { start_line, end_line } = file.trimmed(candidate.lines);
            let single = |line| LineRange { start_line: line, end_line: line };
            let worth = |&line: &u32| {
                let text = file.text(single(line));
                (text.len() < LEAD_BYTES / 2, shared(text).len(), Reverse(line))
            };
            let Some(best) = (start_line..=end_line).max_by_key(worth) else { continue };
            let sizes = (0..LEAD_LINES).rev().map(|more| {
                let lines = LineRange { start_line: best, end_line: end_line.min(best + more) };
                file.excerpt(candidate, file.trimmed(lines))
            });
            // One line is worth more than its share, since it names a file.
            let fits = |excerpt: &Excerpt| {
                let room = if excerpt.lines == single(best) { left.min(LEAD_BYTES) } else { share };
                excerpt.to_string().len() <= room && !excerpt.text.is_empty()
            };
            if let Some(lead) = sizes.into_iter().find(fits) {
                self.spent += lead.to_string().len();
                self.excerpts.push(lead);
            }
        }
    }

    fn load(&mut self, path: &WorkspacePath) {
        let (graph, task) = (self.graph, self.task);
        self.files.entry(path.clone()).or_insert_with(|| {
            let text = graph.snapshot().read(path).map(SourceText::into_string).unwrap_or_default();
            let symbols = graph.declarations(path, task).map(|it| it.1).unwrap_or_default();
            File { lines: LineIndex::owning(text.clone()), text, symbols }
        });
    }

    /// Says whether there was room.
    fn add(&mut self, candidate: &Candidate, limit: usize) -> bool {
        let path = &candidate.path;
        self.load(path);
        let file = &self.files[path];
        let mut lines = file.widened(candidate.lines);
        if lines.start_line > lines.end_line {
            return true;
        }
        // Excerpts that it meets or nearly meets become one, in the place of the first.
        let meets = |excerpt: &Excerpt| {
            excerpt.path == *path
                && excerpt.lines.start_line <= lines.end_line + 2
                && lines.start_line <= excerpt.lines.end_line + 2
        };
        let met: Vec<_> =
            (0..self.excerpts.len()).filter(|&it| meets(&self.excerpts[it])).collect();
        let (own, mut freed) = (file.excerpt(candidate, lines), 0);
        for other in met.iter().map(|&it| &self.excerpts[it]) {
            lines.start_line = lines.start_line.min(other.lines.start_line);
            lines.end_line = lines.end_line.max(other.lines.end_line);
            freed += other.to_string().len();
        }
        let mut excerpt = match met.first().map(|&it| &self.excerpts[it]) {
            Some(first) => {
                Excerpt { lines, text: file.excerpt(candidate, lines).text, ..first.clone() }
            }
            None => own.clone(),
        };
        // A small budget still gets the start of the best.
        while self.spent == 0
            && excerpt.to_string().len() > limit
            && lines.start_line < lines.end_line
        {
            lines.end_line = lines.start_line.midpoint(lines.end_line);
            excerpt = file.excerpt(candidate, lines);
        }
        let spent = self.spent - freed + excerpt.to_string().len();
        if spent > limit {
            self.left_out.push(Excerpt { text: String::new(), ..own });
            return false;
        }
        self.spent = spent;
        met.iter().rev().for_each(|&place| _ = self.excerpts.remove(place));
        self.excerpts.insert(met.first().copied().unwrap_or(self.excerpts.len()), excerpt);
        true
    }

    /// The excerpts, and as many of those that did not fit as can be named.
    pub(super) fn finish(self) -> (Vec<Excerpt>, Vec<Excerpt>) {
        let Self { excerpts, left_out, budget, spent, .. } = self;
        let (mut named, mut room) =
            (Vec::<Excerpt>::new(), (budget - spent).saturating_sub(LEFT_OUT.len()));
        for missed in left_out {
            let holds = |excerpt: &Excerpt| {
                excerpt.path == missed.path
                    && excerpt.lines.start_line <= missed.lines.start_line
                    && missed.lines.end_line <= excerpt.lines.end_line
            };
            let left = room.checked_sub(missed.place().len() + 1);
            if let Some(left) = left.filter(|_| {
                !excerpts.iter().chain(&named).any(holds) && named.len() < MOST_LEFT_OUT
            }) {
                room = left;
                named.push(missed);
            }
        }
        (excerpts, named)
    }
}
