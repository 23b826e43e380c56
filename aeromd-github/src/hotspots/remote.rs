//! History from the REST API.

use aeromd_core::http::Request;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::{Commit, FileChange, History, Options};
use crate::client::Client;
use crate::{ApiError, ChangedFile, Timestamp};

/// The requests that are kept for reading files.
const RESERVE: usize = 25;

#[derive(Deserialize)]
struct Listed {
    sha: String,
    commit: Details,
    parents: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    files: Vec<ChangedFile>,
}

#[derive(Deserialize)]
struct Details {
    message: String,
    committer: Option<Signature>,
}

#[derive(Deserialize)]
struct Signature {
    date: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Tree {
    tree: Vec<Entry>,
    truncated: bool,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    mode: String,
    sha: String,
}

fn encoded(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, NON_ALPHANUMERIC)
}

pub(super) fn history(
    client: &mut Client<'_>,
    prefix: &str,
    options: &Options,
) -> Result<History, ApiError> {
    let revision = client.get::<Listed>(&format!("/commits/{}", encoded(&options.revision)))?.sha;
    let tree: Tree = client.get(&format!("/git/trees/{}?recursive=1", encoded(&revision)))?;
    let since =
        options.since.map(|it| format!("&since={}", encoded(&it.to_string()))).unwrap_or_default();
    let page = client.send(Request::get(
        client.url(&format!("/commits?sha={}&per_page=100{since}", encoded(&revision))),
    ))?;

    let (mut commits, mut notes) = (Vec::new(), Vec::new());
    notes.extend(tree.truncated.then(|| "GitHub listed only a part of the files".into()));
    let mut stopped = page.next.is_some().then_some(ApiError::Budget(100));
    for listed in page.json::<Vec<Listed>>()?.into_iter().filter(|it| it.parents.len() <= 1) {
        let request = Request::get(client.url(&format!("/commits/{}", encoded(&listed.sha))));
        let reply = if client.requests_left > RESERVE {
            client.send(request)
        } else {
            Err(ApiError::Budget(100))
        };
        let (files, has_more) =
            match reply.and_then(|it| Ok((it.json::<Listed>()?.files, it.next.is_some()))) {
                Ok(found) => found,
                Err(error) if commits.is_empty() || error.interrupted().is_some() => {
                    return Err(error);
                }
                Err(error) => {
                    stopped = Some(error);
                    break;
                }
            };
        notes.extend(has_more.then(|| {
            format!("only the first {} files of commit {} were read", files.len(), listed.sha)
        }));
        let changes = files.into_iter().filter_map(|changed| {
            let renamed_from =
                changed.previous_path.and_then(|old| Some(old.strip_prefix(prefix)?.into()));
            Some(FileChange {
                path: changed.path.strip_prefix(prefix)?.into(),
                renamed_from,
                additions: changed.additions,
                deletions: changed.deletions,
            })
        });
        let time = listed.commit.committer.and_then(|it| it.date).unwrap_or(Timestamp(0));
        let summary = listed.commit.message.lines().next().unwrap_or_default().into();
        commits.push((Commit { id: listed.sha, time, summary }, changes.collect()));
    }
    notes.extend(
        stopped.map(|why| format!("only the latest {} commits were read: {why}", commits.len())),
    );
    let files = tree.tree.into_iter().filter(|it| it.mode.starts_with("100"));
    let files =
        files.filter_map(|it| Some((it.path.strip_prefix(prefix)?.into(), it.sha))).collect();
    Ok(History { source: "api", revision, commits, files, notes })
}

pub(super) fn object(client: &mut Client<'_>, id: &str) -> Result<Vec<u8>, ApiError> {
    let request = Request::get(client.url(&format!("/git/blobs/{}", encoded(id))));
    Ok(client.send(request.header("accept", "application/vnd.github.raw+json"))?.body)
}
