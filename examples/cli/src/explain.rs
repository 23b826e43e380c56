//! `aeromd explain`.

use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::{Attempt, Explanation, Resolution};
use clap::Args;

use crate::failure::Failure;
use crate::output::{self, Format, counted, printable, word};
use crate::working_directory::WorkingDirectory;
use crate::workspace;

#[derive(Args)]
pub(crate) struct Options {
    /// The references to explain: `PATH:LINE`, `PATH:LINE:COLUMN` or a whole file
    target: String,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (snapshot, here) = workspace.project()?;
    let explanations = snapshot.explain(here.target(&snapshot, &options.target))?;
    match options.format {
        Format::Json => here.print_json(&serde_json::json!({ "explanations": explanations }))?,
        Format::Text => {
            output::print(|out| explanations.iter().try_for_each(|it| write(out, it, &here)))?;
            output::note(counted(explanations.len(), "reference"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write(
    out: &mut dyn Write,
    explanation: &Explanation,
    here: &WorkingDirectory,
) -> io::Result<()> {
    let Explanation { reference, site, configuration, tried, .. } = explanation;
    let outcome = match &reference.resolution {
        Resolution::Resolved { path, rule, .. } => {
            format!("leads to {}, by the rule `{}`", here.shown(path), word(rule))
        }
        Resolution::Ambiguous { candidates, .. } => {
            format!(
                "could be {}",
                Vec::from_iter(candidates.iter().map(|it| here.shown(it))).join(" or ")
            )
        }
        other => format!("is {}", serde_json::json!(other)["status"].as_str().unwrap_or_default()),
    };
    let place = here.place(&reference.source, reference.range);
    let mut lines = vec![format!("{place}: the {} `{}` {outcome}", reference.kind, reference.text)];
    lines.extend(
        site.iter().map(|site| format!("  site   {}", output::sites(std::slice::from_ref(site)))),
    );
    lines.extend(configuration.iter().map(|file| format!("  read   {}", here.shown(file))));
    let alike = tried.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b));
    lines.extend(alike.map(|attempts| format!("  tried  {}", describe(attempts))));
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

/// A path up to the first extension or index file that a resolver may have added.
fn stem(attempt: &Attempt) -> Option<&str> {
    let Attempt::Path(path) = attempt else { return None };
    let is_an_extension = |&(at, _): &(usize, _)| at > 0 && !path[..at].ends_with('/');
    let end = path.match_indices('.').find(is_an_extension).map_or(path.len(), |it| it.0);
    Some(path[..end].trim_end_matches("/index"))
}

/// Paths that differ only in their endings take one line.
fn describe(attempts: &[Attempt]) -> String {
    const SHOWN: usize = 4;
    let text = |attempt: &Attempt| match attempt {
        Attempt::Name(name) => format!("any file called {name}"),
        Attempt::Route(route) => format!("the route {route}"),
        Attempt::Path(path) => path.clone(),
        other => format!("{other:?}"),
    };
    let more = (attempts.len() > SHOWN).then(|| format!("and {} more", attempts.len() - SHOWN));
    Vec::from_iter(attempts.iter().take(SHOWN).map(text).chain(more)).join(", ")
}
