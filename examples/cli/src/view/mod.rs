//! `aeromd view`: a repository as one page, written to a file or served.

mod address;
mod history;
mod serve;
mod survey;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;

use aeromd::DiscoveryRules;
use aeromd::view::{Arrangement, page};
use clap::Args;
use survey::Survey;

use crate::failure::Failure;
use crate::own_file::OwnFile;
use crate::{output, workspace};

#[derive(Args, Clone)]
pub(crate) struct Options {
    /// Where to write the page; `-` is standard output
    #[arg(long, short, value_name = "FILE", default_value = "aeromd-graph.html")]
    output: PathBuf,
    /// Serve the page to this machine, where it follows the disk and shows source
    #[arg(long, conflicts_with_all = ["output", "publish"])]
    serve: bool,
    /// The port to serve on [default: any that is free]
    #[arg(long, requires = "serve")]
    port: Option<u16>,
    /// Link to no file on this machine. With a URL, a file's link is that and its path from the root
    #[arg(long, value_name = "URL", conflicts_with = "open_with")]
    publish: Option<Option<String>>,
    /// Link to each file by this and its absolute path, as in `vscode://file` or `file://`
    #[arg(long, value_name = "PREFIX")]
    open_with: Option<String>,
    /// The layout to start in: grouped, network, radial or hierarchical
    #[arg(long, default_value_t)]
    layout: Arrangement,
    /// Start at this file
    #[arg(long, value_name = "PATH")]
    active: Option<String>,
    /// Show what has changed since this branch, tag or commit, and what that reaches
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    #[command(flatten)]
    work: work::Options,
    /// Past this many nodes in a folder, fold them into runs of names
    #[arg(long, value_name = "COUNT", default_value_t = 3000)]
    max_nodes: usize,
    /// Past this many files of code, leave the symbols out
    #[arg(long, value_name = "COUNT", default_value_t = 5000)]
    max_symbol_files: usize,
    /// Find hotspots in this many of the latest commits; 0 reads no history
    #[arg(long, value_name = "COUNT", default_value_t = 300)]
    max_commits: usize,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    if options.serve {
        return serve::run(workspace, options);
    }
    let file = (options.output.as_os_str() != "-").then(|| {
        let is_a_page = |text: &str| DiscoveryRules::is_viewer_page(text.as_bytes());
        OwnFile::open(&options.output)?.only_if("page", is_a_page)
    });
    let (file, (snapshot, working_directory)) = (file.transpose()?, workspace.project()?);
    let page = page::html(&Survey::new(&snapshot, &working_directory, options)?.json(&snapshot)?);
    match file {
        Some(file) => {
            file.write(&page)?;
            output::note(format_args!("wrote {}; open it in a browser", options.output.display()));
        }
        None => output::print(|out| out.write_all(page.as_bytes()))?,
    }
    Ok(ExitCode::SUCCESS)
}
