//! What a cursor stands on.

use aeromd_ide::{Place, reference_at};
use aeromd_parse::{Anchor, AnchorKind};
use aeromd_symbols::Subject;

use super::{Declarations, Item};
use crate::{Error, Evidence, LanguageInfo, LineRange, Range, Snapshot};

/// What is at a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cursor {
    /// The link, the name, the tag or the heading that the position is on.
    pub range: Range,
    /// What that is, or leads to.
    pub item: Item,
}

impl Snapshot {
    /// What is at a place. Definition, uses and rename all start from this.
    ///
    /// The innermost thing counts: in a heading that holds a link, the link. In code a symbol comes
    /// before an import, since a name can be both.
    ///
    /// # Errors
    /// If the name there can mean several symbols, the snapshot is stale, or the task is stopped.
    pub fn cursor(&self, at: &Place) -> Result<Option<Cursor>, Error> {
        let link = reference_at(at)?;
        let linked = link.as_ref().and_then(|link| self.linked(link));
        if linked.is_some() && LanguageInfo::is_page(at.path.name()) {
            return Ok(linked);
        }
        let found = self.symbol_at(at)?.or(linked);
        Ok(if found.is_some() || link.is_some() {
            found
        } else {
            self.tag_at(at).or_else(|| self.anchor_at(at))
        })
    }

    fn linked(&self, link: &Evidence) -> Option<Cursor> {
        let path = link.resolution.target()?.clone();
        let item = match link.anchor {
            Some(anchor) if LanguageInfo::is_page(path.name()) => Item::Anchor(path, anchor),
            Some(Range { start, end }) => {
                Item::Lines(path, LineRange { start_line: start.line + 1, end_line: end.line + 1 })
            }
            // A fragment that names nothing is not the file, which a rename would move.
            None if link.text.contains('#') && !link.kind.is_import() && self.is_file(&path) => {
                Item::Lines(path, LineRange { start_line: 1, end_line: 1 })
            }
            None if self.is_folder(&path) => Item::Folder(path),
            None => Item::File(path),
        };
        Some(Cursor { range: link.range, item })
    }

    fn symbol_at(&self, at: &Place) -> Result<Option<Cursor>, Error> {
        let meant = self.meaning_at(at)?;
        let is_here = |range: &Range| range.touches(at.position);
        let declared =
            meant.symbols.iter().filter(|it| it.path == at.path).map(|it| it.selection_range);
        if meant.symbols.is_empty() {
            return Ok(None);
        }
        let range = meant.sites.iter().map(|site| site.range).chain(declared).find(is_here);
        let range = range.unwrap_or(Range { start: at.position, end: at.position });
        let parts = self.symbol_graph().only(Subject::At(&at.path, at.position), self.task())?;
        Ok(Declarations::new(parts).map(|parts| Cursor { range, item: Item::Symbol(parts) }))
    }

    fn tag_at(&self, at: &Place) -> Option<Cursor> {
        let tag =
            self.facts(&at.path).ok()?.tags().iter().find(|it| it.range().touches(at.position))?;
        Some(Cursor { range: tag.range(), item: Item::Tag(tag.name().into()) })
    }

    /// A heading comes before an id on its line.
    fn anchor_at(&self, at: &Place) -> Option<Cursor> {
        let is_here = |it: &&Anchor| {
            (it.range().start.line..=it.range().end.line).contains(&at.position.line)
        };
        let here = self.facts(&at.path).ok()?.anchors().all().iter().filter(is_here);
        let range = here.min_by_key(|it| !matches!(it.kind(), AnchorKind::Heading(_)))?.range();
        Some(Cursor { range, item: Item::Anchor(at.path.clone(), range) })
    }
}
