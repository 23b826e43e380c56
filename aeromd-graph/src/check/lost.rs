//! The soft references that once led somewhere.
//!
//! A word that only looks like a path can be an example. So it is a problem only if it stood in its
//! file while its target was there.

use std::collections::BTreeSet;

use aeromd_core::git::{ChangeKind, GitError, Repository};
use aeromd_core::{FileKind, Files, Git, ProviderError, Scope, SourceText, Task, WorkspacePath};
use aeromd_parse::ReferenceKind;

use super::{Problem, ProblemCode};
use crate::resolve::paths::defines_task;
use crate::{Change, Error, Evidence, FileCategory, Resolution, Snapshot, Text};

const COMMITS_READ: usize = 300;
/// How many versions of a manifest are searched for a task.
const VERSIONS_READ: usize = 20;

/// What a workspace had before one change.
pub struct Earlier<'a> {
    /// The paths that the change took away.
    pub removed: Vec<WorkspacePath>,
    /// The files that it edited.
    pub edited: Vec<WorkspacePath>,
    /// The text that a file had, by its present path.
    pub text: Box<EarlierText<'a>>,
}

type EarlierText<'a> = dyn Fn(&WorkspacePath) -> Option<SourceText> + 'a;

impl std::fmt::Debug for Earlier<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Earlier").field("removed", &self.removed).finish_non_exhaustive()
    }
}

impl Earlier<'_> {
    fn had(&self, reference: &Evidence) -> bool {
        (self.text)(&reference.source).is_some_and(|it| it.as_str().contains(&reference.text))
    }
}

impl Snapshot {
    /// The paths and tasks that led somewhere before one of some changes, and no longer do. They get
    /// this code.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn lost_references(
        &self,
        changes: &[Earlier<'_>],
        scope: &Scope,
        code: ProblemCode,
        task: &Task,
    ) -> Result<Vec<Problem>, Error> {
        let problem = |reference: Evidence, fate: String| {
            let Evidence { source, range, text, .. } = reference;
            Problem::at(
                &source,
                range,
                code,
                format!("`{text}` {fate}; mend it or remove it"),
                text,
            )
        };
        let mut problems = Vec::new();
        for (reference, target) in self.paths_to_removed(changes, scope, task)? {
            let took_it =
                |it: &&Earlier<'_>| it.removed.iter().any(|it| it.below(&target).is_some());
            if changes.iter().find(took_it).is_some_and(|it| it.had(&reference)) {
                let is_spelled = reference.text.trim_matches(['.', '/']) == target.relative();
                problems.push(problem(
                    reference,
                    if is_spelled {
                        "is gone".into()
                    } else {
                        format!("led to `{target}`, which is gone")
                    },
                ));
            }
        }
        for (reference, manifest) in self.undefined_tasks(changes, scope, task)? {
            let defined_it = |earlier: &&Earlier<'_>| {
                let text = (earlier.text)(&manifest);
                text.is_some_and(|it| defines_task(manifest.name(), it.as_str(), &reference.text))
            };
            let mut versions =
                changes.iter().filter(|it| it.edited.contains(&manifest)).take(VERSIONS_READ);
            if versions.find(defined_it).is_some_and(|it| it.had(&reference)) {
                problems.push(problem(reference, format!("is no longer a task of `{manifest}`")));
            }
        }
        Ok(problems)
    }

    /// The same for the uncommitted changes and the latest commits, where there is a history.
    ///
    /// # Errors
    /// If Git fails, the snapshot is stale, or the task is stopped.
    pub fn stale_paths(
        &self,
        git: &dyn Git,
        scope: &Scope,
        task: &Task,
    ) -> Result<Vec<Problem>, Error> {
        let (mut histories, limit) = (Vec::new(), self.budgets().file_bytes);
        for (root, top) in self.roots().zip(self.sources().root_paths()) {
            let read = || {
                let checkout = Repository::open(git, root, task)?;
                let mut changes = vec![("HEAD".to_owned(), checkout.changes("HEAD", None)?)];
                let commits = checkout.latest_changes(COMMITS_READ, false)?.into_iter();
                changes.extend(commits.map(|(commit, changes)| (format!("{commit}^"), changes)));
                Ok((top, checkout, changes))
            };
            match read() {
                Err(GitError::NoCheckout(_) | GitError::UnknownRevision { .. }) => {}
                Err(GitError::Provider(ProviderError::Unavailable(_))) => {}
                other => histories.push(other?),
            }
        }
        let changes = histories.iter().flat_map(|(top, checkout, changes)| {
            changes.iter().map(move |(before, files)| {
                let removed = files.iter().filter_map(|change| match change.kind {
                    ChangeKind::Deleted => Some(&change.path),
                    _ => change.previous_path.as_ref(),
                });
                let text = move |path: &WorkspacePath| {
                    let file = checkout.files(before).ok()?.read(path.below(top)?, limit).ok()?;
                    SourceText::decode(&file.bytes).ok()
                };
                Earlier {
                    removed: removed.filter_map(|it| top.join(it)).collect(),
                    edited: files.iter().filter_map(|it| top.join(&it.path)).collect(),
                    text: Box::new(text),
                }
            })
        });
        self.lost_references(&Vec::from_iter(changes), scope, ProblemCode::StalePath, task)
    }

    /// Puts the removed files back, and finds what leads to them then and to nothing now.
    fn paths_to_removed(
        &self,
        changes: &[Earlier<'_>],
        scope: &Scope,
        task: &Task,
    ) -> Result<Vec<(Evidence, WorkspacePath)>, Error> {
        let is_blocked =
            |path: &WorkspacePath| path.ancestors().skip(1).any(|it| self.is_file(&it));
        let removed = changes.iter().flat_map(|it| &it.removed);
        let mut removed =
            Vec::from_iter(removed.filter(|it| !self.exists(it) && !is_blocked(it)).cloned());
        removed.sort();
        removed.dedup_by(|later, first| later.below(first).is_some());
        // An empty manifest or ignore file would change where other references lead.
        let is_plain = |path: &WorkspacePath| {
            !self.discovery_rules().marks_a_package(path.name())
                && path.name() != crate::Config::FILE
        };
        removed.retain(is_plain);
        if removed.is_empty() {
            return Ok(Vec::new());
        }
        let restored = self.with_changes(removed.iter().map(|it| Change::write(it, "")), task)?;
        let gone = removed.iter().flat_map(|it| it.ancestors()).filter(|it| !self.exists(it));
        let gone = Vec::from_iter(gone.collect::<BTreeSet<_>>());
        let sources = restored.select(scope, task)?.retain(|it| self.can_go_stale(it));
        let paths = sources.paths_into(&gone, task)?.into_iter();
        let mut lost = Vec::from_iter(
            paths
                .filter(|it| !it.is_a_name() || it.evidence.kind == ReferenceKind::Path)
                .map(|it| it.evidence),
        );
        for file in removed.iter().filter(|it| restored.is_file(it)) {
            let links = restored.backlinks(file)?.items.into_iter();
            lost.extend(links.filter(|it| {
                it.kind == ReferenceKind::Mention
                    && scope.contains(&it.source)
                    && self.can_go_stale(&it.source)
            }));
        }
        lost.sort_by(|a, b| (&a.source, a.range).cmp(&(&b.source, b.range)));
        let mut found = Vec::new();
        for in_file in lost.chunk_by(|a, b| a.source == b.source) {
            let (path, source) = (&in_file[0].source, self.read(&in_file[0].source)?);
            let (text, now) = (
                Text::new(self, path, source.as_str(), task),
                self.references_with_mentions(path)?.items,
            );
            let is_lost = |reference: &&Evidence| {
                let is_page = text.kind() == Some(FileKind::Page);
                let is_named = if is_page {
                    reference.text.trim_end_matches('/').contains('/') || text.instructs_an_agent()
                } else {
                    !text.is_prose(&text.bytes(reference.range))
                };
                // A tool's settings can give a name that fits in any folder.
                let could_be_anywhere =
                    is_page || (path.name().ends_with(".toml") && !reference.text.contains('/'));
                let could_be_another = (is_page && reference.text.starts_with('/'))
                    || (could_be_anywhere && self.has_path_ending_in(&reference.text));
                is_named
                    && !text.is_record()
                    && !could_be_another
                    && now.iter().all(|it| it.range.start != reference.range.start)
            };
            let with_target = |it: &Evidence| Some((it.clone(), it.resolution.target()?.clone()));
            found.extend(in_file.iter().filter(is_lost).filter_map(with_target));
        }
        Ok(found)
    }

    /// The uses of a task that no file of the workspace defines, each with the nearest that could.
    fn undefined_tasks(
        &self,
        changes: &[Earlier<'_>],
        scope: &Scope,
        task: &Task,
    ) -> Result<Vec<(Evidence, WorkspacePath)>, Error> {
        let is_task_file =
            |it: &WorkspacePath| crate::resolve::paths::task_files().any(|name| name == it.name());
        if !changes.iter().flat_map(|it| &it.edited).any(is_task_file) {
            return Ok(Vec::new());
        }
        let is_code = |it: &WorkspacePath| {
            aeromd_core::LanguageInfo::of(it.name()).is_some_and(|it| it.kind == FileKind::Code)
        };
        let sources = self.select(scope, task)?.retain(|it| self.can_go_stale(it) && !is_code(it));
        let found = sources.search(task, |text| {
            let follows_a_runner = |written: &aeromd_parse::paths::WrittenPath| {
                crate::resolve::paths::could_run_a_task(&text.text[..written.span.bytes().start])
            };
            let mut tasks = self.some_paths_in(text, false, follows_a_runner);
            tasks.retain(|it| {
                it.evidence.resolution == Resolution::Unchecked
                    && it.is_a_name()
                    && it.place().is_some_and(is_task_file)
            });
            tasks
        })?;
        let manifests = self.paths(|it| it.is_file() && is_task_file(it.path()));
        let is_defined = |name: &str, kind: &WorkspacePath| {
            let mut alike = manifests.iter().filter(|it| it.name() == kind.name());
            alike.any(|it| {
                self.read(it).is_ok_and(|text| defines_task(it.name(), text.as_str(), name))
            })
        };
        let with_manifest =
            found.items.into_iter().filter_map(|it| Some((it.place()?.clone(), it.evidence)));
        Ok(with_manifest
            .filter(|(manifest, it)| !is_defined(&it.text, manifest))
            .map(|(manifest, it)| (it, manifest))
            .collect())
    }

    /// A page can describe what each of several packages has.
    fn has_path_ending_in(&self, written: &str) -> bool {
        let tail = written.trim_start_matches("./").trim_end_matches('/');
        let name = tail.rsplit('/').next().unwrap_or(tail);
        let mut namesakes =
            self.index().under(crate::index::Question::Ending(crate::index::stem(name)));
        namesakes.any(|(_, it)| {
            it.path().relative().strip_suffix(tail).is_some_and(|it| it.ends_with('/'))
        })
    }

    /// A test's inputs and copies of other projects name files of their own.
    fn can_go_stale(&self, source: &WorkspacePath) -> bool {
        self.is_file(source)
            && FileCategory::of(source).is_none_or(|it| it == FileCategory::Example)
            && crate::Role::of(source) != crate::Role::Test
    }
}
