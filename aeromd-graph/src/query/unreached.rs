//! The pages and attachments that nothing leads to.

use std::collections::BTreeSet;

use aeromd_core::{Found, LanguageInfo, Scope, Task, WorkspacePath, is_attachment};
use aeromd_parse::{Generator, ReferenceKind};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::index::{FileId, Record};
use crate::resolve::Outcome;
use crate::{Error, FileCategory, Snapshot};

/// A file that no link, picture, include or navigation entry leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unreached {
    /// The file.
    pub path: WorkspacePath,
    /// The files that spell its name, or that compute a path which could be its own.
    pub named_in: Vec<WorkspacePath>,
    /// The generator of its site, if that can list a page without being told to.
    pub listed_by: Option<Generator>,
}

impl Unreached {
    /// Whether something could lead to it all the same.
    pub fn is_in_doubt(&self) -> bool {
        !self.named_in.is_empty() || self.listed_by.is_some()
    }
}

impl Snapshot {
    /// The pages in a scope that no other file leads to, by path.
    ///
    /// Left out are those where readers start, such as a site's home page or a folder's README, the
    /// translations of a page that is reached, and fixtures and vendored files.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn unreached_pages(&self, scope: &Scope, task: &Task) -> Result<Found<Unreached>, Error> {
        let is_page =
            |path: &WorkspacePath| LanguageInfo::is_page(path.name()) && !self.is_a_start(path);
        let mut found = self.unreached(scope, is_page, task)?;
        let sites = &self.setup().sites;
        let navigated = self.index().records().map(|it| it.1).filter(|it| has_navigation(it));
        let navigated: BTreeSet<_> =
            navigated.filter_map(|it| Some(sites.of(it.path())?.root())).collect();
        for page in &mut found.items {
            let site =
                sites.of(&page.path).filter(|it| it.lists_pages(navigated.contains(it.root())));
            page.listed_by = site.map(|it| it.generator);
        }
        Ok(found)
    }

    /// The pictures, recordings and documents in a scope that nothing shows or links to, by path.
    /// Icons that browsers ask for by name, fixtures and vendored files are left out.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn unused_attachments(
        &self,
        scope: &Scope,
        task: &Task,
    ) -> Result<Found<Unreached>, Error> {
        let is_icon =
            |name: &str| name.starts_with("favicon.") || name.starts_with("apple-touch-icon");
        self.unreached(scope, |it| is_attachment(it.name()) && !is_icon(it.name()), task)
    }

    fn unreached(
        &self,
        scope: &Scope,
        is_wanted: impl Fn(&WorkspacePath) -> bool,
        task: &Task,
    ) -> Result<Found<Unreached>, Error> {
        let reached = self.reached();
        let is_reached = |path: &WorkspacePath| {
            self.index().find(path.as_str()).is_some_and(|it| reached.contains(&it.0))
        };
        let mut files =
            self.paths(|it| it.is_file() && scope.contains(it.path()) && is_wanted(it.path()));
        files.retain(|path| {
            let original = || self.setup().sites.of(path)?.original_of(path);
            !is_reached(path)
                && !original().is_some_and(|it| is_reached(&it))
                && FileCategory::of(path).is_none_or(|it| it == FileCategory::Example)
        });
        let mut spelled = self.select(&Scope::default(), task)?.file_occurrences(&files, task)?;
        let used = spelled.uses.iter().filter(|it| it.evidence.kind != ReferenceKind::Mention);
        let used: BTreeSet<_> = used.filter_map(|it| it.place()).collect();
        files.retain(|file| !used.contains(file) && self.loader_of(file).is_none());
        let unreached = |path: WorkspacePath| {
            let mentions = spelled.uses.iter().filter(|it| it.place() == Some(&path));
            let others = spelled.others.remove(&path).into_iter().flatten().map(|it| it.path);
            let mut named_in: BTreeSet<_> =
                mentions.map(|it| it.evidence.source.clone()).chain(others).collect();
            let mentioning = self.referrers(&path).cloned();
            named_in.extend(mentioning);
            named_in.remove(&path);
            Unreached { named_in: Vec::from_iter(named_in), listed_by: None, path }
        };
        let items = files.into_iter().map(unreached).collect();
        let mut coverage = self.coverage();
        coverage.analysis = coverage.analysis.skipping(spelled.coverage.analysis.skipped);
        Ok(Found::new(items, coverage))
    }

    /// An ambiguous link may mean any of its candidates.
    fn reached(&self) -> FxHashSet<FileId> {
        let (index, mut reached) = (self.index(), FxHashSet::default());
        for (own, source) in index.records() {
            for (_, link) in source.links().filter(|it| it.0.kind() != ReferenceKind::Mention) {
                reached.extend(link.outcome.target().filter(|&it| it != own));
                if let Outcome::Ambiguous(candidates) = &link.outcome {
                    reached.extend(
                        candidates
                            .iter()
                            .filter_map(|it| Some(index.find(it.as_str())?.0))
                            .filter(|&it| it != own),
                    );
                }
            }
        }
        reached
    }

    fn is_a_start(&self, page: &WorkspacePath) -> bool {
        let is_for_tools = page.relative().split('/').any(|it| it.starts_with('.'));
        let stem = page.name().split('.').next().unwrap_or_default();
        let is_capitals =
            || stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase);
        let is_at_the_top = page.parent().is_some_and(|it| it.is_root());
        is_for_tools
            || match self.setup().sites.of(page) {
                Some(site) => site.starts_at(page) || (is_at_the_top && is_capitals()),
                None => LanguageInfo::is_entry(page.name()) || is_capitals(),
            }
    }
}

fn has_navigation(record: &Record) -> bool {
    record.links().any(|(reference, _)| reference.kind() == ReferenceKind::Nav)
}
