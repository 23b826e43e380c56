//! The answers about symbols and headings.

use std::collections::BTreeMap;

use aeromd::ide::Place;
use aeromd::ide::protocol::DocumentSymbol;
use aeromd::parse::{AnchorKind, SymbolKind};
use aeromd::search::SymbolQuery;
use aeromd::symbols::{Symbol, SymbolId, UseSite};
use aeromd::{Error, Range, WorkspacePath};
use serde_json::json;

use crate::requests::{Answer, Call, MOST};
use crate::wire::Fault;

impl Call<'_> {
    pub(super) fn outline(&mut self, path: &WorkspacePath) -> Answer {
        let symbols = self.snapshot.outline(path)?.0.symbols;
        if !self.client.takes_nested_symbols {
            let entry = |it: &aeromd::parse::Symbol| {
                let container = it.parent.map(|parent| &*symbols[parent].name);
                self.picker_entry(
                    &it.name,
                    it.kind,
                    container,
                    (path, it.section_range.unwrap_or(it.range)),
                )
            };
            return symbols.iter().filter(|it| !it.name.trim().is_empty()).map(entry).collect();
        }
        // A symbol comes after its parent, so going backwards finishes children first.
        let mut children = vec![Vec::new(); symbols.len() + 1];
        for (place, symbol) in symbols.iter().enumerate().rev() {
            let entry = DocumentSymbol {
                name: if symbol.name.trim().is_empty() { "#".into() } else { symbol.name.clone() },
                kind: self.client.kind(symbol.kind),
                range: self.columns.range(path, symbol.section_range.unwrap_or(symbol.range))?,
                selection_range: self.columns.range(path, symbol.selection_range)?,
                children: Some(children[place].drain(..).rev().collect()),
            };
            children[symbol.parent.unwrap_or(symbols.len())].push(entry);
        }
        Ok(json!(Vec::from_iter(children.pop().into_iter().flatten().rev())))
    }

    pub(super) fn workspace_symbols(&mut self, query: &str) -> Answer {
        let found = match self.snapshot.search_symbols(&SymbolQuery::new(query)) {
            Err(Error::Search(_)) if query.trim().is_empty() => return self.first_headings(),
            // No name is as long as a query that is refused.
            Err(Error::Search(_)) => Vec::new(),
            found => found?.symbols,
        };
        let entry = |it: &aeromd::search::SymbolMatch| {
            self.picker_entry(
                &it.name,
                it.kind,
                it.container.as_deref(),
                (&it.path, it.selection_range),
            )
        };
        found.iter().take(MOST).map(entry).collect()
    }

    /// A picker opens with a blank query.
    fn first_headings(&mut self) -> Answer {
        let (snapshot, files) = (self.snapshot, self.snapshot.files());
        let anchors = files.iter().flat_map(|path| {
            snapshot
                .facts(path)
                .into_iter()
                .flat_map(|it| it.anchors().all())
                .map(move |it| (path, it))
        });
        let headings =
            anchors.filter(|(_, it)| matches!(it.kind(), AnchorKind::Heading(_))).take(MOST);
        headings
            .map(|(path, it)| {
                self.picker_entry(it.text(), SymbolKind::Heading, None, (path, it.range()))
            })
            .collect()
    }

    fn picker_entry(
        &mut self,
        name: &str,
        kind: SymbolKind,
        container: Option<&str>,
        (path, range): (&WorkspacePath, Range),
    ) -> Answer {
        let (container, location) = (container.unwrap_or_default(), self.location(path, range)?);
        Ok(
            json!({"name": name, "kind": self.client.kind(kind), "containerName": container, "location": location}),
        )
    }

    pub(super) fn prepare_calls(&mut self, at: &Place) -> Answer {
        self.snapshot.symbol(at)?.iter().map(|it| self.item(it)).collect()
    }

    /// A call outside any function is made by its file.
    pub(super) fn incoming_calls(&mut self, id: &str) -> Answer {
        let found = self.snapshot.callers(id, 1)?;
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
            let from = match caller.as_ref().map(|it| self.declaration(it)).transpose()?.flatten() {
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
        let found = self.snapshot.callees(id, 1)?;
        let mut callees = BTreeMap::<_, Vec<_>>::new();
        for site in &found.sites {
            site.targets.iter().for_each(|it| callees.entry(it).or_default().push(site));
        }
        let mut calls = Vec::new();
        for (id, sites) in callees {
            if let Some(symbol) = self.declaration(id)? {
                calls.push(json!({"to": self.item(&symbol)?, "fromRanges": self.ranges(&sites)?}));
            }
        }
        Ok(calls.into())
    }

    fn declaration(&self, id: &SymbolId) -> Result<Option<Symbol>, Fault> {
        match self.snapshot.symbol(id) {
            Err(Error::NotFound { .. }) => Ok(None),
            parts => Ok(parts?.iter().find(|it| it.id == *id).cloned()),
        }
    }

    fn ranges(&mut self, sites: &[&UseSite]) -> Answer {
        sites.iter().map(|it| Ok(json!(self.columns.range(&it.path, it.range)?))).collect()
    }

    fn item(&mut self, symbol: &Symbol) -> Answer {
        Ok(json!({
            "name": symbol.name,
            "kind": self.client.kind(symbol.kind),
            "detail": symbol.path,
            "uri": self.uri(&symbol.path),
            "range": self.columns.range(&symbol.path, symbol.range)?,
            "selectionRange": self.columns.range(&symbol.path, symbol.selection_range)?,
            "data": symbol.id,
        }))
    }
}
