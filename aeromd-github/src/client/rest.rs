//! A capture without a token, which takes a request for each pull request's files.

use aeromd_core::http::Request;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{ApiError, Client};
use crate::capture::{MOST_FILES, MOST_ISSUES, MOST_PULL_REQUESTS};
use crate::{Capture, ChangedFile, Item, ItemFilter, ItemKind, Review, State};

/// The list of issues holds pull requests too, so it can take several pages.
const MOST_ISSUE_PAGES: usize = 3;
/// All of an address's programs share 60 requests an hour, so files take one in so many of the rest.
const SHARE_FOR_FILES: u64 = 4;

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

pub(crate) fn fill(
    client: &mut Client<'_>,
    capture: &mut Capture,
    earlier: Option<&Capture>,
) -> Result<(), ApiError> {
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

    pull_requests(client, capture, earlier, &order)
}

fn pull_requests(
    client: &mut Client<'_>,
    capture: &mut Capture,
    earlier: Option<&Capture>,
    order: &str,
) -> Result<(), ApiError> {
    let url = client.url(&format!("/pulls?{order}&per_page={MOST_PULL_REQUESTS}"));
    let page = match client.send(Request::get(url)) {
        // Its issues were found, so the repository exists.
        Err(ApiError::NotFound) => {
            capture.notes.push("this repository has pull requests switched off".into());
            return Ok(());
        }
        page => page?,
    };
    if page.next.is_some() {
        capture
            .notes
            .push(format!("only the first {MOST_PULL_REQUESTS} of the pull requests are listed"));
    }
    let mut allowance = page.allowance.map_or(u64::MAX, |it| it / SHARE_FOR_FILES);
    let (mut has_stopped, mut put_off) = (false, Vec::new());
    for listed in page.json::<Vec<Listed>>()?.into_iter().take(MOST_PULL_REQUESTS) {
        let mut item = listed.into_item(ItemKind::PullRequest);
        let (number, known) = (item.number, earlier.and_then(|it| known_files(it, &item)));
        let found = match known {
            Some(known) => Ok(known),
            None if has_stopped => Ok(Files::default()),
            None if allowance == 0 => {
                put_off.push(format!("#{number}"));
                Ok(Files::default())
            }
            None => {
                allowance -= 1;
                files(client, number)
            }
        };
        match found {
            Ok(Files { listed, is_cut }) => {
                item.files = listed;
                capture.notes.extend(is_cut.then(|| cut_note(number)));
            }
            Err(stopped) if stopped.interrupted().is_some() => return Err(stopped),
            Err(error) => {
                has_stopped = matches!(
                    error,
                    ApiError::Budget(_) | ApiError::RateLimited(_) | ApiError::Transport(_)
                );
                let rest = if has_stopped { " and of those after it" } else { "" };
                capture.notes.push(format!("the files of #{number}{rest} are missing: {error}"));
            }
        }
        capture.items.push(item);
    }
    if !put_off.is_empty() {
        capture.notes.push(format!(
            "the files of {} are left for a later refresh, to spare the rate limit; a token gets them at once",
            put_off.join(", ")
        ));
    }
    Ok(())
}

#[derive(Default)]
struct Files {
    listed: Vec<ChangedFile>,
    is_cut: bool,
}

fn cut_note(number: u64) -> String {
    format!("only the first {MOST_FILES} of the files of #{number} are listed")
}

/// A pull request between the same two commits has the same files.
fn known_files(earlier: &Capture, item: &Item) -> Option<Files> {
    let is_same =
        |it: &&Item| (it.number, &it.head, &it.base) == (item.number, &item.head, &item.base);
    let known = earlier.items.iter().find(is_same).filter(|it| !it.files.is_empty())?;
    let is_cut = earlier.notes.contains(&cut_note(item.number));
    (earlier.source == "rest").then(|| Files { listed: known.files.clone(), is_cut })
}

fn files(client: &mut Client<'_>, number: u64) -> Result<Files, ApiError> {
    let url = client.url(&format!("/pulls/{number}/files?per_page={MOST_FILES}"));
    let page = client.send(Request::get(url))?;
    let mut listed: Vec<_> = page.json()?;
    listed.truncate(MOST_FILES);
    Ok(Files { listed, is_cut: page.next.is_some() })
}
