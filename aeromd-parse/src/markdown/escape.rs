/// `text` as one line of Markdown that shows exactly that text, also in a table's cell.
///
/// ```
/// assert_eq!(aeromd_parse::escape_markdown("# a|<b>\nc"), r"\# a\|\<b\> c");
/// ```
pub fn escape_markdown(text: &str) -> String {
    let escaped = |(at, c): (usize, char)| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' | '@' => {
            format!("\\{c}")
        }
        '-' | '+' | '=' if at == 0 => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.char_indices().map(escaped).collect()
}
