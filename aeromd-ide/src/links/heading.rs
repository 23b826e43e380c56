//! Renames a Markdown heading, and repairs the links to it and to the headings that it renumbers.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{LineIndex, Range, Task, WorkspacePath};
use aeromd_graph::{Change, Snapshot};
use aeromd_parse::{Anchor, AnchorKind, Anchors, Dialect, Notation, Reference, ReferenceKind};
use percent_encoding::percent_decode_str;

use super::{anchors_of, reference_at, spelling};
use crate::{Concern, ConcernCode, Draft, IdeError, Place, Preview};

/// A Markdown heading.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// Its file.
    pub path: WorkspacePath,
    /// Its text, without the `#` marks or the underline.
    pub range: Range,
    /// That text as written, with any markup.
    pub text: String,
    /// Its place among the file's anchors.
    place: usize,
    bytes: Bytes<usize>,
}

/// The heading on a place's line, or the one that the link there leads to.
pub fn heading_at(at: &Place) -> Result<Option<Heading>, IdeError> {
    let is_heading = |it: &Anchor| matches!(it.kind(), AnchorKind::Heading(_));
    let is_here = |it: &Anchor| {
        is_heading(it) && (it.range().start.line..=it.range().end.line).contains(&at.position.line)
    };
    let linked = || {
        let link = reference_at(at).ok()??;
        let anchors = at.snapshot.facts(link.resolution.target()?).ok()?.anchors().all();
        let place =
            anchors.iter().position(|it| is_heading(it) && Some(it.range()) == link.anchor)?;
        Some((link.resolution.target()?.clone(), place))
    };
    let own = anchors_of(at).iter().position(is_here).map(|place| (at.path.clone(), place));
    let Some((path, place)) = own.or_else(linked) else { return Ok(None) };

    let source = at.snapshot.read(&path)?;
    let bytes = inner_text(
        source.as_str(),
        at.snapshot.facts(&path)?.anchors().all()[place].span().bytes(),
    );
    let (range, text) = (
        LineIndex::new(source.as_str()).range(bytes.clone().into()),
        source.as_str()[bytes.clone()].into(),
    );
    Ok(Some(Heading { path, range, text, place, bytes }))
}

fn inner_text(text: &str, whole: Bytes<usize>) -> Bytes<usize> {
    let written = &text[whole.clone()];
    if let Some((above, _underline)) = written.rsplit_once(['\n', '\r']) {
        return whole.start..whole.start + above.trim_end().len();
    }
    let opened = written.trim_start().trim_start_matches('#');
    let unclosed =
        Some(opened.trim_end_matches('#')).filter(|it| it.ends_with([' ', '\t'])).unwrap_or(opened);
    let start = whole.end - opened.trim_start().len();
    start..start + unclosed.trim().len()
}

/// Plans a new text for the [heading at a place](heading_at). Each link keeps its author's style,
/// and the preview's concerns are the links that could not be repaired.
pub fn plan_heading_rename(at: &Place, new_text: &str, task: &Task) -> Result<Preview, IdeError> {
    let snapshot = &at.snapshot;
    let heading = heading_at(at)?
        .ok_or_else(|| IdeError::NoHeading { path: at.path.clone(), position: at.position })?;
    let (new_text, mut text) = (new_text.trim(), snapshot.read(&heading.path)?.into_string());
    let spaced = if text[..heading.bytes.start].ends_with('#') {
        format!(" {new_text}")
    } else {
        new_text.into()
    };
    text.replace_range(heading.bytes.clone(), &spaced);
    let facts = aeromd_parse::scan(&text, Dialect::Markdown, snapshot.budgets().frontmatter);
    let renaming = Renaming {
        heading: &heading,
        old: snapshot.facts(&heading.path)?.anchors(),
        new: facts.anchors(),
    };
    // It must still be a heading of its level, from where it started to where it ended.
    let extent = |anchors: &Anchors, text_end: usize| {
        let anchor = anchors.all().get(heading.place)?;
        Some((anchor.kind(), anchor.span().start, anchor.span().bytes().end.checked_sub(text_end)?))
    };
    let is_same = extent(renaming.old, heading.bytes.end)
        == extent(renaming.new, heading.bytes.start + spaced.len());
    if new_text.is_empty() || new_text.contains(['\n', '\r']) || !is_same {
        return Err(IdeError::InvalidHeading(new_text.into()));
    }

    let mut draft = Draft::default();
    draft.edit(&heading.path, heading.range, spaced);
    let linking = snapshot.backlinks(&heading.path)?.items.into_iter().map(|it| it.source);
    let sources: BTreeSet<_> = linking.chain([heading.path.clone()]).collect();
    for source in &sources {
        task.check()?;
        renaming.repair(snapshot, source, &mut draft)?;
    }
    let coverage = snapshot.coverage();
    let gaps = coverage
        .skipped()
        .filter(|gap| super::is_markdown(gap.path.name()) || gap.reason.is_budget());
    draft.concerns.extend(gaps.map(|gap| {
        Concern::new(ConcernCode::IncompleteScope, &gap.path, None, &gap.message).noticed_by(SOURCE)
    }));

    let title = format!("Rename the heading `{}` to `{new_text}`", heading.text);
    let mut preview = draft.preview(snapshot, &title, task)?;
    let changes: Vec<Change> = preview.plan.changes(snapshot, task)?;
    let after = snapshot.with_changes(changes, task)?;
    for source in &sources {
        preview.concerns.extend(renaming.broken(snapshot, &after, source)?);
    }
    Ok(preview)
}

const SOURCE: &str = "aeromd-heading";
const GITHUBS_PREFIX: &str = "user-content-";

struct Renaming<'a> {
    heading: &'a Heading,
    old: &'a Anchors,
    new: &'a Anchors,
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

    fn repair(
        &self,
        snapshot: &Snapshot,
        source: &WorkspacePath,
        draft: &mut Draft,
    ) -> Result<(), IdeError> {
        let text = snapshot.read(source)?;
        let (text, lines) = (text.as_str(), LineIndex::new(text.as_str()));
        let is_in_heading = |it: &Bytes<usize>| {
            *source == self.heading.path && self.heading.bytes.contains(&it.start)
        };
        for link in
            snapshot.facts(source)?.references().iter().filter(|it| it.target().contains('#'))
        {
            if snapshot
                .resolve(source, link)
                .iter()
                .any(|it| it.resolution.target() == Some(&self.heading.path))
            {
                let names = self.respelled(text, link).into_iter().flatten();
                for (name, new) in names.filter(|(name, _)| !is_in_heading(name)) {
                    draft.edit(source, lines.range(name.into()), new);
                }
            }
        }
        Ok(())
    }

    /// Each name in a link's fragment that needs a new spelling, with that spelling.
    fn respelled(&self, text: &str, link: &Reference) -> Option<Vec<(Bytes<usize>, String)>> {
        let (mut place, is_wiki) = fragment_of(text, link)?;
        let written = &text[place.clone()];
        let mut fragment =
            if is_wiki { written.into() } else { percent_decode_str(written).decode_utf8_lossy() };
        let find = |anchors, fragment: &str| match link.notation() {
            Notation::Url => Anchors::by_id(anchors, fragment).map(|it| vec![it]),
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
            let is_by_text =
                is_wiki && (text[name.clone()] == *old.text() || text[name.clone()] != *old.id());
            let has_changed =
                if is_by_text { old.text() != new.text() } else { old.id() != new.id() };
            // A quote could end a YAML string.
            let is_unsafe = link.kind() == ReferenceKind::Frontmatter && new.text().contains('\'');
            let spelled = spelling::fragment(self.new, new, is_by_text && !is_unsafe)?;
            (has_changed || !(still_leads_there || is_nested)).then_some((name, spelled))
        });
        Some(edits.collect())
    }

    /// The links of a file that led to an anchor, and afterwards do not lead to its successor.
    fn broken(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        source: &WorkspacePath,
    ) -> Result<Vec<Concern>, IdeError> {
        let anchored = |snapshot: &Snapshot| {
            let mut links = snapshot.references(source)?.items;
            links.retain(|it| {
                it.anchor.is_some() && it.resolution.target() == Some(&self.heading.path)
            });
            Ok::<_, IdeError>(links)
        };
        let now = after.facts(&self.heading.path)?.anchors().all();
        let mut kept = anchored(after)?.into_iter().peekable();
        let is_broken = |link: &aeromd_graph::Evidence| {
            let wanted = link.anchor.and_then(|range| self.successor(range)).map(Anchor::id);
            kept.next_if(|it| {
                now.iter()
                    .any(|anchor| Some(anchor.range()) == it.anchor && Some(anchor.id()) == wanted)
            })
            .is_none()
        };
        let concerns = anchored(before)?.into_iter().filter(is_broken).map(|link| {
            let message =
                format!("`{}` cannot be respelled to lead where it did; mend it", link.text);
            Concern::new(ConcernCode::Unrepaired, source, link.range, message).noticed_by(SOURCE)
        });
        Ok(concerns.collect())
    }
}

/// Where a link's fragment is written, and whether that is inside `[[...]]`.
fn fragment_of(text: &str, link: &Reference) -> Option<(Bytes<usize>, bool)> {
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
