//! The files and symbols that an impact is about.

use std::collections::BTreeMap;

use aeromd_core::{Task, WorkspacePath};
use aeromd_symbols::{Symbol, SymbolId, SymbolKind};

use crate::{ChangeError, Changes, Edit, Status};

#[derive(Default)]
pub(super) struct Subject {
    /// Each file, with those of its symbols that changed or were named.
    pub(super) files: BTreeMap<WorkspacePath, Vec<SymbolId>>,
    /// The symbols whose uses are sought in the head.
    pub(super) present: Vec<Symbol>,
    /// Those that only the base has uses of.
    pub(super) former: Vec<SymbolId>,
}

impl Subject {
    pub(super) fn new(
        changes: &Changes,
        targets: &[String],
        task: &Task,
    ) -> Result<Self, ChangeError> {
        let mut subject = Self::default();
        subject.files.extend(changes.files().map(|it| (it.path.clone(), Vec::new())));
        for change in changes
            .symbols
            .iter()
            .filter(|it| it.edit != Some(Edit::Formatting) || it.status != Status::Modified)
        {
            let symbol = &change.symbol;
            subject
                .files
                .entry(changes.followed(&symbol.path).clone())
                .or_default()
                .push(symbol.id.clone());
            subject.former.extend(change.previous_id.clone());
            match change.status {
                Status::Removed => subject.former.push(symbol.id.clone()),
                _ => subject.present.push(symbol.clone()),
            }
        }
        for target in targets {
            subject.add(changes, target, task)?;
        }
        subject.present.retain(|it| it.kind != SymbolKind::Impl);
        Ok(subject)
    }

    fn add(&mut self, changes: &Changes, target: &str, task: &Task) -> Result<(), ChangeError> {
        let (graph, snapshot) = (&changes.head, changes.head());
        let mut files = Vec::new();
        if let Ok(path) = snapshot.path(target) {
            files.extend(
                snapshot.files().into_iter().filter(|it| *it == path || it.below(&path).is_some()),
            );
            if files.is_empty() && self.files.contains_key(&path) {
                return Ok(());
            }
        }
        if files.is_empty() {
            for symbol in graph.only(target, task)? {
                self.files.entry(symbol.path.clone()).or_default().push(symbol.id.clone());
                self.present.push(symbol);
            }
        }
        // The files of a folder are too many to follow each of their symbols.
        if let [only] = &files[..] {
            self.present.extend(graph.declarations(only, task).into_iter().flat_map(|it| it.1));
        }
        files.into_iter().for_each(|file| _ = self.files.entry(file).or_default());
        Ok(())
    }
}
