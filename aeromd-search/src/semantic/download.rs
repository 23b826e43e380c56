//! The one model that AeroMD can fetch, pinned by revision and checksum.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use aeromd_core::Task;
use aeromd_core::http::{Request, Response, Transport, TransportError};
use sha2::{Digest, Sha256};

use super::{LocalModel, LocalModelError};

const ID: &str = "all-MiniLM-L6-v2@751bff3";
const REVISION: &str = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";

struct Pin {
    name: &'static str,
    address: &'static str,
    bytes: usize,
    sha256: &'static str,
}

const TOKENIZER: Pin = Pin {
    name: "tokenizer.json",
    address: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

const WEIGHTS: Pin = Pin {
    name: "model.onnx",
    address: "onnx/model.onnx",
    bytes: 90_387_606,
    sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
};

impl Pin {
    fn check(&self, bytes: Vec<u8>) -> Result<Vec<u8>, LocalModelError> {
        let sum: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        if sum == self.sha256 { Ok(bytes) } else { Err(LocalModelError::Checksum(self.name)) }
    }
}

/// `all-MiniLM-L6-v2` (Apache-2.0, 91 MB, English), in a folder of the host's choosing.
#[derive(Clone, Debug)]
pub struct PinnedModel {
    folder: PathBuf,
    hub: String,
}

impl PinnedModel {
    /// The model as it is, or will be, in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), hub: "https://huggingface.co".into() }
    }

    /// Downloads from a mirror of Hugging Face.
    #[must_use]
    pub fn hub(self, address: &str) -> Self {
        Self { hub: address.trim_end_matches('/').into(), ..self }
    }

    /// Fetches the files that are missing or damaged, and reports bytes as progress. A file gets
    /// its name only once its checksum holds. Call this only when the user has asked for it.
    ///
    /// # Errors
    /// If a file cannot be fetched or written, or has the wrong checksum.
    pub fn download(&self, transport: &dyn Transport, task: &Task) -> Result<(), LocalModelError> {
        std::fs::create_dir_all(&self.folder).map_err(LocalModelError::at(&self.folder))?;
        for (pin, done) in [(&TOKENIZER, 0), (&WEIGHTS, TOKENIZER.bytes)] {
            if self.read(pin).is_ok() {
                continue;
            }
            let mut body = self.request(pin, transport)?.body.take(pin.bytes as u64);
            let mut bytes = Vec::with_capacity(pin.bytes);
            while body
                .by_ref()
                .take(1 << 18)
                .read_to_end(&mut bytes)
                .map_err(TransportError::from)?
                > 0
            {
                task.check()?;
                task.report("download", done + bytes.len(), Some(TOKENIZER.bytes + WEIGHTS.bytes));
            }
            let (bytes, path) = (pin.check(bytes)?, self.folder.join(pin.name));
            let write = || {
                let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
                file.write_all(&bytes)?;
                Ok(file.persist(&path).map(drop)?)
            };
            write().map_err(LocalModelError::at(&path))?;
        }
        Ok(())
    }

    /// Checks the files and loads them. It never uses the network.
    ///
    /// # Errors
    /// If a file is missing, or has the wrong checksum.
    pub fn open(&self) -> Result<LocalModel, LocalModelError> {
        LocalModel::load(ID.into(), self.read(&WEIGHTS)?, &self.read(&TOKENIZER)?)
    }

    fn read(&self, pin: &Pin) -> Result<Vec<u8>, LocalModelError> {
        let path = self.folder.join(pin.name);
        pin.check(std::fs::read(&path).map_err(LocalModelError::at(&path))?)
    }

    /// The hub sends large files on to another host. That is safe to follow, since the request
    /// holds no secret and the reply is checked.
    fn request(&self, pin: &Pin, transport: &dyn Transport) -> Result<Response, LocalModelError> {
        let mut url = format!("{}/{REVISION}/{}", self.hub, pin.address);
        for _ in 0..5 {
            let reply = transport.send(&Request::get(&url).timeout(Duration::from_hours(1)))?;
            url = match (reply.status, reply.header("location")) {
                (200, _) => return Ok(reply),
                (300..400, Some(next)) if next.starts_with("https://") => next.into(),
                (300..400, Some(path)) if path.starts_with('/') => {
                    url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/") + path
                }
                (status, _) => return Err(LocalModelError::Refused(status)),
            };
        }
        Err(LocalModelError::Refused(302))
    }
}
