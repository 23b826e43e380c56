//! The formats of a check's report.

use std::io::{self, IsTerminal};

use aeromd::git::Repository;
use aeromd::{CheckReport, GitCommand, Problem, Severity, Snapshot, Task, WorkspacePath};

use crate::output::{self, counted, printable};
use crate::working_directory::WorkingDirectory;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    /// `full` on a terminal, and else `concise`
    #[default]
    Text,
    /// Each cause once, with its source line
    Full,
    /// One line for each problem
    Concise,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Format {
    pub(super) fn is_full(self) -> bool {
        matches!(self, Self::Full) || (matches!(self, Self::Text) && io::stdout().is_terminal())
    }
}

pub(super) fn print(
    report: &CheckReport,
    format: Format,
    snapshot: &Snapshot,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    match format {
        Format::Json => working_directory.print_json(report),
        Format::Sarif => output::print_json(&report.to_sarif(from_the_top(snapshot))),
        Format::Text | Format::Full | Format::Concise => {
            print_lines(report, |problem| working_directory.problem(problem))
        }
        Format::Github => {
            let place = from_the_top(snapshot);
            print_lines(report, |problem| annotation(problem, &place(&problem.path)))
        }
    }
}

/// Services want paths from the top of the checkout, wherever the root is in it.
fn from_the_top(snapshot: &Snapshot) -> impl Fn(&WorkspacePath) -> String {
    let prefix = |root| {
        let repository = Repository::open(&GitCommand, root, &Task::default());
        repository.map(|it| it.prefix().to_owned()).unwrap_or_default()
    };
    let prefixes: Vec<_> = snapshot.roots().map(prefix).collect();
    move |path| format!("{}{}", prefixes[path.root_index()], path.relative())
}

/// A workflow command, in which the path and the message stay text.
fn annotation(problem: &Problem, path: &str) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let level =
        if problem.severity == Severity::Note { "notice" } else { problem.severity.as_str() };
    let file = escaped(path).replace(':', "%3A").replace(',', "%2C");
    let (line, column) = (problem.range.start.line + 1, problem.range.start.character + 1);
    // GitHub marks only ten lines for each level, and its log shows the rest without their fields.
    let (code, message) =
        (problem.code, escaped(&format!("{path}:{line}:{column}: {}", problem.message)));
    format!("::{level} file={file},line={line},col={column},title={code}::{message}")
}

fn print_lines(report: &CheckReport, line: impl Fn(&Problem) -> String) -> io::Result<()> {
    let mut lines = report.problems.iter().map(line);
    output::print(|out| lines.try_for_each(|line| writeln!(out, "{}", printable(line))))?;
    output::note(totals(report));
    Ok(())
}

pub(super) fn totals(report: &CheckReport) -> String {
    let totals = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(report.count(severity), severity.as_str()));
    let others = [
        (report.known, "known"),
        (report.mended, "mended"),
        (report.unchecked, "unchecked"),
        (report.in_fixtures, "in fixtures (`--fixtures` lists them)"),
    ];
    let others = others.into_iter().filter(|&(count, _)| count > 0);
    let counts = totals.into_iter().chain(others.map(|(count, kind)| format!("{count} {kind}")));
    let sites =
        (!report.sites.is_empty()).then(|| format!("sites: {}", output::sites(&report.sites)));
    let unread = output::unread(&report.coverage).map(|it| format!("not read: {it}"));
    let parts = [Some(Vec::from_iter(counts).join(", ")), sites, unread];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}
