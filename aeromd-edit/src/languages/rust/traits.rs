//! The imports that Rust code needs for their methods, and does not name.

use aeromd_parse::symbols::{Kind, ScopeId};
use aeromd_parse::{Import, UseKind};

use crate::mentions::occurrences;
use crate::relocation::Relocation;
use crate::rewriter::Rewriter;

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
    let uses = file.uses.iter().filter(|it| is_wanted(it.0.start));
    let mut calls = uses
        .map(|it| &it.1)
        .filter(|it| it.kind == UseKind::Call || (!it.is_bare && it.kind == UseKind::Read));
    let own = file.uses.iter().rfind(|it| {
        it.1.name == import.name
            && import.entries.last().is_some_and(|entry| entry.bytes().contains(&it.0.start))
    });
    if let Some(target) = own.and_then(|it| it.1.targets.first()) {
        return target.kind == Kind::Trait
            && calls.any(|it| {
                !it.is_bare
                    && (it.targets.is_empty()
                        || it.targets.iter().any(|it| it.kind == Kind::Function))
            });
    }
    let is_standard =
        ["std", "core", "alloc"].contains(&import.module.split("::").next().unwrap_or_default());
    if let Some((_, methods)) =
        STANDARD.iter().find(|it| is_standard && it.0.split(' ').any(|it| it == import.name))
    {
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
        || (!is_standard && named.any(is_a_trait));
    import.name.starts_with(char::is_uppercase)
        && !import.is_export
        && could_be_one
        && calls.any(|it| !it.is_bare && it.targets.is_empty())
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
