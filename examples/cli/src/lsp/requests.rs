use aeromd::ide::{self, Columns, IdeError, Navigator, Place, Preview};
use aeromd::{Range, Resolution, Snapshot, Task, WorkspacePath};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::wire::{self, Fault, params, symbol_kind};
use super::{Server, notify};

/// The most completions or symbols in one answer.
const MOST: usize = 100;

type Answer = Result<Value, IdeError>;

struct Call<'a> {
    server: &'a Server,
    snapshot: &'a Snapshot,
    columns: Columns<'a>,
    task: Task,
}

impl Server {
    pub(super) fn answer(&self, method: &str, input: Value) -> Result<Value, Fault> {
        let snapshot = &self.workspace.snapshot();
        let mut call = Call {
            server: self,
            snapshot,
            columns: Columns::new(snapshot, self.encoding),
            task: Task::default(),
        };
        let answer: fn(&mut Call<'_>, &Place, &str) -> Answer = match method {
            "workspace/symbol" => {
                return Ok(call.workspace_symbols(&params::<wire::Search>(input)?.query)?);
            }
            "workspace/willRenameFiles" => return Ok(call.will_rename(&params(input)?)?),
            "textDocument/definition" => |call, at, _| call.definition(at),
            "textDocument/references" => |call, at, _| call.references(at),
            "textDocument/hover" => |call, at, _| call.hover(at),
            "textDocument/completion" => |call, at, _| call.completion(at),
            "textDocument/documentLink" => |call, at, _| call.links(&at.path),
            "textDocument/documentSymbol" => |call, at, _| call.outline(&at.path),
            "textDocument/prepareRename" => |call, at, _| call.prepare_rename(at),
            "textDocument/rename" => {
                |call, at, name| call.edit(&ide::plan_heading_rename(at, name, &call.task)?)
            }
            _ => {
                return Err(Fault::Protocol(
                    ErrorCode::MethodNotFound,
                    "this server does not offer that",
                ));
            }
        };
        let wire::Question { text_document, position, new_name } = params(input)?;
        let at = call.columns.place(text_document.uri.file()?, position)?;
        Ok(answer(&mut call, &at, &new_name)?)
    }
}

impl Call<'_> {
    fn location(&mut self, path: &WorkspacePath, range: Range) -> Answer {
        Ok(json!({"uri": self.snapshot.uri(path), "range": self.columns.range(path, range)?}))
    }

    fn definition(&mut self, at: &Place) -> Answer {
        let Some(link) = ide::reference_at(at)? else { return Ok(Value::Null) };
        let targets = match &link.resolution {
            Resolution::Ambiguous { candidates, .. } => candidates.iter().collect(),
            other => Vec::from_iter(other.target()),
        };
        targets.into_iter().map(|it| self.location(it, link.anchor.unwrap_or_default())).collect()
    }

    fn references(&mut self, at: &Place) -> Answer {
        ide::backlinks_at(at)?.items.iter().map(|it| self.location(&it.source, it.range)).collect()
    }

    fn hover(&mut self, at: &Place) -> Answer {
        let Some(hover) = ide::hover(at)? else { return Ok(Value::Null) };
        let range = self.columns.range(&at.path, hover.range)?;
        Ok(json!({"range": range, "contents": {"kind": "markdown", "value": hover.markdown}}))
    }

    fn completion(&mut self, at: &Place) -> Answer {
        let found = ide::complete(at, MOST)?;
        let range = self.columns.range(&at.path, found.range)?;
        let items = found.items.iter().enumerate().map(|(rank, it)| {
            json!({
                "label": it.label,
                "kind": if it.anchor.is_some() { 18 } else { 17 },
                "detail": it.target,
                // The library has filtered and sorted, so the editor must not.
                "filterText": found.typed.clone() + &it.label,
                "sortText": format!("{rank:03}"),
                "textEdit": {"range": range, "newText": it.text},
            })
        });
        Ok(json!({"isIncomplete": true, "items": Vec::from_iter(items)}))
    }

    fn links(&mut self, path: &WorkspacePath) -> Answer {
        let (snapshot, links) = (self.snapshot, self.snapshot.references(path)?.items);
        let targets =
            links.iter().filter_map(|it| Some((it, snapshot.uri(it.resolution.target()?)?)));
        let link = |(link, uri): (&aeromd::Evidence, String)| {
            let line = link.anchor.map_or(String::new(), |it| format!("#L{}", it.start.line + 1));
            Ok(json!({"range": self.columns.range(path, link.range)?, "target": uri + &line}))
        };
        targets.map(link).collect()
    }

    fn outline(&mut self, path: &WorkspacePath) -> Answer {
        let symbols = match Navigator::default().outline(self.snapshot, path, &self.task) {
            Err(IdeError::Outline { .. }) => return Ok(Value::Null),
            outline => outline?.0.symbols,
        };
        // A symbol comes after its parent, so going backwards finishes children first.
        let mut children = vec![Vec::new(); symbols.len() + 1];
        for (place, symbol) in symbols.iter().enumerate().rev() {
            let entry = json!({
                "name": if symbol.name.trim().is_empty() { "#" } else { &symbol.name },
                "kind": symbol_kind(symbol.kind),
                "range": self.columns.range(path, symbol.section_range.unwrap_or(symbol.range))?,
                "selectionRange": self.columns.range(path, symbol.selection_range)?,
                "children": Value::from_iter(children[place].drain(..).rev()),
            });
            children[symbol.parent.unwrap_or(symbols.len())].push(entry);
        }
        Ok(children.pop().into_iter().flatten().rev().collect())
    }

    fn workspace_symbols(&mut self, query: &str) -> Answer {
        let found = ide::workspace_symbols(self.snapshot, query, MOST, &self.task)?;
        let entry = |it: &ide::WorkspaceSymbol| {
            let (location, container) = (
                self.location(&it.path, it.selection_range)?,
                it.container.as_deref().unwrap_or_default(),
            );
            Ok(
                json!({"name": it.name, "kind": symbol_kind(it.kind), "containerName": container, "location": location}),
            )
        };
        found.items.iter().map(entry).collect()
    }

    fn prepare_rename(&mut self, at: &Place) -> Answer {
        let Some(heading) = ide::heading_at(at)? else { return Ok(Value::Null) };
        let is_here = heading.path == at.path && heading.range.start.line == at.position.line;
        let range = if is_here {
            heading.range
        } else {
            ide::reference_at(at)?.map_or(heading.range, |it| it.range)
        };
        Ok(json!({"range": self.columns.range(&at.path, range)?, "placeholder": heading.text}))
    }

    /// The editor makes the moves itself, after these edits.
    fn will_rename(&mut self, input: &wire::Renames) -> Answer {
        let moves: Vec<_> = input.files.iter().map(|it| (&*it.old_uri, &*it.new_uri)).collect();
        self.edit(&ide::plan_moves(self.snapshot, &moves, &self.task)?)
    }

    fn edit(&mut self, preview: &Preview) -> Answer {
        let (mut versioned, mut plain) = (Vec::new(), json!({}));
        for file in &preview.plan.edits {
            let (path, buffers) = (self.snapshot.path(&file.path)?, &self.server.buffers);
            buffers.check_in_step(self.snapshot, &path)?;
            let edits = file.edits.iter().map(|it| {
                Ok(json!({"range": self.columns.range(&path, it.range)?, "newText": it.new_text}))
            });
            let (edits, uri) =
                (edits.collect::<Answer>()?, self.snapshot.uri(&path).unwrap_or_default());
            let document = json!({"uri": uri, "version": buffers.version(self.snapshot, &path)});
            versioned.push(json!({"textDocument": document, "edits": edits}));
            plain[uri] = edits;
        }
        if let Some(first) = preview.concerns.first() {
            let message =
                format!("{}: {} (1 of {})", first.path, first.message, preview.concerns.len());
            notify("window/showMessage", json!({"type": 2, "message": message}));
        }
        Ok(if self.server.takes_versions {
            json!({"documentChanges": versioned})
        } else {
            json!({"changes": plain})
        })
    }
}
