//! A strict server on loopback, usually GitHub: it answers what it was told to expect, and nothing else.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

pub(crate) const TOKEN: &str = "ghp_s3cr3t";

#[derive(Clone, Debug)]
pub(crate) struct Asked {
    /// Such as `GET /repos/acme/shop`.
    pub(crate) line: String,
    pub(crate) has_token: bool,
    pub(crate) body: Value,
    head: Vec<String>,
}

impl Asked {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.iter().filter_map(|it| it.split_once(": "));
        headers.find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }

    fn suits_github(&self) -> bool {
        self.header("user-agent").is_some()
            && self.header("accept").is_some_and(|it| it.starts_with("application/vnd.github"))
            && self.header("x-github-api-version") == Some("2022-11-28")
            && self.header("authorization").is_none_or(|it| it == format!("Bearer {TOKEN}"))
    }
}

/// The bytes to send before hanging up.
pub(crate) fn reply(status: u16, headers: &str, body: &Value) -> String {
    let body = body.as_str().map_or_else(|| body.to_string(), String::from);
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

pub(crate) struct Fake {
    pub(crate) address: String,
    asked: Arc<Mutex<Vec<Asked>>>,
    faults: Arc<Mutex<Vec<String>>>,
}

impl Fake {
    /// A GitHub, which also refuses a request without the headers that it asks for.
    pub(crate) fn start(
        answer: impl Fn(&Asked, &str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self::serve(move |asked, address| answer(asked, address).filter(|_| asked.suits_github()))
    }

    /// `answer` also gets the fake's own address. For `None`, the request was not expected.
    pub(crate) fn serve(
        answer: impl Fn(&Asked, &str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let fake = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            asked: Arc::default(),
            faults: Arc::default(),
        };
        let shared =
            Arc::new((fake.address.clone(), fake.asked.clone(), fake.faults.clone(), answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let (address, asked, faults, answer) = &*shared;
                    let Some(request) = read(&stream) else { return };
                    asked.lock().unwrap().push(request.clone());
                    match answer(&request, address) {
                        Some(bytes) => drop(stream.write_all(bytes.as_bytes())),
                        None => faults.lock().unwrap().push(request.line),
                    }
                });
            }
        });
        fake
    }

    pub(crate) fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        let faults = self.faults.lock().unwrap();
        assert!(
            faults.is_empty() || std::thread::panicking(),
            "unexpected or improper requests: {faults:?}"
        );
    }
}

fn read(stream: &TcpStream) -> Option<Asked> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let line = head.first()?.trim_end_matches(" HTTP/1.1").into();
    let asked = Asked { line, has_token: false, body: Value::Null, head };
    let mut body = vec![0; asked.header("content-length").map_or(0, |it| it.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let (has_token, body) =
        (asked.header("authorization").is_some(), serde_json::from_slice(&body));
    Some(Asked { has_token, body: body.unwrap_or_default(), ..asked })
}

/// A reply from `replies.json`, which a script holds to GitHub's own descriptions.
pub(crate) fn sample(operation: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../replies.json")).unwrap()[operation].take()
}
