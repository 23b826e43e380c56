//! Gathers what the page shows.

use aeromd::git::{GitCommand, Repository};
use aeromd::github::WorkGraph;
use aeromd::view::View;
use aeromd::view::page::{self, Links, ShownChange, Viewer};
use aeromd::{Snapshot, WorkspacePath};

use super::{Options, history};
use crate::failure::Failure;
use crate::output;
use crate::working_directory::WorkingDirectory;

/// What is asked once, and what is carried from one snapshot to the next.
pub(super) struct Survey {
    viewer: Viewer,
    work: WorkGraph,
    since: Option<String>,
}

impl Survey {
    pub(super) fn new(
        snapshot: &Snapshot,
        working_directory: &WorkingDirectory,
        options: &Options,
    ) -> Result<Self, Failure> {
        output::warn_if_incomplete(&snapshot.coverage());
        let node = |typed: &String| {
            let path = working_directory.target(snapshot, typed);
            snapshot
                .neighborhood(&path, aeromd::Traversal::default().depth(0))
                .and_then(|_| snapshot.path(&path))
        };
        let mut shown = page::Options::default();
        shown.active = options.active.as_ref().map(node).transpose()?;
        let work = options.work.graph(snapshot)?;
        (shown.layout, shown.is_served, shown.links) =
            (options.layout, options.serve, links(snapshot, options));
        (shown.max_nodes, shown.max_symbol_files) = (options.max_nodes, options.max_symbol_files);
        (shown.history, shown.work) =
            (history::read(snapshot, options.max_commits), work.described());
        Ok(Self { viewer: Viewer::new(shown), work, since: options.since.clone() })
    }

    /// The commit that `--since` stands for in each root. A commit can move it and change no file.
    pub(super) fn bases(&self, snapshot: &Snapshot) -> Vec<Option<String>> {
        let Some(since) = &self.since else { return Vec::new() };
        // A failure differs from a commit too, and the comparison that follows reports it.
        let base = |root| {
            Repository::open(&GitCommand, root, snapshot.task())
                .ok()?
                .merge_base(since, "HEAD")
                .ok()
        };
        snapshot.roots().map(base).collect()
    }

    /// The page's data. Whatever the last call placed stays in its place.
    pub(super) fn json(&mut self, snapshot: &Snapshot) -> Result<String, aeromd::Error> {
        let view = self.work.extend(View::whole(snapshot, snapshot.task())?);
        let Some(since) = &self.since else {
            return Ok(self.viewer.data(snapshot, &view, None, snapshot.task())?);
        };
        let comparison = snapshot.since(since)?;
        let change =
            ShownChange { since, changes: comparison.changes(), impact: &comparison.impact()? };
        Ok(self.viewer.data(snapshot, &view, Some(change), snapshot.task())?)
    }
}

fn links(snapshot: &Snapshot, options: &Options) -> Option<Links> {
    let count = snapshot.roots().len();
    let as_folder = |url: &str| format!("{}/", url.trim_end_matches('/'));
    if let Some(url) = &options.publish {
        // One address cannot stand for several roots.
        let url = url.as_ref().filter(|_| count == 1)?;
        return Some(Links { roots: vec![as_folder(url)], before_line: Some("#L") });
    }
    let Some(prefix) = &options.open_with else {
        return Some(Links { roots: vec![way_to_root(snapshot, options)?], before_line: None });
    };
    let root = |index| {
        let uri = snapshot.uri(&WorkspacePath::of_root(index, count))?;
        Some(as_folder(&uri).replacen("file://", prefix, 1))
    };
    let before_line = prefix.ends_with("://file").then_some(":");
    Some(Links { roots: (0..count).map(root).collect::<Option<_>>()?, before_line })
}

/// The way up from a page that is written inside the one root. From anywhere else, the way would
/// name the folders above that root.
fn way_to_root(snapshot: &Snapshot, options: &Options) -> Option<String> {
    let is_a_file = !options.serve && options.output.as_os_str() != "-";
    let file = std::path::absolute(&options.output)
        .ok()
        .filter(|_| is_a_file && snapshot.roots().len() == 1)?;
    let depth = snapshot.path(file.to_str()?).ok()?.relative().matches('/').count();
    Some(format!("./{}", "../".repeat(depth)))
}
