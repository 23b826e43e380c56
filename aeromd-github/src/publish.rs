//! Publishes an approved draft as one review.
//!
//! GitHub has no key that makes a repeated request harmless, and a review cannot be deleted. So the
//! attempt is written down first, the request is sent once, and doubt is settled by looking.

use std::collections::BTreeMap;

use aeromd_core::http::{Request, TransportError};
use aeromd_core::{Interrupted, LineRange, SavedError, SavedFile, Store, Task};
use aeromd_review::{Attempt, AttemptStatus, Draft, Event, Payload, ReviewError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Client;
use crate::client::rest::{Side, User};
use crate::{ApiError, GitHub, ItemId, NameError};

const REQUESTS: usize = 100;
const LONGEST_BODY: usize = 65_536;

/// The first and last line of each hunk, by file.
type Hunks = BTreeMap<String, Vec<LineRange>>;

/// Why nothing was sent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PublishError {
    /// The user has not agreed to the draft as it is.
    #[error("this draft is not approved as it now is; ask the user to approve it in the host")]
    NotApproved,
    /// The approval could not be used up, so it could have been used twice.
    #[error("cannot use up the approval: {0}; make its store writable, and submit again")]
    Approval(#[source] std::io::Error),
    /// The pull request has other commits.
    #[error("the pull request is now at {0}; check that out, and review it again")]
    HeadMoved(String),
    /// GitHub would refuse the review.
    #[error("{0}")]
    Blocked(&'static str),
    /// The target is no pull request.
    #[error("the draft's target: {0}")]
    Target(#[from] NameError),
    /// The draft cannot be read.
    #[error(transparent)]
    Draft(#[from] ReviewError),
    /// The attempt could not be written down.
    #[error(transparent)]
    Saved(#[from] SavedError),
    /// A look at the pull request failed.
    #[error(transparent)]
    Api(#[from] ApiError),
}

impl PublishError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Draft(error) => error.interrupted(),
            Self::Saved(error) => error.interrupted(),
            Self::Api(error) => error.interrupted(),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
struct Pull {
    head: Side,
    user: Option<User>,
}

#[derive(Deserialize)]
struct Review {
    body: String,
    state: String,
    html_url: String,
    commit_id: Option<String>,
    user: Option<User>,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    patch: Option<String>,
}

impl GitHub {
    /// The lines of each file of a pull request that can take a comment, if it is at `commit`.
    ///
    /// # Errors
    /// If the pull request is at another commit, or the API refuses.
    pub fn hunks(
        &self,
        pull_request: &ItemId,
        commit: &str,
        task: &Task,
    ) -> Result<Hunks, PublishError> {
        let mut target = Target {
            client: self.client(&pull_request.repository, REQUESTS, task)?,
            number: pull_request.number,
            me: None,
        };
        target.pull(commit).and_then(|_| target.hunks())
    }

    /// Publishes the draft in `file`, or finds out what became of an earlier attempt. The file's
    /// lock keeps a second caller waiting.
    ///
    /// Each attempt uses up the approval, so an uncertain one is never repeated unless the user
    /// approves again.
    ///
    /// # Errors
    /// If the draft is not approved or no longer fits the pull request, its file cannot be used, or the
    /// API refuses.
    pub fn publish(
        &self,
        file: &mut SavedFile<'_>,
        approvals: &dyn Store,
        task: &Task,
    ) -> Result<Attempt, PublishError> {
        let mut draft = Draft::parse(file.text()?)?;
        let (earlier, is_approved) = (draft.attempt().cloned(), draft.is_approved(approvals));
        match &earlier {
            Some(done) if done.standing == AttemptStatus::Published => return Ok(done.clone()),
            None if !is_approved => return Err(PublishError::NotApproved),
            _ => {}
        }
        let (payload, marker) = (draft.payload(), draft.marker());
        let id: ItemId = payload.target.parse()?;
        let mut target = Target::new(self.client(&id.repository, REQUESTS, task)?, id.number)?;
        let reviews = target.reviews()?;
        if let Some(url) = target.find(&reviews, &marker, &payload) {
            return record(file, &mut draft, AttemptStatus::Published, &url);
        }
        if !is_approved {
            return earlier
                .filter(|it| it.standing == AttemptStatus::Uncertain)
                .ok_or(PublishError::NotApproved);
        }
        target.check(&payload, &reviews)?;

        let unknown = "it is not known whether the review was made; submit again to look, and approve again only if it never appears";
        draft.withdraw_approval(approvals).map_err(PublishError::Approval)?;
        record(file, &mut draft, AttemptStatus::Uncertain, unknown)?;
        let (standing, detail) = match target.post(&payload) {
            Ok(url) => (AttemptStatus::Published, url),
            // Even a refusal has been seen to leave a review behind.
            Err(error) => {
                match target.reviews().ok().and_then(|it| target.find(&it, &marker, &payload)) {
                    Some(url) => (AttemptStatus::Published, url),
                    None if is_refusal(&error) => (AttemptStatus::Rejected, error.to_string()),
                    None => (AttemptStatus::Uncertain, format!("{unknown} ({error})")),
                }
            }
        };
        // If this write fails, the file still says uncertain, which the next call settles.
        record(file, &mut draft, standing, &detail)
            .or_else(|error| draft.attempt().cloned().ok_or(error))
    }
}

fn record(
    file: &mut SavedFile<'_>,
    draft: &mut Draft,
    standing: AttemptStatus,
    detail: &str,
) -> Result<Attempt, PublishError> {
    draft.record(standing, detail);
    file.write(&draft.to_text())?;
    draft.attempt().cloned().ok_or(PublishError::NotApproved)
}

fn is_refusal(error: &ApiError) -> bool {
    use ApiError::{
        Budget, Forbidden, Interrupted, NotFound, RateLimited, Status, Transport, Unauthorized,
    };
    matches!(
        error,
        Unauthorized
            | Forbidden(_)
            | NotFound
            | RateLimited(_)
            | Budget(_)
            | Interrupted(_)
            | Transport(TransportError::NotSent(_))
            | Status { status: 400 | 422, .. }
    )
}

struct Target<'a> {
    client: Client<'a>,
    number: u64,
    me: Option<String>,
}

impl<'a> Target<'a> {
    fn new(mut client: Client<'a>, number: u64) -> Result<Self, PublishError> {
        if !client.has_token() {
            return Err(ApiError::Unauthorized.into());
        }
        // An app's token may not ask who it is.
        let me = match client.send(Request::get(client.api_url("/user"))) {
            Err(ApiError::Forbidden(_)) => None,
            reply => Some(reply?.json::<User>()?.login),
        };
        Ok(Self { client, number, me })
    }

    fn is_mine(&self, user: Option<&User>) -> Option<bool> {
        self.me.as_ref().map(|me| user.is_some_and(|it| me.eq_ignore_ascii_case(&it.login)))
    }

    fn find(&self, reviews: &[Review], marker: &str, payload: &Payload) -> Option<String> {
        let is_ours = |review: &&Review| {
            let is_by_us = self.is_mine(review.user.as_ref()) != Some(false);
            is_by_us
                && review.body.trim_end().ends_with(marker)
                && review.state != "PENDING"
                && review.commit_id.as_ref() == Some(&payload.commit)
        };
        reviews.iter().find(is_ours).map(|it| it.html_url.clone())
    }

    fn check(&mut self, payload: &Payload, reviews: &[Review]) -> Result<(), PublishError> {
        let (author, hunks) = (self.pull(&payload.commit)?.user, self.hunks()?);
        let is_in_diff = |comment: &aeromd_review::Comment| {
            hunks.get(&comment.path).into_iter().flatten().any(|hunk| {
                hunk.start_line <= comment.start_line && comment.end_line <= hunk.end_line
            })
        };
        let mut bodies = payload.comments.iter().map(|it| &it.body).chain([&payload.body]);
        let faults = [
            (
                payload.event != Event::Comment && self.is_mine(author.as_ref()) == Some(true),
                "this is your own pull request; change the event to COMMENT",
            ),
            (
                reviews.iter().any(|it| it.state == "PENDING"),
                "you have a pending review on this pull request; submit or discard it on GitHub",
            ),
            (
                bodies.any(|it| it.chars().count() > LONGEST_BODY),
                "a text is longer than GitHub's 65,536 characters; shorten or remove findings",
            ),
            (
                !payload.comments.iter().all(is_in_diff),
                "a comment is on no line of GitHub's diff; revalidate the draft, and approve it again",
            ),
        ];
        faults
            .into_iter()
            .find(|it| it.0)
            .map_or(Ok(()), |(_, fault)| Err(PublishError::Blocked(fault)))
    }

    fn pull(&mut self, commit: &str) -> Result<Pull, PublishError> {
        let pull: Pull = self.client.get(&format!("/pulls/{}", self.number))?;
        if pull.head.sha == commit {
            Ok(pull)
        } else {
            Err(PublishError::HeadMoved(self.client.quoted(&pull.head.sha)))
        }
    }

    fn hunks(&mut self) -> Result<Hunks, PublishError> {
        let hunk = |line: &str| {
            let new = line.strip_prefix("@@ -")?.split_once(" +")?.1.split(' ').next()?;
            let (first, count) = new.split_once(',').unwrap_or((new, "1"));
            let first: u32 = first.parse().ok()?;
            Some(LineRange {
                start_line: first,
                end_line: first.checked_add(count.parse().ok()?)?.checked_sub(1)?,
            })
        };
        let files = self.all::<File>("files")?.into_iter();
        Ok(files
            .map(|file| {
                (file.filename, file.patch.unwrap_or_default().lines().filter_map(hunk).collect())
            })
            .collect())
    }

    fn reviews(&mut self) -> Result<Vec<Review>, ApiError> {
        self.all("reviews")
    }

    fn all<T: DeserializeOwned>(&mut self, what: &str) -> Result<Vec<T>, ApiError> {
        let (mut all, mut next) = (
            Vec::new(),
            Some(self.client.url(&format!("/pulls/{}/{what}?per_page=100", self.number))),
        );
        while let Some(url) = next {
            let page = self.client.send(Request::get(url))?;
            all.extend(page.json::<Vec<T>>()?);
            next = page.next;
        }
        Ok(all)
    }

    fn post(&mut self, payload: &Payload) -> Result<String, ApiError> {
        let comments = payload.comments.iter().map(|written| {
            let mut comment =
                json!({"path": written.path, "body": written.body, "line": written.end_line, "side": "RIGHT"});
            if written.start_line < written.end_line {
                (comment["start_line"], comment["start_side"]) =
                    (written.start_line.into(), "RIGHT".into());
            }
            comment
        });
        let body = json!({"commit_id": payload.commit, "event": payload.event, "body": payload.body, "comments": comments.collect::<Value>()});
        let request = Request::post_json(
            self.client.url(&format!("/pulls/{}/reviews", self.number)),
            body.to_string(),
        );
        Ok(self.client.send(request)?.json::<Review>()?.html_url)
    }
}
