//! The reference host of AeroMD. It uses only the library's public API.

mod check;
mod failure;
mod graph;
mod output;
mod summary;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use failure::Failure;

/// One graph of a repository's Markdown, Python, JavaScript and TypeScript.
#[derive(Parser)]
#[command(name = "aeromd", version)]
struct Cli {
    #[command(flatten)]
    workspace: workspace::Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Summarise or export the graph
    Graph(graph::Options),
    /// Report broken references; exit 1 on an error
    Check(check::Options),
}

fn main() -> ExitCode {
    let Cli { workspace, command } = Cli::parse();
    let result = match command {
        Command::Graph(options) => graph::run(&workspace, &options),
        Command::Check(options) => check::run(&workspace, &options),
    };
    result.unwrap_or_else(|failure: Failure| failure.report())
}
