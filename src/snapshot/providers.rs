//! What a type checker or a language server adds to the graph's answers.

use std::collections::BTreeSet;

use aeromd_edit::{Concern, ConcernCode, Document, EditError};
use aeromd_ide::{Diagnostics, IdeError, LanguageProvider, Located, Place, Refactor};
use aeromd_parse::{Dialect, Outline};
use aeromd_symbols::{Certainty, Sites, Symbol, UseSite};

use super::navigation::{SYMBOL_GRAPH, covering, declared_at, location};
use crate::{
    Error, Language, LineIndex, Position, ProviderError, SkipReason, Skipped, Snapshot,
    WorkspaceError, WorkspacePath,
};

impl Snapshot {
    /// The provider of a file's language.
    ///
    /// # Errors
    /// If the file is in no known language, or its language has no provider.
    pub fn provider(&self, file: &WorkspacePath) -> Result<&dyn LanguageProvider, Error> {
        let language =
            Language::of(file.name()).ok_or_else(|| WorkspaceError::NotANode(file.clone()))?;
        let provider = self.services.providers.get(&language).ok_or_else(|| {
            Error::unavailable(format!(
                "there is no provider for {language}; configure a language server with the `lsp` feature, \
                 or turn on the feature of a bundled one"
            ))
        })?;
        Ok(&**provider)
    }

    /// The syntax and type errors that the provider knows in a file.
    ///
    /// # Errors
    /// If the file has no provider, or that fails.
    pub fn diagnostics(&self, path: impl AsRef<str>) -> Result<Diagnostics, Error> {
        let file = &self.path(path)?;
        self.hinted(self.facts(file))?;
        let mut found =
            self.in_time(file, |provider| provider.diagnostics(self, file, self.task()))?;
        found.items.sort_by_key(|diagnostic| diagnostic.range);
        Ok(found)
    }

    /// A file's headings and declarations, and who found them: its provider, or `tree-sitter`.
    ///
    /// # Errors
    /// If the file cannot be read or parsed, or its provider fails.
    pub fn outline(&self, path: impl AsRef<str>) -> Result<(Outline, &str), Error> {
        let file = &self.path(path)?;
        let text = self.read(file)?;
        let dialect =
            Dialect::of(file.name()).ok_or_else(|| WorkspaceError::NotANode(file.clone()))?;
        match self.in_time(file, |it| Ok((it.outline(self, file, self.task())?, it.name()))) {
            Ok((symbols, provider)) if !symbols.is_empty() => {
                return Ok((symbols.into(), provider));
            }
            Ok(_) | Err(Error::Provider(ProviderError::Unavailable(_))) => {}
            Err(error) => return Err(error),
        }
        let outline =
            aeromd_parse::outline(text.as_str(), dialect, self.budgets().syntax, self.task());
        Ok((outline.map_err(EditError::outline(file))?, "tree-sitter"))
    }

    /// The refactors that the provider offers from a place to `end`.
    ///
    /// # Errors
    /// If the file has no provider, or that fails.
    pub fn refactors(&self, at: &Place, end: Position) -> Result<Vec<Refactor>, Error> {
        self.check_selection(at, end)?;
        let own = self.move_to_offer(at);
        if own.is_some() && self.provider(&at.path).is_err() {
            return Ok(Vec::from_iter(own));
        }
        let provided = self.in_time(&at.path, |provider| provider.refactors(at, end, self.task()));
        match provided {
            Err(Error::Cursor(IdeError::NotOffered { .. })) if own.is_some() => {
                Ok(Vec::from_iter(own))
            }
            provided => Ok(provided?.into_iter().chain(own).collect()),
        }
    }

    pub(super) fn check_selection(&self, at: &Place, end: Position) -> Result<(), Error> {
        match LineIndex::new(self.read(&at.path)?.as_str()).offset(end) {
            Some(offset) if offset >= at.offset => Ok(()),
            _ => Err(IdeError::Position { path: at.path.clone(), position: end }.into()),
        }
    }

    /// A provider is not started after the deadline, and an answer that comes after it is dropped.
    pub(super) fn in_time<'a, T>(
        &'a self,
        file: &WorkspacePath,
        question: impl FnOnce(&'a dyn LanguageProvider) -> Result<T, IdeError>,
    ) -> Result<T, Error> {
        self.task().check()?;
        let answer = question(self.provider(file)?);
        self.task().check()?;
        Ok(answer?)
    }

    /// The answer of the file's provider, if it has one.
    pub(super) fn ask_provider(
        &self,
        file: &WorkspacePath,
        question: impl FnOnce(&dyn LanguageProvider) -> Result<Located, IdeError>,
    ) -> Result<Option<Located>, Error> {
        let Ok(provider) = self.provider(file) else { return Ok(None) };
        let mut found = self.in_time(file, question)?;
        found.provider = provider.name().into();
        Ok(Some(ordered(found)))
    }

    /// Asks the provider about the sites that the graph left unresolved. Its failure is a gap.
    pub(super) fn settled(&self, mut found: Sites, symbol: &Symbol) -> Result<Sites, Error> {
        if found.unresolved.is_empty() || self.provider(&symbol.path).is_err() {
            return Ok(found);
        }
        let at = Place::new(self, &symbol.path, symbol.selection_range.start)?;
        match self.ask_provider(&at.path, |provider| provider.references(&at, self.task())) {
            Ok(provided) => provided.iter().for_each(|it| confirm(&mut found, it, symbol)),
            Err(error @ (Error::Interrupted(_) | Error::Stale(_))) => return Err(error),
            Err(error) => {
                let message = format!("its provider could not settle the unresolved uses: {error}");
                let gap = Skipped::new(at.path, SkipReason::Unreadable, message);
                found.coverage.analysis = found.coverage.analysis.skipping([gap]);
            }
        }
        Ok(found)
    }

    /// The [uses](Self::uses) of what is at a place, with its declarations and the provider's concerns.
    pub(crate) fn located_uses(&self, at: &Place) -> Result<Located, Error> {
        let provided = self.ask_provider(&at.path, |it| it.references(at, self.task()))?;
        let mut found = self.located(at, self.uses(at), |sites, found| {
            found.locations.extend(sites.symbols.iter().map(declared_at));
            for site in sites.sites.iter().chain(&sites.unresolved) {
                let is_plain = site.certainty == Certainty::Exact && site.through.is_none();
                let list = if is_plain { &mut found.locations } else { &mut found.unconfirmed };
                list.push(used_at(site));
            }
        })?;
        let Some(provided) = provided else { return Ok(found) };
        if found.locations.is_empty() {
            return Ok(provided);
        }
        let known: BTreeSet<_> =
            found.locations.iter().chain(&found.unconfirmed).cloned().collect();
        found.locations.extend(provided.locations.into_iter().filter(|it| !known.contains(it)));
        found.unconfirmed.extend(provided.unconfirmed.into_iter().filter(|it| !known.contains(it)));
        found.concerns.extend(provided.concerns);
        (found.provider, found.complete) = (provided.provider, found.complete && provided.complete);
        Ok(ordered(found))
    }

    /// The provider's implementations of what is at a place, or else the graph's.
    pub(crate) fn located_implementations(&self, at: &Place) -> Result<Located, Error> {
        match self.ask_provider(&at.path, |it| it.implementations(at, self.task()))? {
            Some(provided) => Ok(provided),
            None => self.located(at, self.implementations(at), |sites, found| {
                found.locations.extend(sites.symbols.iter().map(declared_at));
                found.unconfirmed.extend(sites.unresolved.iter().map(used_at));
            }),
        }
    }

    /// A cursor can stand anywhere, so a place with no one symbol has an answer that proves nothing.
    fn located(
        &self,
        at: &Place,
        sites: Result<Sites, Error>,
        fill: impl FnOnce(&Sites, &mut Located),
    ) -> Result<Located, Error> {
        let mut found = Located::default();
        found.provider = SYMBOL_GRAPH.into();
        match sites {
            Ok(sites) => {
                found = covering(&sites.coverage);
                fill(&sites, &mut found);
            }
            Err(error @ Error::Ambiguous { .. }) => {
                let concern = Concern::new(ConcernCode::Ambiguous, &at.path, None, error);
                found.concerns.push(concern.noticed_by(SYMBOL_GRAPH));
            }
            Err(Error::NotFound { .. } | Error::WrongTarget { .. }) => {}
            Err(error) => return Err(error),
        }
        Ok(ordered(found))
    }
}

/// Moves the unresolved sites that a provider lists among the certain ones.
fn confirm(found: &mut Sites, provided: &Located, symbol: &Symbol) {
    let starts: BTreeSet<_> =
        provided.locations.iter().map(|it| (&it.document, it.range.start)).collect();
    let is_listed = |site: &mut UseSite| {
        site.depth.is_none_or(|depth| depth == 1)
            && starts.contains(&(&Document::Path(site.path.clone()), site.range.start))
    };
    for mut site in found.unresolved.extract_if(.., is_listed) {
        (site.certainty, site.targets) = (Certainty::Exact, vec![symbol.id.clone()]);
        found.sites.push(site);
    }
    found.sites.sort_by(|a, b| (a.depth, &a.path, a.range).cmp(&(b.depth, &b.path, b.range)));
}

fn used_at(site: &UseSite) -> aeromd_edit::Location {
    location(&site.path, site.range)
}

fn ordered(mut found: Located) -> Located {
    for list in [&mut found.locations, &mut found.unconfirmed] {
        list.sort();
        list.dedup();
    }
    found.concerns.sort();
    found.concerns.dedup();
    found
}
