use super::word;

pub(super) fn declared_by(code: &str, _depth: usize) -> Option<&str> {
    let head = code.split(['(', '=', '{', '"']).next().filter(|_| !code.starts_with(['/', '*']))?;
    let mut words = head.split_ascii_whitespace();
    let is_type = |it: &str| matches!(it, "class" | "interface" | "@interface" | "enum" | "record");
    let name = match words.clone().skip_while(|it| !is_type(it)).nth(1) {
        Some(name) => word(name).0,
        // A method has a type or a modifier before its name, where a call has none or a keyword.
        None => {
            let (name, before) = (words.next_back()?, words.next_back()?);
            let is_typed = before.ends_with(|c: char| c.is_alphanumeric() || "]>".contains(c))
                && !matches!(
                    before,
                    "new" | "return" | "else" | "throw" | "assert" | "yield" | "->" | ">"
                );
            if is_typed && code[head.len()..].starts_with('(') && word(name).0 == name {
                name
            } else {
                ""
            }
        }
    };
    Some(name).filter(|name| !name.is_empty())
}
