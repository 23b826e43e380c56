//! The answers about symbols and headings.

use std::collections::BTreeMap;

use aeromd::ide::protocol::{DocumentSymbol, Kind};
use aeromd::ide::{self, IdeError, Navigator, Place};
use aeromd::symbols::{Symbol, SymbolId, UseSite};
use aeromd::{LanguageInfo, WorkspacePath};
use serde_json::{Value, json};

use super::requests::{Answer, Call, MOST};

impl Call<'_> {
    /// What the name at a place means, in code or in a page's code span.
    pub(super) fn symbols_at(&self, at: &Place) -> Vec<Symbol> {
        let found = self.graph().definition(&at.path, at.position, &self.task);
        found.map(|it| it.symbols).unwrap_or_default()
    }

    /// Beside the language's own server, only the pages that mention it are ours to add.
    pub(super) fn uses(&mut self, at: &Place, symbol: &Symbol, with_declarations: bool) -> Answer {
        let (found, is_ours) =
            (self.graph().references(symbol, &self.task)?, self.serves_names(at));
        let declared = found.symbols.iter().filter(|_| with_declarations && is_ours);
        let sites =
            found.sites.iter().filter(|it| is_ours || LanguageInfo::is_page(it.path.name()));
        self.locations(
            declared
                .map(|it| (&it.path, it.selection_range))
                .chain(sites.map(|it| (&it.path, it.range))),
        )
    }

    pub(super) fn outline(&mut self, path: &WorkspacePath) -> Answer {
        let symbols = match Navigator::default().outline(self.snapshot, path, &self.task) {
            Err(IdeError::Outline { .. }) => return Ok(Value::Null),
            outline => outline?.0.symbols,
        };
        // A symbol comes after its parent, so going backwards finishes children first.
        let mut children = vec![Vec::new(); symbols.len() + 1];
        for (place, symbol) in symbols.iter().enumerate().rev() {
            let entry = DocumentSymbol {
                name: if symbol.name.trim().is_empty() { "#".into() } else { symbol.name.clone() },
                kind: Kind(symbol.kind),
                range: self.columns.range(path, symbol.section_range.unwrap_or(symbol.range))?,
                selection_range: self.columns.range(path, symbol.selection_range)?,
                children: Some(children[place].drain(..).rev().collect()),
            };
            children[symbol.parent.unwrap_or(symbols.len())].push(entry);
        }
        Ok(json!(Vec::from_iter(children.pop().into_iter().flatten().rev())))
    }

    pub(super) fn workspace_symbols(&mut self, query: &str) -> Answer {
        let found = ide::workspace_symbols(self.snapshot, query, MOST, &self.task)?;
        let entry = |symbol: &ide::WorkspaceSymbol| {
            Ok(json!({
                "name": symbol.name,
                "kind": Kind(symbol.kind),
                "containerName": symbol.container.as_deref().unwrap_or_default(),
                "location": self.location(&symbol.path, symbol.selection_range)?,
            }))
        };
        found.items.iter().map(entry).collect()
    }

    pub(super) fn prepare_calls(&mut self, at: &Place) -> Answer {
        let symbols = self.symbols_at(at);
        if symbols.is_empty() {
            Ok(Value::Null)
        } else {
            symbols.iter().map(|it| self.item(it)).collect()
        }
    }

    /// A call outside any function is made by its file.
    pub(super) fn incoming_calls(&mut self, id: &str) -> Answer {
        let Ok(found) = self.graph().callers(id, 1, &self.task) else { return Ok(Value::Null) };
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        found
            .sites
            .iter()
            .for_each(|it| callers.entry((&it.path, &it.within)).or_default().push(it));
        let entry = |((path, caller), sites): (
            (&WorkspacePath, &Option<SymbolId>),
            Vec<&UseSite>,
        )| {
            let place = self.location(path, sites[0].range)?;
            let from = match caller.as_ref().and_then(|it| self.declaration(it)) {
                Some(symbol) => self.item(&symbol)?,
                None => {
                    json!({"name": path.name(), "kind": 1, "uri": place.uri, "range": place.range, "selectionRange": place.range, "data": ""})
                }
            };
            Ok(json!({"from": from, "fromRanges": self.ranges(&sites)?}))
        };
        callers.into_iter().map(entry).collect()
    }

    pub(super) fn outgoing_calls(&mut self, id: &str) -> Answer {
        let Ok(found) = self.graph().callees(id, 1, &self.task) else { return Ok(Value::Null) };
        let mut callees = BTreeMap::<_, Vec<_>>::new();
        for site in &found.sites {
            site.targets.iter().for_each(|it| callees.entry(it).or_default().push(site));
        }
        let callees: Vec<_> = callees
            .into_iter()
            .filter_map(|(id, sites)| Some((self.declaration(id)?, sites)))
            .collect();
        callees
            .iter()
            .map(|(symbol, sites)| {
                Ok(json!({"to": self.item(symbol)?, "fromRanges": self.ranges(sites)?}))
            })
            .collect()
    }

    fn declaration(&self, id: &SymbolId) -> Option<Symbol> {
        self.graph().find(id, &self.task).ok()?.items.into_iter().find(|it| it.id == *id)
    }

    fn ranges(&mut self, sites: &[&UseSite]) -> Answer {
        sites.iter().map(|it| Ok(json!(self.columns.range(&it.path, it.range)?))).collect()
    }

    fn item(&mut self, symbol: &Symbol) -> Answer {
        Ok(json!({
            "name": symbol.name,
            "kind": Kind(symbol.kind),
            "detail": symbol.path,
            "uri": self.uri(&symbol.path),
            "range": self.columns.range(&symbol.path, symbol.range)?,
            "selectionRange": self.columns.range(&symbol.path, symbol.selection_range)?,
            "data": symbol.id,
        }))
    }
}
