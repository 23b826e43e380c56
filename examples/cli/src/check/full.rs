//! Problems as a person at a terminal reads them: each cause once, with its source line.

use std::io;

use aeromd::{LineIndex, Problem, Severity, Snapshot};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::output::{self, printable};
use crate::working_directory::WorkingDirectory;

const PLACES_SHOWN: usize = 5;
/// The bytes of a long line that are shown on each side of a problem's start.
const REACH: usize = 400;

/// The gravest come last, next to the prompt.
pub(super) fn print(
    problems: &[Problem],
    snapshot: &Snapshot,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    let mut groups = snapshot.by_cause(problems);
    groups.sort_by_key(|group| group.first().map(|it| (it.severity, &it.path)));
    let mut rendered = Vec::new();
    for of_a_file in
        groups.chunk_by(|a, b| a.first().map(|it| &it.path) == b.first().map(|it| &it.path))
    {
        let source = of_a_file.iter().flatten().next().and_then(|it| snapshot.read(&it.path).ok());
        let text = source.as_ref().map_or("", |it| it.as_str());
        let lines = LineIndex::new(text);
        rendered.extend(
            of_a_file.iter().filter_map(|it| render(it, (text, &lines), working_directory)),
        );
    }
    output::print_coloured(&String::from_iter(rendered.into_iter().map(|it| it + "\n\n")))
}

fn render(
    group: &[&Problem],
    source: (&str, &LineIndex<'_>),
    working_directory: &WorkingDirectory,
) -> Option<String> {
    let (first, others) = group.split_first()?;
    let level = match first.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let hint = first.suggestion.as_ref().and_then(|_| first.message.rsplit_once("; "));
    let title = printable(hint.map_or(&*first.message, |it| it.0));
    let title = level.primary_title(title).id(first.code.as_str());
    let place = |it: &Problem| printable(working_directory.place(&it.path, it.range));
    let path = printable(working_directory.shown(&first.path));
    let mut shown = match source_line(first, source) {
        Some((line, marked)) => {
            let marker = AnnotationKind::Primary.span(marked).label(hint.map(|it| printable(it.1)));
            let number = first.range.start.line as usize + 1;
            title.element(Snippet::source(line).path(path).line_start(number).annotation(marker))
        }
        None => title.element(Origin::path(path)),
    };
    if !others.is_empty() {
        let mut places: Vec<_> = others.iter().take(PLACES_SHOWN).map(|it| place(it)).collect();
        let more = others.len() - places.len();
        places
            .extend((more > 0).then(|| format!("and {more} more, which `--format concise` lists")));
        shown = shown.element(Level::NOTE.with_name("also").message(places.join("\n")));
    }
    Some(Renderer::styled().render(&[shown]))
}

/// The line that a problem starts on, and the problem's bytes in it.
fn source_line(
    problem: &Problem,
    (text, lines): (&str, &LineIndex<'_>),
) -> Option<(String, std::ops::Range<usize>)> {
    if problem.range.start == problem.range.end {
        return None;
    }
    let (line, marked) =
        (lines.line_span(problem.range.start.line)?.bytes(), lines.span(problem.range)?.bytes());
    let end = text.floor_char_boundary(marked.start + REACH).min(line.end);
    let start = text.ceil_char_boundary(marked.start.saturating_sub(REACH)).max(line.start);
    // The renderer makes only ASCII's controls harmless. The stand-in is as many bytes long.
    let shown = text[start..end].replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¿");
    Some((shown, marked.start - start..marked.end.min(end) - start))
}
