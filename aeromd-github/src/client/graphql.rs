//! A capture in one query, which needs a token.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::json;

use super::{ApiError, Client, USUAL_WAIT};
use crate::capture::{MOST_ISSUES, MOST_PULL_REQUESTS};
use crate::{
    Capture, ChangedFile, Checks, Commit, Item, ItemFilter, ItemKind, Link, Relation, Review, State,
};

const QUERY: &str = include_str!("capture.graphql");

#[derive(Deserialize)]
struct Answer {
    data: Option<Data>,
    #[serde(default)]
    errors: Vec<Fault>,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
    #[serde(default, rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Found>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    name_with_owner: String,
    issues: Option<List<Node>>,
    pull_requests: Option<List<Node>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct List<T> {
    page_info: Option<PageInfo>,
    nodes: Option<Vec<Option<T>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
}

/// An issue or a pull request. Each has only some of the fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    number: u64,
    title: String,
    body: String,
    state: State,
    author: Option<Named>,
    labels: Option<List<Named>>,
    blocked_by: Option<List<Other>>,
    timeline_items: Option<List<Event>>,
    is_draft: Option<bool>,
    head_ref_oid: Option<String>,
    base_ref_oid: Option<String>,
    review_decision: Option<Review>,
    status_check_rollup: Option<Rollup>,
    files: Option<List<ChangedFile>>,
    commits: Option<List<Committed>>,
    closing_issues_references: Option<List<Other>>,
}

#[derive(Deserialize)]
struct Named {
    #[serde(alias = "login", alias = "nameWithOwner")]
    name: String,
}

#[derive(Deserialize)]
struct Other {
    number: u64,
    repository: Named,
}

#[derive(Deserialize)]
struct Event {
    source: Option<Other>,
}

#[derive(Deserialize)]
struct Rollup {
    state: Checks,
}

#[derive(Deserialize)]
struct Committed {
    commit: Commit,
}

/// GitHub can answer in part. The result says why it did, if another try may get more.
pub(crate) fn fill(
    client: &mut Client<'_>,
    capture: &mut Capture,
) -> Result<Option<ApiError>, ApiError> {
    let mut query = QUERY.to_owned();
    let mut share = 1;
    let (found, faults, failure) = loop {
        let states = (capture.selection == ItemFilter::Open).then_some(["OPEN"]);
        let variables = json!({
            "owner": client.repository.owner(), "name": client.repository.name(),
            "issueStates": states, "pullStates": states,
            "issues": MOST_ISSUES / share, "pulls": MOST_PULL_REQUESTS / share,
        });
        let reply = match client.graphql(&json!({"query": query, "variables": variables})) {
            // A heavy query times out, where a smaller one may not.
            Err(ApiError::Status { status: 502 | 504, .. }) if share == 1 => {
                share = 3;
                continue;
            }
            reply => reply?,
        };
        let Answer { data, errors } = reply.json()?;
        let failure = failure(client, &errors, reply.wait);
        // An older server refuses the whole query for one field that it lacks.
        let unknown = ["blockedBy", "statusCheckRollup"].into_iter().find(|field| {
            data.is_none()
                && query.contains(field)
                && errors.iter().any(|it| it.message.contains(field))
        });
        match (unknown, data.and_then(|it| it.repository)) {
            (Some(field), _) => {
                query = query
                    .lines()
                    .filter(|line| !line.contains(field))
                    .collect::<Vec<_>>()
                    .join("\n");
                capture.notes.push(format!("this server has no `{field}`"));
            }
            (None, Some(found)) => break (found, errors, failure),
            (None, None) => return Err(failure.unwrap_or(ApiError::NotFound)),
        }
    };

    // What a token may not see of an item stays hidden, however often it is asked for.
    let has_lists = found.issues.is_some() && found.pull_requests.is_some();
    let shortfall = failure
        .filter(|it| !has_lists || !matches!(it, ApiError::Forbidden(_) | ApiError::NotFound));
    let faults: BTreeSet<_> = faults.iter().map(|it| client.quoted(&it.message)).collect();
    capture
        .notes
        .extend(faults.into_iter().take(5).map(|it| format!("GitHub left something out: {it}")));
    capture.renamed_to =
        capture.repository.sibling(&found.name_with_owner).filter(|it| *it != capture.repository);
    for (kind, list, what) in [
        (ItemKind::Issue, found.issues, "issues"),
        (ItemKind::PullRequest, found.pull_requests, "pull requests"),
    ] {
        for node in entries(list, || format!("the {what}"), &mut capture.notes) {
            let item = item(node, kind, capture);
            capture.items.push(item);
        }
    }
    Ok(shortfall)
}

/// The fault that says most about when to try again.
fn failure(client: &Client<'_>, faults: &[Fault], wait: Option<u64>) -> Option<ApiError> {
    let errors = faults.iter().map(|Fault { kind, message }| match kind.as_str() {
        _ if kind.starts_with("RATE_LIMIT") || message.to_lowercase().contains("rate limit") => {
            ApiError::RateLimited(wait.unwrap_or(USUAL_WAIT))
        }
        "NOT_FOUND" => ApiError::NotFound,
        "FORBIDDEN" | "INSUFFICIENT_SCOPES" => ApiError::Forbidden(client.quoted(message)),
        _ => ApiError::Query(client.quoted(message)),
    });
    errors.min_by_key(|error| match error {
        ApiError::RateLimited(_) => 0,
        ApiError::Query(_) => 1,
        _ => 2,
    })
}

/// The entries that came, with a note if those are not all.
fn entries<T>(list: Option<List<T>>, what: impl Fn() -> String, notes: &mut Vec<String>) -> Vec<T> {
    let Some(List { page_info, nodes: Some(nodes) }) = list else {
        notes.push(format!("{} were not returned", what()));
        return Vec::new();
    };
    let (asked, found) = (nodes.len(), nodes.into_iter().flatten().collect::<Vec<_>>());
    if found.len() < asked {
        notes.push(format!("{} of {} were not returned", asked - found.len(), what()));
    }
    if page_info.is_some_and(|it| it.has_next_page) {
        notes.push(format!("only the first {asked} of {} are listed", what()));
    }
    found
}

fn item(node: Node, kind: ItemKind, capture: &mut Capture) -> Item {
    let (number, repository, notes) = (node.number, &capture.repository, &mut capture.notes);
    let of = |what: &'static str| move || format!("the {what} of #{number}");
    let mut item = Item::new(number, kind, node.title, node.state);
    let mut link = |others: Vec<Other>, relation, evidence: &str| {
        let ids = others
            .into_iter()
            .filter_map(|it| Some(repository.sibling(&it.repository.name)?.item(it.number)));
        item.links.extend(ids.map(|item| Link { item, relation, evidence: evidence.into() }));
    };
    if node.blocked_by.is_some() {
        link(entries(node.blocked_by, of("blockers"), notes), Relation::BlockedBy, "blockedBy");
    }
    if kind == ItemKind::Issue {
        let sources = entries(node.timeline_items, of("cross-references"), notes)
            .into_iter()
            .filter_map(|it| it.source);
        link(sources.collect(), Relation::CrossReference, "CrossReferencedEvent");
    } else {
        link(
            entries(node.closing_issues_references, of("closing references"), notes),
            Relation::Closes,
            "closingIssuesReferences",
        );
        item.files = entries(node.files, of("files"), notes);
        item.commits =
            entries(node.commits, of("commits"), notes).into_iter().map(|it| it.commit).collect();
    }
    Item {
        author: node.author.map(|it| it.name),
        body: node.body,
        labels: entries(node.labels, of("labels"), notes).into_iter().map(|it| it.name).collect(),
        draft: node.is_draft.unwrap_or(false),
        head: node.head_ref_oid,
        base: node.base_ref_oid,
        checks: node.status_check_rollup.map(|it| it.state),
        review: node.review_decision,
        ..item
    }
}
