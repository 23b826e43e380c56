//! Paths that plain text mentions. They are found by reading the files, and make no edges.

use aeromd_core::{Analysis, Found, Skipped, Task, WorkspacePath};
use aeromd_parse::Dialect;
use memchr::memmem::Finder;

use super::Evidence;
use super::coverage::{unread_around, unread_itself};
use crate::index::{FileId, Record};
use crate::resolve::{self, Link};
use crate::{Error, Selection, Snapshot};

impl Snapshot {
    /// A file's [`references`](Self::references), and then the paths that the rest of its text
    /// mentions. The file can be any text. Analysis covers that file alone.
    ///
    /// # Errors
    /// If no discovered file has this path, or it cannot be read.
    pub fn references_with_mentions(
        &self,
        path: impl AsRef<str>,
    ) -> Result<Found<Evidence>, Error> {
        let (_, source) = self.file(path.as_ref())?;
        let text = self.read(source.path())?;
        let mut found = self.references(source.path())?;
        found.items.extend(self.mentions(source, text.as_str(), |_| true, |_| true));
        let gaps = node_gaps(source).chain(text.encoding_gap(source.path()));
        let analysis = Analysis::new(1, gaps.chain(unread_itself(source)).collect());
        found.coverage.analysis =
            analysis.not_reading(source.unread_format().map(|it| (it.extension, 1)));
        Ok(found)
    }

    /// The mentions in `text` that `could_match` by their text and lead to a `wanted` file.
    fn mentions(
        &self,
        source: &Record,
        text: &str,
        could_match: impl Fn(&str) -> bool,
        wanted: impl Fn(FileId) -> bool,
    ) -> Vec<Evidence> {
        let folder = source.path().parent().unwrap_or_else(|| source.path().root());
        let resolve = |path: &str| {
            resolve::mention(&mut self.probe(), &folder, path)
                .filter(|it| it.target().is_some_and(&wanted))
        };
        let references =
            source.node.as_ref().map_or(&[][..], |node| node.parsed.facts.references());
        let dialect = Dialect::of(source.path().name());

        let mut found = Vec::new();
        for mention in
            aeromd_parse::mentions(text, dialect, |it| could_match(it) && resolve(it).is_some())
        {
            let before = references.partition_point(|it| it.span().start <= mention.span().start);
            let is_reference =
                references[..before].last().is_some_and(|it| mention.span().start < it.span().end);
            if let Some(outcome) = resolve(mention.target()).filter(|_| !is_reference) {
                let link = Link { reference: 0, name: None, outcome };
                found.push(Evidence::new(self.index(), source, &mention, &link));
            }
        }
        found
    }
}

impl Selection {
    /// The [`backlinks`](Snapshot::backlinks) to a file from the selected files, and then the
    /// places where their text mentions its path. The target need not be selected.
    ///
    /// # Errors
    /// If no discovered file has this path, or the task is stopped.
    pub fn backlinks_with_mentions(
        &self,
        path: impl AsRef<str>,
        task: &Task,
    ) -> Result<Found<Evidence>, Error> {
        let snapshot = self.snapshot().including(path.as_ref(), task)?;
        let (target, record) = snapshot.file(path.as_ref())?;
        let name = record.path().name();
        let finder = Finder::new(name);
        let source = |path: &WorkspacePath| snapshot.index().find(path.as_str()).map(|(_, it)| it);

        let mut found = self.scan(task, |path, text| {
            let may_mention =
                path != record.path() && finder.find(text.as_str().as_bytes()).is_some();
            let mentions = source(path).filter(|_| may_mention).map(|source| {
                snapshot.mentions(source, text.as_str(), |it| it.ends_with(name), |id| id == target)
            });
            Ok(mentions.unwrap_or_default())
        })?;
        let mut links = snapshot.backlinks(record.path())?.items;
        links.retain(|link| self.files().binary_search(&link.source).is_ok());
        found.items.splice(..0, links);
        let gaps = self.files().iter().filter_map(source).flat_map(node_gaps);
        // An import need not spell its target's path, so the text of an unread file proves nothing.
        let unread = self.unread_formats();
        let doubts = unread_around(record, unread.iter().map(|(&format, &files)| (format, files)));
        found.coverage.analysis = found.coverage.analysis.skipping(gaps.chain(doubts));
        found.coverage.analysis.unread = self.unread();
        Ok(found)
    }
}

fn node_gaps(record: &Record) -> impl Iterator<Item = Skipped> {
    record.node.iter().flat_map(|node| node.gaps()).cloned()
}
