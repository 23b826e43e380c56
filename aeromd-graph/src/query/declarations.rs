//! What a file of code declares, as far as hubs need to know.

use aeromd_core::{Language, LineIndex, Task, WorkspacePath};
use aeromd_parse::{Dialect, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use crate::Snapshot;

pub(super) struct Declarations {
    /// The names at the top, each with whether it is marked as exported.
    pub(super) names: FxHashMap<String, bool>,
    /// Whether it has functions, or classes that are more than types.
    pub(super) has_code: bool,
    /// Whether it has constants, settings or objects.
    pub(super) has_values: bool,
}

impl Declarations {
    /// There are none for a file that has no outline.
    pub(super) fn read(snapshot: &Snapshot, file: &WorkspacePath, task: &Task) -> Option<Self> {
        let (source, dialect) = (snapshot.read_text(file).ok()?, Dialect::of(file.name())?);
        let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
        let symbols =
            aeromd_parse::outline(text, dialect, snapshot.budgets().syntax, task).ok()?.symbols;
        let language = Language::of(file.name())?;
        let line_of = |symbol: &Symbol| {
            lines
                .line_span(symbol.selection_range.start.line)
                .map_or("", |it| text[it.bytes()].trim_start())
        };
        let is_exported = |symbol| {
            language == Language::Python
                || ["export", "pub"].iter().any(|it| line_of(symbol).starts_with(it))
        };
        let is_type = |symbol: &Symbol| match symbol.kind {
            SymbolKind::Class => {
                language == Language::Python
                    && ["Protocol", "TypedDict"].iter().any(|it| line_of(symbol).contains(it))
            }
            kind => kind == SymbolKind::Interface,
        };

        let top = symbols
            .iter()
            .filter(|it| it.parent.is_none())
            .map(|it| (it.name.clone(), is_exported(it)));
        let assigned =
            text.lines().filter(|_| language == Language::Python).filter_map(python_variable);
        let running = symbols.iter().filter(|it| {
            !is_type(it) && !it.parent.is_some_and(|parent| is_type(&symbols[parent]))
        });
        let kinds: Vec<_> = running.map(|it| it.kind).collect();
        // Outlines list neither Python's variables nor a value that is exported without a name.
        let hides_values = match language {
            Language::TypeScript => text.lines().any(exports_a_value),
            _ => symbols.is_empty(),
        };
        use SymbolKind::{Class, Function, Macro, Method, Variable};
        Some(Self {
            names: top.chain(assigned.map(|name| (name.into(), true))).collect(),
            has_code: kinds.iter().any(|it| matches!(it, Class | Function | Method | Macro)),
            has_values: hides_values || kinds.contains(&Variable),
        })
    }
}

fn python_variable(line: &str) -> Option<&str> {
    let name = line.split_once(['=', ':'])?.0.trim_end();
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}

fn exports_a_value(line: &str) -> bool {
    let rest = line.strip_prefix("export ").unwrap_or_default();
    ["default ", "const {", "const [", "= "].iter().any(|it| rest.starts_with(it))
        && !rest.starts_with("default interface")
}
