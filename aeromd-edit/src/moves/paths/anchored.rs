//! Paths that code builds from its own file's folder, as in `join(__dirname, "..", "data")`.

use std::ops::Range as Bytes;

use aeromd_core::{FileKind, LanguageInfo};
use aeromd_parse::symbols::Passage;

use super::{Finding, Search};
use crate::mentions::is_word;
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
    if LanguageInfo::of(text.path.name()).is_none_or(|it| it.kind != FileKind::Code) {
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
    let joiner = Joiner::after(text.text, &anchor).filter(|_| is_plain);
    let mut strings = joiner.map(|it| strings_after(text.text, anchor.end, it)).unwrap_or_default();
    let is_concatenated = joiner == Some(Joiner::Plus);
    if is_concatenated && strings.first().is_some_and(|it| !text.text[it.clone()].starts_with('/'))
    {
        strings.clear();
    }
    let (Some(first), Some(last)) = (strings.first(), strings.last()) else {
        // What is computed from the folder holds while all around the file keeps its place.
        let depth = |folder: &aeromd_core::WorkspacePath| folder.ancestors().count();
        let holds = search.mover.moved(&old) == new && depth(&old) == depth(&new);
        return Some((anchor.clone(), (!holds).then(|| Finding::Stale(text.mention(&anchor)))));
    };
    let parts: Vec<_> = strings.iter().map(|it| &text.text[it.clone()]).collect();
    let written = parts.join(if is_concatenated { "" } else { "/" });
    let (whole, lead) = (first.start..last.end, if written.starts_with('/') { "/" } else { "" });
    let written = written.trim_start_matches('/');
    let Some(target) = old.join(written) else {
        return Some((
            anchor.start..whole.end,
            (old != new).then(|| Finding::Stale(text.mention(&whole))),
        ));
    };
    let edit = search.respelled(written, &new, &target).map(|path| {
        // More is added to the last name at run time, and a quote would end the string.
        let is_unfinished = text.text[last.end + 1..].trim_start().starts_with('+')
            && path.rsplit('/').next() != written.rsplit('/').next();
        if is_unfinished || path.contains(['"', '\'', '`', '\\', '\n']) {
            return Finding::Stale(text.mention(&whole));
        }
        let second = strings.get(1).filter(|_| !is_concatenated);
        let between = second.map_or("/", |second| &text.text[first.end..second.start]);
        Finding::Edit(
            text.path.clone(),
            whole.clone(),
            format!("{lead}{}", path.replace('/', between)),
        )
    });
    Some((anchor.start..whole.end, edit))
}

/// What stands between the parts of one path.
#[derive(Clone, Copy, PartialEq)]
enum Joiner {
    /// They are the arguments of a function such as `join`.
    Comma,
    Slash,
    /// They are put together as they are.
    Plus,
    /// The path is the one argument of the anchor.
    None,
}

/// The functions whose arguments are the parts of one path.
const JOINING_FUNCTIONS: &[&str] = &["join", "resolve", "joinpath", "Path", "PurePath"];

impl Joiner {
    fn after(text: &str, anchor: &Bytes<usize>) -> Option<Self> {
        match text[anchor.end..].trim_start().chars().next()? {
            _ if text[anchor.clone()].ends_with('(') => Some(Self::None),
            '/' => Some(Self::Slash),
            '+' => Some(Self::Plus),
            ',' if JOINING_FUNCTIONS.contains(&enclosing_call(&text[..anchor.end])?) => {
                Some(Self::Comma)
            }
            _ => None,
        }
    }

    /// What follows it at the start of a text.
    fn strip(self, text: &str, is_first: bool) -> Option<&str> {
        match self {
            Self::Comma => text.strip_prefix(','),
            Self::Slash => text.strip_prefix('/'),
            Self::Plus => text.strip_prefix('+'),
            Self::None => is_first.then_some(text),
        }
    }
}

/// The last name of the call whose arguments are still open at the end of a text.
fn enclosing_call(text: &str) -> Option<&str> {
    let mut depth = 0;
    let (open, _) = text.rmatch_indices(['(', ')']).find(|&(_, bracket)| {
        depth += if bracket == ")" { 1 } else { -1 };
        depth < 0
    })?;
    text[..open].rsplit(|c| !is_word(c)).next()
}

/// The insides of the plain strings that are joined, one after another, to what ends at `at`.
fn strings_after(text: &str, mut at: usize, joiner: Joiner) -> Vec<Bytes<usize>> {
    let mut found = Vec::new();
    loop {
        let rest = joiner.strip(text[at..].trim_start(), found.is_empty());
        let Some(rest) = rest.map(str::trim_start) else { return found };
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
