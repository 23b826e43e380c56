//! Which files differ between two revisions.

use crate::Order;

use super::{GitError, GitHandle, Repository};

/// Each choice about a comparison that a user's settings could change. To look inside a submodule
/// would be to run Git under that submodule's settings.
pub(super) const COMPARISON: [&str; 6] = [
    "-z",
    "--relative",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--ignore-submodules=dirty",
];

/// Renames that can be found without reading a file.
pub(super) const EXACT_RENAMES: &str = "--find-renames=100%";

/// A file that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedPath {
    /// Its path, or for a deleted file the path that it had.
    pub path: String,
    /// What became of it.
    pub kind: ChangeKind,
    /// Its path at the base, if it was renamed.
    pub previous_path: Option<String>,
}

/// What became of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// The base does not have it.
    Added,
    /// It has other bytes, another mode or another name.
    Modified,
    /// Only the base has it.
    Deleted,
}

impl<G: GitHandle> Repository<G> {
    /// What differs from `base` in `head`, by path. Without a head, that is the working tree with
    /// its untracked files.
    ///
    /// No filter runs, so a file that has one counts as modified once it has been touched. Where a
    /// partial clone lacks the old text, a file that was renamed and edited is deleted and added.
    ///
    /// # Errors
    /// If a revision is unknown, or Git fails.
    pub fn changes(&self, base: &str, head: Option<&str>) -> Result<Vec<ChangedPath>, GitError> {
        let (base, head) = (self.tree(base)?, head.map(|it| self.tree(it)).transpose()?);
        let diff = |reads_touched_files, renames| {
            let setting = format!("diff.autoRefreshIndex={reads_touched_files}");
            let mut command = vec!["-c", &setting, "diff", "--name-status", renames];
            command.extend(COMPARISON.into_iter().chain([&*base]).chain(head.as_deref()));
            command.push("--");
            self.text(&command)
        };
        let listed = match diff(true, "--find-renames") {
            Err(error) if error.may_be_for_a_text() => diff(false, EXACT_RENAMES),
            other => other,
        }?;
        let mut fields = listed.split('\0');
        let mut changes: Vec<_> =
            std::iter::from_fn(|| ChangedPath::parse(fields.next()?, &mut fields)).collect();
        if head.is_none() {
            let untracked = self.text(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            changes.extend(untracked.split_terminator('\0').map(|path| ChangedPath {
                path: path.into(),
                kind: ChangeKind::Added,
                previous_path: None,
            }));
        }
        changes.order_by(|a, b| a.path.cmp(&b.path));
        // A file that was taken out of the index and left on the disk is listed both ways.
        changes.dedup_by(|later, first| {
            let is_same = later.path == first.path;
            if is_same {
                first.kind = ChangeKind::Modified;
            }
            is_same
        });
        Ok(changes)
    }
}

impl ChangedPath {
    /// Reads one entry of `--name-status`.
    pub(super) fn parse<'a>(
        status: &str,
        paths: &mut impl Iterator<Item = &'a str>,
    ) -> Option<Self> {
        let (kind, previous_path) = match status.chars().next()? {
            'A' => (ChangeKind::Added, None),
            'D' => (ChangeKind::Deleted, None),
            'R' => (ChangeKind::Modified, Some(paths.next()?.into())),
            _ => (ChangeKind::Modified, None),
        };
        Some(Self { path: paths.next()?.into(), kind, previous_path })
    }
}
