use super::word;

pub(super) fn declared_by(code: &str, depth: usize) -> Option<&str> {
    let (mut first, mut rest) = word(code);
    while is_modifier(first) && rest.starts_with(char::is_alphabetic) {
        (first, rest) = word(rest);
    }
    let (name, after) = word(rest.trim_start_matches(['*', ' ']));
    let is_function = |value: &str| value.contains("=>") || value.contains("function");
    let found = match first {
        "function" | "class" | "interface" | "enum" | "namespace" => name,
        "type" if after.starts_with(['=', '<']) => name,
        "const" if name == "enum" => word(after).0,
        "const" | "let" | "var" if depth == 0 && !after.contains("require(") => name,
        "const" | "let" | "var" if after.starts_with("= (") && is_function(after) => name,
        "if" | "for" | "while" | "switch" | "catch" | "return" | "await" | "with" => "",
        // A method's line opens a block, and holds no string or function as a call's would.
        _ if rest.starts_with(['(', '<']) && code.ends_with('{') => {
            let is_call =
                is_function(rest) || rest.contains(['"', '\'', '`']) || !rest.contains(')');
            if is_call { "" } else { first }
        }
        // As in `exports.run = function () {` and `add: (item) => {`.
        _ => {
            let (target, value) = code.split_once([':', '=']).filter(|_| code.ends_with('{'))?;
            let (name, after) = word(target.rsplit('.').next()?);
            if after.is_empty() && is_function(value) { name } else { "" }
        }
    };
    Some(found).filter(|name| !name.is_empty())
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(word, "export" | "default" | "declare" | "abstract" | "async" | "static" | "public"
        | "private" | "protected" | "override" | "readonly" | "get" | "set")
}
