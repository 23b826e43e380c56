//! Repairs the links to a renamed heading, and to the headings that it renumbers.

use std::ops::Range as Bytes;

use aeromd_core::{LineIndex, Range, WorkspacePath};
use aeromd_graph::{Destination, Snapshot, encode_path};
use aeromd_parse::{Anchor, Anchors, Generator, Notation, Reference, ReferenceKind};
use percent_encoding::percent_decode_str;

use super::Heading;
use crate::{Draft, EditError, links};

pub(super) const SOURCE: &str = "aeromd-heading";
const GITHUBS_PREFIX: &str = "user-content-";

pub(super) struct Renaming<'a> {
    pub(super) heading: &'a Heading,
    pub(super) old: &'a Anchors,
    pub(super) new: &'a Anchors,
}

impl Renaming<'_> {
    /// What an anchor becomes. Ids inside the heading can come and go, so later ones count from the end.
    fn successor(&self, range: Range) -> Option<&Anchor> {
        let (old, new) = (self.old.all(), self.new.all());
        let place = old.partition_point(|it| it.range().start < range.start);
        new.get(if place <= self.heading.place {
            place
        } else {
            (place + new.len()).checked_sub(old.len())?
        })
    }

    pub(super) fn repair(
        &self,
        snapshot: &Snapshot,
        source: &WorkspacePath,
        draft: &mut Draft,
    ) -> Result<(), EditError> {
        let text = snapshot.read(source)?;
        let (text, lines) = (text.as_str(), LineIndex::new(text.as_str()));
        let is_in_heading = |bytes: &Bytes<usize>| {
            *source == self.heading.path && self.heading.bytes.contains(&bytes.start)
        };
        let leads_there = |link: &&Reference| {
            let is_it = |it: &Destination| it.resolution.target() == Some(&self.heading.path);
            link.target().contains('#') && snapshot.resolve(source, link).iter().any(is_it)
        };
        for link in snapshot.facts(source)?.references().iter().filter(leads_there) {
            let is_in_a_vault =
                snapshot.site_of(source).is_some_and(|it| it.generator == Generator::Obsidian);
            let names = self.respelled(text, link, is_in_a_vault).into_iter().flatten();
            for (name, new) in names.filter(|(name, _)| !is_in_heading(name)) {
                draft.edit(source, lines.range(name.into()), new);
            }
        }
        Ok(())
    }

    /// Each name in a link's fragment that needs a new spelling, with that spelling.
    fn respelled(
        &self,
        text: &str,
        link: &Reference,
        is_in_a_vault: bool,
    ) -> Option<Vec<(Bytes<usize>, String)>> {
        let (mut place, is_wiki) = fragment_of(text, link)?;
        let written = &text[place.clone()];
        let mut fragment =
            if is_wiki { written.into() } else { percent_decode_str(written).decode_utf8_lossy() };
        let find = |anchors, fragment: &str| match link.notation() {
            Notation::Url => Anchors::by_id(anchors, fragment)
                .map(|it| vec![it])
                .or_else(|| Anchors::by_wiki_path(anchors, fragment)),
            _ => Anchors::by_wiki_path(anchors, fragment),
        };
        if let Some(id) = fragment
            .strip_prefix(GITHUBS_PREFIX)
            .filter(|_| written.starts_with(GITHUBS_PREFIX) && find(self.old, &fragment).is_none())
        {
            (place.start, fragment) = (place.start + GITHUBS_PREFIX.len(), id.to_owned().into());
        }
        let old = find(self.old, &fragment)?;
        let new: Vec<_> = old.iter().map(|it| self.successor(it.range())).collect::<Option<_>>()?;
        let still_leads_there = find(self.new, &fragment).as_ref() == Some(&new);

        let names = text[place.clone()].splitn(old.len(), '#').scan(place.start, |start, name| {
            let first = *start + name.len() - name.trim_start().len();
            *start += name.len() + 1;
            Some(first..first + name.trim().len())
        });
        let is_nested = old.len() > 1;
        let edits = names.zip(old.into_iter().zip(new)).filter_map(|(name, (old, new))| {
            let is_by_text = match is_wiki {
                true => text[name.clone()] == *old.text() || text[name.clone()] != *old.id(),
                // Obsidian follows a heading's text, and not its id.
                false => is_in_a_vault,
            };
            let has_changed =
                if is_by_text { old.text() != new.text() } else { old.id() != new.id() };
            // A quote could end a YAML string.
            let is_unsafe = link.kind() == ReferenceKind::Frontmatter && new.text().contains('\'');
            let spelled = links::link_fragment(self.new, new, is_by_text && !is_unsafe)?;
            let spelled = if is_by_text && !is_wiki { encode_path(&spelled) } else { spelled };
            (has_changed || !(still_leads_there || is_nested)).then_some((name, spelled))
        });
        Some(edits.collect())
    }
}

/// Where a link's fragment is written, and whether that is inside `[[...]]`.
pub(crate) fn fragment_of(text: &str, link: &Reference) -> Option<(Bytes<usize>, bool)> {
    let mut written = link.target_span().bytes();
    let mut is_wiki = link.notation() == Notation::WikiName;
    if link.notation() == Notation::WikiDefinition && !text[written.clone()].contains('#') {
        (written, is_wiki) = (link.span().bytes(), true);
        let inside = text[written.clone()].split(['|', ']']).next()?;
        written.end = written.start + inside.trim_end_matches('\\').len();
    }
    let fragment = text[written.clone()].split_once('#')?.1.trim_start();
    let start = written.end - fragment.len();
    Some((start..start + fragment.split(":~:").next()?.trim_end().len(), is_wiki))
}
