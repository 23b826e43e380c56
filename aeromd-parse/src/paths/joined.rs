//! Paths that code puts together, as in `join(__dirname, "..", "data")` and `"icons/" + name`.

use std::ops::Range;

use aeromd_core::words::is_word;

use super::{Rest, Start, WrittenPath, quoted};

/// What stands for the folder of the file that it is written in, the longest first.
const OWN_FOLDER: &[&str] = &[
    "__file__).resolve().parent",
    "__file__).parent",
    "dirname(__file__)",
    "import.meta.dirname",
    "__dirname",
];
/// The calls whose one argument is a path from that folder.
const CALLS_FROM_OWN_FOLDER: &[&str] = &["include_bytes!(", "include_str!(", "include!("];
/// The other ways in which a module finds what is beside it: by its own path, or by its package.
#[rustfmt::skip]
const OWN_PLACE: &[&str] = &[
    "__file__", "__package__", "__spec__", "_binary(__name__", "_filename(__name__", "_stream(__name__",
    "_string(__name__", "_text(__name__", "files(__name__", "get_data(__name__",
];
/// The functions whose arguments are the parts of one path.
const JOINING_FUNCTIONS: &[&str] = &["join", "Join", "resolve", "joinpath", "Path", "PurePath"];
/// How far back the call around a string is looked for.
pub(super) const FARTHEST: usize = 200;

/// What stands between the parts of one path.
#[derive(Clone, Copy, PartialEq)]
enum Joiner {
    /// They are the arguments of a function such as `join`.
    Comma,
    Slash,
    /// They are put together as they are.
    Plus,
}

/// Where code takes the folder, the package or the path of its own file, in order.
pub fn own_folder_uses(text: &str) -> Vec<Range<usize>> {
    let all = OWN_FOLDER.iter().chain(CALLS_FROM_OWN_FOLDER).chain(OWN_PLACE);
    let mut found: Vec<_> = all
        .flat_map(|written| text.match_indices(written))
        .map(|(start, written)| start..start + written.len())
        .collect();
    found.sort_by_key(|it| (it.start, std::cmp::Reverse(it.end)));
    found.dedup_by(|later, first| later.start < first.end);
    found
}

/// The path that starts with a string, and the last quote that it takes in.
pub(super) fn read(
    text: &str,
    first: Range<usize>,
    is_candidate: impl Fn(Range<usize>) -> bool,
) -> (Option<WrittenPath>, usize) {
    let before = text
        [text.ceil_char_boundary(first.start.saturating_sub(FARTHEST))..first.start - 1]
        .trim_end_matches(['f', 'r'])
        .trim_ascii_end();
    let (start, joiner) = beginning(before);
    let stands_alone = (start, joiner) == (Start::Unstated, None)
        && Joiner::Plus.strip(&text[first.end + 1..]).is_none();
    if stands_alone && !is_candidate(first.clone()) {
        return (None, first.end);
    }
    let joiner = joiner.unwrap_or(Joiner::Plus);
    let mut strings = vec![first.clone()];
    while let Some(next) = strings.last().and_then(|last| string_after(text, last.end + 1, joiner))
    {
        strings.push(next);
    }
    let end = strings.last().map_or(first.end, |it| it.end);
    let Some(mut written) = WrittenPath::read(text, first.clone()) else {
        return (None, first.end);
    };
    if written.start == Start::Unstated {
        written.start = start;
    }
    if joiner == Joiner::Plus && start != Start::Unstated {
        // Without a slash, the string is added to the last name.
        if written.path.starts_with('/') {
            written.path.remove(0);
            written.span.start += 1;
        } else {
            written.start = Start::Unstated;
        }
    }
    if let [_, second, ..] = &strings[..] {
        if written.rest.is_some() || written.span.bytes().end != first.end {
            return (Some(written), first.end);
        }
        let glue = if joiner == Joiner::Plus { "" } else { "/" };
        written.path.extend(strings[1..].iter().flat_map(|it| [glue, &text[it.clone()]]));
        written.span.end = end as u32;
        written.separator = Some(text[first.end..second.start].into()).filter(|_| glue == "/");
    }
    if written.rest.is_none()
        && let Some(added) = added_value(&text[end + 1..], joiner)
    {
        let pattern = format!("{}{added}", written.path);
        if added.starts_with('*') && strings.len() == 1 {
            written.path.truncate(written.path.rfind('/').map_or(0, |slash| slash + 1));
            written.span.end = written.span.start + written.path.len() as u32;
        }
        written.rest = Some(Rest::Computed(pattern));
    }
    (Some(written), end)
}

/// What a string after this text is added to, and by what.
fn beginning(before: &str) -> (Start, Option<Joiner>) {
    if CALLS_FROM_OWN_FOLDER.iter().any(|it| before.ends_with(it)) {
        return (Start::OwnFolder, None);
    }
    let is_in_a_join = || enclosing_call(before).is_some_and(|it| JOINING_FUNCTIONS.contains(&it));
    let joiner = match before.as_bytes().last() {
        Some(b'/') if !before.ends_with("//") => Joiner::Slash,
        Some(b'+') => Joiner::Plus,
        Some(b',') if is_in_a_join() => Joiner::Comma,
        Some(b'(') if is_in_a_join() => return (Start::Unstated, Some(Joiner::Comma)),
        _ => return (Start::Unstated, None),
    };
    let value = before[..before.len() - 1].trim_end();
    let rest = OWN_FOLDER.iter().find_map(|it| value.strip_suffix(it));
    match rest.filter(|it| !it.trim_end_matches("os.path.").ends_with("dirname(")) {
        Some(_) => (Start::OwnFolder, Some(joiner)),
        None if is_fixed_folder(value) => (Start::Variable, Some(joiner)),
        None => (Start::Unstated, Some(joiner)),
    }
}

/// Whether code ends in a constant, or in a usual name for a project's own folder. Any other value
/// could be a temporary folder.
fn is_fixed_folder(code: &str) -> bool {
    const NAMES: &[&str] = &["base_dir", "basedir", "cwd", "here", "parent", "root", "rootDir"];
    let name = code.trim_end_matches("()").rsplit(|c| !is_word(c)).next().unwrap_or_default();
    NAMES.contains(&name)
        || (name.contains(char::is_uppercase) && !name.contains(char::is_lowercase))
}

/// The last name of the call whose arguments are still open at the end of a text.
fn enclosing_call(text: &str) -> Option<&str> {
    let mut depth = 0;
    let open = memchr::memrchr2_iter(b'(', b')', text.as_bytes()).find(|&at| {
        depth += if text.as_bytes()[at] == b')' { 1 } else { -1 };
        depth < 0
    })?;
    text[..open].rsplit(|c| !is_word(c)).next()
}

impl Joiner {
    /// What follows it at the start of a text.
    fn strip(self, text: &str) -> Option<&str> {
        let mark = match self {
            Self::Comma => ',',
            Self::Slash => '/',
            Self::Plus => '+',
        };
        text.trim_ascii_start().strip_prefix(mark).map(str::trim_ascii_start)
    }
}

/// The inside of a plain string that is joined to what ends at a byte.
fn string_after(text: &str, end: usize, joiner: Joiner) -> Option<Range<usize>> {
    let inside = quoted(text, text.len() - joiner.strip(&text[end..])?.len())?;
    (!text[inside.clone()].contains(['\\', '$', '{', '*', ' '])).then_some(inside)
}

/// The pattern of a value that is joined on at the start of a text, with the string after that value.
fn added_value(text: &str, joiner: Joiner) -> Option<String> {
    let (value, slash) = match Joiner::Plus.strip(text) {
        Some(value) => (value, ""),
        None => (joiner.strip(text)?, "/"),
    };
    let after = value.trim_start_matches(|c| is_word(c) || ".()[]".contains(c));
    let ending = string_after(after, 0, Joiner::Plus).map_or("", |it| &after[it]);
    value.starts_with(|c| is_word(c) || c == '`').then(|| format!("{slash}*{ending}"))
}
