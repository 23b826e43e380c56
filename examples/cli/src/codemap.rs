//! `aeromd codemap`.

use std::io;
use std::process::ExitCode;

use aeromd::codemap::{self, Backend, Codemap, CodemapError, Mapper, Mode, Report, TraceStatus};
use aeromd::{DiskWriter, Scope, Snapshot, Task};
use clap::{Args, Subcommand};

use crate::failure::Failure;
use crate::output::{self, Format, printable};
use crate::{model, progress, tools, workspace};

#[derive(Args)]
pub(crate) struct Options {
    #[command(subcommand)]
    command: Command,
    /// How to print a map: as Markdown, or as JSON
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
    #[command(flatten)]
    model: model::Options,
}

#[derive(Subcommand)]
enum Command {
    /// List the backends that can run a model
    Backends,
    /// Suggest questions, from entry points and the most-imported files
    Suggest,
    /// Have a model trace a question, then verify, save and print the map
    Generate {
        #[arg(required = true)]
        query: Vec<String>,
    },
    /// Map the calls from a symbol, with no model
    Trace {
        /// A name such as `App.run`, or an id
        symbol: String,
        /// Map only a shortest chain of calls to this symbol
        #[arg(long, value_name = "NAME")]
        to: Option<String>,
        /// How many calls to follow
        #[arg(long, value_name = "COUNT", default_value_t = 2, conflicts_with = "to")]
        depth: u32,
        /// Save it, too
        #[arg(long)]
        save: bool,
    },
    /// Check the map on standard input; exit 1 unless every trace is verified
    Verify {
        /// Save it, too
        #[arg(long)]
        save: bool,
    },
    /// List the saved maps
    List,
    /// Print a saved map as it stands now; exit 1 unless every trace is verified
    Show { id: String },
    /// Delete a saved map
    Delete { id: String },
    /// Ask a model about a saved map
    Ask {
        id: String,
        #[arg(required = true)]
        question: Vec<String>,
    },
    /// Answer questions about a saved map, one line each; a model grades them
    Quiz { id: String },
    /// Compare two maps of one query, as JSON
    Compare { left: String, right: String },
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (mapper, (snapshot, working_directory), task) =
        (options.model.mapper()?, workspace.project()?, Task::default());
    let (library, writer) = (snapshot.codemaps(), DiskWriter::new(snapshot.roots()));
    let needed = || mapper.as_ref().ok_or(Failure::NoLanguageModel);
    match &options.command {
        Command::Backends => print_lines(Backend::ALL.iter().map(|&it| backend(it)))?,
        Command::Suggest => {
            let mut found = codemap::suggest(&snapshot, &Scope::default(), 6, &task)?;
            if let Some(Err(error)) = mapper.map(|it| it.improve(&mut found.items, &task)) {
                output::note(format_args!("warning: {error}"));
            }
            output::warn_if_incomplete(&found.coverage);
            print_lines(found.items.iter().map(|it| &it.query))?;
        }
        Command::Generate { query } => {
            let report =
                needed()?.generate(&snapshot, &query.join(" "), progress::Bar::new().task())?;
            print(&save(&snapshot, report)?, options.format)?;
        }
        Command::Trace { symbol, to, depth, save: is_saved } => {
            let target = |typed: &String| working_directory.target(&snapshot, typed);
            let report =
                snapshot.trace(target(symbol), to.as_ref().map(|it| target(it).into()), *depth)?;
            print(&if *is_saved { save(&snapshot, report)? } else { report }, options.format)?;
        }
        Command::Verify { save: is_saved } => {
            let map: Codemap = serde_json::from_value(tools::read_input("-")?)
                .map_err(|it| CodemapError::Invalid(format!("is malformed: {it}")))?;
            let mut report = library.verify(map, &task)?;
            if let Some(mapper) = &mapper {
                report = mapper.grade(&snapshot, report, &task)?;
            }
            return print(
                &if *is_saved { save(&snapshot, report)? } else { report },
                options.format,
            );
        }
        Command::List => {
            let listing = library.list(&task)?;
            listing.unreadable.iter().for_each(|it| output::note(format_args!("warning: {it}")));
            print_lines(listing.maps.iter().map(|map| {
                format!(
                    "{}  lines: {}/{} verified, {} stale  claims: {} supported, {} in doubt  {}",
                    map.id,
                    map.verified,
                    map.traces,
                    map.stale,
                    map.supported,
                    map.doubted,
                    map.query
                )
            }))?;
        }
        Command::Show { id } => return print(&snapshot.codemap(id)?, options.format),
        Command::Delete { id } => library.delete(id, &writer)?,
        Command::Ask { id, question } => {
            let answer =
                needed()?.ask(&snapshot, &library.get(id, &task)?, &question.join(" "), &task)?;
            print_lines(answer.text.lines())?;
        }
        Command::Quiz { id } => quiz(&snapshot, &library.get(id, &task)?, needed()?)?,
        Command::Compare { left, right } => {
            output::print_json(&codemap::compare(
                &library.get(left, &task)?,
                &library.get(right, &task)?,
            )?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn backend(backend: Backend) -> String {
    let key =
        if backend.mode() == Mode::Cloud { model::key_variable(backend) } else { "no key".into() };
    format!(
        "{backend:<10} {:<19} {key:<18} {}",
        backend.title(),
        backend.address().unwrap_or("needs --model-url")
    )
}

fn save(snapshot: &Snapshot, report: Report) -> Result<Report, Failure> {
    let saved = snapshot.save_codemap(report)?;
    output::note(format_args!("saved as {}", saved.codemap().id));
    Ok(saved)
}

fn print(report: &Report, format: Format) -> Result<ExitCode, Failure> {
    report.warnings().iter().for_each(|it| output::note(format_args!("warning: {it}")));
    match format {
        Format::Text => print_lines(report.to_markdown("").lines())?,
        Format::Json => output::print_json(report)?,
    }
    let holds = report.count(TraceStatus::Verified) == report.steps().len().max(1);
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn quiz(snapshot: &Snapshot, report: &Report, mapper: &Mapper) -> Result<(), Failure> {
    let (questions, mut score) = (report.quiz(), 0.0);
    for question in &questions {
        print_lines([format!("{}. {}", question.label, question.text)])?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        let grade =
            mapper.grade_answer(snapshot, report, &question.trace, &answer, &Task::default())?;
        print_lines([
            format!("{:?}. {}", grade.recall, grade.feedback),
            format!("The map says: {}", grade.expected),
            String::new(),
        ])?;
        score += grade.score;
    }
    Ok(print_lines([format!("Score: {score} of {}", questions.len())])?)
}

fn print_lines(lines: impl IntoIterator<Item: std::fmt::Display>) -> io::Result<()> {
    output::print(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(line))))
}
