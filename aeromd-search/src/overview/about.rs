//! What a README says first.

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::AnchorKind;

use crate::excerpt::excerpt;

const LONGEST: usize = 360;
/// A shorter paragraph is a row of badges or links.
const FEWEST_WORDS: usize = 6;

pub(super) fn of(snapshot: &Snapshot, folder: Option<&WorkspacePath>) -> Option<String> {
    let folder = folder.cloned().or_else(|| snapshot.sources().root_paths().next())?;
    let is_readme = |file: &WorkspacePath| {
        file.name().to_lowercase().starts_with("readme.") && LanguageInfo::is_page(file.name())
    };
    let names =
        snapshot.sources().list(&folder).ok()?.into_iter().filter_map(|it| folder.join(&it.name));
    let readme = names.filter(is_readme).min_by_key(|it| (it.name().len(), it.clone()))?;
    let text = snapshot.read(&readme).ok()?.into_string().replace('\r', "");

    let anchors = snapshot.facts(&readme).ok()?.anchors().all();
    let title = anchors.iter().find(|it| matches!(it.kind(), AnchorKind::Heading(_)));
    let title = title.filter(|it| it.range().start.line < 10).map(|it| it.text().trim());
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let paragraph = without(paragraph, "<", '>').join(" ");
        let is_prose = |line: &&str| {
            line.trim_start_matches(['*', '_', '`', '>', ' ']).starts_with(char::is_alphabetic)
                && Some(*line) != title
        };
        let prose = Vec::from_iter(paragraph.lines().map(str::trim).filter(is_prose)).join(" ");
        let prose = without(&prose, "](", ')').concat().replace('[', "");
        Vec::from_iter(prose.split_whitespace()).join(" ")
    });
    let first = paragraphs.take(20).find(|it| it.split_whitespace().count() >= FEWEST_WORDS);
    let about = Vec::from_iter(title.into_iter().chain(first.as_deref())).join(": ");
    (!about.is_empty()).then(|| excerpt(&about, 0, LONGEST))
}

/// The pieces of a text between its stretches from `open` to `close`, such as tags and the addresses of links.
fn without<'t>(text: &'t str, open: &str, close: char) -> Vec<&'t str> {
    let mut pieces = text.split(open);
    let first = pieces.next().into_iter();
    Vec::from_iter(first.chain(pieces.map(|it| it.split_once(close).map_or(it, |it| it.1))))
}
