use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Snapshot;
use aeromd::search::{Hit, Mode, Query};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, printable};
use crate::progress::Bar;
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Words, identifiers or a question
    #[arg(required = true)]
    query: Vec<String>,
    /// What to go by: graph, relevance, semantic or hybrid
    #[arg(long, default_value_t)]
    mode: Mode,
    /// How many files to show
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 10)]
    max_results: usize,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let query =
        Query::new(options.query.join(" ")).mode(options.mode).max_results(options.max_results);
    let ranking = Bar::during(&snapshot, |it| it.search(&query))?;
    output::print(|out| {
        ranking
            .hits
            .iter()
            .try_for_each(|hit| write_hit(out, &snapshot, &working_directory, &query, hit))
    })?;
    if let Some(reason) = &ranking.fallback {
        output::note(format_args!("warning: ranked by relevance alone: {reason}"));
    }
    output::warn_of_gaps(&ranking.coverage, &working_directory);
    let (shown, total) = (ranking.hits.len(), output::counted(ranking.total, "file"));
    output::note(format_args!("{shown} of {total}, by {}", ranking.provider));
    Ok(ExitCode::SUCCESS)
}

fn write_hit(
    out: &mut dyn Write,
    snapshot: &Snapshot,
    working_directory: &WorkingDirectory,
    query: &Query,
    hit: &Hit,
) -> io::Result<()> {
    let path = working_directory.shown(&hit.id);
    let Some(passage) = &hit.passage else { return writeln!(out, "{}", printable(path)) };
    let (lines, symbol) = (passage.lines, passage.symbol.as_deref().unwrap_or_default());
    let heading = format!("{path}:{}-{}  {symbol}", lines.start_line, lines.end_line);
    let excerpt = hit.excerpt(snapshot, &query.text, 160).unwrap_or_default();
    let excerpt = excerpt.split_whitespace().collect::<Vec<_>>().join(" ");
    writeln!(out, "{}\n    {}", printable(heading.trim_end()), printable(excerpt))
}
