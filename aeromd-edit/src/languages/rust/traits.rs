//! The imports that Rust code needs for their methods, and does not name.

use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_parse::symbols::{Kind, ScopeId};
use aeromd_parse::{Import, UseKind};
use aeromd_symbols::edits::{BoundName, Referent};

use crate::mentions::occurrences;
use crate::relocation::Relocation;
use crate::rewriter::{Rewriter, Rewriters};

/// The standard traits that are not in the prelude, each with how its methods start.
const STANDARD: &[(&str, &str)] = &[
    ("Any", "type_id"),
    ("AsFd AsHandle AsRawFd AsRawHandle AsRawSocket AsSocket", "as_fd as_handle as_raw_ as_socket"),
    ("Borrow BorrowMut", "borrow"),
    ("BufRead", "consume fill_buf lines read_ split"),
    ("BuildHasher", "build_hasher hash_one"),
    ("Debug Display", "fmt"),
    ("Deref DerefMut", "deref"),
    ("Error", "source"),
    ("FromStr", "from_str"),
    ("FromIterator TryFrom TryInto", "from_iter try_"),
    ("FromRawFd FromRawHandle IntoRawFd IntoRawHandle", "from_raw_ into_raw_"),
    ("Future", "poll"),
    ("Hash", "hash"),
    ("Hasher", "finish write"),
    ("IsTerminal", "is_terminal"),
    ("Read", "by_ref bytes chain read take"),
    ("RangeBounds", "contains end_bound start_bound"),
    ("Seek", "rewind seek stream_"),
    ("ToSocketAddrs", "to_socket_addrs"),
    ("Write", "by_ref flush write"),
];

/// Whether the code in some places of a file may call a method of the trait that an import brings.
pub(super) fn may_be_called(
    file: &Rewriter,
    import: &Import,
    is_wanted: impl Fn(usize) -> bool,
) -> bool {
    let mut calls = calls_in(file, &is_wanted).into_iter();
    if let Some(target) = imported(file, import) {
        return target.kind == Kind::Trait
            && calls.any(|it| {
                !it.is_bare
                    && (it.targets.is_empty()
                        || it.targets.iter().any(|it| it.kind == Kind::Function))
            });
    }
    if let Some(methods) = standard_methods(import) {
        let macros =
            file.text.match_indices("write").any(|it| is_wanted(it.0) && import.name == "Write");
        return macros || calls.any(|call| methods.split(' ').any(|it| call.name.starts_with(it)));
    }
    let mut named =
        occurrences(&file.text, &import.local).filter(|it| !file.is_in_import(it.start));
    let is_a_trait = |bytes: std::ops::Range<usize>| {
        let (before, after) = (file.text[..bytes.start].trim_end(), &file.text[bytes.end..]);
        let parameter = before.strip_suffix(':').and_then(|it| it.rsplit([' ', '<']).next());
        ["impl", "dyn", "+"].iter().any(|it| before.ends_with(it))
            || after.starts_with(" for ")
            || parameter.is_some_and(|it| it.starts_with(char::is_uppercase))
            || before.rsplit('\n').next().is_some_and(|it| it.contains("derive("))
    };
    let is_unnamed = occurrences(&file.text, &import.local).all(|it| file.is_in_import(it.start));
    let could_be_one = import.local == "_"
        || import.name.ends_with("Ext")
        || is_unnamed
        || (!is_standard(import) && named.any(is_a_trait));
    import.name.starts_with(char::is_uppercase)
        && !import.is_export
        && could_be_one
        && calls.any(|it| !it.is_bare && it.targets.is_empty())
}

/// The same for the moved code, and the traits that a glob brings.
pub(super) fn may_be_called_through(relocation: &Relocation<'_>, glob: &Import) -> bool {
    let (graph, task) = (relocation.graph, relocation.task);
    let Some(source) = relocation.rewriters.files.get(&relocation.from) else { return false };
    let mut calls = calls_in(source, |at| relocation.moves(at));
    calls.retain(|it| !it.is_bare || it.name.starts_with("write"));
    let is_called = |file: &WorkspacePath, name: Option<&str>| {
        let Some(symbols) = graph.parsed(file, task) else { return true };
        let traits = symbols.symbols.iter().map(|&it| &symbols[it]).filter(|it| {
            it.kind == Kind::Trait && name.is_none_or(|name| symbols[it.name] == name)
        });
        let mut members = traits.filter_map(|it| it.members).flat_map(|it| symbols.members(it));
        members.any(|&it| calls.iter().any(|call| symbols[symbols[it].name] == call.name))
    };
    let calls_outside = calls.iter().any(|it| it.targets.is_empty());
    let (mut others, mut seen) =
        (Rewriters::new(graph, task), BTreeSet::from([source.path.clone()]));
    let mut waiting = vec![(source.path.clone(), glob.module.clone())];
    while let Some((user, module)) = waiting.pop() {
        let files = graph.module_files(&user, &module);
        let is_of_a_type =
            module.rsplit("::").next().is_some_and(|it| it.starts_with(char::is_uppercase));
        if files.is_empty() && !is_of_a_type && calls_outside {
            return true;
        }
        for file in files.into_iter().filter(|it| !is_of_a_type && seen.insert(it.clone())) {
            let Ok(other) = others.of(&file) else { return true };
            let is_a_trait =
                |import: &Import| match (imported(other, import), standard_methods(import)) {
                    (Some(target), _) => is_called(&target.path, Some(&import.name)),
                    (_, Some(methods)) => calls
                        .iter()
                        .any(|call| methods.split(' ').any(|it| call.name.starts_with(it))),
                    _ => calls_outside && (import.local == "_" || import.name.ends_with("Ext")),
                };
            let imports = other.imports.iter().filter(|it| it.is_top);
            if is_called(&file, None) || imports.clone().any(is_a_trait) {
                return true;
            }
            waiting.extend(
                imports.filter(|it| it.name == "*").map(|it| (file.clone(), it.module.clone())),
            );
        }
    }
    false
}

/// The uses in some places of a file that can be of a trait's methods.
fn calls_in(file: &Rewriter, is_wanted: impl Fn(usize) -> bool) -> Vec<&BoundName> {
    let uses = file.uses.iter().filter(|it| is_wanted(it.0.start)).map(|it| &it.1);
    uses.filter(|it| it.kind == UseKind::Call || (!it.is_bare && it.kind == UseKind::Read))
        .collect()
}

/// What an import brings, if the workspace declares it.
fn imported<'a>(file: &'a Rewriter, import: &Import) -> Option<&'a Referent> {
    let entry = import.entries.last()?.bytes();
    let own = file.uses.iter().rfind(|it| it.1.name == import.name && entry.contains(&it.0.start));
    own?.1.targets.first()
}

fn is_standard(import: &Import) -> bool {
    ["std", "core", "alloc"].contains(&import.module.split("::").next().unwrap_or_default())
}

fn standard_methods(import: &Import) -> Option<&'static str> {
    let row = STANDARD.iter().find(|it| it.0.split(' ').any(|it| it == import.name));
    row.filter(|_| is_standard(import)).map(|it| it.1)
}

/// The traits that stay in the old file, and whose methods the moved code spells.
pub(super) fn called_from_moved<'a>(relocation: &Relocation<'a>) -> Vec<&'a str> {
    let (symbols, text) = (relocation.symbols, relocation.text_of(&relocation.from));
    let traits = symbols
        .members(ScopeId::TOP)
        .iter()
        .map(|&it| &symbols[it])
        .filter(|it| it.kind == Kind::Trait);
    let is_called = |members: ScopeId| {
        let mut names = symbols.members(members).iter().map(|&it| &symbols[symbols[it].name]);
        names.any(|name| occurrences(text, name).any(|it| relocation.moves(it.start)))
    };
    let staying = traits
        .filter(|it| !relocation.moves(it.span.bytes().start) && it.members.is_some_and(is_called));
    staying.map(|it| &*symbols[it.name]).collect()
}
