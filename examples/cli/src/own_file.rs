//! Writes the files that this host makes outside any plan: whole or not at all, and never over
//! what it has not read.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use aeromd::{DiskWriter, Root, SourceText, WorkspacePath, Writer};

use crate::failure::Failure;

/// A place to write, with the text that it has now.
pub(crate) struct OwnFile {
    path: PathBuf,
    old: Option<SourceText>,
}

impl OwnFile {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        let failed = |cause: String| Failure::Write(path.into(), cause);
        // To read a pipe would wait for ever.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(failed("it is no regular file".into()));
        }
        let old = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(failed(error.to_string())),
            Ok(bytes) => {
                let text =
                    SourceText::decode(&bytes).ok().filter(|it| it.encode(it.as_str()) == bytes);
                Some(text.ok_or_else(|| failed("it is not UTF-8 or UTF-16 text".into()))?)
            }
        };
        Ok(Self { path: path.into(), old })
    }

    /// Its text, which is empty if it does not exist.
    pub(crate) fn text(&self) -> &str {
        self.old.as_ref().map_or("", SourceText::as_str)
    }

    /// Refuses a file that has text, unless `is_ours` takes that text for an earlier `kind`.
    pub(crate) fn only_if(
        self,
        kind: &str,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<Self, Failure> {
        if self.text().trim().is_empty() || is_ours(self.text()) {
            return Ok(self);
        }
        Err(Failure::NotOurs(self.path, kind.into()))
    }

    /// The file keeps its encoding and its permissions.
    pub(crate) fn write(&self, text: &str) -> Result<(), Failure> {
        self.replace(text).map_err(|error| Failure::Write(self.path.clone(), error.to_string()))
    }

    fn replace(&self, text: &str) -> io::Result<()> {
        let path = std::path::absolute(&self.path)?;
        let name = path.file_name().and_then(|it| WorkspacePath::parse(it.to_str()?, 1).ok());
        let (folder, name) = path.parent().zip(name).ok_or(ErrorKind::InvalidFilename)?;
        std::fs::create_dir_all(folder)?;
        let writer = DiskWriter::new([&Root::disk(folder)?]);
        let Some(old) = &self.old else { return writer.create(&name, text.as_bytes()) };
        let is_replaced = writer.replace_unchanged(&name, old, &old.encode(text))?;
        is_replaced.then_some(()).ok_or_else(|| io::Error::other("it has just been changed"))
    }
}
