use std::fmt;

use serde::Serialize;

use crate::{Order, WorkspacePath};

/// An answer with the coverage it was drawn from. An empty answer proves absence only when
/// [`Coverage::is_complete`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Found<T> {
    /// What was found.
    pub items: Vec<T>,
    /// What was looked at.
    #[serde(flatten)]
    pub coverage: Coverage,
}

impl<T> Found<T> {
    /// Pairs items with their coverage.
    pub fn new(items: Vec<T>, coverage: Coverage) -> Self {
        Self { items, coverage }
    }
}

/// What an answer covered: which files were found, and which of them could be understood.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How completely the files were listed.
    pub discovery: Discovery,
    /// How completely the listed files were read.
    pub analysis: Analysis,
}

impl Coverage {
    /// Pairs the two halves of coverage.
    pub fn new(discovery: Discovery, analysis: Analysis) -> Self {
        Self { discovery, analysis }
    }

    /// Whether nothing that bears on the answer was skipped. An answer about the whole workspace
    /// can be complete and still name [`unread`](Analysis::unread) formats.
    pub fn is_complete(&self) -> bool {
        self.discovery.complete && self.analysis.complete
    }

    /// Everything that was skipped, discovery first.
    pub fn skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.discovery.skipped.iter().chain(&self.analysis.skipped)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut skipped = self.skipped();
        match (skipped.next(), skipped.count()) {
            (None, _) => f.write_str("coverage is complete"),
            (Some(only), 0) => write!(f, "coverage is incomplete: {only}"),
            (Some(first), more) => write!(f, "coverage is incomplete: {first} (and {more} more)"),
        }?;
        for (place, unread) in self.analysis.unread.iter().enumerate() {
            write!(f, "{}{unread}", if place == 0 { "; not read: " } else { ", " })?;
        }
        Ok(())
    }
}

/// How completely the files were listed. What the rules leave out on purpose is no gap.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Discovery {
    /// Whether `skipped` is empty.
    pub complete: bool,
    /// How many files were found.
    pub files: usize,
    /// Where listing failed or a budget ran out, by path.
    pub skipped: Vec<Skipped>,
}

impl Discovery {
    /// Describes a listing that found `files` and missed `skipped`.
    pub fn new(files: usize, skipped: Vec<Skipped>) -> Self {
        Self { complete: skipped.is_empty(), files, skipped: sorted(skipped) }
    }
}

/// How completely the listed files were read and understood.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Analysis {
    /// Whether `skipped` is empty.
    pub complete: bool,
    /// How many files were read as text.
    pub analyzed_files: usize,
    /// Files that could not be read, or only in part, by path.
    pub skipped: Vec<Skipped>,
    /// Files of a known binary format, which a text scan passes over on purpose, by path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclusions: Vec<WorkspacePath>,
    /// The source and document formats that were found and whose references are not read, most
    /// files first. Where one bears on the answer, it is in `skipped` too.
    pub unread: Vec<Unread>,
}

/// The files of one format whose references are not read. It displays as `708 .rb`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Unread {
    /// The extension, in lower case and without its dot.
    pub extension: &'static str,
    /// How many files have it.
    pub files: usize,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} .{}", self.files, self.extension)
    }
}

impl Analysis {
    /// Describes a pass that read `analyzed_files` and had trouble with `skipped`.
    pub fn new(analyzed_files: usize, skipped: Vec<Skipped>) -> Self {
        let skipped = sorted(skipped);
        let (exclusions, unread) = Default::default();
        Self { complete: skipped.is_empty(), analyzed_files, skipped, exclusions, unread }
    }

    /// Adds more gaps.
    #[must_use]
    pub fn skipping(mut self, more: impl IntoIterator<Item = Skipped>) -> Self {
        self.skipped.extend(more);
        Self { complete: self.skipped.is_empty(), skipped: sorted(self.skipped), ..self }
    }

    /// Sets the unread formats, each given as its extension and its number of files.
    #[must_use]
    pub fn not_reading(self, formats: impl IntoIterator<Item = (&'static str, usize)>) -> Self {
        let mut unread: Vec<_> =
            formats.into_iter().map(|(extension, files)| Unread { extension, files }).collect();
        unread.order_by_key(|it| (std::cmp::Reverse(it.files), it.extension));
        Self { unread, ..self }
    }

    /// Takes from the unread formats those that a search for paths reads.
    #[must_use]
    pub fn reading_paths(mut self) -> Self {
        let has_only_paths = |extension| {
            crate::UnreadFormat::of(&format!(".{extension}")).is_some_and(|it| it.has_only_paths())
        };
        self.unread.retain(|it| !has_only_paths(it.extension));
        self
    }

    /// Sets the binary files that were passed over.
    #[must_use]
    pub fn excluding(self, exclusions: Vec<WorkspacePath>) -> Self {
        Self { exclusions, ..self }
    }
}

fn sorted(mut skipped: Vec<Skipped>) -> Vec<Skipped> {
    skipped.sort();
    skipped.dedup();
    skipped
}

/// One gap in coverage.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Skipped {
    /// The file or folder.
    pub path: WorkspacePath,
    /// The kind of cause.
    pub reason: SkipReason,
    /// The cause and its remedy, for people.
    pub message: String,
}

impl Skipped {
    /// Records that `path` was skipped.
    pub fn new(path: WorkspacePath, reason: SkipReason, message: impl fmt::Display) -> Self {
        Self { path, reason, message: message.to_string() }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.as_str().is_empty() { "." } else { self.path.as_str() };
        write!(f, "{path}: {}", self.message)
    }
}

/// Why a file or folder was skipped, wholly or in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SkipReason {
    /// [`Budgets::files`](crate::Budgets::files) ran out here.
    FileBudget,
    /// [`Budgets::folders`](crate::Budgets::folders) ran out here.
    FolderBudget,
    /// [`Budgets::entries`](crate::Budgets::entries) ran out here.
    EntryBudget,
    /// A scan reached its limit of bytes or files here.
    ScanBudget,
    /// The file system refused, or the file is a pipe or a device.
    Unreadable,
    /// The name is not Unicode.
    InvalidName,
    /// The file is larger than the limit.
    TooLarge,
    /// The file is not text.
    Binary,
    /// Some bytes could not be decoded. The rest of the file was used.
    Encoding,
    /// The file is half-typed. What could be recognised was used.
    Syntax,
    /// The frontmatter is invalid or past its limits. The file's links were used.
    Frontmatter,
    /// A configuration file or manifest that resolution needs could not be used.
    Config,
    /// The file changed after the snapshot was taken.
    Stale,
    /// The file is in a format whose references are not read, or such a file could refer to it.
    Unread,
    /// Only a part of the project is here: the root lies below its top, or the checkout is sparse.
    PartOfProject,
    /// A rule of the host's own failed on the file.
    Rule,
}

impl SkipReason {
    /// Whether a discovery budget ran out.
    pub fn is_budget(self) -> bool {
        matches!(self, Self::FileBudget | Self::FolderBudget | Self::EntryBudget)
    }
}
