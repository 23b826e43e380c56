//! Applies response limits. Totals are always counted first, so they stay exact.

use std::borrow::Cow;

use serde::Serialize;

use super::Context;
use super::input::Offset;
use crate::{Cap, ResponseLimits};

/// Some entries of a list, as many as fit a [`Cap`].
pub(super) struct Page<T> {
    pub(super) items: Vec<T>,
    pub(super) total: usize,
    offset: usize,
}

impl<T: Serialize> Page<T> {
    pub(super) fn of(
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        cap: Cap,
    ) -> Self {
        Self::at(Offset::default(), items, cap)
    }

    pub(super) fn at(
        offset: Offset,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        cap: Cap,
    ) -> Self {
        let (items, offset) = (items.into_iter(), offset.get());
        let (total, mut room) = (items.len(), Room::new(cap.bytes));
        let items = items.skip(offset).take(cap.entries).take_while(|item| room.take(item));
        Self { items: items.collect(), total, offset }
    }

    /// Whether entries follow these.
    pub(super) fn is_truncated(&self) -> bool {
        self.end() < self.total
    }

    pub(super) fn end(&self) -> usize {
        self.offset + self.items.len()
    }
}

/// The bytes left in a JSON array.
pub(super) struct Room(usize);

impl Room {
    pub(super) fn new(bytes: usize) -> Self {
        // Each entry pays for the comma or bracket after it, which leaves the opening bracket.
        Self(bytes.saturating_sub(1))
    }

    /// Takes room for one more entry, if there is enough.
    pub(super) fn take(&mut self, item: &impl Serialize) -> bool {
        let left = self.0.checked_sub(json_bytes(item) + 1);
        self.0 = left.unwrap_or(self.0);
        left.is_some()
    }
}

pub(super) fn json_bytes(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |bytes| bytes.len())
}

/// At most `limit` bytes of `text`, ending in an ellipsis if it was cut.
pub(super) fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))]).into()
}

/// The start of `text`, up to `limit` UTF-16 units.
pub(super) fn first_units(text: &str, limit: usize) -> &str {
    let mut units = 0;
    let mut past = text.char_indices().filter(|(_, c)| {
        units += c.len_utf16();
        units > limit
    });
    past.next().map_or(text, |(at, _)| &text[..at])
}

/// Keeps the [first units](first_units) of `text`, and says whether there were more.
pub(super) fn cut(text: &mut String, limit: usize) -> bool {
    let (kept, length) = (first_units(text, limit).len(), text.len());
    text.truncate(kept);
    kept < length
}

/// The longest name, target or message in one entry, so that no entry can fill a list alone.
pub(super) const LONGEST_TEXT: usize = 1024;

impl Context {
    pub(super) fn limits(&self) -> &ResponseLimits {
        &self.budgets().responses
    }

    /// The cap of an ordinary list of up to `entries`.
    pub(super) fn list_cap(&self, entries: usize) -> Cap {
        Cap { entries, bytes: self.limits().list_bytes }
    }
}
