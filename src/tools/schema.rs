//! Derives input schemas, in the subset of JSON Schema that every common client accepts.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub(super) fn of<T: JsonSchema>() -> Value {
    // Gemini refuses `$ref` and `$schema`.
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(RecursiveTransform(simplify));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.ensure_object().entry("properties").or_insert(json!({}));
    schema.to_value()
}

/// The schema of a value whose shape its description gives.
#[cfg(any(feature = "codemap", feature = "review"))]
pub(super) fn object(_: &mut schemars::SchemaGenerator) -> Schema {
    schemars::json_schema!({"type": "object"})
}

#[cfg(feature = "review")]
pub(super) fn objects(_: &mut schemars::SchemaGenerator) -> Schema {
    schemars::json_schema!({"type": "array", "items": {"type": "object"}})
}

fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // Unknown fields are refused when the input is read, with a better message than a client's.
    for keyword in ["title", "format", "additionalProperties"] {
        schema.remove(keyword);
    }
    // An optional field is one that is not required, not one that may be null.
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".into(), only.into());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if schema.get("default").is_some_and(|it| [json!(null), json!([]), json!(false)].contains(it)) {
        schema.remove("default");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

#[cfg(feature = "schema")]
impl JsonSchema for super::ErrorCode {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ErrorCode".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> Schema {
        schemars::json_schema!({"description": "The kind of a failure.", "type": "string", "enum": Self::ALL})
    }
}
