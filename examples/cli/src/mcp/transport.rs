//! Standard input and output. rmcp's own reader drops a request that it cannot parse, and its
//! client then waits for ever.

use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer};
use serde::de::Error as _;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::rpc;

enum Line {
    Message(ClientJsonRpcMessage),
    Refused(ServerJsonRpcMessage),
}

pub(super) struct Stdio {
    lines: mpsc::Receiver<Line>,
    output: AsyncRwTransport<RoleServer, tokio::io::Empty, tokio::io::Stdout>,
    /// A refusal that is being written. It is kept here because `receive` can be dropped.
    refusing: Option<JoinHandle<io::Result<()>>>,
}

impl Stdio {
    pub(super) fn new() -> Self {
        let (sender, lines) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            let lines = std::iter::from_fn(|| read_line(&mut input));
            lines.filter_map(|line| parse(&line)).all(|line| sender.blocking_send(line).is_ok())
        });
        let output = AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout());
        Self { lines, output, refusing: None }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                // A client that has gone also closes our input.
                refusing.await.ok();
                self.refusing = None;
            }
            match self.lines.recv().await? {
                Line::Message(message) => return Some(message),
                Line::Refused(answer) => self.refusing = Some(tokio::spawn(self.send(answer))),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

/// The next line. One that is too long is cut just past the limit.
fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    input.take(DEFAULT_MAX_LINE_LENGTH as u64 + 1).read_until(b'\n', &mut line).ok()?;
    if line.last()? != &b'\n' {
        input.skip_until(b'\n').ok()?;
    }
    Some(line)
}

fn parse(line: &[u8]) -> Option<Line> {
    let is_too_long = line.len() > DEFAULT_MAX_LINE_LENGTH;
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let head = || rpc::Head::of(line);
    let cause = match serde_json::from_slice(line) {
        _ if line.is_empty() => return None,
        _ if is_too_long => {
            serde_json::Error::custom(format!("it is longer than {DEFAULT_MAX_LINE_LENGTH} bytes"))
        }
        Ok(JsonRpcMessage::Notification(_)) if head().awaits_answer() => {
            serde_json::Error::custom("its `id` is neither a string nor an integer")
        }
        Ok(message) => return Some(Line::Message(message)),
        Err(cause) => cause,
    };
    let head = Some(head()).filter(rpc::Head::awaits_answer)?;
    let (code, message) = rpc::refusal(&cause);
    let id = head.id.and_then(|id| serde_json::from_value(id).ok());
    Some(Line::Refused(JsonRpcMessage::error(ErrorData::new(ErrorCode(code), message, None), id)))
}
