//! The sections of pages whose code has changed since they did.

mod removed;
mod sections;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aeromd_core::git::{Ancestry, GitError, Repository, Stamped};
use aeromd_core::{Found, Git, LineRange, Order, Scope, SkipReason, Skipped, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;
use sections::{Dependency, Section};
use serde::Serialize;

use crate::ChangeError;

const COMMITS_SHOWN: usize = 3;

/// A section that may be out of date.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StaleSection {
    /// Its page.
    pub path: WorkspacePath,
    /// Its heading. What stands before the first has none.
    pub heading: Option<String>,
    /// Its lines, up to the next heading.
    #[serde(flatten)]
    pub lines: LineRange,
    /// The commit that last changed it, unless it has changed since the last one.
    pub written: Option<Commit>,
    /// What has changed, gravest first.
    pub causes: Vec<Cause>,
}

/// Something that a section is about, and that has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "StaleCause"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Cause {
    /// How it has changed.
    pub kind: CauseKind,
    /// A symbol's id, a file's path, or the name that was removed.
    pub target: String,
    /// The section's line that names it, counted from one.
    pub line: u32,
    /// The latest three commits that changed it. What is not committed has none.
    pub commits: Vec<Commit>,
    /// How much it counts in the ranking, from zero to four.
    pub weight: f64,
}

/// How what a section is about has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "StaleKind"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CauseKind {
    /// No code has this name any more.
    Removed,
    /// The signature of a symbol that it mentions.
    Signature,
    /// The rest of such a symbol.
    Body,
    /// Code that it includes.
    Included,
    /// Code that it links to, or cites.
    Linked,
}

/// A commit in the history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "StaleCommit"))]
#[non_exhaustive]
pub struct Commit {
    /// Its full id.
    pub id: String,
    /// When it was committed, in seconds since the Unix epoch.
    pub time: i64,
    /// The first line of its message.
    pub summary: String,
}

impl Commit {
    fn of(Stamped { id, time, summary }: &Stamped) -> Option<Self> {
        (!id.is_empty()).then(|| Self { id: id.clone(), time: *time, summary: summary.clone() })
    }
}

impl StaleSection {
    /// A part of a stored document, whose cited lines of each `target` no longer say what they did.
    pub fn citing(path: WorkspacePath, heading: String, targets: Vec<String>) -> Self {
        let cause = |target| Cause {
            kind: CauseKind::Linked,
            target,
            line: 1,
            commits: Vec::new(),
            weight: 1.0,
        };
        let (causes, lines) =
            (targets.into_iter().map(cause).collect(), LineRange { start_line: 1, end_line: 1 });
        Self { path, heading: Some(heading), lines, written: None, causes }
    }

    /// The gravest cause counts in full, and each further one half as much as the one before.
    fn weight(&self) -> f64 {
        self.causes.iter().rev().fold(0.0, |rest, cause| cause.weight + rest / 2.0)
    }
}

/// The sections in a scope that mention, include or link to code which changed after they last did,
/// or that mention a name which was removed. Those that are likeliest to be wrong come first.
///
/// Changelogs and dated posts are left out. A change that only deletes lines is not seen.
///
/// # Errors
/// If a file or the history cannot be read, or the task is stopped.
pub fn stale(
    graph: &SymbolGraph,
    git: &dyn Git,
    scope: &Scope,
    task: &Task,
) -> Result<Found<StaleSection>, ChangeError> {
    let snapshot = graph.snapshot();
    let open = |root| {
        let checkout = Repository::open(git, root, task)?;
        checkout.commit("HEAD").map(|_| checkout)
    };
    let checkouts = snapshot.roots().map(open).collect::<Result<Vec<_>, GitError>>()?;
    let (mut sections, mut coverage) = sections::read(graph, scope, task)?;
    let (removals, mut gaps) = removed::find(graph, &checkouts, &sections, task)?;
    sections.retain(|section| {
        !section.dependencies.is_empty()
            || section.unknown.iter().any(|it| removals.contains_key(&it.0))
    });

    let paths =
        sections.iter().flat_map(|it| it.dependencies.iter().map(|it| &it.file).chain([&it.page]));
    let blames = Blames::read(snapshot, &checkouts, paths.collect(), &mut gaps, task)?;
    let ancestries = checkouts.iter().map(|it| it.ancestry()).collect::<Result<Vec<_>, _>>()?;
    let judge = |it: &Section| blames.judge(it, &ancestries[it.page.root_index()], &removals);
    let mut found: Vec<_> = sections.iter().filter_map(judge).collect();
    found.order_by(|a, b| b.weight().total_cmp(&a.weight()));

    for (checkout, top) in checkouts.iter().zip(snapshot.sources().root_paths()) {
        let message =
            "the clone is shallow, so older changes are not seen; run `git fetch --unshallow`";
        gaps.extend(
            checkout.is_shallow().then(|| Skipped::new(top, SkipReason::Unreadable, message)),
        );
    }
    coverage.analysis = coverage.analysis.skipping(gaps);
    Ok(Found::new(found, coverage))
}

type Checkout<'a> = Repository<&'a dyn Git>;

/// The commit of each line of some files.
struct Blames(BTreeMap<WorkspacePath, Vec<Arc<Stamped>>>);

impl Blames {
    fn read(
        snapshot: &Snapshot,
        checkouts: &[Checkout<'_>],
        paths: BTreeSet<&WorkspacePath>,
        gaps: &mut Vec<Skipped>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let (paths, mut blames) = (Vec::from_iter(paths), BTreeMap::new());
        let results = snapshot.threads().run(task, "blame", &paths, |&path| {
            let text = snapshot.read(path)?;
            Ok::<_, ChangeError>(
                checkouts[path.root_index()].blame(path.relative(), text.as_str())?,
            )
        })?;
        task.check()?;
        for (path, result) in paths.into_iter().zip(results) {
            match result {
                Ok(lines) => _ = blames.insert(path.clone(), lines),
                Err(error) => {
                    let message = format!("has no history that can be read: {error}");
                    gaps.push(Skipped::new(path.clone(), SkipReason::Unreadable, message));
                }
            }
        }
        Ok(Self(blames))
    }

    fn of(
        &self,
        path: &WorkspacePath,
        lines: LineRange,
    ) -> impl Iterator<Item = &Arc<Stamped>> + Clone {
        let all = self.0.get(path).into_iter().flatten();
        all.take(lines.end_line as usize).skip(lines.start_line.saturating_sub(1) as usize)
    }

    fn judge(
        &self,
        section: &Section,
        ancestry: &Ancestry,
        removals: &BTreeMap<String, Stamped>,
    ) -> Option<StaleSection> {
        let written =
            self.of(&section.page, section.lines).min_by_key(|it| ancestry.place(&it.id))?;
        let lineage = ancestry.lineage(&written.id);
        // The commits of two checkouts have only their dates in common.
        let is_later = |file: &WorkspacePath, commit: &Stamped| match file.root_index()
            == section.page.root_index()
        {
            true => !lineage.holds(&commit.id),
            false => commit.time > written.time,
        };
        let removed = section.unknown.iter().filter_map(|(name, line)| {
            // A section that was written afterwards says that it is gone, or means another's.
            let commit = removals.get(name).filter(|it| is_later(&section.page, it))?;
            let commits = Vec::from_iter(Commit::of(commit));
            Some(Cause {
                kind: CauseKind::Removed,
                target: name.clone(),
                line: *line,
                commits,
                weight: 4.0,
            })
        });
        let changed = section
            .dependencies
            .iter()
            .filter_map(|it| self.cause(it, |commit| is_later(&it.file, commit)));
        let (mut causes, mut seen) = (Vec::from_iter(removed.chain(changed)), BTreeSet::new());
        causes.order_by(|a, b| b.weight.total_cmp(&a.weight));
        causes.retain(|it| seen.insert(it.target.clone()));
        let Section { page, heading, lines, .. } = section;
        (!causes.is_empty()).then(|| StaleSection {
            path: page.clone(),
            heading: heading.clone(),
            lines: *lines,
            written: Commit::of(written),
            causes,
        })
    }

    fn cause(&self, dependency: &Dependency, is_later: impl Fn(&Stamped) -> bool) -> Option<Cause> {
        let later = |lines| self.of(&dependency.file, lines).filter(|it| is_later(it));
        let (changed, all) =
            (later(dependency.lines).count(), self.of(&dependency.file, dependency.lines).count());
        let has_new_signature = dependency.signature.is_some_and(|it| later(it).next().is_some());
        let kind = if has_new_signature { CauseKind::Signature } else { dependency.kind };
        // The more of it has changed, the likelier it is that what was said of it has.
        let part = changed as f64 / all.max(1) as f64;
        let weight = (100.0 * (part + f64::from(has_new_signature))).round() / 100.0;

        let mut commits: Vec<_> = later(dependency.lines).collect();
        commits.order_by(|a, b| (b.time, &b.id).cmp(&(a.time, &a.id)));
        commits.dedup();
        let commits =
            commits.into_iter().filter_map(|it| Commit::of(it)).take(COMMITS_SHOWN).collect();
        (changed > 0).then(|| Cause {
            kind,
            target: dependency.target.clone(),
            line: dependency.line,
            commits,
            weight,
        })
    }
}
