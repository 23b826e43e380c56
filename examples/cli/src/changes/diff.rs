use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::changes::{ApiDiff, ApiEffect, Diff, Edit, Status};
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::output::{self, counted, printable};
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// A branch, tag or commit. Alone, it is compared with the working tree, from where that branched off
    #[arg(default_value = "HEAD")]
    base: String,
    /// Another, to compare exactly those two
    head: Option<String>,
    /// Compare the public names and signatures of each library; exit 1 on a break
    #[arg(long)]
    api: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// Tables and a Mermaid diagram, for a pull request
    Markdown,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let comparison = match &options.head {
        Some(head) => snapshot.between(&options.base, head)?,
        None => snapshot.since(&options.base)?,
    };
    if options.api {
        return print_api(&comparison.api()?, options.format, &working_directory);
    }
    let diff = comparison.diff();
    match options.format {
        Format::Json => working_directory.print_json(&diff)?,
        Format::Markdown => output::print(|out| out.write_all(diff.to_markdown().as_bytes()))?,
        Format::Text => {
            output::print(|out| write_text(out, &diff, &working_directory))?;
            let counts = [
                (diff.files.len(), "file"),
                (diff.symbols.len(), "symbol"),
                (diff.edges.len(), "edge"),
            ];
            output::note(counts.map(|(count, noun)| counted(count, noun)).join(", "));
        }
    }
    output::warn_of_gaps(&diff.coverage, &working_directory);
    Ok(ExitCode::SUCCESS)
}

fn print_api(
    diff: &ApiDiff,
    format: Format,
    working_directory: &WorkingDirectory,
) -> Result<ExitCode, Failure> {
    match format {
        Format::Json => working_directory.print_json(diff)?,
        Format::Markdown => output::print(|out| out.write_all(diff.to_markdown().as_bytes()))?,
        Format::Text => output::print(|out| {
            for group in
                diff.changes.chunk_by(|a, b| (&a.package, a.effect) == (&b.package, b.effect))
            {
                writeln!(out, "{} in {}", group[0].effect.title(), printable(&group[0].package))?;
                for change in group {
                    let place = working_directory.place(&change.path, change.range);
                    writeln!(
                        out,
                        "  {}",
                        printable(format_args!("{place}: `{}` {}", change.name, change.message))
                    )?;
                }
            }
            Ok(())
        })?,
    }
    let breaks = diff.changes.iter().filter(|it| it.effect == ApiEffect::Break).count();
    output::note(match diff.packages.len() {
        0 => "no library was found; its manifest must name it, and say what it exports".into(),
        count => format!("{} in {}", counted(breaks, "break"), counted(count, "package")),
    });
    output::warn_of_gaps(&diff.coverage, working_directory);
    Ok(if diff.has_breaks() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn write_text(
    out: &mut dyn Write,
    diff: &Diff,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    let mut line = |indent: &str,
                    status: Status,
                    subject: String,
                    from: Option<String>,
                    edit: Option<Edit>| {
        let from = from.map(|it| format!(" from {it}")).unwrap_or_default();
        let edit = edit.map(|it| format!(" ({it})")).unwrap_or_default();
        writeln!(out, "{indent}{status:8} {}", printable(format_args!("{subject}{from}{edit}")))
    };
    for file in &diff.files {
        let from = file.previous_path.as_ref().map(|it| working_directory.shown(it));
        let edit = file.edit.filter(|&it| it < Edit::Body || from.is_some());
        line("", file.status, working_directory.shown(&file.path), from, edit)?;
        for path in file.previous_path.iter().chain([&file.path]) {
            let first = diff.symbols.partition_point(|it| it.symbol.path < *path);
            for change in diff.symbols[first..].iter().take_while(|it| it.symbol.path == *path) {
                let own = |id: &str| id.strip_prefix(&format!("{path}#")).unwrap_or(id).to_owned();
                line(
                    "  ",
                    change.status,
                    own(&change.symbol.id),
                    change.previous_id.as_deref().map(own),
                    change.edit,
                )?;
            }
        }
    }
    diff.edges.iter().try_for_each(|change| {
        let [source, target] =
            [&change.edge.source, &change.edge.target].map(|it| working_directory.shown(it));
        line("", change.status, format!("{source} -> {target}"), None, None)
    })
}
