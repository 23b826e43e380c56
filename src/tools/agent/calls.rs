//! What a symbol calls, and where a chain of calls breaks off.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::is_word;

use super::answer::{self, Skip};
use crate::symbols::{Sites, SymbolId};
use crate::tools::{Context, ToolError};
use crate::{LineIndex, Range};

/// How many calls are followed from each end of a chain that was not found.
const REACH: u32 = 3;
const NAMES_IN_A_LINE: usize = 10;

/// The callees by their files, and then the names of the calls that lead elsewhere.
pub(super) fn callees(context: &Context, found: &Sites, skip: Skip) -> Result<String, ToolError> {
    let (mut files, mut seen) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for id in found.sites.iter().flat_map(|it| &it.targets).filter(|it| seen.insert(*it)) {
        let symbol = context.symbol(id)?.first().clone();
        let name = format!("{}:{}", id.name(), symbol.selection_range.start.line + 1);
        files.entry(context.shown(&symbol.path)).or_default().push(name);
    }
    let (mut outside, mut unknown) = (BTreeSet::new(), BTreeSet::new());
    for symbol in &found.symbols {
        let text = context.read(&symbol.path)?;
        let lines = LineIndex::new(text.as_str());
        let written = |range| called_name(text.as_str(), &lines, range);
        let calls = context.symbol_graph().outside_calls(symbol, context.task());
        outside.extend(calls.map_err(crate::Error::from)?.into_iter().map(written));
        let open = found.unresolved.iter().filter(|it| it.path == symbol.path);
        unknown.extend(open.map(|it| written(it.range)));
    }
    let others = [("outside the workspace", outside), ("? unresolved", unknown)];
    let others = others.map(|(title, names)| (title.into(), Vec::from_iter(names)));
    let groups = Vec::from_iter(files.into_iter().chain(others));
    let entries = Vec::from_iter(groups.iter().flat_map(|(title, names)| {
        names
            .chunks(NAMES_IN_A_LINE)
            .map(move |it| answer::line(format_args!("{title}: {}", it.join(", "))))
    }));
    Ok(format!(
        "{}{} in the workspace; {}",
        context.page(&entries, skip, Clone::clone),
        answer::counted(seen.len(), "callee"),
        answer::coverage(&found.coverage)
    ))
}

/// The name in a range, with the names and dots that lead up to it.
fn called_name(text: &str, lines: &LineIndex<'_>, range: Range) -> String {
    let name = lines.span(range).unwrap_or_default().bytes();
    let start = text[..name.start].trim_end_matches(|c| is_word(c) || c == '.' || c == ':').len();
    text[start..name.end].into()
}

/// Of what one symbol leads to and what leads to another, the two that are nearest in the files.
pub(super) fn nearest_ends(context: &Context, found: &Sites) -> Result<String, ToolError> {
    let [from, .., to] = &found.symbols[..] else { return Ok(answer::coverage(&found.coverage)) };
    let (onward, back) = (context.callees(from, REACH)?, context.callers(to, REACH)?);
    let reached = onward.sites.iter().flat_map(|it| &it.targets);
    let reached = BTreeSet::from_iter(reached.chain([&from.id]));
    let leading = BTreeSet::from_iter(back.sites.iter().flat_map(|it| &it.within).chain([&to.id]));
    let nearness = |&(a, b): &(&SymbolId, &SymbolId)| {
        let shared = a.bytes().zip(b.bytes()).take_while(|it| it.0 == it.1).count();
        (shared, *a != from.id, *b != to.id)
    };
    let pairs = reached.iter().flat_map(|&a| leading.iter().map(move |&b| (a, b)));
    let (last, first) = pairs.max_by_key(nearness).unwrap_or((&from.id, &to.id));
    Ok(format!(
        "{}{}no chain of calls was found, so read those two; {}",
        answer::line(format_args!("{} leads as far as {last}", from.id.name())),
        answer::line(format_args!("{first} leads to {}", to.id.name())),
        answer::coverage(&found.coverage)
    ))
}
