//! The issues and pull requests of the page.

use aeromd::Snapshot;
use aeromd::github::{ItemFilter, WorkGraph};
use aeromd::tools::Fetch;
use aeromd::view::Tree;
use clap::Args;

use super::data::{Part, Work};
use crate::failure::Failure;
use crate::{output, workspace};

#[derive(Args, Clone)]
#[group(skip)]
pub(super) struct Options {
    /// Fetch the open issues and pull requests. Without this, the last capture is shown, if any
    #[arg(long)]
    work: bool,
    /// Show recently closed and merged ones too
    #[arg(long)]
    recent: bool,
    /// Fetch even if the last capture is fresh
    #[arg(long, requires = "work")]
    refresh: bool,
}

impl Options {
    pub(super) fn graph(
        &self,
        workspace: &workspace::Options,
        snapshot: &Snapshot,
    ) -> Result<WorkGraph, Failure> {
        let fetch = match (self.work, self.refresh) {
            (false, _) => Fetch::Never,
            (true, false) => Fetch::IfStale,
            (true, true) => Fetch::Always,
        };
        let filter = if self.recent { ItemFilter::Recent } else { ItemFilter::Open };
        let (work, failures) = match workspace.context(snapshot.clone()).work_graph(filter, fetch) {
            Err(_) if !self.work => Default::default(),
            found => found?,
        };
        failures.iter().for_each(|it| output::note(format_args!("warning: {}", it.message)));
        if self.work && failures.is_empty() && work.captures().is_empty() {
            output::note("warning: no root has a GitHub remote; name one with `--repository`");
        }
        Ok(work)
    }
}

/// Gives each issue and pull request what its inspector shows.
pub(super) fn describe(work: &WorkGraph, tree: &Tree, parts: &mut [Part]) {
    for capture in work.captures() {
        for item in &capture.items {
            let id = capture.repository.item(item.number);
            let Some(place) = tree.position(&id.to_string()) else { continue };
            let standing = format!("{:?}, as of {}", item.state, capture.fetched_at);
            let links = work.links_of(&id).into_iter().map(|(holder, link)| {
                format!("{holder} {} {}: {}", link.relation.as_str(), link.item, link.evidence)
            });
            let unmatched = work
                .unmatched_files()
                .filter(|it| *it.id == id)
                .map(|it| format!("{} is {} here", it.path, it.reason));
            let details = [item.title.clone(), standing]
                .into_iter()
                .chain(item.attention().map(String::from))
                .chain(item.labels.iter().map(|it| format!("Label: {it}")));
            let details = details.chain(links).chain(unmatched).collect();
            parts[place].work = Some(Work { url: id.url(), details });
        }
    }
}
