/// About `limit` bytes of `text` around the byte `focus`, with an ellipsis where it was cut.
pub(crate) fn excerpt(text: &str, focus: usize, limit: usize) -> String {
    let start = focus.saturating_sub(limit / 3).min(text.len().saturating_sub(limit));
    let (start, end) = (text.ceil_char_boundary(start), text.floor_char_boundary(start + limit));
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(start > 0), &text[start..end], mark(end < text.len())].concat()
}
