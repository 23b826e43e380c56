use aeromd_core::Span;
use ini_roundtrip::{Item, Parser};

use super::{Data, Literal, Value};

type Entries = Vec<(String, Literal)>;

/// As in Python's `configparser`, a value goes on over the indented lines below it.
pub(super) fn read(text: &str) -> Data {
    let mut sections: Vec<(String, Entries)> = vec![Default::default()];
    for item in Parser::new(text) {
        let Some((_, entries)) = sections.last_mut() else { break };
        match (item, entries.last_mut()) {
            (
                Item::Property { raw, .. } | Item::Section { raw, .. } | Item::Error(raw),
                Some((_, Literal { value: Value::List(lines), .. })),
            ) if raw.starts_with([' ', '\t']) => lines.extend(line(text, raw)),
            (Item::Property { key, val, .. }, _) => {
                let lines = Vec::from_iter(val.and_then(|value| line(text, value)));
                entries.push((
                    key.into(),
                    Literal { value: Value::List(lines), span: span(text, key) },
                ));
            }
            (Item::Section { name, .. }, _) => sections.push((name.into(), Vec::new())),
            _ => {}
        }
    }
    let tables = sections.into_iter().map(|(name, entries)| (name, Value::Table(entries).into()));
    Data { value: Value::Table(tables.collect()).into(), error: None }
}

fn line(text: &str, written: &str) -> Option<Literal> {
    let value = Some(written.trim()).filter(|it| !it.is_empty() && !it.starts_with(['#', ';']))?;
    Some(Literal { value: Value::Text(value.into()), span: span(text, value) })
}

fn span(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    (start..start + part.len()).into()
}
