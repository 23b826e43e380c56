use aeromd_core::{FileKind, Found, LanguageInfo, Order, Scope, Task, WorkspacePath};
use aeromd_parse::site::Flavor;
use aeromd_parse::{Dialect, Facts, Reference, ReferenceKind, address_starts};

use crate::{Error, Evidence, Resolution, Snapshot};

impl Snapshot {
    /// The `http` and `https` addresses in the pages of a scope, by path and position: in links, in
    /// pictures and bare in prose, but not in code or comments. Nothing is fetched.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn urls(&self, scope: &Scope, task: &Task) -> Result<Found<Evidence>, Error> {
        let is_prose = |path: &WorkspacePath| {
            LanguageInfo::of(path.name())
                .is_some_and(|it| it.kind != FileKind::Code || it.has_cells)
        };
        let pages = self.select(scope, task)?.retain(is_prose);
        let found = pages.scan(task, |path, text| {
            let Ok(facts) = self.facts(path) else { return Ok(Vec::new()) };
            let with_bare = self.with_bare_urls(path, text.as_str(), facts);
            let links = with_bare.as_ref().unwrap_or(facts).references().iter();
            let evidence = |link: &Reference| Evidence {
                source: path.clone(),
                range: link.range(),
                kind: link.kind(),
                text: link.target().into(),
                resolution: Resolution::External,
                anchor: None,
            };
            Ok(links
                .filter(|it| it.kind() != ReferenceKind::Mention && is_on_the_web(it.target()))
                .map(evidence)
                .collect())
        })?;
        Ok(Found::new(found.items, self.coverage()))
    }

    /// A page is scanned again only if it has an address that no link accounts for.
    fn with_bare_urls(&self, path: &WorkspacePath, text: &str, facts: &Facts) -> Option<Facts> {
        let links = facts.references().iter().filter(|it| it.kind() != ReferenceKind::Mention);
        let mut targets: Vec<_> =
            links.flat_map(|it| [it.span().bytes(), it.target_span().bytes()]).collect();
        targets.order_by_key(|it| it.start);
        targets.dedup_by(|inner, outer| inner.end <= outer.end);
        let is_bare = |at: usize| {
            let before = targets[..targets.partition_point(|it| it.start <= at)].last();
            before.is_none_or(|it| it.end <= at)
        };
        let dialect = Dialect::of(path.name()).filter(|_| address_starts(text).any(is_bare))?;
        let flavor =
            Flavor { has_bare_urls: true, ..self.setup().sites.flavor(path, dialect.language()) };
        Some(flavor.scan(text, dialect, self.budgets().frontmatter))
    }
}

fn is_on_the_web(address: &str) -> bool {
    let starts = |scheme: &str| {
        address.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme))
    };
    starts("https://") || starts("http://")
}
