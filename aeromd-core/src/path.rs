use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// The id of a file or folder: `src/app.py` in a workspace with one root, `0:src/app.py` in one
/// with several.
///
/// It is checked once, when it is made: it has no empty, `.` or `..` segment, so it cannot name
/// anything outside its root. Clones are cheap, and paths compare as their text does.
#[derive(Clone)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct WorkspacePath {
    text: Arc<str>,
    root: u32,
    /// Length of the `0:` prefix. The text alone cannot tell: `10:30.md` is a legal name.
    prefix: u8,
    /// The length of the name, unless that is `u16::MAX` or more.
    name: u16,
}

/// Why a text is not a [`WorkspacePath`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The path lies in no root, or climbs above its root.
    #[error("`{0}` is outside the workspace; give a path below a root, such as `src/app.py`")]
    Outside(String),
    /// The workspace has several roots and the path does not name one of them.
    #[error("`{path}` names no root; start it with a number from `0:` to `{last}:`")]
    #[non_exhaustive]
    NoRoot {
        /// The path as given.
        path: String,
        /// The number of the last root.
        last: usize,
    },
    /// A file cannot be at the path, because of another file.
    #[error(
        "`{0}` is a folder, is given twice or lies inside a file; give each file a path of its own"
    )]
    Taken(String),
    /// The workspace has no root at all.
    #[error("the workspace has no root; add one first")]
    Rootless,
}

impl WorkspacePath {
    /// The folder of root number `index`, in a workspace of `root_count` roots.
    pub fn of_root(index: usize, root_count: usize) -> Self {
        let text = if root_count > 1 { format!("{index}:") } else { String::new() };
        Self { prefix: text.len() as u8, root: index as u32, text: text.into(), name: 0 }
    }

    /// Reads an id in a workspace of `root_count` roots. `.` and `..` segments are folded.
    ///
    /// # Errors
    /// If the id leaves its root, or does not name one of the roots.
    pub fn parse(text: &str, root_count: usize) -> Result<Self, PathError> {
        let (index, relative) = match root_count {
            0 => return Err(PathError::Rootless),
            1 => (0, text),
            _ => text
                .split_once(':')
                .and_then(|(number, rest)| Some((number.parse().ok()?, rest)))
                .filter(|&(index, _)| index < root_count)
                .ok_or_else(|| PathError::NoRoot { path: text.into(), last: root_count - 1 })?,
        };
        Self::of_root(index, root_count)
            .join(relative)
            .filter(|_| !relative.starts_with('/'))
            .ok_or_else(|| PathError::Outside(text.into()))
    }

    /// The whole id.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The number of the root that holds this path.
    pub fn root_index(&self) -> usize {
        self.root as usize
    }

    /// The path below its root, without the root's number.
    #[inline]
    pub fn relative(&self) -> &str {
        &self.text[usize::from(self.prefix)..]
    }

    /// Whether this is a root folder.
    #[inline]
    pub fn is_root(&self) -> bool {
        self.relative().is_empty()
    }

    /// The last segment, which is empty for a root.
    #[inline]
    pub fn name(&self) -> &str {
        self.split().1
    }

    /// The id of the containing folder, and the name, without allocating.
    #[inline]
    pub fn split(&self) -> (&str, &str) {
        let name = match self.name {
            u16::MAX => name_length(&self.text, self.prefix),
            known => known.into(),
        };
        let (before, name) = self.text.split_at(self.text.len() - name);
        (before.strip_suffix('/').unwrap_or(before), name)
    }

    /// The containing folder, unless this is a root.
    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| self.with_text(self.split().0))
    }

    /// This path, then each folder above it, up to its root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// The ids of the root, of each folder on the way down, and of this path.
    pub fn descent(&self) -> impl Iterator<Item = &str> {
        let slashes = self.text.match_indices('/').map(|(at, _)| at);
        let own = (!self.is_root()).then_some(self.text.len());
        std::iter::once(self.prefix.into()).chain(slashes).chain(own).map(|end| &self.text[..end])
    }

    /// The root folder that holds this path.
    pub fn root(&self) -> Self {
        self.with_text(&self.text[..usize::from(self.prefix)])
    }

    /// Whether it is in `.git`, also on file systems that ignore letter case or a final dot.
    pub fn is_in_git(&self) -> bool {
        let mut segments = self.relative().split(['/', '\\']);
        segments.any(|it| it.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git"))
    }

    /// Follows a relative path from this folder. It is `None` if that climbs above the root.
    pub fn join(&self, relative: &str) -> Option<Self> {
        let prefix = usize::from(self.prefix);
        let mut text = String::with_capacity(self.text.len() + relative.len() + 1);
        text.push_str(&self.text);
        for segment in relative.split(['/']) {
            match segment {
                "" | "." => {}
                ".." if text.len() == prefix => return None,
                ".." => text.truncate(text.rfind('/').unwrap_or(prefix)),
                name => {
                    if text.len() > prefix {
                        text.push('/');
                    }
                    text.push_str(name);
                }
            }
        }
        Some(self.with_text(&text))
    }

    /// The rest of this path, if it is `folder` or lies below it.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let rest = self.text.strip_prefix(&*folder.text)?;
        if folder.is_root() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// Where this path is after `from`, which may be a folder above it, has moved to `to`.
    #[must_use]
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        self.below(from).and_then(|rest| to.join(rest)).unwrap_or_else(|| self.clone())
    }

    /// The relative path that leads from `folder` to this path, if they share a root.
    pub fn relative_to(&self, folder: &Self) -> Option<String> {
        folder
            .ancestors()
            .enumerate()
            .find_map(|(steps_up, ancestor)| Some("../".repeat(steps_up) + self.below(&ancestor)?))
    }

    fn with_text(&self, text: &str) -> Self {
        let name = u16::try_from(name_length(text, self.prefix)).unwrap_or(u16::MAX);
        Self { text: text.into(), root: self.root, prefix: self.prefix, name }
    }
}

/// Names are short, so a plain loop beats a search.
fn name_length(text: &str, prefix: u8) -> usize {
    text.bytes().rev().position(|byte| byte == b'/').unwrap_or(text.len() - usize::from(prefix))
}

impl PartialEq for WorkspacePath {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for WorkspacePath {}

impl PartialEq<str> for WorkspacePath {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for WorkspacePath {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialOrd for WorkspacePath {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for WorkspacePath {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.text.cmp(&other.text)
    }
}

impl Hash for WorkspacePath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl AsRef<str> for WorkspacePath {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for WorkspacePath {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for WorkspacePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl Serialize for WorkspacePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_folded_and_cannot_leave_the_root() {
        assert_eq!(WorkspacePath::parse("./a//b/../c.md", 1).unwrap(), "a/c.md");
        for outside in ["../a", "a/../../b", "/etc/passwd"] {
            assert_eq!(WorkspacePath::parse(outside, 1), Err(PathError::Outside(outside.into())));
        }
        assert!(WorkspacePath::parse("1:a/../..", 2).is_err());
    }

    #[test]
    fn a_number_is_a_root_only_among_several() {
        assert_eq!(WorkspacePath::parse("1:30.md", 1).unwrap().name(), "1:30.md");
        let path = WorkspacePath::parse("1:30.md", 2).unwrap();
        assert_eq!((path.root_index(), path.name()), (1, "30.md"));
        assert_eq!(path.parent().unwrap(), "1:");
        assert!(matches!(WorkspacePath::parse("2:a", 2), Err(PathError::NoRoot { last: 1, .. })));
    }

    #[test]
    fn relative_paths_count_whole_segments() {
        let path = |text| WorkspacePath::parse(text, 1).unwrap();
        assert_eq!(path("ab/c").below(&path("a")), None);
        assert_eq!(path("ab/c").relative_to(&path("a/x")).unwrap(), "../../ab/c");
    }
}
