use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Severity;
use aeromd::changes::{Affected, ChangeImpact};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Files, folders or symbols to take as changed [default: what is not committed]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Take what changed since this branch, tag or commit
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Print only the paths of the tests, likeliest first, for a test runner
    #[arg(long, conflicts_with = "format")]
    tests: bool,
    /// Print only the folders of the packages that are affected
    #[arg(long, conflicts_with_all = ["format", "tests"])]
    packages: bool,
    /// How many files of each kind to show [default: 10 as text, and otherwise all]
    #[arg(long, short = 'n', value_name = "COUNT")]
    max_results: Option<usize>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let targets: Vec<_> =
        options.targets.iter().map(|it| working_directory.target(&snapshot, it)).collect();
    let mut impact = snapshot.impact_since(options.since.as_deref(), &targets)?;
    if options.packages {
        let shown = impact.packages.iter().map(|it| working_directory.shown(it));
        let mut folders = shown.map(|it| if it.is_empty() { ".".into() } else { printable(it) });
        output::print(|out| folders.try_for_each(|it| writeln!(out, "{it}")))?;
    } else if options.tests {
        let mut tests = impact.tests.iter().take(options.max_results.unwrap_or(usize::MAX));
        output::print(|out| {
            tests.try_for_each(|it| {
                writeln!(out, "{}", printable(working_directory.shown(&it.path)))
            })
        })?;
    } else if let Format::Json = options.format {
        for list in [&mut impact.code, &mut impact.tests, &mut impact.documents] {
            list.truncate(options.max_results.unwrap_or(usize::MAX));
        }
        working_directory.print_json(&impact)?;
    } else {
        output::print(|out| {
            write_text(out, &impact, options.max_results.unwrap_or(10), &working_directory)
        })?;
        let errors = impact.broken.iter().filter(|it| it.severity == Severity::Error).count();
        output::note(format_args!(
            "{} changed, {}",
            counted(impact.changed.len(), "file"),
            counted(errors, "new error")
        ));
    }
    output::warn_of_gaps(&impact.coverage, &working_directory);
    Ok(ExitCode::SUCCESS)
}

fn write_text(
    out: &mut dyn Write,
    impact: &ChangeImpact,
    shown: usize,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    let changed = impact
        .changed
        .iter()
        .map(|it| format!("{}{}", working_directory.shown(&it.path), names(&it.symbols)));
    write_list(out, "Changed", changed, shown)?;
    write_list(
        out,
        "Broken",
        impact.broken.iter().map(|it| working_directory.problem(it)),
        usize::MAX,
    )?;
    let unused = impact
        .unused
        .iter()
        .map(|it| format!("{}: {it}", working_directory.place(&it.path, it.range)));
    write_list(out, "Left unused", unused, shown)?;
    let describe = |file: &Affected| {
        let line = file.line.map(|it| format!(":{it}")).unwrap_or_default();
        format!(
            "{}{line} {}{}",
            working_directory.shown(&file.path),
            file.reason,
            names(&file.symbols)
        )
    };
    let is_of_a_symbol = impact.broken.is_empty()
        && matches!(&impact.changed[..], [only] if only.symbols.len() == 1);
    let has_a_use = is_of_a_symbol && impact.tests.iter().any(|it| it.line.is_some());
    let (tests, further): (Vec<_>, Vec<_>) =
        impact.tests.iter().partition(|it| !has_a_use || it.line.is_some());
    let lists = [
        ("Code", Vec::from_iter(&impact.code)),
        ("Tests", tests),
        ("Tests that may only load its file", further),
        ("Documents", Vec::from_iter(&impact.documents)),
    ];
    lists.into_iter().try_for_each(|(title, files)| {
        write_list(out, title, files.into_iter().map(describe), shown)
    })
}

fn write_list(
    out: &mut dyn Write,
    title: &str,
    lines: impl ExactSizeIterator<Item = String>,
    shown: usize,
) -> io::Result<()> {
    let count = lines.len();
    if count > 0 {
        writeln!(out, "{title}")?;
    }
    lines.take(shown).try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    if count > shown {
        writeln!(out, "  and {} more; `-n {count}` shows them", count - shown)?;
    }
    Ok(())
}

/// `: Cart.add, total and 3 more`
fn names(ids: &[aeromd::symbols::SymbolId]) -> String {
    const SHOWN: usize = 3;
    let names = ids.iter().take(SHOWN).map(|id| id.name());
    match (Vec::from_iter(names).join(", "), ids.len()) {
        (_, 0) => String::new(),
        (names, ..=SHOWN) => format!(": {names}"),
        (names, count) => format!(": {names} and {} more", count - SHOWN),
    }
}
