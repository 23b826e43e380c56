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

/// `text` as the inside of a quoted Mermaid label that shows exactly that text.
///
/// Labels are read as HTML, Markdown, maths and icon names, so only plain characters stay bare.
pub fn escape_mermaid(text: &str) -> String {
    let mut escaped = String::new();
    let characters: Vec<char> = text.chars().collect();
    for (at, &c) in characters.iter().enumerate() {
        let follows = |test: fn(&char) -> bool| at > 0 && test(&characters[at - 1]);
        let precedes = |test: fn(&char) -> bool| characters.get(at + 1).is_some_and(test);
        let is_plain = match c {
            // Inside a word, none of these can start emphasis or a list.
            '_' => follows(|c| c.is_alphanumeric()) && precedes(|c| c.is_alphanumeric()),
            '.' | '-' => {
                precedes(|c| *c != ' ' && *c != '-') || follows(|c| c.is_alphabetic() || *c == ' ')
            }
            ' ' => follows(|_| true),
            '/' | ',' => true,
            _ => c.is_alphanumeric(),
        };
        match c {
            _ if is_plain => escaped.push(c),
            _ if c.is_control() => escaped.push('\u{fffd}'),
            _ => escaped += &format!("#{};", u32::from(c)),
        }
    }
    escaped
}

/// Markdown that shows a text, and with which GitHub notifies no one and links no issue.
///
/// It looks for `@name`, `#1`, `GH-1` and addresses after escapes are read, so a zero-width space
/// parts them.
pub fn escape_for_github(text: &str) -> String {
    let escaped = escape_markdown(text);
    let mut parted = String::with_capacity(escaped.len());
    for character in escaped.chars() {
        let ends_with = |start: &str| {
            let last = parted.as_bytes().rchunks(start.len()).next();
            last.is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        };
        let is_issue = character.is_ascii_digit()
            && ["#", "GH-", "/issues/", "/pull/"].into_iter().any(ends_with);
        if is_issue || (character.is_ascii_alphanumeric() && ends_with("@")) {
            parted.push_str("&#8203;");
        }
        parted.push(character);
    }
    parted
}
