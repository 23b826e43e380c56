use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aeromd_core::{MemoryFiles, MemoryStore, Root, Store, Task};
use aeromd_github::{ApiError, Capture, Checkout, ItemFilter, Relation, Repository, WorkGraph};
use aeromd_graph::Workspace;
use aeromd_view::{View, ViewEdge};
use serde_json::{Value, json};

use crate::fake::{Fake, TOKEN, reply, sample};
use crate::{Time, connect, shop};

fn fetch(fake: &Fake, token: &str) -> Result<Capture, ApiError> {
    connect(fake, token, &Arc::default())
        .capture(&shop(), ItemFilter::Open, &Task::default())
        .map(|it| it.capture)
}

fn graphql(answer: Value) -> Fake {
    Fake::start(move |asked, _| {
        (asked.line == "POST /graphql" && asked.has_token).then(|| reply(200, "", &answer))
    })
}

/// An answer whose pull request was lost to an error.
fn in_part(error: &Value) -> Value {
    let mut answer = sample("graphql");
    answer["data"]["repository"]["pullRequests"]["nodes"][0].take();
    answer["errors"] = json!([error]);
    answer
}

fn pulls(head_of_last: &str) -> Value {
    let pull = |number| {
        let mut pull = sample("pulls/list")[0].take();
        pull["number"] = json!(number);
        if number == 31 {
            pull["head"]["sha"] = head_of_last.into();
        }
        pull
    };
    (2..32).map(pull).collect()
}

#[test]
fn every_spelling_of_a_remote_names_the_repository() {
    for remote in [
        "Acme/Shop",
        "https://github.com/acme/shop.git/",
        "https://user:pa@ss@www.github.com/acme/shop",
        "git@github.com:acme/shop.git",
        "github.com:/acme/shop",
        "ssh://git@ssh.github.com:443/acme/shop",
        "git+ssh://git@github.com:22/acme/shop",
        "git://github.com/acme/shop",
    ] {
        assert_eq!(remote.parse(), Ok(shop()), "{remote}");
    }
    for (remote, name) in [
        ("ssh://git@git.test:2222/a/b", "git.test/a/b"),
        ("https://git.test:8443/a/b", "git.test:8443/a/b"),
    ] {
        assert_eq!(remote.parse::<Repository>().unwrap().to_string(), name);
        assert_eq!(name.parse::<Repository>(), remote.parse());
    }
    for other in [
        "",
        "shop",
        "../shop",
        "/srv/git/shop",
        "file:///a/b",
        "acme/sh?op",
        "https://git.test/a/b/c",
    ] {
        assert!(other.parse::<Repository>().is_err(), "{other}");
    }
}

#[test]
fn work_joins_files_by_repository_and_exact_path() {
    let capture = fetch(&graphql(sample("graphql")), TOKEN).unwrap();
    assert_eq!((capture.complete, capture.renamed_to.clone()), (true, "acme/store".parse().ok()));
    let links: Vec<_> =
        capture.items[1].links.iter().map(|it| (it.item.number, it.relation)).collect();
    assert_eq!(links, [(1, Relation::Closes), (40, Relation::Mention)]);

    let root = || Root::new("", MemoryFiles::from_iter([("tax.py", "")]));
    let snapshot = Workspace::builder().root(root()).root(root()).open().unwrap().snapshot();
    let join = |other: &str| {
        WorkGraph::new(
            &snapshot,
            &[Checkout::new(0, other.parse().unwrap()), Checkout::new(1, shop())],
            vec![capture.clone()],
        )
    };
    let work = join("acme/web");
    let edges = [
        ViewEdge::new("acme/shop#2", "1:tax.py", ["changes"]),
        ViewEdge::new("acme/shop#2", "acme/shop#1", ["closes"]),
    ];
    assert_eq!(work.extend(View::from(&snapshot.graph())).edges(), edges);
    assert_eq!(work.unverified_mentions()[0].1.evidence, "GH-40");
    let unmatched = |work: WorkGraph| {
        work.unmatched_files().map(|it| format!("{} {}", it.path, it.reason)).collect::<Vec<_>>()
    };
    assert_eq!(unmatched(work), ["Tax.py missing"]);
    assert_eq!(unmatched(join("acme/store")), ["tax.py ambiguous", "Tax.py missing"]);
}

#[test]
fn null_nodes_and_partial_errors_become_notes() {
    let mut answer = sample("graphql");
    answer["errors"] = json!([{"type": "FORBIDDEN", "message": format!("no checks for {TOKEN}")}]);
    answer["data"]["repository"]["issues"] =
        json!({"pageInfo": {"hasNextPage": true}, "nodes": [null]});
    answer["data"]["repository"]["pullRequests"]["nodes"][0]["files"].take();
    let capture = fetch(&graphql(answer), TOKEN).unwrap();
    assert_eq!((capture.complete, capture.items.len()), (false, 1));
    let expected = [
        "GitHub left something out: no checks for …",
        "1 of the issues were not returned",
        "only the first 1 of the issues are listed",
        "the files of #2 were not returned",
    ];
    assert_eq!(capture.notes, expected);
}

#[test]
fn an_older_or_slower_server_gets_a_smaller_query() {
    let fake = Fake::start(|asked, _| {
        Some(match (&asked.body["query"], &asked.body["variables"]["pulls"]) {
            (query, _) if query.as_str()?.contains("blockedBy") => reply(
                200,
                "",
                &json!({"errors": [{"message": "Field 'blockedBy' doesn't exist on type 'Issue'"}]}),
            ),
            (_, pulls) if pulls == 30 => reply(502, "", &json!("<html>")),
            _ => reply(200, "", &sample("graphql")),
        })
    });
    assert_eq!(fetch(&fake, TOKEN).unwrap().notes, ["this server has no `blockedBy`"]);
}

#[test]
fn without_a_token_rest_follows_a_rename_and_pages_within_its_budget() {
    let fake = Fake::start(|asked, address| {
        let path = asked.line.strip_prefix("GET ").filter(|_| !asked.has_token)?;
        Some(match path.split('?').next()? {
            "/repos/acme/shop/issues" => {
                reply(301, &format!("location: {address}/repositories/5/issues\r\n"), &json!({}))
            }
            "/repositories/5/issues" => reply(
                200,
                &format!("link: <{address}/more?a=1,2>; rel=\"next\"\r\n"),
                &json!([sample("issues/list-for-repo")[0]]),
            ),
            "/more" => reply(200, "", &json!([sample("issues/list-for-repo")[1]])),
            "/repos/acme/shop/pulls" => reply(200, "", &pulls("aaaa")),
            files => {
                files.ends_with("/files").then(|| reply(200, "", &sample("pulls/list-files")))?
            }
        })
    });
    let capture = fetch(&fake, "").unwrap();
    assert_eq!((fake.asked().len(), capture.items.len(), &*capture.source), (32, 31, "rest"));
    assert_eq!(
        (capture.items[0].labels.join(" "), capture.renamed_to),
        ("plain bug".into(), "acme/store".parse().ok())
    );
    assert_eq!(capture.items[1].files[0].previous_path.as_deref(), Some("tax.py"));
    assert!(
        capture.notes[0].starts_with("without a token")
            && capture.notes[1].starts_with("the files of #30 and of those after it")
    );
}

#[test]
fn every_failure_is_named_and_keeps_the_earlier_capture() {
    let elsewhere = Fake::start(|_, _| None);
    let next = Arc::new(Mutex::new(Some(reply(200, "", &sample("graphql")))));
    let (script, store) = (next.clone(), MemoryStore::default());
    // Without a script, it keeps the connection open and says nothing.
    let fake =
        Fake::start(move |_, _| {
            script.lock().unwrap().clone().or_else(|| {
                Some(String::new()).inspect(|_| std::thread::sleep(Duration::from_secs(5)))
            })
        });
    let time = Arc::default();
    let github = connect(&fake, TOKEN, &time).with_store(Arc::new(store.clone()));
    let first = github.refresh(&shop(), ItemFilter::Open, &Task::default()).unwrap().capture;

    let said = json!({"message": format!("Bad {TOKEN}")});
    let whole = reply(200, "", &sample("graphql"));
    let used_up = "x-ratelimit-remaining: 0\r\nx-ratelimit-reset: 1800000090\r\n";
    let limited = json!({"type": "RATE_LIMITED", "message": "API rate limit exceeded"});
    let secondary = json!({"message": "You have exceeded a secondary rate limit."});
    for (answer, expected) in [
        (Some(reply(401, "", &said)), "did not accept the token"),
        (Some(reply(403, "", &said)), "GitHub refused: Bad …"),
        (Some(reply(403, used_up, &said)), "in 90 seconds"),
        (Some(reply(429, "retry-after: 7\r\n", &said)), "in 7 seconds"),
        (
            Some(reply(200, "", &json!({"errors": [{"type": "RATE_LIMITED", "message": ""}]}))),
            "in 60 seconds",
        ),
        (Some(reply(200, used_up, &json!({"errors": [limited]}))), "in 90 seconds"),
        (Some(reply(200, "retry-after: 7\r\n", &in_part(&secondary))), "in 7 seconds"),
        (Some(reply(200, "", &in_part(&json!({"message": "Timed out"})))), "query: Timed out"),
        (Some(reply(404, "", &said)), "no such repository"),
        (
            Some(reply(
                200,
                "",
                &json!({"data": {"repository": null}, "errors": [{"type": "NOT_FOUND", "message": ""}]}),
            )),
            "no such repository",
        ),
        (Some(reply(503, "", &json!("<html>"))), "answered 503"),
        (Some(reply(200, "", &json!("{\"data\": {"))), "not understood"),
        (Some(whole[..whole.len() - 50].into()), "connection broke"),
        (Some(String::new()), "connection broke"),
        (
            Some(reply(307, &format!("location: {}/graphql\r\n", elsewhere.address), &json!({}))),
            "another server",
        ),
        (None, "in time"),
    ] {
        let patience = Duration::from_millis(if answer.is_some() { 20_000 } else { 200 });
        *next.lock().unwrap() = answer;
        let captured = github
            .refresh(&shop(), ItemFilter::Open, &Task::default().timeout(time.clone(), patience))
            .unwrap();
        let failure = captured.failure.unwrap().to_string();
        assert!(failure.contains(expected) && !failure.contains(TOKEN), "{failure}");
        assert_eq!(captured.capture, first);
    }
    let stored = store.read(&store.names().unwrap()[0]).unwrap().unwrap();
    assert!(
        !String::from_utf8(stored).unwrap().contains(TOKEN)
            && !format!("{github:?}").contains(TOKEN)
    );
    let unknown =
        github.capture(&"other.test/a/b".parse().unwrap(), ItemFilter::Open, &Task::default());
    assert!(matches!(unknown, Err(ApiError::UnknownHost(_))));
}

#[test]
fn a_capture_is_used_for_five_minutes_across_restarts() {
    let (fake, time, store) =
        (graphql(sample("graphql")), Arc::<Time>::default(), MemoryStore::default());
    for (seconds, requests) in [(0, 1), (299, 1), (300, 2), (301, 2)] {
        time.0.store(seconds, Ordering::Relaxed);
        connect(&fake, TOKEN, &time)
            .with_store(Arc::new(store.clone()))
            .capture(&shop(), ItemFilter::Open, &Task::default())
            .unwrap();
        assert_eq!(fake.asked().len(), requests);
    }
    store.write(&store.names().unwrap()[0], b"{").unwrap();
    assert_eq!(
        connect(&fake, TOKEN, &time).with_store(Arc::new(store)).cached(&shop(), ItemFilter::Open),
        None
    );
}

#[test]
fn a_part_replaces_only_a_capture_that_is_a_day_old() {
    let (time, store) = (Arc::<Time>::default(), MemoryStore::default());
    let part = in_part(&json!({"message": "Timed out"}));
    for (seconds, answer, items) in
        [(0, sample("graphql"), 2), (86_399, part.clone(), 2), (86_400, part, 1)]
    {
        time.0.store(seconds, Ordering::Relaxed);
        let fake = graphql(answer);
        let github = connect(&fake, TOKEN, &time).with_store(Arc::new(store.clone()));
        let captured = github.refresh(&shop(), ItemFilter::Open, &Task::default()).unwrap();
        assert_eq!(captured.capture.items.len(), items);
    }
}

#[test]
fn without_a_token_captures_spare_the_hours_requests_and_add_up() {
    let (left, listed) = (Mutex::new(60), Arc::new(Mutex::new(Some(pulls("aaaa")))));
    let script = listed.clone();
    let fake = Fake::start(move |asked, _| {
        let mut left = left.lock().unwrap();
        *left -= 1;
        let body = match asked.line.split('?').next()?.rsplit('/').next()? {
            "issues" => Some(sample("issues/list-for-repo")),
            "pulls" => script.lock().unwrap().clone(),
            _ => Some(sample("pulls/list-files")),
        };
        let headers = format!("x-ratelimit-remaining: {left}\r\n");
        Some(reply(if body.is_some() { 200 } else { 404 }, &headers, &body.unwrap_or_default()))
    });
    let github = connect(&fake, "", &Arc::default());
    let refresh = || {
        let before = fake.asked().len();
        let capture = github.refresh(&shop(), ItemFilter::Open, &Task::default()).unwrap().capture;
        let with_files = capture.items.iter().filter(|it| !it.files.is_empty()).count();
        ((fake.asked().len() - before, with_files), capture.notes.concat())
    };
    let (counts, notes) = refresh();
    assert!(counts == (16, 14) && notes.contains("the files of #16, #17,"), "{counts:?} {notes}");
    assert_eq!([refresh().0, refresh().0, refresh().0], [(12, 24), (8, 30), (2, 30)]);
    *listed.lock().unwrap() = Some(pulls("a new commit"));
    assert_eq!(refresh().0, (3, 30));
    *listed.lock().unwrap() = None;
    assert!(refresh().1.ends_with("pull requests switched off"));
}
