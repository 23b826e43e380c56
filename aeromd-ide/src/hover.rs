use aeromd_core::{Language, LanguageInfo, LineIndex, Range, Task, WorkspacePath};
use aeromd_edit::EditError;
use aeromd_graph::{Resolution, Snapshot};
use aeromd_parse::{AnchorKind, Dialect, body_start, escape_markdown, fenced, readable};
use aeromd_symbols::SymbolGraph;

use crate::{IdeError, Place, reference_at};

const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 200;
const MOST_PROSE: usize = 2000;

/// A preview of a reference's target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The reference.
    pub range: Range,
    /// The target's path and its first lines. Showing it fetches and runs nothing.
    pub markdown: String,
}

/// Previews the file, section or block that the reference at a place leads to, or lists the files
/// that it could mean.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn hover(at: &Place) -> Result<Option<Hover>, IdeError> {
    let Some(link) = reference_at(at)? else { return Ok(None) };
    let name = |path: &WorkspacePath| escape_markdown(path.as_str());
    let markdown = match &link.resolution {
        Resolution::Resolved { path, .. } => {
            name(path) + &excerpt(&at.snapshot, path, link.anchor).unwrap_or_default()
        }
        Resolution::Ambiguous { candidates, .. } => {
            let listed = candidates.iter().take(MOST_LINES).map(|it| format!("\n- {}", name(it)));
            format!("Could mean any of {} files:\n{}", candidates.len(), listed.collect::<String>())
        }
        _ => return Ok(None),
    };
    Ok(Some(Hover { range: link.range, markdown }))
}

fn excerpt(snapshot: &Snapshot, path: &WorkspacePath, anchor: Option<Range>) -> Option<String> {
    let text = snapshot.read(path).ok()?;
    let index = LineIndex::new(text.as_str());
    let line = |number| index.line_span(number).map_or("", |span| &text.as_str()[span.bytes()]);
    let anchors = snapshot.facts(path).map_or(&[][..], |facts| facts.anchors().all());
    let mut from_there = anchors.iter().skip_while(|it| Some(it.range()) != anchor);
    let dialect = Dialect::of(path.name()).filter(|_| LanguageInfo::is_page(path.name()));
    let body = dialect.map_or(0, |_| body_start(text.as_str()));
    let start = anchor.map_or(index.position(body as u32).line, |it| it.start.line);
    let lines = match from_there.next().map(|it| it.kind()) {
        Some(AnchorKind::Heading(level)) => {
            let next = from_there
                .find(|it| matches!(it.kind(), AnchorKind::Heading(other) if other <= level));
            start..next.map_or(index.line_count(), |it| it.range().start.line)
        }
        // A block's id stands at its end.
        Some(AnchorKind::Block) => {
            (0..start).rev().find(|&it| line(it).trim().is_empty()).map_or(0, |it| it + 1)
                ..start + 1
        }
        _ => start..index.line_count(),
    };
    let stretch = index.line_span(lines.start)?.bytes().start.max(body)
        ..index.line_span(lines.end).map_or(text.as_str().len(), |it| it.bytes().start);
    let (mut shown, mut count, mut bytes) = (String::new(), 0, 0);
    let most_bytes = if dialect.is_some() { MOST_PROSE } else { LONGEST_LINE };
    for line in text.as_str().get(stretch)?.lines() {
        if count == MOST_LINES || bytes > MOST_PROSE {
            break;
        }
        shown += &line[..line.floor_char_boundary(most_bytes)];
        shown.push('\n');
        (count, bytes) = (count + usize::from(!line.trim().is_empty()), shown.len());
    }
    let language = Language::of(path.name()).map_or("", Language::as_str);
    let shown = match dialect {
        Some(dialect) => readable(&shown, dialect, snapshot.site_of(path).map(|it| it.generator)),
        None if shown.trim().is_empty() => return None,
        None => fenced(language, &shown),
    };
    (!shown.is_empty()).then(|| format!("\n\n{shown}"))
}

/// Shows the signature and the doc comment of the symbol that is named at a place, as by a code span.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn hover_on_symbol(
    graph: &SymbolGraph,
    at: &Place,
    task: &Task,
) -> Result<Option<Hover>, IdeError> {
    let found = graph.definition(&at.path, at.position, task).map_err(EditError::from)?;
    let Some((site, symbol)) = found.sites.first().zip(found.symbols.first()) else {
        return Ok(None);
    };
    let description = graph.describe(symbol, task).map_err(EditError::from)?;
    let code = Vec::from_iter(
        description
            .doc
            .iter()
            .chain([&description.signature])
            .flat_map(|it| it.lines().take(MOST_LINES)),
    );
    let language = Language::of(symbol.path.name()).map_or("", Language::as_str);
    let markdown =
        format!("{}\n\n{}", escape_markdown(&symbol.id), fenced(language, &code.join("\n")));
    Ok(Some(Hover { range: site.range, markdown }))
}
