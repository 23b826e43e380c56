//! What GitHub makes of a link, beyond finding its file.

use aeromd_core::{LanguageInfo, LineIndex, WorkspacePath};
use aeromd_parse::Reference;

use super::target::{fragment_of, numbered_lines};
use crate::resolve::{Outcome, Probe};

#[rustfmt::skip]
const PAGES: &[&str] = &[
    "issues", "pull", "pulls", "wiki", "releases", "tags", "actions", "discussions", "projects", "security", "blob", "tree",
    "raw", "commit", "commits", "compare", "labels", "milestones", "graphs", "fork", "stargazers", "network", "archive",
    "settings", "contributors", "workflows", "pulse", "branches", "generate", "pkgs", "packages",
];

/// Whether a path climbs to one of the repository's own pages, as `../../issues` does. A file is
/// shown two levels below those, and a template one level.
pub(super) fn is_repository_page(source: &WorkspacePath, path: &str) -> bool {
    let page = path.trim_start_matches("./").trim_start_matches("../");
    let climbs = path.matches("../").count();
    let is_template = source.relative().to_lowercase().contains("template")
        && source.relative().starts_with(".github/");
    let needed = if is_template { 1 } else { source.relative().matches('/').count() + 2 };
    climbs == needed
        && (page.is_empty() || PAGES.contains(&page.split('/').next().unwrap_or_default()))
}

/// Whether a link in a template for issues or pull requests is one that its user fills in.
pub(super) fn is_placeholder(source: &WorkspacePath, path: &str) -> bool {
    let name = source.relative().to_lowercase();
    ["issue_template", "request_template"].iter().any(|it| name.contains(it))
        && !path.rsplit('/').next().is_some_and(LanguageInfo::is_page)
}

/// Notes on a resolved link whether it names lines past the end of its target.
pub(super) fn with_lines_checked(
    probe: &mut Probe<'_>,
    reference: &Reference,
    mut outcome: Outcome,
) -> Outcome {
    if let Outcome::Resolved { target, past_end, .. } = &mut outcome
        && let Some(lines) = fragment_of(reference).and_then(|it| numbered_lines(&it))
        && let Some(path) = probe.path_of(*target)
        && (!LanguageInfo::is_page(path.name()) || reference.target().contains("plain=1"))
        && let Some(Ok(text)) = probe.text(path)
    {
        *past_end = lines.start.line >= LineIndex::new(&text).line_count().max(1);
    }
    outcome
}
