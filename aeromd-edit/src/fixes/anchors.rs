//! Finds the heading that a fragment which names nothing must mean.

use std::collections::BTreeMap;

use aeromd_core::{Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::{Anchor, AnchorKind, Anchors, Facts, slug};
use percent_encoding::percent_decode_str;

use super::history::History;
use super::{Basis, Chosen};
use crate::EditError;
use crate::heading::fragment_of;
use crate::links;
use crate::text::Edits;

/// `after` has the same references as `before`, with their paths repaired.
pub(super) fn repair(
    (before, after): (&Snapshot, &Snapshot),
    lacking: &Chosen,
    history: &History<'_>,
    least: Basis,
    edits: &mut Edits,
    task: &Task,
) -> Result<(), EditError> {
    let mut earlier = BTreeMap::<WorkspacePath, Vec<(String, Facts)>>::new();
    for (file, places) in lacking.iter().filter(|it| !it.1.is_empty()) {
        let (text, written, links) =
            (before.read(file)?, before.facts(file)?.references(), after.facts(file)?.references());
        for &place in places.iter().filter(|_| written.len() == links.len()) {
            task.check()?;
            let found = after.resolve(file, &links[place]).pop();
            let Some(page) = found.as_ref().and_then(|it| it.resolution.target()) else { continue };
            let Some((bytes, is_wiki)) = fragment_of(text.as_str(), &written[place]) else {
                continue;
            };
            let Ok(anchors) = after.facts(page).map(Facts::anchors) else { continue };
            let name = percent_decode_str(&text.as_str()[bytes.clone()]).decode_utf8_lossy();

            let versions = || {
                let texts = history.earlier_texts(page, after.budgets().file_bytes);
                Vec::from_iter(
                    texts.map(|it| (it.as_str().to_owned(), after.scan(page, it.as_str()))),
                )
            };
            let generator = after.site_of(page).map(|it| it.generator);
            let basis =
                |heading: &Anchor| Basis::of_spelling(generator).of_change(&name, heading.id());
            let meant = by_letters(anchors, &name).filter(|it| basis(it) >= least).or_else(|| {
                let versions = earlier.entry(page.clone()).or_insert_with(versions);
                let (old_text, old, heading) = versions.iter().find_map(|(text, facts)| {
                    Some((text, facts.anchors(), earlier_heading(facts.anchors(), &name, is_wiki)?))
                })?;
                successor((old_text, old), heading, (after.read(page).ok()?.as_str(), anchors))
            });
            if let Some(spelled) = meant.and_then(|it| links::link_fragment(anchors, it, is_wiki)) {
                edits.add(file, bytes, spelled);
            }
        }
    }
    Ok(())
}

/// The heading that a fragment led to in an earlier version of its page.
fn earlier_heading<'a>(anchors: &'a Anchors, name: &str, is_wiki: bool) -> Option<&'a Anchor> {
    if is_wiki { anchors.by_wiki_name(name) } else { anchors.by_id(name) }
}

fn the_only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The one heading that differs from a name only in case and punctuation. `C++` is not `C`.
fn by_letters<'a>(anchors: &'a Anchors, name: &str) -> Option<&'a Anchor> {
    let words = |text: &str| {
        let spaced =
            slug(&text.replace(['_', '.', '/'], "-").replace('+', "plus").replace('#', "sharp"));
        // Digits stay apart, since `1.11` is not `11.1`.
        let is_digit = |c: char| c.is_ascii_digit();
        spaced.split('-').fold(String::new(), |mut joined, word| {
            joined
                .extend((joined.ends_with(is_digit) && word.starts_with(is_digit)).then_some('-'));
            joined + word
        })
    };
    let wanted = Some(words(name)).filter(|it| !it.is_empty() && !name.starts_with('^'))?;
    let headings = anchors.all().iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_)));
    the_only(headings.filter(|heading| {
        words(heading.text()) == wanted
            || (words(heading.id()) == wanted && !heading.text().contains(['+', '#']))
    }))
}

/// What a heading has become: the one with its text, or else the one new heading that its first line
/// now follows. A section that was replaced has none.
fn successor<'a>(
    (old_text, old): (&str, &Anchors),
    heading: &Anchor,
    (text, new): (&str, &'a Anchors),
) -> Option<&'a Anchor> {
    // A fence, a directive or a tag starts many sections alike.
    const OPENERS: [char; 9] = ['`', '~', ':', '!', '?', '<', '{', '/', '.'];
    let first_line = |text: &str, heading: &Anchor| {
        text[heading.span().bytes().end..]
            .lines()
            .map(str::trim)
            .find(|line| !line.starts_with(OPENERS) && line.contains(char::is_alphanumeric))
            .map(String::from)
    };
    let headings = new.all().iter().filter(|anchor| {
        matches!((anchor.kind(), heading.kind()), (AnchorKind::Heading(_), AnchorKind::Heading(_)))
    });
    let body = first_line(old_text, heading)
        .filter(|body| the_only(old_text.lines().filter(|it| it.trim() == body)).is_some());
    let has_its_body = |other: &&Anchor| body.is_some() && first_line(text, other) == body;
    let is_new = |other: &&Anchor| {
        other.text() == heading.text() || old.all().iter().all(|it| it.text() != other.text())
    };
    let is_unique = the_only(old.all().iter().filter(|it| it.text() == heading.text())).is_some();
    the_only(headings.clone().filter(|it| is_unique && it.text() == heading.text()))
        .or_else(|| the_only(headings.filter(has_its_body).filter(is_new)))
}
