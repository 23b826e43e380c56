use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, PAGE, Skip};
use crate::parse::AnchorKind;
use crate::search::one_line;
use crate::symbols::SymbolKind;
use crate::tools::output::clipped;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Error, LineIndex, LineRange, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Read {
    /// A symbol, a file, `file:10-40`, `page.md#heading` or a folder.
    target: String,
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
        "The numbered lines of a symbol or a file, a file's outline, or a folder's files.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (snapshot, target) = (context.snapshot(), self.target.trim());
        let (written, lines) =
            with_lines(target).map_or((target, None), |(path, lines)| (path, Some(lines)));
        let path = snapshot.path(written)?;
        match (snapshot.read(&path), lines) {
            (Ok(_), Some(lines)) => self.lines(context, &path, lines),
            (Ok(text), None) => {
                let (entries, is_large) =
                    (outline(context, &path, text.as_str()), text.as_str().len() > PAGE * 9 / 10);
                if !self.outline && (!is_large || entries.is_empty()) {
                    return self.lines(
                        context,
                        &path,
                        LineRange { start_line: 1, end_line: u32::MAX },
                    );
                }
                let (count, entries) = (
                    text.as_str().lines().count(),
                    answer::page(&entries, self.skip, Clone::clone),
                );
                Ok(answer::line(format_args!("{path} has {count} lines; read `{path}:FIRST-LAST`"))
                    + &entries)
            }
            (Err(Error::NotFound(_)), _) if snapshot.folders().contains(&path) => {
                let folders = snapshot.folders().into_iter().map(|it| (it, "/"));
                let all = folders.chain(snapshot.files().into_iter().map(|it| (it, "")));
                let entries: Vec<_> =
                    all.filter(|it| it.0.parent().as_ref() == Some(&path)).collect();
                Ok(answer::page(&entries, self.skip, |(entry, mark)| {
                    answer::line(format_args!("{entry}{mark}"))
                }))
            }
            (Err(Error::NotFound(_)), _) => {
                let (path, lines) = match section(context, target) {
                    Some(section) => section,
                    None => declaration(context, target)?,
                };
                self.lines(context, &path, lines)
            }
            (Err(error), _) => Err(error.into()),
        }
    }
}

impl Read {
    fn lines(
        &self,
        context: &Context,
        path: &WorkspacePath,
        wanted: LineRange,
    ) -> Result<String, ToolError> {
        let text = context.snapshot().read(path)?;
        let index = LineIndex::new(text.as_str().trim_end_matches(['\r', '\n']));
        let (first, last) = (wanted.start_line.max(1), wanted.end_line.min(index.line_count()));
        if first > last {
            return Err(ToolError::invalid(
                "target",
                format_args!("`{path}` has the lines 1-{}", index.line_count()),
            ));
        }
        let lines = answer::page(&Vec::from_iter(first..=last), self.skip, |&number| {
            let line = &text.as_str()[index.line_span(number - 1).unwrap_or_default().bytes()];
            format!("{number}|{}\n", clipped(&one_line(line), PAGE / 2))
        });
        Ok(answer::line(format_args!("{path}:{first}-{last}")) + &lines)
    }
}

/// Splits `path:10-40`. One line is given with those around it.
fn with_lines(target: &str) -> Option<(&str, LineRange)> {
    const AROUND: u32 = 15;
    let (path, lines) = target.rsplit_once(':')?;
    let (start_line, end_line) = match lines.split_once('-') {
        Some((first, "")) => (first.parse().ok()?, u32::MAX),
        Some((first, last)) => (first.parse().ok()?, last.parse().ok()?),
        None => lines
            .parse()
            .ok()
            .map(|line: u32| (line.saturating_sub(AROUND), line.saturating_add(AROUND)))?,
    };
    Some((path, LineRange { start_line, end_line }))
}

/// Each heading with its level, id and lines.
fn sections<'a>(
    context: &'a Context,
    path: &WorkspacePath,
) -> Vec<(u8, &'a crate::parse::Anchor, LineRange)> {
    let anchors = context.snapshot().facts(path).map_or(&[][..], |it| it.anchors().all());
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

fn section(context: &Context, target: &str) -> Option<(WorkspacePath, LineRange)> {
    let (page, name) = target.split_once('#')?;
    let path = context.snapshot().path(page).ok()?;
    let found = sections(context, &path)
        .into_iter()
        .find(|it| [it.1.id(), it.1.text()].iter().any(|it| it.eq_ignore_ascii_case(name)));
    Some((path, found?.2))
}

fn declaration(context: &Context, name: &str) -> Result<(WorkspacePath, LineRange), ToolError> {
    let parts = context.symbol(name)?;
    let (first, last) = (&parts[0], &parts[parts.len() - 1]);
    Ok((
        first.path.clone(),
        LineRange { start_line: first.range.start.line + 1, end_line: last.range.end.line + 1 },
    ))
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
    let symbols =
        context.graph().declarations(path, context.task()).map(|it| it.1).unwrap_or_default();
    let listed = symbols.iter().filter(|it| it.kind != SymbolKind::Property).map(|symbol| {
        let lines = LineRange {
            start_line: symbol.range.start.line + 1,
            end_line: symbol.range.end.line + 1,
        };
        entry(lines, answer::name_in(&symbol.id).matches('.').count(), &symbol.name)
    });
    headings.chain(listed).collect()
}
