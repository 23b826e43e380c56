//! `aeromd view --serve`. The page asks every second whether its data still holds.

use std::io;
use std::net::TcpListener;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aeromd::view::page;
use aeromd::{ContentVersion, Freshness, Snapshot, Task, WorkspacePath};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header, http};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;

use super::Options;
use super::address::Address;
use super::survey::Survey;
use crate::failure::Failure;
use crate::live::Live;
use crate::{output, workspace};

const TEXT: &str = "text/plain; charset=utf-8";

type Reply = http::Result<Response<String>>;

struct Server {
    address: Address,
    live: Live,
    latest: Mutex<Latest>,
}

struct Latest {
    survey: Survey,
    snapshot: Snapshot,
    bases: Vec<Option<String>>,
    json: String,
    version: String,
}

pub(super) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (builder, working_directory) = workspace.builder()?;
    let live = Live::new(builder);
    let snapshot = live.snapshot(Task::default())?;
    let (address, listener) = Address::listen(options.port).map_err(Failure::Serve)?;
    let mut survey = Survey::new(&snapshot, &working_directory, options)?;
    let (bases, json) = (survey.bases(&snapshot), survey.json(&snapshot)?);
    let latest = Mutex::new(Latest { survey, snapshot, bases, version: version(&json), json });
    output::print(|out| writeln!(out, "{address}"))?;
    output::note("open that address in a browser; Ctrl+C stops the server");

    let serving = serve(Arc::new(Server { address, live, latest }), listener);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.and_then(|runtime| runtime.block_on(serving)).map_err(Failure::Serve)
}

async fn serve(server: Arc<Server>, listener: TcpListener) -> io::Result<ExitCode> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // A connection was dropped, or too many are open. Both pass.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let server = server.clone();
        let service = service_fn(move |request| {
            let server = server.clone();
            let answer = tokio::task::spawn_blocking(move || server.answer(&request));
            async { answer.await?.map_err(io::Error::other) }
        });
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

impl Server {
    /// Answers from a state that holds every write made before the request.
    fn answer(&self, request: &Request<Incoming>) -> Reply {
        let given = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        let path = request.uri().path().trim_start_matches('/');
        let (token, route) = path.split_once('/').unwrap_or_default();
        if !self.address.admits(given(header::HOST).unwrap_or_default(), token) {
            let remedy = "Open the whole address that `aeromd view --serve` printed.";
            return reply(StatusCode::FORBIDDEN, TEXT).body(remedy.into());
        }
        if request.method() != Method::GET {
            return reply(StatusCode::METHOD_NOT_ALLOWED, TEXT).body(String::new());
        }

        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(failure) = latest.follow(&self.live) {
            return reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT).body(failure.to_string());
        }
        let Latest { snapshot, json, version, .. } = &*latest;
        match route.split_once('/').unwrap_or((route, "")) {
            ("", "") => reply(StatusCode::OK, "text/html; charset=utf-8").body(page::html(json)),
            ("data", "") if given(header::IF_NONE_MATCH) == Some(version) => {
                reply(StatusCode::NOT_MODIFIED, TEXT).body(String::new())
            }
            ("data", "") => reply(StatusCode::OK, "application/json")
                .header(header::ETAG, version)
                .body(json.clone()),
            // A snapshot reads only what discovery found.
            ("source", path) => match snapshot.read(percent_decode_str(path).decode_utf8_lossy()) {
                Ok(text) => reply(StatusCode::OK, TEXT).body(text.into_string()),
                Err(error) => reply(StatusCode::NOT_FOUND, TEXT).body(error.to_string()),
            },
            _ => reply(StatusCode::NOT_FOUND, TEXT).body("There is no such page.".into()),
        }
    }
}

fn reply(status: StatusCode, content_type: &'static str) -> http::response::Builder {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, content_type)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::X_FRAME_OPTIONS, "DENY")
}

fn version(json: &str) -> String {
    format!("\"{}\"", ContentVersion::of(json))
}

impl Latest {
    fn follow(&mut self, live: &Live) -> Result<(), Failure> {
        let snapshot = live.snapshot(Task::default())?;
        let count = snapshot.roots().len();
        let mut roots = (0..count).map(|index| WorkspacePath::of_root(index, count));
        // Every sweep gives a new snapshot. A rule that takes the whole graph to judge is in no delta.
        let is_same = match snapshot.freshness() {
            Freshness::Sweeping { .. } => {
                snapshot.changes_since(&self.snapshot).is_empty()
                    && roots.all(|root| snapshot.config(&root) == self.snapshot.config(&root))
            }
            _ => snapshot.is(&self.snapshot),
        };
        let bases = self.survey.bases(&snapshot);
        if !is_same || bases != self.bases {
            self.json = self.survey.json(&snapshot)?;
            self.version = version(&self.json);
        }
        (self.snapshot, self.bases) = (snapshot, bases);
        Ok(())
    }
}
