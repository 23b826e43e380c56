//! A root's files, as far as JavaScript has fetched them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex};

use aeromd::{Content, EntryKind, Files, FolderEntry, Stamp};
use serde::Deserialize;

use crate::exchange::{Exchange, Wanted};
use crate::locked;

/// What the host gave, or why it gave nothing.
type Fetched<T> = Result<T, String>;
type Listing = Arc<BTreeMap<String, Listed>>;

#[derive(Clone, Deserialize)]
struct Listed {
    name: String,
    kind: Kind,
    /// With this, a file past the limit is never fetched.
    size: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    File,
    Folder,
    Link,
}

impl From<Kind> for EntryKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::File => Self::File,
            Kind::Folder => Self::Folder,
            Kind::Link => Self::Link,
        }
    }
}

/// Clones share what has been fetched.
#[derive(Clone)]
pub(crate) struct HostFiles {
    pub(crate) uri: String,
    exchange: Arc<Exchange>,
    known: Arc<Mutex<Known>>,
}

#[derive(Default)]
struct Known {
    folders: BTreeMap<String, Fetched<Listing>>,
    files: BTreeMap<String, Fetched<(Vec<u8>, Stamp)>>,
    /// The folders whose listings are wanted anew.
    outdated: BTreeSet<String>,
    supplied: u64,
}

impl HostFiles {
    pub(crate) fn new(uri: &str, exchange: Arc<Exchange>) -> Self {
        Self { uri: uri.into(), exchange, known: Arc::default() }
    }

    pub(crate) fn supply_file(&self, path: &str, bytes: Fetched<Vec<u8>>) {
        let mut known = locked(&self.known);
        known.supplied += 1;
        let stamp = Stamp(known.supplied);
        known.files.insert(path.into(), bytes.map(|bytes| (bytes, stamp)));
    }

    pub(crate) fn supply_folder(&self, path: &str, json: Fetched<Vec<u8>>) {
        let entries = json
            .and_then(|it| serde_json::from_slice::<Vec<Listed>>(&it).map_err(|it| it.to_string()));
        let listing =
            entries.map(|all| Arc::new(all.into_iter().map(|it| (it.name.clone(), it)).collect()));
        let mut known = locked(&self.known);
        known.outdated.remove(path);
        known.folders.insert(path.into(), listing);
    }

    /// Forgets all at and below a path, and wants the listing anew that says what is there now.
    pub(crate) fn forget(&self, path: &str) {
        let is_below = |other: &str| {
            other
                .strip_prefix(path)
                .is_some_and(|rest| path.is_empty() || rest.is_empty() || rest.starts_with('/'))
        };
        let mut known = locked(&self.known);
        let is_listed = known.files.contains_key(path);
        known.files.retain(|other, _| !is_below(other));
        known.folders.retain(|other, _| !is_below(other));
        // The folders above it can have come or gone too.
        let above = path.rmatch_indices('/').map(|it| &path[..it.0]).chain([""]);
        let listed = above.filter(|it| known.folders.contains_key(*it));
        for folder in Vec::from_iter(listed.take(if is_listed { 1 } else { usize::MAX })) {
            known.outdated.insert(folder.into());
            self.exchange.want(Wanted::Folder { root: self.uri.clone(), path: folder.into() });
        }
    }

    fn listing(&self, folder: &str) -> io::Result<Listing> {
        let listing = locked(&self.known).folders.get(folder).cloned();
        self.fetched(listing, || Wanted::Folder { root: self.uri.clone(), path: folder.into() })
    }

    fn fetched<T>(
        &self,
        known: Option<Fetched<T>>,
        wanted: impl FnOnce() -> Wanted,
    ) -> io::Result<T> {
        let Some(known) = known else {
            self.exchange.want(wanted());
            return Err(io::ErrorKind::WouldBlock.into());
        };
        known.map_err(io::Error::other)
    }

    /// What is at a path, or the link that it passes through. Only what a listing has is asked for.
    fn entry(&self, path: &str) -> io::Result<Listed> {
        let (mut entry, mut start) =
            (Listed { name: String::new(), kind: Kind::Folder, size: None }, 0_usize);
        for name in path.split('/').filter(|it| !it.is_empty()) {
            entry = match entry.kind {
                Kind::Folder => self.listing(&path[..start.saturating_sub(1)])?.get(name).cloned(),
                Kind::File => None,
                Kind::Link => break,
            }
            .ok_or(io::ErrorKind::NotFound)?;
            start += name.len() + 1;
        }
        Ok(entry)
    }
}

impl Files for HostFiles {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let Kind::Folder = self.entry(folder)?.kind else {
            return Err(io::ErrorKind::NotADirectory.into());
        };
        Ok(self
            .listing(folder)?
            .values()
            .map(|it| FolderEntry::new(&it.name, it.kind.into()))
            .collect())
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        Some(self.entry(path).ok()?.kind.into())
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        let Listed { kind: Kind::File, size, .. } = self.entry(file)? else {
            return Err(io::Error::other("it is not a regular file"));
        };
        let known = locked(&self.known).files.get(file).cloned();
        // The new listing may show that it is gone.
        let folder = file.rsplit_once('/').map_or("", |it| it.0);
        if known.is_none() && locked(&self.known).outdated.contains(folder) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        if known.is_none()
            && size.is_some_and(|it| it > limit.max(aeromd::Budgets::default().file_bytes))
        {
            return Ok(Content::new(vec![0; limit + 1], None));
        }
        let (bytes, stamp) =
            self.fetched(known, || Wanted::File { root: self.uri.clone(), path: file.into() })?;
        Ok(Content::new(bytes, Some(stamp)))
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        Some(locked(&self.known).files.get(file)?.as_ref().ok()?.1)
    }
}
