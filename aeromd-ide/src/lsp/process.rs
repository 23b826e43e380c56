//! A language server's process, and the JSON-RPC messages that go in and out.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

/// No honest message is larger.
const LARGEST_MESSAGE: usize = 64 << 20;

#[derive(Deserialize)]
pub(super) struct Message {
    pub(super) id: Option<Value>,
    pub(super) method: Option<String>,
    #[serde(default)]
    pub(super) params: Value,
    #[serde(default)]
    pub(super) result: Value,
    pub(super) error: Option<Value>,
}

/// Each pipe has a thread, so a server that neither reads nor writes blocks no caller.
pub(super) struct Process {
    child: Child,
    outgoing: Sender<String>,
    incoming: Receiver<io::Result<Message>>,
}

impl Process {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        // A group of its own lets its helpers be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
        let ((outgoing, to_write), (read, incoming)) = (mpsc::channel::<String>(), mpsc::channel());
        let process = Self { child, outgoing, incoming };

        let (mut input, mut output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let framed = |body: String| format!("Content-Length: {}\r\n\r\n{body}", body.len());
        std::thread::Builder::new().spawn(move || {
            to_write.iter().try_for_each(|body| input.write_all(framed(body).as_bytes()))
        })?;
        std::thread::Builder::new().spawn(move || {
            loop {
                let message = read_message(&mut output);
                let is_last = message.is_err();
                if read.send(message).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    /// A server that has gone shows when its answer is waited for.
    pub(super) fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.outgoing.send(message.to_string()).ok();
    }

    /// The next message, if one comes within `wait`.
    pub(super) fn receive(&self, wait: Duration) -> io::Result<Option<Message>> {
        match self.incoming.recv_timeout(wait) {
            Ok(message) => message.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("it exited")),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn read_message(output: &mut impl BufRead) -> io::Result<Message> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if output.by_ref().take(4096).read_line(&mut line)? == 0 {
            return Err(io::Error::other("it exited"));
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok()
            }
            Some(_) => {}
            None => break,
        }
    }
    let length = length.filter(|&length| length <= LARGEST_MESSAGE);
    let mut body = vec![
        0;
        length.ok_or_else(|| io::Error::other(
            "it sent something other than a message of at most 64 MiB"
        ))?
    ];
    output.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body)?)
}
