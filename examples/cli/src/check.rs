use std::process::ExitCode;

use aeromd::{CheckOptions, CheckReport, Error, ProblemCode, Scope, Severity, Snapshot};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Report only on these files, folders or globs, given from the root; `!GLOB` leaves some out
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Set a code to error, warning, note or off. The codes are missing, ambiguous,
    /// missing-anchor, inexact, outside, cycle and orphan
    #[arg(long, value_name = "CODE=LEVEL", value_parser = severity_setting, value_delimiter = ',')]
    severity: Vec<(ProblemCode, Severity)>,
    /// Fail when coverage is incomplete
    #[arg(long)]
    strict: bool,
}

fn severity_setting(
    text: &str,
) -> Result<(ProblemCode, Severity), Box<dyn std::error::Error + Send + Sync>> {
    let (code, level) = text.split_once('=').ok_or("write it like `orphan=off`")?;
    Ok((code.parse()?, level.parse()?))
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let snapshot = workspace.snapshot()?;
    let mut check =
        CheckOptions::default().scope(scope(&snapshot, &options.paths)?).strict(options.strict);
    for &(code, severity) in &options.severity {
        check = check.severity(code, severity);
    }
    let report = snapshot.check(&check);
    match options.format {
        Format::Text => print_text(&report)?,
        Format::Json => output::print_json(&report)?,
    }
    output::warn_if_incomplete(&report.coverage);
    Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A mistyped path or scope would otherwise check nothing, and pass. A file that discovery leaves
/// out is no mistake: a commit hook passes every changed file.
fn scope(snapshot: &Snapshot, paths: &[String]) -> Result<Scope, Failure> {
    let files = snapshot.files();
    if files.is_empty() {
        output::note(
            "warning: there is no file to check; see `-C`, `--scope` and the ignore files",
        );
    }
    let as_id = |path: &String| match snapshot.path(path) {
        Ok(id) if std::path::Path::new(path).is_absolute() => id.to_string(),
        _ => path.clone(),
    };
    let patterns: Vec<_> = paths.iter().map(as_id).collect();
    for pattern in patterns.iter().filter(|pattern| !pattern.starts_with('!')) {
        let scope = Scope::new([pattern])?;
        if files.iter().any(|file| scope.contains(file)) {
            continue;
        }
        match snapshot.facts(pattern) {
            Err(excluded @ Error::Excluded(_)) => output::note(format_args!("warning: {excluded}")),
            _ => return Err(Failure::NoMatch(pattern.clone())),
        }
    }
    Ok(Scope::new(patterns)?)
}

fn print_text(report: &CheckReport) -> std::io::Result<()> {
    output::print(|out| {
        report.problems.iter().try_for_each(|it| writeln!(out, "{}", printable(it)))
    })?;
    let totals = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(report.count(severity), severity.as_str()));
    output::note(totals.join(", "));
    Ok(())
}
