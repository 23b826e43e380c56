//! Unsaved writes, deletions and renames, laid over one root's files.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

use super::Root;
use super::buffer::Buffer;
use crate::{Content, EntryKind, Files, FolderEntry, OuterIgnoreFile, Stamp};

/// What stands in for the root's own entry at a path.
#[derive(Clone, Debug)]
pub(super) enum Layer {
    Text(Arc<str>),
    Deleted,
    /// The file or folder that really is at this path of that root.
    Moved(Root, String),
}

/// Clones share their layers until one of them changes.
#[derive(Clone, Debug)]
pub(super) struct Overlay {
    pub(super) root: Root,
    layers: RedBlackTreeMapSync<String, Layer>,
    /// A buffer outlasts its layer, because an editor's next edit is made to the buffer's text.
    pub(super) buffers: RedBlackTreeMapSync<String, Buffer>,
}

impl Overlay {
    pub(super) fn new(root: Root) -> Self {
        Self { root, layers: Default::default(), buffers: Default::default() }
    }

    pub(super) fn over(&self, root: Root) -> Self {
        Self { root, ..self.clone() }
    }

    /// Removes the buffers at and below `path`, and returns them under the rest of their paths.
    pub(super) fn take_buffers(&mut self, path: &str) -> Vec<(String, Buffer)> {
        let mut taken = Vec::new();
        for (file, buffer) in &self.buffers.clone() {
            let rest = file.strip_prefix(path);
            if let Some(rest) =
                rest.filter(|it| it.is_empty() || it.starts_with('/') || path.is_empty())
            {
                taken.push((rest.to_owned(), buffer.clone()));
                self.buffers.remove_mut(file);
            }
        }
        taken
    }

    pub(super) fn text(&self, path: &str) -> Option<&str> {
        match self.layers.get(path)? {
            Layer::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn layered(&self) -> impl Iterator<Item = &String> {
        self.layers.keys()
    }

    pub(super) fn lay(&mut self, path: &str, layer: Layer) {
        self.layers.insert_mut(path.to_owned(), layer);
    }

    /// Removes the layers at and below `path`, and returns them under the rest of their paths.
    pub(super) fn lift(&mut self, path: &str) -> Vec<(String, Layer)> {
        let own = self.layers.get_key_value(path);
        let lifted: Vec<_> = own
            .into_iter()
            .chain(self.layers_below(path))
            .map(|(layered, layer)| (layered[path.len()..].to_owned(), layer.clone()))
            .collect();
        for (rest, _) in &lifted {
            self.layers.remove_mut(&format!("{path}{rest}"));
        }
        lifted
    }

    /// Hides `path`. What the root has already lost needs no layer, and may come back.
    pub(super) fn hide(&mut self, path: &str) {
        self.lift(path);
        if self.origin_kind(path).is_some() {
            self.lay(path, Layer::Deleted);
        }
    }

    /// Drops the deletions and renames at and below `path` that the root has since carried out.
    pub(super) fn catch_up(&mut self, path: &str) {
        for (rest, layer) in self.lift(path) {
            let layered = format!("{path}{rest}");
            let still_needed = match &layer {
                Layer::Text(_) => true,
                Layer::Deleted => self.origin_kind(&layered).is_some(),
                Layer::Moved(root, origin) => root.kind(origin).is_some(),
            };
            if still_needed {
                self.lay(&layered, layer);
            }
        }
    }

    /// Where the saved content of `path` really is, as the nearest layer at or above it decides.
    pub(super) fn origin(&self, path: &str) -> Option<(&Root, String)> {
        let mut ends =
            std::iter::once(path.len()).chain(path.rmatch_indices('/').map(|(at, _)| at));
        match ends.find_map(|end| Some((self.layers.get(&path[..end])?, &path[end..]))) {
            None => Some((&self.root, path.to_owned())),
            Some((Layer::Moved(root, origin), rest)) => Some((root, format!("{origin}{rest}"))),
            Some((Layer::Text(_) | Layer::Deleted, _)) => None,
        }
    }

    fn origin_kind(&self, path: &str) -> Option<EntryKind> {
        self.origin(path).and_then(|(root, origin)| root.kind(&origin))
    }

    fn layers_below(&self, folder: &str) -> impl Iterator<Item = (&String, &Layer)> {
        let bounds = match folder {
            "" => (Bound::Unbounded, Bound::Unbounded),
            // `0` is the character after `/`.
            _ => (Bound::Included(format!("{folder}/")), Bound::Excluded(format!("{folder}0"))),
        };
        self.layers.range::<String, _>(bounds)
    }

    fn list_origin(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        self.origin(folder).map_or(Ok(Vec::new()), |(root, origin)| root.files.list(&origin))
    }
}

impl Files for Overlay {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let prefix = if folder.is_empty() { 0 } else { folder.len() + 1 };
        let mut layered = BTreeMap::new();
        for (path, _) in self.layers_below(folder) {
            let end = path[prefix..].find('/').map_or(path.len(), |slash| prefix + slash);
            layered.entry(&path[prefix..end]).or_insert_with(|| self.kind(&path[..end]));
        }
        if layered.is_empty() {
            return self.list_origin(folder);
        }
        let mut entries = match self.origin_kind(folder) {
            Some(EntryKind::Folder) => self.list_origin(folder)?,
            _ => Vec::new(),
        };
        entries.retain(|entry| !layered.contains_key(entry.name.as_str()));
        entries.extend(
            layered.iter().filter_map(|(&name, &kind)| Some(FolderEntry::new(name, kind?))),
        );
        Ok(entries)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        if self.text(path).is_some() {
            return Some(EntryKind::File);
        }
        let mut below = self.layers_below(path).peekable();
        if below.peek().is_none() {
            return self.origin_kind(path);
        }
        // As in Git, a folder goes with the last thing in it.
        let holds_something = path.is_empty()
            || below.any(|(_, layer)| matches!(layer, Layer::Text(_)))
            || self.list(path).is_ok_and(|entries| !entries.is_empty());
        holds_something.then_some(EntryKind::Folder)
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        if let Some(text) = self.text(file) {
            return Ok(Content::new(text.as_bytes().to_vec(), None));
        }
        let (root, origin) = self.origin(file).ok_or(io::ErrorKind::NotFound)?;
        root.files.read(&origin, limit)
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        self.origin(file).and_then(|(root, origin)| root.files.stamp(&origin))
    }

    fn link_target(&self, link: &str) -> Option<String> {
        self.origin(link).and_then(|(root, origin)| root.files.link_target(&origin))
    }

    fn outer_ignore_files(
        &self,
        folder: &str,
        names: &[String],
    ) -> io::Result<Vec<OuterIgnoreFile>> {
        let ask = |(root, origin): (&Root, String)| root.files.outer_ignore_files(&origin, names);
        self.origin(folder).map_or(Ok(Vec::new()), ask)
    }
}
