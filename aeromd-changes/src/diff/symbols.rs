//! Which symbol of the base is which symbol of the head.

use std::hash::Hash;

use aeromd_core::Order;
use aeromd_symbols::{SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use super::shape::{Part, Shape};
use super::{Edit, Revised, Status, SymbolChange};

/// A part of one version of a changed file.
#[derive(Clone, Copy)]
struct Entry<'a> {
    part: &'a Part,
    /// The place of its file, which the two versions of a moved file share.
    file: usize,
    /// These are places among the entries of both sides.
    holder: Option<usize>,
    partner: Option<usize>,
}

impl<'a> Entry<'a> {
    fn name(&self) -> (&'a str, SymbolKind) {
        (self.part.symbol.id.name(), self.part.symbol.kind)
    }

    fn signature(&self) -> u64 {
        self.part.digests.signature.hash
    }

    fn content(&self) -> (u64, u64, u64) {
        (self.signature(), self.part.digests.body.hash, self.part.members)
    }
}

/// The entries of the base, and then those of the head.
struct Pairing<'a> {
    entries: Vec<Entry<'a>>,
    first_of_head: usize,
}

pub(crate) fn symbols(revised: &[Revised]) -> Vec<SymbolChange> {
    let mut entries = Vec::new();
    add(&mut entries, revised.iter().map(|it| &it.before));
    let first_of_head = entries.len();
    add(&mut entries, revised.iter().map(|it| &it.after));
    let mut pairing = Pairing { entries, first_of_head };

    // Those that stayed. Overloads are told apart by what they say.
    pairing.pair(Choice::InOrder, |_, it| Some((it.file, it.name(), it.content())));
    pairing.pair(Choice::InOrder, |_, it| Some((it.file, it.name(), it.signature())));
    pairing.pair(Choice::InOrder, |_, it| Some((it.file, it.name().0)));
    // Those that moved, with or without an edit.
    pairing.pair(Choice::IfAlone, |_, it| Some((it.name(), it.content())));
    pairing.pair(Choice::IfAlone, |_, entry| {
        Some((entry.name(), entry.signature())).filter(|_| entry.holder.is_none())
    });
    // Those that were renamed, and the members of all these.
    while pairing.pair(Choice::InOrder, |all, it| Some((all.holder_now(it)?, &it.part.symbol.name)))
        || pairing.pair(Choice::IfAlone, |all, entry| {
            Some((entry.file, all.holder_now(entry), entry.part.symbol.kind, entry.content()))
        })
    {}
    // Members that went to another type.
    pairing.pair(Choice::IfAlone, |_, entry| {
        Some((&entry.part.symbol.name, entry.content()))
            .filter(|_| entry.part.symbol.kind == SymbolKind::Method)
    });

    let mut changes: Vec<_> =
        (0..pairing.entries.len()).filter_map(|it| pairing.change(it)).collect();
    changes.order_by_key(|it| (it.symbol.path.clone(), it.symbol.range.start));
    changes
}

fn add<'a>(entries: &mut Vec<Entry<'a>>, shapes: impl Iterator<Item = &'a Shape>) {
    for (file, shape) in shapes.enumerate() {
        let first = entries.len();
        entries.extend(shape.parts.iter().map(|part| Entry {
            part,
            file,
            holder: part.holder.map(|it| first + it),
            partner: None,
        }));
    }
}

/// What to do where several entries of one side have the same key.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    InOrder,
    IfAlone,
}

impl<'a> Pairing<'a> {
    /// Pairs the free entries that have the same key, and says whether there were any.
    fn pair<K: Eq + Hash>(
        &mut self,
        choice: Choice,
        key: impl Fn(&Self, &Entry<'a>) -> Option<K>,
    ) -> bool {
        let mut groups = FxHashMap::<K, [Vec<usize>; 2]>::default();
        for (place, entry) in self.entries.iter().enumerate().filter(|(_, it)| it.partner.is_none())
        {
            if let Some(key) = key(self, entry) {
                groups.entry(key).or_default()[usize::from(place >= self.first_of_head)]
                    .push(place);
            }
        }
        let is_clear =
            |[old, new]: &[Vec<_>; 2]| choice == Choice::InOrder || old.len() + new.len() == 2;
        let mut has_paired = false;
        for (old, new) in
            groups.into_values().filter(is_clear).flat_map(|[old, new]| old.into_iter().zip(new))
        {
            (self.entries[old].partner, self.entries[new].partner) = (Some(new), Some(old));
            has_paired = true;
        }
        has_paired
    }

    /// An entry's holder as the head has it, or itself if the head has none.
    fn holder_now(&self, entry: &Entry<'_>) -> Option<usize> {
        let holder = entry.holder?;
        Some(self.entries[holder].partner.map_or(holder, |partner| partner.max(holder)))
    }

    fn change(&self, place: usize) -> Option<SymbolChange> {
        let (entry, is_in_head) = (&self.entries[place], place >= self.first_of_head);
        let change = |status, previous_id: Option<&SymbolId>, edit| {
            let (symbol, previous_id) = (entry.part.symbol.clone(), previous_id.cloned());
            SymbolChange { symbol, previous_id, status, edit }
        };
        let Some(old) = entry.partner.map(|it| &self.entries[it]) else {
            let goes_with_holder =
                entry.holder.is_some_and(|it| self.entries[it].partner.is_none());
            let status = if is_in_head { Status::Added } else { Status::Removed };
            return (!goes_with_holder).then(|| change(status, None, None));
        };
        let edit = old.part.digests.edit(&entry.part.digests);
        let is_in_place = (old.file, old.name().0) == (entry.file, entry.name().0)
            || (entry.holder.is_some() && self.holder_now(old) == self.holder_now(entry));
        let holder_was_renamed = entry.holder.is_some_and(|holder| {
            self.entries[holder].part.symbol.name == entry.part.symbol.name && is_in_place
        });
        match &old.part.symbol {
            _ if !is_in_head => None,
            was if was.name != entry.part.symbol.name && !holder_was_renamed => {
                Some(change(Status::Renamed, Some(&was.id), edit))
            }
            was if !is_in_place => Some(change(Status::Moved, Some(&was.id), edit)),
            // A block of methods has no text of its own but the gaps between them.
            was if was.kind == SymbolKind::Impl && edit == Some(Edit::Formatting) => None,
            _ => edit.map(|_| change(Status::Modified, None, edit)),
        }
    }
}
