use std::collections::BTreeMap;

use aeromd_core::{Found, Range, Scope, WorkspacePath};
use serde::Serialize;

use crate::Snapshot;

/// A tag, and where it is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TagUses {
    /// Its name without `#`, as it is first spelled.
    pub name: String,
    /// By path and position.
    pub uses: Vec<TagUse>,
}

/// One place where a tag stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TagUse {
    /// The page.
    pub path: WorkspacePath,
    /// The name, without `#`.
    pub range: Range,
}

impl TagUses {
    /// How many pages have it.
    pub fn pages(&self) -> usize {
        self.uses.chunk_by(|a, b| a.path == b.path).count()
    }
}

impl Snapshot {
    /// The tags in a scope, the one on most pages first. They are the `tags` of frontmatter, and in a
    /// vault also each `#tag`. Letter case does not tell two apart.
    pub fn tags(&self, scope: &Scope) -> Found<TagUses> {
        let mut tags = BTreeMap::new();
        for path in
            self.paths(|it| it.node.as_ref().is_some_and(|it| !it.parsed.facts.tags().is_empty()))
        {
            let facts = self.facts(&path).ok().filter(|_| scope.contains(&path));
            for tag in facts.iter().flat_map(|it| it.tags()) {
                let new = || TagUses { name: tag.name().into(), uses: Vec::new() };
                let tagged = tags.entry(tag.name().to_lowercase()).or_insert_with(new);
                tagged.uses.push(TagUse { path: path.clone(), range: tag.range() });
            }
        }
        let mut tags = Vec::from_iter(tags.into_values());
        tags.sort_by_cached_key(|it| std::cmp::Reverse(it.pages()));
        Found::new(tags, self.coverage())
    }
}
