use std::sync::Arc;

use aeromd_core::discovery::Status;
use aeromd_core::{
    Budgets, EntryKind, Order, ReadError, SkipReason, Skipped, Sources, WorkspacePath,
};
use aeromd_parse::Facts;

use super::memo::Memo;
use super::site::Sites;
use super::{Outcome, Rule};
use crate::Config;
use crate::index::{FileId, Index, Key, Question, Record, stem};
use crate::setup::Setup;

/// A resolver's only view of the workspace. It notes every question, answered or not, so that a
/// change re-resolves exactly the files that asked about it.
pub(crate) struct Probe<'a> {
    index: &'a Index,
    sources: &'a Sources,
    memo: &'a Memo,
    setup: &'a Setup,
    pub(super) budgets: &'a Budgets,
    asked: Vec<Key>,
    gaps: Vec<Skipped>,
    /// Every step, if a reference is being explained.
    steps: Option<Vec<Step>>,
}

/// One thing that a resolver did.
#[derive(PartialEq)]
pub(crate) enum Step {
    /// It looked at a path, with or without an implied extension.
    Path(String),
    /// It looked for the paths that end in these segments.
    Name(String),
    /// It looked for what a site publishes at a route.
    Route(String),
    /// It read a configuration file.
    Read(WorkspacePath),
}

impl<'a> Probe<'a> {
    pub(crate) fn new(
        index: &'a Index,
        sources: &'a Sources,
        memo: &'a Memo,
        setup: &'a Setup,
    ) -> Self {
        let budgets = &setup.walker.budgets;
        Self {
            index,
            sources,
            memo,
            setup,
            budgets,
            asked: Vec::new(),
            gaps: Vec::new(),
            steps: None,
        }
    }

    /// Makes it note its steps. Its memo must be empty, or the files that were read earlier go unseen.
    pub(crate) fn tracing(self) -> Self {
        Self { steps: Some(Vec::new()), ..self }
    }

    pub(crate) fn into_steps(self) -> Vec<Step> {
        self.steps.unwrap_or_default()
    }

    pub(super) fn trace(&mut self, step: impl FnOnce() -> Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(step());
        }
    }

    pub(crate) fn into_asked(self) -> Vec<Key> {
        self.asked
    }

    pub(super) fn take_gaps(&mut self) -> Vec<Skipped> {
        self.gaps.sort_unstable();
        self.gaps.dedup();
        std::mem::take(&mut self.gaps)
    }

    /// Notes that a configuration file cannot be used.
    pub(super) fn bad_config(&mut self, path: &WorkspacePath, message: impl std::fmt::Display) {
        self.gaps.push(Skipped::new(path.clone(), SkipReason::Config, message));
    }

    /// The configuration of a path's root. A change to it resolves everything again, so this is not noted.
    pub(super) fn config(&self, path: &WorkspacePath) -> &'a Config {
        self.setup.config(path)
    }

    /// The host's own reader of a file, which never changes.
    pub(super) fn scanner_for(&self, file: &WorkspacePath) -> Option<Arc<crate::extensions::Scan>> {
        self.setup.extensions.scanner_for(file).cloned()
    }

    /// A change to the sites resolves everything again too.
    pub(super) fn sites(&self) -> &'a Sites {
        &self.setup.sites
    }

    fn ask(&mut self, question: Question<'_>) -> Key {
        let key = self.index.key(question);
        self.asked.push(key);
        key
    }

    pub(super) fn under<'q>(
        &mut self,
        question: Question<'q>,
    ) -> impl Iterator<Item = (FileId, &'a Record)> + use<'a, 'q> {
        match question {
            Question::Stem(path) => self.trace(|| Step::Path(path.into())),
            Question::Ending(name) => self.trace(|| Step::Name(name.into())),
            _ => {}
        }
        let key = self.ask(question);
        self.index.sifted(key, move |record| question.is_answered_by(record))
    }

    /// The record at exactly this path.
    pub(super) fn find(&mut self, path: impl AsRef<str>) -> Option<(FileId, &'a Record)> {
        self.trace(|| Step::Path(path.as_ref().into()));
        self.record(path.as_ref())
    }

    /// The same, where the path is no candidate for a reference's target.
    fn record(&mut self, path: &str) -> Option<(FileId, &'a Record)> {
        let key = self.ask(Question::Stem(stem(path)));
        self.index.sifted(key, |record| record.path() == path).next()
    }

    /// The records at exactly this path, with or without an implied extension.
    pub(super) fn with_stem(
        &mut self,
        path: String,
    ) -> impl Iterator<Item = (FileId, &'a Record)> + use<'a> {
        self.trace(|| Step::Path(path.clone()));
        let key = self.ask(Question::Stem(&path));
        self.index.sifted(key, move |record| stem(record.path().as_str()) == path)
    }

    /// The path of a record that an earlier question turned up.
    pub(super) fn path_of(&self, id: FileId) -> Option<&'a WorkspacePath> {
        self.index.get(id).map(Record::path)
    }

    /// Each root's folder and name. A change of roots rebuilds everything, so this is not noted.
    pub(super) fn roots(&self) -> impl Iterator<Item = (WorkspacePath, &'a str)> + use<'a> {
        self.sources.root_paths().zip(self.sources.roots().map(|root| root.name()))
    }

    /// Follows a relative path, into another root if it leads there.
    pub(super) fn join(&self, folder: &WorkspacePath, relative: &str) -> Option<WorkspacePath> {
        let across_roots =
            || self.sources.path_at(&format!("{}/{relative}", self.sources.location(folder)?));
        folder.join(relative).or_else(across_roots)
    }

    /// The path of a place on the disk, if that is in a root.
    pub(super) fn at_location(&self, location: &str) -> Option<WorkspacePath> {
        self.sources.path_at(location)
    }

    /// The file at exactly this path: resolved if it is discovered, else excluded if it exists.
    pub(super) fn file(&mut self, path: &WorkspacePath, rule: Rule) -> Option<Outcome> {
        match self.find(path) {
            Some((id, record)) if !record.is_left_out() => {
                record.is_file().then(|| Outcome::resolved(id, rule))
            }
            _ => {
                self.left_out(path).filter(|&it| it != EntryKind::Folder).map(|_| Outcome::Excluded)
            }
        }
    }

    /// Whether `folder` holds a file of this name, discovered or not.
    pub(super) fn holds(&mut self, folder: &WorkspacePath, name: &str) -> bool {
        folder.join(name).is_some_and(|path| self.file(&path, Rule::Relative).is_some())
    }

    /// Whether `path` is, or lies below, something that discovery left out.
    pub(super) fn is_left_out(&mut self, path: &WorkspacePath) -> bool {
        let nearest = self.record(path.as_str()).or_else(|| self.record(path.split().0));
        let nearest = nearest.or_else(|| path.descent().map_while(|it| self.record(it)).last());
        match nearest {
            Some((_, record)) if record.is_left_out() => {
                self.ask(Question::Content(record.path().as_str()));
                true
            }
            _ => false,
        }
    }

    /// What really is at a path that discovery left out. Only here is the file system asked.
    pub(super) fn left_out(&mut self, path: &WorkspacePath) -> Option<EntryKind> {
        self.is_left_out(path).then_some(())?;
        // Anything can be in a submodule that is not checked out.
        let is_unknown =
            || path.ancestors().skip(1).any(|it| self.sources.is_absent_submodule(&it));
        self.sources.kind(path).or_else(|| is_unknown().then_some(EntryKind::Absent))
    }

    /// The text of a configuration file, discovered or not, if there is one.
    pub(super) fn read(&mut self, path: &WorkspacePath) -> Option<String> {
        let text = self.text(path)?;
        self.trace(|| Step::Read(path.clone()));
        text.map_err(|error| self.gaps.push(error.skipping(path))).ok()
    }

    /// The text of any file, if there is one.
    pub(super) fn text(&mut self, path: &WorkspacePath) -> Option<Result<String, ReadError>> {
        self.file(path, Rule::Relative)?;
        self.ask(Question::Content(path.as_str()));
        Some(self.sources.read(path, self.budgets.file_bytes).map(|(text, _)| text.into_string()))
    }

    /// What a node's text says. Only a change to its [interface](super::Resolver::interface) is followed.
    pub(super) fn facts(&mut self, path: &WorkspacePath) -> Option<&'a Facts> {
        self.ask(Question::Interface(path.as_str()));
        Some(&self.record(path.as_str())?.1.node.as_ref()?.parsed.facts)
    }

    /// The same, following any change to the text.
    pub(super) fn all_facts(&mut self, path: &WorkspacePath) -> Option<&'a Facts> {
        self.ask(Question::Content(path.as_str()));
        self.facts(path)
    }

    /// The discovered files below a folder, by path.
    pub(super) fn files_below(&mut self, folder: &WorkspacePath) -> Vec<(FileId, &'a Record)> {
        let (mut files, mut folders) = (Vec::new(), vec![folder.clone()]);
        while let Some(folder) = folders.pop() {
            for (id, record) in self.under(Question::Children(folder.as_str())) {
                folders.extend(record.is_folder().then(|| record.path().clone()));
                files.extend(record.is_file().then_some((id, record)));
            }
        }
        files.order_by_key(|(_, record)| record.path());
        files
    }

    /// Whether a file that is not there would be ignored if it were, as what a build makes is.
    pub(super) fn would_be_ignored(&mut self, file: &WorkspacePath) -> bool {
        let inside = file.ancestors().skip(1).find_map(|folder| {
            match &self.record(folder.as_str())?.1.entry.status {
                Status::Folder(rules) => Some((folder, rules)),
                _ => None,
            }
        });
        inside.is_some_and(|(folder, rules)| {
            self.ask(Question::Content(folder.as_str()));
            self.setup.walker.rules.would_leave_out(file, &folder, rules)
        })
    }

    /// The value of type `T` for `subject`, derived only if nothing remembered still holds.
    pub(super) fn remember<T: Send + Sync + 'static>(
        &mut self,
        subject: impl AsRef<str>,
        derive: impl FnOnce(&mut Self) -> T,
    ) -> Arc<T> {
        let subject = subject.as_ref();
        let key = self.ask(Question::Derived(std::any::type_name::<T>(), subject));
        if let Some((value, gaps)) = self.memo.get(key, subject) {
            self.gaps.extend(gaps);
            return value;
        }
        let mut inner = Self::new(self.index, self.sources, self.memo, self.setup);
        inner.steps = self.steps.as_ref().map(|_| Vec::new());
        let value = Arc::new(derive(&mut inner));
        if let Some((steps, inner)) = self.steps.as_mut().zip(inner.steps.take()) {
            // What it looked at on the way is no candidate for the reference.
            steps.extend(inner.into_iter().filter(|step| matches!(step, Step::Read(_))));
        }
        let gaps = inner.take_gaps();
        self.gaps.extend_from_slice(&gaps);
        self.memo.insert((key, subject), value.clone(), gaps, inner.asked);
        value
    }
}
