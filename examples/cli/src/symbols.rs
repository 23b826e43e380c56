use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::Scope;
use aeromd::symbols::{Certainty, Sites, Symbol, SymbolGraph, UseSite};
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable};
use crate::progress::Bar;
use crate::standpoint::Standpoint;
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
    /// A name such as `Cart.add`, an id, or `PATH:LINE:COLUMN`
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

/// The system reclaims it faster than freeing it would.
fn open(workspace: &workspace::Options) -> Result<(&'static SymbolGraph, Standpoint), Failure> {
    let (snapshot, standpoint) = workspace.project()?;
    Ok((Box::leak(Box::new(SymbolGraph::new(&snapshot))), standpoint))
}

pub(crate) fn list(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (graph, standpoint) = open(workspace)?;
    let name = options.name.as_ref().map(|it| standpoint.target(graph.snapshot(), it));
    let coverage = match (name.as_deref(), options.format) {
        (Some(_), Listing::Scip) => return Err(Failure::PartOfAnIndex),
        (Some(name), Listing::Json) => {
            let found = graph.find(name, Bar::new().task())?;
            let aeromd::Coverage { discovery, analysis, .. } = &found.coverage;
            standpoint.print_json(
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
                found.items.iter().try_for_each(|it| write_symbol(out, it, &standpoint))
            })?;
            output::note(counted(found.items.len(), "symbol"));
            found.coverage
        }
        (None, format) => {
            let all =
                std::mem::ManuallyDrop::new(graph.inventory(&Scope::default(), Bar::new().task())?);
            if let Listing::Scip = format {
                let root =
                    graph.snapshot().folders().first().and_then(|it| graph.snapshot().uri(it));
                output::print(|out| out.write_all(&all.to_scip(&root.unwrap_or_default())))?;
            } else {
                output::print(|out| all.write_json(out))?;
            }
            all.coverage.clone()
        }
    };
    output::warn_of_gaps(&coverage, &standpoint);
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn references(
    workspace: &workspace::Options,
    options: &ReferenceOptions,
) -> Result<ExitCode, Failure> {
    let ((graph, standpoint), bar) = (open(workspace)?, Bar::new());
    let from_root = |typed| standpoint.target(graph.snapshot(), typed);
    let name = &*from_root(&options.name);
    let (task, depth) = (bar.task(), options.depth.unwrap_or(1));
    let found = match &options.question {
        Question { to: Some(to), .. } => {
            graph.call_path(name, &*from_root(to), options.depth.unwrap_or(8), task)?
        }
        Question { callees: true, .. } => graph.callees(name, depth, task)?,
        Question { implementations: true, .. } => graph.implementations(name, task)?,
        Question { callers, .. } if *callers || options.depth.is_some() => {
            graph.callers(name, depth, task)?
        }
        _ => graph.references(name, task)?,
    };
    drop(bar);
    match options.format {
        Format::Json => standpoint.print_json(&found)?,
        Format::Text => print_text(&found, &options.question, &standpoint)?,
    }
    output::warn_of_gaps(&found.coverage, &standpoint);
    Ok(ExitCode::SUCCESS)
}

fn print_text(found: &Sites, question: &Question, standpoint: &Standpoint) -> io::Result<()> {
    let sites = if question.implementations { &[][..] } else { &found.sites };
    let shows_targets = question.callees || question.to.is_some();
    output::print(|out| {
        found.symbols.iter().try_for_each(|it| write_symbol(out, it, standpoint))?;
        sites
            .iter()
            .chain(&found.unresolved)
            .try_for_each(|it| write_site(out, it, shows_targets, standpoint))
    })?;
    let total = match question.implementations {
        true => counted(found.symbols.len(), "implementation"),
        false => counted(sites.len(), "use"),
    };
    output::note(format_args!("{total}, and {} unresolved", found.unresolved.len()));
    Ok(())
}

fn write_symbol(out: &mut dyn Write, symbol: &Symbol, standpoint: &Standpoint) -> io::Result<()> {
    let (at, kind) = (symbol.selection_range.start, word(symbol.kind));
    let line = format!(
        "{}:{}:{}: {kind} {}",
        standpoint.shown(&symbol.path),
        at.line + 1,
        at.character + 1,
        symbol.id
    );
    writeln!(out, "{}", printable(line))
}

fn write_site(
    out: &mut dyn Write,
    site: &UseSite,
    shows_targets: bool,
    standpoint: &Standpoint,
) -> io::Result<()> {
    let at = site.range.start;
    let mut heading = format!(
        "{}:{}:{}: {}",
        standpoint.shown(&site.path),
        at.line + 1,
        at.character + 1,
        site.kind.as_str()
    );
    let targets = site.targets.iter().filter(|_| shows_targets || site.depth > Some(1));
    heading.extend(targets.map(|id| format!(" of {id}")).take(1));
    heading.extend(
        site.within.iter().map(|id| format!(" in {}", &id[site.path.as_str().len() + 1..])),
    );
    heading.extend(site.through.iter().map(|id| format!(", through {id}")));
    heading.extend(
        (site.certainty != Certainty::Exact).then(|| format!(" [{}]", word(site.certainty))),
    );
    let line = site.line.as_deref().unwrap_or_default().replace('\t', " ");
    writeln!(out, "{}\n    {}", printable(heading), printable(line))
}

/// The word that JSON has for a variant.
fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}
