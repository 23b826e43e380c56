//! The answers that change files: renames, moves and quick fixes.

use aeromd::ide::protocol::{FileOperation, Identifier, Operation, TextEdit, WorkspaceEdit};
use aeromd::ide::{self, EditPlan, Heading, Place, Preview};
use aeromd::parse::data::Format;
use aeromd::{Cursor, Edit, Error, Item, Range, WorkspacePath};
use serde_json::{Value, json};

use crate::requests::{Answer, Call};
use crate::wire::{Fault, Question, Renames, notification};

impl Call<'_> {
    pub(super) fn actions(&mut self, path: &WorkspacePath, asked: &Question) -> Answer {
        let (at, takes_actions) =
            (self.columns.place(path, asked.range.start)?, self.client.takes_actions);
        let is_wanted = |kind: &str| {
            let is_within = |only: &Value| {
                only.as_str().is_some_and(|it| format!("{kind}.").starts_with(&format!("{it}.")))
            };
            takes_actions
                && asked.context["only"].as_array().is_none_or(|it| it.iter().any(is_within))
        };
        let mut actions = Vec::from_iter(
            is_wanted("refactor.move").then(|| self.move_action(&at)).transpose()?.flatten(),
        );
        let fixes = is_wanted("quickfix")
            .then(|| self.snapshot.quick_fixes(path, asked.range))
            .transpose()?;
        for fix in fixes.into_iter().flatten() {
            let edit = match self.edit(&fix.preview.plan, 0) {
                Err(Fault::FileOperation) => continue,
                edit => edit?,
            };
            actions.push(json!({
                "title": fix.preview.plan.title,
                "kind": "quickfix",
                "diagnostics": [super::diagnostics::diagnostic(&mut self.columns, &fix.problem)?],
                "isPreferred": fix.is_preferred,
                "edit": edit,
            }));
        }
        Ok(actions.into())
    }

    /// An editor has no place for the doubts of an action, so only a complete move is offered.
    fn move_action(&mut self, at: &Place) -> Result<Option<Value>, Fault> {
        let Some(offer) =
            self.snapshot.move_to_offer(at).filter(|_| self.client.takes_file_operations)
        else {
            return Ok(None);
        };
        let preview = match self.snapshot.plan(Edit::refactor(at.clone(), at.position, &offer.id)) {
            Err(Error::Edit(_)) => return Ok(None),
            preview => preview?,
        };
        let edit = preview.is_complete().then(|| self.edit(&preview.plan, 0)).transpose()?;
        Ok(edit.map(|edit| json!({"title": offer.title, "kind": offer.kind, "edit": edit})))
    }

    pub(super) fn prepare_rename(&mut self, at: &Place) -> Answer {
        let cursor = self.serves_names(at).then(|| self.snapshot.cursor(at)).transpose()?;
        let Some(Cursor { range, item, .. }) = cursor.flatten() else { return Ok(Value::Null) };
        let (range, name) = match item {
            Item::Symbol(parts) => (range, parts.first().name.clone()),
            Item::File(path) => (
                range,
                path.name()
                    .rsplit_once('.')
                    .filter(|_| self.snapshot.is_node(&path))
                    .map_or(path.name(), |it| it.0)
                    .into(),
            ),
            Item::Folder(path) => (range, path.name().into()),
            Item::Anchor(path, anchor) => match Heading::new(self.snapshot, &path, anchor) {
                Ok(heading) => (if range == anchor { heading.range } else { range }, heading.text),
                Err(ide::EditError::NoHeading { .. }) => return Ok(Value::Null),
                Err(error) => return Err(Error::from(error).into()),
            },
            _ => return Ok(Value::Null),
        };
        Ok(json!({"range": self.columns.range(&at.path, range)?, "placeholder": name}))
    }

    pub(super) fn rename(&mut self, at: &Place, new_name: &str) -> Answer {
        if !self.serves_names(at) {
            return Ok(Value::Null);
        }
        let preview = self.snapshot.plan(Edit::rename(at, new_name))?;
        let edit = self.edit(&preview.plan, 0)?;
        self.warn_of_concerns(&preview);
        Ok(json!(edit))
    }

    /// The editor makes the moves itself, after these edits. A file that the workspace does not hold
    /// is none of our business.
    pub(super) fn will_rename(&mut self, input: &Renames) -> Answer {
        let is_ours = |uri: &str| {
            self.snapshot
                .path(uri)
                .is_ok_and(|it| self.snapshot.is_file(&it) || self.snapshot.is_folder(&it))
        };
        let moves = input.files.iter().map(|it| (&*it.old_uri, &*it.new_uri));
        let moves: Vec<_> = moves.filter(|it| is_ours(it.0)).collect();
        if moves.is_empty() {
            return Ok(Value::Null);
        }
        let preview = self.snapshot.plan(Edit::moves(moves.iter().copied()))?;
        let edit = match self.edit(&preview.plan, moves.len()) {
            Err(Fault::FileOperation) => {
                let message = "a file that belongs with it, such as its stub, must move too; `aeromd mv` finishes that";
                self.warn("window/showMessage", message);
                let mut plan = preview.plan.clone();
                plan.creations.clear();
                plan.deletions.clear();
                self.edit(&plan, usize::MAX)?
            }
            edit => edit?,
        };
        self.warn_of_concerns(&preview);
        Ok(json!(edit))
    }

    /// A plan without the first of its moves, which the editor makes.
    fn edit(&mut self, plan: &EditPlan, own_moves: usize) -> Result<WorkspaceEdit, Fault> {
        let (snapshot, client) = (self.snapshot, self.client);
        let uri = |path: &str| snapshot.path(path).map(|it| snapshot.uri(&it).unwrap_or_default());
        let mut operations = Vec::new();
        for file in &plan.edits {
            let path = snapshot.path(&file.path)?;
            let edits = file.edits.iter().map(|edit| {
                Ok(TextEdit {
                    range: self.columns.range(&path, edit.range)?,
                    new_text: edit.new_text.clone(),
                })
            });
            let text_document =
                Identifier { uri: uri(&file.path)?, version: snapshot.buffer_version(&path) };
            operations.push(Operation::Edit {
                edits: edits.collect::<Result<_, Fault>>()?,
                text_document,
            });
        }
        for moved in plan.moves.iter().skip(own_moves) {
            operations.push(Operation::OnFile(FileOperation::Rename {
                old_uri: uri(&moved.from)?,
                new_uri: uri(&moved.to)?,
            }));
        }
        for created in &plan.creations {
            let (uri, edits) = (
                uri(&created.path)?,
                vec![TextEdit { range: Range::default(), new_text: created.text.clone() }],
            );
            operations.push(Operation::OnFile(FileOperation::Create { uri: uri.clone() }));
            operations
                .push(Operation::Edit { text_document: Identifier { uri, version: None }, edits });
        }

        for deleted in &plan.deletions {
            operations.push(Operation::OnFile(FileOperation::Delete { uri: uri(&deleted.path)? }));
        }

        let is_on_files = operations.len() > plan.edits.len();
        if (is_on_files && !client.takes_file_operations)
            || (!plan.deletions.is_empty() && !client.takes_deletions)
        {
            return Err(Fault::FileOperation);
        } else if is_on_files || client.takes_versions {
            return Ok(WorkspaceEdit { document_changes: Some(operations), changes: None });
        }
        let changes = operations.into_iter().filter_map(|operation| match operation {
            Operation::Edit { text_document, edits } => Some((text_document.uri, edits)),
            Operation::OnFile(_) => None,
        });
        Ok(WorkspaceEdit { changes: Some(changes.collect()), document_changes: None })
    }

    /// A file of settings that could not be read is the same for every edit, and so goes to the log.
    fn warn_of_concerns(&mut self, preview: &Preview) {
        let bears_on_it =
            |it: &&ide::Concern| it.range.is_some() || Format::of(it.path.name()).is_none();
        let (placed, gaps): (Vec<_>, Vec<_>) = preview.concerns.iter().partition(bears_on_it);
        for (method, concerns) in [("window/showMessage", placed), ("window/logMessage", gaps)] {
            if let Some(first) = concerns.first() {
                self.warn(
                    method,
                    &format!("{}: {} (1 of {})", first.path, first.message, concerns.len()),
                );
            }
        }
    }

    fn warn(&mut self, method: &str, message: &str) {
        self.outbox.push(notification(method, &json!({"type": 2, "message": message})));
    }
}
