//! What an item has to do with others, by GitHub's links and by the document's own.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Document, LinkKind};
use crate::{ItemId, ItemKind, Relation};

const LOCAL: &str = "the work document";

/// Another item, as one item's card sees it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "CardLink"))]
#[non_exhaustive]
pub struct Related {
    /// The other item.
    pub item: ItemId,
    /// What this one is to it.
    pub relation: Tie,
    /// The field of the API, the text or the document that shows it.
    pub evidence: String,
}

/// What a card's item is to another, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tie {
    /// Merging this will close the other.
    Closes,
    /// Merging the other will close this.
    ClosedBy,
    /// This cannot start until the other is done.
    BlockedBy,
    /// The other cannot start until this is done.
    Blocks,
    /// The document says that they belong together.
    Relates,
    /// GitHub recorded that one refers to the other.
    CrossReference,
    /// The title or description of one names the other.
    Mention,
}

impl std::fmt::Display for Related {
    /// `blocked-by: acme/shop#1`
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", super::board::name(&self.relation), self.item)
    }
}

impl Document {
    /// By item. Each has its strongest tie, and also any that blocks.
    pub(super) fn related(&self, id: &ItemId, kind: ItemKind) -> Vec<Related> {
        let mut all = Vec::new();
        let mut add = |ends: [&ItemId; 2], ties: [Tie; 2], evidence: &str| {
            for (own, other) in [(0, 1), (1, 0)].into_iter().filter(|it| ends[it.0] == id) {
                all.push(Related {
                    item: ends[other].clone(),
                    relation: ties[own],
                    evidence: evidence.into(),
                });
            }
        };
        for (source, item) in self.items() {
            for link in &item.links {
                let ties = match link.relation {
                    // Only a pull request closes, whichever of the two has the link.
                    Relation::Closes if kind == ItemKind::Issue => [Tie::ClosedBy; 2],
                    Relation::Closes => [Tie::Closes; 2],
                    Relation::BlockedBy => [Tie::BlockedBy, Tie::Blocks],
                    Relation::CrossReference => [Tie::CrossReference; 2],
                    Relation::Mention => [Tie::Mention; 2],
                };
                add([&source, &link.item], ties, &link.evidence);
            }
        }
        for link in &self.parts.links {
            let Ok(target) = link.to.parse() else { continue };
            match link.kind {
                LinkKind::Blocks => {
                    add([&link.from, &target], [Tie::Blocks, Tie::BlockedBy], LOCAL)
                }
                LinkKind::Relates => add([&link.from, &target], [Tie::Relates; 2], LOCAL),
                LinkKind::Meeting | LinkKind::Chat => {}
            }
        }
        all.sort();
        all.dedup_by(|later, first| {
            later.item == first.item
                && (later.relation == first.relation || later.relation > Tie::Blocks)
        });
        all
    }

    /// A sentence for each item that has an estimate or a link, and that no snapshot holds.
    pub fn warnings(&self) -> Vec<String> {
        let links = self.parts.links.iter();
        let joined =
            links.clone().filter(|it| matches!(it.kind, LinkKind::Blocks | LinkKind::Relates));
        let ends =
            links.map(|it| it.from.clone()).chain(joined.filter_map(|it| it.to.parse().ok()));
        let named =
            BTreeSet::from_iter(self.parts.estimates.iter().map(|it| it.item.clone()).chain(ends));
        let warning = |id: ItemId| {
            let cause = match self.snapshots.get(&id.repository) {
                _ if !self.parts.repositories.contains(&id.repository) => {
                    "its repository is not one of the document's; add that, or mend the name"
                }
                None => "its repository has no snapshot; refresh or import it",
                Some(stored) if stored.0.complete => {
                    "it is closed or does not exist; check its number"
                }
                Some(_) => "the snapshot, which is not complete, lacks it; check its number",
            };
            format!("`{id}` has an estimate or a link, but {cause}")
        };
        named.into_iter().filter(|it| self.item(it).is_none()).map(warning).collect()
    }
}
