//! Which call answers which request.

use aeromd::ide::protocol::Location;
use aeromd::ide::{self, Columns, Place};
use aeromd::symbols::SymbolGraph;
use aeromd::{LanguageInfo, Range, Snapshot, Task, WorkspacePath};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::Server;
use super::wire::{self, Fault, Question, params};

/// The most completions or symbols in one answer.
pub(super) const MOST: usize = 100;

pub(super) type Answer = Result<Value, Fault>;

pub(super) struct Call<'a> {
    pub(super) server: &'a Server,
    pub(super) snapshot: &'a Snapshot,
    pub(super) columns: Columns<'a>,
    pub(super) task: Task,
}

impl Server {
    pub(super) fn answer(&self, method: &str, input: Value) -> Answer {
        let snapshot = &self.workspace.snapshot();
        let columns = Columns::new(snapshot, self.encoding);
        let mut call = Call { server: self, snapshot, columns, task: Task::default() };
        let answer: fn(&mut Call<'_>, &Place, &Question) -> Answer = match method {
            "workspace/symbol" => {
                return call.workspace_symbols(&params::<wire::Search>(input)?.query);
            }
            "workspace/willRenameFiles" => return call.will_rename(&params(input)?),
            "callHierarchy/incomingCalls" => {
                return call.incoming_calls(&params::<wire::Calls>(input)?.item.data);
            }
            "callHierarchy/outgoingCalls" => {
                return call.outgoing_calls(&params::<wire::Calls>(input)?.item.data);
            }
            "textDocument/prepareCallHierarchy" => |call, at, _| call.prepare_calls(at),
            "textDocument/definition" => |call, at, _| call.definition(at),
            "textDocument/references" => {
                |call, at, asked| call.references(at, asked.context["includeDeclaration"] == true)
            }
            "textDocument/hover" => |call, at, _| call.hover(at),
            "textDocument/completion" => |call, at, _| call.completion(at),
            "textDocument/documentLink" => |call, at, _| call.links(&at.path),
            "textDocument/documentSymbol" => |call, at, _| call.outline(&at.path),
            "textDocument/codeAction" => |call, at, asked| call.quick_fixes(&at.path, asked.range),
            "textDocument/prepareRename" => |call, at, _| call.prepare_rename(at),
            "textDocument/rename" => |call, at, asked| {
                call.rename(at, &asked.new_name).map_err(|it| Fault::Refusal(it.into()))
            },
            _ => {
                return Err(Fault::Protocol(
                    ErrorCode::MethodNotFound,
                    "this server does not offer that",
                ));
            }
        };
        let question: Question = params(input)?;
        let at = call.columns.place(wire::file(&question.text_document.uri)?, question.position)?;
        answer(&mut call, &at, &question)
    }
}

impl Call<'_> {
    pub(super) fn graph(&self) -> SymbolGraph {
        self.server.symbols.graph(self.snapshot)
    }

    /// In code, the language's own server knows better, if there is one.
    pub(super) fn serves_names(&self, at: &Place) -> bool {
        self.server.serves_code || LanguageInfo::is_page(at.path.name())
    }

    pub(super) fn uri(&self, path: &WorkspacePath) -> String {
        self.snapshot.uri(path).unwrap_or_default()
    }

    pub(super) fn location(
        &mut self,
        path: &WorkspacePath,
        range: Range,
    ) -> Result<Location, Fault> {
        Ok(Location { uri: self.uri(path), range: self.columns.range(path, range)? })
    }

    pub(super) fn locations<'p>(
        &mut self,
        places: impl IntoIterator<Item = (&'p WorkspacePath, Range)>,
    ) -> Answer {
        places.into_iter().map(|(path, range)| Ok(json!(self.location(path, range)?))).collect()
    }

    /// A symbol comes first, since a Go name or a Python import is a reference to a file too.
    fn definition(&mut self, at: &Place) -> Answer {
        let symbols = if self.serves_names(at) { self.symbols_at(at) } else { Vec::new() };
        let link = ide::reference_at(at)?
            .filter(|_| symbols.is_empty() || LanguageInfo::is_page(at.path.name()));
        match link {
            Some(link) if symbols.is_empty() || link.resolution.target().is_some() => {
                self.targets(&link)
            }
            _ if symbols.is_empty() => Ok(Value::Null),
            _ => self.locations(symbols.iter().map(|it| (&it.path, it.selection_range))),
        }
    }

    fn references(&mut self, at: &Place, with_declarations: bool) -> Answer {
        if let Some(tag) = ide::tag_at(at) {
            let uses = ide::backlinks(self.snapshot, &format!("#{tag}"), &self.task)?.items;
            return self.locations(uses.iter().map(|it| (&it.source, it.range)));
        }
        let is_on_a_link =
            LanguageInfo::is_page(at.path.name()) && ide::reference_at(at)?.is_some();
        match self.symbols_at(at).first() {
            Some(symbol) if !is_on_a_link => self.uses(at, symbol, with_declarations),
            _ => {
                self.locations(ide::backlinks_at(at)?.items.iter().map(|it| (&it.source, it.range)))
            }
        }
    }

    fn hover(&mut self, at: &Place) -> Answer {
        let on_symbol = || ide::hover_on_symbol(&self.graph(), at, &self.task).ok().flatten();
        let hover = ide::hover(at)?.or_else(|| self.serves_names(at).then(on_symbol).flatten());
        let Some(hover) = hover else { return Ok(Value::Null) };
        let range = self.columns.range(&at.path, hover.range)?;
        Ok(json!({"range": range, "contents": {"kind": "markdown", "value": hover.markdown}}))
    }
}
