mod print;
mod scope;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aeromd::changes::Changes;
use aeromd::symbols::SymbolGraph;
use aeromd::{
    Baseline, CheckOptions, CheckReport, GitCommand, ProblemCode, Severity, SourceText, Task,
};
use clap::Args;
use print::Format;

use crate::failure::Failure;
use crate::output::{self, counted};
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Report only on these files, folders or globs, given from where you stand, or from the root with `-C`;
    /// `!GLOB` leaves some out
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Set a code to error, warning, note or off. It beats `aeromd.toml`. A problem ends with its code
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity_setting, value_delimiter = ',')]
    severity: Vec<(ProblemCode, Severity)>,
    /// Fail when coverage is incomplete
    #[arg(long)]
    strict: bool,
    /// Report only what is new since this branch, tag or commit
    #[arg(long, value_name = "REV", group = "known")]
    since: Option<String>,
    /// Report only what this file does not list
    #[arg(long, value_name = "FILE", group = "known")]
    baseline: Option<PathBuf>,
    /// List every present problem in this file, for `--baseline`
    #[arg(long, value_name = "FILE", group = "known", conflicts_with = "format")]
    write_baseline: Option<PathBuf>,
}

fn severity_setting(
    text: &str,
) -> Result<(ProblemCode, Severity), Box<dyn std::error::Error + Send + Sync>> {
    let (code, level) = text.split_once('=').ok_or("write it like `orphan=off`")?;
    Ok((code.parse()?, level.parse()?))
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint) = workspace.project()?;
    let mut check = CheckOptions::default().strict(options.strict);
    for &(code, severity) in &options.severity {
        check = check.severity(code, severity);
    }
    if let Some(file) = &options.baseline {
        check = check.baseline(read_baseline(file)?);
    }
    let task = Task::default();
    let past =
        options.since.as_ref().map(|it| snapshot.past(&GitCommand, it, &task)).transpose()?;
    check = check.scope(scope::scope(&snapshot, past.clone(), &standpoint, &options.paths)?);
    check = standpoint.0.iter().cloned().fold(check, CheckOptions::seen_from);

    // The system reclaims these faster than freeing them would.
    let report = match &past {
        Some(past) => {
            ManuallyDrop::new(Changes::since(past, &snapshot, &task)?).check(&check, &task)?
        }
        None => ManuallyDrop::new(SymbolGraph::new(&snapshot)).check(&check, &task)?,
    };
    match &options.write_baseline {
        Some(file) => write_baseline(file, &report)?,
        None => print::print(&report, options.format, &snapshot, &standpoint)?,
    }
    output::warn_of_gaps(&report.coverage, &standpoint);
    let passed = report.passed || options.write_baseline.is_some();
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_baseline(file: &Path) -> Result<Baseline, Failure> {
    let refused = |cause: String| Failure::Baseline(file.into(), cause);
    let bytes = std::fs::read(file)
        .map_err(|error| refused(format!("{error}; `--write-baseline` makes one")))?;
    let text = SourceText::decode(&bytes).map_err(|error| refused(format!("it {error}")))?;
    text.as_str().parse::<Baseline>().map_err(|error| refused(error.to_string()))
}

fn write_baseline(file: &Path, report: &CheckReport) -> Result<(), Failure> {
    std::fs::write(file, Baseline::from_iter(&report.problems).to_string())?;
    let problems = counted(report.problems.len(), "problem");
    output::note(format_args!("listed {problems} in {}", file.display()));
    Ok(())
}
