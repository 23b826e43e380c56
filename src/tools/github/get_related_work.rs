use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Fetch;
use crate::github::{Capture, ItemFilter, Touch, WorkGraph};
use crate::tools::input::{Choice, MaxResults};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, ErrorCode, Tool, ToolError};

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
}

impl Tool for GetRelatedWork {
    const NAME: &str = "aeromd_get_related_work";
    const TITLE: &str = "Work on a file";
    const AREA: Area = Area::GitHub;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Lists the GitHub pull requests that change a file, and their issues. Use it to see who \
        else is touching something before you edit it.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let path = context.snapshot().path(&self.path)?;
        if !context.snapshot().exists(&path) {
            return Err(crate::Error::NotFound(path).into());
        }
        let (work, mut failures) = context
            .work_graph(self.state.0, if self.refresh { Fetch::Always } else { Fetch::IfStale })?;
        if work.captures().is_empty() {
            let remedy = "no root has a GitHub remote; add one, or name the repository to the host";
            return Err(failures
                .pop()
                .unwrap_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy)));
        }
        let touches = work.touching(std::slice::from_ref(&path));
        let pull_requests = Page::of(
            touches.iter().map(|it| entry(&work, it)),
            context.list_cap(self.max_results.0),
        );
        let cap = context.limits().diagnostics;
        let unmatched: Vec<_> = work.unmatched_files().collect();
        let unverified: Vec<_> = work
            .unverified_mentions()
            .iter()
            .map(|(id, link)| json!({"id": id, "mentions": link.item}))
            .collect();
        let (unmatched, unverified) = (Page::of(unmatched, cap), Page::of(unverified, cap));
        Ok(json!({
            "path": path,
            "truncated": pull_requests.is_truncated(),
            "pullRequests": pull_requests.items,
            "totalPullRequests": pull_requests.total,
            "unmatchedFiles": unmatched.items,
            "totalUnmatchedFiles": unmatched.total,
            "unverifiedMentions": unverified.items,
            "totalUnverifiedMentions": unverified.total,
            "complete": failures.is_empty() && work.captures().iter().all(|it| it.complete),
            "captures": work.captures().iter().map(provenance).collect::<Vec<_>>(),
            "failures": failures,
        }))
    }
}

fn entry(work: &WorkGraph, touch: &Touch<'_>) -> Value {
    let related = work.links_of(&touch.id).into_iter().map(|(holder, link)| {
        let other = if holder == touch.id { link.item.clone() } else { holder };
        let title = work.item(&other).map(|it| &it.title);
        json!({"id": other, "title": title, "captured": title.is_some(), "relation": link.relation, "evidence": link.evidence})
    });
    let item = touch.item;
    json!({
        "id": touch.id, "url": touch.id.url(), "title": item.title, "state": item.state, "draft": item.draft,
        "author": item.author, "head": item.head, "attention": item.attention(), "paths": touch.paths,
        "related": related.take(20).collect::<Vec<_>>(),
    })
}

/// Where a capture came from and what it covers, without its items.
pub(super) fn provenance(capture: &Capture) -> Value {
    const NOTES_SHOWN: usize = 20;
    json!({
        "repository": capture.repository, "renamedTo": capture.renamed_to, "source": capture.source,
        "fetchedAt": capture.fetched_at, "selection": capture.selection, "complete": capture.complete,
        "notes": capture.notes[..capture.notes.len().min(NOTES_SHOWN)], "totalNotes": capture.notes.len(),
        "totalItems": capture.items.len(),
    })
}
