//! The parts of a path that are filled in later.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::Rest;

const LONGEST: usize = 120;
/// What opens a placeholder and what closes it, the longest first.
const BRACKETS: &[(&str, &str)] = &[
    ("${{", "}}"),
    ("{{", "}}"),
    ("${", "}"),
    ("#{", "}"),
    ("$(", ")"),
    ("%(", ")s"),
    ("<rootDir", ">"),
    ("{", "}"),
];

pub(super) fn is_path_char(c: char) -> bool {
    let is_accent = !c.is_ascii() && c.general_category_group() == GeneralCategoryGroup::Mark;
    c.is_alphanumeric() || is_accent || matches!(c, '.' | '_' | '-' | '/' | '@' | '+' | '~')
}

/// The length of the placeholder that a text starts with.
pub(super) fn placeholder(text: &str) -> Option<usize> {
    if !text.starts_with(['$', '{', '#', '%', '<']) {
        return None;
    }
    let near = &text[..text.floor_char_boundary(LONGEST)];
    if let Some((open, close)) = BRACKETS.iter().find(|(open, _)| near.starts_with(open)) {
        let (inside, _) = near[open.len()..].split_once(close)?;
        let is_tag = inside.starts_with('%');
        return (!is_tag && !inside.contains('\n'))
            .then(|| open.len() + inside.len() + close.len());
    }
    let name = near.strip_prefix('$').unwrap_or_default();
    let name = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    match near.as_bytes() {
        [b'%', b's' | b'd' | b'v', ..] => Some(2),
        _ => (!name.is_empty()).then(|| 1 + name.len()),
    }
}

/// The fixed start of a path, and what follows it. A query and a fragment are left off.
pub(super) fn split(written: &str) -> (&str, Option<Rest>) {
    if !written.bytes().any(|it| b"${#%<?*".contains(&it)) {
        return (written, None);
    }
    let (mut pattern, mut at, mut first_open, mut is_computed) = (String::new(), 0, None, false);
    while let Some(next) = written[at..].chars().next() {
        let length = placeholder(&written[at..]);
        if length.is_none() && matches!(next, '?' | '#') {
            break;
        }
        if length.is_some() || next == '*' {
            first_open.get_or_insert(at);
        }
        // Braces with a comma in them are a glob's choices.
        is_computed |= length.is_some_and(|it| next != '{' || !written[at..at + it].contains(','));
        pattern.push(if length.is_some() { '*' } else { next });
        at += length.unwrap_or(next.len_utf8());
    }
    match first_open {
        None => (&written[..at], None),
        Some(open) => (
            &written[..written[..open].rfind('/').map_or(0, |slash| slash + 1)],
            Some(if is_computed { Rest::Computed(pattern) } else { Rest::Glob }),
        ),
    }
}
