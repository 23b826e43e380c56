//! The symbols of the page, and the edges between them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aeromd_changes::ChangeError;
use aeromd_core::{FileKind, Scope, Task};
use aeromd_symbols::{Certainty, Inventory, SymbolGraph, SymbolId, SymbolKind, UseKind};
use serde::Serialize;

use super::data::Edge;
use super::doubts::Doubts;
use super::quotes::Quotes;
use crate::{NodeKind, Tree};

#[derive(Serialize)]
pub(super) struct Symbol {
    /// What follows the file's path and `#` in its id.
    name: String,
    kind: SymbolKind,
    file: usize,
    line: u32,
    /// The place among the page's doubts of those that may mean it.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubts: Option<usize>,
}

#[derive(Default)]
pub(super) struct Symbols {
    /// The overloads in one file are one symbol.
    pub(super) symbols: Vec<Symbol>,
    /// A use outside any symbol starts at its file.
    pub(super) uses: Vec<Edge>,
    pub(super) doubts: Vec<Vec<(usize, u32)>>,
    /// The node of each declaration.
    pub(super) numbers: HashMap<SymbolId, usize>,
}

/// For each declaration of a symbol that has several, all of them.
type Overloads<'a> = HashMap<&'a SymbolId, &'a [SymbolId]>;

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

        let groups = graph.overloads(task)?;
        let overloads: Overloads<'_> =
            groups.iter().flat_map(|all| all.iter().map(move |id| (id, &all[..]))).collect();
        let (mut page, mut doubts) =
            (Self::default(), Doubts::new(graph.snapshot(), &inventory, tree));
        for symbol in &inventory.symbols {
            let Some(file) = tree.position(symbol.path.as_str()) else { continue };
            let others = overloads.get(&symbol.id).copied().unwrap_or_default().iter();
            let mut neighbors = others.filter(|it| it.path() == symbol.path.as_str());
            let known = neighbors.find_map(|it| page.numbers.get(it)).copied();
            page.numbers.insert(
                symbol.id.clone(),
                known.unwrap_or(tree.parts().len() + page.symbols.len()),
            );
            page.symbols.extend(known.is_none().then(|| Symbol {
                name: symbol.id.get(symbol.path.as_str().len() + 1..).unwrap_or_default().into(),
                kind: symbol.kind,
                file,
                line: symbol.selection_range.start.line + 1,
                doubts: doubts.about(symbol, quotes),
            }));
        }
        page.uses = page.uses((graph, &inventory), tree, &overloads, quotes, task);
        Ok(Self { doubts: doubts.lists, ..page })
    }

    fn uses(
        &self,
        (graph, inventory): (&SymbolGraph, &Inventory),
        tree: &Tree,
        overloads: &Overloads<'_>,
        quotes: &mut Quotes,
        task: &Task,
    ) -> Vec<Edge> {
        let mut edges = BTreeMap::<_, (BTreeSet<String>, BTreeSet<u32>)>::new();
        let mut add = |source: usize, target: usize, kind: String, line: u32| {
            let (kinds, lines) = edges.entry((source, target)).or_default();
            kinds.insert(kind);
            lines.insert(line);
        };
        let number = |id: &SymbolId| self.numbers.get(id).copied();

        // An import only makes a name usable, and is the files' edge.
        for site in inventory.uses.iter().filter(|site| site.kind != UseKind::Import) {
            let Some(file) = tree.position(site.path.as_str()) else { continue };
            let source = site.within.as_ref().and_then(number).unwrap_or(file);
            let doubt = if site.certainty == Certainty::Exact { "" } else { "possible " };
            // A call of a prototype is one of its definition too.
            let parts = site
                .targets
                .iter()
                .flat_map(|id| overloads.get(id).copied().unwrap_or(std::slice::from_ref(id)));
            for target in parts.filter_map(number).filter(|&it| it != source) {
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
}
