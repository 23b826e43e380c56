/// About `limit` bytes of `text` around the byte `focus`, with an ellipsis where it was cut.
pub(crate) fn excerpt(text: &str, focus: usize, limit: usize) -> String {
    let start = focus.saturating_sub(limit / 3).min(text.len().saturating_sub(limit));
    let (start, end) = (text.ceil_char_boundary(start), text.floor_char_boundary(start + limit));
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(start > 0), &text[start..end], mark(end < text.len())].concat()
}

/// A text that cannot start a line of its own, or move a cursor.
pub fn one_line(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}'),
        "\u{fffd}",
    )
}
