//! Generates `docs/tools.md` from the registry. Set `UPDATE_DOCS=1` to rewrite it.

use aeromd::tools::{Area, Descriptor, ErrorCode, Registry};
use serde_json::Value;

const INTRODUCTION: &str = "\
# Tool reference

Generated from the registry by `UPDATE_DOCS=1 cargo test --workspace --all-features`.
[Tool results](results.md) describes the envelope and the limits, and [Result fields](result-fields.md) what each tool returns.

A file argument is an id, or an absolute path or `file:` URI inside a root; `path` can also be called
`uri` or `nodeId`. A `null` field counts as absent.
";

fn type_of(schema: &Value) -> String {
    let kind = schema["type"].as_str().unwrap();
    match (schema["enum"].as_array(), &schema["minimum"], &schema["maximum"]) {
        _ if kind == "array" => format!("list of {}", type_of(&schema["items"])),
        (Some(names), ..) => names
            .iter()
            .map(|it| format!("`{}`", it.as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(", "),
        (_, Value::Number(least), Value::Number(most)) => format!("{least} to {most}"),
        (_, Value::Number(least), _) => format!("{least} or more"),
        _ => kind.into(),
    }
}

fn section(tool: &Descriptor) -> String {
    let mut text = format!("\n### {}\n\n{}\n", tool.name, tool.description);
    let is_required = |name: &str| {
        tool.input_schema["required"].as_array().is_some_and(|it| it.contains(&name.into()))
    };
    let mut fields: Vec<_> = tool.input_schema["properties"].as_object().unwrap().iter().collect();
    fields.sort_by_key(|(name, _)| (!is_required(name), *name));
    if !fields.is_empty() {
        text += "\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n";
    }
    for (name, schema) in fields {
        let default = match &schema["default"] {
            Value::Null if is_required(name) => "required".into(),
            Value::Null => String::new(),
            value => format!("`{value}`"),
        };
        let meaning = schema["description"].as_str().unwrap_or_default();
        text += &format!("| `{name}` | {} | {default} | {meaning} |\n", type_of(schema));
    }
    text
}

#[test]
fn the_tool_reference_is_current() {
    let (registry, mut text) = (Registry::new(), INTRODUCTION.to_owned());
    for area in Area::BUILT_IN {
        text += &format!("\n## Area `{area}`\n");
        text.extend(registry.descriptors().filter(|tool| tool.area == *area).map(section));
    }
    text += "\n## Error codes\n\n| Code | Meaning |\n|---|---|\n";
    text.extend(ErrorCode::ALL.iter().map(|code| format!("| `{code}` | {} |\n", code.meaning())));

    assert_current("docs/tools.md", &text);
}

pub(crate) fn assert_current(page: &str, text: &str) {
    let path = format!("{}/{page}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(
        saved.lines().eq(text.lines()),
        "{page} is out of date; run the tests with UPDATE_DOCS=1"
    );
}
