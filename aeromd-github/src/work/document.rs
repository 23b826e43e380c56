//! The stored format. Each part keeps the fields that it does not know, in `other`.

use std::collections::BTreeMap;

use aeromd_core::stored;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{LinkKind, LocalLink, Parts, WorkError};
use crate::{Capture, ItemId, Repository};

const FORMAT_VERSION: u64 = 1;
const MOST_REPOSITORIES: usize = 50;
const LONGEST_ESTIMATE: f64 = 1000.0;

/// A work document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    version: u64,
    #[serde(flatten)]
    pub(super) parts: Parts,
    #[serde(default)]
    pub(super) snapshots: BTreeMap<Repository, Stored>,
}

/// A capture, written back as it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct Stored(pub(super) Capture, pub(super) Value);

impl TryFrom<Value> for Stored {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, Self::Error> {
        Ok(Self(stored::from_json(&json)?, json))
    }
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Self {
        stored.1
    }
}

impl Default for Document {
    fn default() -> Self {
        Self { version: FORMAT_VERSION, parts: Parts::default(), snapshots: BTreeMap::new() }
    }
}

impl Document {
    /// Reads and checks a document's text.
    ///
    /// # Errors
    /// If it is damaged, or a later release wrote it.
    pub fn parse(text: &str) -> Result<Self, WorkError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        match stored::from_text::<Versioned>(text).map_err(WorkError::Damaged)?.version {
            FORMAT_VERSION => {}
            0 => return Err(WorkError::Damaged("there is no version 0".into())),
            newer => return Err(WorkError::Newer(newer)),
        }
        // A fault in a flattened field is placed at the end of the text. Read alone, it has its line.
        let placed =
            |fault| WorkError::Damaged(stored::from_text::<Parts>(text).err().unwrap_or(fault));
        let document: Self = stored::from_text(text).map_err(placed)?;
        document.parts.check().map(|()| document)
    }

    /// The text to store.
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// What people wrote.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The snapshots of the repositories that have one, in the repositories' order.
    pub fn captures(&self) -> impl Iterator<Item = &Capture> {
        self.parts.repositories.iter().filter_map(|it| Some(&self.snapshots.get(it)?.0))
    }
}

impl Parts {
    pub(super) fn check(&self) -> Result<(), WorkError> {
        let invalid = |message: String| Err(WorkError::Invalid(message));
        if self.repositories.len() > MOST_REPOSITORIES {
            return invalid(format!(
                "a document tracks at most {MOST_REPOSITORIES} repositories; split it"
            ));
        }
        if let Some(unknown) = self
            .groups
            .iter()
            .flat_map(|it| &it.repositories)
            .find(|it| !self.repositories.contains(it))
        {
            return Err(WorkError::UnknownRepository(unknown.clone()));
        }
        if let Some(it) =
            self.estimates.iter().find(|it| !(it.days > 0.0 && it.days <= LONGEST_ESTIMATE))
        {
            return invalid(format!(
                "the estimate of `{}` must be above 0 and at most {LONGEST_ESTIMATE} days",
                it.item
            ));
        }
        let is_page = |url: &str| {
            (url.starts_with("https://") || url.starts_with("http://"))
                && !url.contains(|c: char| c.is_whitespace() || c.is_control())
        };
        if let Some(it) =
            self.ticket_prefixes.iter().find(|it| !is_page(&it.url) || it.prefix.is_empty())
        {
            return invalid(format!(
                "the ticket prefix `{}` needs a name and an `https://` address",
                it.prefix
            ));
        }
        let is_sound = |link: &&LocalLink| match link.kind {
            LinkKind::Blocks | LinkKind::Relates => link.to.parse::<ItemId>().is_ok(),
            LinkKind::Meeting | LinkKind::Chat => is_page(&link.to),
        };
        match self.links.iter().find(|link| !is_sound(link)) {
            Some(it) => invalid(format!(
                "a link from `{}` must lead to an item such as `owner/name#12`, or for a meeting or chat to an `https://` address",
                it.from
            )),
            None => Ok(()),
        }
    }
}
