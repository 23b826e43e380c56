//! Sorts the text that spells a name and that the symbol graph does not account for.

use std::ops::Range as Bytes;

use aeromd_core::{Position, Range, Scope, SkipReason, Skipped, Task};
use aeromd_parse::symbols::Passage;
use aeromd_symbols::SymbolGraph;
use aeromd_symbols::edits::{Family, Half, Token};

use super::suspicion::Suspect;
use crate::mentions::{is_word, occurrences};
use crate::text::{Edits, Text};
use crate::{Concern, ConcernCode, EditError, Mention};

#[derive(Default)]
pub(crate) struct Leftovers {
    /// Strings that give its whole dotted name, as an entry point does.
    pub(crate) certain: Vec<Token>,
    /// What could mean the symbol when the program is built or run, in order.
    pub(crate) doubts: Vec<Token>,
    /// What only speaks of it.
    pub(crate) mentions: Vec<Mention>,
    pub(crate) concerns: Vec<Concern>,
}

pub(crate) fn find(
    graph: &SymbolGraph,
    family: &Family,
    edits: &Edits,
    task: &Task,
) -> Result<Leftovers, EditError> {
    let snapshot = graph.snapshot();
    let unsupported = || EditError::Unsupported(family.declarations[0].path.clone());
    let suspect = Suspect::new(snapshot, family).ok_or_else(unsupported)?;
    let files = snapshot
        .select(&Scope::default(), task)?
        .retain(|it| !suspect.is_local() || it == suspect.home());
    let found = files.scan(task, |path, source| {
        let text = Text::new(snapshot, path, source.as_str(), task);
        let mut found = in_text(&suspect, &text, edits);
        if suspect.is_same_language(path) && occurrences(text.text, &family.name).next().is_some() {
            found.concerns.extend(graph.gap(path, task).as_ref().map(Concern::of_gap));
        }
        Ok([found])
    })?;

    let mut left = Leftovers { doubts: family.doubts.clone(), ..Leftovers::default() };
    // Bytes that were not decoded can hide only a name that is not ASCII.
    let matters = |gap: &&Skipped| match gap.reason {
        _ if suspect.is_local() => false,
        SkipReason::Encoding => !family.name.is_ascii() && suspect.is_same_language(&gap.path),
        SkipReason::Binary | SkipReason::TooLarge => suspect.is_same_language(&gap.path),
        _ => true,
    };
    left.concerns.extend(found.coverage.skipped().filter(matters).map(Concern::of_gap));
    for more in found.items {
        left.certain.extend(more.certain);
        left.doubts.extend(more.doubts);
        left.mentions.extend(more.mentions);
        left.concerns.extend(more.concerns);
    }
    left.doubts.sort();
    Ok(left)
}

fn in_text(suspect: &Suspect<'_>, text: &Text<'_>, edits: &Edits) -> Leftovers {
    let (family, mut found) = (suspect.family, Leftovers::default());
    for bytes in spellings(text.text, &family.name) {
        let range = text.range(&bytes);
        let longest = (text.path.clone(), Range { end: Position::new(u32::MAX, 0), ..range });
        let nearest = family.accounted.range(..=longest).next_back();
        let is_accounted =
            nearest.is_some_and(|(path, it)| path == text.path && range.end <= it.end);
        let token = || Token { path: text.path.clone(), range, half: Half::Whole };
        if is_accounted || edits.overlap(text.path, &bytes) {
            continue;
        } else if suspect.is_named_in_full(text, &bytes) {
            found.certain.push(token());
        } else if suspect.could_be_used(text, &bytes) {
            found.doubts.push(token());
        } else if suspect.is_in_reach(text, &bytes)
            && (!suspect.is_same_language(text.path)
                || text.passage(bytes.start).0 != Passage::Inert)
        {
            found.mentions.push(text.mention(&bytes));
        }
    }
    found.concerns.extend(suspect.other_spellings(text).into_iter().map(|bytes| {
        let message = format!("this could make the name `{}` at run time; check it", family.name);
        Concern::new(ConcernCode::DynamicUse, text.path, text.range(&bytes), message)
            .noticed_by(super::SOURCE)
    }));
    found
}

/// A name can follow an escaped line break, and the `$` of a Svelte store or a nested Java class.
fn spellings<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Bytes<usize>> + 't {
    let is_letter = |c: char| is_word(c) && c != '$';
    text.match_indices(name).map(move |(start, _)| start..start + name.len()).filter(move |bytes| {
        let before = &text[..bytes.start];
        (!before.ends_with(is_letter) || before.ends_with("\\n") || name.starts_with('#'))
            && !text[bytes.end..].starts_with(is_letter)
    })
}
