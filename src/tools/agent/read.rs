use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, PAGE, Skip};
use crate::parse::AnchorKind;
use crate::search::one_line;
use crate::symbols::{Symbol, SymbolKind};
use crate::target::Preference;
use crate::tools::output::clipped;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Error, Item, LineIndex, LineRange, Range, WorkspacePath};

/// One line is given with this many on each side.
const AROUND: u32 = 15;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Read {
    /// A symbol, a file, `file:10-40`, `page.md#heading` or a folder.
    target: Option<String>,
    /// Or several of those.
    #[serde(default)]
    targets: Vec<String>,
    /// List a file's declarations or headings. A large file gives this anyway.
    #[serde(default)]
    outline: bool,
    #[serde(default)]
    skip: Skip,
}

impl Tool for Read {
    const NAME: &str = "read";
    const TITLE: &str = "Read";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str =
        "The numbered lines of symbols or files, a file's outline, or a folder's files.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let targets = Vec::from_iter(self.target.iter().chain(&self.targets));
        if targets.is_empty() {
            return Err(ToolError::invalid("target", "give this or `targets`"));
        }
        let mut entries = Vec::new();
        for target in &targets {
            match self.entries(context, target) {
                Ok(more) => entries.extend(more),
                Err(error) if targets.len() == 1 => return Err(error),
                Err(error) => entries.push(answer::line(error.message)),
            }
            context.task().check()?;
        }
        Ok(context.page(&entries, self.skip, Clone::clone))
    }
}

impl Read {
    fn entries(&self, context: &Context, target: &str) -> Result<Vec<String>, ToolError> {
        let item = match context.resolve(&target.into(), Preference::Path) {
            Err(Error::Ambiguous { ref choices, .. }) if context.overridden(choices)?.is_some() => {
                let family = choices.iter().map(|it| self.entries(context, it));
                return Ok(family.collect::<Result<Vec<_>, _>>()?.concat());
            }
            item => item?,
        };
        let (path, lines) = match item {
            Item::File(path) => return self.file(context, &path),
            Item::Folder(path) => return Ok(folder(context, &path)),
            Item::Lines(path, LineRange { start_line, end_line })
                if start_line == end_line && !target.ends_with(&format!("-{end_line}")) =>
            {
                (
                    path,
                    LineRange {
                        start_line: start_line.saturating_sub(AROUND),
                        end_line: end_line.saturating_add(AROUND),
                    },
                )
            }
            Item::Lines(path, lines) => (path, lines),
            Item::Anchor(path, range) => {
                let section = sections(context, &path).into_iter().find(|it| it.1.range() == range);
                (path, section.map_or(lines_of(range, range), |it| it.2))
            }
            // A prototype and its body, or the parts of a class, can be far apart.
            Item::Symbol(parts) => {
                let is_next = |a: &Symbol, b: &Symbol| {
                    a.path == b.path && b.range.start.line <= a.range.end.line + AROUND
                };
                let runs = parts.chunk_by(is_next).map(|run| {
                    let lines = lines_of(run[0].range, run[run.len() - 1].range);
                    numbered(context, &run[0].path, [lines])
                });
                return Ok(runs.collect::<Result<Vec<_>, _>>()?.concat());
            }
            Item::Tag(_) => {
                return Err(ToolError::invalid(
                    "target",
                    "a tag has no text; ask `refs` for its uses",
                ));
            }
        };
        numbered(context, &path, [lines])
    }

    fn file(&self, context: &Context, path: &WorkspacePath) -> Result<Vec<String>, ToolError> {
        let text = context.read(path)?;
        let is_large = text.as_str().len() > PAGE * 9 / 10;
        let mut entries = outline(context, path, text.as_str());
        if !self.outline && (!is_large || entries.is_empty()) {
            return numbered(context, path, [LineRange { start_line: 1, end_line: u32::MAX }]);
        }
        let (count, path) = (text.as_str().lines().count(), context.shown(path));
        entries.insert(
            0,
            answer::line(format_args!("{path} has {count} lines; read `{path}:FIRST-LAST`")),
        );
        Ok(entries)
    }
}

fn folder(context: &Context, folder: &WorkspacePath) -> Vec<String> {
    let folders = context.folders().into_iter().map(|it| (it, "/"));
    let all = folders.chain(context.files().into_iter().map(|it| (it, "")));
    let inside = all.filter(|it| it.0.parent().as_ref() == Some(folder));
    inside.map(|(entry, mark)| answer::line(context.shown(&entry) + mark)).collect()
}

/// Each range of a file as a heading, and then its lines by number.
pub(super) fn numbered(
    context: &Context,
    path: &WorkspacePath,
    ranges: impl IntoIterator<Item = LineRange>,
) -> Result<Vec<String>, ToolError> {
    let (text, shown, mut entries) = (context.read(path)?, context.shown(path), Vec::new());
    let index = LineIndex::new(text.as_str().trim_end_matches(['\r', '\n']));
    for wanted in ranges {
        let (first, last) = (wanted.start_line.max(1), wanted.end_line.min(index.line_count()));
        if first > last {
            let lines = format!("`{shown}` has the lines 1-{}", index.line_count());
            return Err(ToolError::invalid("target", lines));
        }
        entries.push(answer::line(format_args!("{shown}:{first}-{last}")));
        entries.extend((first..=last).map(|number| {
            let line = &text.as_str()[index.line_span(number - 1).unwrap_or_default().bytes()];
            format!("{number}|{}\n", clipped(&one_line(line), PAGE / 2))
        }));
    }
    Ok(entries)
}

fn lines_of(first: Range, last: Range) -> LineRange {
    LineRange { start_line: first.start.line + 1, end_line: last.end.line + 1 }
}

/// Each heading with its level, id and lines.
fn sections<'a>(
    context: &'a Context,
    path: &WorkspacePath,
) -> Vec<(u8, &'a crate::parse::Anchor, LineRange)> {
    let anchors = context.facts(path).map_or(&[][..], |it| it.anchors().all());
    let level = |anchor: &crate::parse::Anchor| {
        if let AnchorKind::Heading(level) = anchor.kind() { Some(level) } else { None }
    };
    let (mut sections, mut open) = (Vec::<(_, _, LineRange)>::new(), Vec::<(u8, usize)>::new());
    for (level, anchor) in anchors.iter().filter_map(|it| Some((level(it)?, it))) {
        let line = anchor.range().start.line;
        while let Some((_, place)) = open.pop_if(|it| it.0 >= level) {
            sections[place].2.end_line = line;
        }
        open.push((level, sections.len()));
        sections.push((level, anchor, LineRange { start_line: line + 1, end_line: u32::MAX }));
    }
    sections
}

fn outline(context: &Context, path: &WorkspacePath, text: &str) -> Vec<String> {
    let index = LineIndex::new(text);
    let entry = |LineRange { start_line, end_line }, depth: usize, name: &str| {
        answer::line(format_args!(
            "{}{start_line}-{}|{name}",
            " ".repeat(depth),
            end_line.min(index.line_count())
        ))
    };
    let headings = sections(context, path)
        .into_iter()
        .map(|(level, it, lines)| entry(lines, usize::from(level) - 1, it.text()));
    let symbols = context
        .symbol_graph()
        .declarations(path, context.task())
        .map(|it| it.1)
        .unwrap_or_default();
    let listed = symbols.iter().filter(|it| it.kind != SymbolKind::Property).map(|symbol| {
        let lines = lines_of(symbol.range, symbol.range);
        entry(lines, symbol.id.name().matches('.').count(), &symbol.name)
    });
    headings.chain(listed).collect()
}
