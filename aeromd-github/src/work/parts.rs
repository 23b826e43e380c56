//! What people write in a work document. Fields that this version does not know are kept.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Date, ItemId, Repository};

/// What people write in a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Parts {
    /// A name for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The repositories that it tracks.
    pub repositories: Vec<Repository>,
    /// Sets of those, which may overlap.
    pub groups: Vec<Group>,
    /// How other trackers' tickets are written.
    pub ticket_prefixes: Vec<TicketPrefix>,
    /// Relations that only this document knows.
    pub links: Vec<LocalLink>,
    /// How long items will take.
    pub estimates: Vec<Estimate>,
    /// When work starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Calendar>,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

/// A named set of repositories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Group {
    /// Its name.
    pub name: String,
    /// Its members.
    pub repositories: Vec<Repository>,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

/// With the prefix `SHOP`, the text `SHOP-12` is a ticket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TicketPrefix {
    /// The letters before the hyphen.
    pub prefix: String,
    /// A ticket's address, with `{key}` where `SHOP-12` goes.
    pub url: String,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

/// A relation of an item to another, or to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LocalLink {
    /// The item.
    pub from: ItemId,
    /// The relation.
    pub kind: LinkKind,
    /// Another item, or for a meeting or a chat its address.
    pub to: String,
    /// What to call it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

/// The kind of a [`LocalLink`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkKind {
    /// The other item cannot start until this one is finished.
    Blocks,
    /// The two belong together.
    Relates,
    /// The notes or recording of a meeting.
    Meeting,
    /// A conversation.
    Chat,
}

/// How long an item will take, and the earliest that it can start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Estimate {
    /// The item.
    pub item: ItemId,
    /// Working days. A part of one counts whole.
    pub days: f64,
    /// Not before this date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Date>,
    /// Not before this sprint, counted from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprint: Option<std::num::NonZeroU16>,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

/// The calendar of a schedule. Monday to Friday are working days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Calendar {
    /// The first day.
    pub start: Date,
    /// Working days in a sprint. The default is 10.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprint_days: Option<std::num::NonZeroU8>,
    #[serde(flatten)]
    pub(super) other: Map<String, Value>,
}

impl Group {
    /// A group.
    pub fn new(name: &str, repositories: Vec<Repository>) -> Self {
        Self { name: name.into(), repositories, other: Map::new() }
    }
}

impl TicketPrefix {
    /// A prefix, and the address of its tickets.
    pub fn new(prefix: &str, url: &str) -> Self {
        Self { prefix: prefix.into(), url: url.into(), other: Map::new() }
    }
}

impl LocalLink {
    /// A link with no title.
    pub fn new(from: ItemId, kind: LinkKind, to: &str) -> Self {
        Self { from, kind, to: to.into(), title: None, other: Map::new() }
    }
}

impl Estimate {
    /// Working days, from whenever the item can start.
    pub fn new(item: ItemId, days: f64) -> Self {
        Self { item, days, start: None, sprint: None, other: Map::new() }
    }
}

impl Calendar {
    /// A calendar without sprints.
    pub fn new(start: Date) -> Self {
        Self { start, sprint_days: None, other: Map::new() }
    }
}
