//! What a model may do while it researches. Every action reads, and sees only discovered files.

use std::collections::BTreeSet;
use std::error::Error;

use aeromd_core::{LineRange, Scope, WorkspacePath};
use aeromd_search::{PackQuery, Query, Searcher, TextQuery, search_text};
use aeromd_symbols::{Sites, SymbolGraph, UseSite};
use serde::{Deserialize, Serialize};

use crate::cited::{self, Files, listed, spelled};
use crate::{Location, schema};

const MOST_HITS: usize = 100;

pub(super) const INSTRUCTIONS: &str = r#"You research a repository to answer a question about its code. Reply with one of these JSON objects and nothing else, and you will be shown the result:
{"action": "context", "query": "words or names"} shows the lines that fit best
{"action": "callers", "symbol": "Cart.add"} lists the calls of a function, and "callees" those that it makes
{"action": "search", "query": "words"} ranks files by topic
{"action": "grep", "pattern": "regex", "glob": "optional"} finds lines
{"action": "find", "glob": "*.py"} finds files by name
{"action": "list", "path": "folder"} lists a folder
{"action": "outline", "path": "file"} lists declarations with their lines
{"action": "graph", "path": "file"} lists what a file imports, and what imports it
{"action": "read", "path": "file", "start_line": 1, "end_line": 120} shows lines
{"action": "done"} ends the research
Turns are few. You can cite any line that you are shown. Read what you need, then say done."#;

#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum Action {
    Context {
        query: String,
    },
    Callers {
        symbol: String,
    },
    Callees {
        symbol: String,
    },
    Search {
        query: String,
    },
    Grep {
        pattern: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        glob: Option<String>,
    },
    Find {
        #[serde(alias = "pattern")]
        glob: String,
    },
    List {
        #[serde(default)]
        path: String,
    },
    Outline {
        path: String,
    },
    Graph {
        path: String,
    },
    Read {
        #[serde(alias = "file")]
        path: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        start_line: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        end_line: Option<u32>,
    },
    Done,
}

pub(super) fn schema() -> String {
    let action = |names: &[&str], fields: &[(&str, String)]| {
        schema::object(&[&[("action", schema::choice(names))], fields].concat())
    };
    let text = |name| (name, schema::text(200));
    schema::any_of(&[
        action(&["context", "search"], &[text("query")]),
        action(&["callers", "callees"], &[text("symbol")]),
        action(&["grep"], &[text("pattern")]),
        action(&["grep"], &[text("pattern"), text("glob")]),
        action(&["find"], &[text("glob")]),
        action(&["list", "outline", "graph"], &[text("path")]),
        action(
            &["read"],
            &[text("path"), ("start_line", schema::line()), ("end_line", schema::line())],
        ),
        action(&["done"], &[]),
    ])
}

pub(super) struct Explorer<'a> {
    pub(super) files: Files<'a>,
    pub(super) graph: SymbolGraph,
    pub(super) searcher: &'a Searcher,
    /// About the most that one action shows, in bytes.
    pub(super) limit: usize,
    /// The stretches whose text the model has seen, and the declarations in them.
    pub(super) shown: Vec<Location>,
}

impl Explorer<'_> {
    fn show(&mut self, path: &str, lines: LineRange) {
        let whole = Location::new(path, lines.start_line, lines.end_line);
        let declared = self.files.symbols_at(&whole).into_iter().map(|it| cited::lines_of(&it));
        let inside = declared
            .filter(|it| lines.start_line <= it.start_line && it.end_line <= lines.end_line);
        for stretch in std::iter::once(lines).chain(inside) {
            let location = Location::new(path, stretch.start_line, stretch.end_line);
            if stretch.start_line <= stretch.end_line && !self.shown.contains(&location) {
                self.shown.push(location);
            }
        }
    }

    /// Notes one line, which counts from one.
    fn show_line(&mut self, path: &WorkspacePath, line: u32) {
        self.show(spelled(path), LineRange { start_line: line, end_line: line });
    }

    fn calls(&mut self, found: &Sites) -> Vec<String> {
        let call = |site: &UseSite| {
            let (caller, callee) = (site.within.as_deref(), site.targets.first().map(|it| &**it));
            let [caller, callee] = [caller, callee].map(|it| it.unwrap_or("its file"));
            let line = site.range.start.line + 1;
            self.show_line(&site.path, line);
            format!("{}:{line}: {caller} calls {callee}", spelled(&site.path))
        };
        found.sites.iter().take(MOST_HITS).map(call).collect()
    }

    /// An error here is only ever told to the model.
    pub(super) fn run(&mut self, action: &Action) -> Result<String, Box<dyn Error>> {
        let (snapshot, task) = (self.files.snapshot, self.files.task);
        let lines = match action {
            Action::Context { query } => {
                let query = PackQuery::new(query).scope(scope(None)?).tokens(self.limit / 4);
                let pack = self.searcher.pack(&self.graph, &query, task)?;
                pack.excerpts.iter().for_each(|it| self.show(spelled(&it.path), it.lines));
                return Ok(pack.to_string());
            }
            Action::Callers { symbol } => {
                self.calls(&self.graph.callers(symbol.as_str(), 1, task)?)
            }
            Action::Callees { symbol } => {
                self.calls(&self.graph.callees(symbol.as_str(), 1, task)?)
            }
            Action::Search { query } => {
                let ranking =
                    self.searcher.search(snapshot, &Query::new(query).max_results(6), task)?;
                let place = |hit: &aeromd_search::Hit| {
                    let lines = hit
                        .passage
                        .iter()
                        .map(|it| format!(":{}-{}", it.lines.start_line, it.lines.end_line));
                    spelled(&hit.id).to_owned() + &lines.collect::<String>()
                };
                for hit in &ranking.hits {
                    hit.passage.iter().for_each(|it| self.show(spelled(&hit.id), it.lines));
                }
                ranking.hits.iter().map(place).collect()
            }
            Action::Grep { pattern, glob } => {
                let query = TextQuery::new(pattern)
                    .regex(true)
                    .scope(scope(glob.as_deref())?)
                    .max_results(MOST_HITS);
                let found = search_text(snapshot, &query, task)?.matches;
                found.iter().for_each(|it| self.show_line(&it.path, it.line));
                found
                    .iter()
                    .map(|it| format!("{}:{}: {}", spelled(&it.path), it.line, it.text.trim()))
                    .collect()
            }
            Action::Find { glob } => {
                let found = snapshot.select(&scope(Some(glob))?, task)?;
                found.files().iter().map(|it| spelled(it).to_owned()).collect()
            }
            Action::List { path } => entries(&snapshot.files(), &cited::path_of(snapshot, path)?),
            Action::Outline { path } => {
                let file = self.files.get(path)?;
                snapshot.facts(&file.path)?;
                let line = |symbol| {
                    let LineRange { start_line, end_line } = cited::lines_of(symbol);
                    format!("{start_line}-{end_line}: {:?} {}", symbol.kind, symbol.name)
                };
                self.files.symbols(&file).iter().map(line).collect()
            }
            Action::Graph { path } => {
                let path = cited::path_of(snapshot, path)?;
                let (out, back) = (snapshot.references(&path)?, snapshot.backlinks(&path)?);
                let gaps = out.coverage.skipped().chain(back.coverage.skipped());
                let gaps = gaps.filter(|gap| gap.path == path).map(|gap| format!("note: {gap}"));
                let out = out
                    .items
                    .iter()
                    .filter_map(|it| Some(format!("imports {}", spelled(it.resolution.target()?))));
                let back =
                    back.items.iter().map(|it| format!("is used by {}", spelled(&it.source)));
                Vec::from_iter(BTreeSet::from_iter(out.chain(back).chain(gaps)))
            }
            Action::Read { path, start_line, end_line } => {
                let lines = LineRange {
                    start_line: start_line.unwrap_or(1),
                    end_line: end_line.unwrap_or(u32::MAX),
                };
                let file = self.files.get(path)?;
                let text = file.numbered(lines, self.limit);
                let mut numbers = text.lines().filter_map(|it| it.split_once(':')?.0.parse().ok());
                if let Some(start_line) = numbers.next() {
                    let end_line = numbers.next_back().unwrap_or(start_line);
                    self.show(spelled(&file.path), LineRange { start_line, end_line });
                }
                return Ok(text);
            }
            Action::Done => Vec::new(),
        };
        Ok(listed(lines, self.limit))
    }
}

/// Earlier maps are no evidence.
fn scope(glob: Option<&str>) -> Result<Scope, aeromd_core::GlobError> {
    Scope::new(glob.into_iter().filter(|it| !it.is_empty()).chain(["!.roots"]))
}

fn entries(files: &[WorkspacePath], folder: &WorkspacePath) -> Vec<String> {
    let names = files.iter().filter_map(|it| it.below(folder)?.split_inclusive('/').next());
    BTreeSet::from_iter(names).into_iter().map(String::from).collect()
}
