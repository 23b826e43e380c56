//! The symbol graph as a provider, and as a check on any other.

use std::collections::BTreeSet;

use aeromd_core::{SkipReason, Task};
use aeromd_symbols::{
    Certainty, Sites, Subject, Symbol, SymbolError, SymbolGraph, SymbolIndex, UseKind, UseSite,
};

use crate::{Concern, ConcernCode, Document, IdeError, LanguageProvider, Located, Location, Place};

const NAME: &str = "symbol-graph";

#[derive(Clone, Default)]
pub(crate) struct SymbolProvider(pub(crate) SymbolIndex);

impl LanguageProvider for SymbolProvider {
    fn name(&self) -> &str {
        NAME
    }

    fn definitions(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.ask(
            at,
            |graph| graph.definition(&at.path, at.position, task),
            |found, located| {
                let is_certain = found.sites.iter().all(|it| it.certainty == Certainty::Exact);
                let list =
                    if is_certain { &mut located.locations } else { &mut located.unconfirmed };
                list.extend(found.symbols.iter().map(declared_at));
                located.complete &= found.unresolved.is_empty();
            },
        )
    }

    fn references(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.ask(
            at,
            |graph| graph.references(subject(at), task),
            |found, located| {
                located.locations.extend(found.symbols.iter().map(declared_at));
                for site in found.sites.iter().chain(&found.unresolved) {
                    let list = if is_plain(site) {
                        &mut located.locations
                    } else {
                        &mut located.unconfirmed
                    };
                    list.push(used_at(site));
                }
            },
        )
    }

    fn implementations(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.ask(
            at,
            |graph| graph.implementations(subject(at), task),
            |found, located| {
                located.locations.extend(found.symbols.iter().map(declared_at));
                located.unconfirmed.extend(found.unresolved.iter().map(used_at));
            },
        )
    }
}

impl SymbolProvider {
    fn ask(
        &self,
        at: &Place,
        question: impl FnOnce(&SymbolGraph) -> Result<Sites, SymbolError>,
        fill: impl FnOnce(&Sites, &mut Located),
    ) -> Result<Located, IdeError> {
        let mut located = Located::default();
        match question(&self.0.graph(&at.snapshot)) {
            Ok(found) => {
                located.complete = found.coverage.is_complete();
                located.concerns.extend(found.coverage.skipped().map(|gap| {
                    let is_syntax = gap.reason == SkipReason::Syntax;
                    let code = if is_syntax {
                        ConcernCode::SyntaxError
                    } else {
                        ConcernCode::IncompleteScope
                    };
                    Concern::new(code, &gap.path, None, &gap.message).noticed_by(NAME)
                }));
                fill(&found, &mut located);
            }
            Err(SymbolError::Workspace(error)) => return Err(error.into()),
            Err(error @ SymbolError::Ambiguous { .. }) => {
                located.concerns.push(
                    Concern::new(ConcernCode::Ambiguous, &at.path, None, error).noticed_by(NAME),
                );
            }
            Err(_) => {}
        }
        Ok(located)
    }

    /// Adds the uses in code that another provider has missed, which make its answer incomplete.
    pub(crate) fn check(
        &self,
        at: &Place,
        answer: &mut Located,
        task: &Task,
    ) -> Result<(), IdeError> {
        let own = match self.0.graph(&at.snapshot).references(subject(at), task) {
            Ok(own) => own,
            Err(error) => return error.interrupted().map_or(Ok(()), |cause| Err(cause.into())),
        };
        let start = |it: &Location| (it.document.clone(), it.range.start);
        let known: BTreeSet<_> =
            answer.locations.iter().chain(&answer.unconfirmed).map(start).collect();
        // Providers differ on whether a use under another name is one.
        let width = own.symbols.first().map_or(0, |it| it.name.encode_utf16().count() as u32);
        let is_expected = |site: &&UseSite| {
            is_plain(site)
                && site.kind != UseKind::Mention
                && site.range.end.character - site.range.start.character == width
        };
        for site in
            own.sites.iter().filter(is_expected).filter(|it| !known.contains(&start(&used_at(it))))
        {
            let message =
                "the provider does not list this use; check that its project includes the file";
            answer.concerns.push(
                Concern::new(ConcernCode::IncompleteScope, &site.path, site.range, message)
                    .noticed_by(NAME),
            );
            answer.unconfirmed.push(used_at(site));
            answer.complete = false;
        }
        Ok(())
    }
}

fn subject(at: &Place) -> Subject<'_> {
    Subject::At(&at.path, at.position)
}

/// Whether a site is known to name the symbol itself.
fn is_plain(site: &UseSite) -> bool {
    site.certainty == Certainty::Exact && site.through.is_none()
}

fn declared_at(symbol: &Symbol) -> Location {
    Location::new(Document::Path(symbol.path.clone()), symbol.selection_range)
}

fn used_at(site: &UseSite) -> Location {
    Location::new(Document::Path(site.path.clone()), site.range)
}
