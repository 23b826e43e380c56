//! The lines that a question needs, under a budget.

mod clues;
mod neighbours;
mod passages;
mod shelf;

use std::fmt;

use aeromd_core::{Coverage, LineRange, Scope, Task, WorkspacePath};
use aeromd_symbols::SymbolGraph;
use serde::Serialize;
use shelf::Shelf;

use crate::error::LONGEST_QUERY;
use crate::{BYTES_IN_A_TOKEN, Mode, Query, SearchError, Searcher, one_line};

/// The files whose passages are weighed.
const FILES_WEIGHED: usize = 20;
/// A larger budget is taken as this.
const MOST_TOKENS: usize = 50_000;

/// What [`Searcher::pack`] is asked.
#[derive(Clone, Debug)]
#[must_use]
pub struct PackQuery {
    text: String,
    tokens: usize,
    scope: Scope,
}

impl PackQuery {
    /// Asks for 4,000 tokens about a question, an issue's text, a stack trace or some names.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), tokens: 4000, scope: Scope::default() }
    }

    /// Sets the budget, in tokens of four bytes. More than 50,000 are not used.
    pub fn tokens(self, tokens: usize) -> Self {
        Self { tokens: tokens.min(MOST_TOKENS), ..self }
    }

    /// Takes lines only from these files.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

/// The lines that a person would have to read. Its text, which it displays as, fits its budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pack {
    /// Best first. No line is in two.
    pub excerpts: Vec<Excerpt>,
    /// The next best, for which there was no room. They have no text.
    pub left_out: Vec<Excerpt>,
    /// How many files have a word of the query.
    pub total_files: usize,
    /// What its text takes.
    pub tokens: usize,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// Some lines of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Excerpt {
    /// The file.
    pub path: WorkspacePath,
    /// The lines.
    #[serde(flatten)]
    pub lines: LineRange,
    /// The declaration or the heading that holds them.
    pub symbol: Option<String>,
    /// Why they were chosen, as a phrase.
    pub reason: String,
    /// What they say.
    pub text: String,
}

/// Lines that are worth showing, if there is room.
#[derive(Clone)]
struct Candidate {
    path: WorkspacePath,
    lines: LineRange,
    symbol: Option<String>,
    reason: String,
}

impl Searcher {
    /// Gathers what a text names, what its words fit best, and the callers, callees, types, tests and
    /// pages of the best of that. It uses embeddings if there is a model.
    ///
    /// # Errors
    /// If the query is empty, a model or provider fails, or the task is stopped.
    pub fn pack(
        &self,
        graph: &SymbolGraph,
        query: &PackQuery,
        task: &Task,
    ) -> Result<Pack, SearchError> {
        let (snapshot, whole) = (graph.snapshot(), query.text.trim());
        let text = &whole[..whole.floor_char_boundary(LONGEST_QUERY)];
        let asked = Query::new(text)
            .mode(Mode::Hybrid)
            .scope(query.scope.clone())
            .max_results(FILES_WEIGHED);
        let ranking = self.search(snapshot, &asked, task)?;
        let fitting = passages::ranked(&*self.index(snapshot, task)?, snapshot, text, &ranking);

        let mut shelf = Shelf::new(graph, &query.scope, query.tokens * BYTES_IN_A_TOKEN, task);
        shelf.add_within(40, clues::frames(snapshot, whole));
        // A list of names asks for those before anything else.
        let named = clues::named(graph, text, &ranking, task);
        let is_a_list = named.len() > 1 && named.len() * 2 >= text.split_whitespace().count();
        shelf.add_within(if is_a_list { 100 } else { 25 }, named);
        shelf.add_leads(&passages::leads(&ranking, &fitting), text);
        let (best, rest) = fitting.split_at(fitting.len().min(3));
        shelf.add_within(100, best.iter().cloned());
        shelf.add_within(15, neighbours::of(graph, shelf.excerpts(), text, &ranking, task));
        shelf.add_within(100, rest.iter().cloned());
        task.check()?;

        let (excerpts, left_out) = shelf.finish();
        let mut pack = Pack {
            excerpts,
            left_out,
            total_files: ranking.total,
            tokens: 0,
            coverage: ranking.coverage,
        };
        pack.tokens = pack.to_string().len().div_ceil(BYTES_IN_A_TOKEN);
        Ok(pack)
    }
}

impl Pack {
    /// Why it has no excerpt, and what to do.
    pub fn why_empty(&self) -> Option<&'static str> {
        match (self.excerpts.is_empty(), self.total_files) {
            (false, _) => None,
            (true, 0) => {
                Some("No file has a word of the query; try other words, or a name from the code.")
            }
            (true, _) => Some("Nothing fits in so few tokens; ask for 500 or more."),
        }
    }
}

impl Excerpt {
    /// `src/cart.py:10-24 Cart.add`
    fn place(&self) -> String {
        let LineRange { start_line, end_line } = self.lines;
        let symbol = self.symbol.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
        one_line(&format!("{}:{start_line}-{end_line}{symbol}", self.path))
    }
}

/// Each line of a file follows its number and a bar, so none can pass for a heading.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})", self.place(), one_line(&self.reason))?;
        let lines = (self.lines.start_line..).zip(self.text.lines());
        lines.into_iter().try_for_each(|(number, line)| writeln!(f, "{number}|{}", one_line(line)))
    }
}

const LEFT_OUT: &str = "No room for:\n";

impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.excerpts.iter().try_for_each(|it| it.fmt(f))?;
        f.write_str(if self.left_out.is_empty() { "" } else { LEFT_OUT })?;
        self.left_out.iter().try_for_each(|it| writeln!(f, "{}", it.place()))
    }
}
