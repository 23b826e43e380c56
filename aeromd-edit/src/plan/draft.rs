use std::collections::BTreeMap;

use aeromd_core::{Language, LineIndex, Order, Range, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;

use super::check::{self, moved_version};
use super::proof::{self, Promise};
use super::step::Step;
use super::{
    Captured, Creation, Deletion, EditPlan, FORMAT_VERSION, FileEdit, Move, PlanError, Preview,
    TextEdit,
};
use crate::{Concern, EditError, Mention};

/// Changes that are not yet bound to any text: what a provider proposes.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    edits: BTreeMap<WorkspacePath, Vec<(Range, String)>>,
    moves: Vec<(WorkspacePath, WorkspacePath)>,
    creations: BTreeMap<WorkspacePath, String>,
    deletions: Vec<WorkspacePath>,
    languages: Vec<Language>,
    pub(crate) concerns: Vec<Concern>,
    pub(crate) accepted: Vec<Concern>,
    pub(crate) mentions: Vec<Mention>,
}

impl Draft {
    /// Replaces a range of a file's current text. Insertions at one place keep their order.
    pub fn edit(&mut self, file: &WorkspacePath, range: Range, text: impl Into<String>) {
        self.edits.entry(file.clone()).or_default().push((range, text.into()));
    }

    pub(crate) fn edits(&self, file: &WorkspacePath) -> bool {
        self.edits.contains_key(file)
    }

    pub(crate) fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Moves a file or folder, after the edits.
    pub fn rename(&mut self, from: WorkspacePath, to: WorkspacePath) {
        self.moves.push((from, to));
    }

    /// Makes a file, or adds to the end of one that this draft makes.
    pub fn create(&mut self, file: WorkspacePath, text: &str) {
        self.creations.entry(file).or_default().push_str(text);
    }

    /// Deletes a text file.
    pub fn delete(&mut self, file: WorkspacePath) {
        self.deletions.push(file);
    }

    /// Makes the plan stale after any change to a file of these languages.
    #[must_use]
    pub fn depending_on(self, languages: Vec<Language>) -> Self {
        Self { languages, ..self }
    }

    /// Binds the changes to the texts of `snapshot`, and checks them as applying would. Each
    /// reference and use that they leave alone must lead where it did, or is among the concerns.
    ///
    /// # Errors
    /// If there are no changes, two overlap, or one does not fit its file.
    pub fn preview(
        self,
        graph: impl Into<SymbolGraph>,
        title: &str,
        task: &Task,
    ) -> Result<Preview, EditError> {
        self.prove(&graph.into(), title, Promise::KeepsTheRest, task)
    }

    /// The same for a plan that makes another promise.
    pub(crate) fn prove(
        self,
        graph: &SymbolGraph,
        title: &str,
        promise: Promise,
        task: &Task,
    ) -> Result<Preview, EditError> {
        let snapshot = graph.snapshot();
        let (mut preview, steps) = self.bound(snapshot, title, task)?;
        let after = snapshot.with_changes(steps.iter().map(Step::change), task)?;
        let mut broken = proof::broken(&preview.plan, &steps, graph, &after, promise, task)?;
        broken.append(&mut preview.concerns);
        preview.concerns = broken;
        preview.describe_concerns(snapshot);
        Ok(preview)
    }

    /// For changes that have been proved against another snapshot.
    pub(crate) fn unproved(
        self,
        snapshot: &Snapshot,
        title: &str,
        task: &Task,
    ) -> Result<Preview, EditError> {
        let (mut preview, _) = self.bound(snapshot, title, task)?;
        preview.describe_concerns(snapshot);
        Ok(preview)
    }

    fn bound(
        self,
        snapshot: &Snapshot,
        title: &str,
        task: &Task,
    ) -> Result<(Preview, Vec<Step>), EditError> {
        let edits = self.edits.into_iter().map(|(path, edits)| file_edit(snapshot, &path, edits));
        let moves = self.moves.iter().map(|(from, to)| {
            Ok(Move {
                from: from.to_string(),
                to: to.to_string(),
                version: moved_version(snapshot, from, task)?,
            })
        });
        let deletions = self.deletions.iter().map(|path| {
            Ok(Deletion { path: path.to_string(), version: snapshot.read(path)?.version() })
        });
        let scope = (!self.languages.is_empty())
            .then(|| Captured::new(snapshot, self.languages, task))
            .transpose()?;
        let mut plan = EditPlan {
            version: FORMAT_VERSION,
            title: title.into(),
            edits: edits.collect::<Result<_, _>>()?,
            moves: moves.collect::<Result<_, EditError>>()?,
            creations: self
                .creations
                .into_iter()
                .map(|(path, text)| Creation { path: path.to_string(), text })
                .collect(),
            deletions: deletions.collect::<Result<_, EditError>>()?,
            scope,
            fingerprint: String::new(),
        };
        plan.edits.retain(|file| !file.edits.is_empty());
        plan.fingerprint = plan.expected_fingerprint();
        let steps = check::steps(&plan, snapshot, task)?;
        let diff = super::diff::unified(&steps, snapshot, task)?;
        let (concerns, accepted, mentions) = (self.concerns, self.accepted, self.mentions);
        Ok((Preview { plan, diff, concerns, accepted, unconfirmed: Vec::new(), mentions }, steps))
    }
}

fn file_edit(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    mut edits: Vec<(Range, String)>,
) -> Result<FileEdit, EditError> {
    let source = snapshot.read(path)?;
    let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
    let line_end = text
        .find(['\r', '\n'])
        .map_or("\n", |at| if text[at..].starts_with("\r\n") { "\r\n" } else { &text[at..=at] });
    edits.order_by_key(|&(range, _)| range);
    edits.dedup_by(|later, first| later == first && later.0.start < later.0.end);
    let edits = edits.into_iter().map(|(range, new_text)| {
        let span = lines.span(range).ok_or_else(|| PlanError::Stale(path.to_string()))?;
        let new_text = new_text.replace("\r\n", "\n").replace('\n', line_end);
        Ok(TextEdit { range, old_text: text[span.bytes()].into(), new_text })
    });
    let mut edits: Vec<_> = edits.collect::<Result<_, PlanError>>()?;
    edits.retain(|edit| edit.old_text != edit.new_text);
    Ok(FileEdit { path: path.to_string(), version: source.version(), edits })
}
