//! The first half of a change: find out what the files now are. It alters nothing, so it can be
//! cancelled.

use std::collections::BTreeSet;
use std::sync::Arc;

use aeromd_core::discovery::{DiscoveryRules, Entry, FolderRules, Status};
use aeromd_core::{EntryKind, Interrupted, Language, Sources, Task, WorkspacePath};
use aeromd_parse::Dialect;

use crate::index::{FileId, Index, Node, Parsed, Record};
use crate::setup::Setup;

/// A part of the workspace as it was and as it is.
pub(super) struct Survey {
    pub(super) old: Vec<FileId>,
    pub(super) entries: Vec<Entry>,
    /// One for each entry. A node has no links yet, unless it is the very node that the index holds.
    pub(super) nodes: Vec<Option<Arc<Node>>>,
}

pub(super) struct Surveyor<'a> {
    pub(super) index: &'a Index,
    pub(super) sources: &'a Sources,
    pub(super) setup: &'a Setup,
    pub(super) task: &'a Task,
}

impl Surveyor<'_> {
    fn everything(&self) -> Result<Survey, Interrupted> {
        let old = self.index.records().map(|(id, _)| id).collect();
        self.load(old, self.setup.walker.walk(self.sources, self.task)?)
    }

    /// Surveys as little around the `touched` paths as gives what a fresh build would.
    pub(super) fn around(&self, touched: &[WorkspacePath]) -> Result<Survey, Interrupted> {
        let starts: BTreeSet<_> = touched.iter().map(|path| self.start_for(path)).collect();
        let is_outermost =
            |start: &&WorkspacePath| !start.ancestors().skip(1).any(|it| starts.contains(&it));
        let (mut old, mut entries, mut reshaped) = (Vec::new(), Vec::new(), false);
        for start in starts.iter().filter(is_outermost) {
            old.extend(self.index.subtree(start));
            match self.same_file(start) {
                Some(record) => entries.push(record.entry.clone()),
                None if self.index.is_cut_by_budget() => return self.everything(),
                None => {
                    let within = self.rules_above(start);
                    entries.extend(self.setup.walker.walk_from(
                        self.sources,
                        start,
                        &within,
                        self.task,
                    )?);
                    reshaped = true;
                }
            }
        }
        // Where a budget runs out depends on the whole tree.
        if reshaped && !self.fits_budgets(&old, &entries) {
            return self.everything();
        }
        self.load(old.into_iter().map(|(id, _)| id).collect(), entries)
    }

    /// The highest path whose record a change at `path` can alter.
    fn start_for(&self, path: &WorkspacePath) -> WorkspacePath {
        let rules = &self.setup.walker.rules;
        let marks_folder = rules.marks_a_package(path.name()) && self.same_file(path).is_none();
        let mut start = rules
            .folder_ruled_by(path)
            .or_else(|| path.parent().filter(|_| marks_folder))
            .unwrap_or_else(|| path.clone());
        while let Some(parent) = start.parent().filter(|parent| !self.is_same_folder(parent)) {
            start = parent;
        }
        start
    }

    fn same_file(&self, path: &WorkspacePath) -> Option<&Record> {
        let (_, record) = self.index.find(path.as_str())?;
        let is_file = self.sources.kind(path) == Some(EntryKind::File)
            && !DiscoveryRules::leaves_out_by_content(self.sources, path);
        (record.is_file() && is_file).then_some(record)
    }

    fn is_same_folder(&self, path: &WorkspacePath) -> bool {
        self.index.find(path.as_str()).is_some_and(|(_, record)| record.is_folder())
            && self.sources.kind(path) == Some(EntryKind::Folder)
    }

    fn rules_above(&self, path: &WorkspacePath) -> FolderRules {
        let parent = path.parent().and_then(|parent| self.index.find(parent.as_str()));
        match parent.map(|(_, record)| &record.entry.status) {
            Some(Status::Folder(rules)) => rules.clone(),
            _ => FolderRules::default(),
        }
    }

    fn fits_budgets(&self, old: &[(FileId, &Record)], new: &[Entry]) -> bool {
        let mut counts = self.index.counts.clone();
        old.iter().for_each(|(_, record)| counts.tally(record, -1));
        new.iter().for_each(|entry| counts.tally(&Record { entry: entry.clone(), node: None }, 1));
        let ran_out = new.iter().filter_map(|it| it.gap.as_ref()).any(|gap| gap.reason.is_budget());
        counts.fit(&self.setup.walker.budgets) && !ran_out
    }

    pub(super) fn load(
        &self,
        old: Vec<FileId>,
        entries: Vec<Entry>,
    ) -> Result<Survey, Interrupted> {
        let nodes = self
            .setup
            .walker
            .threads
            .run(self.task, "parse", &entries, |entry| self.node(entry))?;
        Ok(Survey { old, entries, nodes })
    }

    fn node(&self, entry: &Entry) -> Option<Arc<Node>> {
        let Entry { path, status: Status::File, .. } = entry else { return None };
        let (language, dialect) = (Language::of(path.name())?, Dialect::of(path.name())?);
        if self.setup.walker.languages.as_ref().is_some_and(|wanted| !wanted.contains(&language)) {
            return None;
        }
        let flavor = self.setup.sites.flavor(path, language);
        let old = self.index.find(path.as_str()).and_then(|(_, record)| record.node.as_ref());
        let old = old.filter(|old| old.parsed.flavor == flavor);
        if let Some(old) =
            old.filter(|old| old.stamp.is_some() && old.stamp == self.sources.stamp(path))
        {
            return Some(old.clone());
        }
        let budgets = &self.setup.walker.budgets;
        let (parsed, stamp) = match self.sources.read(path, budgets.file_bytes) {
            Ok((text, stamp)) => (Parsed::new(path, &text, dialect, flavor, budgets), stamp),
            Err(error) => {
                (Parsed { gaps: vec![error.skipping(path)], flavor, ..Parsed::default() }, None)
            }
        };
        Some(Arc::new(match old.filter(|old| *old.parsed == parsed) {
            Some(old) => Node { stamp, ..Node::clone(old) },
            None => Node { language, stamp, parsed: parsed.into(), links: Default::default() },
        }))
    }
}
