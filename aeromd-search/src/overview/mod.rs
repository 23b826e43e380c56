//! What a repository is, in a few hundred words.

mod about;
mod parts;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aeromd_core::{Coverage, Language, LanguageInfo, Order, Scope, Task, WorkspacePath};
use aeromd_graph::{FileCategory, Role, Site};
use aeromd_symbols::{SymbolGraph, SymbolId};
pub use parts::Part;
use serde::Serialize;

use crate::{BYTES_IN_A_TOKEN, SearchError, excerpt::excerpt};

const MOST_SYMBOLS: usize = 200;
/// A symbol's line and its file's take more than this, in a repository that has many.
const TOKENS_IN_A_SYMBOL: usize = 16;
const LONGEST_SIGNATURE: usize = 140;

/// The shape of a repository or of one folder. Its text, which it displays as, fits its budget.
///
/// Fixtures, examples, and generated and vendored files are only counted, unless they are all there is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Overview {
    /// The title and the first paragraph of its README.
    pub about: Option<String>,
    /// How many files each language has, most first.
    pub languages: Vec<(Language, usize)>,
    /// Its packages, or the main folders of its one package, largest first.
    pub parts: Vec<Part>,
    /// Its documentation sites and vaults.
    pub sites: Vec<Site>,
    /// The files that a program or a library starts at, by their usual names.
    pub entry_points: Vec<WorkspacePath>,
    /// The functions and types that the most other files use.
    pub symbols: Vec<CentralSymbol>,
    /// The folders of its tests, each with its number of files, largest first.
    pub tests: Vec<(WorkspacePath, usize)>,
    /// The same for its pages.
    pub documents: Vec<(WorkspacePath, usize)>,
    /// The same for what is put aside.
    pub aside: Vec<(WorkspacePath, usize)>,
    /// Whether the budget cut a list.
    pub truncated: bool,
    /// What its text takes.
    pub tokens: usize,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// A symbol that many files use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CentralSymbol {
    /// Its id.
    pub id: SymbolId,
    /// Its line, counted from one.
    pub line: u32,
    /// What stands before its body, on one line.
    pub signature: String,
    /// How many other files use it, tests apart.
    pub users: usize,
}

/// Describes a folder, or with `None` the whole workspace, in at most `tokens` of four bytes each.
///
/// # Errors
/// If the folder is not there, or the task is stopped.
pub fn overview(
    graph: &SymbolGraph,
    folder: Option<&WorkspacePath>,
    tokens: usize,
    task: &Task,
) -> Result<Overview, SearchError> {
    let snapshot = graph.snapshot();
    let scope = folder.filter(|it| !it.is_root()).map(Scope::only).unwrap_or_default();
    let selection = snapshot.select(&scope, task)?;
    if let (Some(folder), []) = (folder.filter(|it| !it.is_root()), selection.files()) {
        return Err(aeromd_graph::Error::NotFound(folder.clone()).into());
    }
    // What is asked about does not stand back, whatever its name.
    let is_aside = |path: &WorkspacePath| {
        let below = folder.and_then(|folder| path.root().join(path.below(folder)?));
        FileCategory::of(below.as_ref().unwrap_or(path)).is_some()
    };
    let nodes = selection.files().iter().filter(|it| LanguageInfo::of(it.name()).is_some());
    let (mut aside, mut own): (Vec<_>, Vec<_>) = nodes.partition(|it| is_aside(it));
    if own.is_empty() {
        std::mem::swap(&mut aside, &mut own);
    }
    let of = |role| Vec::from_iter(own.iter().copied().filter(|it| Role::of(it) == role));
    let (code, depth) = (of(Role::Code), folder.map_or(0, |it| it.ancestors().count() - 1));
    let manifests: Vec<_> = selection.files().iter().filter(|it| !is_aside(it)).collect();
    let parts = parts::of(snapshot, if code.is_empty() { &own } else { &code }, &manifests);

    let mut overview = Overview {
        about: about::of(snapshot, folder),
        languages: counted(own.iter().filter_map(|it| Language::of(it.name()))),
        entry_points: parts::entry_points(&code, &manifests),
        parts,
        sites: snapshot
            .sites()
            .into_iter()
            .filter(|it| scope.reaches(&it.root) && !is_aside(&it.root))
            .collect(),
        symbols: central_symbols(graph, &code, tokens, task)?,
        tests: counted(
            of(Role::Test)
                .into_iter()
                .filter_map(|it| home(it, depth, |it| Role::of(it) == Role::Test)),
        ),
        documents: counted(
            of(Role::Document).into_iter().filter_map(|it| home(it, depth, |_| true)),
        ),
        aside: counted(aside.into_iter().filter_map(|it| home(it, depth, is_aside))),
        truncated: false,
        tokens: 0,
        coverage: snapshot.coverage(),
    };
    overview.fit(tokens.saturating_mul(BYTES_IN_A_TOKEN));
    Ok(overview)
}

fn counted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.order_by_key(|it| Reverse(it.1));
    counts
}

/// The highest folder below `depth` in which any file would be of a kind, or else the file's own.
fn home(
    file: &WorkspacePath,
    depth: usize,
    is_of_kind: impl Fn(&WorkspacePath) -> bool,
) -> Option<WorkspacePath> {
    let folders = Vec::from_iter(file.ancestors().skip(1));
    let extension = file.name().rsplit('.').next().unwrap_or_default();
    let decides = |folder: &&WorkspacePath| {
        folder.join(&format!("a.{extension}")).is_some_and(|it| is_of_kind(&it))
    };
    folders.iter().rev().skip(depth + 1).find(decides).or(folders.first()).cloned()
}

fn central_symbols(
    graph: &SymbolGraph,
    code: &[&WorkspacePath],
    tokens: usize,
    task: &Task,
) -> Result<Vec<CentralSymbol>, SearchError> {
    let mut counts =
        graph.user_counts(code, MOST_SYMBOLS.min(tokens / TOKENS_IN_A_SYMBOL), task)?;
    counts.retain(|(symbol, _)| code.binary_search(&&symbol.path).is_ok());
    counts.order_by_key(|it| Reverse(it.1));
    let central = counts.into_iter().take(MOST_SYMBOLS).map(|(symbol, users)| {
        let signature = graph.describe(&symbol, task).map(|it| it.signature).unwrap_or_default();
        let signature = Vec::from_iter(signature.split_whitespace())
            .join(" ")
            .replace("( ", "(")
            .replace(", )", ")");
        let (line, signature) =
            (symbol.selection_range.start.line + 1, excerpt(&signature, 0, LONGEST_SIGNATURE));
        CentralSymbol { id: symbol.id, line, signature, users }
    });
    Ok(central.collect())
}
