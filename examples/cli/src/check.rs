use std::process::ExitCode;

use aeromd::symbols::SymbolGraph;
use aeromd::{
    CheckOptions, CheckReport, Coverage, Error, ProblemCode, Scope, Severity, Snapshot, Task,
};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::standpoint::Standpoint;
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
}

fn severity_setting(
    text: &str,
) -> Result<(ProblemCode, Severity), Box<dyn std::error::Error + Send + Sync>> {
    let (code, level) = text.split_once('=').ok_or("write it like `orphan=off`")?;
    Ok((code.parse()?, level.parse()?))
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint) = workspace.project()?;
    let scope = scope(&snapshot, &standpoint, &options.paths)?;
    let mut check = CheckOptions::default().scope(scope).strict(options.strict);
    check = standpoint.0.iter().cloned().fold(check, CheckOptions::seen_from);
    for &(code, severity) in &options.severity {
        check = check.severity(code, severity);
    }
    // The system reclaims it faster than freeing it would.
    let symbols = std::mem::ManuallyDrop::new(SymbolGraph::new(&snapshot));
    let report = symbols.check(&check, &Task::default())?;
    match options.format {
        Format::Text => print_text(&report, &standpoint)?,
        Format::Json => output::print_json(&as_json(&report, &standpoint))?,
    }
    output::warn_of_gaps(&report.coverage, &standpoint);
    Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A mistyped path or scope would otherwise check nothing, and pass. A file that discovery leaves
/// out is no mistake: a commit hook passes every changed file.
fn scope(snapshot: &Snapshot, standpoint: &Standpoint, paths: &[String]) -> Result<Scope, Failure> {
    let files = snapshot.files();
    if files.is_empty() {
        output::note(
            "warning: there is no file to check; see `-C`, `--scope` and the ignore files",
        );
    }
    let as_id = |path: &String| match snapshot.path(path) {
        Ok(id) if std::path::Path::new(path).is_absolute() => id.to_string(),
        _ => standpoint.pattern(path),
    };
    let mut patterns: Vec<_> = paths.iter().map(as_id).collect();
    for (pattern, typed) in patterns.iter().zip(paths).filter(|(it, _)| !it.starts_with('!')) {
        let scope = Scope::new([pattern])?;
        if files.iter().any(|file| scope.contains(file)) {
            continue;
        }
        match snapshot.facts(pattern) {
            Err(excluded @ Error::Excluded(_)) => output::note(format_args!("warning: {excluded}")),
            _ => return Err(Failure::NoMatch(typed.clone())),
        }
    }
    if patterns.iter().all(|pattern| pattern.starts_with('!')) {
        patterns.extend(standpoint.0.iter().map(|folder| format!("./{folder}")));
    }
    Ok(Scope::new(patterns)?)
}

fn as_json(report: &CheckReport, standpoint: &Standpoint) -> serde_json::Value {
    let mut json = serde_json::json!(report);
    let Coverage { discovery, analysis, .. } = &report.coverage;
    let lists: [(_, Vec<_>); 3] = [
        ("/problems", report.problems.iter().map(|it| &it.path).collect()),
        ("/discovery/skipped", discovery.skipped.iter().map(|it| &it.path).collect()),
        ("/analysis/skipped", analysis.skipped.iter().map(|it| &it.path).collect()),
    ];
    for (list, paths) in lists {
        let entries = json.pointer_mut(list).and_then(|it| it.as_array_mut()).into_iter().flatten();
        entries.zip(paths).for_each(|(entry, path)| entry["path"] = standpoint.shown(path).into());
    }
    json
}

fn print_text(report: &CheckReport, standpoint: &Standpoint) -> std::io::Result<()> {
    output::print(|out| {
        report.problems.iter().try_for_each(|problem| {
            let line = problem.to_string().replacen(
                problem.path.as_str(),
                &standpoint.shown(&problem.path),
                1,
            );
            writeln!(out, "{}", printable(line))
        })
    })?;
    let totals = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(report.count(severity), severity.as_str()));
    let unread = output::unread(&report.coverage).map(|it| format!("; not read: {it}"));
    let unchecked = (report.unchecked > 0).then(|| format!(", {} unchecked", report.unchecked));
    let sites =
        (!report.sites.is_empty()).then(|| format!("; sites: {}", output::sites(&report.sites)));
    output::note(
        totals.join(", ") + &String::from_iter([unchecked, sites, unread].into_iter().flatten()),
    );
    Ok(())
}
