//! How much text goes with a declaration, or with an entry of a list.

use std::ops::Range as Bytes;

use aeromd_parse::symbols::Passage;

use crate::text::{Text, indentation, line_start, next_line};

/// A declaration with the comments above it and its last line break, if it has its lines to itself.
pub(crate) fn whole_lines(text: &Text<'_>, declaration: Bytes<usize>) -> Bytes<usize> {
    let start = line_start(text.text, declaration.start);
    let end = declaration.start + text.text[declaration.clone()].trim_end().len();
    let own = with_its_line(text, declaration.start..end);
    let next = next_line(text.text, own.end);
    match text.text[start..own.start].trim().is_empty()
        && text.text[own.end..next].trim().is_empty()
    {
        true => above_comments(text, start)..next,
        false => own,
    }
}

/// An entry of a list with one of the commas beside it, and with its line if it is alone there.
pub(crate) fn with_its_separator(text: &str, entry: Bytes<usize>) -> Bytes<usize> {
    let (start, next) = (line_start(text, entry.start), next_line(text, entry.end));
    let after = text[entry.end..next].trim_start_matches([' ', '\t']);
    let rest = after.strip_prefix(',').unwrap_or(after).trim_start_matches([' ', '\t']);
    let is_alone = text[start..entry.start].trim().is_empty()
        && rest.ends_with('\n')
        && (rest.trim().is_empty() || rest.starts_with('#') || rest.starts_with("//"));
    match text[..entry.start].trim_end().strip_suffix(',').filter(|_| !after.starts_with(',')) {
        Some(before) => before.len()..entry.end,
        None if is_alone => start..next,
        None => entry.start..next - rest.len(),
    }
}

/// The length of the comments that open a file, without those that stand right above its first declaration.
pub(crate) fn opening_comments(text: &str, marks: &[&str]) -> usize {
    let (mut end, mut header) = (0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty() {
            header = if text[header..end].trim().is_empty() { header } else { end };
        } else if !marks.iter().any(|it| line.starts_with(it)) {
            return if line.starts_with(['"', '\'']) { end } else { header };
        } else if line.starts_with("#!") {
            header = end + line.len();
        }
        end += line.len();
    }
    end
}

/// With the `;` or `,` that ends it, and a comment after that.
pub(crate) fn with_its_line(text: &Text<'_>, bytes: Bytes<usize>) -> Bytes<usize> {
    let after = text.text[bytes.end..].split(['\n', '\r']).next().unwrap_or_default();
    let rest = after.trim_start().trim_start_matches([';', ',']).trim_start();
    let is_comment = text.passage(bytes.end + after.len() - rest.len()).0 == Passage::Comment;
    bytes.start..bytes.end + after.len() - if is_comment { 0 } else { rest.len() }
}

/// Whole lines go with the blank lines on one side of them.
pub(crate) fn with_a_gap(text: &str, bytes: Bytes<usize>) -> Bytes<usize> {
    let end = next_line(text, bytes.end);
    if bytes.start != line_start(text, bytes.start) || !text[bytes.end..end].trim().is_empty() {
        return bytes;
    }
    let above = text[..bytes.start].trim_end();
    let first_blank = if above.is_empty() { 0 } else { next_line(text, above.len()) };
    let below = text[end..].trim_start();
    let next =
        if below.is_empty() { text.len() } else { line_start(text, text.len() - below.len()) };
    let is_last = below.is_empty()
        || indentation(&text[next..]).len() < indentation(&text[bytes.start..]).len();
    if is_last || (first_blank < bytes.start && next == end) {
        first_blank..end
    } else {
        bytes.start..next
    }
}

/// The start of the comments that stand right above a line. Those that open a Python file are
/// about the file.
pub(crate) fn above_comments(text: &Text<'_>, start: usize) -> usize {
    let mut top = start;
    for line in text.text[..start].split_inclusive('\n').rev() {
        let first = top - line.trim_start().len();
        let is_about_the_file =
            ["#!", "//!", "\"", "'"].iter().any(|it| line.trim_start().starts_with(it));
        if line.trim().is_empty() || is_about_the_file || text.passage(first).0 != Passage::Comment
        {
            break;
        }
        top -= line.len();
    }
    match top {
        0 if text.text.starts_with('#') => start,
        _ if top == start => doc_comment_above_a_gap(text, start).unwrap_or(start),
        _ => top,
    }
}

/// A `/** */` comment belongs to the next declaration across blank lines, unless it says otherwise.
fn doc_comment_above_a_gap(text: &Text<'_>, start: usize) -> Option<usize> {
    const STAND_ALONE: &[&str] =
        &["@callback", "@file", "@module", "@package", "@typedef", "Copyright", "icense", "eslint"];
    let above = text.text[..start].trim_end().strip_suffix("*/")?;
    let (passage, span) = text.passage(above.len());
    let comment = text.text.get(span.bytes()).filter(|_| passage == Passage::Comment)?;
    let is_its_own = comment.starts_with("/**")
        && !comment.starts_with("/***")
        && line_start(text.text, span.bytes().start) == span.bytes().start
        && !STAND_ALONE.iter().any(|it| comment.contains(it));
    is_its_own.then_some(span.bytes().start)
}
