use super::{java, word};

pub(super) fn declared_by(code: &str, depth: usize) -> Option<&str> {
    let head = code
        .split(['(', '=', '{', '"', ':', ';'])
        .next()
        .filter(|_| !code.starts_with(['/', '*', '[']))?;
    let is_tag = |it: &&str| matches!(*it, "class" | "enum" | "interface" | "record" | "struct");
    let mut words = head.split_ascii_whitespace();
    if let Some(name) = words.clone().skip_while(|it| !is_tag(it)).find(|it| !is_tag(it)) {
        return Some(word(name).0).filter(|it| !it.is_empty());
    }
    // Only a member has an access modifier, and its name is the last word before its type parameters.
    if !matches!(words.next()?, "public" | "internal" | "protected" | "private") {
        return java::declared_by(code, depth).filter(|_| !code.starts_with("await "));
    }
    let head = head.trim_end();
    let head = head.strip_suffix('>').and_then(|it| it.rsplit_once('<')).map_or(head, |it| it.0);
    head.rsplit(' ').next().filter(|it| !it.is_empty() && word(it).0 == *it)
}
