use serde_json::{Value, json};

use crate::fake::{Fake, TOKEN, reply, sample};
use crate::{Outcome, Repository};

impl Repository {
    pub(crate) fn online(&self, fake: &Fake, arguments: &[&str]) -> std::process::Command {
        let mut command = self.command(arguments);
        command.env("GITHUB_API_URL", &fake.address).env("GH_TOKEN", TOKEN);
        command
    }

    pub(crate) fn call(&self, fake: &Fake, tool: &str, input: &Value) -> Value {
        Outcome::from(
            self.online(fake, &["tool", &format!("aeromd_{tool}"), "--input", &input.to_string()])
                .output()
                .unwrap(),
        )
        .json()
    }
}

fn shop() -> (Repository, Fake) {
    let fake = Fake::start(|asked, _| {
        (asked.line == "POST /graphql" && asked.has_token)
            .then(|| reply(200, "", &sample("graphql")))
    });
    (
        Repository::checkout(&[
            ("tax.py", "def f(a): return a or 1\n"),
            ("rates.py", ""),
            ("main.py", "import tax"),
        ]),
        fake,
    )
}

#[test]
fn work_is_fetched_once_and_then_shows_beside_the_files() {
    let (repository, fake) = shop();
    let impact =
        || repository.call(&fake, "get_impact", &json!({"path": "tax.py"}))["data"]["work"].take();
    assert_eq!((impact(), fake.asked().len()), (Value::Null, 0));

    let related =
        repository.call(&fake, "get_related_work", &json!({"path": "tax.py"}))["data"].take();
    assert_eq!(
        (&related["pullRequests"][0]["id"], &related["pullRequests"][0]["related"][0]["relation"]),
        (&json!("acme/shop#2"), &json!("closes"))
    );
    assert_eq!(impact()["pullRequests"][0]["author"], "octocat");
    assert_eq!(
        repository.call(&fake, "get_graph", &json!({"only": ["issue", "pull-request"]}))["data"]["totalNodes"],
        2
    );
    let page =
        Outcome::from(repository.online(&fake, &["view", "--work", "-o", "-"]).output().unwrap())
            .stdout;
    assert!(
        page.contains("acme/shop#2 closes acme/shop#1")
            && !page.contains("<b>wrong")
            && !page.contains(TOKEN)
    );
    assert!(!repository.run(&["graph", "--format", "mermaid"]).stdout.contains("acme"));
    assert_eq!(
        fake.asked().iter().map(|it| &it.body["variables"]["name"]).collect::<Vec<_>>(),
        ["shop"]
    );

    let table = repository.run(&["hotspots"]).stdout;
    assert!(
        table.lines().nth(1).unwrap().ends_with("tax.py  f (2)") && table.contains('█'),
        "{table}"
    );
}

#[test]
fn of_several_writers_of_one_version_one_wins() {
    let (repository, fake) = shop();
    let path = "plan.aerowork.json";
    let create = json!({"path": path, "repositories": ["acme/shop"]});
    let version = repository.call(&fake, "saved_work_create", &create)["data"]["version"].take();
    assert_eq!(
        repository.call(&fake, "saved_work_create", &create)["error"]["code"],
        "STALE_SOURCE"
    );
    assert_eq!(
        repository.call(&fake, "saved_work_create", &json!({"path": "tax.py"}))["error"]["code"],
        "INVALID_INPUT"
    );

    let update = |title: usize| {
        repository.call(
            &fake,
            "saved_work_update",
            &json!({"path": path, "version": version, "set": {"title": title.to_string()}}),
        )
    };
    let results = std::thread::scope(|scope| {
        [0, 1, 2, 3, 4, 5].map(|it| scope.spawn(move || update(it))).map(|it| it.join().unwrap())
    });
    let winners: Vec<_> = results.iter().filter(|it| it["ok"] == true).collect();
    assert_eq!(winners.len(), 1);

    let refreshed = repository.call(
        &fake,
        "saved_work_refresh",
        &json!({"path": path, "version": winners[0]["data"]["version"]}),
    );
    assert!(
        repository
            .run(&["work", path])
            .stdout
            .contains("  pull  #2 Round the tax\n        checks failed  closes: acme/shop#1")
    );
    let target = repository.call(
        &fake,
        "saved_work_export",
        &json!({"path": path, "pullRequest": "https://github.com/acme/shop/pull/2/files"}),
    );
    assert_eq!(target["data"]["target"]["head"], "aaaa");

    // On a buffer, the same change comes back as one small edit, and nothing is written.
    let live = repository.call(
        &fake,
        "work_update",
        &json!({"path": path, "version": refreshed["data"]["version"], "set": {"title": "New"}}),
    );
    assert_eq!(live["data"]["plan"]["edits"][0]["edits"][0]["newText"], "  \"title\": \"New\",\n");
    assert_eq!(
        repository.call(&fake, "work_inspect", &json!({"path": path}))["data"]["version"],
        refreshed["data"]["version"]
    );
}

#[test]
fn the_view_fetches_again_only_for_a_refresh_or_other_items() {
    let (repository, fake) = shop();
    let requests = |option: &[&str]| {
        let (before, arguments) =
            (fake.asked().len(), [&["view", "--work", "-o", "-"], option].concat());
        assert!(repository.online(&fake, &arguments).output().unwrap().status.success());
        fake.asked().len() > before
    };
    assert_eq!(
        [&[][..], &[], &["--refresh"], &["--recent"]].map(requests),
        [true, false, true, true]
    );
}

#[cfg(unix)]
#[test]
fn a_remote_may_name_its_host_by_an_ssh_alias() {
    use std::os::unix::fs::PermissionsExt;

    let (repository, fake) = shop();
    repository.git(&["remote", "set-url", "origin", "git@Work:acme/shop.git"]);
    // `ssh` takes its settings from the account's home, which a test must not change.
    let programs = Repository::new(&[
        (
            "ssh",
            "#!/bin/sh\n[ \"$*\" = '-G -- Work' ] && printf 'user git\\nhostname ssh.github.com\\n'",
        ),
        ("gh", "#!/bin/sh\nexit 1"),
    ]);
    for name in ["ssh", "gh"] {
        std::fs::set_permissions(programs.0.path().join(name), PermissionsExt::from_mode(0o755))
            .unwrap();
    }
    let path = format!("{}:{}", programs.0.path().display(), std::env::var("PATH").unwrap());
    let mut view = repository.online(&fake, &["view", "--work", "-o", "-"]);
    assert!(Outcome::from(view.env("PATH", path).output().unwrap()).stdout.contains("acme/shop#2"));
}

#[test]
#[ignore = "needs Chromium, Node and `npm install`"]
fn work_can_be_found_and_inspected_in_chromium() {
    let (repository, fake) = shop();
    assert!(repository.online(&fake, &["view", "--work"]).output().unwrap().status.success());
    repository.drive("work", &["aeromd-graph.html"]);
}
