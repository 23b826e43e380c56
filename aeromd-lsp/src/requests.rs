//! Which call answers which request.

use aeromd::ide::protocol::Location;
use aeromd::ide::{self, Columns, Document, Place};
use aeromd::parse::AnchorKind;
use aeromd::{Item, LanguageInfo, Range, Snapshot, WorkspacePath};
use serde_json::{Value, json};

use crate::client::Client;
use crate::session::Session;
use crate::wire::{self, Code, Fault, Question, params};

/// The most completions or symbols in one answer.
pub(super) const MOST: usize = 100;

pub(super) type Answer = Result<Value, Fault>;

pub(super) struct Call<'a> {
    pub(super) client: Client,
    pub(super) snapshot: &'a Snapshot,
    pub(super) columns: Columns<'a>,
    pub(super) outbox: &'a mut Vec<Value>,
}

impl Session {
    pub(super) fn answer(&mut self, method: &str, input: &Value) -> Answer {
        let snapshot = &self.workspace.snapshot();
        let columns = Columns::new(snapshot, self.client.encoding);
        let mut call = Call { client: self.client, snapshot, columns, outbox: &mut self.outbox };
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
            "textDocument/codeAction" => |call, at, asked| call.actions(&at.path, asked),
            "textDocument/prepareRename" => |call, at, _| call.prepare_rename(at),
            "textDocument/rename" => |call, at, asked| {
                call.rename(at, &asked.new_name).map_err(|it| Fault::Refusal(it.into()))
            },
            _ => {
                return Err(Fault::Protocol(
                    Code::MethodNotFound,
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
    /// In code, the language's own server knows better, if there is one.
    pub(super) fn serves_names(&self, at: &Place) -> bool {
        self.client.wants_code || LanguageInfo::is_page(at.path.name())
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

    fn definition(&mut self, at: &Place) -> Answer {
        if !self.serves_names(at) {
            return ide::reference_at(at)?.map_or(Ok(Value::Null), |link| self.targets(&link));
        }
        let found = self.snapshot.definition(at)?;
        let location = |it: ide::Location| match it.document {
            Document::Path(path) => Ok(json!(self.location(&path, it.range)?)),
            Document::Uri(uri) => Ok(json!(Location { uri, range: it.range })),
        };
        let locations = found.locations.into_iter().chain(found.unconfirmed).map(location);
        let locations = locations.collect::<Result<Vec<_>, Fault>>()?;
        Ok(if locations.is_empty() { Value::Null } else { locations.into() })
    }

    /// Beside the language's own server, only the pages that mention a symbol are ours to add.
    fn references(&mut self, at: &Place, with_declarations: bool) -> Answer {
        let item = match self.snapshot.cursor(at)?.map(|cursor| cursor.item) {
            None if ide::reference_at(at)?.is_some() => return Ok(json!([])),
            Some(Item::Anchor(path, range)) if path == at.path && self.is_title(at, range) => {
                Item::File(path)
            }
            item => item.unwrap_or_else(|| Item::File(at.path.clone())),
        };
        let is_ours = self.serves_names(at) || !matches!(item, Item::Symbol(_));
        let found = self.snapshot.uses(item)?;
        let declared = found.symbols.iter().filter(|_| with_declarations && is_ours);
        let sites =
            found.sites.iter().filter(|it| is_ours || LanguageInfo::is_page(it.path.name()));
        let declared = declared.map(|it| (&it.path, it.selection_range));
        self.locations(declared.chain(sites.map(|it| (&it.path, it.range))))
    }

    /// An editor has no other place to ask what links to a page, so its opening title stands for it.
    fn is_title(&self, at: &Place, anchor: Range) -> bool {
        let first =
            self.snapshot.facts(&at.path).ok().and_then(|facts| facts.anchors().all().first());
        first.is_some_and(|it| {
            it.kind() == AnchorKind::Heading(1)
                && it.range() == anchor
                && anchor.touches(at.position)
        })
    }

    fn hover(&mut self, at: &Place) -> Answer {
        let hover = if self.serves_names(at) { self.snapshot.hover(at)? } else { ide::hover(at)? };
        let Some(hover) = hover else { return Ok(Value::Null) };
        let range = self.columns.range(&at.path, hover.range)?;
        let contents = match self.client.takes_markdown {
            true => json!({"kind": "markdown", "value": hover.markdown}),
            false => json!({"kind": "plaintext", "value": plain(&hover.markdown)}),
        };
        Ok(json!({"range": range, "contents": contents}))
    }
}

/// A hover without its code fences, and without the escapes of its prose.
fn plain(markdown: &str) -> String {
    let (mut text, mut is_code) = (String::new(), false);
    for line in markdown.split_inclusive('\n') {
        if line.starts_with("```") {
            is_code = !is_code;
            continue;
        }
        let mut characters = line.chars().peekable();
        while let Some(next) = characters.next() {
            let escaped =
                characters.next_if(|it| !is_code && next == '\\' && it.is_ascii_punctuation());
            text.push(escaped.unwrap_or(next));
        }
    }
    text.trim_end().into()
}
