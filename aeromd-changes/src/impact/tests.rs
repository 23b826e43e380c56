//! Which tests a change can reach.

use std::collections::BTreeSet;

use aeromd_core::{FileKind, Git, Language, LanguageInfo, Order, SourceText, Task, WorkspacePath};
use aeromd_graph::{FileCategory, PackageGraph, Role, Snapshot};
use aeromd_symbols::SymbolId;

use super::circles::Circles;
use super::likelihood::{Candidate, Features};
use super::unseen::{Spelled, Unseen};
use super::{Affected, Reach, Reason, Subject, history};
use crate::{ChangeError, Changes, Status};

/// The files that a runner starts from, with their texts.
pub(super) fn files(
    snapshot: &Snapshot,
    task: &Task,
) -> Result<Vec<(WorkspacePath, String)>, ChangeError> {
    let mut files = snapshot.files();
    let with_examples = example_settings(snapshot, &files);
    let example_sign = |path: &WorkspacePath| {
        let (setting, sign) = LanguageInfo::of(path.name())?.example_tests?;
        with_examples
            .iter()
            .any(|it| it.0 == setting && path.below(&it.1).is_some())
            .then_some(sign)
    };
    files.retain(|path| {
        match LanguageInfo::of(path.name()).filter(|it| it.kind == FileKind::Code) {
            Some(_) if FileCategory::of(path) == Some(FileCategory::Vendored) => false,
            Some(language) if Role::of(path) == Role::Test => {
                language.test_setup != Some(path.name())
            }
            language => {
                language.is_some_and(|it| it.has_inline_tests || example_sign(path).is_some())
            }
        }
    });
    let texts = snapshot.threads().run(task, "tests", &files, |path| {
        let text = snapshot.read(path).map(SourceText::into_string).ok();
        // A test that cannot be read is still to be run.
        match text {
            Some(text) if example_sign(path).is_some_and(|it| text.contains(it)) => Some(text),
            Some(_) if example_sign(path).is_some() && Role::of(path) != Role::Test => None,
            Some(text) => (has_test(path, &text) || is_named_as_test(path)).then_some(text),
            None => is_named_as_test(path).then(String::new),
        }
    })?;
    Ok(files.into_iter().zip(texts).filter_map(|(path, text)| Some((path, text?))).collect())
}

/// Each setting that makes tests of the examples in comments, with a folder in which it is set.
fn example_settings(
    snapshot: &Snapshot,
    files: &[WorkspacePath],
) -> Vec<(&'static str, WorkspacePath)> {
    let mut found = Vec::new();
    for language in Language::ALL.iter().map(|it| it.info()) {
        let Some((setting, _)) = language.example_tests else { continue };
        let holds_settings = |file: &&WorkspacePath| {
            language.manifests.contains(&file.name())
                || ([".ini", ".toml"].iter().any(|it| file.name().ends_with(it))
                    && snapshot.configures_tests(file))
        };
        let sets_it = |file: &&WorkspacePath| {
            snapshot.read(file).is_ok_and(|it| it.as_str().contains(setting))
        };
        let setters = files.iter().filter(holds_settings).filter(sets_it);
        found.extend(setters.filter_map(|it| Some((setting, it.parent()?))));
    }
    found
}

/// The files of tests, in the order in which they are likely to be needed.
pub(super) struct Ranking<'a> {
    pub(super) tests: Vec<Affected>,
    /// Those that the graph does not show to be reached, likeliest first.
    unreached: Vec<&'a WorkspacePath>,
    all: BTreeSet<&'a WorkspacePath>,
}

impl<'a> Ranking<'a> {
    /// Lists those of the [files] that are certainly reached.
    pub(super) fn new(
        (changes, packages): (&Changes, &PackageGraph),
        files: &'a [(WorkspacePath, String)],
        (subject, reach): (&Subject, &Reach),
        git: Option<&dyn Git>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let snapshot = changes.head();
        let candidates = Vec::from_iter(files.iter().map(|(path, text)| Candidate { path, text }));
        let companions = git.map(|git| history::companions(snapshot, subject, git, task));
        let signs = Features::new(
            changes,
            subject,
            reach,
            companions.unwrap_or_default(),
            &candidates,
            task,
        )?;
        // A like name in another project is chance.
        let mut changed = Circles::new(packages);
        subject.files.keys().for_each(|file| changed.add(file, None, ()));
        let (mut tests, mut unreached) = (Vec::new(), Vec::new());
        for (place, candidate) in candidates.iter().enumerate() {
            let (path, likelihood) = (candidate.path, signs.likelihood(place));
            let is_changed = subject.files.contains_key(path);
            let certain = reach.describe(path).or_else(|| {
                let reason = (is_changed.then_some(Reason::Changed))
                    .or_else(|| reached_set_up(snapshot, path, subject, reach).map(Reason::SetUpBy))
                    .or_else(|| changed.around(path, None).and(likelihood.link.clone()));
                reason.map(|reason| Affected::new(path.clone(), reason))
            });
            let Some(mut test) = certain else {
                unreached.push((likelihood.score, path));
                continue;
            };
            let is_edited = is_changed
                && changes
                    .revised(path)
                    .is_none_or(|it| it.change.status != Status::Moved || it.change.edit.is_some());
            test.reason = match likelihood.reason {
                _ if is_edited => Reason::Changed,
                strongest => strongest.unwrap_or(test.reason),
            };
            test.symbols.extend(subject.files.get(path).into_iter().flatten().cloned());
            test.symbols = test_functions(changes, candidate, test.symbols, task);
            tests.push((is_edited, likelihood.score, test));
        }
        tests.order_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        unreached.order_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Self {
            tests: tests.into_iter().map(|it| it.2).collect(),
            unreached: unreached.into_iter().map(|it| it.1).collect(),
            all: files.iter().map(|it| &it.0).collect(),
        })
    }

    pub(super) fn has_unreached(&self) -> bool {
        !self.unreached.is_empty()
    }

    /// Lists the others too, unless the graph shows that they are out of reach.
    pub(super) fn add_doubtful(
        &mut self,
        (changes, packages): (&Changes, &PackageGraph),
        subject: &Subject,
        (reach, spelled): (&Reach, &[Spelled]),
        task: &Task,
    ) -> Result<(), ChangeError> {
        if !self.has_unreached() {
            return Ok(());
        }
        let snapshot = changes.head();
        let unseen = Unseen::new((snapshot, packages), subject, (reach, spelled), &self.all, task)?;
        for path in self.unreached.drain(..) {
            let doubt = unseen.doubt(path, &Vec::from_iter(set_up(snapshot, path)));
            self.tests.extend(doubt.map(|it| Affected::new(path.clone(), it)));
        }
        Ok(())
    }
}

/// A file that sets a test up, and that the change reaches.
fn reached_set_up(
    snapshot: &Snapshot,
    test: &WorkspacePath,
    subject: &Subject,
    reach: &Reach,
) -> Option<WorkspacePath> {
    let is_reached =
        |it: &WorkspacePath| subject.files.contains_key(it) || reach.describe(it).is_some();
    let rules_it = |it: &&WorkspacePath| it.parent().is_some_and(|it| test.below(&it).is_some());
    let setting = || reach.test_settings.iter().find(rules_it).cloned();
    set_up(snapshot, test).find(is_reached).or_else(setting)
}

fn has_test(path: &WorkspacePath, text: &str) -> bool {
    let signs = LanguageInfo::of(path.name()).map_or(&[][..], |it| it.test_signs);
    // `split(` ends like `it(`, but the name of a macro can end in `test!`.
    let is_sign = |(at, sign): (usize, &str)| {
        sign.contains(['!', ':'])
            || !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '.')
    };
    signs.iter().any(|sign| text.match_indices(sign).any(is_sign))
}

/// Whether a runner takes a file by its name, wherever it is. It can inherit all of its tests.
fn is_named_as_test(path: &WorkspacePath) -> bool {
    let alone = path.root().join(path.name());
    alone.is_some_and(|it| Role::of(&it) == Role::Test)
}

/// The files of shared set-up that a test loads without naming them.
fn set_up(snapshot: &Snapshot, test: &WorkspacePath) -> impl Iterator<Item = WorkspacePath> {
    let name = LanguageInfo::of(test.name()).and_then(|it| it.test_setup);
    test.ancestors()
        .skip(1)
        .filter_map(move |folder| folder.join(name?))
        .filter(|it| snapshot.exists(it))
}

/// Those of a file's symbols that are tests, by what stands in or just above their first line.
fn test_functions(
    changes: &Changes,
    file: &Candidate<'_>,
    mut ids: Vec<SymbolId>,
    task: &Task,
) -> Vec<SymbolId> {
    const LINES_ABOVE: usize = 1;
    if ids.is_empty() {
        return ids;
    }
    let lines = Vec::from_iter(file.text.lines());
    let declared = changes.head.declarations(file.path, task).map(|it| it.1).unwrap_or_default();
    let tests = declared.into_iter().filter(|symbol| {
        let [first, last] = [symbol.range, symbol.selection_range].map(|it| it.start.line as usize);
        let opening = lines.get(first.saturating_sub(LINES_ABOVE)..=last).unwrap_or_default();
        opening.iter().any(|line| has_test(file.path, line))
    });
    let mut tests: BTreeSet<_> = tests.map(|it| it.id).collect();
    ids.retain(|id| tests.remove(id));
    ids
}
