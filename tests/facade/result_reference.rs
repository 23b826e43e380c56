//! Generates `docs/result-fields.md` from the schemas. Set `UPDATE_DOCS=1` to rewrite it.

use std::collections::BTreeMap;

use aeromd::tools::Registry;
use serde_json::Value;

const INTRODUCTION: &str = "\
# Result fields

Generated from the results' schemas by `UPDATE_DOCS=1 cargo test --workspace --all-features`.
[Tool results](results.md) describes the envelope, coverage and the limits.

These are the fields of `data`. One marked `?` is there only sometimes. A `total…` field counts a
list before it was cut.
";

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn variants(schema: &Value) -> &[Value] {
    list(schema.get("oneOf").unwrap_or(&schema["anyOf"]))
}

/// Each type that a value can have.
fn types(schema: &Value) -> Vec<String> {
    if let Some(name) = schema["$ref"].as_str().map(|it| it.trim_start_matches("#/$defs/")) {
        return vec![format!("[{name}](#{})", name.to_lowercase())];
    }
    let words = Vec::from_iter(list(&schema["enum"]).iter().chain(schema.get("const")));
    if !words.is_empty() {
        return words.iter().map(|word| format!("`{}`", word.as_str().unwrap())).collect();
    }
    let either = |schema| types(schema).join(" or ");
    let describe = |name: &Value| match name.as_str().unwrap() {
        "array" if schema["prefixItems"].is_array() => {
            format!(
                "({})",
                Vec::from_iter(list(&schema["prefixItems"]).iter().map(either)).join(", ")
            )
        }
        "array" => format!("list of {}", either(&schema["items"])),
        "object" if schema["properties"].is_object() => {
            let names = fields(schema).into_keys().map(|name| format!("`{name}`"));
            format!("object with {}", Vec::from_iter(names).join(", "))
        }
        "object" if schema["additionalProperties"].is_object() => {
            format!("map to {}", either(&schema["additionalProperties"]))
        }
        name => name.into(),
    };
    match &schema["type"] {
        Value::Null if variants(schema).is_empty() => vec!["any".into()],
        Value::Null => variants(schema).iter().flat_map(types).collect(),
        Value::Array(names) => names.iter().map(describe).collect(),
        name => vec![describe(name)],
    }
}

#[derive(Default)]
struct Field {
    types: Vec<String>,
    meaning: String,
    is_always_there: bool,
}

/// An object's fields, with those of each of its variants.
fn fields(schema: &Value) -> BTreeMap<String, Field> {
    let mut all = BTreeMap::<_, Field>::new();
    let of_variants = Vec::from_iter(variants(schema).iter().map(fields));
    for (name, field) in of_variants.iter().flatten() {
        let merged = all.entry(name.clone()).or_default();
        merged.types.extend_from_slice(&field.types);
        merged.meaning.clone_from(&field.meaning);
        merged.is_always_there =
            of_variants.iter().all(|it| it.get(name).is_some_and(|it| it.is_always_there));
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_always_there = list(&schema["required"]).contains(&name.as_str().into());
        let mut types = types(field);
        // What is left out when it is absent is never null.
        types.retain(|it| is_always_there || it != "null");
        all.insert(name.clone(), Field { types, meaning: meaning(field).into(), is_always_there });
    }
    all
}

fn meaning(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

fn section(heading: &str, schema: &Value) -> String {
    let cell = |text: &str| text.replace('|', "\\|");
    let field_row = |(name, field): (String, Field)| {
        let mark = if field.is_always_there { "" } else { "?" };
        format!("| `{name}`{mark} | {} | {} |\n", field.types.join(" or "), cell(&field.meaning))
    };
    let value_row = |it| format!("| {} | {} |\n", types(it).join(", "), cell(meaning(it)));
    let (fields, variants) = (fields(schema), variants(schema));
    let body = if !fields.is_empty() {
        let rows = String::from_iter(fields.into_iter().map(field_row));
        format!("| Field | Type | Meaning |\n|---|---|---|\n{rows}")
    } else if variants.iter().any(|it| !meaning(it).is_empty()) {
        format!(
            "| Value | Meaning |\n|---|---|\n{}",
            String::from_iter(variants.iter().map(value_row))
        )
    } else {
        format!("One of {}.\n", types(schema).join(", "))
    };
    let paragraphs = [&format!("\n### {heading}"), meaning(schema), &body];
    Vec::from_iter(paragraphs.into_iter().filter(|it| !it.is_empty())).join("\n\n")
}

#[test]
fn the_result_reference_is_current() {
    let (registry, mut definitions) = (Registry::new(), BTreeMap::new());
    let mut results: Vec<(Vec<&str>, Value)> = Vec::new();
    for tool in registry.descriptors() {
        let schema = registry.result_schema(&tool.name).unwrap();
        for (name, definition) in schema["$defs"].as_object().into_iter().flatten() {
            let known = definitions.entry(name.clone()).or_insert_with(|| definition.clone());
            assert_eq!(
                known, definition,
                "two types are called `{name}`; rename one in its schema"
            );
        }
        match results.iter_mut().find(|(_, other)| *other == schema) {
            Some((tools, _)) => tools.push(&tool.name),
            None => results.push((vec![&tool.name], schema)),
        }
    }
    let mut text = format!("{INTRODUCTION}\n## Tools\n");
    text.extend(results.iter().map(|(tools, schema)| section(&tools.join(", "), schema)));
    text += "\n## Types\n";
    text.extend(definitions.iter().map(|(name, schema)| section(name, schema)));
    crate::reference::assert_current("docs/result-fields.md", &text);
}
