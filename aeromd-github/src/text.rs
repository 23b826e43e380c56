//! Writes what other people typed so that it stays text.

/// For Markdown, also in a table's cell.
pub(crate) fn markdown(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' | '@' => {
            format!("\\{c}")
        }
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

/// For a Mermaid Gantt chart, whose only escape is a numbered entity.
pub(crate) fn mermaid(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_control() || c.is_whitespace() => " ".into(),
        _ if c.is_ascii_punctuation() && !".,-/".contains(c) => format!("#{};", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
