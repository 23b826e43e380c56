//! The pull requests that are under way on some files.

use serde::Serialize;

use crate::github::{ItemFilter, ItemId, Timestamp};
use crate::tools::Context;
use crate::tools::output::Page;
use crate::{Fetch, WorkspacePath};

/// The open pull requests on the changed files, and on those that depend on them.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenWork {
    /// When the oldest capture was made.
    fetched_at: Timestamp,
    /// Whether the captures hold every open pull request, with all of its files.
    complete: bool,
    pull_requests: Vec<OpenPullRequest>,
    total_pull_requests: usize,
}

/// A pull request that is under way.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct OpenPullRequest {
    id: ItemId,
    title: String,
    author: Option<String>,
    /// Those of the files that it changes.
    paths: Vec<WorkspacePath>,
}

/// The open pull requests that change any of `paths`, if a capture is cached.
pub(crate) fn open_work(context: &Context, paths: &[WorkspacePath]) -> Option<OpenWork> {
    let (work, failures) = context.work_graph(ItemFilter::Open, Fetch::Never).ok()?;
    let fetched_at = work.captures().iter().map(|it| it.fetched_at).min()?;
    let entries = work.touching(paths).into_iter().map(|touch| OpenPullRequest {
        id: touch.id,
        title: touch.item.title.clone(),
        author: touch.item.author.clone(),
        paths: touch.paths.into_iter().cloned().collect(),
    });
    let page = Page::of(entries, context.limits().diagnostics);
    let complete = failures.is_empty() && work.captures().iter().all(|it| it.complete);
    Some(OpenWork {
        fetched_at,
        complete,
        pull_requests: page.items,
        total_pull_requests: page.total,
    })
}
