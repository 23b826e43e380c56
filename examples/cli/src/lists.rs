//! A writer's everyday questions: `backlinks`, `orphans`, `unused`, `tags` and `urls`.

use std::process::ExitCode;

use aeromd::{Error, Found, Range, Scope, Snapshot, Task, Unreached, WorkspacePath, ide};
use clap::Args;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::standpoint::Standpoint;
use crate::workspace;

#[derive(Args)]
pub(crate) struct BacklinkOptions {
    /// A file, a folder, `FILE#HEADING` or `#TAG`
    #[arg(value_name = "PATH", required_unless_present = "tag")]
    subject: Option<String>,
    /// A tag, for a shell that takes `#` for a comment
    #[arg(long, conflicts_with = "subject")]
    tag: Option<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Args)]
pub(crate) struct Options {
    /// Look only at these files, folders or globs; `!GLOB` leaves some out
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Options {
    fn open(
        &self,
        workspace: &workspace::Options,
    ) -> Result<(Snapshot, Standpoint, Scope), Failure> {
        let (snapshot, standpoint) = workspace.project()?;
        let scope = standpoint.scope(&snapshot, &self.paths)?;
        Ok((snapshot, standpoint, scope))
    }
}

pub(crate) fn backlinks(
    workspace: &workspace::Options,
    options: &BacklinkOptions,
) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint) = workspace.project()?;
    let subject = match (&options.tag, options.subject.as_deref().unwrap_or_default()) {
        (Some(tag), _) => format!("#{}", tag.trim_start_matches('#')),
        (_, tag) if tag.starts_with('#') => tag.into(),
        (_, path) => standpoint.path(path),
    };
    let found = ide::backlinks(&snapshot, &subject, &Task::default())?;
    let files = found.items.chunk_by(|a, b| a.source == b.source).count();
    let total = format!("{} in {}", counted(found.items.len(), "backlink"), counted(files, "file"));
    let line = |backlink: &ide::Backlink| {
        Some(format!(
            "{}: {}",
            place(&standpoint, &backlink.source, backlink.range),
            backlink.line.replace('\t', " ")
        ))
    };
    list(&found, options.format, &standpoint, line, &[total])
}

pub(crate) fn orphans(
    workspace: &workspace::Options,
    options: &Options,
) -> Result<ExitCode, Failure> {
    unreached(workspace, options, "page", Snapshot::unreached_pages)
}

pub(crate) fn unused(
    workspace: &workspace::Options,
    options: &Options,
) -> Result<ExitCode, Failure> {
    unreached(workspace, options, "attachment", Snapshot::unused_attachments)
}

/// Only what is in no doubt goes to standard output, which a script may take for files to delete.
fn unreached(
    workspace: &workspace::Options,
    options: &Options,
    noun: &str,
    find: fn(&Snapshot, &Scope, &Task) -> Result<Found<Unreached>, Error>,
) -> Result<ExitCode, Failure> {
    const DOUBTS_SHOWN: usize = 10;
    let (snapshot, standpoint, scope) = options.open(workspace)?;
    let found = find(&snapshot, &scope, &Task::default())?;
    let doubt = |file: &Unreached| {
        let named = file.named_in.first().map(|it| format!("{} names it", standpoint.shown(it)));
        let why = named
            .or(file.listed_by.map(|generator| format!("{generator} may list it by itself")))?;
        Some(format!("{}: note: nothing links to it, but {why}", standpoint.shown(&file.path)))
    };
    let mut notes: Vec<_> = found.items.iter().filter_map(doubt).collect();
    let mut total =
        format!("{} that nothing leads to", counted(found.items.len() - notes.len(), noun));
    if !notes.is_empty() {
        total += &format!(", and {} in doubt; `--format json` lists both", notes.len());
    }
    notes.truncate(DOUBTS_SHOWN);
    notes.push(total);
    list(
        &found,
        options.format,
        &standpoint,
        |it| (!it.is_in_doubt()).then(|| standpoint.shown(&it.path)),
        &notes,
    )
}

pub(crate) fn tags(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint, scope) = options.open(workspace)?;
    let found = snapshot.tags(&scope);
    let total = format!(
        "{}; `aeromd backlinks --tag NAME` lists the uses of one",
        counted(found.items.len(), "tag")
    );
    list(
        &found,
        options.format,
        &standpoint,
        |it| Some(format!("{:>6} #{}", it.pages(), it.name)),
        &[total],
    )
}

pub(crate) fn urls(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint, scope) = options.open(workspace)?;
    let found = snapshot.urls(&scope, &Task::default())?;
    // A checker that reads these lines would end an address at a space.
    let line = |link: &aeromd::Evidence| {
        Some(format!(
            "{}: {}",
            place(&standpoint, &link.source, link.range),
            link.text.replace(' ', "%20")
        ))
    };
    list(&found, options.format, &standpoint, line, &[counted(found.items.len(), "link")])
}

fn place(standpoint: &Standpoint, path: &WorkspacePath, range: Range) -> String {
    format!("{}:{}:{}", standpoint.shown(path), range.start.line + 1, range.start.character + 1)
}

fn list<T: Serialize>(
    found: &Found<T>,
    format: Format,
    standpoint: &Standpoint,
    line: impl Fn(&T) -> Option<String>,
    notes: &[String],
) -> Result<ExitCode, Failure> {
    match format {
        Format::Json => standpoint.print_json(found)?,
        Format::Text => {
            let mut lines = found.items.iter().filter_map(line);
            output::print(|out| lines.try_for_each(|line| writeln!(out, "{}", printable(line))))?;
            notes.iter().for_each(output::note);
        }
    }
    output::warn_of_first_gaps(1, &found.coverage, standpoint);
    Ok(ExitCode::SUCCESS)
}
