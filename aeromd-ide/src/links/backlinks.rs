//! What refers to a file, a heading or a tag that is given by name.

use aeromd_core::{Found, LineIndex, Order, Range, Scope, Task, WorkspacePath};
use aeromd_graph::{Error, Evidence, Snapshot};
use aeromd_parse::AnchorKind;
use percent_encoding::percent_decode_str;
use serde::Serialize;

use crate::{IdeError, Place};

/// The most bytes of a line that a backlink shows.
const LONGEST_LINE: usize = 240;

/// A link, an import or a use of a tag, with its line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Backlink {
    /// The file that holds it.
    pub source: WorkspacePath,
    /// Where it stands.
    pub range: Range,
    /// Its line, trimmed. Of a long line, the part around it.
    pub line: String,
}

/// All that refers to `subject`, by file and position.
///
/// | Subject | Gives |
/// |---|---|
/// | `docs/setup.md` | The references in other files |
/// | `docs` | Those from outside the folder to anything in it |
/// | `docs/setup.md#linux` | Those to a heading, by its id or its text, or to a block |
/// | `#draft` | The uses of a tag, and of those below it such as `#draft/old` |
///
/// # Errors
/// If the subject names no file, folder or heading, or the task is stopped.
pub fn backlinks(
    snapshot: &Snapshot,
    subject: &str,
    task: &Task,
) -> Result<Found<Backlink>, IdeError> {
    let is_there = |path: &str| snapshot.path(path).is_ok_and(|it| snapshot.exists(&it));
    let mut splits = subject.match_indices('#').map(|(at, _)| (&subject[..at], &subject[at + 1..]));
    let split = splits.clone().rfind(|it| is_there(it.0)).or(splits.next());
    let place = |link: Evidence| (link.source, link.range);
    let (mut places, coverage): (Vec<_>, _) = match split.filter(|_| !is_there(subject)) {
        Some(("", tag)) => {
            let (found, wanted) =
                (snapshot.tags(&Scope::default()), format!("{}/", tag.to_lowercase()));
            let tags = found
                .items
                .into_iter()
                .filter(|it| (it.name.to_lowercase() + "/").starts_with(&wanted));
            (tags.flat_map(|it| it.uses).map(|it| (it.path, it.range)).collect(), found.coverage)
        }
        Some((file, name)) => {
            let found = snapshot.anchor_backlinks(file, anchor(snapshot, file, name)?)?;
            (found.items.into_iter().map(place).collect(), found.coverage)
        }
        None => {
            let found = to_file_or_folder(snapshot, &snapshot.path(subject)?)?;
            (found.items.into_iter().map(place).collect(), found.coverage)
        }
    };
    places.sort();
    let sources = snapshot.select_files(places.iter().map(|it| it.0.clone()));
    let quoted = sources.scan(task, |source, text| {
        let (text, own) = (text.as_str(), &places[places.partition_point(|it| it.0 < *source)..]);
        let lines = LineIndex::new(text);
        let quote = |&(_, range): &(_, Range)| {
            let (line, at) =
                (lines.line_span(range.start.line).unwrap_or_default(), lines.offset(range.start));
            let start =
                at.unwrap_or(0).saturating_sub(LONGEST_LINE as u32 / 2).max(line.start) as usize;
            let line = text[text.floor_char_boundary(start)..line.bytes().end].trim();
            Backlink {
                source: source.clone(),
                range,
                line: line[..line.floor_char_boundary(LONGEST_LINE)].into(),
            }
        };
        Ok(Vec::from_iter(own.iter().take_while(|it| it.0 == *source).map(quote)))
    })?;
    let mut found = Found::new(quoted.items, coverage);
    found.coverage.analysis = found.coverage.analysis.skipping(quoted.coverage.analysis.skipped);
    Ok(found)
}

/// The name of the tag at a place.
pub fn tag_at(at: &Place) -> Option<&str> {
    let mut tags = at.snapshot.facts(&at.path).ok()?.tags().iter();
    tags.find(|it| super::touches(it.range(), at.position)).map(|it| it.name())
}

fn to_file_or_folder(snapshot: &Snapshot, path: &WorkspacePath) -> Result<Found<Evidence>, Error> {
    match snapshot.backlinks(path) {
        Err(Error::NotFound(_)) if snapshot.folders().contains(path) => {
            let mut inside = snapshot.files();
            inside.retain(|it| it.below(path).is_some());
            let linked = inside.iter().filter(|it| snapshot.referrers(it).next().is_some());
            let links = linked.filter_map(|it| snapshot.backlinks(it).ok()).flat_map(|it| it.items);
            let from_outside = links.filter(|it| it.source.below(path).is_none());
            Ok(Found::new(from_outside.collect(), snapshot.coverage_about(&inside)))
        }
        found => found,
    }
}

fn anchor(snapshot: &Snapshot, file: &str, name: &str) -> Result<Range, IdeError> {
    const SHOWN: usize = 12;
    let (path, anchors) = (snapshot.path(file)?, snapshot.facts(file)?.anchors());
    let found = anchors.by_wiki_path(&percent_decode_str(name).decode_utf8_lossy());
    found.and_then(|it| Some(it.last()?.range())).ok_or_else(|| {
        let headings =
            anchors.all().iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_)));
        let mut known: Vec<_> = headings.map(|it| it.id().to_owned()).collect();
        let shared = |id: &String| {
            id.chars().zip(name.to_lowercase().chars()).take_while(|it| it.0 == it.1).count()
        };
        known.order_by_key(|id| std::cmp::Reverse(shared(id)));
        known.truncate(SHOWN);
        IdeError::UnknownHeading { path, name: name.into(), known }
    })
}
