//! A capture without a token, which takes a request for each pull request's files.

use aeromd_core::http::Request;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{ApiError, Client};
use crate::capture::{MOST_FILES, MOST_ISSUES, MOST_PULL_REQUESTS};
use crate::{Capture, Item, ItemFilter, ItemKind, Review, State};

/// The list of issues holds pull requests too, so it can take several pages.
const MOST_ISSUE_PAGES: usize = 3;

#[derive(Deserialize)]
struct Listed {
    number: u64,
    title: String,
    body: Option<String>,
    state: State,
    user: Option<User>,
    labels: Vec<Label>,
    pull_request: Option<IgnoredAny>,
    draft: Option<bool>,
    merged_at: Option<String>,
    head: Option<Side>,
    base: Option<Side>,
    requested_reviewers: Option<Vec<IgnoredAny>>,
    repository_url: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct User {
    pub(crate) login: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Label {
    Name(String),
    Whole { name: String },
}

#[derive(Deserialize)]
pub(crate) struct Side {
    pub(crate) sha: String,
}

impl Listed {
    fn into_item(self, kind: ItemKind) -> Item {
        let state = if self.merged_at.is_some() { State::Merged } else { self.state };
        Item {
            author: self.user.map(|it| it.login),
            body: self.body.unwrap_or_default(),
            labels: self
                .labels
                .into_iter()
                .map(|(Label::Name(name) | Label::Whole { name })| name)
                .collect(),
            draft: self.draft.unwrap_or(false),
            head: self.head.map(|it| it.sha),
            base: self.base.map(|it| it.sha),
            review: self.requested_reviewers.filter(|it| !it.is_empty()).map(|_| Review::Required),
            ..Item::new(self.number, kind, self.title, state)
        }
    }
}

pub(crate) fn fill(client: &mut Client<'_>, capture: &mut Capture) -> Result<(), ApiError> {
    capture.notes.push("without a token there are no closing references, cross-references, blockers, checks, review decisions or commits".into());
    let state = if capture.selection == ItemFilter::Open { "open" } else { "all" };
    let order = format!("state={state}&sort=updated&direction=desc");

    let (mut issues, mut next) =
        (Vec::new(), Some(client.url(&format!("/issues?{order}&per_page=100"))));
    for _ in 0..MOST_ISSUE_PAGES {
        let Some(url) = next.take_if(|_| issues.len() < MOST_ISSUES) else { break };
        let page = client.send(Request::get(url))?;
        let listed = page.json::<Vec<Listed>>()?;
        let name =
            listed.first().and_then(|it| it.repository_url.as_deref()?.split_once("/repos/"));
        capture.renamed_to = name
            .and_then(|(_, name)| capture.repository.sibling(name))
            .filter(|it| *it != capture.repository);
        issues.extend(listed.into_iter().filter(|it| it.pull_request.is_none()));
        next = page.next;
    }
    if next.is_some() || issues.len() > MOST_ISSUES {
        capture.notes.push(format!(
            "only the first {} of the issues are listed",
            issues.len().min(MOST_ISSUES)
        ));
    }
    capture
        .items
        .extend(issues.into_iter().take(MOST_ISSUES).map(|it| it.into_item(ItemKind::Issue)));

    let page = client
        .send(Request::get(client.url(&format!("/pulls?{order}&per_page={MOST_PULL_REQUESTS}"))))?;
    if page.next.is_some() {
        capture
            .notes
            .push(format!("only the first {MOST_PULL_REQUESTS} of the pull requests are listed"));
    }
    let mut has_stopped = false;
    for listed in page.json::<Vec<Listed>>()?.into_iter().take(MOST_PULL_REQUESTS) {
        let mut item = listed.into_item(ItemKind::PullRequest);
        match (!has_stopped).then(|| files(client, &mut item)) {
            None | Some(Ok(true)) => {}
            Some(Ok(false)) => capture.notes.push(format!(
                "only the first {MOST_FILES} of the files of #{} are listed",
                item.number
            )),
            Some(Err(stopped)) if stopped.interrupted().is_some() => return Err(stopped),
            Some(Err(error)) => {
                has_stopped = matches!(
                    error,
                    ApiError::Budget(_) | ApiError::RateLimited(_) | ApiError::Transport(_)
                );
                let rest = if has_stopped { " and of those after it" } else { "" };
                capture
                    .notes
                    .push(format!("the files of #{}{rest} are missing: {error}", item.number));
            }
        }
        capture.items.push(item);
    }
    Ok(())
}

/// Fetches a pull request's files, and says whether those are all.
fn files(client: &mut Client<'_>, item: &mut Item) -> Result<bool, ApiError> {
    let page = client.send(Request::get(
        client.url(&format!("/pulls/{}/files?per_page={MOST_FILES}", item.number)),
    ))?;
    item.files = page.json()?;
    item.files.truncate(MOST_FILES);
    Ok(page.next.is_none())
}
