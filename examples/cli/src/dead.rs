//! `aeromd dead`, which lists what nothing needs and can delete it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use aeromd::ide::PlanError;
use aeromd::symbols::dead::{DeadCode, DeadItem, Life};
use aeromd::{Edit, Error, Snapshot};
use clap::Args;
use serde_json::json;

use crate::check::baseline;
use crate::edits::Judgement;
use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::progress::Bar;
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Report only on these files, folders or globs
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// List what has a doubt too, with that doubt
    #[arg(long)]
    doubtful: bool,
    /// Say why a symbol or a file is alive
    #[arg(long, value_name = "TARGET", conflicts_with_all = ["paths", "delete", "known"])]
    why: Option<String>,
    /// Report only what is new since this branch, tag or commit
    #[arg(long, value_name = "REV", group = "known")]
    since: Option<String>,
    /// Report only what this file does not list
    #[arg(long, value_name = "FILE", group = "known")]
    baseline: Option<PathBuf>,
    /// List all present dead code in this file, for `--baseline`
    #[arg(long, value_name = "FILE", group = "known", conflicts_with = "delete")]
    write_baseline: Option<PathBuf>,
    /// Show the diff that deletes what is certain
    #[arg(long, required_if_eq("write", "true"))]
    delete: bool,
    #[command(flatten)]
    judgement: Judgement,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (workspace, working_directory) = workspace.open()?;
    let (snapshot, format) = (workspace.snapshot(), options.judgement.format());
    if let Some(target) = &options.why {
        return why(&snapshot, target, format, &working_directory);
    }
    let scope = working_directory.scope(&snapshot, &options.paths)?;
    let mut found = Bar::during(&snapshot, |it| match &options.since {
        Some(revision) => Ok(it.since(revision)?.dead_code()?.within(&scope)),
        None => it.dead_code(&scope),
    })?;
    if let Some(file) = &options.write_baseline {
        let problems = Vec::from_iter(found.failures().map(DeadItem::to_problem));
        let was_searched = |path: &str| snapshot.path(path).is_ok_and(|it| scope.contains(&it));
        baseline::write(file, &scope, |it| it.update_dead_code(&problems, was_searched))?;
        output::note(format_args!(
            "listed {} in {1}; commit it, and run `aeromd dead --baseline {1}`",
            counted(problems.len(), "item"),
            file.display()
        ));
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(mut known) = options.baseline.as_deref().map(baseline::read).transpose()? {
        found
            .lists_mut()
            .into_iter()
            .for_each(|list| list.retain(|it| !known.take(&it.to_problem())));
    }
    if options.delete {
        for (item, reason) in found
            .items
            .iter()
            .filter(|it| it.certain)
            .filter_map(|it| Some((it, it.kept.as_ref()?)))
        {
            output::note(format_args!(
                "{}: note: {item} stays, since {reason}",
                working_directory.place(&item.path, item.range)
            ));
        }
        return match snapshot.plan(Edit::dead_code(found.items)) {
            Err(Error::Plan(PlanError::Empty)) => {
                output::note("there is nothing certain to delete");
                Ok(ExitCode::SUCCESS)
            }
            preview => options.judgement.judge(workspace, &working_directory, preview?),
        };
    }
    match format {
        Format::Json => working_directory.print_json(&found)?,
        Format::Text => {
            output::print(|out| write_text(out, &found, options.doubtful, &working_directory))?;
            output::note(totals(&found, options.doubtful));
        }
    }
    output::warn_of_gaps(&found.coverage, &working_directory);
    Ok(if found.failures().next().is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn write_text(
    out: &mut dyn Write,
    found: &DeadCode,
    shows_doubts: bool,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    let lists = [
        ("Dead", &found.items),
        ("Exported, and imported by nothing", &found.unused_exports),
        ("Imported, and declared in no manifest", &found.undeclared),
        ("Used only by tests", &found.only_tests),
    ];
    for (title, items) in lists {
        let mut shown = items.iter().filter(|it| it.certain || shows_doubts).peekable();
        shown.peek().into_iter().try_for_each(|_| writeln!(out, "{title}"))?;
        for item in shown {
            let doubt = item
                .doubt
                .as_ref()
                .map(|it| format!(", unless it is needed: {it}"))
                .unwrap_or_default();
            writeln!(
                out,
                "  {}",
                printable(format_args!(
                    "{}: {item}{doubt}",
                    working_directory.place(&item.path, item.range)
                ))
            )?;
            for mention in &item.mentions {
                writeln!(
                    out,
                    "    named at {}",
                    printable(working_directory.place(&mention.path, mention.range))
                )?;
            }
        }
    }
    Ok(())
}

fn totals(found: &DeadCode, shows_doubts: bool) -> String {
    let lists = [&found.items, &found.unused_exports, &found.undeclared, &found.only_tests];
    let doubtful = lists.into_iter().flatten().filter(|it| !it.certain).count();
    let dead = found.items.iter().filter(|it| it.certain).count();
    let deletion = if dead > 0 { "; `--delete` shows the diff" } else { "" };
    let listing = if doubtful > 0 && !shows_doubts { ", which `--doubtful` lists" } else { "" };
    format!("{dead} certainly dead{deletion}; {doubtful} with a doubt{listing}")
}

fn why(
    snapshot: &Snapshot,
    typed: &str,
    format: Format,
    working_directory: &WorkingDirectory,
) -> Result<ExitCode, Failure> {
    let target = working_directory.target(snapshot, typed);
    let (life, steps) = Bar::during(snapshot, |it| it.why_alive(&target))?;
    if let Format::Json = format {
        working_directory.print_json(&json!({"life": life, "steps": steps}))?;
        return Ok(ExitCode::SUCCESS);
    }
    output::print(|out| {
        steps.iter().try_for_each(|step| {
            let name = step.name.as_ref().map_or("the file".into(), |it| format!("`{it}`"));
            writeln!(
                out,
                "{}",
                printable(format_args!(
                    "{}: {name} {}",
                    working_directory.place(&step.path, step.range),
                    step.reason
                ))
            )
        })
    })?;
    output::note(match life {
        Life::Alive => "it is alive",
        Life::OnlyTests => "only tests use it",
        Life::Dead => "it is dead: no use leads to it from an entry",
        _ => "only a doubt keeps it alive",
    });
    Ok(ExitCode::SUCCESS)
}
