//! Replaces or deletes a declaration or a Markdown section, or inserts beside it.

use std::ops::Range as Bytes;

use aeromd_core::{FileKind, Position, Task};
use aeromd_parse::symbols::Passage;
use aeromd_parse::{Dialect, Symbol};
use aeromd_symbols::{Subject, SymbolGraph};
use serde::{Deserialize, Serialize};

use crate::extent::{above_comments, with_a_gap, with_its_line};
use crate::languages::Style;
use crate::links::is_markdown;
use crate::plan::Promise;
use crate::rename::leftovers;
use crate::text::{Edits, Text, indentation, line_start};
use crate::{Concern, ConcernCode, Draft, EditError, Preview};

/// Where new text goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Placement {
    /// In place of the whole symbol, with its decorators, or its heading and subsections.
    #[default]
    Replace,
    /// Above the symbol, and above its decorators and comments.
    #[serde(alias = "before", alias = "insert_before")]
    InsertBefore,
    /// Below all that the symbol holds.
    #[serde(alias = "after", alias = "insert_after")]
    InsertAfter,
    /// Nowhere: the symbol goes, with its comments, unless something uses it.
    Delete,
}

/// Plans new text at the innermost declaration or section that holds a position. Code is indented to fit, and must leave the file parsing.
///
/// # Errors
/// If none holds it, the file's kind has no such edit, or the edit would break the file.
pub fn plan_symbol_edit(
    graph: impl Into<SymbolGraph>,
    path: impl AsRef<str>,
    position: Position,
    placement: Placement,
    new_text: &str,
    task: &Task,
) -> Result<Preview, EditError> {
    let graph = graph.into();
    let snapshot = graph.snapshot();
    let path = snapshot.path(path)?;
    let source = snapshot.read(&path)?;
    let text = Text::new(snapshot, &path, source.as_str(), task);
    let is_offered = |dialect: &Dialect| {
        let info = dialect.language().info();
        (info.kind == FileKind::Code && !info.has_cells) || is_markdown(path.name())
    };
    let dialect = Dialect::of(path.name())
        .filter(is_offered)
        .ok_or_else(|| EditError::Unsupported(path.clone()))?;
    let is_code = dialect.language().info().kind == FileKind::Code;
    let outline = |text: &str| {
        aeromd_parse::outline(text, dialect, snapshot.budgets().syntax.for_symbols(), task)
            .map_err(EditError::outline(&path))
    };
    let before = outline(text.text)?;
    let holds = |symbol: &&Symbol| {
        let range = symbol.section_range.unwrap_or(symbol.range);
        range.start <= position && position <= range.end
    };
    let symbol = before.symbols.iter().rfind(holds);
    let symbol = symbol.ok_or_else(|| EditError::NoSymbol { path: path.clone(), position })?;
    let own = extent(&text, symbol);
    let starts_its_line = own.start == line_start(text.text, own.start);
    let top = if is_code && starts_its_line { above_comments(&text, own.start) } else { own.start };

    let indent = indentation(&text.text[own.start..]);
    let new_text = new_text.replace("\r\n", "\n");
    let block = if is_code {
        indented(&Text::new(snapshot, &path, &new_text, task), indent)
    } else {
        new_text
    };
    let block = block.trim_end().trim_start_matches('\n');
    let style = Style::of(&path);
    let gap = if indent.is_empty() { style.top_gap } else { "\n\n" };
    let (bytes, new) = match placement {
        Placement::Replace => (own, block.into()),
        Placement::InsertAfter => {
            let end = with_its_line(&text, own).end;
            (end..end, [gap, block].concat())
        }
        Placement::InsertBefore => (top..top, [block, gap].concat()),
        Placement::Delete => {
            (with_a_gap(text.text, with_its_line(&text, top..own.end)), String::new())
        }
    };
    if is_code && before.recovered_at.is_none() {
        let after = outline(&[&text.text[..bytes.start], &new, &text.text[bytes.end..]].concat())?;
        after.recovered_at.map_or(Ok(()), |range| Err(EditError::Syntax(range.start.line + 1)))?;
    }

    let (mut draft, mut edits) = (Draft::default(), Edits::default());
    // A grammar can take a block with nothing in it, where the language does not.
    let parent = symbol.parent.and_then(|it| before.symbols.get(it)).map(|it| text.bytes(it.range));
    let empties_a_block = new.is_empty()
        && parent.is_some_and(|holder| {
            holder.end <= bytes.end && text.text[..bytes.start].trim_end().ends_with(':')
        });
    let filler = style.empty_block.filter(|_| empties_a_block);
    edits.add(&path, bytes, filler.map_or(new, |statement| format!("{indent}{statement}\n")));
    if placement == Placement::Delete && is_code {
        list_possible_uses(
            &graph,
            (&text, symbol.selection_range.start),
            &edits,
            &mut draft,
            task,
        )?;
    }
    edits.add_to(&mut draft, snapshot)?;
    let verb = if placement == Placement::Delete { "Delete" } else { "Edit" };
    let preview = draft.prove(
        &graph,
        &format!("{verb} `{}` in `{path}`", symbol.name),
        Promise::KeepsTheRest,
        task,
    )?;
    let is_broken =
        |it: &&Concern| matches!(it.code, ConcernCode::Unrepaired | ConcernCode::Shadowing);
    let uses = preview.concerns.iter().filter(is_broken).filter(|_| placement == Placement::Delete);
    let message = format!("`{}` is used here; remove the use first", symbol.name);
    match Vec::from_iter(uses.map(|it| Concern { message: message.clone(), ..it.clone() })) {
        blockers if blockers.is_empty() => Ok(preview),
        blockers => Err(EditError::Refused { blockers }),
    }
}

/// What could still need a symbol that is deleted, besides the uses that the proof finds.
fn list_possible_uses(
    graph: &SymbolGraph,
    (text, name): (&Text<'_>, Position),
    edits: &Edits,
    draft: &mut Draft,
    task: &Task,
) -> Result<(), EditError> {
    let family = match graph.family(Subject::At(text.path, name), None, task) {
        Err(aeromd_symbols::SymbolError::NotFound(_)) => return Ok(()),
        family => family?,
    };
    let is_deleted = |path: &_, range| path == text.path && edits.overlap(path, &text.bytes(range));
    // The proof finds the uses in code, and not those in strings and settings.
    for token in family.written_in_full.iter().filter(|it| !is_deleted(&it.path, it.range)) {
        draft.doubt(&token.path, token.range, &family.name, aeromd_graph::Doubt::String);
    }
    let hazards =
        family.hazards.iter().map(|(token, hazard)| (&token.path, token.range, hazard.to_string()));
    let relatives = family.declarations.iter().filter(|it| !is_deleted(&it.path, it.name_range));
    let relatives = relatives.map(|relative| {
        (
            &relative.path,
            relative.name_range,
            "is declared here too; check that this needs none".into(),
        )
    });
    draft.concerns.extend(hazards.chain(relatives).map(|(path, range, message)| {
        Concern::new(ConcernCode::DynamicUse, path, range, format!("`{}` {message}", family.name))
    }));
    leftovers::list(graph.snapshot(), &family, edits, draft)
}

/// A symbol's text, from the start of its line if nothing else stands there.
fn extent(text: &Text<'_>, symbol: &Symbol) -> Bytes<usize> {
    let whole = text.bytes(symbol.section_range.unwrap_or(symbol.range));
    let before = text.around(&whole).0;
    let start = if before.trim().is_empty() { whole.start - before.len() } else { whole.start };
    start..start + text.text[start..whole.end].trim_end().len()
}

/// The code with `indent` in place of its first line's. Lines inside a string keep their value.
fn indented(code: &Text<'_>, indent: &str) -> String {
    let own =
        indentation(code.text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default());
    let (mut result, mut at) = (String::new(), 0);
    for line in code.text.split_inclusive('\n') {
        let is_in_string = at > 0 && code.passage(at - 1).0 == Passage::String;
        match line.strip_prefix(own).filter(|_| !is_in_string && !line.trim().is_empty()) {
            Some(rest) => result.extend([indent, rest]),
            None => result.push_str(line),
        }
        at += line.len();
    }
    result
}
