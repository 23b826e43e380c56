//! The names that pages give, that no code has now, and that history shows were declared.

use std::collections::BTreeMap;

use aeromd_core::git::Stamped;
use aeromd_core::words::occurrences;
use aeromd_core::{
    FileKind, Files, Language, LanguageInfo, Scope, SkipReason, Skipped, SourceText, Task,
    WorkspacePath,
};
use aeromd_graph::{FileCategory, Role};
use aeromd_parse::Dialect;
use aeromd_parse::symbols::{FileSymbols, Flag};
use aeromd_symbols::SymbolGraph;

use super::{Checkout, Section};
use crate::ChangeError;

const COMMITS_SEARCHED: usize = 3000;
/// How many of the places that a name was removed from are parsed.
const PLACES_TRIED: usize = 6;

/// The commit that removed each name, and what could not be searched.
pub(super) fn find(
    graph: &SymbolGraph,
    checkouts: &[Checkout<'_>],
    sections: &[Section],
    task: &Task,
) -> Result<(BTreeMap<String, Stamped>, Vec<Skipped>), ChangeError> {
    // Each last part, with the names that end in it.
    let mut sought = BTreeMap::<&str, Vec<&str>>::new();
    for (name, _) in sections.iter().flat_map(|it| &it.unknown) {
        sought.entry(name.rsplit('.').next().unwrap_or(name)).or_default().push(name);
    }
    let is_used = |file: &WorkspacePath, word| {
        graph.parsed(file, task).is_some_and(|it| it.name(word).is_some())
    };
    sought.retain(|word, _| !graph.holders(word, task).into_iter().any(|file| is_used(file, word)));
    // A name can live on as a file's, as a component's does, or in a template or a string.
    let snapshot = graph.snapshot();
    let files =
        snapshot.select(&Scope::default(), task)?.retain(|it| !LanguageInfo::is_page(it.name()));
    let alive = files.search(task, |text| {
        let is_named = |word: &&&str| {
            let mut places = occurrences(text.text, word);
            text.path.name().split('.').next() == Some(word) || places.any(|it| !text.is_prose(&it))
        };
        sought.keys().filter(is_named).copied().collect()
    })?;
    alive.items.into_iter().for_each(|word| _ = sought.remove(word));

    let code = Language::ALL.iter().map(|it| it.info()).filter(|it| it.kind == FileKind::Code);
    let extensions: Vec<_> = code.flat_map(|it| it.extensions).map(|it| it.0).collect();
    let (mut removed, mut gaps) = (BTreeMap::new(), Vec::new());
    let tops = graph.snapshot().sources().root_paths();
    for (checkout, top) in checkouts.iter().zip(tops).filter(|_| !sought.is_empty()) {
        let mut places = BTreeMap::<&str, Vec<(Stamped, WorkspacePath)>>::new();
        let searched = checkout.removals(&extensions, COMMITS_SEARCHED, |removal| {
            let words = removal.line.split(|c: char| !c.is_alphanumeric() && c != '_');
            for (word, _) in words.filter_map(|word| sought.get_key_value(word)) {
                let file = top
                    .join(removal.path)
                    .filter(|it| Role::of(it) == Role::Code && FileCategory::of(it).is_none());
                let (known, place) =
                    (places.entry(word).or_default(), file.map(|it| (removal.commit.clone(), it)));
                if known.len() < PLACES_TRIED && known.last() != place.as_ref() {
                    known.extend(place);
                }
            }
        });
        task.check()?;
        let trouble = match searched {
            Ok(COMMITS_SEARCHED) => {
                Some(format!("only in the latest {COMMITS_SEARCHED} commits to code"))
            }
            Ok(_) => None,
            Err(error) => Some(format!("in vain: {error}")),
        };
        gaps.extend(trouble.map(|how| {
            Skipped::new(top, SkipReason::ScanBudget, format!("removed names were sought {how}"))
        }));

        for (word, (commit, file)) in
            places.iter().flat_map(|(word, all)| all.iter().map(move |it| (word, it)))
        {
            let mut names =
                sought[word].iter().filter(|&&name| !removed.contains_key(name)).peekable();
            let Some(before) =
                names.peek().and_then(|_| before(graph, checkout, commit, file, task))
            else {
                continue;
            };
            let declared: Vec<_> = names.filter(|name| declares(&before, file, name)).collect();
            removed.extend(declared.into_iter().map(|&name| (name.to_owned(), commit.clone())));
        }
    }
    task.check()?;
    Ok((removed, gaps))
}

/// What a file declared just before a commit.
fn before(
    graph: &SymbolGraph,
    checkout: &Checkout<'_>,
    commit: &Stamped,
    file: &WorkspacePath,
    task: &Task,
) -> Option<FileSymbols> {
    let budgets = graph.snapshot().budgets();
    let content = checkout
        .files(&format!("{}^", commit.id))
        .ok()?
        .read(file.relative(), budgets.file_bytes)
        .ok()?;
    let text = SourceText::decode(&content.bytes).ok()?;
    FileSymbols::read(text.as_str(), Dialect::of(file.name())?, budgets.syntax, task).ok()
}

/// Whether a file has a symbol of that name, whose other parts are its holders or its folders.
fn declares(parsed: &FileSymbols, file: &WorkspacePath, name: &str) -> bool {
    let (holders, word) = name.rsplit_once('.').unwrap_or(("", name));
    let mut symbols = parsed
        .symbols
        .iter()
        .filter(|&&id| parsed[parsed[id].name] == word && !parsed[id].is(Flag::InBody));
    symbols.any(|&id| {
        let qualified = parsed.qualified_name(id);
        let places = qualified.split('.').chain(file.relative().split(['/', '.']));
        holders
            .split_terminator('.')
            .all(|holder| places.clone().any(|it| it.eq_ignore_ascii_case(holder)))
    })
}
