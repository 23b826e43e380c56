use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detached::Detached;
use super::provenance::Provenance;
use crate::github::{ItemFilter, ItemId, Relation, State, Touch, UnmatchedFile, WorkGraph};
use crate::tools::input::{Choice, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, ErrorCode, Tool, ToolError};
use crate::{Fetch, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetRelatedWork {
    /// A file or folder, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    /// `recent` adds closed and merged work.
    #[serde(default)]
    state: Choice<ItemFilter>,
    /// Fetch even if the last capture is under five minutes old.
    #[serde(default)]
    refresh: bool,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct RelatedWork {
    path: WorkspacePath,
    pull_requests: Vec<PullRequest>,
    total_pull_requests: usize,
    /// Whether `pullRequests` was cut.
    truncated: bool,
    unmatched_files: Vec<Detached<UnmatchedFile<'static>>>,
    total_unmatched_files: usize,
    unverified_mentions: Vec<UnverifiedMention>,
    total_unverified_mentions: usize,
    /// Whether every repository was captured whole, with no failure.
    complete: bool,
    captures: Vec<Provenance>,
    /// Why a repository is missing or out of date.
    failures: Vec<ToolError>,
}

/// A pull request that changes the file or folder.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct PullRequest {
    id: ItemId,
    url: String,
    title: String,
    state: State,
    draft: bool,
    author: Option<String>,
    /// Its last commit.
    head: Option<String>,
    /// Why it needs someone's attention, if it does.
    attention: Option<&'static str>,
    /// The files there that it changes.
    paths: Vec<WorkspacePath>,
    /// The first twenty items that it is linked with.
    related: Vec<RelatedItem>,
    total_related: usize,
}

/// An issue or pull request at the other end of a link.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct RelatedItem {
    id: ItemId,
    /// Null unless it was captured.
    title: Option<String>,
    captured: bool,
    relation: Relation,
    /// The field or text that shows the link.
    evidence: String,
}

/// Text that seems to name an item that was not captured.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct UnverifiedMention {
    /// The item that holds the text.
    id: ItemId,
    mentions: ItemId,
}

impl Tool for GetRelatedWork {
    const NAME: &str = "aeromd_get_related_work";
    const TITLE: &str = "Work on a file";
    const AREA: Area = Area::GitHub;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Lists the GitHub pull requests that change a file, and their issues. Use it to see who \
        else is touching something before you edit it.";
    type Output = RelatedWork;

    fn run(self, context: &Context) -> Result<RelatedWork, ToolError> {
        let path = context.path(&self.path)?;
        if !context.exists(&path) {
            return Err(crate::Error::not_found(path).into());
        }
        let (work, failures) = context
            .work_graph(self.state.0, if self.refresh { Fetch::Always } else { Fetch::IfStale })?;
        let mut failures: Vec<_> = failures
            .into_iter()
            .map(|it| ToolError::from(it.error).with("repository", it.repository.to_string()))
            .collect();
        let github = context.github()?;
        let checkouts = context.checkouts(|it| github.knows(it))?;
        // What is under way in another root says nothing about this path.
        if checkouts.iter().all(|it| it.root != path.root_index()) {
            let remedy =
                "its root has no GitHub remote; add one, or name the repository to the host";
            return Err(ToolError::new(
                ErrorCode::BackendUnavailable,
                format!("`{path}`: {remedy}"),
            ));
        }
        if let Some(failure) = failures.pop_if(|_| work.captures().is_empty()) {
            return Err(failure);
        }
        let touches = work.touching(std::slice::from_ref(&path));
        let pull_requests = Page::at(
            self.offset,
            touches.iter().map(|it| entry(&work, it)),
            context.list_cap(self.max_results.0),
        );
        let cap = context.limits().diagnostics;
        let unmatched: Vec<_> = work.unmatched_files().map(Detached::new).collect();
        let unverified: Vec<_> = work
            .unverified_mentions()
            .iter()
            .map(|(id, link)| UnverifiedMention { id: id.clone(), mentions: link.item.clone() })
            .collect();
        let (unmatched, unverified) = (Page::of(unmatched, cap), Page::of(unverified, cap));
        Ok(RelatedWork {
            path,
            total_pull_requests: pull_requests.total,
            truncated: pull_requests.is_truncated(),
            pull_requests: pull_requests.items,
            unmatched_files: unmatched.items,
            total_unmatched_files: unmatched.total,
            unverified_mentions: unverified.items,
            total_unverified_mentions: unverified.total,
            complete: failures.is_empty() && work.captures().iter().all(|it| it.complete),
            captures: work.captures().iter().map(Provenance::from).collect(),
            failures,
        })
    }
}

fn entry(work: &WorkGraph, Touch { id, item, paths, .. }: &Touch<'_>) -> PullRequest {
    const RELATED_SHOWN: usize = 20;
    let related = work.links_of(id).into_iter().map(|(holder, link)| {
        let id = if holder == *id { link.item.clone() } else { holder };
        let title = work.item(&id).map(|it| it.title.clone());
        let (relation, evidence) = (link.relation, link.evidence.clone());
        RelatedItem { id, captured: title.is_some(), title, relation, evidence }
    });
    PullRequest {
        id: id.clone(),
        url: id.url(),
        title: item.title.clone(),
        state: item.state,
        draft: item.draft,
        author: item.author.clone(),
        head: item.head.clone(),
        attention: item.attention(),
        paths: paths.iter().copied().cloned().collect(),
        total_related: related.len(),
        related: related.take(RELATED_SHOWN).collect(),
    }
}
