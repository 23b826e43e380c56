//! What one attempt asks of JavaScript, and the replies that it already has.

use std::collections::{BTreeSet, VecDeque};
use std::io::Cursor;
use std::sync::Mutex;
use std::time::Duration;

use aeromd::http::{Request, Response, Transport, TransportError};
use aeromd::search::Embedder;
use aeromd::{CancelToken, Clock, Interrupted, ProviderError, Task};
use serde::{Deserialize, Serialize};

use crate::{MONITOR, Monitor, locked};

/// Something that stays known once it has been fetched.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Wanted {
    Folder {
        root: String,
        path: String,
    },
    File {
        root: String,
        path: String,
    },
    /// An entry that the host kept from an earlier run.
    Stored {
        name: String,
    },
}

/// Something that is asked for one call. The replies come back in the order of the asking.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Asked {
    Http { url: String, headers: Vec<(String, String)>, body: Option<String>, timeout: f64 },
    Vectors { texts: Vec<String> },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    Http { status: u16, headers: Vec<(String, String)>, body: String },
    Vectors(Vec<Vec<f32>>),
    Failure(String),
}

#[derive(Default)]
pub(crate) struct Lacking {
    pub(crate) wanted: BTreeSet<Wanted>,
    pub(crate) asked: Option<Asked>,
}

#[derive(Default)]
pub(crate) struct Exchange {
    /// The name of the host's embedding model.
    model: String,
    lacking: Mutex<Lacking>,
    replies: Mutex<VecDeque<Reply>>,
    cancel: Mutex<CancelToken>,
}

impl Exchange {
    pub(crate) fn new(model: String) -> Self {
        Self { model, ..Self::default() }
    }

    /// Starts an attempt, and gives the token that stops it.
    pub(crate) fn begin(&self, replies: VecDeque<Reply>) -> CancelToken {
        (*locked(&self.replies), *locked(&self.cancel)) = (replies, CancelToken::default());
        locked(&self.cancel).clone()
    }

    pub(crate) fn want(&self, wanted: Wanted) {
        locked(&self.lacking).wanted.insert(wanted);
    }

    pub(crate) fn is_lacking(&self) -> bool {
        let lacking = locked(&self.lacking);
        !lacking.wanted.is_empty() || lacking.asked.is_some()
    }

    pub(crate) fn take_lacking(&self) -> Lacking {
        std::mem::take(&mut locked(&self.lacking))
    }

    /// With no reply yet, the attempt ends. A request that rests on a missing file is never sent.
    fn ask(&self, asked: impl FnOnce() -> Asked) -> Option<Reply> {
        let reply = locked(&self.replies).pop_front();
        if reply.is_none() {
            if !self.is_lacking() {
                locked(&self.lacking).asked = Some(asked());
            }
            locked(&self.cancel).cancel();
        }
        reply
    }
}

/// A task with a deadline reads the clock at each check, which is when a cancellation is noticed.
impl Clock for Exchange {
    fn now(&self) -> Duration {
        if MONITOR.with_borrow(|monitor| monitor.as_ref().is_some_and(Monitor::is_cancelled)) {
            locked(&self.cancel).cancel();
        }
        Duration::from_millis(crate::milliseconds() as u64)
    }
}

impl Transport for Exchange {
    fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let asked = || Asked::Http {
            url: request.url.clone(),
            headers: request.headers.clone(),
            body: request.body.as_ref().map(|it| String::from_utf8_lossy(it).into()),
            timeout: request.timeout.as_secs_f64() * 1000.0,
        };
        match self.ask(asked) {
            Some(Reply::Http { status, headers, body }) => {
                Ok(Response::new(status, headers, Cursor::new(body)))
            }
            Some(Reply::Failure(cause)) => Err(TransportError::Broken(cause)),
            _ => Err(TransportError::NotSent("the host has not sent it yet".into())),
        }
    }
}

impl Embedder for Exchange {
    fn id(&self) -> &str {
        &self.model
    }

    fn embed(&self, texts: &[String], _: &Task) -> Result<Vec<Vec<f32>>, ProviderError> {
        match self.ask(|| Asked::Vectors { texts: texts.into() }) {
            Some(Reply::Vectors(vectors)) => Ok(vectors),
            Some(Reply::Failure(cause)) => Err(ProviderError::Failed(cause)),
            _ => Err(Interrupted::Cancelled.into()),
        }
    }
}
