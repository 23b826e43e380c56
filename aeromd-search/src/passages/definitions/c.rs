use super::word;

pub(super) fn declared_by(code: &str, depth: usize) -> Option<&str> {
    if let Some(directive) = code.strip_prefix('#') {
        let (keyword, rest) = word(directive.trim_start());
        return Some(word(rest).0).filter(|it| keyword == "define" && !it.is_empty());
    }
    let head = code.split(['(', '=', '{', '"']).next().filter(|_| !code.starts_with(['/', '*']))?;
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let last_name = |text: &'_ str| text.trim_end().trim_end_matches(is_in_name).len();
    let (first, is_called) = (word(code).0, code[head.len()..].starts_with('('));
    let is_type = head.split(' ').any(|it| matches!(it, "class" | "enum" | "struct" | "union"));
    let head = match (is_called, is_type) {
        (false, true) if !code.ends_with(';') => {
            head.split(" :").next()?.trim_end().trim_end_matches(" final")
        }
        (true, _)
            if depth <= 4
                && !matches!(first, "return" | "else" | "throw" | "new" | "delete" | "case") =>
        {
            head
        }
        _ => return None,
    };
    let (before, name) = head.trim_end().split_at(last_name(head));
    // A function has a type or a class before its name, unless that is on the line above.
    let is_typed = before.ends_with([' ', '*', '&'])
        && before.trim_end().ends_with(|c| is_in_name(c) || "*&>".contains(c));
    let is_statement =
        matches!(name, "" | "if" | "for" | "while" | "switch" | "struct" | "enum" | "union");
    ((is_typed || (depth == 0 && !code.ends_with(';'))) && !is_statement).then_some(name)
}
