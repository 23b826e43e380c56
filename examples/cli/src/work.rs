//! `aeromd work`: the views of a work document.

use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::github::work::{Card, Document, FILE_ENDING, Schedule};
use aeromd::github::{ItemId, ItemKind, Repository, State, Timestamp};
use aeromd::{DiskWriter, SavedFile, SystemClock};
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::output::{self, printable};
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// The document; `aeromd_saved_work_create` makes one
    file: String,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    view: View,
    /// Show only this group's repositories
    #[arg(long)]
    group: Option<String>,
    /// Print the context of one item as JSON, such as `owner/name#12`
    #[arg(long, conflicts_with = "view")]
    item: Option<ItemId>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum View {
    #[default]
    Cards,
    /// Markdown
    Table,
    Schedule,
    /// Mermaid, which draws no arrows
    Gantt,
    /// A picture, with an arrow from each blocker
    GanttSvg,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (builder, working_directory) = workspace.builder()?;
    let snapshot = workspace::open_once(builder.languages(&[]))?.snapshot();
    let (writer, path) =
        (DiskWriter::new(snapshot.roots()), snapshot.path(working_directory.path(&options.file))?);
    let document = Document::parse(SavedFile::open(&writer, &path, FILE_ENDING)?.text()?)?;
    let repositories = document.repositories_in(options.group.as_deref())?;
    document.warnings().iter().for_each(|it| output::note(format_args!("warning: {it}")));
    let schedule = || {
        let whole = document.schedule(Timestamp::now(&SystemClock).date());
        warned(if options.group.is_some() { whole.within(repositories) } else { whole })
    };
    match (&options.item, options.view) {
        (Some(item), _) => output::print_json(&document.context(item)?)?,
        (None, View::Cards) => output::print(|out| {
            repositories.iter().try_for_each(|it| write_cards(out, &document, it))
        })?,
        (None, View::Table) => {
            output::print(|out| out.write_all(document.table(repositories).as_bytes()))?
        }
        (None, View::Schedule) => output::print(|out| write_schedule(out, &schedule()))?,
        (None, View::GanttSvg) => {
            output::print(|out| out.write_all(schedule().to_svg().as_bytes()))?
        }
        (None, View::Gantt) => {
            output::print(|out| out.write_all(schedule().to_mermaid().as_bytes()))?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_cards(
    out: &mut dyn Write,
    document: &Document,
    repository: &Repository,
) -> io::Result<()> {
    let Some(capture) = document.captures().find(|it| it.repository == *repository) else {
        return writeln!(out, "{repository}: not fetched yet\n");
    };
    writeln!(out, "{repository}: from {} at {}", printable(&capture.source), capture.fetched_at)?;
    capture.notes.iter().try_for_each(|note| writeln!(out, "  note: {}", printable(note)))?;
    for Card { id, kind, title, state, labels, attention, estimate, related, .. } in
        document.cards(std::slice::from_ref(repository))
    {
        let kind = if kind == ItemKind::Issue { "issue" } else { "pull " };
        writeln!(out, "  {kind} #{} {}", id.number, printable(title))?;
        let state = (state != State::Open).then(|| format!("{state:?}").to_lowercase());
        let related = related.iter().map(ToString::to_string);
        let facts: Vec<_> = state
            .into_iter()
            .chain(attention.map(String::from))
            .chain(labels.iter().map(|it| format!("[{it}]")))
            .chain(estimate.map(|days| format!("days: {days}")))
            .chain(related)
            .collect();
        if !facts.is_empty() {
            writeln!(out, "        {}", printable(facts.join("  ")))?;
        }
    }
    writeln!(out)
}

fn write_schedule(out: &mut dyn Write, schedule: &Schedule) -> io::Result<()> {
    schedule.tasks.iter().try_for_each(|task| {
        let title = printable(task.title.as_deref().unwrap_or_default());
        let end = if task.estimated { task.end.to_string() } else { "(no estimate)".into() };
        let blockers = task.blocked_by.iter().map(|it| format!("  after {it}"));
        let blockers = String::from_iter(blockers);
        writeln!(
            out,
            "{} to {end}  sprint {}  {} {title}{blockers}",
            task.start, task.sprint, task.item
        )
    })
}

fn warned(schedule: Schedule) -> Schedule {
    let list = |ids: &[ItemId]| ids.iter().map(ItemId::to_string).collect::<Vec<_>>().join(", ");
    schedule.cycles.iter().for_each(|cycle| {
        output::note(format_args!("warning: these block one another: {}", list(cycle)))
    });
    if !schedule.stuck.is_empty() {
        output::note(format_args!("warning: these wait for a cycle: {}", list(&schedule.stuck)));
    }
    schedule
}
