//! What an editor asks about links and imports. The graph answers, so no provider is needed.

mod backlinks;
mod completion;
mod heading;
mod hover;
mod renamed;
mod renaming;
pub(crate) mod spelling;

use aeromd_core::{Found, Language, LanguageInfo, Position, Range};
use aeromd_graph::Evidence;
use aeromd_parse::{Anchor, AnchorKind};
pub use backlinks::{Backlink, backlinks, tag_at};
pub use completion::{Completion, CompletionKind, Completions, complete};
pub use heading::{Heading, heading_at, plan_heading_rename};
pub use hover::{Hover, hover, hover_on_symbol};
pub use renamed::{RenameTarget, plan_rename_in_page, renamed_at};
pub(crate) use renaming::fragment_of;
pub use spelling::{LinkStyle, link_text};

use crate::{IdeError, Place};

/// The innermost link or import at a place, or the one that ends there.
///
/// It leads to its resolution's target, at its [`anchor`](Evidence::anchor) if it has one.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn reference_at(at: &Place) -> Result<Option<Evidence>, IdeError> {
    let around = at.snapshot.references(&at.path)?.items.into_iter();
    Ok(around.filter(|it| touches(it.range, at.position)).max_by_key(|it| it.range.start))
}

/// The references to what is at a place: the target of a link, a heading or a block, or else the
/// file. A document's opening title stands for the file too.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn backlinks_at(at: &Place) -> Result<Found<Evidence>, IdeError> {
    let Place { snapshot, path, .. } = at;
    let (file, anchor) = match reference_at(at)? {
        Some(link) => match link.resolution.target().filter(|it| snapshot.backlinks(it).is_ok()) {
            Some(target) => {
                (target.clone(), link.anchor.filter(|_| LanguageInfo::is_page(target.name())))
            }
            None => return Ok(Found::new(Vec::new(), snapshot.coverage())),
        },
        None => {
            let anchors = anchors_of(at);
            let is_title =
                |it: &&Anchor| it.kind() == AnchorKind::Heading(1) && anchors.first() == Some(it);
            let line = at.position.line;
            let here = anchors
                .iter()
                .find(|it| (it.range().start.line..=it.range().end.line).contains(&line));
            (path.clone(), here.filter(|it| !is_title(it)).map(Anchor::range))
        }
    };
    Ok(match anchor {
        Some(anchor) => snapshot.anchor_backlinks(&file, anchor)?,
        None => snapshot.backlinks(&file)?,
    })
}

fn anchors_of(at: &Place) -> &[Anchor] {
    at.snapshot.facts(&at.path).map_or(&[], |facts| facts.anchors().all())
}

fn is_markdown(name: &str) -> bool {
    Language::of(name).is_some_and(|it| matches!(it, Language::Markdown | Language::Mdx))
}

fn touches(range: Range, position: Position) -> bool {
    range.start <= position && position <= range.end
}
