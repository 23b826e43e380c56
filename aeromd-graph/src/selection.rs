use std::collections::BTreeMap;

use aeromd_core::discovery::{Entry, Status};
use aeromd_core::{
    Analysis, Coverage, Discovery, Found, Scope, SkipReason, Skipped, SourceText, Task, Unread,
    UnreadFormat, WorkspacePath, is_binary_format,
};

use crate::{Error, Snapshot, Workspace};

/// The discovered files in a [`Scope`], ready to be read.
#[derive(Clone, Debug)]
pub struct Selection {
    snapshot: Snapshot,
    files: Vec<WorkspacePath>,
    discovery: Discovery,
}

impl Snapshot {
    /// The files in `scope`. If a budget cut discovery short, the scope is walked again with a
    /// budget of its own, so narrowing recovers files that the workspace as a whole could not hold.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn select(&self, scope: &Scope, task: &Task) -> Result<Selection, Error> {
        if scope.is_everything() || !self.index().is_cut_by_budget() {
            let mut files = self.files();
            files.retain(|it| scope.contains(it));
            let mut gaps = self.coverage().discovery.skipped;
            gaps.retain(|gap| scope.reaches(&gap.path) || gap.reason == SkipReason::Config);
            let discovery = Discovery::new(files.len(), gaps);
            return Ok(Selection { snapshot: self.clone(), files, discovery });
        }

        let mut walker = self.walker().clone();
        walker.scopes.push(scope.clone());
        let entries = walker.walk(self.sources(), task)?;
        let is_file = |entry: &&Entry| matches!(entry.status, Status::File);
        let mut files: Vec<_> = entries.iter().filter(is_file).map(|it| it.path.clone()).collect();
        files.sort_unstable();
        let gaps = entries.iter().filter_map(|entry| entry.gap.as_deref()).cloned().collect();
        let discovery = Discovery::new(files.len(), gaps);
        Ok(Selection { snapshot: self.widened(entries, task)?, files, discovery })
    }

    /// Those of `paths` that are discovered files. It costs as much as they do, whatever the size
    /// of the workspace.
    pub fn select_files(&self, paths: impl IntoIterator<Item = WorkspacePath>) -> Selection {
        let is_file = |path: &WorkspacePath| {
            self.index().find(path.as_str()).is_some_and(|it| it.1.is_file())
        };
        let mut files: Vec<_> = paths.into_iter().filter(is_file).collect();
        files.sort_unstable();
        files.dedup();
        Selection {
            snapshot: self.clone(),
            discovery: Discovery::new(files.len(), Vec::new()),
            files,
        }
    }

    /// This snapshot, or a wider one if a discovery budget is all that keeps `path` out of it.
    ///
    /// # Errors
    /// If the path is invalid or excluded, or the task is stopped.
    pub fn including(&self, path: impl AsRef<str>, task: &Task) -> Result<Self, Error> {
        match self.file(path.as_ref()) {
            Err(Error::Excluded(path)) => Ok(self.select(&Scope::only(&path), task)?.snapshot),
            _ => Ok(self.clone()),
        }
    }

    /// Adds what another walk found. The gaps stay, since the whole is still not known.
    fn widened(&self, found: Vec<Entry>, task: &Task) -> Result<Self, Error> {
        let known = self.index().records().map(|(_, it)| (it.path().clone(), it.entry.clone()));
        let mut entries: BTreeMap<_, _> = known.collect();
        for entry in found {
            let kept = entries.entry(entry.path.clone()).or_insert_with(|| entry.clone());
            if matches!(kept.status, Status::LeftOut) {
                kept.status = entry.status;
            }
        }
        let (entries, sources) = (entries.into_values().collect(), self.sources().clone());
        Ok(Workspace::assemble(Some(self), entries, sources, self.setup(), task)?.snapshot())
    }
}

impl Selection {
    /// A snapshot that holds these files.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The files, by path.
    pub fn files(&self) -> &[WorkspacePath] {
        &self.files
    }

    /// How completely the scope was listed.
    pub fn discovery(&self) -> &Discovery {
        &self.discovery
    }

    /// The formats among the files whose references are not read.
    pub fn unread(&self) -> Vec<Unread> {
        let formats = self.unread_formats().into_iter().map(|(it, files)| (it.extension, files));
        Analysis::new(0, Vec::new()).not_reading(formats).unread
    }

    pub(crate) fn unread_formats(&self) -> BTreeMap<UnreadFormat, usize> {
        let records = self.files.iter().filter_map(|it| self.snapshot.index().find(it.as_str()));
        let mut counts = BTreeMap::new();
        for format in records.filter_map(|(_, record)| record.unread_format()) {
            *counts.entry(format).or_default() += 1;
        }
        counts
    }

    /// The same files in a wider snapshot.
    pub(crate) fn within(self, snapshot: Snapshot) -> Self {
        Self { snapshot, ..self }
    }

    /// Keeps only some of the files.
    #[must_use]
    pub fn retain(mut self, keep: impl FnMut(&WorkspacePath) -> bool) -> Self {
        self.files.retain(keep);
        self
    }

    /// Reads every text file, across threads, and gathers what `read` makes of each in path order.
    /// It can also report a gap in the file.
    ///
    /// Known binary formats are passed over, and reading stops at
    /// [`scan_bytes`](aeromd_core::Budgets::scan_bytes). The coverage says so.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn scan<T: Send, I: IntoIterator<Item = T>>(
        &self,
        task: &Task,
        read: impl Fn(&WorkspacePath, &SourceText) -> Result<I, Skipped> + Sync,
    ) -> Result<Found<T>, Error> {
        /// Files that are read between two looks at the budget.
        const ROUND: usize = 512;
        let (binary, texts): (Vec<_>, Vec<_>) =
            self.files.iter().cloned().partition(|file| is_binary_format(file.name()));
        let scan_file = |file: &WorkspacePath| match self.snapshot.read_text(file) {
            Ok(text) => {
                let (items, gap) = match read(file, &text) {
                    Ok(items) => (Vec::from_iter(items), text.encoding_gap(file)),
                    Err(gap) => (Vec::new(), Some(gap)),
                };
                (Some(text.as_str().len()), items, gap)
            }
            Err(error) => (None, Vec::new(), Some(error.skipping(file))),
        };

        let (mut items, mut gaps, mut analyzed, mut bytes) = (Vec::new(), Vec::new(), 0, 0);
        let limit = self.snapshot.budgets().scan_bytes;
        for (number, round) in texts.chunks(ROUND).enumerate() {
            if bytes > limit {
                let message =
                    format!("the scan stopped here, past {limit} bytes; narrow it with a glob");
                gaps.push(Skipped::new(round[0].clone(), SkipReason::ScanBudget, message));
                break;
            }
            task.report("scan", number * ROUND, Some(texts.len()));
            let unless_stopped = |file: &_| task.check().map(|()| scan_file(file));
            for result in self.snapshot.walker().threads.map(round, unless_stopped) {
                let (length, found, gap) = result?;
                analyzed += usize::from(length.is_some());
                bytes += length.unwrap_or(0);
                items.extend(found);
                gaps.extend(gap);
            }
        }
        task.check()?;
        let analysis = Analysis::new(analyzed, gaps).excluding(binary);
        Ok(Found::new(items, Coverage::new(self.discovery.clone(), analysis)))
    }
}
