//! The reference host of AeroMD. It uses only the library's public API.

mod briefing;
mod cache;
mod changes;
mod check;
mod codemap;
mod compact;
mod dead;
mod edits;
mod explain;
mod failure;
mod github;
mod graph;
mod help;
mod hook;
mod host;
mod hotspots;
mod language_server;
mod lists;
mod live;
mod lsp;
mod mcp;
mod model;
mod output;
mod own_file;
mod progress;
mod project;
mod review;
mod rpc;
mod search;
mod semantic;
mod setup;
mod skills;
mod summary;
mod symbols;
mod tools;
mod view;
mod work;
mod working_directory;
mod workspace;

use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};
use failure::Failure;

/// Indexing makes many small allocations, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// One graph of a repository's documents and code.
#[derive(Parser)]
#[command(name = "aeromd", version)]
struct Cli {
    #[command(flatten)]
    workspace: workspace::Options,
    #[command(subcommand)]
    command: Option<Command>,
}

// To build the options of every command would take a tenth of a small graph's time.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Summarise or export the graph
    Graph(graph::Options),
    /// Report broken references; exit 1 on an error
    Check(check::Options),
    /// List or delete the code and the dependencies that nothing uses; exit 1 if there are any
    Dead(dead::Options),
    /// Say why a link or an import leads where it does, or nowhere
    Explain(explain::Options),
    /// List what links to a file, a folder, a heading or a tag, with each line
    Backlinks(lists::BacklinkOptions),
    /// List the pages that no link or navigation reaches
    Orphans(lists::Options),
    /// List the pictures and attachments that nothing uses
    Unused(lists::Options),
    /// List the tags, with how many pages have each
    Tags(lists::Options),
    /// List the web addresses in pages, each with its place
    Urls(lists::Options),
    /// Show the files, symbols and edges that changed
    Diff(changes::diff::Options),
    /// Show what a change breaks, what depends on it, and which tests to run
    Impact(changes::impact::Options),
    /// List the sections of pages whose code changed after they did
    Stale(changes::stale::Options),
    /// Explore the repository in a page, which works offline or follows the disk
    View(view::Options),
    /// Say what a repository is: its parts, entry points and most used symbols
    Overview(briefing::OverviewOptions),
    /// Print the lines to read for a question, an issue or a stack trace
    Context(briefing::ContextOptions),
    /// Rank files by how well they fit a topic, or list the lines that have a text
    Search(search::Options),
    /// Print the numbered lines of symbols, sections or files
    Read(compact::ReadOptions),
    /// List declarations, or export them with all their uses
    Symbols(symbols::Options),
    /// Show the uses, callers, callees or implementations of a symbol, or what links to a file or a heading
    Refs(symbols::ReferenceOptions),
    /// Rename a symbol or a heading, with all that names it
    Rename(edits::RenameOptions),
    /// Move files, folders or declarations, and repair what refers to them
    Mv(edits::MoveOptions),
    /// Take back the last rename, move or other plan
    Undo(edits::Outcome),
    /// Write the rest of a plan that was interrupted
    Finish(edits::Outcome),
    /// Set up search by meaning
    #[command(subcommand)]
    Semantic(semantic::Command),
    /// Rank files by how much they change and how complex they are
    Hotspots(hotspots::Options),
    /// Print a work document
    Work(work::Options),
    /// Start a code review, or approve its draft
    #[command(subcommand)]
    Review(review::Command),
    /// Write, verify and study line-grounded maps of how code works
    Codemap(codemap::Options),
    /// Print or write an MCP client's configuration
    Setup(setup::Options),
    /// Tell a coding agent what its edits broke; the client runs this, with an event on standard input
    Hook { client: setup::Client },
    /// Install the agent skills in a folder, such as `.claude/skills`
    Skills { folder: std::path::PathBuf },
    /// List the tools' descriptors as JSON
    Tools(tools::ListOptions),
    /// Call one tool and print its envelope; exit 1 if it is not ok
    Tool(tools::CallOptions),
    /// Serve the tools over MCP, on standard input and output
    Mcp(mcp::Options),
    /// Serve an editor as a language server, on standard input and output
    Lsp(lsp::Options),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let parsed = Cli::from_arg_matches(&help::command().get_matches());
    let Cli { workspace, command } = parsed.unwrap_or_else(|error| error.exit());
    let result = command.map_or_else(|| help::welcome(&workspace), |it| run(&workspace, it));
    result.unwrap_or_else(|failure| failure.report())
}

fn run(workspace: &workspace::Options, command: Command) -> Result<ExitCode, Failure> {
    match command {
        Command::Backlinks(options) => lists::backlinks(workspace, &options),
        Command::Orphans(options) => lists::orphans(workspace, &options),
        Command::Unused(options) => lists::unused(workspace, &options),
        Command::Tags(options) => lists::tags(workspace, &options),
        Command::Urls(options) => lists::urls(workspace, &options),
        Command::Graph(options) => graph::run(workspace, &options),
        Command::Check(options) => check::run(workspace, &options),
        Command::Dead(options) => dead::run(workspace, &options),
        Command::Explain(options) => explain::run(workspace, &options),
        Command::Diff(options) => changes::diff::run(workspace, &options),
        Command::Impact(options) => changes::impact::run(workspace, &options),
        Command::Stale(options) => changes::stale::run(workspace, &options),
        Command::View(options) => view::run(workspace, &options),
        Command::Overview(options) => briefing::overview(workspace, &options),
        Command::Context(options) => briefing::context(workspace, &options),
        Command::Setup(options) => setup::run(workspace, &options),
        Command::Hook { client } => Ok(hook::run(workspace, client)),
        Command::Read(options) => compact::read(workspace, &options),
        Command::Search(options) => search::run(workspace, &options),
        Command::Symbols(options) => symbols::list(workspace, &options),
        Command::Refs(options) => symbols::references(workspace, &options),
        Command::Rename(options) => edits::rename(workspace, &options),
        Command::Mv(options) => edits::relocate(workspace, &options),
        Command::Undo(outcome) => edits::journal::undo(workspace, &outcome),
        Command::Finish(outcome) => edits::journal::finish(workspace, &outcome),
        Command::Semantic(command) => semantic::run(workspace, &command),
        Command::Hotspots(options) => hotspots::run(workspace, &options),
        Command::Work(options) => work::run(workspace, &options),
        Command::Review(command) => review::run(workspace, &command),
        Command::Codemap(options) => codemap::run(workspace, &options),
        Command::Skills { folder } => skills::install(&folder),
        Command::Tools(filter) => tools::list(&filter),
        Command::Tool(options) => tools::call(workspace, &options),
        Command::Mcp(options) => mcp::run(workspace, &options),
        Command::Lsp(options) => lsp::run(workspace, &options),
        Command::Completions { shell } => help::completions(shell),
    }
}
