mod buffer;
mod location;
mod overlay;
mod root;

use std::io;
use std::sync::Arc;

use buffer::Buffer;
pub use buffer::{BufferEdit, PositionEncoding};
use overlay::{Layer, Overlay};
pub use root::Root;

use crate::{
    EntryKind, Files, FolderEntry, OuterIgnoreFile, PathError, ReadError, SourceText, Stamp,
    WorkspacePath,
};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// A workspace's roots with unsaved changes laid over them. The roots are never written to.
///
/// A clone is cheap and does not see later changes to the original.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Sources {
    overlays: Vec<Overlay>,
}

/// Why an unsaved change does not fit the files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OverlayError {
    /// A file was to be written where a folder is.
    #[error("`{0}` is a folder; name a file in it")]
    IsFolder(WorkspacePath),
    /// A path passes through something that is not a folder.
    #[error("`{0}` is not a folder; choose a path that does not pass through it")]
    NotFolder(WorkspacePath),
    /// A root was to be deleted, renamed or replaced.
    #[error("a root cannot be deleted or renamed; change the workspace's roots instead")]
    IsRoot,
    /// Neither the old nor the new name of a rename exists.
    #[error("`{0}` does not exist; check its spelling")]
    NotFound(WorkspacePath),
    /// A folder was to be moved into itself, or over a folder that holds it.
    #[error("`{from}` and `{to}` lie within one another; choose a separate destination")]
    #[non_exhaustive]
    Nested {
        /// The old name.
        from: WorkspacePath,
        /// The new name.
        to: WorkspacePath,
    },
    /// An edit came for a file that is not open.
    #[error("`{0}` is not open; open it with its whole text first")]
    NotOpen(WorkspacePath),
    /// An edit is no newer than its buffer.
    #[error("version {version} of `{path}` came after version {current}; send edits in order")]
    #[non_exhaustive]
    OutOfOrder {
        /// The file.
        path: WorkspacePath,
        /// The edit's version.
        version: i32,
        /// The buffer's version.
        current: i32,
    },
}

impl Sources {
    /// The same unsaved changes over a new list of roots. Those of a root that leaves are dropped.
    #[must_use]
    pub fn with_roots(&self, roots: impl IntoIterator<Item = Root>) -> Self {
        let carry_over = |root: Root| match self.overlays.iter().find(|old| old.root.is(&root)) {
            Some(old) => old.over(root),
            None => Overlay::new(root),
        };
        Self { overlays: roots.into_iter().map(carry_over).collect() }
    }

    /// The roots, in order.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = &Root> {
        self.overlays.iter().map(|overlay| &overlay.root)
    }

    /// Whether the two have the same roots, in the same order.
    pub fn has_roots_of(&self, other: &Self) -> bool {
        self.overlays.len() == other.overlays.len()
            && self.roots().zip(other.roots()).all(|(ours, theirs)| ours.is(theirs))
    }

    /// The folder of each root, in order.
    pub fn root_paths(&self) -> impl Iterator<Item = WorkspacePath> + use<> {
        let count = self.overlays.len();
        (0..count).map(move |index| WorkspacePath::of_root(index, count))
    }

    /// Reads an id, or an absolute path or `file:` URI that lies in a root with a location. In
    /// roots on Windows, an id may be written with backslashes.
    ///
    /// # Errors
    /// If the text names no place in a root.
    pub fn path(&self, text: &str) -> Result<WorkspacePath, PathError> {
        match location::parse(text) {
            Some(location) => {
                self.path_at(&location).ok_or_else(|| PathError::Outside(text.into()))
            }
            None if self.roots().filter_map(Root::location).any(location::is_windows) => {
                WorkspacePath::parse(&text.replace('\\', "/"), self.overlays.len())
            }
            None => WorkspacePath::parse(text, self.overlays.len()),
        }
    }

    /// The absolute path of an id, written with `/`, if its root has a location.
    pub fn location(&self, path: &WorkspacePath) -> Option<String> {
        Some(format!("{}/{}", self.overlay(path)?.root.location()?, path.relative()))
    }

    /// The same as its root's system writes it, which for a drive or a share is with `\`.
    pub fn native_path(&self, path: &WorkspacePath) -> Option<String> {
        Some(location::to_native(&self.location(path)?))
    }

    /// The same as a `file:` URI.
    pub fn uri(&self, path: &WorkspacePath) -> Option<String> {
        Some(location::to_uri(&self.location(path)?))
    }

    /// The id of an absolute path written with `/`, in the innermost root that holds it.
    pub fn path_at(&self, location: &str) -> Option<WorkspacePath> {
        let roots = self.roots().zip(self.root_paths());
        let inside = roots
            .filter_map(|(root, path)| path.join(&location::below(location, root.location()?)?));
        inside.min_by_key(|path| path.relative().len())
    }

    /// The entries of a folder, in any order.
    ///
    /// # Errors
    /// If the folder is not there, or cannot be listed.
    pub fn list(&self, folder: &WorkspacePath) -> io::Result<Vec<FolderEntry>> {
        self.overlay(folder).ok_or(io::ErrorKind::NotFound)?.list(folder.relative())
    }

    /// What is at `path`, if anything, under exactly that name.
    pub fn kind(&self, path: &WorkspacePath) -> Option<EntryKind> {
        self.overlay(path)?.kind(path.relative())
    }

    /// The folders that a `.gitmodules` file names. Git says what is wrong with one that cannot be read.
    pub fn submodules(&self, list: &WorkspacePath) -> Vec<WorkspacePath> {
        const LONGEST_LIST: usize = 1 << 20;
        let Some(((text, _), top)) = self.read(list, LONGEST_LIST).ok().zip(list.parent()) else {
            return Vec::new();
        };
        let settings = text.as_str().lines().filter_map(|line| line.split_once('='));
        settings
            .filter(|it| it.0.trim() == "path")
            .filter_map(|it| top.join(it.1.trim().trim_matches('"')))
            .collect()
    }

    /// Whether a folder is that of a submodule which is not checked out.
    pub fn is_absent_submodule(&self, folder: &WorkspacePath) -> bool {
        let mut lists = folder.ancestors().skip(1).filter_map(|top| top.join(".gitmodules"));
        self.list(folder).is_ok_and(|entries| entries.is_empty())
            && lists.any(|list| self.submodules(&list).contains(folder))
    }

    /// What is there under other letter case, if the root takes the two for one name.
    pub fn twin(&self, path: &WorkspacePath) -> Option<WorkspacePath> {
        let (root, origin) = self.overlay(path)?.origin(path.relative())?;
        let name = root.other_spelling(&origin, root.files.kind(&origin)?)?;
        path.parent()?.join(&name).filter(|twin| self.kind(twin).is_some())
    }

    /// A file's current stamp.
    pub fn stamp(&self, file: &WorkspacePath) -> Option<Stamp> {
        self.overlay(file)?.stamp(file.relative())
    }

    /// What a symbolic link says.
    pub fn link_target(&self, link: &WorkspacePath) -> Option<String> {
        self.overlay(link)?.link_target(link.relative())
    }

    /// The ignore files that rule a folder from outside its root.
    ///
    /// # Errors
    /// If one cannot be read.
    pub fn outer_ignore_files(
        &self,
        folder: &WorkspacePath,
        names: &[String],
    ) -> io::Result<Vec<OuterIgnoreFile>> {
        self.overlay(folder)
            .ok_or(io::ErrorKind::NotFound)?
            .outer_ignore_files(folder.relative(), names)
    }

    /// At least the first `count` bytes of a file, if it has as many.
    pub(crate) fn head(&self, file: &WorkspacePath, count: usize) -> io::Result<Vec<u8>> {
        Ok(self.overlay(file).ok_or(io::ErrorKind::NotFound)?.read(file.relative(), count)?.bytes)
    }

    /// Whether a file's text is an unsaved buffer.
    pub fn is_unsaved(&self, file: &WorkspacePath) -> bool {
        let Some(overlay) = self.overlay(file) else { return false };
        overlay.text(file.relative()).is_some_and(|text| {
            // As UTF-16, a text is at most twice as long, after its byte-order mark.
            let saved = overlay.root.files.read(file.relative(), 2 * text.len() + 3).ok();
            let saved = saved.and_then(|content| SourceText::decode(&content.bytes).ok());
            saved.is_none_or(|saved| saved.as_str() != text.trim_start_matches('\u{feff}'))
        })
    }

    /// The version of a file's buffer, if one is open.
    pub fn buffer_version(&self, file: &WorkspacePath) -> Option<i32> {
        Some(self.overlay(file)?.buffers.get(file.relative())?.version)
    }

    /// The files that have an open buffer.
    pub fn buffers(&self) -> Vec<WorkspacePath> {
        let in_root = |root: WorkspacePath| {
            let paths = self.overlay(&root).into_iter().flat_map(|it| it.buffers.keys());
            paths.filter_map(move |path| root.join(path))
        };
        self.root_paths().flat_map(in_root).collect()
    }

    /// Opens a buffer, and lays its text over the file.
    ///
    /// # Errors
    /// If the path is a folder, or lies below a file.
    pub fn open(
        &mut self,
        file: &WorkspacePath,
        version: i32,
        text: Arc<str>,
    ) -> Result<(), OverlayError> {
        self.write(file, text.clone())?;
        self.overlay_mut(file)?
            .buffers
            .insert_mut(file.relative().into(), Buffer { version, text });
        Ok(())
    }

    /// Edits a buffer, and lays its new text over the file.
    ///
    /// # Errors
    /// If no buffer is open there, or the version is not higher than its last.
    pub fn edit(
        &mut self,
        file: &WorkspacePath,
        version: i32,
        edits: &[BufferEdit],
        encoding: PositionEncoding,
    ) -> Result<(), OverlayError> {
        let buffer = self.overlay(file).and_then(|overlay| overlay.buffers.get(file.relative()));
        let buffer = buffer.ok_or_else(|| OverlayError::NotOpen(file.clone()))?;
        if version <= buffer.version {
            let (path, current) = (file.clone(), buffer.version);
            return Err(OverlayError::OutOfOrder { path, version, current });
        }
        let mut text = buffer.text.to_string();
        edits.iter().for_each(|edit| edit.apply(&mut text, encoding));
        self.open(file, version, text.into())
    }

    /// Lets the root's files count at and below a path, and keeps the buffers there.
    pub fn save(&mut self, path: &WorkspacePath) {
        if let Some(overlay) = self.overlays.get_mut(path.root_index()) {
            overlay.lift(path.relative());
            // A buffer that was renamed has also left a layer over its old path.
            overlay.catch_up("");
        }
    }

    /// Drops a file's buffer and its text, if one is open.
    pub fn close(&mut self, file: &WorkspacePath) {
        if self.buffer_version(file).is_some() {
            self.discard(file);
        }
    }

    /// Reads a file of at most `limit` bytes.
    ///
    /// # Errors
    /// If the file is not there, is longer, or is not text.
    pub fn read(
        &self,
        file: &WorkspacePath,
        limit: usize,
    ) -> Result<(SourceText, Option<Stamp>), ReadError> {
        let overlay = self.overlay(file).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let content = overlay.read(file.relative(), limit)?;
        if content.bytes.len() > limit {
            return Err(ReadError::TooLarge { limit });
        }
        // A pointer of any other format is as harmless as the binary file that it stands for.
        if content.bytes.starts_with(LFS_POINTER) && crate::Language::of(file.name()).is_some() {
            return Err(ReadError::NotFetched);
        }
        Ok((SourceText::decode(&content.bytes)?, content.stamp))
    }

    /// Lays `text` over a file, which need not exist.
    ///
    /// # Errors
    /// If the path is a folder, or a file is in the place of a folder above it.
    pub fn write(&mut self, file: &WorkspacePath, text: Arc<str>) -> Result<(), OverlayError> {
        if self.kind(file) == Some(EntryKind::Folder) {
            return Err(OverlayError::IsFolder(file.clone()));
        }
        self.check_folders_above(file)?;
        let overlay = self.overlay_mut(file)?;
        overlay.lift(file.relative());
        overlay.lay(file.relative(), Layer::Text(text));
        Ok(())
    }

    /// Hides a file or folder.
    ///
    /// # Errors
    /// If the path is a root.
    pub fn delete(&mut self, path: &WorkspacePath) -> Result<(), OverlayError> {
        let overlay = self.overlay_mut(path)?;
        overlay.take_buffers(path.relative());
        overlay.hide(path.relative());
        Ok(())
    }

    /// Shows a file or folder under a new name, whether or not the root has moved it already.
    ///
    /// # Errors
    /// If there is nothing to rename, or the new name is inside the old one, below a file or in another
    /// root.
    pub fn rename(&mut self, from: &WorkspacePath, to: &WorkspacePath) -> Result<(), OverlayError> {
        if from == to {
            return Ok(());
        }
        if from.below(to).is_some() || to.below(from).is_some() {
            return Err(OverlayError::Nested { from: from.clone(), to: to.clone() });
        }
        for (rest, buffer) in self.overlay_mut(from)?.take_buffers(from.relative()) {
            self.overlay_mut(to)?.buffers.insert_mut(format!("{}{rest}", to.relative()), buffer);
        }
        if self.kind(from).is_none() {
            return self.kind(to).map(drop).ok_or_else(|| OverlayError::NotFound(from.clone()));
        }
        self.check_folders_above(to)?;

        let old = self.overlay_mut(from)?;
        let saved = old.origin(from.relative()).map(|(root, origin)| (root.clone(), origin));
        let layers = old.lift(from.relative());
        old.hide(from.relative());

        let new = self.overlay_mut(to)?;
        new.lift(to.relative());
        if let Some((root, origin)) = saved.filter(|(root, path)| root.files.kind(path).is_some()) {
            new.lay(to.relative(), Layer::Moved(root, origin));
        }
        for (rest, layer) in layers {
            new.lay(&format!("{}{rest}", to.relative()), layer);
        }
        Ok(())
    }

    /// Drops every unsaved change at and below `path`.
    pub fn discard(&mut self, path: &WorkspacePath) {
        self.save(path);
        if let Some(overlay) = self.overlays.get_mut(path.root_index()) {
            overlay.take_buffers(path.relative());
        }
    }

    /// Forgets the deletions and renames at and below `path` that the root has since carried out.
    pub fn catch_up(&mut self, path: &WorkspacePath) {
        if let Some(overlay) = self.overlays.get_mut(path.root_index()) {
            overlay.catch_up(path.relative());
        }
    }

    /// The files and folders of a root that have been written, deleted or moved, and not saved.
    pub fn unsaved_paths(&self, root: &WorkspacePath) -> Vec<WorkspacePath> {
        let layered = self.overlay(root).into_iter().flat_map(Overlay::layered);
        layered.filter_map(|path| root.join(path)).collect()
    }

    fn check_folders_above(&self, path: &WorkspacePath) -> Result<(), OverlayError> {
        match path.ancestors().skip(1).find_map(|folder| Some((self.kind(&folder)?, folder))) {
            None | Some((EntryKind::Folder, _)) => Ok(()),
            Some((_, obstacle)) => Err(OverlayError::NotFolder(obstacle)),
        }
    }

    fn overlay(&self, path: &WorkspacePath) -> Option<&Overlay> {
        self.overlays.get(path.root_index())
    }

    fn overlay_mut(&mut self, path: &WorkspacePath) -> Result<&mut Overlay, OverlayError> {
        if path.is_root() {
            return Err(OverlayError::IsRoot);
        }
        self.overlays.get_mut(path.root_index()).ok_or_else(|| OverlayError::NotFound(path.clone()))
    }
}
