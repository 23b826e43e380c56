//! The files that change most, with how complex they are.
//!
//! `priority = commits × (1 + ln(1 + additions + deletions)) × (1 + min(complexity, 30) / 30)`,
//! where `complexity` is that of the file's most complex function. It is a heuristic for what to
//! read first, so the raw figures are always given.

mod local;
mod remote;
mod tally;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use aeromd_core::git::{GitError, LoggedChange as FileChange, Repository};
use aeromd_core::{
    Files, Git, Interrupted, Order, ProviderError, Root, Scope, SourceText, SyntaxLimits, Task,
    UnreadFormat, WorkspacePath,
};
use aeromd_graph::{FileCategory, Snapshot};
use aeromd_parse::{Dialect, Function};
use serde::Serialize;
use tally::Tally;

use crate::{ApiError, Checkout, Date, GitHub, Timestamp};

const COMPLEXITY_CAP: u32 = 30;
const FUNCTIONS_SHOWN: usize = 10;
const COMMITS_SHOWN: usize = 5;

/// What to analyse.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The commit to stop at. The default is `HEAD`.
    pub revision: String,
    /// Leave out commits made before this.
    pub since: Option<Timestamp>,
    /// The files to rank.
    pub scope: Scope,
    /// How many to return. The default is 20.
    pub max_results: usize,
    /// How many of the latest commits to read from a checkout. The default is 50,000.
    pub max_commits: usize,
    /// The number of the root.
    pub root: usize,
    /// Rank lock files and generated files too.
    pub with_generated: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            revision: "HEAD".into(),
            since: None,
            scope: Scope::default(),
            max_results: 20,
            max_commits: 50_000,
            root: 0,
            with_generated: false,
        }
    }
}

/// The hotspots at one commit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "HotspotReport"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The full id of that commit.
    pub revision: String,
    /// `git` or `api`.
    pub source: &'static str,
    /// The files, by priority.
    pub files: Vec<Hotspot>,
    /// How many files in scope changed at all.
    pub total_files: usize,
    /// How many commits were read. Merges are not.
    pub total_commits: usize,
    /// Whether all of the history that was asked for, and every file's text, was read.
    pub complete: bool,
    /// What was not.
    pub notes: Vec<String>,
    /// Whether each file has only its latest weeks and commit, and its three most complex functions.
    pub brief: bool,
}

impl Report {
    /// Keeps of each file its totals, its latest four weeks and latest commit, and its three most complex functions.
    #[must_use]
    pub fn brief(mut self) -> Self {
        for file in &mut self.files {
            file.weeks.drain(..file.weeks.len().saturating_sub(4));
            file.supporting_commits.truncate(1);
            file.functions.truncate(3);
        }
        Self { brief: true, ..self }
    }
}

/// One file that exists at the commit, followed through its renames.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hotspot {
    /// Its id.
    pub path: WorkspacePath,
    /// The [module's](self) formula.
    pub priority: f64,
    /// How many commits changed it.
    pub commits: usize,
    /// Lines added.
    pub additions: u64,
    /// Lines removed.
    pub deletions: u64,
    /// The weeks in which it changed, oldest first.
    pub weeks: Vec<Week>,
    /// Its five latest commits.
    pub supporting_commits: Vec<Commit>,
    /// Its ten most complex functions at the commit.
    pub functions: Vec<Function>,
    /// How many functions it has.
    pub total_functions: usize,
    /// Files that change with it, though the graph has no edge between them.
    pub changes_with: Vec<Partner>,
}

/// A file's changes in one week.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Week {
    /// Its Monday, in UTC.
    pub start: Date,
    /// Commits.
    pub commits: usize,
    /// Lines added and removed.
    pub churn: u64,
}

/// A commit in the history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SupportingCommit"))]
#[non_exhaustive]
pub struct Commit {
    /// Its full id.
    pub id: String,
    /// When it was committed.
    pub time: Timestamp,
    /// The first line of its message.
    pub summary: String,
}

/// A file that changed in at least three of another's commits, and in half of its own or more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Partner {
    /// Its id.
    pub path: WorkspacePath,
    /// The commits that they share.
    pub commits: usize,
}

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HotspotError {
    /// The workspace has no such root.
    #[error("there is no root {0}; count them from zero")]
    NoRoot(usize),
    /// Git failed.
    #[error(transparent)]
    Git(#[from] ProviderError),
    /// GitHub failed.
    #[error(transparent)]
    Api(#[from] ApiError),
}

impl HotspotError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Git(error) => error.interrupted(),
            Self::Api(error) => error.interrupted(),
            _ => None,
        }
    }
}

impl From<GitError> for HotspotError {
    fn from(error: GitError) -> Self {
        Self::Git(error.into())
    }
}

/// History as either source gives it. Paths are from the root.
struct History {
    source: &'static str,
    revision: String,
    /// No commit comes before one of its children.
    commits: Vec<(Commit, Vec<FileChange>)>,
    /// The path of each file at the revision, and the name that its source reads it by.
    files: Vec<(String, String)>,
    notes: Vec<String>,
}

/// Reads a root's own history.
///
/// # Errors
/// If there is no such root, or Git cannot read its history.
pub fn from_git(
    snapshot: &Snapshot,
    git: &dyn Git,
    options: &Options,
    task: &Task,
) -> Result<Report, HotspotError> {
    let root: &Root =
        snapshot.roots().nth(options.root).ok_or(HotspotError::NoRoot(options.root))?;
    let repository = Repository::open(git, root, task)?;
    let history = local::history(&repository, options)?;
    let (files, limit) = (repository.files(&history.revision)?, snapshot.budgets().file_bytes);
    rank(snapshot, history, options, task, |path| {
        Some(files.read(path, limit).ok()?.bytes).filter(|bytes| bytes.len() <= limit)
    })
}

/// Reads history from the API, where there is no checkout. Each commit takes a request, so it
/// covers the latest 70 or so.
///
/// # Errors
/// If the API refuses or cannot be reached, or the task is stopped.
pub fn from_api(
    snapshot: &Snapshot,
    github: &GitHub,
    checkout: &Checkout,
    options: &Options,
    task: &Task,
) -> Result<Report, HotspotError> {
    let mut client = github.client(&checkout.repository, 100, task)?;
    let history = remote::history(&mut client, &checkout.prefix, options)?;
    rank(snapshot, history, options, task, |id| remote::object(&mut client, id).ok())
}

fn rank(
    snapshot: &Snapshot,
    mut history: History,
    options: &Options,
    task: &Task,
    mut read: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Result<Report, HotspotError> {
    let mut notes = std::mem::take(&mut history.notes);
    let tally = Tally::new(&history, &WorkspacePath::of_root(options.root, snapshot.roots().len()));
    let is_wanted = |path: &WorkspacePath| {
        options.scope.contains(path)
            && (options.with_generated || FileCategory::of(path) != Some(FileCategory::Generated))
    };
    let mut candidates: Vec<_> = tally.hotspots().filter(|(_, it)| is_wanted(&it.path)).collect();
    let by_priority = |a: &(usize, Hotspot), b: &(usize, Hotspot)| {
        b.1.priority.total_cmp(&a.1.priority).then_with(|| a.1.path.cmp(&b.1.path))
    };
    candidates.order_by(by_priority);
    let mut total_files = candidates.len();

    // Complexity at most doubles a priority, so only the files that could still place are parsed.
    let (mut best, mut candidates, mut unread) =
        (Vec::<(usize, Hotspot)>::new(), candidates.into_iter().peekable(), Vec::new());
    let mut unmeasured = BTreeSet::new();
    loop {
        let bar =
            best.get(options.max_results.saturating_sub(1)).map_or(0.0, |(_, it)| it.priority);
        let batch = std::iter::from_fn(|| candidates.next_if(|(_, it)| 2.0 * it.priority >= bar));
        let mut batch: Vec<_> = batch.take(options.max_results.max(20)).collect();
        if batch.is_empty() {
            break;
        }
        let is_code =
            |it: &Hotspot| Dialect::of(it.path.name()).is_some_and(|it| it != Dialect::Markdown);
        batch.retain_mut(|(file, hotspot)| {
            if !is_code(hotspot) {
                return true;
            }
            let text = read(&history.files[*file].1).and_then(|it| SourceText::decode(&it).ok());
            if !options.with_generated
                && text.as_ref().is_some_and(|it| FileCategory::is_marked_as_generated(it.as_str()))
            {
                total_files -= 1;
                return false;
            }
            if text.and_then(|it| hotspot.measure(&it, snapshot, task)).is_none() {
                unread.push(hotspot.path.to_string());
            }
            true
        });
        unmeasured.extend(batch.iter().filter_map(|(_, it)| unread_code(&it.path)));
        task.check().map_err(ProviderError::from)?;
        best.append(&mut batch);
        best.order_by(by_priority);
        best.truncate(options.max_results);
    }
    if let Some(first) = unread.first() {
        notes.push(format!("complexity is missing for {} files that are too large or could not be read, such as `{first}`", unread.len()));
    }
    if !unmeasured.is_empty() {
        notes.push(format!(
            "`.{}` files are not read, so they rank without complexity, and their `changesWith` may hold files that they refer to",
            Vec::from_iter(unmeasured).join("`, `.")
        ));
    }

    let files =
        best.into_iter().map(|(file, hotspot)| tally.describe(file, hotspot, snapshot)).collect();
    Ok(Report {
        source: history.source,
        files,
        total_files,
        total_commits: history.commits.len(),
        complete: notes.is_empty(),
        notes,
        brief: false,
        revision: history.revision,
    })
}

/// The extension of a file that can have functions, in a language that is not read.
fn unread_code(path: &WorkspacePath) -> Option<&'static str> {
    let format = UnreadFormat::of(path.name()).filter(|_| Dialect::of(path.name()).is_none())?;
    let is_style = matches!(format.extension, "css" | "scss" | "sass" | "less" | "styl");
    let is_page = format.could_refer_to("page.md");
    (!is_style && !is_page).then_some(format.extension)
}

impl Hotspot {
    fn measure(&mut self, text: &SourceText, snapshot: &Snapshot, task: &Task) -> Option<()> {
        // The files that change most are often the largest, so any file that is read is parsed.
        let mut limits = SyntaxLimits::default();
        (limits.bytes, limits.nodes) = (snapshot.budgets().file_bytes, usize::MAX);
        self.functions =
            aeromd_parse::functions(text.as_str(), Dialect::of(self.path.name())?, limits, task)
                .ok()?;
        self.total_functions = self.functions.len();
        self.functions.order_by_key(|it| Reverse(it.complexity));
        self.functions.truncate(FUNCTIONS_SHOWN);
        let worst = self.functions.first().map_or(0, |it| it.complexity.min(COMPLEXITY_CAP));
        self.priority *= 1.0 + f64::from(worst) / f64::from(COMPLEXITY_CAP);
        Some(())
    }
}
