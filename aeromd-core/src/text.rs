use std::{fmt, io};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{SkipReason, Skipped, WorkspacePath};

/// Identifies a text by its content. It detects change, and is no defence against forgery.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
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

impl<'de> Deserialize<'de> for ContentVersion {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let number = u64::from_str_radix(&String::deserialize(input)?, 16);
        number.map(Self).map_err(|_| serde::de::Error::custom("a version is 16 hexadecimal digits"))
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
    /// Git LFS has left a pointer in the file's place.
    #[error("is only a Git LFS pointer; fetch it with `git lfs pull`")]
    NotFetched,
    /// The file is no longer the one that the snapshot describes.
    #[error("changed after this snapshot was taken; reload it and ask a new snapshot")]
    Stale,
}

impl ReadError {
    /// This failure as a gap in coverage.
    pub fn skipping(&self, path: &WorkspacePath) -> Skipped {
        let reason = match self {
            Self::Io(_) | Self::NotFetched => SkipReason::Unreadable,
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
    /// What its byte-order mark said, if it had one.
    marked: Option<&'static Encoding>,
}

impl SourceText {
    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    ///
    /// # Errors
    /// If the bytes are not text.
    pub fn decode(bytes: &[u8]) -> Result<Self, ReadError> {
        let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
        match memchr::memchr(0, text.as_bytes()) {
            Some(_) => Err(ReadError::Binary),
            None => Ok(Self {
                text: text.into_owned(),
                lossy,
                marked: Encoding::for_bom(bytes).map(|it| it.0),
            }),
        }
    }

    /// Another text as bytes, with this one's encoding and byte-order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = [if self.marked.is_some() { "\u{feff}" } else { "" }, text].concat();
        match self.marked {
            Some(it) if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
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
