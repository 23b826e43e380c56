//! What a fake on loopback cannot show: a fixed port, and long waits.

use std::io::Cursor;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aeromd_codemap::{Backend, ChatModel, Mapper, Model, Prompt};
use aeromd_core::http::{Request, Response, Transport, TransportError};
use aeromd_core::{Clock, Task};
use serde_json::{Value, json};

/// A service that plays its replies in order, and a clock that only sleeping moves.
#[derive(Default)]
struct Service {
    replies: Mutex<Vec<Response>>,
    asked: Mutex<Vec<(String, Value)>>,
    slept: Mutex<Duration>,
}

impl Transport for Service {
    fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let body = serde_json::from_slice(request.body.as_ref().unwrap()).unwrap();
        self.asked.lock().unwrap().push((request.url.clone(), body));
        Ok(self.replies.lock().unwrap().remove(0))
    }
}

impl Clock for Service {
    fn now(&self) -> Duration {
        *self.slept.lock().unwrap()
    }

    fn sleep(&self, duration: Duration) {
        *self.slept.lock().unwrap() += duration;
    }
}

fn reply(status: u16, retry_after: Option<&str>, body: &Value) -> Response {
    let headers = retry_after.iter().map(|&it| ("retry-after".into(), it.into())).collect();
    Response::new(status, headers, Cursor::new(body.to_string()))
}

fn connect(backend: Backend, replies: Vec<Response>) -> (ChatModel, Arc<Service>) {
    let service = Arc::new(Service { replies: replies.into(), ..Service::default() });
    (ChatModel::new(backend, "m", service.clone(), service.clone()).key("key"), service)
}

#[test]
fn ollama_is_told_one_size_of_context_for_a_whole_generation() {
    let said = [json!({"action": "done"}), json!(super::good())];
    let said = said.into_iter().chain(vec![json!({"score": 1}); 3]).map(|content| {
        let message = json!({"role": "assistant", "content": content.to_string()});
        reply(200, None, &json!({"message": message, "done": true, "done_reason": "stop"}))
    });
    let (model, service) = connect(Backend::Ollama, said.collect());
    let mapper = Mapper::new(Arc::new(model), service.clone());
    let report = mapper.generate(&super::in_memory(), "Priced how?", &Task::default()).unwrap();
    assert_eq!(report.codemap().traces.len(), 3);

    let asked = service.asked.lock().unwrap();
    assert!(asked[0].1["messages"][0]["content"].as_str().unwrap().ends_with("Priced how?"));
    for (url, body) in &*asked {
        assert_eq!((&**url, &body["stream"]), ("http://localhost:11434/api/chat", &json!(false)));
        assert_eq!(body["options"], json!({"num_ctx": 24_576, "num_predict": 8192}));
    }
}

#[test]
fn overload_and_limits_by_the_minute_are_waited_out() {
    for (status, retry_after, failures, is_answered, seconds) in [
        (529, None, 5, true, 31),
        (529, None, 6, false, 31),
        (529, Some("20"), 1, true, 20),
        (429, Some("59.5"), 2, true, 120),
        (429, Some("3600"), 1, false, 0),
    ] {
        let failures = (0..failures).map(|_| reply(status, retry_after, &json!({})));
        let answer = reply(200, None, &json!({"content": [{"text": "Yes."}]}));
        let (model, service) = connect(Backend::Anthropic, failures.chain([answer]).collect());
        let result = model.complete(&Prompt::new("", "Well?", 10), &Task::default());
        assert_eq!((result.is_ok(), service.now().as_secs()), (is_answered, seconds), "{status}");
    }
}

fn saying(json: &Value) -> Response {
    reply(200, None, &json!({"choices": [{"message": {"content": json.to_string()}}]}))
}

#[test]
fn a_map_is_asked_for_by_a_schema_that_offers_any_line_of_the_files_that_were_shown() {
    let trace =
        json!({"id": "t1", "locations": ["a.py:2-3"], "title": "total", "summary": "Sums."});
    let said = [
        json!({"action": "read", "path": "a.py", "start_line": 2}),
        json!({"action": "grep", "pattern": "<p>"}),
        json!({"action": "done"}),
    ];
    let said = said.into_iter().chain([json!({"traces": [trace]}), json!({"score": 1})]);
    let (model, service) = connect(Backend::OpenAi, said.map(|it| saying(&it)).collect());
    let files = [
        ("a.py", "import os\ndef total():\n    pass\nx = 1\n"),
        ("unseen.py", "y = 1\n"),
        ("a.html", "\n<p>"),
    ];
    let snapshot = aeromd_graph::Workspace::from_files(files).unwrap().snapshot();
    let report = Mapper::new(Arc::new(model), service.clone())
        .generate(&snapshot, "Why?", &Task::default())
        .unwrap();
    assert!(report.codemap().traces[0].is_verified());

    let asked = service.asked.lock().unwrap();
    assert_eq!(
        asked[0].1["response_format"],
        Value::Null,
        "OpenAI takes no choice of objects at the top"
    );
    let trace =
        &asked[3].1["response_format"]["json_schema"]["schema"]["properties"]["traces"]["items"];
    let forms = &trace["properties"]["locations"]["items"]["anyOf"];
    assert_eq!(forms[0]["enum"], json!(["a.py:2-4", "a.py:2-3", "a.py:4", "a.html:2"]));
    assert_eq!(forms[1]["properties"]["file"]["enum"], json!(["a.html", "a.py"]));
}

#[test]
fn a_model_that_takes_no_schema_is_asked_without_one() {
    let refusal =
        json!({"error": {"message": "This model does not support response format `json_schema`"}});
    let (model, service) =
        connect(Backend::Groq, vec![reply(400, None, &refusal), saying(&json!({}))]);
    let mut prompt = Prompt::new("", "Well?", 10);
    prompt.schema = Some(r#"{"type": "object"}"#.into());
    assert_eq!(model.complete(&prompt, &Task::default()).unwrap().text, "{}");
    let has_schema = Vec::from_iter(
        service.asked.lock().unwrap().iter().map(|it| it.1["response_format"].is_object()),
    );
    assert_eq!(has_schema, [true, false]);
}
