//! Where something is declared, and what uses it.

use aeromd_edit::{Concern, ConcernCode, Document, Location};
use aeromd_ide::{Hover, Located, Place, reference_at};
use aeromd_symbols::{Certainty, Sites, Symbol, SymbolError, UseKind, UseSite};

use crate::{
    Coverage, Error, Found, Item, LanguageInfo, LineIndex, Range, Resolution, Scope, SkipReason,
    Snapshot, Target, WorkspacePath,
};

/// The name that answers carry when no provider gave them.
pub(crate) const SYMBOL_GRAPH: &str = "symbol-graph";

impl Snapshot {
    /// Where the link, import or name at a position leads, or where a named target is declared.
    /// In code, the language's provider answers if there is one.
    ///
    /// # Errors
    /// If the target is unknown or ambiguous, a provider fails, or the task is stopped.
    pub fn definition(&self, target: impl Into<Target>) -> Result<Located, Error> {
        let target = target.into();
        let Some(at) = self.place(&target)? else {
            let mut found = covering(&self.coverage());
            found.locations = declarations(&self.find(target)?);
            return Ok(found);
        };
        let provided = self.ask_provider(&at.path, |it| it.definitions(&at, self.task()))?;
        if let Some(found) = provided.clone().filter(|it| !it.locations.is_empty()) {
            return Ok(found);
        }
        let own = self.definition_at(&at)?;
        Ok(provided.filter(|_| own.locations.is_empty()).unwrap_or(own))
    }

    fn definition_at(&self, at: &Place) -> Result<Located, Error> {
        let meant = self.meaning_at(at)?;
        let mut found = covering(&meant.coverage);
        let link = reference_at(at)?.map(|link| link.resolution);
        match (self.cursor(at), link) {
            (Ok(Some(cursor)), _) if !matches!(cursor.item, Item::Symbol(_)) => {
                found.locations = declarations(&cursor.item);
            }
            (Err(error), _) if !matches!(error, Error::Ambiguous { .. }) => return Err(error),
            (_, Some(Resolution::Ambiguous { candidates, .. })) if meant.symbols.is_empty() => {
                found.unconfirmed =
                    candidates.iter().map(|it| location(it, Range::default())).collect();
            }
            _ => {
                let is_certain = meant.sites.iter().all(|it| it.certainty == Certainty::Exact);
                let list = if is_certain { &mut found.locations } else { &mut found.unconfirmed };
                list.extend(meant.symbols.iter().map(declared_at));
                found.complete &= meant.unresolved.is_empty();
            }
        }
        Ok(found)
    }

    /// A preview of what the link or the name at a place leads to.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn hover(&self, at: &Place) -> Result<Option<Hover>, Error> {
        match aeromd_ide::hover(at)? {
            None if !self.meaning_at(at)?.symbols.is_empty() => {
                Ok(aeromd_ide::hover_on_symbol(self.symbol_graph(), at, self.task())?)
            }
            on_a_link => Ok(on_a_link),
        }
    }

    /// All that refers to a symbol, a file, a folder, a heading or a tag, each with its line.
    ///
    /// The graph answers. A provider settles what the graph leaves unresolved, as far as it can.
    /// A name that fits only a member and its overrides means them all.
    ///
    /// # Errors
    /// If the target is unknown or ambiguous, the snapshot is stale, or the task is stopped.
    pub fn uses(&self, target: impl Into<Target>) -> Result<Sites, Error> {
        self.ask_of_family(&target.into(), |it| self.uses_of_one(it))
    }

    fn uses_of_one(&self, target: &Target) -> Result<Sites, Error> {
        let (links, doubts) = match self.find(target)? {
            Item::Symbol(parts) => {
                let found = self.symbol_graph().references(parts.first(), self.task())?;
                return self.settled(found, parts.first());
            }
            Item::Tag(tag) => return self.quoted(self.tag_uses(&tag)),
            Item::File(path) | Item::Lines(path, _) | Item::Folder(path) => {
                let backlinks = self.backlinks_of(&path)?;
                (backlinks.found, backlinks.doubts)
            }
            item => (self.backlinks(item)?, Vec::new()),
        };
        let kind = |is_import| if is_import { UseKind::Import } else { UseKind::Link };
        let sites = links
            .items
            .into_iter()
            .map(|link| UseSite::new(link.source, link.range, kind(link.kind.is_import()), None));
        let doubts = doubts.into_iter().filter_map(|place| {
            let aeromd_graph::Verdict::Doubt(reason) = place.verdict else { return None };
            Some(UseSite::new(place.path, place.range, UseKind::Link, None).in_doubt(reason))
        });
        let mut found = self.quoted(Found::new(sites.chain(doubts).collect(), links.coverage))?;
        found.unresolved.extend(found.sites.extract_if(.., |it| it.reason.is_some()));
        Ok(found)
    }

    /// The calls of a symbol, and of those that call it, up to `depth` calls away.
    ///
    /// # Errors
    /// If the target is no one symbol, the snapshot is stale, or the task is stopped.
    pub fn callers(&self, target: impl Into<Target>, depth: u32) -> Result<Sites, Error> {
        self.ask_of_family(&target.into(), |target| {
            let symbol = self.symbol(target)?;
            let found = self.symbol_graph().callers(symbol.first(), depth, self.task())?;
            self.settled(found, symbol.first())
        })
    }

    /// The calls that a symbol makes, up to `depth` calls away.
    ///
    /// # Errors
    /// If the target is no one symbol, the snapshot is stale, or the task is stopped.
    pub fn callees(&self, target: impl Into<Target>, depth: u32) -> Result<Sites, Error> {
        self.ask_of_family(&target.into(), |target| {
            Ok(self.symbol_graph().callees(self.symbol(target)?.first(), depth, self.task())?)
        })
    }

    /// A shortest chain of at most `depth` calls from one symbol to another.
    ///
    /// # Errors
    /// If a target is no one symbol, the snapshot is stale, or the task is stopped.
    pub fn call_path(
        &self,
        from: impl Into<Target>,
        to: impl Into<Target>,
        depth: u32,
    ) -> Result<Sites, Error> {
        let (from, to) = (self.symbol(from)?, self.ask_of_root(&to.into(), |it| self.symbol(it))?);
        Ok(self.symbol_graph().call_path(from.first(), to.first(), depth, self.task())?)
    }

    /// What inherits from a type, or overrides a member.
    ///
    /// # Errors
    /// If the target is no one symbol, the snapshot is stale, or the task is stopped.
    pub fn implementations(&self, target: impl Into<Target>) -> Result<Sites, Error> {
        let symbol = self.ask_of_root(&target.into(), |it| self.symbol(it))?;
        Ok(self.symbol_graph().implementations(symbol.first(), self.task())?)
    }

    /// What the name at a place means. A file that can name no symbol has none.
    pub(crate) fn meaning_at(&self, at: &Place) -> Result<Sites, Error> {
        match self.symbol_graph().definition(&at.path, at.position, self.task()) {
            Err(SymbolError::Workspace(crate::WorkspaceError::NotANode(_)))
                if self.is_node(&at.path) && !LanguageInfo::is_page(at.path.name()) =>
            {
                Ok(Sites::new(Vec::new(), self.coverage()))
            }
            found => Ok(found?),
        }
    }

    /// The uses of a tag, and of those below it such as `#draft/old`.
    fn tag_uses(&self, tag: &str) -> Found<UseSite> {
        let (found, wanted) = (self.tags(&Scope::default()), format!("{}/", tag.to_lowercase()));
        let tags = found
            .items
            .into_iter()
            .filter(|it| (it.name.to_lowercase() + "/").starts_with(&wanted));
        let uses = tags.flat_map(|tag| tag.uses);
        let mut sites: Vec<_> =
            uses.map(|it| UseSite::new(it.path, it.range, UseKind::Link, None)).collect();
        sites.sort_by(|a, b| (&a.path, a.range).cmp(&(&b.path, b.range)));
        Found::new(sites, found.coverage)
    }

    fn quoted(&self, mut found: Found<UseSite>) -> Result<Sites, Error> {
        for sites in found.items.chunk_by_mut(|a, b| a.path == b.path) {
            self.task().check()?;
            let text = self.read(&sites[0].path)?;
            let lines = LineIndex::new(text.as_str());
            sites
                .iter_mut()
                .for_each(|site| site.line = Some(lines.excerpt(site.range.start).into()));
        }
        Ok(Sites::new(found.items, found.coverage))
    }
}

/// An empty answer of the graph, with what could hide a site.
pub(crate) fn covering(coverage: &Coverage) -> Located {
    let mut found = Located::default();
    (found.provider, found.complete) = (SYMBOL_GRAPH.into(), coverage.is_complete());
    found.concerns.extend(coverage.skipped().map(|gap| {
        let code = match gap.reason {
            SkipReason::Syntax => ConcernCode::SyntaxError,
            _ => ConcernCode::IncompleteScope,
        };
        Concern::new(code, &gap.path, None, &gap.message).noticed_by(SYMBOL_GRAPH)
    }));
    found
}

fn declarations(item: &Item) -> Vec<Location> {
    let line = |number: u32| crate::Position::new(number.saturating_sub(1), 0);
    match item {
        Item::File(path) | Item::Folder(path) => vec![location(path, Range::default())],
        Item::Lines(path, lines) => {
            vec![location(path, Range { start: line(lines.start_line), end: line(lines.end_line) })]
        }
        Item::Anchor(path, range) => vec![location(path, *range)],
        Item::Symbol(parts) => parts.iter().map(declared_at).collect(),
        Item::Tag(_) => Vec::new(),
    }
}

pub(crate) fn declared_at(symbol: &Symbol) -> Location {
    location(&symbol.path, symbol.selection_range)
}

pub(crate) fn location(path: &WorkspacePath, range: Range) -> Location {
    Location::new(Document::Path(path.clone()), range)
}
