//! Writes an [`Inventory`] as a SCIP index, which is a protocol buffer.

use std::collections::BTreeMap;

use aeromd_core::{Language, Range, WorkspacePath};
use aeromd_parse::{SymbolKind, UseKind};
use rustc_hash::FxHashMap;

use crate::{Certainty, Inventory, Symbol};

const DEFINITION: u64 = 1;
const IMPORT: u64 = 2;
const WRITE: u64 = 4;
const UTF_8: u64 = 1;
const UTF_16_OFFSETS: u64 = 2;

impl Inventory {
    /// The symbols and their exact uses as a [SCIP](https://github.com/sourcegraph/scip) index.
    /// `project_root` is the URI of the folder that the paths start from.
    pub fn to_scip(&self, project_root: &str) -> Vec<u8> {
        let names: FxHashMap<&str, _> =
            self.symbols.iter().map(|it| (&*it.id, scip_name(it))).collect();
        let mut documents = BTreeMap::<&WorkspacePath, Message>::new();
        for symbol in &self.symbols {
            let name = &names[&*symbol.id];
            let occurrence = occurrence(symbol.selection_range, name, DEFINITION)
                .bytes(7, &packed(symbol.range));
            let information =
                Message::default().bytes(1, name.as_bytes()).bytes(6, symbol.name.as_bytes());
            let document = documents.entry(&symbol.path).or_default();
            *document = std::mem::take(document).bytes(2, &occurrence.0).bytes(3, &information.0);
        }
        for site in self.uses.iter().filter(|it| it.certainty == Certainty::Exact) {
            let Some(name) = site.targets.first().and_then(|id| names.get(&**id)) else { continue };
            let roles = match site.kind {
                UseKind::Import => IMPORT,
                UseKind::Write => WRITE,
                _ => 0,
            };
            let document = documents.entry(&site.path).or_default();
            *document = std::mem::take(document).bytes(2, &occurrence(site.range, name, roles).0);
        }

        let tool =
            Message::default().bytes(1, b"aeromd").bytes(2, env!("CARGO_PKG_VERSION").as_bytes());
        let metadata =
            Message::default().bytes(2, &tool.0).bytes(3, project_root.as_bytes()).number(4, UTF_8);
        let add = |index: Message, (path, document): (&WorkspacePath, Message)| {
            let language = Language::of(path.name()).map_or("", |it| it.info().title);
            let document =
                document.bytes(1, path.relative().as_bytes()).bytes(4, language.as_bytes());
            index.bytes(2, &document.number(6, UTF_16_OFFSETS).0)
        };
        documents.into_iter().fold(Message::default().bytes(1, &metadata.0), add).0
    }
}

/// A file is a namespace, and the mark after each name tells its kind.
fn scip_name(symbol: &Symbol) -> String {
    let quoted = |name: &str| format!("`{}`", name.replace('`', "``"));
    let qualified = symbol.id.get(symbol.path.as_str().len() + 1..).unwrap_or_default();
    let mark = match symbol.kind {
        SymbolKind::Function | SymbolKind::Method => "().",
        SymbolKind::Variable | SymbolKind::Property | SymbolKind::Variant => ".",
        SymbolKind::Macro => "!",
        _ => "#",
    };
    let names: Vec<_> = qualified.split('.').filter(|it| !it.is_empty()).map(quoted).collect();
    format!("aeromd . . . {}/{}{mark}", quoted(symbol.path.as_str()), names.join("#"))
}

fn occurrence(range: Range, name: &str, roles: u64) -> Message {
    Message::default().bytes(1, &packed(range)).bytes(2, name.as_bytes()).number(3, roles)
}

fn packed(Range { start, end }: Range) -> Vec<u8> {
    let numbers = [start.line, start.character, end.line, end.character];
    numbers.into_iter().fold(Message::default(), |list, number| list.varint(number.into())).0
}

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn varint(mut self, mut number: u64) -> Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    fn number(self, field: u64, number: u64) -> Self {
        self.varint(field << 3).varint(number)
    }

    fn bytes(self, field: u64, bytes: &[u8]) -> Self {
        let mut message = self.varint(field << 3 | 2).varint(bytes.len() as u64);
        message.0.extend_from_slice(bytes);
        message
    }
}
