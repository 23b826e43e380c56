//! Paths that code builds from its own file's folder, as in `join(__dirname, "..", "data")`.

use std::ops::Range as Bytes;

use aeromd_core::{LanguageInfo, Nature};
use aeromd_parse::symbols::Passage;

use super::{Finding, Search};
use crate::text::Text;

/// What stands for the folder of the file that it is written in, the longest first.
const ANCHORS: &[&str] = &[
    "__file__).resolve().parent",
    "__file__).parent",
    "dirname(__file__)",
    "import.meta.dirname",
    "__dirname",
    "include_bytes!(",
    "include_str!(",
    "include!(",
    "__file__",
];

/// Each anchor with the strings that follow it, and what to do about those.
pub(super) fn find(search: &Search<'_>, text: &Text<'_>) -> Vec<(Bytes<usize>, Option<Finding>)> {
    let mut found = Vec::new();
    if LanguageInfo::of(text.path.name()).is_none_or(|it| it.nature != Nature::Code) {
        return found;
    }
    for anchor in ANCHORS {
        for (start, _) in text.text.match_indices(anchor) {
            if text.passage(start).0 != Passage::Comment && text.passage(start).0 != Passage::String
            {
                found.extend(judge(search, text, start..start + anchor.len()));
            }
        }
    }
    found
}

fn judge(
    search: &Search<'_>,
    text: &Text<'_>,
    anchor: Bytes<usize>,
) -> Option<(Bytes<usize>, Option<Finding>)> {
    let (old, new) = (text.path.parent()?, search.mover.moved(text.path).parent()?);
    let is_plain = &text.text[anchor.clone()] != "__file__"
        && !text.text[..anchor.start].trim_end_matches("os.path.").ends_with("dirname(");
    let strings = if is_plain { strings_after(text.text, anchor.end) } else { Vec::new() };
    let (Some(first), Some(last)) = (strings.first(), strings.last()) else {
        // What is computed from the folder holds while all around the file keeps its place.
        let depth = |folder: &aeromd_core::WorkspacePath| folder.ancestors().count();
        let holds = search.mover.moved(&old) == new && depth(&old) == depth(&new);
        return Some((anchor.clone(), (!holds).then(|| Finding::Stale(text.mention(&anchor)))));
    };
    let parts: Vec<_> = strings.iter().map(|it| &text.text[it.clone()]).collect();
    let written = parts.join("/");
    let (whole, lead) = (first.start..last.end, if written.starts_with('/') { "/" } else { "" });
    let written = written.trim_start_matches('/');
    let Some(target) = old.join(written) else {
        return Some((
            anchor.start..whole.end,
            (old != new).then(|| Finding::Stale(text.mention(&whole))),
        ));
    };
    let edit = search.respelled(written, &new, &target).map(|path| {
        let between = strings.get(1).map_or("/", |second| &text.text[first.end..second.start]);
        Finding::Edit(
            text.path.clone(),
            whole.clone(),
            format!("{lead}{}", path.replace('/', between)),
        )
    });
    Some((anchor.start..whole.end, edit))
}

/// The insides of the plain strings that are joined, one after another, to what ends at `at`.
fn strings_after(text: &str, mut at: usize) -> Vec<Bytes<usize>> {
    let mut found = Vec::new();
    loop {
        let rest = text[at..].trim_start();
        let joined = rest.strip_prefix([',', '/', '+']).map(str::trim_start);
        let Some(rest) = joined.or(text[..at].ends_with('(').then_some(rest)) else { return found };
        let Some(quote) = rest.chars().next().filter(|it| "\"'`".contains(*it)) else {
            return found;
        };
        let inside =
            rest[1..].split_once(quote).map(|it| it.0).filter(|it| !it.contains(['\n', '\\', '$']));
        let Some(inside) = inside else { return found };
        let start = text.len() - rest.len() + 1;
        found.push(start..start + inside.len());
        at = start + inside.len() + 1;
    }
}
