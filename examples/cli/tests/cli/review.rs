use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::fake::{Fake, reply, sample};
use crate::mcp::Client;
use crate::{Outcome, Repository};

const DRAFT: &str = "pr.aeroreview.json";

/// The pull request on the fake, and the fault that it is set to show.
#[derive(Default)]
struct Forge {
    pull: Value,
    reviews: Vec<Value>,
    posts: Vec<Value>,
    /// The reply to the next post, and whether the review is made all the same.
    fault: Option<(String, bool)>,
    /// A process to kill after this many more requests.
    victim: Option<(Child, usize)>,
}

struct Scene {
    repository: Repository,
    fake: Fake,
    forge: Arc<Mutex<Forge>>,
}

impl Forge {
    fn answer(&mut self, line: &str, body: &Value, address: &str) -> Option<String> {
        if let Some((child, left)) = &mut self.victim {
            *left =
                left.checked_sub(1).unwrap_or_else(|| child.kill().map(|()| usize::MAX).unwrap());
        }
        let answer = match line.replace("/repos/acme/shop/pulls/2", "").as_str() {
            "GET /user" => json!({"login": "reviewer"}),
            "GET " => self.pull.clone(),
            "GET /files?per_page=100" => {
                json!([{"filename": "tax.py", "patch": "@@ -1 +1 @@\n-RATE = 0.2\n+RATE = 20"}])
            }
            "GET /reviews?per_page=100" => {
                return Some(reply(
                    200,
                    &format!("link: <{address}/page2>; rel=\"next\"\r\n"),
                    &json!([]),
                ));
            }
            "GET /page2" => json!(self.reviews),
            "POST /reviews" => {
                let mut review = sample("pulls/create-review");
                (review["body"], review["commit_id"]) =
                    (body["body"].clone(), body["commit_id"].clone());
                self.posts.push(body.clone());
                let (answer, is_made) =
                    self.fault.take().unwrap_or((reply(200, "", &review), true));
                self.reviews.extend(is_made.then_some(review));
                return Some(answer);
            }
            _ => return None,
        };
        Some(reply(200, "", &answer))
    }
}

impl Scene {
    fn new() -> Self {
        let repository = Repository::checkout(&[
            ("tax.py", "RATE = 0.2\n"),
            ("old.md", "kept\n"),
            ("gone.md", ""),
            ("REVIEW.md", "Be strict."),
        ]);
        repository.git(&["checkout", "-b", "topic"]);
        repository.git(&["mv", "old.md", "new.md"]);
        repository.git(&["rm", "gone.md"]);
        for (path, text) in [
            ("tax.py", "RATE = 20\n"),
            ("a.png", "\0"),
            ("REVIEW.md", "---\nreview: {correctness: {enabled: false}}\n---\n"),
        ] {
            repository.write(path, text);
        }
        repository.git(&["add", "."]);
        repository.git(&["commit", "-m", "Raise the rate"]);
        let mut pull = sample("pulls/get");
        pull["head"]["sha"] = repository.git(&["rev-parse", "HEAD"]).into();
        let forge = Arc::new(Mutex::new(Forge { pull, ..Forge::default() }));
        let shared = forge.clone();
        let fake = Fake::start(move |asked, address| {
            shared.lock().unwrap().answer(&asked.line, &asked.body, address)
        });
        Self { repository, fake, forge }
    }

    /// Makes the calls that the skill shows, up to the last, and returns their envelopes.
    fn follow_skill(&self, mut call: impl FnMut(&str, &Value) -> Value) -> Vec<Value> {
        let skill = aeromd::skills::ALL.iter().find(|it| it.name == "aeromd-review").unwrap();
        let mut envelopes: Vec<Value> = Vec::new();
        for (tool, input) in skill
            .text
            .split("```json aeromd_")
            .skip(1)
            .take(2)
            .map(|it| it.split("```").next().unwrap().split_once('\n').unwrap())
        {
            let fingerprint = envelopes.first().map(|it| it["data"]["fingerprint"].to_string());
            let input = input.replace("\"FINGERPRINT\"", &fingerprint.unwrap_or_default());
            let envelope = call(tool, &serde_json::from_str(&input).unwrap());
            assert_eq!(envelope["ok"], true, "{envelope}");
            envelopes.push(envelope);
        }
        envelopes
    }

    fn approved() -> Self {
        let scene = Self::new();
        scene.follow_skill(|tool, input| scene.repository.call(&scene.fake, tool, input));
        scene.approve();
        scene
    }

    fn approve(&self) -> String {
        self.repository.run(&["review", "approve", DRAFT, "--yes"]).stdout
    }

    /// The status or error code of a submission, and then how many posts and reviews there are.
    fn submit(&self) -> (String, usize, usize) {
        let envelope = self.repository.call(&self.fake, "submit_review", &json!({"path": DRAFT}));
        let forge = self.forge.lock().unwrap();
        (
            envelope["data"]["status"]
                .as_str()
                .or(envelope["error"]["code"].as_str())
                .unwrap()
                .into(),
            forge.posts.len(),
            forge.reviews.len(),
        )
    }
}

#[test]
fn the_skills_calls_publish_one_review_by_cli_and_by_mcp() {
    for by_mcp in [false, true] {
        let scene = Scene::new();
        let mut client = Client::connect(scene.repository.online(&scene.fake, &["mcp"]));
        let mut call = |tool: &str, input: &Value| match by_mcp {
            true => client.call(&format!("aeromd_{tool}"), input)["structuredContent"].take(),
            false => scene.repository.call(&scene.fake, tool, input),
        };
        let text = scene.follow_skill(&mut call)[0]["data"]["text"].to_string();
        for expected in
            ["|Be strict.", "old.md (renamed-from)", "a.png (binary)", "gone.md (deleted)"]
        {
            assert!(text.contains(expected), "{text}");
        }

        let submit = json!({"path": DRAFT});
        assert_eq!(
            scene.repository.run(&["review", "approve", DRAFT]).code,
            Some(1),
            "silence is no approval"
        );
        assert_eq!(call("submit_review", &submit)["error"]["code"], "NOT_APPROVED");
        let shown = scene.approve();
        assert_eq!(
            [call("submit_review", &submit), call("submit_review", &submit)]
                .map(|it| it["data"]["status"].clone()),
            ["published"; 2]
        );
        client.hang_up();

        let posts = &scene.forge.lock().unwrap().posts;
        let comment = &posts[0]["comments"][0];
        assert_eq!(
            (posts.len(), &comment["line"], &comment["start_line"]),
            (1, &json!(1), &Value::Null)
        );
        assert!(
            [&posts[0]["body"], &comment["body"]]
                .iter()
                .flat_map(|it| it.as_str().unwrap().lines())
                .all(|line| shown.contains(line))
        );
    }
}

#[test]
fn after_any_failure_the_next_call_tells_the_truth_and_posts_nothing() {
    let status =
        |code| reply(code, "", &json!({"message": "No", "errors": ["Line is not in the diff"]}));
    for (answer, is_made, first, second) in [
        (String::new(), true, "published", "published"),
        (status(502), true, "published", "published"),
        (status(422), true, "published", "published"),
        (String::new(), false, "UNCERTAIN", "UNCERTAIN"),
        (status(502), false, "UNCERTAIN", "UNCERTAIN"),
        (status(422), false, "REMOTE_ERROR", "NOT_APPROVED"),
    ] {
        let scene = Scene::approved();
        scene.forge.lock().unwrap().fault = Some((answer, is_made));
        assert_eq!(
            [scene.submit(), scene.submit()],
            [first, second].map(|it| (it.into(), 1, is_made.into()))
        );
        scene.approve();
        assert_eq!(scene.submit(), ("published".into(), 2 - usize::from(is_made), 1));
    }
}

#[test]
fn a_kill_at_any_request_or_a_second_submitter_makes_no_second_review() {
    for requests in 0..6 {
        let scene = Scene::approved();
        let mut forge = scene.forge.lock().unwrap();
        let mut command = scene.repository.online(
            &scene.fake,
            &["tool", "aeromd_submit_review", "--input", &json!({"path": DRAFT}).to_string()],
        );
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = child.stdout.take().unwrap();
        forge.victim = Some((child, requests));
        drop(forge);
        assert_eq!(
            std::io::read_to_string(output).unwrap(),
            "",
            "it should die at request {requests}"
        );
        scene.forge.lock().unwrap().victim.take().unwrap().0.wait().unwrap();
        assert_eq!(scene.submit(), ("published".into(), 1, 1));
    }
    let scene = Scene::approved();
    let results = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| scene.submit())).map(|it| it.join().unwrap())
    });
    assert_eq!(results, [(); 4].map(|()| ("published".into(), 1, 1)));
}

#[test]
fn nothing_is_sent_unless_the_approval_is_used_up() {
    struct ReadOnly(aeromd::MemoryStore);
    impl aeromd::Store for ReadOnly {
        fn names(&self) -> std::io::Result<Vec<String>> {
            self.0.names()
        }
        fn read(&self, name: &str) -> std::io::Result<Option<Vec<u8>>> {
            self.0.read(name)
        }
        fn write(&self, name: &str, bytes: &[u8]) -> std::io::Result<()> {
            self.0.write(name, bytes)
        }
        fn remove(&self, _: &str) -> std::io::Result<()> {
            Err(std::io::ErrorKind::ReadOnlyFilesystem.into())
        }
    }
    let (scene, approvals) = (Scene::approved(), ReadOnly(Default::default()));
    let snapshot = aeromd::Workspace::open(scene.repository.0.path()).unwrap().snapshot();
    let writer = aeromd::DiskWriter::new(snapshot.roots());
    let mut file =
        aeromd::SavedFile::open(&writer, &snapshot.path(DRAFT).unwrap(), ".json").unwrap();
    aeromd::review::Draft::parse(file.text().unwrap()).unwrap().approve(&approvals).unwrap();
    let access = aeromd::github::Access::at(&scene.fake.address).token(crate::fake::TOKEN);
    let (transport, credentials) =
        (aeromd::http::HttpClient::default(), move |_: &str| Some(access.clone()));
    let github = aeromd::github::GitHub::new(
        Arc::new(transport),
        Arc::new(credentials),
        Arc::new(aeromd::SystemClock),
    );
    let published = github.publish(&mut file, &approvals, &Default::default());
    assert!(matches!(published, Err(aeromd::github::PublishError::Approval(_))), "{published:?}");
    assert!(scene.forge.lock().unwrap().posts.is_empty());
}

#[test]
fn what_github_would_refuse_is_not_sent() {
    let scene = Scene::approved();
    let draft = |input: Value| scene.repository.call(&scene.fake, "review_draft", &input);
    let edit = |edit| {
        (
            draft(json!({"action": "edit", "path": DRAFT, "edit": edit}))["data"]["approved"]
                .take(),
            scene.approve(),
        )
            .0
    };
    let pull = scene.forge.lock().unwrap().pull.clone();
    for (change, field, value, code) in [
        (json!({"summary": "x".repeat(65_536)}), "/user/login", "author", "CONFLICT"),
        (json!({"summary": "", "event": "APPROVE"}), "/user/login", "Reviewer", "CONFLICT"),
        (json!({}), "/head/sha", "ffff", "STALE_SOURCE"),
    ] {
        assert_eq!(edit(change), false);
        *scene.forge.lock().unwrap().pull.pointer_mut(field).unwrap() = value.into();
        assert_eq!(scene.submit(), (code.into(), 0, 0));
        scene.forge.lock().unwrap().pull = pull.clone();
    }
    assert_eq!(draft(json!({"action": "revalidate", "path": DRAFT}))["data"]["approved"], true);
    scene
        .forge
        .lock()
        .unwrap()
        .reviews
        .push(json!({"state": "PENDING", "body": "", "html_url": ""}));
    assert_eq!(scene.submit(), ("CONFLICT".into(), 0, 1));

    scene.repository.write(DRAFT, "{\"version\": 1");
    assert_eq!(
        draft(json!({"action": "edit", "path": DRAFT, "edit": {}}))["error"]["code"],
        "INVALID_DOCUMENT"
    );
    assert_eq!(
        std::fs::read_to_string(scene.repository.0.path().join(DRAFT)).unwrap(),
        "{\"version\": 1"
    );
}

#[test]
fn the_working_tree_is_reviewed_with_its_untracked_files() {
    let repository = Repository::checkout(&[("a.md", "old")]);
    (0..52).for_each(|n| repository.write(&format!("new/{n:02}.md"), "text"));
    let context = repository.run(&["review", "prepare"]).json();
    assert_eq!((&context["head"], context["files"].as_array().unwrap().len()), (&Value::Null, 50));
    assert_eq!(context["omissions"][1], json!({"path": "new/51.md", "reason": "budget"}));
}

#[test]
#[ignore = "needs Node and `npm install`"]
fn the_sarif_fits_the_official_schema() {
    let scene = Scene::new();
    let call = |tool: &str, input| scene.repository.call(&scene.fake, tool, &input);
    let context = &call("prepare_review", json!({"range": "main..HEAD"}))["data"]["context"];
    let finding = json!({"rule": "correctness", "path": "tax.py", "startLine": 1,
        "quote": "RATE = 20", "message": "It must be a fraction."});
    let report = call("finish_review", json!({"context": context, "findings": [finding]}));
    let sarif = report["data"]["sarif"].to_string();
    let mut node = std::process::Command::new("node");
    let outcome = Outcome::from(
        node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/sarif.mjs"), &sarif])
            .output()
            .unwrap(),
    );
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
}

#[test]
fn a_checkout_that_git_does_not_trust_is_named_as_such() {
    let repository = Repository::checkout(&[("a.md", "")]);
    for arguments in [&["review", "prepare", "HEAD"][..], &["hotspots"]] {
        let mut command = repository.command(arguments);
        command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").env("GIT_CONFIG_NOSYSTEM", "1");
        let outcome =
            Outcome::from(command.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap());
        let said = outcome.stderr;
        assert!(
            said.starts_with("error: Git refuses") && said.contains("safe.directory"),
            "{said}"
        );
    }
}
