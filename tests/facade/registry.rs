use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aeromd::tools::{Area, Context, Descriptor, ErrorCode, Registry};
use aeromd::{CancelToken, Clock, Task};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Host;

/// Shapes that some client or model service refuses, for the whole list of tools.
fn assert_portable(schema: &Value, place: &str) {
    const ACCEPTED: &[&str] = &[
        "type",
        "description",
        "properties",
        "required",
        "items",
        "enum",
        "default",
        "minimum",
        "maximum",
    ];
    let keywords = schema.as_object().unwrap_or_else(|| panic!("{place} is a bare `{schema}`"));
    for keyword in keywords.keys() {
        assert!(ACCEPTED.contains(&keyword.as_str()), "{place} uses `{keyword}`");
    }
    match schema["type"].as_str().unwrap_or_else(|| panic!("{place} has no single type")) {
        "array" => assert_portable(&schema["items"], place),
        "object" => {
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                assert_portable(property, &format!("{place}.{name}"));
            }
        }
        _ => assert!(
            schema["enum"].as_array().is_none_or(|it| it.iter().all(Value::is_string)),
            "{place}"
        ),
    }
}

#[test]
fn every_descriptor_is_one_that_clients_accept() {
    for tool in Registry::new().descriptors() {
        assert!(
            tool.name.len() <= 64 && tool.name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        );
        assert!((20..=400).contains(&tool.description.len()), "{}", tool.name);
        assert_eq!(tool.input_schema["type"], "object");
        assert_portable(&tool.input_schema, &tool.name);
    }
}

#[test]
fn the_envelope_has_data_or_an_error() {
    let host = Host::new(&[("a.md", "")]);
    let good = host.registry.invoke("aeromd_list_files", Value::Null, &host.context).to_json();
    assert_eq!(
        (&good["protocolVersion"], &good["tool"], &good["ok"]),
        (&json!(1), &json!("aeromd_list_files"), &json!(true))
    );
    assert_eq!(
        serde_json::from_str::<Value>(good["text"].as_str().unwrap()).unwrap(),
        good["data"]
    );

    let bad = host.registry.invoke("nope", json!({}), &host.context).to_json();
    assert_eq!((&bad["ok"], &bad["error"]["code"]), (&json!(false), &json!("UNKNOWN_TOOL")));
    assert_eq!(bad["error"]["details"]["tools"][0], "aeromd_list_files");
}

#[test]
fn bad_input_names_the_field_and_what_is_allowed() {
    let host = Host::new(&[("a.md", "one\ntwo")]);
    for (tool, input, field, allowed) in [
        ("list_files", json!({"limit": 1}), "limit", "`maxResults`"),
        ("list_files", json!({"maxResults": 0}), "maxResults", "from 1 to 2000"),
        ("list_files", json!({"maxResults": "9"}), "maxResults", "whole number"),
        ("list_files", json!({"glob": "../*"}), "glob", "outside"),
        ("read_file", json!({}), "path", "missing"),
        ("read_file", json!({"path": 1}), "path", "a string"),
        ("read_file", json!({"path": "a.md", "startLine": 0}), "startLine", "from 1"),
        ("read_file", json!({"path": "a.md", "startLine": 3}), "startLine", "1 to 2"),
        ("read_file", json!({"path": "a.md", "startLine": 2, "endLine": 1}), "endLine", "at least"),
        ("get_neighborhood", json!({"path": "a.md", "kinds": ["url"]}), "kinds[0]", "`link`"),
        ("get_index_status", json!({"x": 1}), "x", "no fields"),
    ] {
        let error = host.error(tool, input);
        assert_eq!(
            (error.code, &error.details["field"]),
            (ErrorCode::InvalidInput, &json!(field)),
            "{error}"
        );
        assert!(error.message.contains(field) && error.message.contains(allowed), "{error}");
    }
}

#[test]
fn a_path_can_be_spelled_many_ways_but_not_outside() {
    let host = Host::new(&[("a b.md", "")]);
    for input in [
        json!({"uri": "file:///repo/a%20b.md"}),
        json!({"nodeId": "./a b.md"}),
        json!({"path": "/repo/a b.md", "endLine": null}),
    ] {
        assert_eq!(host.call("read_file", input)["path"], "a b.md");
    }
    for path in [
        "../a",
        "/repo/../a",
        "/repository/a",
        "file:///etc/passwd",
        "file:///repo/%2e%2e/a",
        "file://host/repo/a",
        r"C:\a",
    ] {
        assert_eq!(
            host.error("read_file", json!({"path": path})).code,
            ErrorCode::OutsideWorkspace,
            "{path}"
        );
    }
}

#[test]
fn a_host_can_add_and_drop_tools() {
    #[derive(Deserialize)]
    struct Input {
        count: usize,
    }
    let mut host = Host::new(&[]);
    let descriptor =
        Descriptor::new("aeromd_double", "Double", "Doubles.", json!({"type": "object"}));
    host.registry.add(descriptor, |input: Input, _| Ok(json!({"count": input.count * 2})));
    host.registry.retain(|tool| tool.area == Area::Host);
    assert_eq!(host.call("double", json!({"count": 2})), json!({"count": 4}));
    assert_eq!(host.error("double", json!({"count": -1})).code, ErrorCode::InvalidInput);
    assert_eq!(host.error("list_files", json!({})).code, ErrorCode::UnknownTool);
}

/// A second passes whenever it is asked.
#[derive(Default)]
struct Hasty(AtomicU64);

impl Clock for Hasty {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

#[test]
fn a_call_stops_when_it_is_cancelled_or_late() {
    let mut host =
        Host::with_budgets((0..2000).map(|n| (format!("{n}.md"), "# A")), Default::default());
    let snapshot = host.context.snapshot().clone();
    let (token, reports) = (CancelToken::default(), Arc::new(AtomicU64::new(0)));
    let counter = reports.clone();
    let task = Task::default().cancelled_by(token.clone()).on_progress(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        token.cancel();
    });
    host.context = Context::new(snapshot).with_task(task);
    assert_eq!(host.error("get_backlinks", json!({"path": "0.md"})).code, ErrorCode::Cancelled);
    assert_eq!(reports.load(Ordering::Relaxed), 1);

    let host = Host::of(crate::builder([("0.md", "# A")]).clock(Arc::new(Hasty::default())));
    assert_eq!(
        host.error("get_document_symbols", json!({"path": "0.md", "timeoutMs": 500})).code,
        ErrorCode::Timeout
    );
}
