use super::word;

pub(super) fn declared_by(code: &str, _depth: usize) -> Option<&str> {
    let code = code.strip_prefix("async ").unwrap_or(code);
    let (name, rest) =
        word(code.strip_prefix("def ").or_else(|| code.strip_prefix("class "))?.trim_ascii_start());
    (!name.is_empty() && rest.starts_with(['(', ':', '['])).then_some(name)
}
