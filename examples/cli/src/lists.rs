//! A writer's everyday questions: `backlinks`, `orphans`, `unused`, `tags` and `urls`.

use std::process::ExitCode;

use aeromd::symbols::UseSite;
use aeromd::{Found, Range, Scope, Snapshot, Task, Unreached, WorkspaceError, WorkspacePath};
use clap::Args;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::working_directory::WorkingDirectory;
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
    ) -> Result<(Snapshot, WorkingDirectory, Scope), Failure> {
        let (snapshot, working_directory) = workspace.project()?;
        let scope = working_directory.scope(&snapshot, &self.paths)?;
        Ok((snapshot, working_directory, scope))
    }
}

#[derive(Serialize)]
struct Backlink {
    source: WorkspacePath,
    range: Range,
    line: String,
}

pub(crate) fn backlinks(
    workspace: &workspace::Options,
    options: &BacklinkOptions,
) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let subject = match (&options.tag, options.subject.as_deref().unwrap_or_default()) {
        (Some(tag), _) => format!("#{}", tag.trim_start_matches('#')),
        (_, tag) if tag.starts_with('#') => tag.into(),
        (_, path) => working_directory.target(&snapshot, path),
    };
    let uses = match snapshot.path(&subject) {
        Ok(path) if snapshot.exists(&path) => snapshot.uses(path)?,
        _ => snapshot.uses(subject)?,
    };
    let backlink = |site: UseSite| Backlink {
        source: site.path,
        range: site.range,
        line: site.line.unwrap_or_default(),
    };
    let doubts = uses.unresolved.iter().map(|site| {
        let (line, reason) =
            (site.range.start.line + 1, site.reason.map_or("", |it| it.description()));
        let message =
            format!("line {line} spells its name {reason}, and may refer to it; look at it");
        aeromd::Skipped::new(site.path.clone(), aeromd::SkipReason::Unread, message)
    });
    let mut coverage = uses.coverage;
    coverage.analysis = coverage.analysis.skipping(doubts);
    let found = Found::new(uses.sites.into_iter().map(backlink).collect(), coverage);
    let files = found.items.chunk_by(|a, b| a.source == b.source).count();
    let total = format!("{} in {}", counted(found.items.len(), "backlink"), counted(files, "file"));
    let line = |backlink: &Backlink| {
        Some(format!(
            "{}: {}",
            working_directory.place(&backlink.source, backlink.range),
            backlink.line.replace('\t', " ")
        ))
    };
    list(&found, options.format, &working_directory, line, &[total])
}

pub(crate) fn orphans(
    workspace: &workspace::Options,
    options: &Options,
) -> Result<ExitCode, Failure> {
    unreached(workspace, options, "page", |it, scope| it.unreached_pages(scope, it.task()))
}

pub(crate) fn unused(
    workspace: &workspace::Options,
    options: &Options,
) -> Result<ExitCode, Failure> {
    unreached(workspace, options, "attachment", |it, scope| it.unused_attachments(scope, it.task()))
}

/// Only what is in no doubt goes to standard output, which a script may take for files to delete.
fn unreached(
    workspace: &workspace::Options,
    options: &Options,
    noun: &str,
    find: fn(&Snapshot, &Scope) -> Result<Found<Unreached>, WorkspaceError>,
) -> Result<ExitCode, Failure> {
    const DOUBTS_SHOWN: usize = 10;
    let (snapshot, working_directory, scope) = options.open(workspace)?;
    let found = find(&snapshot, &scope)?;
    let doubt = |file: &Unreached| {
        let named =
            file.named_in.first().map(|it| format!("{} names it", working_directory.shown(it)));
        let why = named
            .or(file.listed_by.map(|generator| format!("{generator} may list it by itself")))?;
        Some(format!(
            "{}: note: nothing links to it, but {why}",
            working_directory.shown(&file.path)
        ))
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
        &working_directory,
        |it| (!it.is_in_doubt()).then(|| working_directory.shown(&it.path)),
        &notes,
    )
}

pub(crate) fn tags(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory, scope) = options.open(workspace)?;
    let found = snapshot.tags(&scope);
    let total = format!(
        "{}; `aeromd backlinks --tag NAME` lists the uses of one",
        counted(found.items.len(), "tag")
    );
    list(
        &found,
        options.format,
        &working_directory,
        |it| Some(format!("{:>6} #{}", it.pages(), it.name)),
        &[total],
    )
}

pub(crate) fn urls(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory, scope) = options.open(workspace)?;
    let found = snapshot.urls(&scope, &Task::default())?;
    // A checker that reads these lines would end an address at a space.
    let line = |link: &aeromd::Evidence| {
        Some(format!(
            "{}: {}",
            working_directory.place(&link.source, link.range),
            link.text.replace(' ', "%20")
        ))
    };
    list(&found, options.format, &working_directory, line, &[counted(found.items.len(), "link")])
}

fn list<T: Serialize>(
    found: &Found<T>,
    format: Format,
    working_directory: &WorkingDirectory,
    line: impl Fn(&T) -> Option<String>,
    notes: &[String],
) -> Result<ExitCode, Failure> {
    match format {
        Format::Json => working_directory.print_json(found)?,
        Format::Text => {
            let mut lines = found.items.iter().filter_map(line);
            output::print(|out| lines.try_for_each(|line| writeln!(out, "{}", printable(line))))?;
            notes.iter().for_each(output::note);
        }
    }
    output::warn_of_first_gaps(1, &found.coverage, working_directory);
    Ok(ExitCode::SUCCESS)
}
