//! The ways in which a test can come to run a change that no import leads to.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::places;
use aeromd_core::{FileKind, Language, LanguageInfo, Scope, Task, UnreadFormat, WorkspacePath};
use aeromd_graph::{FileCategory, Occurrence, PackageGraph, Role, Selection, Snapshot, Verdict};

use super::circles::Circles;
use super::{Reach, Reason, Subject};
use crate::ChangeError;

type Doubts = BTreeMap<WorkspacePath, Reason>;

/// What keeps the graph from showing that a test is out of a change's reach.
pub(super) struct Unseen<'a> {
    snapshot: &'a Snapshot,
    /// What bears on every test in reach.
    general: Circles<'a, Reason>,
    /// The files that can load code which they do not import, or that import one which can.
    loading: Doubts,
    /// The files that lead to the change and that nothing imports. Any library may be the
    /// framework that loads one.
    unimported: Circles<'a, WorkspacePath>,
    /// The files that import a library, directly or not.
    with_libraries: BTreeMap<WorkspacePath, ()>,
    changes_code: bool,
}

impl<'a> Unseen<'a> {
    /// `tests` are the files that a runner starts from.
    pub(super) fn new(
        (snapshot, packages): (&'a Snapshot, &'a PackageGraph),
        subject: &Subject,
        (reach, spelled): (&Reach, &[Spelled]),
        tests: &BTreeSet<&WorkspacePath>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let (code, other): (Vec<_>, Vec<_>) =
            subject.files.keys().partition(|it| family(it).is_some());
        let mut general = Circles::new(packages);
        let is_named = |file: &WorkspacePath| {
            let mut users = reach.paths.to(file).map(|it| &it.evidence.source);
            users.any(|it| {
                family(it).is_some()
                    || UnreadFormat::of(it.name()).is_some_and(UnreadFormat::is_of_the_web)
                        && Role::of(it) != Role::Document
            })
        };
        let is_manifest =
            |file: &WorkspacePath| snapshot.discovery_rules().marks_a_package(file.name());
        for file in other
            .iter()
            .filter(|it| !is_for_readers(snapshot, it) && (is_manifest(it) || !is_named(it)))
        {
            let ruled = Language::ALL
                .iter()
                .map(|it| it.info())
                .find(|it| it.manifests.contains(&file.name()));
            general.add(file, ruled.map(|it| it.family), Reason::MayRead((*file).clone()));
        }

        let is_plain_test =
            |file: &WorkspacePath| tests.contains(file) && Role::of(file) == Role::Test;
        let is_set_up = |file: &WorkspacePath| {
            LanguageInfo::of(file.name()).is_some_and(|it| it.test_setup == Some(file.name()))
        };
        let mut reached: Vec<_> = code.into_iter().chain(reach.files.keys()).collect();
        reached.retain(|it| family(it).is_some() && !is_plain_test(it) && !is_set_up(it));
        let is_example =
            |file: &WorkspacePath| FileCategory::of(file) == Some(FileCategory::Example);
        let mut unimported = Circles::new(packages);
        for &file in reached
            .iter()
            .filter(|it| !is_example(it) && !is_imported(snapshot, it) && !is_named(it))
        {
            let may_set_up_the_runner =
                subject.files.contains_key(file) || file.name().contains(".config.");
            if may_set_up_the_runner {
                general.add(file, family(file), Reason::MayLoad(file.clone()));
            }
            unimported.add(file, family(file), file.clone());
        }
        let pages: Vec<_> = other.into_iter().filter(|it| is_for_readers(snapshot, it)).collect();
        for (file, place) in spelled {
            let (file, namer) = (file.clone(), place.path.clone());
            if Role::of(&namer) != Role::Document
                && (family(&namer).is_some() || family(&file).is_some())
            {
                let language = family(&file).or_else(|| family(&namer));
                general.add(&place.path, language, Reason::NamedBy { file, namer });
            }
        }

        let changes_code = !reached.is_empty() || !general.is_empty();
        let mut code = snapshot.files();
        code.retain(|it| changes_code && family(it).is_some());
        let loaders =
            snapshot.threads().run(task, "tests", &code, |it| way_to_load(snapshot, it))?;
        let loaders = code.iter().zip(loaders).filter_map(|(file, way)| Some((file.clone(), way?)));
        let loading =
            with_importers(snapshot, loaders.chain(listing(snapshot, &pages, task)?).collect());
        code.retain(|it| unimported.has(family(it)) && imports_a_library(snapshot, it));
        let with_libraries =
            with_importers(snapshot, code.into_iter().map(|it| (it, ())).collect());
        Ok(Self { snapshot, general, loading, unimported, with_libraries, changes_code })
    }

    /// Why a test that these files set up may run the change.
    pub(super) fn doubt(&self, test: &WorkspacePath, set_up: &[WorkspacePath]) -> Option<Reason> {
        if self.changes_code && is_opaque(self.snapshot, test) {
            return Some(Reason::Opaque);
        }
        let own_files = || std::iter::once(test).chain(set_up);
        let general = self.general.around(test, family(test));
        let has_library = own_files().any(|it| self.with_libraries.contains_key(it));
        let unimported = self.unimported.around(test, family(test)).filter(|_| has_library);
        let loading = own_files().find_map(|it| self.loading.get(it));
        general.cloned().or(unimported.cloned().map(Reason::MayLoad)).or(loading.cloned())
    }
}

pub(super) fn family(file: &WorkspacePath) -> Option<Language> {
    LanguageInfo::of(file.name()).filter(|it| it.kind == FileKind::Code).map(|it| it.family)
}

/// Whether a file is documentation by its place. A page elsewhere can be a template or a test's input.
fn is_for_readers(snapshot: &Snapshot, file: &WorkspacePath) -> bool {
    let top = file.relative().split_once('/').map_or("", |it| it.0);
    let is_among_docs =
        matches!(top, "" | "doc" | "docs" | ".github") || snapshot.site_of(file).is_some();
    let is_read = Role::of(file) == Role::Document || aeromd_core::is_attachment(file.name());
    is_read
        && FileCategory::of(file).is_none()
        && (is_among_docs || file.name().starts_with("README"))
}

fn is_imported(snapshot: &Snapshot, file: &WorkspacePath) -> bool {
    let links = snapshot.backlinks(file).into_iter().flat_map(|it| it.items);
    links.into_iter().any(|it| it.source != *file && family(&it.source).is_some())
}

/// A file, and a place that may refer to it.
pub(super) type Spelled = (WorkspacePath, Occurrence);

/// The doubts of the changed files, and of those that lead to them and that nothing imports.
pub(super) fn spelled(
    searched: &Selection,
    subject: &Subject,
    reach: &Reach,
    task: &Task,
) -> Result<Vec<Spelled>, ChangeError> {
    let snapshot = searched.snapshot();
    let is_unexplained = |it: &&WorkspacePath| {
        Role::of(it) == Role::Code && family(it).is_some() && !is_imported(snapshot, it)
    };
    let files: BTreeSet<_> =
        subject.files.keys().chain(reach.files.keys().filter(is_unexplained)).cloned().collect();
    let found = searched.file_occurrences_among(&reach.paths.all, &Vec::from_iter(files), task)?;
    let places = found
        .others
        .into_iter()
        .flat_map(|(file, all)| all.into_iter().map(move |it| (file.clone(), it)));
    Ok(places
        .filter(|(file, it)| matches!(it.verdict, Verdict::Doubt(_)) && it.path != *file)
        .collect())
}

/// The files of tests that name a folder around one of these pages, and so may read all that is in it.
fn listing(
    snapshot: &Snapshot,
    pages: &[&WorkspacePath],
    task: &Task,
) -> Result<Vec<(WorkspacePath, Reason)>, ChangeError> {
    if pages.is_empty() {
        return Ok(Vec::new());
    }
    let tests = snapshot.select(&Scope::default(), task)?.retain(|it| Role::of(it) == Role::Test);
    let found = tests.scan(task, |namer, text| {
        let ends = names(text.as_str()).filter_map(|it| it.split('/').rfind(|it| !it.is_empty()));
        let folders: BTreeSet<_> = ends.collect();
        let page =
            pages.iter().find(|page| page.split().0.split('/').any(|it| folders.contains(it)));
        Ok(page.map(|&page| (namer.clone(), Reason::MayRead(page.clone()))))
    })?;
    Ok(found.items)
}

/// The words that start a string.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_outside = |c: char| !c.is_alphanumeric() && !"_-./:".contains(c);
    let pieces = text.split_inclusive(is_outside);
    let with_openers = pieces.scan("", |last, piece| Some((std::mem::replace(last, piece), piece)));
    with_openers
        .filter(|(before, _)| before.ends_with(['"', '\'']))
        .map(move |(_, piece)| piece.trim_end_matches(is_outside))
}

/// Whether what an import says is a library or a part of it.
fn is_from(import: &str, library: &str) -> bool {
    let rest = import.strip_prefix(library);
    rest.is_some_and(|it| !it.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// How a file can load code that its imports do not show.
fn way_to_load(snapshot: &Snapshot, file: &WorkspacePath) -> Option<Reason> {
    const COMPUTED_IMPORTS: [&str; 3] = ["__import__(", "import(", "require("];
    let (language, imports) =
        (LanguageInfo::of(file.name())?, snapshot.facts(file).ok()?.references());
    let is_imported = |loader: &&&str| imports.iter().any(|it| is_from(it.target(), loader));
    if let Some(&loader) = language.loaders.iter().find(is_imported) {
        return Some(Reason::UsesLoader(loader.into()));
    }
    let computes_an_import = |text: &str| {
        let mut calls = COMPUTED_IMPORTS.iter().flat_map(|call| places(text, call));
        language.loads_in_order
            && calls.any(|it| !text[it.end..].trim_start().starts_with(['"', '\'', ')']))
    };
    let is_unknown = snapshot.read(file).map_or(true, |it| computes_an_import(it.as_str()));
    is_unknown.then(|| Reason::UnknownImports(file.clone()))
}

fn imports_a_library(snapshot: &Snapshot, file: &WorkspacePath) -> bool {
    let runners = LanguageInfo::of(file.name()).map_or(&[][..], |it| it.test_runners);
    let mut imports = snapshot.references(file).into_iter().flat_map(|it| it.items);
    imports.any(|import| {
        import.resolution.target().is_none() && runners.iter().all(|it| !is_from(&import.text, it))
    })
}

/// Gives each file's value to all the code that imports that file, directly or not.
fn with_importers<T: Clone>(
    snapshot: &Snapshot,
    mut found: BTreeMap<WorkspacePath, T>,
) -> BTreeMap<WorkspacePath, T> {
    let mut waiting = Vec::from_iter(found.clone());
    while let Some((file, value)) = waiting.pop() {
        for link in snapshot.backlinks(&file).into_iter().flat_map(|it| it.items) {
            if family(&link.source).is_some() && !found.contains_key(&link.source) {
                found.insert(link.source.clone(), value.clone());
                waiting.push((link.source, value.clone()));
            }
        }
    }
    found
}

/// Whether no import leads from a test to code that is no test, as when it runs a program.
fn is_opaque(snapshot: &Snapshot, test: &WorkspacePath) -> bool {
    let (mut waiting, mut seen) = (vec![test.clone()], BTreeSet::new());
    while let Some(file) = waiting.pop() {
        let links = snapshot.references(&file).map(|it| it.items).unwrap_or_default();
        for target in links.iter().filter_map(|it| it.resolution.target()) {
            if Role::of(target) == Role::Code && LanguageInfo::of(target.name()).is_some() {
                return false;
            }
            waiting.extend(seen.insert(target.clone()).then(|| target.clone()));
        }
    }
    Role::of(test) == Role::Test
}
