//! A repository's issues and pull requests at one moment. This JSON is a stored format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{ItemId, Repository, Timestamp};

pub(crate) const MOST_ISSUES: usize = 50;
pub(crate) const MOST_PULL_REQUESTS: usize = 30;
pub(crate) const MOST_FILES: usize = 100;
/// How much of a description is kept, in bytes.
pub(crate) const LONGEST_BODY: usize = 4000;

/// At most 50 issues and 30 pull requests, with 100 files each. What is absent may still exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Capture {
    /// The repository that was asked for.
    pub repository: Repository,
    /// Its name now, if it was renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<Repository>,
    /// `graphql`, `rest`, or whatever an import says.
    pub source: String,
    /// When it was fetched.
    pub fetched_at: Timestamp,
    /// What was asked for.
    #[serde(default)]
    pub selection: ItemFilter,
    /// Whether it holds all of that, with every file and relation.
    #[serde(default)]
    pub complete: bool,
    /// What is missing, and why.
    #[serde(default)]
    pub notes: Vec<String>,
    /// The issues and pull requests.
    pub items: Vec<Item>,
}

/// Which items to capture, most recently updated first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemFilter {
    /// The open ones.
    #[default]
    Open,
    /// Closed and merged ones too.
    Recent,
}

/// An issue or a pull request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// Its number.
    pub number: u64,
    /// Which of the two it is.
    pub kind: ItemKind,
    /// Its title.
    pub title: String,
    /// Whether it is still open.
    pub state: State,
    /// Who opened it, unless that account is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The start of its description.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub body: String,
    /// The names of its labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// What it says of other items.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Whether a pull request is a draft.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub draft: bool,
    /// The commit that it proposes. Local files need not match it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The commit that it would join.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// How its checks stand, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks: Option<Checks>,
    /// How its review stands, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// The files that it changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<ChangedFile>,
    /// Its last commits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<Commit>,
}

/// Which of the two an [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ItemKind {
    /// An issue.
    Issue,
    /// A pull request.
    PullRequest,
}

/// Where an [`Item`] stands. GitHub's upper-case names are read too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// Open.
    #[serde(alias = "OPEN")]
    Open,
    /// Closed, and not merged.
    #[serde(alias = "CLOSED")]
    Closed,
    /// Merged.
    #[serde(alias = "MERGED")]
    Merged,
}

/// All of a pull request's checks together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Checks {
    /// They passed.
    #[serde(alias = "SUCCESS")]
    Success,
    /// One failed or broke.
    #[serde(alias = "FAILURE", alias = "ERROR")]
    Failure,
    /// Some have not finished.
    #[serde(alias = "PENDING", alias = "EXPECTED")]
    Pending,
}

/// What reviewers have decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Review {
    /// It may be merged.
    #[serde(alias = "APPROVED")]
    Approved,
    /// Its author has work to do.
    #[serde(alias = "CHANGES_REQUESTED")]
    ChangesRequested,
    /// It waits for a reviewer.
    #[serde(alias = "REVIEW_REQUIRED")]
    Required,
}

/// One item's relation to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Link {
    /// The other item.
    pub item: ItemId,
    /// What this one is to it.
    pub relation: Relation,
    /// The field of the API, or the text, that shows it.
    #[serde(default)]
    pub evidence: String,
}

impl Link {
    /// A relation, and what shows it.
    pub fn new(item: ItemId, relation: Relation, evidence: &str) -> Self {
        Self { item, relation, evidence: evidence.into() }
    }
}

/// What an item is to another, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Relation {
    /// GitHub will close the other when this is merged.
    Closes,
    /// This cannot start until the other is done.
    BlockedBy,
    /// GitHub recorded that the other refers to this.
    CrossReference,
    /// This one's title or description names the other.
    Mention,
}

impl Relation {
    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Closes => "closes",
            Self::BlockedBy => "blocked-by",
            Self::CrossReference => "cross-reference",
            Self::Mention => "mention",
        }
    }
}

/// A file that a pull request changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its path from the top of the repository.
    #[serde(alias = "filename")]
    pub path: String,
    /// Its path before a rename. Only REST tells.
    #[serde(default, alias = "previous_filename", skip_serializing_if = "Option::is_none")]
    pub previous_path: Option<String>,
    /// Lines added.
    #[serde(default)]
    pub additions: u64,
    /// Lines removed.
    #[serde(default)]
    pub deletions: u64,
}

impl ChangedFile {
    /// A file that keeps its path.
    pub fn new(path: &str, additions: u64, deletions: u64) -> Self {
        Self { path: path.into(), previous_path: None, additions, deletions }
    }
}

/// A commit of a pull request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Commit {
    /// Its full id.
    #[serde(alias = "oid")]
    pub id: String,
    /// The first line of its message.
    #[serde(alias = "messageHeadline")]
    pub summary: String,
}

impl Commit {
    /// A commit.
    pub fn new(id: &str, summary: &str) -> Self {
        Self { id: id.into(), summary: summary.into() }
    }
}

impl Item {
    /// An item with nothing else known.
    pub fn new(number: u64, kind: ItemKind, title: String, state: State) -> Self {
        let (author, body, labels, links, draft, head, base, checks, review, files, commits) =
            Default::default();
        Self {
            number,
            kind,
            title,
            state,
            author,
            body,
            labels,
            links,
            draft,
            head,
            base,
            checks,
            review,
            files,
            commits,
        }
    }

    /// Why an open pull request needs someone, if it does.
    pub fn attention(&self) -> Option<&'static str> {
        match (self.checks, self.review) {
            _ if self.state != State::Open || self.draft => None,
            (Some(Checks::Failure), _) => Some("checks failed"),
            (_, Some(Review::ChangesRequested)) => Some("changes requested"),
            (_, Some(Review::Required)) => Some("needs review"),
            (Some(Checks::Success) | None, Some(Review::Approved)) => Some("ready to merge"),
            _ => None,
        }
    }
}

impl Capture {
    /// An empty capture of the open items, which is not complete, for a host that fetches them itself.
    pub fn new(repository: Repository, source: &str, fetched_at: Timestamp) -> Self {
        let (renamed_to, selection, complete, notes, items) = Default::default();
        Self {
            repository,
            renamed_to,
            source: source.into(),
            fetched_at,
            selection,
            complete,
            notes,
            items,
        }
    }

    /// Whether `repository` is its old or its new name.
    pub(crate) fn is_of(&self, repository: &Repository) -> bool {
        self.repository == *repository || self.renamed_to.as_ref() == Some(repository)
    }

    /// What is wrong with a capture that someone else made, if anything.
    pub(crate) fn fault(&self) -> Option<String> {
        let count = |kind| self.items.iter().filter(|item| item.kind == kind).count();
        let mut numbers = BTreeSet::from([0]);
        if self.source.trim().is_empty() {
            Some("has no `source`; say what fetched it".into())
        } else if count(ItemKind::Issue) > MOST_ISSUES
            || count(ItemKind::PullRequest) > MOST_PULL_REQUESTS
        {
            Some(format!(
                "has more than {MOST_ISSUES} issues or {MOST_PULL_REQUESTS} pull requests; keep the most recent"
            ))
        } else if let Some(item) = self.items.iter().find(|item| !numbers.insert(item.number)) {
            Some(format!("has the number {} twice, or as zero; list each item once", item.number))
        } else {
            let item = self.items.iter().find(|item| item.files.len() > MOST_FILES)?;
            Some(format!(
                "has more than {MOST_FILES} files in #{}; keep the first, and add a note",
                item.number
            ))
        }
    }
}
