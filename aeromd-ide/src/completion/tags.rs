//! Finishes a `#tag` in a vault, or one among the `tags` of frontmatter.

use std::ops::Range as Bytes;

use aeromd_core::{Order, Position, Scope};
use aeromd_graph::{TagUse, TagUses};

use super::{Completion, CompletionKind, fit};
use crate::Place;

/// The name around the cursor, and the tags that fit it, the more common first.
pub(super) fn complete(at: &Place, text: &str) -> Option<(Bytes<usize>, Vec<Completion>)> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let cursor = at.offset as usize;
    let start = text[..cursor].trim_end_matches(is_in_name).len();
    let end = text.len() - text[cursor..].trim_start_matches(is_in_name).len();
    // At the start of a line, a lone `#` begins a heading.
    let before = text[..start].rsplit(['\n', '\r']).next().unwrap_or_default();
    if start == cursor && before == "#" {
        return None;
    }
    let here = Position::new(
        at.position.line,
        at.position.character - text[start..cursor].encode_utf16().count() as u32,
    );
    let facts = at.snapshot.scan(&at.path, &format!("{}tag{}", &text[..start], &text[end..]));
    facts.tags().iter().find(|it| it.range().start == here)?;

    let wanted = text[start..cursor].to_lowercase();
    let is_elsewhere = |tag: &TagUse| tag.path != at.path || tag.range.start != here;
    let rank = |TagUses { name, uses, .. }: TagUses| {
        let first = uses.into_iter().find(is_elsewhere)?;
        let can_stand = !before.ends_with('#') || !name.contains(char::is_whitespace);
        let fit = fit(&name.to_lowercase(), &wanted).filter(|_| can_stand)?;
        Some((fit, Completion::new(CompletionKind::Tag, name, first.path)))
    };
    let mut ranked: Vec<_> =
        at.snapshot.tags(&Scope::default()).items.into_iter().filter_map(rank).collect();
    ranked.order_by_key(|(fit, _)| *fit);
    Some((start..end, ranked.into_iter().map(|(_, item)| item).collect()))
}
