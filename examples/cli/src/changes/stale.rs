use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Scope;
use aeromd::changes::{Cause, CauseKind, Commit, StaleSection};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Report only on these pages, folders or globs
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// How many sections to show [default: 20 as text, and otherwise all]
    #[arg(long, short = 'n', value_name = "COUNT")]
    max_results: Option<usize>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let scope = Scope::new(options.paths.iter().map(|it| working_directory.pattern(it)))?;
    let mut found = snapshot.stale_sections(&scope)?;
    let total = found.items.len();
    if let Format::Json = options.format {
        found.items.truncate(options.max_results.unwrap_or(total));
        let aeromd::Coverage { discovery, analysis, .. } = &found.coverage;
        working_directory.print_json(&serde_json::json!({ "sections": found.items, "discovery": discovery, "analysis": analysis }))?;
    } else {
        found.items.truncate(options.max_results.unwrap_or(20));
        output::print(|out| {
            found.items.iter().try_for_each(|it| write_section(out, it, &working_directory))
        })?;
        let rest = if found.items.len() < total {
            format!("; `-n {total}` shows all")
        } else {
            String::new()
        };
        output::note(format_args!("{} may be out of date{rest}", counted(total, "section")));
    }
    output::warn_of_gaps(&found.coverage, &working_directory);
    Ok(ExitCode::SUCCESS)
}

fn write_section(
    out: &mut dyn Write,
    section: &StaleSection,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    const CAUSES_SHOWN: usize = 3;
    let (path, heading) =
        (working_directory.shown(&section.path), section.heading.as_deref().unwrap_or("the start"));
    writeln!(out, "{}", printable(format_args!("{path}:{}: {heading}", section.lines.start_line)))?;
    for Cause { kind, target, line, commits, .. } in section.causes.iter().take(CAUSES_SHOWN) {
        let what = match kind {
            CauseKind::Removed => "was removed",
            CauseKind::Signature => "has a new signature",
            _ => "has changed",
        };
        let when = |Commit { id, summary, .. }: &Commit| format!(", in {id:.8} {summary}");
        let when = commits.first().map(when).unwrap_or_default();
        writeln!(out, "  {}", printable(format_args!("line {line}: {target} {what}{when}")))?;
    }
    match section.causes.len().saturating_sub(CAUSES_SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more"),
    }
}
