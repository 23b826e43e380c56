//! Derives the schemas of results.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

pub(super) fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // Strict validators refuse Rust's number formats, and defaults concern only input.
    schema.remove("format");
    schema.remove("default");
    // A later version may add fields to any object.
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.remove("additionalProperties");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        let summary = description.split("\n\n").next().unwrap_or_default();
        *description = without_links(&summary.replace('\n', " "));
    }
}

/// Keeps only the text of rustdoc's links, whose targets mean nothing outside Rust.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, (label, after))) = next_link(text) {
        plain.extend([before, label]);
        let past_target = after.strip_prefix('(').and_then(|it| it.split_once(')'));
        text = past_target.map_or(after, |(_, rest)| rest);
    }
    plain + text
}

fn next_link(text: &str) -> Option<(&str, (&str, &str))> {
    let is_outside_code = |at: usize| text[..at].matches('`').count().is_multiple_of(2);
    let (start, _) = text.match_indices('[').find(|(at, _)| is_outside_code(*at))?;
    Some((&text[..start], text[start + 1..].split_once(']')?))
}
