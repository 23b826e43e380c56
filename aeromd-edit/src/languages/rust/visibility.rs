//! Makes visible what a move parts from its users.

use std::collections::BTreeSet;

use aeromd_parse::symbols::{DeclId, Flag, Kind, ScopeId};

use super::declarations::path_of;
use crate::mentions::{occurrences, words};
use crate::relocation::Relocation;

fn modifier<'a>(relocation: &'a Relocation<'_>, id: DeclId) -> &'a str {
    let (text, start) =
        (relocation.text_of(&relocation.from), relocation.symbols[id].signature.bytes().start);
    let found = ["pub(crate) ", "pub(super) ", "pub(self) ", "pub "].into_iter();
    // A field of a tuple starts at its type.
    let is_there = |it: &&str| {
        text[start..].starts_with(it)
            || (relocation.symbols[id].is(Flag::Implied) && text[..start].ends_with(it))
    };
    found.into_iter().find(is_there).unwrap_or_default()
}

fn declared<'a>(relocation: &Relocation<'a>, name: &str) -> &'a [DeclId] {
    relocation.symbols.name(name).map_or(&[], |it| relocation.symbols.declared(ScopeId::TOP, it))
}

pub(super) fn is_public(relocation: &Relocation<'_>, name: &str) -> bool {
    declared(relocation, name).iter().any(|&it| modifier(relocation, it) == "pub ")
}

pub(super) fn is_private(relocation: &Relocation<'_>, name: &str) -> bool {
    declared(relocation, name).iter().all(|&it| modifier(relocation, it).is_empty())
}

/// Gives `pub(crate)` to each private item of the old file that the other side of the move spells.
pub(super) fn widen(relocation: &mut Relocation<'_>) {
    for bytes in narrow_modifiers(relocation) {
        relocation.edit_source(bytes, "pub(crate) ".into());
    }
}

/// The places of the modifiers that are too narrow, or where one is missing.
fn narrow_modifiers(relocation: &Relocation<'_>) -> Vec<std::ops::Range<usize>> {
    let (symbols, snapshot) = (relocation.symbols, relocation.graph.snapshot());
    let (old, new) =
        (path_of(relocation, &relocation.from).names, path_of(relocation, &relocation.to).names);
    let text = relocation.text_of(&relocation.from);
    let below = snapshot
        .referrers(&relocation.from)
        .filter(|it| path_of(relocation, it).names.starts_with(&old));
    let below =
        String::from_iter(below.filter_map(|it| snapshot.read(it).ok()).map(|it| it.into_string()));
    let moves = |id: DeclId| relocation.moves(symbols[id].span.bytes().start);
    let can_be_widened = |id: DeclId| {
        let is_held =
            symbols[symbols[id].scope].owner.is_none_or(|owner| match symbols[owner].kind {
                Kind::Extension => symbols[owner].bases.is_empty(),
                kind => kind == Kind::Struct,
            });
        // A module sees all that is above it.
        let is_seen = if moves(id) { old.starts_with(&new) } else { new.starts_with(&old) };
        let is_narrow = match modifier(relocation, id) {
            "" | "pub(self) " => !is_seen,
            "pub(super) " => {
                old.split_last().map(|it| it.1) != new.split_last().map(|it| it.1)
                    && (moves(id) || !is_seen)
            }
            _ => false,
        };
        let is_item = symbols[id].ordinal.is_some() || symbols[id].kind == Kind::Field;
        is_item
            && is_held
            && is_narrow
            && !symbols[id].is(Flag::InBody)
            && !matches!(
                symbols[id].kind,
                Kind::Extension | Kind::Macro | Kind::TypeParameter | Kind::Variant
            )
    };
    let places_across = |id: DeclId| {
        let places = occurrences(text, &symbols[symbols[id].name]);
        places.filter(move |it| relocation.moves(it.start) != moves(id))
    };
    let is_spelled_across = |id: DeclId| {
        let (name, owner) = (&symbols[symbols[id].name], symbols[symbols[id].scope].owner);
        let could_mean_it = |bytes: &std::ops::Range<usize>| {
            let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
            let is_a_field =
                (before.ends_with('.') && !before.ends_with("..")) || after.starts_with(": ");
            if owner.is_some() { before.ends_with(['.', ':']) } else { !is_a_field }
        };
        let is_built = |owner: DeclId| {
            let is_extended = symbols.symbols.iter().any(|&it| {
                symbols[it].kind == Kind::Extension
                    && symbols[it].name == symbols[owner].name
                    && moves(it) != moves(id)
            });
            is_extended
                || places_across(owner)
                    .any(|it| text[it.end..].trim_start().starts_with(['(', '{']))
        };
        places_across(id).any(|it| could_mean_it(&it))
            || (symbols[id].kind == Kind::Field && owner.is_some_and(is_built))
            || (moves(id)
                && (modifier(relocation, id) == "pub(super) "
                    || occurrences(&below, name).next().is_some()))
    };
    let all =
        Vec::from_iter(symbols.declarations().map(|it| it.0).filter(|&it| can_be_widened(it)));
    let mut waiting = Vec::from_iter(all.iter().copied().filter(|&it| is_spelled_across(it)));
    let mut widened = BTreeSet::from_iter(waiting.iter().copied());
    // A value of a private type cannot be held from outside, so the types in a signature follow.
    while let Some(id) = waiting.pop() {
        let part = if symbols[id].kind == Kind::Function {
            symbols[id].signature
        } else {
            symbols[id].span
        };
        let named = words(&text[part.bytes()])
            .filter(|_| symbols[id].kind != Kind::Struct)
            .flat_map(|it| declared(relocation, it));
        waiting.extend(named.copied().filter(|&it| {
            symbols[it].kind.has_instances() && all.contains(&it) && widened.insert(it)
        }));
    }
    let place = |id: DeclId| {
        let (start, length) = (symbols[id].signature.bytes().start, modifier(relocation, id).len());
        if symbols[id].is(Flag::Implied) { start - length..start } else { start..start + length }
    };
    widened.into_iter().map(place).collect()
}
