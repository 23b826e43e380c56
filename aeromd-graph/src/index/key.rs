//! The questions under which the index files things, and by which resolution remembers what it asked.

use std::hash::Hasher;
use std::sync::LazyLock;

use aeromd_core::{Language, WorkspacePath};
use rustc_hash::FxHasher;
use xxhash_rust::xxh3::xxh3_64;

use super::spelling::fold;
use super::{FileId, Record};

/// One question about the workspace. When its answer may have changed, its [`Key`] fires and
/// everything that asked is resolved again.
///
/// Questions about names are blind to spelling and to implied extensions, so one look-up finds
/// `Notes.md`, `notes.py` and the folder `notes`.
#[derive(Clone, Copy)]
pub(crate) enum Question<'a> {
    /// What is at this path?
    Stem(&'a str),
    /// Which paths end in these segments? Only the last two count.
    Ending(&'a str),
    /// What is directly in this folder?
    Children(&'a str),
    /// Which files make packages directly in this folder?
    PackagesIn(&'a str),
    /// Which files in this folder configure a tool, by their names?
    ConfigsIn(&'a str),
    /// What is the [interface](crate::resolve::Resolver::interface) of this file? Nothing is filed under it.
    Interface(&'a str),
    /// What is inside this file, or this left-out folder? Nothing is filed under it.
    Content(&'a str),
    /// What is the value of this type that resolution derives for this subject? Nothing is filed under it.
    Derived(&'static str, &'a str),
    /// Which files refer to this one?
    Backlinks(FileId),
    /// Where did discovery fail?
    DiscoveryGaps,
    /// Which files could not be wholly analysed?
    AnalysisGaps,
}

/// The hash of a [`Question`]. Any two can collide, which may cost time and must change no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(u64);

impl Question<'_> {
    /// Only the bits in `mask` count.
    pub(super) fn key(self, mask: u64) -> Key {
        let text = |subject: &str| xxh3_64(subject.as_bytes());
        let (kind, subject) = match self {
            Self::Stem(path) => (1, blind_hash(path)),
            Self::Ending(segments) => (2, blind_hash(last_segments(segments, 2))),
            Self::Children(folder) => (3, text(folder)),
            Self::PackagesIn(folder) => (4, text(folder)),
            Self::Content(path) => (5, text(path)),
            Self::Derived(kind, subject) => (6, text(kind).rotate_left(1) ^ text(subject)),
            Self::Backlinks(target) => (7, xxh3_64(&target.0.to_le_bytes())),
            Self::DiscoveryGaps => (8, 0),
            Self::AnalysisGaps => (9, 0),
            Self::ConfigsIn(folder) => (10, text(folder)),
            Self::Interface(path) => (11, text(path)),
        };
        Key(subject.wrapping_add(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(kind)) & mask)
    }

    /// Whether a record that is filed under this question's key really answers it.
    pub(crate) fn is_answered_by(self, record: &Record) -> bool {
        let path = record.path();
        let is_same = |a: &str, b: &str| a == b || fold(a) == fold(b);
        match self {
            Self::Stem(wanted) => is_same(stem(path.as_str()), wanted),
            Self::Ending(wanted) => {
                let wanted = last_segments(wanted, 2);
                endings(record).into_iter().flatten().any(|it| is_same(it, wanted))
            }
            Self::Children(folder) => !path.is_root() && path.split().0 == folder,
            Self::PackagesIn(folder) => package_holder(path).is_some_and(|it| it == folder),
            Self::ConfigsIn(folder) => is_config(record) && path.split().0 == folder,
            Self::Content(_) | Self::Interface(_) | Self::Derived(..) => false,
            Self::Backlinks(target) => {
                record.links().any(|(_, link)| link.outcome.target() == Some(target))
            }
            Self::DiscoveryGaps => record.entry.gap.is_some(),
            Self::AnalysisGaps => record.node.as_ref().is_some_and(|node| node.has_gaps()),
        }
    }
}

/// A hash that all spellings of a name share. It copies no ASCII name to fold it.
fn blind_hash(name: &str) -> u64 {
    /// The bit that tells the cases of a letter apart, in each byte.
    const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);
    let name = if name.is_ascii() { name.into() } else { fold(name) };
    let (words, rest) = name.as_bytes().as_chunks();
    let last = match name.as_bytes().last_chunk() {
        Some(&last) => u64::from_le_bytes(last),
        None => rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let mut hasher = FxHasher::with_seed(name.len());
    for word in words.iter().copied().map(u64::from_le_bytes).chain([last]) {
        hasher.write_u64((word | LOWER_CASE) ^ hasher.finish());
    }
    xxh3_64(&hasher.finish().to_le_bytes())
}

impl Key {
    pub(crate) const MIN: Self = Self(0);
    pub(crate) const MAX: Self = Self(u64::MAX);

    /// Half of the key, where a false match costs only a needless re-resolution.
    pub(crate) fn short(self) -> u32 {
        self.0 as u32
    }

    pub(super) fn shard(self, shards: usize) -> usize {
        (self.0 >> 32) as usize % shards
    }
}

/// The keys that a record is filed under, apart from those of its node.
pub(super) fn keys(record: &Record, mask: u64) -> [Option<Key>; 7] {
    let path = record.path();
    let holder: Option<WorkspacePath> = package_holder(path);
    let [name, with_folder] = endings(record);
    let questions = [
        Some(Question::Stem(stem(path.as_str()))),
        (!path.is_root()).then(|| Question::Children(path.split().0)),
        name.map(Question::Ending),
        with_folder.map(Question::Ending),
        holder.as_ref().map(|holder| Question::PackagesIn(holder.as_str())),
        is_config(record).then(|| Question::ConfigsIn(path.split().0)),
        record.entry.gap.is_some().then_some(Question::DiscoveryGaps),
    ];
    questions.map(|question| question.map(|it| it.key(mask)))
}

/// As in `vite.config.ts`.
fn is_config(record: &Record) -> bool {
    record.path().name().split('.').nth(1) == Some("config") && record.is_file()
}

/// A record's name, and a file's name after its folder's.
fn endings(record: &Record) -> [Option<&str>; 2] {
    let path = record.path();
    let is_nested = path.relative().len() > path.name().len();
    [
        (!path.is_root() && !record.is_left_out()).then(|| stem(path.name())),
        (record.is_file() && is_nested).then(|| last_segments(stem(path.relative()), 2)),
    ]
}

/// The last `count` segments of a path, or all of it.
pub(crate) fn last_segments(path: &str, count: usize) -> &str {
    let slashes = path.bytes().enumerate().rev().filter(|&(_, byte)| byte == b'/');
    slashes.map(|(at, _)| &path[at + 1..]).nth(count.saturating_sub(1)).unwrap_or(path)
}

/// A path without the extension that a link or an import may leave off.
pub(crate) fn stem(path: &str) -> &str {
    /// Each such extension, and whether tags come before it.
    static IMPLIED: LazyLock<Vec<(&str, bool)>> = LazyLock::new(|| {
        let rows = Language::ALL.iter().map(|language| language.info());
        let plain = rows.clone().flat_map(|row| row.implied_extensions).map(|&it| (it, false));
        plain.chain(rows.flat_map(|row| row.tagged_extensions).map(|&it| (it, true))).collect()
    });
    // Names are short, so one plain loop beats two searches.
    let dot = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/'));
    let Some(dot) = dot.filter(|&at| path.as_bytes()[at] == b'.') else { return path };
    let (base, extension) = (&path[..dot], &path[dot + 1..]);
    match IMPLIED.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)) {
        Some((_, true)) => {
            let name = last_segments(base, 1);
            &base[..base.len() - name.len() + name.find('.').unwrap_or(name.len())]
        }
        Some((_, false)) => base,
        None => path,
    }
}

/// The folder that holds the Python package which a file makes, if it makes one.
fn package_holder(file: &WorkspacePath) -> Option<WorkspacePath> {
    let name = file.name();
    (name.starts_with("__init__.") && stem(name) == "__init__").then(|| file.ancestors().nth(2))?
}
