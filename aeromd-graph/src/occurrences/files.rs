//! The places that spell the name of a file or a folder.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use aeromd_core::{Coverage, FileKind, LanguageInfo, Task, WorkspacePath, is_attachment};
use aeromd_parse::paths::WrittenPath;
use aeromd_parse::symbols::Passage;
use aho_corasick::{AhoCorasick, Match};

use super::forms::{Form, Word, has_folders, without_extension, word_around};
use super::{Doubt, Occurrence, Text, Verdict};
use crate::index::{Question, stem};
use crate::resolve::Outcome;
use crate::resolve::paths::is_searched_folder;
use crate::{Error, PathReference, Selection, Snapshot};

/// What spells the names of some files and folders, besides the graph's own references to them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileOccurrences {
    /// The paths that lead to one of them, or into one. They are in order.
    pub uses: Vec<PathReference>,
    /// The prose and the doubts of each that has any, in order.
    pub others: BTreeMap<WorkspacePath, Vec<Occurrence>>,
    /// What was searched.
    pub coverage: Coverage,
}

enum Finding<'a> {
    Use(Box<PathReference>),
    Other(&'a WorkspacePath, Occurrence),
    /// A name with no extension. It is a doubt only if something can add that extension.
    Stem(&'a WorkspacePath, Occurrence),
    /// The extension that a computed path ends in.
    Ending(String),
}

/// Gives those paths of a text that a test accepts.
type PathsIn<'a> =
    dyn Fn(&Text<'_>, &dyn Fn(&WrittenPath) -> bool) -> Vec<PathReference> + Sync + 'a;

struct Finder<'a> {
    snapshot: &'a Snapshot,
    subjects: &'a [WorkspacePath],
    /// For each name without its extension, the subjects that have it. Files of one name are together.
    stems: Vec<Vec<Vec<&'a WorkspacePath>>>,
    matcher: Option<AhoCorasick>,
    /// The subjects that a computed path can name, by the extension that it ends in.
    by_extension: BTreeMap<Option<&'a str>, Vec<&'a WorkspacePath>>,
    /// A path can lead into a folder such as `templates` without spelling its name.
    has_searched_folder: bool,
}

impl Selection {
    /// Gives a verdict to each place in these files that spells the name of a subject, or that
    /// computes a path which could be its own. The subjects must be in order.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn file_occurrences(
        &self,
        subjects: &[WorkspacePath],
        task: &Task,
    ) -> Result<FileOccurrences, Error> {
        self.occurrences_by(
            subjects,
            &|text, is_wanted| text.snapshot().some_paths_in(text, false, is_wanted),
            task,
        )
    }

    /// The same, and quicker, for a caller that has the [paths](Snapshot::path_references) of all
    /// these files.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn file_occurrences_among(
        &self,
        paths: &[PathReference],
        subjects: &[WorkspacePath],
        task: &Task,
    ) -> Result<FileOccurrences, Error> {
        let known_paths = |text: &Text<'_>, is_wanted: &dyn Fn(&WrittenPath) -> bool| {
            let later = &paths[paths.partition_point(|it| it.evidence.source < *text.path)..];
            let own = later.iter().take_while(|it| it.evidence.source == *text.path);
            // The file can have changed since its paths were read.
            let is_in_text = |it: &&PathReference| text.text.get(it.span().bytes()).is_some();
            own.filter(is_in_text).filter(|it| is_wanted(it.written())).cloned().collect()
        };
        self.occurrences_by(subjects, &known_paths, task)
    }

    /// Only the paths that spell the name of a subject, and that lead to it or into it.
    pub(crate) fn paths_into(
        &self,
        subjects: &[WorkspacePath],
        task: &Task,
    ) -> Result<Vec<PathReference>, Error> {
        let finder = Finder::new(self.snapshot(), subjects);
        let found = self.search(task, |text| {
            let matches = finder.matches(text);
            if matches.is_empty() && !finder.has_searched_folder && !text.text.contains('%') {
                return Vec::new();
            }
            let is_wanted = |written: &WrittenPath| {
                finder.has_searched_folder
                    || written.path.contains('%')
                    || holds_one(written, &matches)
            };
            let mut paths = self.snapshot().some_paths_in(text, false, is_wanted);
            paths.retain(|it| it.place().is_some_and(|it| finder.is_subject(it)));
            paths
        })?;
        Ok(found.items)
    }

    fn occurrences_by(
        &self,
        subjects: &[WorkspacePath],
        paths_in: &PathsIn<'_>,
        task: &Task,
    ) -> Result<FileOccurrences, Error> {
        let finder = Finder::new(self.snapshot(), subjects);
        let found = self.search(task, |text| finder.in_text(text, paths_in))?;

        let (mut uses, mut others, mut tentative, mut endings) =
            (Vec::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
        for finding in found.items {
            match finding {
                Finding::Use(reference) => uses.push(*reference),
                Finding::Other(subject, place) => {
                    others.entry(subject.clone()).or_default().push(place)
                }
                Finding::Stem(subject, place) => tentative.push((subject, place)),
                Finding::Ending(ending) => endings.push(ending),
            }
        }
        endings.sort_unstable();
        endings.dedup();
        for (subject, place) in tentative {
            let is_named_in_full = self.snapshot().referrers(subject).next().is_some()
                || uses.iter().any(|it| it.place() == Some(subject));
            if !is_named_in_full || endings.iter().any(|it| subject.name().ends_with(it)) {
                others.entry(subject.clone()).or_default().push(place);
            }
        }
        others.values_mut().for_each(|it| it.sort());
        Ok(FileOccurrences { uses, others, coverage: found.coverage })
    }
}

/// Whether a path takes in one of some matches, which are in the order of their ends.
fn holds_one(written: &WrittenPath, matches: &[Match]) -> bool {
    let bytes = written.span.bytes();
    let next = matches.get(matches.partition_point(|it| it.end() <= bytes.start));
    next.is_some_and(|it| it.start() < bytes.end)
}

impl<'a> Finder<'a> {
    fn new(snapshot: &'a Snapshot, subjects: &'a [WorkspacePath]) -> Self {
        let mut stems = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for subject in subjects.iter().filter(|it| !it.is_root()) {
            let stem = without_extension(subject.name());
            let in_an_address = stem.contains(' ').then(|| stem.replace(' ', "%20"));
            let group = (subject.name(), snapshot.is_folder(subject).then_some(subject));
            for spelling in in_an_address.into_iter().chain([stem.into()]) {
                stems.entry(spelling).or_default().entry(group).or_default().push(subject);
            }
        }
        let mut by_extension = BTreeMap::<_, Vec<_>>::new();
        for subject in subjects {
            let own = subject.name().rsplit_once('.').map(|it| Some(it.1));
            let unstated = LanguageInfo::of(subject.name()).is_none().then_some(None);
            for extension in own.into_iter().chain(unstated) {
                by_extension.entry(extension).or_default().push(subject);
            }
        }
        let is_searched =
            |it: &WorkspacePath| is_searched_folder(it.name()) && snapshot.is_folder(it);
        Self {
            snapshot,
            subjects,
            matcher: AhoCorasick::new(stems.keys()).ok(),
            stems: stems.into_values().map(|it| it.into_values().collect()).collect(),
            by_extension,
            has_searched_folder: subjects.iter().any(is_searched),
        }
    }

    fn matches(&self, text: &Text<'_>) -> Vec<Match> {
        self.matcher.iter().flat_map(|it| it.find_overlapping_iter(text.text)).collect()
    }

    fn is_subject(&self, place: &WorkspacePath) -> bool {
        place.ancestors().any(|it| self.subjects.binary_search(&it).is_ok())
    }

    fn in_text(&self, text: &Text<'_>, paths_in: &PathsIn<'_>) -> Vec<Finding<'a>> {
        if text.lists_patterns() {
            return Vec::new();
        }
        let matches = self.matches(text);
        let words = matches.iter().filter_map(|it| {
            Some((it.pattern().as_usize(), it.start(), word_around(text.text, it.range())?))
        });
        let references = paths_in(text, &|written| {
            // A folder can stand for its index file, and an address can be percent-encoded.
            let can_hide_a_name = written.path.starts_with('.') || written.path.contains('%');
            self.has_searched_folder
                || written.rest.is_some()
                || can_hide_a_name
                || holds_one(written, &matches)
        });
        let mut found = Vec::new();
        for (stem, start, word) in &Vec::from_iter(words) {
            let holder = references
                [..references.partition_point(|it| it.span().bytes().start <= *start)]
                .last();
            let holder = holder.filter(|it| *start < it.span().bytes().end);
            let is_bound = |it: &PathReference| {
                it.evidence.resolution.target().is_some()
                    || it.place().is_some_and(|it| self.is_subject(it))
            };
            if !holder.is_some_and(is_bound) {
                for namesakes in &self.stems[*stem] {
                    found.extend(self.judge_all(text, *start, word, namesakes));
                }
            }
        }
        for reference in references {
            if let Some(pattern) = reference.computed() {
                let ending =
                    pattern.strip_prefix('*').filter(|it| it.starts_with('.') && !it.contains('*'));
                found.extend(ending.map(|it| Finding::Ending(it.into())));
                found.extend(self.computed(text, &reference));
            }
            if reference.place().is_some_and(|it| self.is_subject(it)) {
                found.push(Finding::Use(reference.into()));
            }
        }
        found
    }

    fn computed(&self, text: &Text<'_>, reference: &PathReference) -> Vec<Finding<'a>> {
        let Some(pattern) = reference.pattern() else { return Vec::new() };
        let start = reference.span().bytes().start;
        let length =
            text.around(&(start..start)).1.split(['"', '\'', '`', ' ']).next().map_or(0, str::len);
        let bytes = start..start + length;
        let subjects = self.by_extension.get(&pattern.extension.as_deref()).into_iter().flatten();
        let named = subjects.filter(|it| pattern.fits(it) && !text.is_prose(&bytes));
        named
            .map(|it| Finding::Other(it, text.occurrence(&bytes, Verdict::Doubt(Doubt::Computed))))
            .collect()
    }

    /// A large project has a thousand files called `__init__.py`, so what they share is asked once.
    fn judge_all(
        &self,
        text: &Text<'_>,
        start: usize,
        word: &Word<'_>,
        namesakes: &[&'a WorkspacePath],
    ) -> Vec<Finding<'a>> {
        let is_plain = word.folders.is_empty() && !is_attachment(namesakes[0].name());
        if is_plain && word.form(text, namesakes[0]).is_none() {
            return Vec::new();
        }
        let best = LazyCell::new(|| self.best_fitness(text.path, word, namesakes[0].name()));
        let is_anothers = |it: &WorkspacePath| *best > Some(fitness(text.path, word, it));
        namesakes.iter().filter_map(|it| self.judge(text, start, word, it, is_anothers)).collect()
    }

    /// There is nothing for a word that means something else.
    fn judge(
        &self,
        text: &Text<'_>,
        start: usize,
        word: &Word<'_>,
        subject: &'a WorkspacePath,
        is_anothers: impl Fn(&WorkspacePath) -> bool,
    ) -> Option<Finding<'a>> {
        let in_link = text.reference_at(start);
        if let Some((reference, outcome)) = in_link {
            // With no remote to go by, an address can be that of the repository's own picture.
            let path = subject.relative();
            let is_own = is_attachment(path) && path.contains('/') && !text.is_record();
            if is_own && matches!(outcome, Outcome::External) && reference.target().ends_with(path)
            {
                let place = text.occurrence(&word.bytes, Verdict::Doubt(Doubt::Unresolved));
                return Some(Finding::Other(subject, place));
            }
            // An alias that is not understood looks like the name of a library.
            let is_alias =
                ["~", "@/", "#", "$"].iter().any(|it| reference.target().starts_with(it));
            let is_open = matches!(outcome, Outcome::Missing | Outcome::Unchecked)
                && !reference.target().starts_with('.');
            (is_open || (is_alias && matches!(outcome, Outcome::External))).then_some(())?;
        }
        let form = word.form(text, subject)?;
        if form != Form::Unread && is_anothers(subject) {
            return None;
        }
        let is_code = text.kind() == Some(FileKind::Code);
        let is_name = || is_code && matches!(text.passage(start).0, Passage::Name | Passage::Inert);
        let before = text.around(&word.bytes).0;
        let is_link = ["](", "](<", "]: ", ":doc:`"].iter().any(|it| before.ends_with(it));
        let verdict = match word.folders.starts_with("//") {
            true => Verdict::Prose,
            false if in_link.is_some() && !text.is_record() => Verdict::Doubt(Doubt::Unresolved),
            false if is_name() && !word.is_quoted && !before.ends_with("(<") => return None,
            false if is_link && is_code => Verdict::Doubt(Doubt::String),
            false if text.is_prose(&word.bytes) => Verdict::Prose,
            false => Verdict::Doubt(text.doubt_at(start)),
        };
        let place = text.occurrence(&word.bytes, verdict);
        match form {
            Form::Path => Some(Finding::Other(subject, place)),
            _ if verdict == Verdict::Prose => None,
            Form::Stem => Some(Finding::Stem(subject, place)),
            Form::Address | Form::Unread => Some(Finding::Other(subject, place)),
        }
    }

    /// The [fitness] of the file or folder of a name that a word fits best.
    fn best_fitness(
        &self,
        source: &WorkspacePath,
        word: &Word<'_>,
        name: &str,
    ) -> Option<(bool, usize)> {
        let alike = self.snapshot.index().under(Question::Ending(stem(name))).map(|it| it.1.path());
        alike.filter(|it| it.name() == name).map(|it| fitness(source, word, it)).max()
    }
}

/// Whether a path has the folders of a word in `source`, and how many it shares with `source`.
fn fitness(source: &WorkspacePath, word: &Word<'_>, path: &WorkspacePath) -> (bool, usize) {
    let shared = source.as_str().split('/').zip(path.as_str().split('/'));
    (has_folders(path, word.folders), shared.take_while(|(ours, theirs)| ours == theirs).count())
}

/// Whether a file of code configures a tool, as `vite.config.ts` does.
pub fn is_configuration(path: &WorkspacePath) -> bool {
    path.name().contains("config.")
        || path.name().starts_with("conf.")
        || path.ancestors().any(|it| it.name().starts_with('.'))
}
