//! The answers that change files: renames, moves and quick fixes.

use aeromd::ide::protocol::{FileOperation, Identifier, Operation, TextEdit, WorkspaceEdit};
use aeromd::ide::{self, EditPlan, Include, Place, Preview};
use aeromd::symbols::Subject;
use aeromd::{LanguageInfo, Range, WorkspacePath};
use serde_json::{Value, json};

use super::notify;
use super::requests::{Answer, Call};
use super::wire::{Fault, Renames};

impl Call<'_> {
    pub(super) fn quick_fixes(&mut self, path: &WorkspacePath, lines: Range) -> Answer {
        let mut actions = Vec::new();
        for fix in ide::quick_fixes(self.snapshot, path, lines, &self.task)? {
            let Ok(edit) = self.edit(&fix.preview.plan, 0) else { continue };
            actions.push(json!({
                "title": fix.preview.plan.title,
                "kind": "quickfix",
                "diagnostics": [super::diagnostics::diagnostic(&mut self.columns, &fix.problem)],
                "isPreferred": fix.is_preferred,
                "edit": edit,
            }));
        }
        Ok(actions.into())
    }

    pub(super) fn prepare_rename(&mut self, at: &Place) -> Answer {
        let (range, name) = match (ide::renamed_at(at)?, self.renamed_symbol(at)) {
            (_, Some(symbol)) => symbol,
            (Some(renamed), _) => (renamed.range, renamed.name),
            _ => return Ok(Value::Null),
        };
        Ok(json!({"range": self.columns.range(&at.path, range)?, "placeholder": name}))
    }

    /// The name of a symbol at a place, unless another server renames it or it is part of a heading or a link.
    fn renamed_symbol(&self, at: &Place) -> Option<(Range, String)> {
        let is_free = self.serves_names(at) && ide::renamed_at(at).ok()?.is_none();
        let found =
            is_free.then(|| self.graph().definition(&at.path, at.position, &self.task).ok())??;
        let symbol = found.symbols.first()?;
        let own = found
            .symbols
            .iter()
            .find(|it| it.path == at.path && it.selection_range.start.line == at.position.line);
        Some((
            found.sites.first().map(|it| it.range).or(own.map(|it| it.selection_range))?,
            symbol.name.clone(),
        ))
    }

    pub(super) fn rename(&mut self, at: &Place, new_name: &str) -> Answer {
        let preview = if self.renamed_symbol(at).is_some() {
            ide::plan_rename(
                &self.graph(),
                Subject::At(&at.path, at.position),
                new_name,
                &Include::None,
                &self.task,
            )?
        } else if LanguageInfo::is_page(at.path.name()) {
            ide::plan_rename_in_page(at, new_name, &self.task)?
        } else {
            return Ok(Value::Null);
        };
        let edit = self.edit(&preview.plan, 0)?;
        warn_of_concerns(&preview);
        Ok(json!(edit))
    }

    /// The editor makes the moves itself, after these edits. A file that the workspace does not hold
    /// is none of our business.
    pub(super) fn will_rename(&mut self, input: &Renames) -> Answer {
        let folders = self.snapshot.folders();
        let is_ours = |uri: &str| {
            self.snapshot.references(uri).is_ok()
                || self.snapshot.path(uri).is_ok_and(|it| folders.contains(&it))
        };
        let moves = input.files.iter().map(|it| (&*it.old_uri, &*it.new_uri));
        let moves: Vec<_> = moves.filter(|it| is_ours(it.0)).collect();
        if moves.is_empty() {
            return Ok(Value::Null);
        }
        let preview = ide::plan_moves(self.snapshot, &moves, &self.task)?;
        let edit = match self.edit(&preview.plan, moves.len()) {
            Err(Fault::FileOperation) => {
                let message = "a file that belongs with it, such as its stub, must move too; `aeromd mv` finishes that";
                notify("window/showMessage", json!({"type": 2, "message": message}));
                let mut plan = preview.plan.clone();
                plan.creations.clear();
                self.edit(&plan, usize::MAX)?
            }
            edit => edit?,
        };
        warn_of_concerns(&preview);
        Ok(json!(edit))
    }

    /// A plan without the first of its moves, which the editor makes.
    fn edit(&mut self, plan: &EditPlan, own_moves: usize) -> Result<WorkspaceEdit, Fault> {
        let (snapshot, server) = (self.snapshot, self.server);
        let uri = |path: &str| snapshot.path(path).map(|it| snapshot.uri(&it).unwrap_or_default());
        let mut operations = Vec::new();
        for file in &plan.edits {
            let path = snapshot.path(&file.path)?;
            server.buffers.check_in_step(snapshot, &path)?;
            let edits = file.edits.iter().map(|edit| {
                Ok(TextEdit {
                    range: self.columns.range(&path, edit.range)?,
                    new_text: edit.new_text.clone(),
                })
            });
            let text_document = Identifier {
                uri: uri(&file.path)?,
                version: server.buffers.version(snapshot, &path),
            };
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

        let is_on_files = operations.len() > plan.edits.len();
        if is_on_files && !server.takes_file_operations {
            return Err(Fault::FileOperation);
        } else if is_on_files || server.takes_versions {
            return Ok(WorkspaceEdit { document_changes: Some(operations), changes: None });
        }
        let changes = operations.into_iter().filter_map(|operation| match operation {
            Operation::Edit { text_document, edits } => Some((text_document.uri, edits)),
            Operation::OnFile(_) => None,
        });
        Ok(WorkspaceEdit { changes: Some(changes.collect()), document_changes: None })
    }
}

/// A file of settings that could not be read is the same for every edit, and so goes to the log.
fn warn_of_concerns(preview: &Preview) {
    let bears_on_it = |concern: &&ide::Concern| {
        concern.range.is_some()
            || !concern
                .path
                .name()
                .rsplit('.')
                .next()
                .is_some_and(|it| ["yml", "yaml", "json", "toml"].contains(&it))
    };
    let (placed, gaps): (Vec<_>, Vec<_>) = preview.concerns.iter().partition(bears_on_it);
    for (method, concerns) in [("window/showMessage", placed), ("window/logMessage", gaps)] {
        if let Some(first) = concerns.first() {
            let message = format!("{}: {} (1 of {})", first.path, first.message, concerns.len());
            notify(method, json!({"type": 2, "message": message}));
        }
    }
}
