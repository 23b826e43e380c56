use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use super::objects::Objects;
use super::{GitError, GitHandle, Repository};
use crate::{Content, EntryKind, Files, FolderEntry};

/// The files below a root as one commit has them, read when they are asked for.
///
/// They are the bytes that Git stores, before any filter or change of line endings. A submodule is
/// an empty folder, as in a fresh clone. What a partial clone lacks fails to be read, so a
/// snapshot's coverage names it.
pub struct RevisionFiles<G> {
    objects: Objects<G>,
    tree: String,
    prefix: String,
    /// The folders that have been read, by the name of their object.
    trees: Mutex<HashMap<Arc<str>, Arc<Tree>>>,
}

type Tree = BTreeMap<String, Entry>;

/// The high bits of an entry's mode.
const FOLDER: u32 = 0o04;
const LINK: u32 = 0o12;
const SUBMODULE: u32 = 0o16;

#[derive(Clone)]
struct Entry {
    kind: EntryKind,
    /// A submodule has none in this repository.
    object: Option<Arc<str>>,
    /// A submodule's commit.
    pinned: Option<Arc<str>>,
}

impl<G: GitHandle> Repository<G> {
    /// The root's files at a revision. They can be read after the task has ended.
    ///
    /// # Errors
    /// If a revision is unknown, or Git fails.
    pub fn files(&self, revision: &str) -> Result<RevisionFiles<G>, GitError> {
        Ok(RevisionFiles {
            tree: self.tree(revision)?,
            objects: Objects::new(self.clone()),
            prefix: self.prefix().into(),
            trees: Mutex::default(),
        })
    }
}

impl<G: GitHandle> RevisionFiles<G> {
    /// A file's bytes, following links to anywhere in the commit. It is `None` if they lead to no
    /// file there.
    ///
    /// # Errors
    /// If Git fails, or the file is larger than `limit`.
    pub fn read_through_links(&self, file: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        const MOST_LINKS: usize = 40;
        const LONGEST_TARGET: u64 = 4096;
        let backwards = |path: &str| path.rsplit('/').map(String::from).collect::<Vec<_>>();
        let (mut ahead, mut links) = (backwards(&format!("{}{file}", self.prefix)), 0);
        let mut walked = vec![self.top()];
        while let Some((name, here)) = ahead.pop().zip(walked.last()) {
            match (name.as_str(), self.children(here)?.get(&name)) {
                ("" | ".", _) => {}
                ("..", _) => drop(walked.pop()),
                (_, Some(Entry { kind: EntryKind::Link, object: Some(object), .. })) => {
                    let target = self.objects.read(object, LONGEST_TARGET)?;
                    links += 1;
                    if target.starts_with(b"/") || links > MOST_LINKS {
                        return Ok(None);
                    }
                    ahead.extend(backwards(&String::from_utf8_lossy(&target)));
                }
                (_, Some(entry)) => walked.push(entry.clone()),
                (_, None) => return Ok(None),
            }
        }
        let file = walked.pop().filter(|it| it.kind == EntryKind::File).and_then(|it| it.object);
        file.map(|object| self.objects.read(&object, limit.saturating_add(1))).transpose()
    }

    /// The commit of the submodule at a path, if one is there.
    pub fn submodule_commit(&self, path: &str) -> Option<String> {
        Some(self.entry(path).ok()??.pinned?.to_string())
    }

    fn top(&self) -> Entry {
        // The id can be a commit's.
        let object = Some(format!("{}^{{tree}}", self.tree).into());
        Entry { kind: EntryKind::Folder, object, pinned: None }
    }

    /// What is at a path, or the link that it passes through.
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        let mut entry = self.top();
        for name in self.prefix.split('/').chain(path.split('/')).filter(|it| !it.is_empty()) {
            if entry.kind == EntryKind::Link {
                break;
            }
            let Some(next) = self.children(&entry)?.get(name).cloned() else { return Ok(None) };
            entry = next;
        }
        Ok(Some(entry))
    }

    fn children(&self, entry: &Entry) -> io::Result<Arc<Tree>> {
        let Entry { kind: EntryKind::Folder, object: Some(object), .. } = entry else {
            return Ok(Arc::default());
        };
        let trees = || self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = trees().get(object) {
            return Ok(tree.clone());
        }
        let tree = parse_tree(&self.objects.read(object, u64::MAX)?, self.tree.len() / 2);
        let tree = Arc::new(tree.ok_or_else(|| io::Error::other("Git's list of it is damaged"))?);
        trees().insert(object.clone(), tree.clone());
        Ok(tree)
    }
}

/// Each entry is its mode, a space, its name, a NUL and the bytes of its object's id.
fn parse_tree(mut bytes: &[u8], id_length: usize) -> Option<Tree> {
    let mut tree = Tree::new();
    while !bytes.is_empty() {
        let (head, rest) = bytes.split_at(memchr::memchr(0, bytes)?);
        let (mode, name) = head.split_at(memchr::memchr(b' ', head)?);
        let id;
        (id, bytes) = rest[1..].split_at_checked(id_length)?;
        let file_type = u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()? >> 12;
        let kind = match file_type {
            _ if str::from_utf8(name).is_err() => EntryKind::InvalidName,
            FOLDER | SUBMODULE => EntryKind::Folder,
            LINK => EntryKind::Link,
            _ => EntryKind::File,
        };
        let id = Some(hexadecimal(id).into());
        let (object, pinned) = if file_type == SUBMODULE { (None, id) } else { (id, None) };
        tree.insert(String::from_utf8_lossy(&name[1..]).into(), Entry { kind, object, pinned });
    }
    Some(tree)
}

fn hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

impl<G: GitHandle> Files for RevisionFiles<G> {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let tree = match self.entry(folder)? {
            Some(entry) if entry.kind == EntryKind::Folder => self.children(&entry)?,
            // The root is younger than the commit.
            _ if folder.is_empty() => Arc::default(),
            _ => return Err(io::ErrorKind::NotFound.into()),
        };
        Ok(tree.iter().map(|(name, entry)| FolderEntry::new(name, entry.kind)).collect())
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        if path.is_empty() { Some(EntryKind::Folder) } else { Some(self.entry(path).ok()??.kind) }
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        match self.entry(file)?.ok_or(io::ErrorKind::NotFound)? {
            Entry { kind: EntryKind::File, object: Some(object), .. } => {
                let bytes = self.objects.read(&object, (limit as u64).saturating_add(1))?;
                Ok(Content::new(bytes, None))
            }
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }
}

impl<G> fmt::Debug for RevisionFiles<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RevisionFiles").field(&self.tree).finish()
    }
}
