//! `aeromd overview` and `aeromd context`.

use std::io::Read;
use std::process::ExitCode;

use aeromd::Scope;
use aeromd::search::PackQuery;
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format};
use crate::progress::Bar;
use crate::workspace;

const LONGEST_INPUT: u64 = 1 << 20;

#[derive(Args)]
pub(crate) struct OverviewOptions {
    /// Describe only this folder
    folder: Option<String>,
    /// The budget, in tokens of four bytes
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    tokens: usize,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Args)]
pub(crate) struct ContextOptions {
    /// A question or some names, or `-` to read an issue's text or a stack trace from standard input
    #[arg(required = true, allow_hyphen_values = true)]
    query: String,
    /// The budget, in tokens of four bytes
    #[arg(long, value_name = "COUNT", default_value_t = 4000)]
    tokens: usize,
    /// Take lines only from these files, folders or globs
    #[arg(long = "in", value_name = "PATH")]
    paths: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn overview(
    workspace: &workspace::Options,
    options: &OverviewOptions,
) -> Result<ExitCode, Failure> {
    let (snapshot, working_directory) = workspace.project()?;
    let folder = options
        .folder
        .as_ref()
        .map(|it| snapshot.path(working_directory.target(&snapshot, it)))
        .transpose()?;
    let folder = folder.as_ref().or(working_directory.0.as_ref());
    let found = Bar::during(&snapshot, |it| it.overview(folder, options.tokens))?;
    match options.format {
        Format::Json => output::print_json(&found)?,
        Format::Text => {
            output::print(|out| write!(out, "{found}"))?;
            found.truncated.then(|| output::note("more `--tokens`, or a folder, show more"));
        }
    }
    output::warn_if_incomplete(&found.coverage);
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn context(
    workspace: &workspace::Options,
    options: &ContextOptions,
) -> Result<ExitCode, Failure> {
    let mut text = options.query.clone().into_bytes();
    if options.query == "-" {
        text.clear();
        std::io::stdin().take(LONGEST_INPUT).read_to_end(&mut text)?;
    }
    let (snapshot, working_directory) = workspace.project()?;
    let scope = Scope::new(options.paths.iter().map(|it| working_directory.pattern(it)))?;
    let query = PackQuery::new(String::from_utf8_lossy(&text)).tokens(options.tokens).scope(scope);
    let pack = Bar::during(&snapshot, |it| it.context(&query))?;
    match options.format {
        Format::Json => working_directory.print_json(&pack)?,
        Format::Text => output::print(|out| write!(out, "{pack}"))?,
    }
    pack.why_empty().into_iter().for_each(output::note);
    output::warn_if_incomplete(&pack.coverage);
    Ok(ExitCode::SUCCESS)
}
