use std::{fmt, io};

use crate::{ContentVersion, Interrupted, ReadError, SourceText, Task, WorkspacePath, Writer};

/// The largest stored document, in bytes.
const LARGEST: usize = 16 << 20;

/// A document in the workspace that people and programs both edit. While this value lives, no
/// other holder of the same file can read or write it.
pub struct SavedFile<'a> {
    writer: &'a dyn Writer,
    path: WorkspacePath,
    text: Option<SourceText>,
    _lock: Box<dyn Send>,
}

/// Why a [`SavedFile`] was not read or written. The file is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SavedError {
    /// The name is not one for this kind of document.
    #[error(
        "`{path}` is no place for this document; choose a name that ends in `{ending}`, outside `.git`"
    )]
    Name {
        /// The name.
        path: WorkspacePath,
        /// How it must end.
        ending: &'static str,
    },
    /// There is no such file.
    #[error("`{0}` does not exist; create it first")]
    Missing(WorkspacePath),
    /// Someone else changed or made the file.
    #[error("`{0}` is not the version that was expected; read it again, and pass its `version`")]
    Changed(WorkspacePath),
    /// The file cannot be read, or the new text could not be read back.
    #[error("`{0}` {1}")]
    Read(WorkspacePath, #[source] ReadError),
    /// The file cannot be written.
    #[error("cannot write `{0}`: {1}; check its folder and permissions")]
    Write(WorkspacePath, #[source] io::Error),
    /// The call was cancelled or timed out while it waited for the file's lock.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl SavedError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(stopped) => Some(*stopped),
            _ => None,
        }
    }
}

impl<'a> SavedFile<'a> {
    /// Waits for the file's lock and reads it. The name must have `ending`, so that no other
    /// kind of file can be overwritten.
    ///
    /// # Errors
    /// If the name has another ending, or the file cannot be locked or read.
    pub fn open(
        writer: &'a dyn Writer,
        path: &WorkspacePath,
        ending: &'static str,
    ) -> Result<Self, SavedError> {
        Self::open_within(writer, path, ending, &Task::default())
    }

    /// The same, but it waits only as long as `task` allows.
    ///
    /// # Errors
    /// As [`open`](Self::open), or if the task is stopped.
    pub fn open_within(
        writer: &'a dyn Writer,
        path: &WorkspacePath,
        ending: &'static str,
        task: &Task,
    ) -> Result<Self, SavedError> {
        if !path.name().ends_with(ending) || path.is_in_git() {
            return Err(SavedError::Name { path: path.clone(), ending });
        }
        let lock = task.wait_for(|| writer.try_lock(path).transpose())?;
        let lock = lock.map_err(|error| SavedError::Write(path.clone(), error))?;
        let read = || match writer.read(path, LARGEST) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(bytes) if bytes.len() > LARGEST => Err(ReadError::TooLarge { limit: LARGEST }),
            bytes => SourceText::decode(&bytes?).map(Some),
        };
        let text = read().map_err(|error| SavedError::Read(path.clone(), error))?;
        if text.as_ref().is_some_and(|it| it.encoding_gap(path).is_some()) {
            return Err(SavedError::Read(path.clone(), io::Error::other("it is not UTF-8").into()));
        }
        Ok(Self { writer, path: path.clone(), text, _lock: lock })
    }

    /// The text.
    ///
    /// # Errors
    /// If the file does not exist.
    pub fn text(&self) -> Result<&str, SavedError> {
        self.text
            .as_ref()
            .map(SourceText::as_str)
            .ok_or_else(|| SavedError::Missing(self.path.clone()))
    }

    /// Checks that the file has this version, or, for `None`, does not exist.
    ///
    /// # Errors
    /// If the file is not as expected.
    pub fn expect(&self, version: Option<ContentVersion>) -> Result<(), SavedError> {
        let is_expected = self.text.as_ref().map(SourceText::version) == version;
        is_expected.then_some(()).ok_or_else(|| SavedError::Changed(self.path.clone()))
    }

    /// Replaces the text whole, unless it has changed since it was read, and returns its version.
    ///
    /// # Errors
    /// If the file has changed, the text is too long, or the write fails.
    pub fn write(&mut self, text: &str) -> Result<ContentVersion, SavedError> {
        let failed = |error| SavedError::Read(self.path.clone(), error);
        if text.len() > LARGEST {
            return Err(failed(ReadError::TooLarge { limit: LARGEST }));
        }
        let saved = SourceText::decode(text.as_bytes()).map_err(failed)?;
        let result = match &self.text {
            Some(old) => self.writer.replace_unchanged(&self.path, old, text.as_bytes()),
            None => self.writer.create(&self.path, text.as_bytes()).map(|()| true),
        };
        // A person's editor takes no lock.
        if !result.map_err(|error| SavedError::Write(self.path.clone(), error))? {
            return Err(SavedError::Changed(self.path.clone()));
        }
        Ok(self.text.insert(saved).version())
    }
}

impl fmt::Debug for SavedFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedFile").field(&self.path).finish()
    }
}
