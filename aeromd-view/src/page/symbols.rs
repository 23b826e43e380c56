//! The symbols of the page, and the edges between them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{NodeKind, Tree};
use aeromd_changes::ChangeError;
use aeromd_core::{FileKind, LineIndex, Scope, Task};
use aeromd_graph::Snapshot;
use aeromd_symbols::{Certainty, Inventory, SymbolGraph, SymbolKind, UseKind};
use serde::Serialize;

use super::data::Edge;
use super::quotes::Quotes;

#[derive(Serialize)]
pub(super) struct Symbol {
    /// What follows the file's path and `#` in its id.
    name: String,
    kind: SymbolKind,
    file: usize,
    line: u32,
    /// How many uses of its name might mean it, for all that is known.
    unresolved: usize,
}

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) symbols: Vec<Symbol>,
    /// A use outside any symbol starts at its file.
    pub(super) uses: Vec<Edge>,
}

impl Symbols {
    pub(super) fn read(
        graph: &SymbolGraph,
        tree: &Tree,
        max_files: usize,
        quotes: &mut Quotes,
        notes: &mut Vec<String>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let is_code = |kind| matches!(kind, NodeKind::File(it) if it.info().kind == FileKind::Code);
        let files = tree.parts().iter().filter(|part| is_code(part.kind)).count();
        if files > max_files {
            notes.push(format!(
                "Symbols are left out, since there are {files} files of code. \
                 Raise `--max-symbol-files` or narrow `--scope`."
            ));
            return Ok(Self::default());
        }
        let inventory = graph.inventory(&Scope::default(), task)?;
        if inventory.coverage != graph.snapshot().coverage() && !inventory.coverage.is_complete() {
            notes.push(format!("Of symbols, {}.", inventory.coverage));
        }

        let unresolved = unresolved_names(graph.snapshot(), &inventory);
        let (mut symbols, mut numbers) = (Vec::new(), HashMap::new());
        for symbol in &inventory.symbols {
            let Some(file) = tree.position(symbol.path.as_str()) else { continue };
            numbers.insert(&*symbol.id, tree.parts().len() + symbols.len());
            symbols.push(Symbol {
                name: symbol.id.get(symbol.path.as_str().len() + 1..).unwrap_or_default().into(),
                kind: symbol.kind,
                file,
                line: symbol.selection_range.start.line + 1,
                unresolved: unresolved.get(&symbol.name).copied().unwrap_or(0),
            });
        }
        Ok(Self { symbols, uses: uses(graph, &inventory, tree, &numbers, quotes, task) })
    }
}

fn uses(
    graph: &SymbolGraph,
    inventory: &Inventory,
    tree: &Tree,
    numbers: &HashMap<&str, usize>,
    quotes: &mut Quotes,
    task: &Task,
) -> Vec<Edge> {
    let mut edges = BTreeMap::<_, (BTreeSet<String>, BTreeSet<u32>)>::new();
    let mut add = |source: usize, target: usize, kind: String, line: u32| {
        let (kinds, lines) = edges.entry((source, target)).or_default();
        kinds.insert(kind);
        lines.insert(line);
    };
    let number = |id: &str| numbers.get(id).copied();

    // An import only makes a name usable, and is the files' edge.
    for site in inventory.uses.iter().filter(|site| site.kind != UseKind::Import) {
        let Some(file) = tree.position(site.path.as_str()) else { continue };
        let source = site.within.as_deref().and_then(number).unwrap_or(file);
        let doubt = if site.certainty == Certainty::Exact { "" } else { "possible " };
        for target in site.targets.iter().filter_map(|id| number(id)).filter(|&it| it != source) {
            let kind = format!("{doubt}{}", site.kind.as_str());
            add(source, target, kind, quotes.want(file, site.range));
        }
    }
    // A method is also called through the one that it overrides.
    for method in inventory.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Method) {
        let ends = number(&method.id).zip(tree.position(method.path.as_str()));
        let Some((source, file)) = ends else { continue };
        let bases = graph.bases(method, task).into_iter().flat_map(|it| it.symbols);
        for base in bases.filter_map(|base| number(&base.id)) {
            add(source, base, "override".into(), quotes.want(file, method.selection_range));
        }
    }
    let edge = |((source, target), (kinds, lines)): (_, (BTreeSet<String>, _))| {
        Edge(source, target, Vec::from_iter(kinds).join(", "), lines)
    };
    edges.into_iter().map(edge).collect()
}

/// How often each name is used with no known meaning.
fn unresolved_names(snapshot: &Snapshot, inventory: &Inventory) -> HashMap<String, usize> {
    let is_unresolved = |site: &&aeromd_symbols::UseSite| site.certainty == Certainty::Unresolved;
    let sites: Vec<_> = inventory.uses.iter().filter(is_unresolved).collect();
    let mut counts = HashMap::new();
    for in_file in sites.chunk_by(|a, b| a.path == b.path) {
        let Ok(source) = snapshot.read(&in_file[0].path) else { continue };
        let lines = LineIndex::new(source.as_str());
        let spans = in_file.iter().filter_map(|site| lines.span(site.range));
        for name in spans.filter_map(|span| source.as_str().get(span.bytes())) {
            *counts.entry(name.to_owned()).or_default() += 1;
        }
    }
    counts
}
