//! Any tool, with input that mostly fits its schema, so that it gets past the first check.
#![no_main]

use std::sync::LazyLock;

use aeromd::Workspace;
use aeromd::tools::{Context, ErrorCode, Registry};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Map, Value, json};

const FILES: [(&str, &str); 7] = [
    ("a.md", "---\nk: [v]\n---\n# É 😀\r\n[[a#É 😀]] [b](p/b.py) [[gone]]\n## B"),
    ("p/b.py", "from . import c\nclass A:\n    def f(self): ...\n"),
    ("p/c.py", "import p.b"),
    ("d.ts", "export * from './d'"),
    ("w.aerowork.json", include_str!("../../tests/stored/plan.aerowork.json")),
    (".roots/codemaps/m.json", include_str!("../../tests/stored/codemap.json")),
    ("empty.md", ""),
];
const WORDS: [&str; 8] = ["p", "m", "k", "A.f", "**/*.py", "../a", "acme/shop#2", "É 😀"];

static HOST: LazyLock<(Registry, Context)> = LazyLock::new(|| {
    (Registry::new(), Context::new(Workspace::from_files(FILES).unwrap().snapshot()))
});

fn value(schema: &Value, bytes: &mut Unstructured<'_>) -> Result<Value> {
    if bytes.ratio(1, 16)? || (schema["type"] == "object" && schema["properties"].is_null()) {
        return Ok(serde_json::from_str(bytes.arbitrary()?).unwrap_or_default());
    }
    if let Some(choices) = schema["enum"].as_array() {
        return bytes.choose(choices).cloned();
    }
    Ok(match schema["type"].as_str() {
        Some("object") => {
            let mut fields = Map::new();
            for (name, field) in schema["properties"].as_object().into_iter().flatten() {
                if bytes.arbitrary()? {
                    fields.insert(name.clone(), value(field, bytes)?);
                }
            }
            fields.into()
        }
        Some("array") => (0..bytes.int_in_range(0..=3)?)
            .map(|_| value(&schema["items"], bytes))
            .collect::<Result<_>>()?,
        Some("boolean") => bytes.arbitrary::<bool>()?.into(),
        Some("integer") if bytes.arbitrary()? => bytes.int_in_range(0..=9)?.into(),
        Some("integer") => bytes.arbitrary::<u32>()?.into(),
        _ => match bytes.int_in_range(0..=2)? {
            0 => json!(bytes.choose(&FILES)?.0),
            1 => json!(bytes.choose(&WORDS)?),
            _ => json!(bytes.arbitrary::<&str>()?),
        },
    })
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let ((registry, context), mut bytes) = (&*HOST, Unstructured::new(data));
    let tools: Vec<_> = registry.descriptors().collect();
    if let Ok(tool) = bytes.choose(&tools)
        && let Ok(input) = value(&tool.input_schema, &mut bytes)
        && let Err(error) = registry.invoke(&tool.name, input.clone(), context).result
    {
        assert_ne!(error.code, ErrorCode::Internal, "{} {input}: {error}", tool.name);
    }
});
