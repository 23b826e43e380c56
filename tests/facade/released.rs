//! Holds the tools to those of the last release, as `tests/released` records them. Additions pass.
//!
//! Record them only on the commit of a release, with `RECORD_RELEASE=1`.

use std::collections::{BTreeMap, BTreeSet};

use aeromd::tools::Registry;
use serde_json::{Value, json};

use crate::tour::ENVELOPES;

/// The lines of a record. `present` gives what would be recorded now.
fn recorded(name: &str, present: impl Iterator<Item = String>) -> Vec<String> {
    let path = format!("{}/tests/released/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("RECORD_RELEASE").is_some() {
        std::fs::write(&path, present.map(|line| line + "\n").collect::<String>()).unwrap();
    }
    std::fs::read_to_string(path).unwrap().lines().map(String::from).collect()
}

fn without_prose(schema: &mut Value) {
    if let Value::Object(fields) = schema {
        fields.retain(|name, value| name != "description" || !value.is_string());
        fields.values_mut().for_each(without_prose);
        fields.sort_keys();
    }
}

/// How `new` refuses input that `old` took, or reads it differently.
fn narrowings(place: &str, old: &Value, new: &Value) -> Vec<String> {
    if new.is_null() {
        return vec![format!("{place} is gone")];
    }
    let has_all = |list: &Value, of: &Value| {
        let has = |item| list.as_array().is_some_and(|it| it.contains(item));
        of.as_array().into_iter().flatten().all(has)
    };
    let least = |schema: &Value| schema["minimum"].as_f64().unwrap_or(f64::MIN);
    let most = |schema: &Value| schema["maximum"].as_f64().unwrap_or(f64::MAX);
    let has_choices =
        new["enum"].is_null() || (old["enum"].is_array() && has_all(&new["enum"], &old["enum"]));
    let promises = [
        (old["type"] == new["type"], "has another type"),
        (old["default"] == new["default"], "has another default"),
        (least(new) <= least(old) && most(old) <= most(new), "has narrower bounds"),
        (has_choices, "has fewer choices"),
        (has_all(&old["required"], &new["required"]), "requires more fields"),
    ];
    let broken = promises.iter().filter(|(is_kept, _)| !is_kept);
    let mut faults: Vec<_> = broken.map(|(_, fault)| format!("{place} {fault}")).collect();
    for (name, field) in old["properties"].as_object().into_iter().flatten() {
        faults.extend(narrowings(&format!("{place}.{name}"), field, &new["properties"][name]));
    }
    if old["items"].is_object() {
        faults.extend(narrowings(&format!("{place}[]"), &old["items"], &new["items"]));
    }
    faults
}

#[test]
fn every_released_tool_takes_the_input_that_it_took() {
    let mut tools = BTreeMap::new();
    for tool in Registry::new().descriptors() {
        let (area, is_read_only) = (tool.area.as_str(), tool.annotations.read_only_hint);
        let mut entry = json!({"area": area, "input": tool.input_schema, "readOnly": is_read_only});
        without_prose(&mut entry);
        tools.insert(tool.name.clone(), entry);
    }
    let mut faults = Vec::new();
    for line in recorded("inputs.txt", tools.iter().map(|(name, it)| format!("{name} {it}"))) {
        let (name, old) = line.split_once(' ').unwrap();
        let (old, new): (Value, _) =
            (serde_json::from_str(old).unwrap(), tools.remove(name).unwrap_or_default());
        faults.extend(narrowings(name, &old["input"], &new["input"]));
        // Hosts choose tools by these.
        let changed = ["area", "readOnly"].into_iter().filter(|it| old[it] != new[it]);
        faults.extend(changed.map(|it| format!("{name} has another `{it}`")));
    }
    assert!(faults.is_empty(), "released inputs have changed:\n{}", faults.join("\n"));
}

#[test]
fn only_a_narrower_input_is_a_fault() {
    let input = |field: Value| json!({"type": "object", "properties": {"a": field}});
    let old = input(json!({"type": "integer", "maximum": 5, "enum": [1, 2]}));
    for (new, faults) in [
        (input(json!({"type": "integer", "maximum": 9, "enum": [1, 2, 3]})), ""),
        (input(json!({"type": "integer", "maximum": 4})), "t.a has narrower bounds"),
        (input(json!({"type": "integer", "enum": [1]})), "t.a has fewer choices"),
        (input(json!({"type": "string"})), "t.a has another type"),
        (json!({"type": "object", "required": ["b"]}), "t requires more fields; t.a is gone"),
    ] {
        assert_eq!(narrowings("t", &old, &new).join("; "), faults);
    }
}

/// By the place of an object, its fields as `name:type`.
type Fields = BTreeMap<String, BTreeSet<String>>;

fn gather(place: &str, name: &str, value: &Value, fields: &mut Fields) {
    /// Programs branch on the words in these, so the words are recorded too.
    const WORDS: &[&str] =
        &["code", "freshness", "kind", "mode", "outcome", "result", "standing", "state", "status"];
    let kind = match value {
        Value::Null => "null".into(),
        Value::Bool(_) => "boolean".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) if WORDS.contains(&name) => value.to_string(),
        Value::String(_) => "string".into(),
        Value::Array(items) => {
            items.iter().for_each(|item| gather(place, &format!("{name}[]"), item, fields));
            "array".into()
        }
        Value::Object(inner) => {
            let place = format!("{place}.{name}");
            inner.iter().for_each(|(name, value)| gather(&place, name, value, fields));
            "object".into()
        }
    };
    fields.entry(place.into()).or_default().insert(format!("{name}:{kind}"));
}

#[test]
fn every_released_tool_gives_the_fields_that_it_gave() {
    let mut fields = Fields::new();
    for envelope in ENVELOPES.iter() {
        for (name, value) in envelope.to_json().as_object().unwrap() {
            gather(&envelope.tool, name, value, &mut fields);
        }
    }
    let line = |(place, names): (&String, &BTreeSet<String>)| {
        names.iter().fold(place.clone(), |line, name| line + " " + name)
    };
    let mut lost = Vec::new();
    for line in recorded("results.txt", fields.iter().map(line)) {
        let (place, names) = line.split_once(' ').unwrap();
        let is_lost = |name: &&str| fields.get(place).is_none_or(|it| !it.contains(*name));
        lost.extend(names.split(' ').filter(is_lost).map(|name| format!("{place}.{name}")));
    }
    assert!(lost.is_empty(), "released fields are gone:\n{}", lost.join("\n"));
}
