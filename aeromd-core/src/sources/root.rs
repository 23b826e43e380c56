use std::fmt;
use std::sync::Arc;

use super::location;
use crate::{EntryKind, Files};

/// One top-level folder of a workspace.
#[derive(Clone)]
pub struct Root {
    name: Arc<str>,
    location: Option<Arc<str>>,
    depth_in_project: usize,
    is_on_disk: bool,
    pub(super) files: Arc<dyn Files>,
}

impl Root {
    /// A root over any [`Files`]. Python can import a root that is a package by its `name`.
    pub fn new(name: &str, files: impl Files + 'static) -> Self {
        let (name, files) = (name.into(), Arc::new(files));
        Self { name, location: None, depth_in_project: 0, is_on_disk: false, files }
    }

    /// Whether it is a folder on this machine's disk. Another kind of root can have a location too.
    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// A folder on the disk, under its own name and at its own location.
    ///
    /// # Errors
    /// If the path is no folder, or cannot be reached.
    #[cfg(feature = "disk")]
    pub fn disk(folder: impl AsRef<std::path::Path>) -> std::io::Result<Self> {
        crate::DiskFiles::open(folder).map(Self::from)
    }

    /// The folder at a `file:` URI or an absolute path. Unlike [`disk`](Self::disk), it keeps the
    /// way there as written, links and all, so that it agrees with an editor's URIs.
    ///
    /// # Errors
    /// If the text is no absolute path or `file:` URI, or no folder is there.
    #[cfg(feature = "disk")]
    pub fn disk_at(uri: &str) -> std::io::Result<Self> {
        let folder = location::parse(uri).ok_or(std::io::ErrorKind::InvalidFilename)?;
        Ok(Self::disk(&folder)?.located_at(&folder))
    }

    /// Says where the root is, as an absolute path of any system or a URI. Links can then
    /// cross from one root into another, and absolute paths can be turned into ids.
    #[must_use]
    pub fn located_at(self, place: &str) -> Self {
        let location = location::parse(place).unwrap_or_else(|| place.into());
        Self { location: Some(location.trim_end_matches('/').into()), ..self }
    }

    /// Says that the root lies this many folders below the top of its project. The rest of the
    /// project is then a gap in the coverage of each answer, and no plan is complete.
    #[must_use]
    pub fn inside_project(self, depth: usize) -> Self {
        Self { depth_in_project: depth, ..self }
    }

    /// How many folders below the top of its project the root is known to lie.
    pub fn depth_in_project(&self) -> usize {
        self.depth_in_project
    }

    /// The root's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The root's absolute path, without a final `/`, if it has one.
    pub fn location(&self) -> Option<&str> {
        self.location.as_deref()
    }

    /// What is at `path` under exactly that name, also where letter case is ignored. Otherwise a
    /// file would still seem to be there after a rename of its case alone.
    pub(super) fn kind(&self, path: &str) -> Option<EntryKind> {
        self.files.kind(path).filter(|&kind| self.other_spelling(path, kind).is_none())
    }

    /// The name that the `kind` of thing found at `path` really has, if its letter case differs.
    pub(super) fn other_spelling(&self, path: &str, kind: EntryKind) -> Option<String> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (lower, upper) = (name.to_lowercase(), name.to_uppercase());
        if lower == upper || kind == EntryKind::Link {
            return None;
        }
        // One look rules out a folder that minds case, which spares listing it.
        let other = if name == lower { &upper } else { &lower };
        self.files.kind(&format!("{}{other}", path.strip_suffix(name)?))?;
        let names = self.files.list(folder).ok()?.into_iter().map(|entry| entry.name);
        let alike: Vec<_> = names.filter(|it| it.to_lowercase() == lower).collect();
        if alike.iter().any(|it| it == name) { None } else { alike.into_iter().next() }
    }

    #[cfg(feature = "disk")]
    pub(crate) fn files(&self) -> &dyn Files {
        &*self.files
    }

    #[cfg(feature = "disk")]
    pub(crate) fn with_files(&self, files: Arc<dyn Files>) -> Self {
        Self { files, ..self.clone() }
    }

    /// Whether two roots are clones of one another, or stand at one location.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
            || (self.location.is_some() && self.location == other.location)
    }
}

#[cfg(feature = "disk")]
impl From<crate::DiskFiles> for Root {
    fn from(files: crate::DiskFiles) -> Self {
        let name = files.root().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let location = files.root().to_string_lossy().into_owned();
        Self { is_on_disk: true, ..Self::new(&name, files).located_at(&location) }
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, location, .. } = self;
        f.debug_struct("Root").field("name", name).field("location", location).finish()
    }
}
