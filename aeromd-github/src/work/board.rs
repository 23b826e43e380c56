//! A document's items as cards, as a table, and in their context.

use std::collections::BTreeSet;

use aeromd_core::Order;
use serde::Serialize;

use super::{Document, LocalLink, Related, Tie, WorkError};
use crate::{ChangedFile, Checks, Commit, Item, ItemId, ItemKind, Repository, Review, State};
use aeromd_parse::escape_markdown as markdown;

/// An item with what joins it to others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Card<'a> {
    /// Its id.
    pub id: ItemId,
    /// Issue or pull request.
    pub kind: ItemKind,
    /// Its title.
    pub title: &'a str,
    /// Where it stands.
    pub state: State,
    /// Its labels.
    pub labels: &'a [String],
    /// Its checks.
    pub checks: Option<Checks>,
    /// Its review.
    pub review: Option<Review>,
    /// Why it, or a pull request that closes it, needs someone.
    pub attention: Option<&'static str>,
    /// The working days that the document gives it.
    pub estimate: Option<f64>,
    /// The items that it is related to, on GitHub or in the document.
    pub related: Vec<Related>,
}

/// All that a document knows around one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "WorkContext"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Context<'a> {
    /// The item.
    pub item: Card<'a>,
    /// The item itself if it is a pull request, and those that are related to it.
    pub pull_requests: Vec<ReviewTarget<'a>>,
    /// The tickets that any of them names.
    pub tickets: Vec<Ticket>,
    /// The document's links from or to any of them.
    pub links: Vec<&'a LocalLink>,
}

/// A pull request as it was captured: what a review starts from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewTarget<'a> {
    /// Its id.
    pub pull_request: ItemId,
    /// Its title.
    pub title: &'a str,
    /// Its commit then. Check that it still is.
    pub head: Option<&'a str>,
    /// The commit that it would join.
    pub base: Option<&'a str>,
    /// The range to prepare its review with, if both commits are known.
    pub range: Option<String>,
    /// Its last commits.
    pub commits: &'a [Commit],
    /// Its files.
    pub files: &'a [ChangedFile],
}

/// A ticket of another tracker.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Ticket {
    /// Such as `SHOP-12`.
    pub key: String,
    /// Its address.
    pub url: String,
    /// The item whose title, description or commit names it.
    pub named_by: ItemId,
}

impl Document {
    /// The cards of some repositories: issues and then pull requests, the latest first.
    pub fn cards(&self, repositories: &[Repository]) -> Vec<Card<'_>> {
        let mut cards: Vec<_> = self
            .items()
            .filter(|(id, _)| repositories.contains(&id.repository))
            .map(|(id, item)| self.card(id, item))
            .collect();
        cards.order_by_key(|card| {
            (repositories.iter().position(|it| *it == card.id.repository), card.kind)
        });
        cards
    }

    /// The same as a Markdown table.
    pub fn table(&self, repositories: &[Repository]) -> String {
        let rows = self.cards(repositories).into_iter().map(|card| {
            let related: Vec<_> = card.related.iter().map(Related::to_string).collect();
            let cells = [
                name(&card.kind),
                card.title.into(),
                name(&card.state),
                card.labels.join(", "),
                name(&card.checks),
                card.attention.unwrap_or_default().into(),
                related.join(", "),
                card.estimate.map(|it| it.to_string()).unwrap_or_default(),
            ];
            format!(
                "| [{}]({}) | {} |\n",
                markdown(&card.id.to_string()),
                card.id.url(),
                cells.map(|it| markdown(&it)).join(" | ")
            )
        });
        String::from(
            "| Item | Kind | Title | State | Labels | Checks | Attention | Related | Days |\n|---|---|---|---|---|---|---|---|---|\n",
        ) + &rows.collect::<String>()
    }

    /// From an issue to its pull requests, their commits and files, and tickets and links.
    ///
    /// # Errors
    /// If no capture holds the item.
    pub fn context(&self, id: &ItemId) -> Result<Context<'_>, WorkError> {
        let item =
            self.card(id.clone(), self.item(id).ok_or_else(|| WorkError::UnknownItem(id.clone()))?);
        let around = std::iter::once(id).chain(item.related.iter().map(|it| &it.item));
        let mut pull_requests: Vec<_> =
            around.filter_map(|id| self.review_target(id).ok()).collect();
        pull_requests.dedup_by(|a, b| a.pull_request == b.pull_request);
        let ids: BTreeSet<_> =
            pull_requests.iter().map(|it| &it.pull_request).chain([id]).collect();
        let tickets: BTreeSet<_> = ids.iter().flat_map(|id| self.tickets(id)).collect();
        let links = self
            .parts
            .links
            .iter()
            .filter(|link| {
                ids.contains(&link.from)
                    || link.to.parse().is_ok_and(|to: ItemId| ids.contains(&to))
            })
            .collect();
        Ok(Context { item, pull_requests, tickets: tickets.into_iter().collect(), links })
    }

    /// A captured pull request.
    ///
    /// # Errors
    /// If no capture holds the item.
    pub fn review_target(&self, id: &ItemId) -> Result<ReviewTarget<'_>, WorkError> {
        let item = self
            .item(id)
            .filter(|it| it.kind == ItemKind::PullRequest)
            .ok_or_else(|| WorkError::UnknownItem(id.clone()))?;
        let (head, base) = (item.head.as_deref(), item.base.as_deref());
        Ok(ReviewTarget {
            pull_request: id.clone(),
            title: &item.title,
            head,
            base,
            range: base.zip(head).map(|(base, head)| format!("{base}..{head}")),
            commits: &item.commits,
            files: &item.files,
        })
    }

    pub(super) fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.captures()
            .flat_map(|it| it.items.iter().map(|item| (it.repository.item(item.number), item)))
    }

    pub(super) fn item(&self, id: &ItemId) -> Option<&Item> {
        self.snapshots.get(&id.repository)?.0.items.iter().find(|item| item.number == id.number)
    }

    fn card<'a>(&'a self, id: ItemId, item: &'a Item) -> Card<'a> {
        let related = self.related(&id, item.kind);
        let mut closing = related.iter().filter(|it| it.relation == Tie::ClosedBy);
        let attention =
            item.attention().or_else(|| closing.find_map(|it| self.item(&it.item)?.attention()));
        Card {
            estimate: self.parts.estimates.iter().find(|it| it.item == id).map(|it| it.days),
            id,
            kind: item.kind,
            title: &item.title,
            state: item.state,
            labels: &item.labels,
            checks: item.checks,
            review: item.review,
            attention,
            related,
        }
    }

    fn tickets(&self, id: &ItemId) -> Vec<Ticket> {
        let texts = self.item(id).into_iter().flat_map(|item| {
            [&item.title, &item.body].into_iter().chain(item.commits.iter().map(|it| &it.summary))
        });
        let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '-'));
        let tickets = words.filter_map(|word| {
            let mut parts = word.split('-');
            let (prefix, number) = (parts.next()?, parts.next()?.parse::<u64>().ok()?);
            let known = self
                .parts
                .ticket_prefixes
                .iter()
                .find(|it| it.prefix.eq_ignore_ascii_case(prefix))?;
            let key = format!("{}-{number}", known.prefix);
            let url = if known.url.contains("{key}") {
                known.url.replace("{key}", &key)
            } else {
                format!("{}{key}", known.url)
            };
            Some(Ticket { key, url, named_by: id.clone() })
        });
        tickets.collect()
    }
}

/// The name that JSON uses for a variant, or nothing for `None`.
pub(super) fn name(variant: &impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}
