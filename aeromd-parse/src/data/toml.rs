use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Data, DataError, Literal, Value, inside_quotes};

pub(super) fn read(text: &str) -> Data {
    let (document, errors) = DeTable::parse_recoverable(text);
    let refusal = |error: &toml::de::Error| {
        DataError::new(error.message(), error.span().map_or(0, |span| span.start))
    };
    let value = Literal { value: table(text, document.get_ref()), span: (0..text.len()).into() };
    Data { value, error: errors.first().map(refusal) }
}

fn table(text: &str, table: &DeTable<'_>) -> Value {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    let entry =
        |(key, value): (&Spanned<_>, _)| (ToString::to_string(key.get_ref()), literal(text, value));
    Value::Table(entries.into_iter().map(entry).collect())
}

/// The parser limits the nesting, so this recursion is safe.
fn literal(text: &str, node: &Spanned<DeValue<'_>>) -> Literal {
    let value = match node.get_ref() {
        DeValue::String(string) => Value::Text(string.to_string()),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Array(items) => Value::List(items.iter().map(|it| literal(text, it)).collect()),
        DeValue::Table(entries) => table(text, entries),
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
            Value::Text(text.get(node.span()).unwrap_or_default().into())
        }
    };
    Literal { value, span: inside_quotes(text, node.span()) }
}
