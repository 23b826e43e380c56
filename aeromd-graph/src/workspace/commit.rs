//! The second half of a change: put a survey into the index, and resolve all that it affects.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use aeromd_core::discovery::Entry;
use aeromd_core::{Sources, WorkspacePath};

use super::survey::Survey;
use super::watchers::{Questions, Watchers};
use crate::index::{FileId, Index, Key, Node, Question};
use crate::resolve::{Links, Memo, Probe, have_same_interface, resolve};
use crate::setup::Setup;

/// What resolution has asked and worked out so far.
#[derive(Default)]
pub(super) struct Ledger {
    watchers: Watchers,
    memo: Memo,
}

/// The nodes that a commit removed, and those that it added, changed or resolved again.
pub(super) struct Touched {
    removed: Vec<WorkspacePath>,
    resolved: Vec<FileId>,
}

impl Touched {
    pub(super) fn paths(self, index: &Index) -> BTreeSet<WorkspacePath> {
        let resolved = self.resolved.iter().filter_map(|&id| Some(index.get(id)?.path().clone()));
        resolved.chain(self.removed).collect()
    }
}

impl Ledger {
    pub(super) fn commit(
        &mut self,
        index: &mut Index,
        survey: Survey,
        sources: &Sources,
        setup: &Setup,
    ) -> Touched {
        let mut fired = Vec::new();
        let kept: Vec<_> = survey.entries.iter().map(|entry| same_record(index, entry)).collect();
        let removed = self.remove_others(index, &survey.old, &kept, &mut fired);

        let is_first = index.records().next().is_none() && survey.old.is_empty();
        let (mut added, mut stale) = (Vec::new(), Vec::new());
        for ((entry, node), kept) in survey.entries.into_iter().zip(survey.nodes).zip(kept) {
            if node.is_none() && !survey.old.is_empty() {
                fired.push(index.key(Question::Content(entry.path.as_str())));
            }
            let id = match kept {
                Some(id) => {
                    index.set_entry(id, entry);
                    id
                }
                None => {
                    let id = index.insert(entry);
                    added.push(id);
                    id
                }
            };
            let Some(node) = node else { continue };
            let old = index.get(id).and_then(|record| record.node.as_ref());
            if old.is_some_and(|old| Arc::ptr_eq(old, &node)) {
                continue;
            }
            let is_same_text = old.is_some_and(|old| Arc::ptr_eq(&old.parsed, &node.parsed));
            if !is_same_text {
                stale.push(id);
            }
            if let Some((old, record)) = old.zip(index.get(id)).filter(|_| !is_same_text) {
                let path = record.path().as_str();
                let is_same = have_same_interface(&old.parsed.facts, &node.parsed.facts);
                fired.extend((!is_same).then(|| index.key(Question::Interface(path))));
                fired.push(index.key(Question::Content(path)));
            }
            // Links name records by id, so those made for another index must not enter this one.
            let links = if is_same_text { node.links.clone() } else { Links::default() };
            index
                .set_node(id, Some(Arc::new(Node { links, parsed: node.parsed.clone(), ..*node })));
        }

        // In a first build nothing has asked anything yet.
        index.file(&added, setup.walker.threads, (!is_first).then_some(&mut fired));
        fired.sort_unstable();
        fired.dedup();
        self.memo.invalidate(&mut fired);
        fired.into_iter().for_each(|key| stale.extend(self.watchers.of(key)));
        stale.sort_unstable();
        stale.dedup();
        self.resolve_files(index, &stale, sources, setup);
        Touched { removed, resolved: stale }
    }

    fn remove_others(
        &mut self,
        index: &mut Index,
        old: &[FileId],
        kept: &[Option<FileId>],
        fired: &mut Vec<Key>,
    ) -> Vec<WorkspacePath> {
        let kept: BTreeSet<_> = kept.iter().flatten().collect();
        let gone: Vec<_> = old.iter().filter(|id| !kept.contains(id)).copied().collect();
        let paths = gone.iter().filter_map(|&id| Some(index.get(id)?.path().clone())).collect();
        gone.iter().for_each(|&id| index.remove(id, fired));
        self.watchers.replace(gone.into_iter().map(|id| (id, Questions::default())).collect());
        paths
    }

    fn resolve_files(
        &mut self,
        index: &mut Index,
        files: &[FileId],
        sources: &Sources,
        setup: &Setup,
    ) {
        let results = setup.walker.threads.map(files, |&id| {
            let record = index.get(id)?;
            let Node { language, stamp, parsed, .. } = record.node.as_deref()?;
            let mut probe = Probe::new(index, sources, &self.memo, setup);
            let links = resolve(&mut probe, record.path(), parsed.facts.references());
            let node = Node { language: *language, stamp: *stamp, parsed: parsed.clone(), links };
            Some((id, Arc::new(node), Questions::new(&probe.into_asked())))
        });
        let (nodes, questions): (Vec<_>, Vec<_>) = results
            .into_iter()
            .flatten()
            .map(|(id, node, asked)| ((id, node), (id, asked)))
            .unzip();
        self.watchers.replace(questions);
        index.set_nodes(nodes, setup.walker.threads);
    }
}

/// The record that is filed under the same keys as `new`, and so can be updated in place.
fn same_record(index: &Index, new: &Entry) -> Option<FileId> {
    let (id, old) = index.find(new.path.as_str())?;
    let same_status = discriminant(&old.entry.status) == discriminant(&new.status);
    (same_status && old.entry.gap == new.gap).then_some(id)
}
