//! The issues and pull requests of the page.

use std::collections::BTreeMap;

use aeromd::github::{ItemFilter, WorkGraph};
use aeromd::view::page::WorkItem;
use aeromd::{Fetch, Snapshot};
use clap::Args;

use crate::failure::Failure;
use crate::output;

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
    pub(super) fn graph(&self, snapshot: &Snapshot) -> Result<WorkGraph, Failure> {
        let fetch = match (self.work, self.refresh) {
            (false, _) => Fetch::Never,
            (true, false) => Fetch::IfStale,
            (true, true) => Fetch::Always,
        };
        let filter = if self.recent { ItemFilter::Recent } else { ItemFilter::Open };
        let (work, failures) = match snapshot.work_graph(filter, fetch) {
            Err(_) if !self.work => Default::default(),
            found => found?,
        };
        failures.iter().for_each(|it| output::note(format_args!("warning: {}", it.error)));
        if self.work && failures.is_empty() && work.captures().is_empty() {
            output::note("warning: no root has a GitHub remote; name one with `--repository`");
        }
        Ok(work)
    }
}

/// What the inspector shows of each issue and pull request.
pub(super) fn describe(work: &WorkGraph) -> BTreeMap<String, WorkItem> {
    let mut items = BTreeMap::new();
    for capture in work.captures() {
        for item in &capture.items {
            let id = capture.repository.item(item.number);
            let state = format!("{:?}, as of {}", item.state, capture.fetched_at);
            let links = work.links_of(&id).into_iter().map(|(holder, link)| {
                format!("{holder} {} {}: {}", link.relation.as_str(), link.item, link.evidence)
            });
            let unmatched = work
                .unmatched_files()
                .filter(|it| *it.id == id)
                .map(|it| format!("{} is {} here", it.path, it.reason));
            let details = [item.title.clone(), state]
                .into_iter()
                .chain(item.attention().map(String::from))
                .chain(item.labels.iter().map(|it| format!("Label: {it}")));
            let details = details.chain(links).chain(unmatched).collect();
            items.insert(id.to_string(), WorkItem { url: id.url(), details });
        }
    }
    items
}
