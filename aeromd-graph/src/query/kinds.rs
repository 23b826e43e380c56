use std::fmt;

use aeromd_parse::ReferenceKind;
use serde::{Serialize, Serializer};

/// A set of [`ReferenceKind`]s. In JSON it is a list of their names.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(inline, with = "Vec<ReferenceKind>")
)]
pub struct KindSet(u32);

impl KindSet {
    /// Every kind.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether `kind` is in the set.
    pub fn contains(self, kind: ReferenceKind) -> bool {
        self.intersects(kind.into())
    }

    /// Whether the two sets share a kind.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The kinds, in order.
    pub fn iter(self) -> impl Iterator<Item = ReferenceKind> {
        ReferenceKind::ALL.iter().copied().filter(move |&kind| self.contains(kind))
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl From<ReferenceKind> for KindSet {
    fn from(kind: ReferenceKind) -> Self {
        Self(1 << kind as u32)
    }
}

impl FromIterator<ReferenceKind> for KindSet {
    fn from_iter<I: IntoIterator<Item = ReferenceKind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | Self::from(kind).0))
    }
}

impl fmt::Debug for KindSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl fmt::Display for KindSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(ReferenceKind::as_str).collect::<Vec<_>>().join(", "))
    }
}

impl Serialize for KindSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
