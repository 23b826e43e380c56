//! The keys under which the index files things, and by which resolution remembers what it asked.

use aeromd_core::Language;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::FileId;
use super::spelling::fold;

/// A hash of one question about the workspace. When the answer may have changed, the key fires
/// and everything that asked is resolved again.
///
/// Keys of names are blind to spelling and to source extensions, so one look-up finds `Notes.md`,
/// `notes.py` and the folder `notes`. Callers sift what they get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(u64);

#[derive(Clone, Copy)]
enum Question {
    Stem = 1,
    Ending,
    Children,
    Packages,
    Content,
    Backlinks,
    Derived,
}

impl Key {
    /// Where did discovery fail?
    pub(crate) const DISCOVERY_GAPS: Self = Self(1);
    /// Which files could not be wholly analysed?
    pub(crate) const ANALYSIS_GAPS: Self = Self(2);
    pub(crate) const MIN: Self = Self(0);
    pub(crate) const MAX: Self = Self(u64::MAX);

    /// What is at this path, with or without a source extension?
    pub(crate) fn stem(path: &str) -> Self {
        Self::of_folded(Question::Stem, path)
    }

    /// Which paths end in these segments? Only the last two count.
    pub(crate) fn ending(segments: &str) -> Self {
        Self::of_folded(Question::Ending, last_segments(segments, 2))
    }

    /// What is directly in this folder?
    pub(crate) fn children(folder: &str) -> Self {
        Self::of(Question::Children, folder.as_bytes())
    }

    /// Which `__init__` files make packages directly in this folder?
    pub(crate) fn packages_in(folder: &str) -> Self {
        Self::of(Question::Packages, folder.as_bytes())
    }

    /// What is inside this file, or this left-out folder?
    pub(crate) fn content(path: &str) -> Self {
        Self::of(Question::Content, path.as_bytes())
    }

    /// Which files refer to this one?
    pub(crate) fn backlinks(target: FileId) -> Self {
        Self::of(Question::Backlinks, &target.0.to_le_bytes())
    }

    /// What is the value of type `T` that resolution derives for `subject`?
    pub(crate) fn derived<T>(subject: &str) -> Self {
        let kind = Self::of(Question::Derived, std::any::type_name::<T>().as_bytes());
        Self(xxh3_64_with_seed(subject.as_bytes(), kind.0))
    }

    /// Half of the key, where a rare false match costs only a needless re-resolution.
    pub(crate) fn short(self) -> u32 {
        self.0 as u32
    }

    pub(super) fn shard(self, shards: usize) -> usize {
        (self.0 >> 32) as usize % shards
    }

    fn of(question: Question, subject: &[u8]) -> Self {
        Self(xxh3_64_with_seed(subject, question as u64))
    }

    fn of_folded(question: Question, name: &str) -> Self {
        Self::of(question, fold(name).as_bytes())
    }
}

/// The last `count` segments of a path, or all of it.
pub(crate) fn last_segments(path: &str, count: usize) -> &str {
    let slashes = path.bytes().enumerate().rev().filter(|&(_, byte)| byte == b'/');
    slashes.map(|(at, _)| &path[at + 1..]).nth(count.saturating_sub(1)).unwrap_or(path)
}

/// A path without the extension that a link or a Python import may leave off.
pub(crate) fn stem(path: &str) -> &str {
    // Names are short, so one plain loop beats two searches.
    let dot = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/'));
    let Some(dot) = dot.filter(|&at| path.as_bytes()[at] == b'.') else { return path };
    let (base, extension) = (&path[..dot], &path[dot + 1..]);
    let is = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(extension));
    if is(&["so", "pyd"]) {
        // As in `_speedups.cpython-313-x86_64-linux-gnu.so`.
        let name = last_segments(base, 1);
        &base[..base.len() - name.len() + name.find('.').unwrap_or(name.len())]
    } else if is(&["py", "pyi", "pyx", "md", "markdown"]) {
        base
    } else {
        path
    }
}

pub(crate) fn is_markdown(path: &str) -> bool {
    Language::of(path) == Some(Language::Markdown)
}
