//! JSON Schemas of replies. They are text, since a model writes properties in the order given.

use serde_json::json;

/// An object that has all of these properties and no other, as OpenAI's strict mode demands.
pub(crate) fn object(properties: &[(&str, String)]) -> String {
    let each =
        Vec::from_iter(properties.iter().map(|(name, schema)| format!("{}:{schema}", json!(name))))
            .join(",");
    let required = json!(Vec::from_iter(properties.iter().map(|it| it.0)));
    format!(
        r#"{{"type":"object","properties":{{{each}}},"required":{required},"additionalProperties":false}}"#
    )
}

pub(crate) fn list(item: &str, least: usize, most: usize) -> String {
    format!(r#"{{"type":"array","items":{item},"minItems":{least},"maxItems":{most}}}"#)
}

pub(crate) fn any_of(schemas: &[String]) -> String {
    format!(r#"{{"anyOf":[{}]}}"#, schemas.join(","))
}

/// A small model can go on without end, so each text has a longest length.
pub(crate) fn text(longest: usize) -> String {
    json!({"type": "string", "minLength": 1, "maxLength": longest}).to_string()
}

pub(crate) fn choice(texts: impl IntoIterator<Item: ToString>) -> String {
    json!({"type": "string", "enum": Vec::from_iter(texts.into_iter().map(|it| it.to_string()))})
        .to_string()
}

pub(crate) fn line() -> String {
    json!({"type": "integer", "minimum": 1, "maximum": 999_999}).to_string()
}

/// `{"score": N}`, from 0 to 1.
pub(crate) fn score() -> String {
    object(&[("score", json!({"type": "number", "enum": [0, 0.25, 0.5, 0.75, 1]}).to_string())])
}
