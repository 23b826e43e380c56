use std::sync::Arc;

use aeromd::codemap::Mapper;
use serde_json::{Value, json};

use super::Tour;
use super::fakes::{Parrot, StoppedClock};

fn map() -> Value {
    let at = |file, start, end| json!([{"file": file, "start_line": start, "end_line": end}]);
    json!({
        "query": "How is the total taxed?",
        "overview": "It adds [t1], then taxes [t2].",
        "traces": [
            {
                "id": "t1", "title": "total", "summary": "Adds.", "motivation": "Why.",
                "details": "How.", "locations": at("cart.py", 3, 4), "children": ["t2"],
                "focus": {"line": 4},
            },
            {"id": "t2", "title": "rate", "summary": "Is fixed.", "locations": at("tax.py", 1, 2)},
            {"id": "t3", "title": "none", "summary": "Is absent.", "locations": at("no.py", 1, 1)},
        ],
        "edges": [{"from": "t1", "to": "t2", "label": "calls", "condition": "always"}],
        "log": [{"tool": "read", "input": {"path": "tax.py"}}],
    })
}

pub(super) fn codemaps(tour: &mut Tour) {
    tour.call("suggest_codemaps", json!({}));
    tour.call("trace_codemap", json!({"symbol": "total"}));
    let plain = tour.call("save_codemap", json!({"codemap": map()}))["codemap"]["id"].take();
    tour.call("quiz_codemap", json!({"id": plain}));

    let mut reply = map();
    (reply["action"], reply["score"]) = (json!("outline"), json!(0.9));
    (reply["path"], reply["recall"]) = (json!("tax.py"), json!("partial"));
    let mapper = Mapper::new(Arc::new(Parrot(reply)), Arc::new(StoppedClock));
    tour.equip(move |it| it.mapper(mapper.clone()));
    tour.call("suggest_codemaps", json!({}));
    let saved = tour.call("save_codemap", json!({"codemap": map(), "grade": true}));
    tour.call("verify_codemap", json!({"codemap": saved["codemap"], "grade": true}));
    let generated = tour.call("generate_codemap", json!({"query": map()["query"]}));
    let graded = &generated["codemap"]["id"];
    tour.call("ask_codemap", json!({"id": graded, "question": "Why?"}));
    let answers = json!([{"trace": "t1", "answer": "It adds."}]);
    tour.call("quiz_codemap", json!({"id": graded, "answers": answers}));
    tour.call("compare_codemaps", json!({"left": plain, "right": graded}));
    tour.call("compare_codemaps", json!({"left": graded, "right": plain}));
    tour.call("get_codemap", json!({"id": graded}));

    tour.write("cart.py", "");
    tour.write("tax.py", "\ndef rate():\n    return 1.2\n");
    tour.call("get_codemap", json!({"id": plain, "markdown": true}));
    tour.call("verify_codemap", json!({"codemap": saved["codemap"]}));
    tour.write(".roots/codemaps/damaged.json", "{");
    tour.call("list_codemaps", json!({}));
    tour.call("delete_codemap", json!({"id": plain}));
}
