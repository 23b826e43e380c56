//! What a README says first.

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_graph::Snapshot;

use crate::excerpt::excerpt;

const LONGEST: usize = 360;
/// A shorter paragraph is a row of badges or links.
const FEWEST_WORDS: usize = 6;

pub(super) fn of(snapshot: &Snapshot, folder: Option<&WorkspacePath>) -> Option<String> {
    let folder = folder.cloned().or_else(|| snapshot.sources().root_paths().next())?;
    let is_readme = |it: &WorkspacePath| {
        it.name().to_lowercase().starts_with("readme.") && LanguageInfo::is_page(it.name())
    };
    let names =
        snapshot.sources().list(&folder).ok()?.into_iter().filter_map(|it| folder.join(&it.name));
    let readme = names.filter(is_readme).min_by_key(|it| (it.name().len(), it.clone()))?;
    let text = snapshot.read(&readme).ok()?.into_string().replace('\r', "");

    let anchors = snapshot.facts(&readme).ok()?.anchors().all();
    let title = anchors.iter().map(|it| it.text().trim()).find(|it| !it.is_empty());
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let is_prose = |line: &&str| {
            line.trim_start_matches(['*', '_', '`', '>', ' ']).starts_with(char::is_alphabetic)
                && Some(line.trim()) != title
        };
        without_addresses(
            &Vec::from_iter(paragraph.lines().filter(is_prose).map(str::trim)).join(" "),
        )
    });
    let first = paragraphs.take(20).find(|it| it.split_whitespace().count() >= FEWEST_WORDS);
    let about = Vec::from_iter(title.into_iter().chain(first.as_deref())).join(": ");
    (!about.is_empty()).then(|| excerpt(&about, 0, LONGEST))
}

/// `[text](address)` becomes `text`.
fn without_addresses(paragraph: &str) -> String {
    let mut pieces = paragraph.split("](");
    let first = pieces.next().into_iter();
    first
        .chain(pieces.map(|it| it.split_once(')').map_or(it, |it| it.1)))
        .collect::<String>()
        .replace('[', "")
}
