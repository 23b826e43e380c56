use super::word;

pub(super) fn declared_by(code: &str, _depth: usize) -> Option<&str> {
    let is_qualifier = |word: &str| {
        word.starts_with("pub(") || matches!(word, "pub" | "async" | "unsafe" | "extern" | "\"C\"")
    };
    if let Some(header) = code.strip_prefix("unsafe ").unwrap_or(code).strip_prefix("impl") {
        return extended_type(header);
    }
    let mut words = code.split_ascii_whitespace().skip_while(|it| is_qualifier(it));
    let name = match (words.next()?, words.next()?) {
        ("const", "fn") | ("static", "mut") => words.next()?,
        ("fn" | "struct" | "enum" | "union" | "trait" | "type", name) => name,
        ("const" | "static" | "macro_rules!", name) => name,
        ("mod", name) if code.ends_with('{') => name,
        _ => return None,
    };
    Some(word(name).0).filter(|name| !name.is_empty())
}

/// The type that holds the members of an `impl`, from what follows that word.
fn extended_type(header: &str) -> Option<&str> {
    let mut depth = 0;
    let past_parameters = header.match_indices(['<', '>']).find(|&(at, mark)| {
        depth += if mark == "<" { 1 } else { -i32::from(!header[..at].ends_with('-')) };
        depth == 0
    });
    let rest = match header.as_bytes().first()? {
        b'<' => &header[past_parameters?.0 + 1..],
        b' ' => header,
        _ => return None,
    };
    let path = rest.split_once(" for ").map_or(rest, |it| it.1).split(['<', '{']).next()?;
    let last = path.split(" where").next()?.rsplit([' ', ':', '&']).find(|it| !it.is_empty())?;
    Some(word(last).0).filter(|name| !name.is_empty())
}
