use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Scope;
use aeromd::github::Timestamp;
use aeromd::github::hotspots::{self, Hotspot, Report};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, printable};
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Rank only these files, folders or globs
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// The commit to stop at
    #[arg(long, default_value = "HEAD")]
    revision: String,
    /// Leave out commits before this date, such as 2026-01-31
    #[arg(long, value_name = "DATE")]
    since: Option<Timestamp>,
    /// How many files to show
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 20)]
    max_results: usize,
    /// Rank lock files and generated files too
    #[arg(long)]
    generated: bool,
    /// In JSON, give every week, five commits and ten functions of each file
    #[arg(long)]
    detail: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let mut asked = hotspots::Options::default();
    (asked.revision, asked.since) = (options.revision.clone(), options.since);
    let (snapshot, working_directory) = workspace.project()?;
    let scope = Scope::new(working_directory.patterns(&snapshot, &options.paths))?;
    (asked.scope, asked.max_results) = (scope, options.max_results);
    asked.with_generated = options.generated;
    let report = snapshot.hotspots(&asked)?;
    match options.format {
        Format::Text => output::print(|out| write_table(out, &report))?,
        Format::Json if options.detail => output::print_json(&report)?,
        Format::Json => output::print_json(&report.clone().brief())?,
    }
    report.notes.iter().for_each(|note| output::note(format_args!("warning: {note}")));
    Ok(ExitCode::SUCCESS)
}

const BARS: usize = 24;

fn write_table(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let weeks = || report.files.iter().flat_map(|file| &file.weeks).map(|week| week.start);
    let Some((first, last)) = weeks().min().zip(weeks().max()) else {
        return writeln!(out, "No file changed in this history.");
    };
    let sparkline = |file: &Hotspot| {
        let mut bars = [0; BARS];
        for week in &file.weeks {
            bars[(week.start.weeks_since(first) * BARS as i64 / (last.weeks_since(first) + 1))
                as usize] += week.commits;
        }
        let tallest = bars.into_iter().max().unwrap_or(0).max(1);
        String::from_iter(bars.map(|height| {
            [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(height * 8).div_ceil(tallest)]
        }))
    };
    writeln!(
        out,
        "Priority Commits   Added Deleted  {:BARS$}  File, and its most complex function",
        format!("{first} to {last}")
    )?;
    for file in &report.files {
        let Hotspot { priority, commits, additions, deletions, path, .. } = file;
        let worst = file
            .functions
            .first()
            .map_or(String::new(), |it| format!("  {} ({})", it.name, it.complexity));
        writeln!(
            out,
            "{priority:8.0}{commits:8}{additions:8}{deletions:8}  {}  {}",
            sparkline(file),
            printable(format_args!("{path}{worst}"))
        )?;
        for partner in &file.changes_with {
            writeln!(
                out,
                "{:62}changes with {} ({})",
                "",
                printable(&partner.path),
                output::counted(partner.commits, "commit")
            )?;
        }
    }
    Ok(())
}
