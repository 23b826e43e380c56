//! What a file of code declares, as far as hubs need to know.

use aeromd_core::{Task, WorkspacePath};
use aeromd_parse::Dialect;
use aeromd_parse::symbols::{DeclId, FileSymbols, Flag, Kind, ScopeId, WHOLE};
use rustc_hash::FxHashMap;

use crate::Snapshot;

pub(super) struct Declarations {
    /// The names at the top, each with whether it is exported.
    pub(super) names: FxHashMap<String, bool>,
    /// Whether it has functions, or classes that are more than types.
    pub(super) has_code: bool,
    /// Whether it has constants, settings or objects.
    pub(super) has_values: bool,
}

impl Declarations {
    /// There are none for a file that cannot be parsed.
    pub(super) fn read(snapshot: &Snapshot, path: &WorkspacePath, task: &Task) -> Option<Self> {
        let (source, dialect) = (snapshot.read_text(path).ok()?, Dialect::of(path.name())?);
        let file =
            FileSymbols::read(source.as_str(), dialect, snapshot.budgets().syntax, task).ok()?;
        let only_describes = |id: DeclId| match file[id].kind {
            Kind::Class => {
                let head = source.as_str().get(file[id].signature.bytes()).unwrap_or_default();
                ["Protocol", "TypedDict"]
                    .iter()
                    .any(|it| head.split_once('(').is_some_and(|head| head.1.contains(it)))
            }
            kind => matches!(kind, Kind::Interface | Kind::TypeAlias),
        };
        let running = file
            .symbols
            .iter()
            .filter(|&&id| !only_describes(id) && !file[id].parent.is_some_and(only_describes));
        let running: Vec<_> = running.map(|&id| &file[id]).collect();

        let top = file
            .members(ScopeId::TOP)
            .iter()
            .map(|&id| &file[id])
            .filter(|it| it.kind != Kind::Alias);
        let names = top.map(|declaration| {
            let is_exported = !declaration.is(Flag::Private)
                && !file.declared(file.exports, declaration.name).is_empty();
            (file[declaration.name].to_string(), is_exported)
        });
        Some(Self {
            names: names.collect(),
            has_code: running.iter().any(|declaration| {
                matches!(declaration.kind, Kind::Class | Kind::Function | Kind::Macro)
                    || declaration.is(Flag::Callable)
            }),
            has_values: running.iter().any(|it| it.kind == Kind::Variable)
                || file.name(WHOLE).is_some(),
        })
    }
}
