//! Git's objects, from one `git cat-file --batch`.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Mutex, PoisonError};

use super::{Git, GitHandle, Pipe, Repository};
use crate::Task;

const BATCH: [&str; 2] = ["cat-file", "--batch=%(objectsize)"];

pub(super) struct Objects<G> {
    repository: Repository<G>,
    /// It starts at the first read, and again after it has failed.
    running: Mutex<Option<BufReader<Box<dyn Pipe>>>>,
}

impl<G: GitHandle> Objects<G> {
    pub(super) fn new(repository: Repository<G>) -> Self {
        Self { repository, running: Mutex::default() }
    }

    /// The first `limit` bytes of an object.
    pub(super) fn read(&self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        let reason = if self.repository.is_partial {
            "this partial clone has not fetched it"
        } else {
            "Git's object for it is missing or damaged"
        };
        self.ask(&format!("{id}\n"), limit)?.ok_or_else(|| io::Error::other(reason))
    }

    fn ask(&self, request: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let Repository { git, root, .. } = &self.repository;
        let arguments = || self.repository.arguments(&BATCH);
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        if running.is_none() {
            *running = git.start(root, &arguments())?.map(BufReader::new);
        }
        let Some(mut pipe) = running.take() else {
            drop(running);
            let output = git.run(root, &arguments(), request.as_bytes(), &Task::default());
            return reply(&mut &output.map_err(io::Error::other)?[..], limit);
        };
        pipe.get_mut().write_all(request.as_bytes())?;
        pipe.get_mut().flush()?;
        match reply(&mut pipe, limit) {
            // Git exits at a damaged object, and some versions at one that they may not fetch.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            reply => reply.inspect(|_| *running = Some(pipe)),
        }
    }
}

/// A reply is a line with the size, the bytes and a line break; or a line that says `missing`.
fn reply(output: &mut impl BufRead, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut header = String::new();
    if output.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Ok(size) = header.trim_end().parse() else { return Ok(None) };
    let (mut object, mut bytes) = (output.take(size), Vec::new());
    object.by_ref().take(limit).read_to_end(&mut bytes)?;
    io::copy(&mut object, &mut io::sink())?;
    output.read_exact(&mut [0]).map(|()| Some(bytes))
}
