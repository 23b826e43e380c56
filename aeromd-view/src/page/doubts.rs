//! The uses with no known meaning, by the symbols that they may mean.

use std::collections::HashMap;

use aeromd_core::{Language, LanguageInfo, LineIndex, WorkspacePath};
use aeromd_graph::{PackageGraph, Snapshot};
use aeromd_symbols::{Certainty, Inventory, Symbol, UseSite};

use super::quotes::Quotes;
use crate::Tree;

/// A name in one family of languages.
type Name = (String, Option<Language>);

pub(super) struct Doubts<'a> {
    tree: &'a Tree,
    packages: PackageGraph,
    by_name: HashMap<Name, Vec<&'a UseSite>>,
    /// The namesakes in one package share a list.
    places: HashMap<(Name, Option<WorkspacePath>), usize>,
    /// Each place is a file and a line.
    pub(super) lists: Vec<Vec<(usize, u32)>>,
}

fn family(path: &WorkspacePath) -> Option<Language> {
    LanguageInfo::of(path.name()).map(|it| it.family)
}

impl<'a> Doubts<'a> {
    pub(super) fn new(snapshot: &Snapshot, inventory: &'a Inventory, tree: &'a Tree) -> Self {
        let unresolved = inventory.uses.iter().filter(|it| it.certainty == Certainty::Unresolved);
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for in_file in Vec::from_iter(unresolved).chunk_by(|a, b| a.path == b.path) {
            let Ok(source) = snapshot.read(&in_file[0].path) else { continue };
            let lines = LineIndex::new(source.as_str());
            for &site in in_file {
                let name = lines.span(site.range).and_then(|it| source.as_str().get(it.bytes()));
                let name = (name.unwrap_or_default().into(), family(&site.path));
                by_name.entry(name).or_default().push(site);
            }
        }
        let (places, lists) = Default::default();
        Self { tree, packages: snapshot.package_graph(None), by_name, places, lists }
    }

    /// The place in `lists` of those that may mean a symbol, if there are any.
    pub(super) fn about(&mut self, symbol: &Symbol, quotes: &mut Quotes) -> Option<usize> {
        let name = (symbol.name.clone(), family(&symbol.path));
        let sites = self.by_name.get(&name)?;
        let key = (name, self.packages.package_of(&symbol.path).cloned());
        let place = *self.places.entry(key).or_insert_with(|| {
            let unreached = self.packages.out_of_reach(&[&symbol.path], true);
            let placed = sites.iter().filter_map(|site| {
                let is_in_reach =
                    self.packages.package_of(&site.path).is_none_or(|it| !unreached.contains(it));
                let file = self.tree.position(site.path.as_str()).filter(|_| is_in_reach)?;
                Some((file, quotes.want(file, site.range)))
            });
            self.lists.push(placed.collect());
            self.lists.len() - 1
        });
        Some(place)
    }
}
