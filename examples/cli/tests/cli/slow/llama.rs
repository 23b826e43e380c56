use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::Running;
use crate::Repository;

#[test]
#[ignore = "needs `llama-server`, and a model file in `AEROMD_TEST_GGUF`"]
fn a_small_real_model_gives_a_map_that_verifies() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Command::new("llama-server");
    server.args(["--model", &std::env::var("AEROMD_TEST_GGUF").unwrap(), "--seed", "1"]);
    server.args(["--host", "127.0.0.1", "--port", &address.port().to_string()]);
    let _server = Running(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let is_ready = |_| {
        std::thread::sleep(Duration::from_millis(200));
        let mut reply = String::new();
        let mut stream = TcpStream::connect(address).ok()?;
        stream
            .write_all(b"GET /health HTTP/1.0\r\n\r\n")
            .and_then(|()| stream.read_to_string(&mut reply))
            .ok()?;
        reply.contains(" 200 ").then_some(())
    };
    (0..300).find_map(is_ready).unwrap();

    let repository = Repository::new(&[("cart.py", "def total(items):\n    return sum(items)\n")]);
    let call =
        ["tool", "aeromd_generate_codemap", "--input", r#"{"query": "How is the total found?"}"#];
    let model = [
        "--backend",
        "openai",
        "--model",
        "small",
        "--model-context",
        "2400",
        "--model-url",
        &format!("http://{address}"),
    ];
    let envelope = repository.run(&[&call[..], &model].concat()).json();
    let traces = envelope["data"]["codemap"]["traces"].as_array().filter(|it| !it.is_empty());
    assert!(traces.is_some(), "{envelope}");
    for trace in traces.unwrap() {
        assert_eq!(
            trace["locations"][0],
            json!({"file": "cart.py", "start_line": 1, "end_line": 2})
        );
        assert_eq!(trace["confidence"]["location_verified"], true);
    }
}
