//! Each case is a tiny workspace. `«add=Cart.add»` in it is a use of `add` and what that must mean:
//! a qualified name or a whole id, `?a|b` for candidates, `external` or `unresolved`.

#![allow(clippy::unwrap_used, reason = "a test's helper fails by panicking")]

mod bad_input;
mod c;
mod csharp;
mod dead;
mod go;
mod java;
mod javascript;
mod live;
mod missing;
mod occurrences;
mod pages;
mod python;
mod queries;
mod rust;
mod scip;

use aeromd_core::{LineIndex, Scope, Task};
use aeromd_graph::Workspace;
use aeromd_symbols::{Certainty, Inventory, SymbolGraph, UseSite};

type Files<'a> = &'a [(&'a str, &'a str)];

fn graph(files: Files<'_>) -> SymbolGraph {
    SymbolGraph::new(&Workspace::from_files(files.iter().copied()).unwrap().snapshot())
}

fn inventory(graph: &SymbolGraph) -> Inventory {
    graph.inventory(&Scope::default(), &Task::default()).unwrap()
}

/// A text without its marks, and the offset and the meaning of each.
fn unmark(marked: &str) -> (String, Vec<(u32, &str)>) {
    let mut pieces = marked.split('«');
    let (mut text, mut marks) = (pieces.next().unwrap().to_owned(), Vec::new());
    for piece in pieces {
        let (mark, rest) = piece.split_once('»').unwrap();
        let (name, meaning) = mark.split_once('=').unwrap();
        marks.push((text.len() as u32, meaning));
        text.extend([name, rest]);
    }
    (text, marks)
}

fn meaning(site: Option<&UseSite>, with_paths: bool) -> String {
    let Some(site) = site else { return "none".into() };
    let names =
        site.targets.iter().map(|id| if with_paths { id } else { id.split_once('#').unwrap().1 });
    let names = names.collect::<Vec<_>>().join("|");
    match site.certainty {
        Certainty::Exact => names,
        Certainty::Candidates => format!("?{names}"),
        Certainty::External => "external".into(),
        _ => "unresolved".into(),
    }
}

/// Checks every mark: in the whole graph, in a question about that one use, and with CRLF.
#[track_caller]
fn check(marked: Files<'_>) {
    let mut wrong = Vec::new();
    for line_end in ["\n", "\r\n"] {
        let marked: Vec<_> =
            marked.iter().map(|(path, text)| (*path, text.replace('\n', line_end))).collect();
        let files: Vec<_> = marked.iter().map(|(path, text)| (*path, unmark(text))).collect();
        let graph = graph(&Vec::from_iter(files.iter().map(|(path, (text, _))| (*path, &**text))));
        let all = inventory(&graph);
        assert!(all.coverage.is_complete(), "{}", all.coverage);
        for (path, (text, marks)) in &files {
            for &(offset, expected) in marks {
                let at = LineIndex::new(text).position(offset);
                let site = all.uses.iter().find(|it| it.path == *path && it.range.start == at);
                let found = meaning(site, expected.contains('#') && !expected.contains(".#"));
                if found != expected {
                    wrong.push(format!(
                        "{path}:{}:{}: {found}, not {expected}",
                        at.line + 1,
                        at.character + 1
                    ));
                }
                if let Some(site) = site {
                    let alone = graph.definition(&site.path, at, &Task::default()).unwrap();
                    let alone = alone.sites.iter().chain(&alone.unresolved).next();
                    assert_eq!(meaning(alone, true), meaning(Some(site), true), "{path} at {at:?}");
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
