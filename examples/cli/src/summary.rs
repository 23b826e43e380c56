//! The default output of `aeromd graph`.

use std::io::{self, Write};
use std::time::Duration;

use aeromd::{CheckOptions, CheckReport, Graph, Language, ProblemCode, ReferenceKind, Snapshot};

use crate::output::{self, counted, printable};

pub(crate) fn write(
    out: &mut dyn Write,
    snapshot: &Snapshot,
    graph: &Graph,
    time: Duration,
) -> io::Result<()> {
    let languages =
        breakdown(Language::ALL, |kind| graph.nodes.iter().filter(|it| it.kind == kind).count());
    writeln!(out, "Files     {}{languages}", graph.nodes.len())?;
    let kinds = breakdown(ReferenceKind::ALL, |kind| {
        graph.edges.iter().filter(|it| it.kinds.contains(kind)).count()
    });
    writeln!(out, "Edges     {}{kinds}", graph.edges.len())?;

    let CheckReport { mut problems, unchecked, sites, .. } =
        snapshot.check(&CheckOptions::default());
    if !sites.is_empty() {
        writeln!(out, "Sites     {}", printable(output::sites(&sites)))?;
    }
    problems.retain(|problem| graph.position(&problem.path).is_some());
    let codes =
        breakdown(ProblemCode::ALL, |code| problems.iter().filter(|it| it.code == code).count());
    let hint = if problems.is_empty() { "" } else { "; `aeromd check` lists them" };
    writeln!(out, "Problems  {}{codes}{hint}", problems.len())?;

    if unchecked > 0 {
        writeln!(
            out,
            "Unchecked {unchecked}, which only a build can tell; `--severity unchecked=note` lists them"
        )?;
    }

    let coverage = &graph.coverage;
    let unread = output::unread(coverage);
    let state = match coverage.skipped().count() {
        0 if unread.is_some() => "only the languages above".into(),
        0 => "complete".into(),
        gaps => format!("incomplete, with {}", counted(gaps, "gap")),
    };
    let (found, read) =
        (counted(coverage.discovery.files, "file"), coverage.analysis.analyzed_files);
    writeln!(out, "Coverage  {state} ({found} found, {read} read)")?;
    if let Some(unread) = unread {
        writeln!(out, "Not read  {unread}")?;
    }
    writeln!(out, "Time      {} ms", time.as_millis())?;

    let most_linked = graph.most_linked(10);
    if !most_linked.is_empty() {
        writeln!(out, "\nMost linked")?;
    }
    for (node, sources) in most_linked {
        writeln!(out, "{sources:>8}  {}", printable(&node.id))?;
    }
    Ok(())
}

/// ` (3 markdown, 1 python)`, without the kinds that have none.
fn breakdown<T: Copy + std::fmt::Display>(kinds: &[T], count: impl Fn(T) -> usize) -> String {
    let counts = kinds.iter().map(|&kind| (count(kind), kind)).filter(|&(count, _)| count > 0);
    let parts: Vec<_> = counts.map(|(count, kind)| format!("{count} {kind}")).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}
