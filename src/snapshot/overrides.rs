//! A name that fits a member and its overrides means them all.

use aeromd_symbols::Sites;

use crate::{Error, Snapshot, Target};

/// Each choice that is tried as the root costs a search.
const ROOTS_TRIED: usize = 64;

impl Snapshot {
    /// The one of some targets that all the others override, if there is one.
    pub(crate) fn overridden<'a>(&self, choices: &'a [String]) -> Result<Option<&'a str>, Error> {
        for root in choices.iter().take(ROOTS_TRIED) {
            let Ok(crate::Item::Symbol(parts)) = self.find(root) else { return Ok(None) };
            let below = self.symbol_graph().implementations(parts.first(), self.task())?.symbols;
            let is_below = |choice: &String| below.iter().any(|it| *it.id == **choice);
            if choices.iter().all(|it| it == root || is_below(it)) {
                return Ok(Some(root));
            }
        }
        Ok(None)
    }

    /// Asks about a target, or about the root of the family that it names.
    pub(crate) fn ask_of_root<T>(
        &self,
        target: &Target,
        ask: impl Fn(&Target) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match ask(target) {
            Err(Error::Ambiguous { ref choices, .. })
                if let Some(root) = self.overridden(choices)? =>
            {
                ask(&root.into())
            }
            answer => answer,
        }
    }

    /// Asks about a target, or about each member of the family that it names.
    pub(super) fn ask_of_family(
        &self,
        target: &Target,
        ask: impl Fn(&Target) -> Result<Sites, Error>,
    ) -> Result<Sites, Error> {
        match ask(target) {
            Err(Error::Ambiguous { ref choices, .. })
                if let Some(root) = self.overridden(choices)? =>
            {
                let mut others = choices.iter().filter(|it| *it != root);
                others.try_fold(ask(&root.into())?, |all, it| Ok(merged(all, ask(&it.into())?)))
            }
            answer => answer,
        }
    }
}

fn merged(mut all: Sites, more: Sites) -> Sites {
    all.symbols.extend(more.symbols);
    for (list, added) in [(&mut all.sites, more.sites), (&mut all.unresolved, more.unresolved)] {
        list.extend(added);
        list.sort_by(|a, b| (&a.path, a.range, a.depth).cmp(&(&b.path, b.range, b.depth)));
        list.dedup_by(|a, b| (&a.path, a.range) == (&b.path, b.range));
    }
    let bound = &all.sites;
    all.unresolved.retain(|doubt| {
        bound.binary_search_by_key(&(&doubt.path, doubt.range), |it| (&it.path, it.range)).is_err()
    });
    all.sites.sort_by_key(|it| it.depth);
    all.coverage.analysis = all.coverage.analysis.skipping(more.coverage.analysis.skipped);
    all
}
