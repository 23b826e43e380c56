//! A file's references and backlinks, with those outside code and pages.

use aeromd_core::{Analysis, Found, Skipped, Task, WorkspacePath};
use aeromd_parse::ReferenceKind;

use super::Evidence;
use super::coverage::unread_itself;
use crate::index::Record;
use crate::{Error, Occurrence, Resolution, Rule, Selection, Snapshot, Text, Verdict};

/// All that refers to a file or into a folder, or may.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Backlinks {
    /// The links, imports and paths that lead there, by source and then by position.
    pub found: Found<Evidence>,
    /// The other places that spell its name, and may mean it.
    pub doubts: Vec<Occurrence>,
}

impl From<Backlinks> for Found<Evidence> {
    /// Each file that has a doubt is a gap.
    fn from(Backlinks { mut found, doubts }: Backlinks) -> Self {
        let gaps = doubts.chunk_by(|a, b| a.path == b.path).map(|in_file| {
            let Occurrence { path, range, text, .. } = &in_file[0];
            let message = format!(
                "`{text}` on line {} may refer to it too; look at it",
                range.start.line + 1
            );
            Skipped::new(path.clone(), aeromd_core::SkipReason::Unread, message)
        });
        found.coverage.analysis = found.coverage.analysis.skipping(gaps);
        found
    }
}

impl Snapshot {
    /// A file's [`references`](Self::references), and then the [paths](Self::paths_in) in the rest
    /// of its text. The file can be any text. Analysis covers that file alone.
    ///
    /// # Errors
    /// If no discovered file has this path, or it cannot be read.
    pub fn references_with_mentions(
        &self,
        path: impl AsRef<str>,
    ) -> Result<Found<Evidence>, Error> {
        let (_, source) = self.file(path.as_ref())?;
        let (text, task) = (self.read(source.path())?, Task::default());
        let mut found = self.references(source.path())?;
        let paths = self.paths_in(&Text::new(self, source.path(), text.as_str(), &task));
        let is_known = |it: &Evidence| it.resolution != Resolution::Unchecked;
        found.items.extend(paths.into_iter().map(|it| it.evidence).filter(is_known));
        let gaps = node_gaps(source).chain(text.encoding_gap(source.path()));
        let analysis = Analysis::new(1, gaps.chain(unread_itself(source)).collect());
        found.coverage.analysis =
            analysis.not_reading(source.unread_format().map(|it| (it.extension, 1)));
        Ok(found)
    }
}

impl Selection {
    /// What refers to a file from the selected files, or into a folder from those outside it. The
    /// target need not be selected.
    ///
    /// # Errors
    /// If nothing that was discovered has this path, or the task is stopped.
    pub fn backlinks(&self, path: impl AsRef<str>, task: &Task) -> Result<Backlinks, Error> {
        let snapshot = self.snapshot().including(path.as_ref(), task)?;
        let target = snapshot.path(path)?;
        let mut files = vec![target.clone()];
        if snapshot.is_folder(&target) {
            files = snapshot.paths(|it| it.is_file() && it.path().below(&target).is_some());
        }
        let mut links = Vec::new();
        for file in &files {
            links.extend(snapshot.backlinks(file)?.items);
        }
        let is_source = |path: &WorkspacePath| {
            path.below(&target).is_none() && self.files().binary_search(path).is_ok()
        };
        let searched = self.clone().within(snapshot.clone()).retain(is_source);
        let mut spelled = searched.file_occurrences(std::slice::from_ref(&target), task)?;
        links.retain(|link| is_source(&link.source));
        let paths = spelled.uses.into_iter().map(|it| it.evidence);
        links.extend(paths.filter(|it| it.resolution.target().is_some()));
        let mut doubts = spelled.others.remove(&target).unwrap_or_default();
        links.extend(doubts.iter().filter_map(|it| mention_of(&target, it)));
        links.sort_by(|a, b| (&a.source, a.range.start).cmp(&(&b.source, b.range.start)));

        doubts.retain(|it| matches!(it.verdict, Verdict::Doubt(_)));
        let source = |path: &WorkspacePath| snapshot.index().find(path.as_str()).map(|(_, it)| it);
        let gaps = self.files().iter().filter_map(source).flat_map(node_gaps);
        let gaps = gaps.chain(files.iter().find_map(|it| snapshot.unread_language(it)));
        let mut coverage = spelled.coverage;
        coverage.analysis = coverage.analysis.skipping(gaps.chain(snapshot.setup().gaps()));
        coverage.analysis.unread = self.unread();
        Ok(Backlinks { found: Found::new(links, coverage), doubts })
    }
}

/// Prose that spells a file's path from its own folder or from the root means that file.
fn mention_of(file: &WorkspacePath, place: &Occurrence) -> Option<Evidence> {
    let is_beside = place.path.parent()?.join(&place.text).as_ref() == Some(file);
    let rule = if is_beside { Rule::Relative } else { Rule::Root };
    let leads_there = is_beside || place.text == file.relative();
    (place.verdict == Verdict::Prose && leads_there).then(|| Evidence {
        source: place.path.clone(),
        range: place.range,
        kind: ReferenceKind::Mention,
        text: place.text.clone(),
        resolution: Resolution::Resolved { path: file.clone(), rule, inexact: false },
        anchor: None,
    })
}

fn node_gaps(record: &Record) -> impl Iterator<Item = Skipped> {
    record.node.iter().flat_map(|node| node.gaps()).cloned()
}
