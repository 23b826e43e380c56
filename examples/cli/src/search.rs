use std::process::ExitCode;

use aeromd::Scope;
use aeromd::search::{Mode, Query};
use clap::Args;
use serde_json::json;

use crate::failure::Failure;
use crate::progress::Bar;
use crate::{compact, output, workspace};

#[derive(Args)]
pub(crate) struct Options {
    /// Words, identifiers, a question or an issue's text
    #[arg(required = true)]
    query: Vec<String>,
    /// What to rank by: graph, relevance, semantic or hybrid
    #[arg(long, default_value_t)]
    mode: Mode,
    /// How many files to show
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 10)]
    max_results: usize,
    /// List the lines that have this text, in place of ranking files
    #[arg(long, short = 'F', group = "lines", conflicts_with_all = ["mode", "max_results"])]
    text: bool,
    /// The same for a regular expression
    #[arg(long, short = 'e', group = "lines", conflicts_with_all = ["mode", "max_results"])]
    regex: bool,
    /// Show this many lines on each side of a line
    #[arg(long, value_name = "COUNT", requires = "lines")]
    around: Option<u32>,
    /// Look only in this file, folder or glob
    #[arg(long = "in", value_name = "PATH")]
    path: Option<String>,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let ((snapshot, here), text) = (workspace.project()?, options.query.join(" "));
    let scope = match &options.path {
        Some(path) => here.scope(&snapshot, std::slice::from_ref(path))?,
        None => Scope::default(),
    };
    if options.text || options.regex {
        let input = json!({
            "query": text,
            "mode": if options.regex { "regex" } else { "text" },
            "glob": options.path.as_ref().map(|it| here.pattern(it)).unwrap_or_default(),
            "around": options.around.unwrap_or(0),
        });
        return compact::print("search", input, &snapshot, &here);
    }
    let query = Query::new(&text).mode(options.mode).scope(scope).max_results(options.max_results);
    let ranking = Bar::during(&snapshot, |it| it.search(&query))?;
    let context = compact::context(&snapshot, &here);
    let mut lines = ranking.hits.iter().map(|hit| context.hit_line(hit, &text));
    output::print(|out| lines.try_for_each(|it| out.write_all(it.as_bytes())))?;
    if let Some(reason) = &ranking.fallback {
        output::note(format_args!("warning: ranked by relevance alone: {reason}"));
    }
    output::warn_of_gaps(&ranking.coverage, &here);
    let (shown, total) = (ranking.hits.len(), output::counted(ranking.total, "file"));
    output::note(format_args!("{shown} of {total}, by {}", ranking.provider));
    Ok(ExitCode::SUCCESS)
}
