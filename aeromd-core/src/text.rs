use std::{fmt, io};

use serde::{Serialize, Serializer};

use crate::{SkipReason, Skipped, WorkspacePath};

/// Identifies a text by its content. It detects change, and is no defence against forgery.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentVersion(u64);

impl ContentVersion {
    /// The version of a decoded text.
    pub fn of(text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }
}

impl fmt::Display for ContentVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for ContentVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for ContentVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Why a file could not be read as text. The caller knows the path, so messages leave it out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file system refused.
    #[error("cannot be read: {0}; check that it exists and that its permissions allow reading")]
    Io(#[from] io::Error),
    /// The file is larger than the limit.
    #[error("is larger than {limit} bytes; ignore it or raise the `file_bytes` budget")]
    TooLarge {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The file holds NUL characters.
    #[error("is binary, or UTF-16 without a byte-order mark; if it is text, save it as UTF-8")]
    Binary,
    /// The file is no longer the one that the snapshot describes.
    #[error("changed after this snapshot was taken; reload it and ask a new snapshot")]
    Stale,
}

impl ReadError {
    /// This failure as a gap in coverage.
    pub fn skipping(&self, path: &WorkspacePath) -> Skipped {
        let reason = match self {
            Self::Io(_) => SkipReason::Unreadable,
            Self::TooLarge { .. } => SkipReason::TooLarge,
            Self::Binary => SkipReason::Binary,
            Self::Stale => SkipReason::Stale,
        };
        Skipped::new(path.clone(), reason, self)
    }
}

/// A file's text, without its byte-order mark. Line endings are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceText {
    text: String,
    lossy: bool,
}

impl SourceText {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    pub fn decode(bytes: &[u8]) -> Result<Self, ReadError> {
        let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
        match memchr::memchr(0, text.as_bytes()) {
            Some(_) => Err(ReadError::Binary),
            None => Ok(Self { text: text.into_owned(), lossy }),
        }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text, owned.
    pub fn into_string(self) -> String {
        self.text
    }

    /// The version of the text.
    pub fn version(&self) -> ContentVersion {
        ContentVersion::of(&self.text)
    }

    /// The gap in coverage, if some bytes had to be replaced by U+FFFD.
    pub fn encoding_gap(&self, path: &WorkspacePath) -> Option<Skipped> {
        let message = "has bytes that are not UTF-8, which were replaced; save it as UTF-8";
        self.lossy.then(|| Skipped::new(path.clone(), SkipReason::Encoding, message))
    }
}
