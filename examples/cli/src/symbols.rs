use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Scope;
use aeromd::symbols::Symbol;
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable, word};
use crate::progress::Bar;
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// Only the symbols that this can mean: a name such as `Cart.add`, an id, or `PATH:LINE:COLUMN`
    name: Option<String>,
    /// What to print. With no name, JSON and SCIP hold every use too
    #[arg(long, value_enum, default_value_t)]
    format: Listing,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Listing {
    #[default]
    Text,
    Json,
    /// An index for code browsers, in binary
    Scip,
}

#[derive(Args)]
pub(crate) struct ReferenceOptions {
    /// A name such as `Cart.add`, an id, a file, `PAGE#HEADING` or `PATH:LINE:COLUMN`
    name: String,
    #[command(flatten)]
    question: Question,
    /// How many calls to follow [default: 1, or 8 with `--to`]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Args)]
#[group(multiple = false)]
struct Question {
    /// Only the calls of it
    #[arg(long)]
    callers: bool,
    /// The calls that it makes
    #[arg(long)]
    callees: bool,
    /// What inherits from it or overrides it
    #[arg(long)]
    implementations: bool,
    /// A shortest chain of calls from it to another symbol
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
}

pub(crate) fn list(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let graph = snapshot.symbol_graph();
    let name = options.name.as_ref().map(|it| working_directory.target(&snapshot, it));
    let coverage = match (name.as_deref(), options.format) {
        (Some(_), Listing::Scip) => return Err(Failure::PartOfAnIndex),
        (Some(name), Listing::Json) => {
            let found = graph.find(name, Bar::new().task())?;
            let aeromd::Coverage { discovery, analysis, .. } = &found.coverage;
            working_directory.print_json(
                &serde_json::json!({ "symbols": found.items, "discovery": discovery, "analysis": analysis }),
            )?;
            found.coverage
        }
        (name, Listing::Text) => {
            let found = match name {
                Some(name) => graph.find(name, Bar::new().task())?,
                None => graph.symbols(&Scope::default(), Bar::new().task())?,
            };
            output::print(|out| {
                found.items.iter().try_for_each(|it| write_symbol(out, it, &working_directory))
            })?;
            output::note(counted(found.items.len(), "symbol"));
            found.coverage
        }
        (None, format) => {
            let all =
                std::mem::ManuallyDrop::new(graph.inventory(&Scope::default(), Bar::new().task())?);
            if let Listing::Scip = format {
                let index = graph.to_scip(&Scope::default(), snapshot.task())?;
                output::print(|out| out.write_all(&index))?;
            } else {
                output::print(|out| all.write_json(out))?;
            }
            all.coverage.clone()
        }
    };
    output::warn_of_gaps(&coverage, &working_directory);
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn references(
    workspace: &workspace::Options,
    options: &ReferenceOptions,
) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let from_root = |typed| working_directory.target(&snapshot, typed);
    let (name, depth) = (from_root(&options.name), options.depth);
    if let Format::Text = options.format {
        let kind = match options.question {
            Question { callers: true, .. } => "callers",
            Question { callees: true, .. } => "callees",
            Question { implementations: true, .. } => "implementations",
            _ => "uses",
        };
        let to = options.question.to.as_deref().map(from_root);
        let input = serde_json::json!({"target": name, "kind": kind, "depth": depth, "to": to});
        return crate::compact::print("refs", input, &snapshot, &working_directory);
    }
    let found = Bar::during(&snapshot, |snapshot| match &options.question {
        Question { to: Some(to), .. } => {
            snapshot.call_path(name, from_root(to), depth.unwrap_or(8))
        }
        Question { callees: true, .. } => snapshot.callees(name, depth.unwrap_or(1)),
        Question { implementations: true, .. } => snapshot.implementations(name),
        Question { callers, .. } if *callers || depth.is_some() => {
            snapshot.callers(name, depth.unwrap_or(1))
        }
        _ => snapshot.uses(name),
    })?;
    working_directory.print_json(&found)?;
    output::warn_of_gaps(&found.coverage, &working_directory);
    Ok(ExitCode::SUCCESS)
}

fn write_symbol(
    out: &mut dyn Write,
    symbol: &Symbol,
    working_directory: &WorkingDirectory,
) -> io::Result<()> {
    let place = working_directory.place(&symbol.path, symbol.selection_range);
    let line = format!("{place}: {} {}", word(symbol.kind), symbol.id);
    writeln!(out, "{}", printable(line))
}
