//! The places that spell the name of a file or a folder.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range as Bytes;

use aeromd_core::words::is_word;
use aeromd_core::{
    Coverage, FileKind, LanguageInfo, Task, UnreadFormat, WorkspacePath, is_attachment,
};
use aeromd_parse::symbols::Passage;
use aho_corasick::AhoCorasick;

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

struct Finder<'a> {
    snapshot: &'a Snapshot,
    subjects: &'a [WorkspacePath],
    /// For each name without its extension, the subjects that have it. Files of one name are together.
    stems: Vec<Vec<Vec<&'a WorkspacePath>>>,
    matcher: Option<AhoCorasick>,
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
        let (snapshot, mut stems) = (self.snapshot(), BTreeMap::<_, BTreeMap<_, Vec<_>>>::new());
        for subject in subjects.iter().filter(|it| !it.is_root()) {
            let stem = without_extension(subject.name());
            let in_an_address = stem.contains(' ').then(|| stem.replace(' ', "%20"));
            let group = (subject.name(), snapshot.is_folder(subject).then_some(subject));
            for spelling in in_an_address.into_iter().chain([stem.into()]) {
                stems.entry(spelling).or_default().entry(group).or_default().push(subject);
            }
        }
        let matcher = AhoCorasick::new(stems.keys()).ok();
        let stems = stems.into_values().map(|it| it.into_values().collect()).collect();
        let has_searched_folder =
            subjects.iter().any(|it| is_searched_folder(it.name()) && snapshot.is_folder(it));
        let finder = Finder { snapshot, subjects, stems, matcher, has_searched_folder };
        let found = self.search(task, |text| finder.in_text(text))?;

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

/// A style sheet's partial is named without its underscore too.
fn without_extension(name: &str) -> &str {
    let name = name.strip_prefix('_').filter(|_| name.ends_with("ss")).unwrap_or(name);
    name.rsplit_once('.').map(|it| it.0).filter(|it| !it.is_empty()).unwrap_or(name)
}

/// A word of a text that holds a subject's name.
struct Word<'a> {
    /// The whole word.
    bytes: Bytes<usize>,
    /// The folders before the name, with their last slash.
    folders: &'a str,
    /// What follows the name without its extension.
    rest: &'a str,
    is_quoted: bool,
}

impl<'a> Finder<'a> {
    fn is_subject(&self, place: &WorkspacePath) -> bool {
        place.ancestors().any(|it| self.subjects.binary_search(&it).is_ok())
    }

    fn in_text(&self, text: &Text<'_>) -> Vec<Finding<'a>> {
        if text.lists_patterns() {
            return Vec::new();
        }
        let matches = self.matcher.iter().flat_map(|it| it.find_overlapping_iter(text.text));
        let matches = Vec::from_iter(matches);
        let words = matches.iter().filter_map(|it| {
            Some((it.pattern().as_usize(), it.start(), word_around(text.text, it.range())?))
        });
        let spells = |written: &aeromd_parse::paths::WrittenPath| {
            let bytes = written.span.bytes();
            let next = matches.partition_point(|it| it.end() <= bytes.start);
            self.has_searched_folder || written.rest.is_some() || matches.get(next).is_some_and(|it| it.start() < bytes.end)
                // A folder can stand for its index file, and an address can be percent-encoded.
                || written.path.starts_with('.') || written.path.contains('%')
        };
        let references = self.snapshot.some_paths_in(text, false, spells);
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
        let named = self.subjects.iter().filter(|it| pattern.fits(it) && !text.is_prose(&bytes));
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
        if is_plain && self.form(text, word, namesakes[0]).is_none() {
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
        let form = self.form(text, word, subject)?;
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

    /// How a word could name a subject.
    fn form(&self, text: &Text<'_>, word: &Word<'_>, subject: &WorkspacePath) -> Option<Form> {
        let (name, own) = (subject.name(), UnreadFormat::of(subject.name()));
        let extension = name.rsplit_once(without_extension(name)).map_or("", |it| it.1);
        let unread = UnreadFormat::of(text.path.name())
            .filter(|it| text.kind().is_none() && !it.has_only_paths());
        if unread.is_some_and(|it| {
            Some(it) == own || (LanguageInfo::of(name).is_some() && it.could_refer_to(name))
        }) {
            return Some(Form::Unread);
        }
        let fits = has_folders(subject, word.folders);
        if self.snapshot.is_folder(subject) {
            return self
                .folder_form(text, word, subject, word.rest.strip_prefix(extension)?)
                .filter(|_| fits);
        }
        if word.rest == extension
            && (extension.len() > 1
                || word.folders.contains('/')
                || name.starts_with(['.'])
                || !name.starts_with(char::is_lowercase))
        {
            // A build can copy any other file to a folder that we do not know.
            let could_be_it = fits || !LanguageInfo::is_page(name);
            return (could_be_it && !word.folders.contains("node_modules/")).then_some(Form::Path);
        }
        let is_for_tools =
            !matches!(text.kind(), Some(FileKind::Code)) || is_configuration(text.path);
        let has_folder = word.folders.contains(|c: char| c.is_alphanumeric() || "~@".contains(c));
        let is_page = LanguageInfo::is_page(name);
        let is_built = [".js", ".mjs", ".cjs", ".d.ts", ".css"].contains(&word.rest)
            && matches!(extension, ".ts" | ".tsx" | ".mts" | ".cts" | ".scss" | ".sass" | ".less");
        // Only some kinds of file are ever asked for without their extensions.
        let can_be_bare = own.is_some()
            || aeromd_parse::data::Format::of(name).is_some()
            || matches!(extension, ".properties" | ".sql" | ".txt");
        match word.rest.trim_end_matches('/') {
            ".o" | ".lo" | ".obj" if matches!(extension, ".c" | ".cc" | ".cpp" | ".cxx") => {
                Some(Form::Address).filter(|_| text.kind().is_none())
            }
            _ if !can_be_bare => None,
            _ if is_built => Some(Form::Address).filter(|_| text.kind().is_none()),
            "" | ".html" if is_page => {
                let is_address =
                    !word.folders.is_empty() || text.around(&word.bytes).0.ends_with(":doc:`");
                let is_from_code = text.kind() == Some(FileKind::Code) && !word.is_quoted;
                (is_address && fits && (is_for_tools || is_from_code || word.folders.is_empty()))
                    .then_some(Form::Address)
            }
            "" if has_folder && fits => {
                let is_route =
                    word.folders.starts_with('/') && self.snapshot.loader_of(subject).is_none();
                (!is_route).then_some(Form::Address)
            }
            "" if word.folders.is_empty()
                && word.is_quoted
                && text.kind() == Some(FileKind::Code) =>
            {
                let is_looked_up = LanguageInfo::of(name).is_none()
                    && !is_attachment(name)
                    && own.is_none_or(UnreadFormat::is_markup);
                is_looked_up.then_some(Form::Stem)
            }
            _ => None,
        }
    }

    fn folder_form(
        &self,
        text: &Text<'_>,
        word: &Word<'_>,
        folder: &WorkspacePath,
        rest: &str,
    ) -> Option<Form> {
        let is_code = text.kind() == Some(FileKind::Code) && !is_configuration(text.path);
        let (before, after) = text.around(&word.bytes);
        if rest.is_empty() && word.folders.is_empty() {
            let line = format!("{before}{after}").to_ascii_lowercase();
            let is_about_files = ["path", "dir", "folder", "join", "cd ", "glob", "static"]
                .iter()
                .any(|it| line.contains(it));
            let is_key = after.trim_start_matches(['"', '\'']).trim_start().starts_with([':', '=']);
            let is_operand = text.kind().is_none()
                && !text.is_markup()
                && !word.is_quoted
                && before.contains([' ', '\t'])
                && text.doubt_at(word.bytes.start) == Doubt::Setting
                && aeromd_parse::data::Format::of(text.path.name()).is_none();
            return (!is_key && ((is_about_files && (word.is_quoted || !is_code)) || is_operand))
                .then_some(Form::Address);
        }
        let next = if rest.is_empty() { "" } else { rest.strip_prefix('/')?.split('/').next()? };
        let is_there = next.is_empty()
            || folder.join(next).is_some_and(|it| {
                self.snapshot.index().under(Question::Stem(stem(it.as_str()))).next().is_some()
            });
        let is_route = word.folders.starts_with('/') && !rest.contains('.');
        let holds_routes = || {
            let files = self.snapshot.files();
            let mut inside = files.iter().filter(|it| it.below(folder).is_some());
            inside
                .any(|it| LanguageInfo::is_page(it.name()) || self.snapshot.loader_of(it).is_some())
        };
        ((is_there || (!is_code && !rest.contains('@')))
            && (!is_route || (!is_code && !text.is_markup()) || holds_routes()))
        .then_some(Form::Path)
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

/// How a word could name a subject.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// It ends in its name, or goes through it.
    Path,
    /// It is its path with no extension, or with the one that a build gives it.
    Address,
    /// It is a string of its name with no extension.
    Stem,
    /// It is in a language whose imports are not read.
    Unread,
}

/// The word around some bytes, if they are a whole name in it or that up to a dot.
fn word_around(text: &str, stem: Bytes<usize>) -> Option<Word<'_>> {
    const LONGEST: usize = 300;
    let is_part = |c: char| is_word(c) || "._-/@+~".contains(c);
    let before = &text[text.ceil_char_boundary(stem.start.saturating_sub(LONGEST))..stem.start];
    let after = &text[stem.end..text.floor_char_boundary(stem.end + LONGEST)];
    let is_joined = |c: char| is_word(c) || c == '-';
    let before = before.strip_suffix('_').filter(|it| !it.ends_with(is_joined)).unwrap_or(before);
    if before.ends_with(|c| is_joined(c) || c == '.' || c == '@') && !before.ends_with("\\n")
        || after.starts_with(is_joined)
    {
        return None;
    }
    let folders =
        if before.ends_with('/') { &before[before.trim_end_matches(is_part).len()..] } else { "" };
    let rest = after.split(|c| !is_part(c)).next().unwrap_or_default().trim_end_matches('.');
    let underscore = usize::from(text[..stem.start].ends_with('_'));
    let bytes = stem.start - underscore - folders.len()..stem.end + rest.len();
    let is_quoted = text[..bytes.start].ends_with(['"', '\'', '`'])
        && text[bytes.end..].starts_with(['"', '\'', '`']);
    Some(Word { bytes, folders, rest, is_quoted })
}

/// Whether the folders that are written before a name end those of a path.
fn has_folders(path: &WorkspacePath, written: &str) -> bool {
    let written =
        written.rsplit('/').skip(1).take_while(|it| !matches!(*it, "" | "." | ".." | "@" | "~"));
    let mut own = path.relative().rsplit('/').skip(1);
    written.into_iter().all(|folder| own.next().is_none_or(|it| it == folder))
}

/// Whether a file of code configures a tool, as `vite.config.ts` does.
pub fn is_configuration(path: &WorkspacePath) -> bool {
    path.name().contains("config.")
        || path.name().starts_with("conf.")
        || path.ancestors().any(|it| it.name().starts_with('.'))
}
