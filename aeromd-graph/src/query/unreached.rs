//! The pages and attachments that nothing leads to.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Found, LanguageInfo, Scope, Task, WorkspacePath, is_attachment};
use aeromd_parse::{Generator, Reference, ReferenceKind};
use aho_corasick::AhoCorasick;
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::index::{FileId, Record};
use crate::resolve::{Outcome, mention};
use crate::{Aside, Error, Snapshot};

/// A file that no link, picture, include or navigation entry leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unreached {
    /// The file.
    pub path: WorkspacePath,
    /// The files that spell its name where no reference is read, as a style sheet or a template does.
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
                && Aside::of(path).is_none_or(|it| it == Aside::Example)
        });
        let (mut namers, coverage) = (self.namers(&files, task)?, self.coverage_about_list(&files));
        let unreached = |path| Unreached {
            named_in: namers.remove(&path).unwrap_or_default(),
            listed_by: None,
            path,
        };
        Ok(Found::new(files.into_iter().map(unreached).collect(), coverage))
    }

    /// An ambiguous link may mean any of its candidates.
    fn reached(&self) -> FxHashSet<FileId> {
        let (index, mut reached) = (self.index(), FxHashSet::default());
        for (own, source) in index.records() {
            for (_, link) in source.links().filter(|it| it.0.kind() != ReferenceKind::Mention) {
                reached.extend(link.outcome.target().filter(|&it| it != own));
                if let Outcome::Ambiguous(candidates) = &link.outcome {
                    reached.extend(
                        candidates.iter().filter_map(|it| Some(index.find(it.as_str())?.0)),
                    );
                }
            }
        }
        reached
    }

    fn is_a_start(&self, page: &WorkspacePath) -> bool {
        let is_for_tools = page.relative().split('/').any(|it| it.starts_with('.'));
        let is_capitals =
            || !page.name().split('.').next().unwrap_or_default().contains(char::is_lowercase);
        let is_at_the_top = page.parent().is_some_and(|it| it.is_root());
        is_for_tools
            || match self.setup().sites.of(page) {
                Some(site) => site.starts_at(page) || (is_at_the_top && is_capitals()),
                None => LanguageInfo::is_entry(page.name()) || is_capitals(),
            }
    }

    /// For each of `files`, the others that spell its name outside their references.
    fn namers(
        &self,
        files: &[WorkspacePath],
        task: &Task,
    ) -> Result<BTreeMap<WorkspacePath, Vec<WorkspacePath>>, Error> {
        let mut by_last_word = FxHashMap::<&str, Vec<&WorkspacePath>>::default();
        files.iter().for_each(|it| by_last_word.entry(last_word(it.name())).or_default().push(it));
        // A search for a few extensions is much quicker than one for many names.
        let endings: BTreeSet<_> =
            files.iter().filter_map(|it| Some(&it.name()[it.name().rfind('.')?..])).collect();
        let Some(endings) = AhoCorasick::new(endings).ok().filter(|_| !files.is_empty()) else {
            return Ok(BTreeMap::new());
        };
        let found = self.select(&Scope::default(), task)?.scan(task, |source, text| {
            let (text, record) = (text.as_str(), self.index().find(source.as_str()).map(|it| it.1));
            let (mut named, mut followed) = (BTreeSet::new(), None);
            for end in endings.find_iter(text).map(|it| it.end()) {
                let before = &text[text.ceil_char_boundary(end.saturating_sub(LONGEST_PATH))..end];
                let written = percent_decode_str(before).decode_utf8_lossy();
                let Some(namesakes) = by_last_word.get(last_word(&written)) else { continue };
                let followed: &Vec<_> = followed.get_or_insert_with(|| followed_targets(record));
                let around = followed[..followed.partition_point(|it| it.start < end)].last();
                if around.is_none_or(|it| it.end < end)
                    && !text[end..].starts_with(char::is_alphanumeric)
                {
                    // The exact path of one file names none of its namesakes.
                    let path =
                        &written[written.trim_end_matches(|c| is_in_word(c) || c == '/').len()..];
                    let exact = source
                        .parent()
                        .and_then(|folder| mention(&mut self.probe(), &folder, path));
                    let exact =
                        exact.and_then(|it| self.index().get(it.target()?)).map(Record::path);
                    let namesakes = namesakes
                        .iter()
                        .copied()
                        .filter(|&it| exact.is_none_or(|exact| exact == it));
                    named.extend(namesakes.filter(|&it| it != source && could_name(&written, it)));
                }
            }
            Ok(Vec::from_iter(
                named.into_iter().map(|it: &WorkspacePath| (it.clone(), source.clone())),
            ))
        })?;
        let mut namers = BTreeMap::<_, Vec<_>>::new();
        found
            .items
            .into_iter()
            .for_each(|(file, source)| namers.entry(file).or_default().push(source));
        Ok(namers)
    }
}

const LONGEST_PATH: usize = 300;

fn has_navigation(record: &Record) -> bool {
    record.links().any(|(reference, _)| reference.kind() == ReferenceKind::Nav)
}

/// The bytes of each link's target that is known to lead somewhere, in order.
fn followed_targets(record: Option<&Record>) -> Vec<std::ops::Range<usize>> {
    let is_followed = |reference: &Reference, outcome: &Outcome| {
        reference.kind() != ReferenceKind::Mention && outcome.target().is_some()
    };
    let links =
        record.into_iter().flat_map(Record::links).filter(|it| is_followed(it.0, &it.1.outcome));
    let mut targets: Vec<_> = links.map(|it| it.0.target_span().bytes()).collect();
    targets.sort_by_key(|it| it.start);
    targets
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

/// Whether text ends in a file's name, and in its folder's if it gives a folder. A template can
/// start a path from anywhere, so no more is compared.
fn could_name(written: &str, file: &WorkspacePath) -> bool {
    let Some(before) = written.strip_suffix(file.name()) else { return false };
    let folder = before.strip_suffix('/').map_or("", last_word);
    folder.trim_matches('.').is_empty()
        || last_word(file.split().0) == folder
        || file.split().0.is_empty()
}
