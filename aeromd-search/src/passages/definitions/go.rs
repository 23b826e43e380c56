use super::word;

pub(super) fn declared_by(code: &str, depth: usize) -> Option<&str> {
    let (first, rest) = word(code);
    let name = match first {
        "func" if rest.starts_with('(') => word(rest.split_once(')')?.1.trim_ascii_start()).0,
        "func" | "type" | "var" | "const" => word(rest).0,
        _ => "",
    };
    Some(name).filter(|name| depth == 0 && !matches!(*name, "" | "_"))
}
