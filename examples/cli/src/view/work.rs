//! The issues and pull requests of the page.

use aeromd::github::{ItemFilter, WorkGraph};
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
