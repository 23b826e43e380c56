//! Holds the results of the tour to their schemas.

use aeromd::tools::Registry;
use serde_json::{Map, Value, json};

use crate::tour::ENVELOPES;

/// Stricter than a JSON Schema validator: a field that the schema does not name is a fault too.
struct Validator<'a> {
    definitions: &'a Value,
}

impl Validator<'_> {
    fn check(&self, schema: &Value, value: &Value) -> Result<(), String> {
        let named = self.fields_named(schema, value)?;
        let is_record = !named.is_empty() && schema["additionalProperties"].is_null();
        match value.as_object().into_iter().flat_map(Map::keys).find(|it| !named.contains(it)) {
            Some(name) if is_record => Err(format!("`{name}` is not in the schema")),
            _ => Ok(()),
        }
    }

    /// Checks `value`, and gives those of its fields that the schema accounts for.
    fn fields_named(&self, schema: &Value, value: &Value) -> Result<Vec<String>, String> {
        let mut named = Vec::new();
        for (keyword, rule) in schema.as_object().into_iter().flatten() {
            let rules = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
            let (items, fields) = (value.as_array().into_iter().flatten(), value.as_object());
            let holds = match keyword.as_str() {
                "$ref" => {
                    let name = rule.as_str().unwrap().trim_start_matches("#/$defs/");
                    named.extend(self.fields_named(&self.definitions[name], value)?);
                    true
                }
                "anyOf" | "oneOf" => {
                    let tried = Vec::from_iter(rules.iter().map(|it| self.fields_named(it, value)));
                    let fitting = Vec::from_iter(tried.iter().flatten());
                    let first = fitting.first().ok_or_else(|| format!("none fits: {tried:?}"))?;
                    named.extend_from_slice(first);
                    keyword == "anyOf" || fitting.len() == 1
                }
                "properties" | "additionalProperties" => {
                    for (name, field) in fields.into_iter().flatten() {
                        let own = if keyword == "properties" { rule.get(name) } else { Some(rule) };
                        let Some(own) = own else { continue };
                        self.check(own, field).map_err(|fault| format!("{name}: {fault}"))?;
                        named.push(name.clone());
                    }
                    true
                }
                "items" | "prefixItems" => {
                    let mut pairs = rules.iter().cycle().zip(items);
                    pairs.try_for_each(|(rule, item)| self.check(rule, item)).map(|()| true)?
                }
                "required" => fields.is_none_or(|present| {
                    rules.iter().all(|name| present.contains_key(name.as_str().unwrap()))
                }),
                "type" => rules.iter().any(|name| has_type(value, name.as_str().unwrap())),
                "const" | "enum" => rules.contains(value),
                "minimum" => !value.is_number() || value.as_f64() >= rule.as_f64(),
                "maximum" => !value.is_number() || value.as_f64() <= rule.as_f64(),
                "minItems" => Some(items.count() as u64) >= rule.as_u64(),
                "maxItems" => Some(items.count() as u64) <= rule.as_u64(),
                "$defs" | "$schema" | "description" | "title" => true,
                other => panic!("teach this test the keyword `{other}`"),
            };
            if !holds {
                return Err(format!("{value} breaks `{keyword}`: {rule}"));
            }
        }
        Ok(named)
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn validate(schema: &Value, data: &Value) -> Result<(), String> {
    Validator { definitions: &schema["$defs"] }.check(schema, data)
}

fn results_of(tool: &str) -> impl Iterator<Item = &'static Value> {
    ENVELOPES.iter().filter(move |it| it.tool == tool).flat_map(|it| &it.result)
}

#[test]
fn every_tool_returns_what_its_schema_says() {
    let registry = Registry::new();
    for name in registry.descriptors().map(|tool| &tool.name) {
        let schema = registry.result_schema(name).unwrap();
        assert!(results_of(name).next().is_some(), "call `{name}` in tests/facade/tour");
        results_of(name).for_each(|data| assert_eq!(validate(&schema, data), Ok(()), "{name}"));
    }
}

#[test]
fn a_result_that_drifts_from_its_schema_is_noticed() {
    let schema = Registry::new().result_schema("aeromd_get_references").unwrap();
    let data = results_of("aeromd_get_references").next().unwrap();
    for (field, wrong) in [
        ("status", json!("lost")),
        ("range", json!({})),
        ("text", json!(1)),
        ("novelty", json!(true)),
    ] {
        let mut data = data.clone();
        data["references"][0][field] = wrong;
        assert!(validate(&schema, &data).is_err(), "{field}");
    }
}

#[test]
fn every_analysis_names_the_unread_formats() {
    for envelope in ENVELOPES.iter() {
        let analysis = envelope.result.as_ref().ok().and_then(|data| data.get("analysis"));
        assert!(analysis.is_none_or(|it| it["unread"].is_array()), "{}", envelope.tool);
    }
}

#[test]
fn fields_are_in_camel_case_outside_the_codemap_format() {
    fn check(value: &Value) {
        value.as_array().into_iter().flatten().for_each(check);
        for (name, field) in value.as_object().into_iter().flatten() {
            assert!(!name.contains('_'), "`{name}` needs `rename_all`");
            check(field);
        }
    }
    let others = ENVELOPES.iter().filter(|it| !it.tool.contains("codemap"));
    others.flat_map(|it| &it.result).for_each(check);
}
