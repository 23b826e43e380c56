use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::{Outcome, Repository};

const CART: &str = "from .base import Base\nfrom . import tax\nclass Cart(Base):\n    \
    def total(self): return tax.rate()\ndef price(it: Base, other): return it.total(), other.total()";

/// Some code with a cycle and a broken rule, beside more notes than one drawing lists.
fn shop() -> Repository {
    let notes: Vec<_> = (0..320).map(|n| format!("notes/n{n}.md")).collect();
    let mut files = Vec::from_iter(notes.iter().map(|path| (&**path, "[[hub-of-index]]")));
    files.extend([
        ("aeromd.toml", "[[forbid]]\nfrom = 'shop/tax.py'\nto = 'shop/cart.py'"),
        ("home.md", "[cart](shop/cart.py) [[gone]] [[n217]]"),
        ("<img src=x onerror=alert(1)>.md", "[[home]] </script><img onerror=x>"),
        ("hub-of-index.md", ""),
        ("notes/hub.md", ""),
        ("notes/n217.md", "[[hub-of-index]]\n[[nowhere]]"),
        ("notes/a/index.md", "[[hub-of-index]]"),
        ("notes/b/index.md", "[[hub-of-index]]"),
        ("shop/__init__.py", ""),
        ("shop/base.py", "class Base:\n    def total(self): ..."),
        ("shop/cart.py", CART),
        ("shop/tax.py", "def rate(): return 1"),
        ("tests/test_cart.py", "from shop.cart import Cart\ndef test_total(): Cart().total()"),
    ]);
    let repository = Repository::checkout(&files);
    repository.write("shop/tax.py", "from . import cart\ndef rate(): return 2");
    repository.git(&["commit", "-am", "Raise the rate"]);
    repository
}

/// A library behind a barrel, and two applications, of which one has changed.
fn monorepo() -> Repository {
    const MAKE: &str = "export function make(size: number): number\n\
        export function make(size: string): string\n\
        export function make(size: any) { return helper(size) }\n\
        function helper(size: any) { return size }\n\
        function spare() {}\n";
    const TEST: &str = "import { start } from './main'\ntest('start', () => start())\nexport {}";
    let user =
        |n| format!("import {{ make }} from '../index'\nexport const use{n} = () => make({n})");
    let users = Vec::from_iter((0..30).map(|n| (format!("lib/src/users/u{n}.ts"), user(n))));
    let links = String::from_iter((0..12).map(|n| format!("[[gone{n}]]\n")));
    let mut files = Vec::from_iter(users.iter().map(|(path, text)| (&**path, &**text)));
    files.extend([
        ("README.md", "[deep](docs/a/b/deep.md)"),
        ("docs/index.md", ""),
        ("docs/a/index.md", ""),
        ("docs/a/b/index.md", ""),
        ("docs/a/b/deep.md", &links),
        ("lib/package.json", r#"{"name": "lib", "main": "src/index.ts"}"#),
        ("lib/src/index.ts", "export { make } from './make'"),
        ("lib/src/make.ts", MAKE),
        ("lib/tests/a.ts", "import './b'"),
        ("lib/tests/b.ts", "import './a'"),
        ("apps/one/package.json", r#"{"name": "one"}"#),
        ("apps/one/index.html", r#"<link rel="stylesheet" href="site.css">"#),
        ("apps/one/site.css", ""),
        ("apps/one/main.ts", "export const start = () => 1"),
        ("apps/one/main.test.ts", TEST),
        ("apps/two/package.json", r#"{"name": "two"}"#),
        ("apps/two/main.ts", "export const start = () => 1"),
        ("apps/two/main.test.ts", TEST),
        ("apps/two/unparsed.ts", "export const broken = (((;"),
    ]);
    let repository = Repository::checkout(&files);
    repository.write("apps/one/main.ts", "export const start = () => 2");
    repository
}

impl Repository {
    /// Runs one of the browser's scripts here.
    pub(crate) fn drive(&self, script: &str, arguments: &[&str]) {
        let script = format!("{}/tests/clients/viewer/{script}.mjs", env!("CARGO_MANIFEST_DIR"));
        let mut node = Command::new("node");
        node.current_dir(self.0.path()).env("AEROMD_CACHE", self.0.path().join(".git/cache"));
        let outcome = Outcome::from(node.arg(script).args(arguments).output().unwrap());
        assert_eq!(outcome.code, Some(0), "{}{}", outcome.stdout, outcome.stderr);
    }

    /// Writes a page, and gives its absolute path.
    fn page(&self, name: &str, options: &[&str]) -> String {
        assert_eq!(self.run(&[&["view", "-o", name], options].concat()).code, Some(0));
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn page_data(&self, options: &[&str]) -> Value {
        let page = self.run(&[&["view", "-o", "-"], options].concat()).stdout;
        let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
        serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
    }
}

#[test]
fn a_file_name_stays_text_in_the_page_and_the_picture() {
    let name = "</script><img onerror=x>.md";
    let repository = Repository::new(&[(name, "[[a]] </script><img>"), ("a.md", "")]);
    let page = repository.run(&["view", "-o", "-"]).stdout;
    assert_eq!((page.matches("</script").count(), page.contains("<img")), (2, false));
    for layout in ["grouped", "network", "radial", "hierarchical"] {
        let svg = repository.run(&["graph", "--format", "svg", "--layout", layout]).stdout;
        assert!(
            svg.contains("script&#62;&#60;img") && !svg.contains("<img") && !svg.contains("NaN")
        );
    }
}

#[test]
fn a_drawing_past_its_budget_says_so() {
    let paths = ["a.py", "b.py", "c.py", "d.py", "e.py", "f.py"];
    let repository = Repository::new(&paths.map(|path| (path, "def f(): ...")));
    let picture = repository.run(&["graph", "--format", "svg", "--max-nodes", "4"]);
    assert!(picture.stderr.contains("3 nodes and 0 edges are folded"), "{}", picture.stderr);

    let data = repository.page_data(&["--max-nodes", "4", "--max-symbol-files", "5"]);
    let parts = data["parts"].as_array().unwrap();
    assert_eq!(parts.iter().filter(|part| part["kind"] == "python").count(), 6);
    assert_eq!((&parts[1]["isRun"], &data["symbols"]), (&json!(true), &json!([])));
    assert!(data["notes"][0].as_str().unwrap().contains("--max-symbol-files"));
}

#[test]
fn a_long_line_is_quoted_around_its_link() {
    let text = format!("{0} [[b]] {0}", "é".repeat(500));
    let data = Repository::new(&[("a.md", &text), ("b.md", "")]).page_data(&[]);
    let quote = data["quotes"]["1"]["1"].as_str().unwrap();
    assert!(quote.len() < 170 && quote.starts_with("…é") && quote.contains("[[b]]"), "{quote}");
    assert_eq!(data["edges"], json!([[1, 2, "wiki", [1]]]));
}

#[test]
fn a_page_holds_an_absolute_path_only_if_asked() {
    let repository = Repository::new(&[("a.md", "---\n@\n---\n[up](../b.md)"), ("b.py", "def (")]);
    let name = repository.0.path().file_name().unwrap().to_str().unwrap();
    let holds_path = |options: &[&str]| {
        let page = repository.run(&[&["view", "-o", "-"], options].concat()).stdout;
        assert!(page.contains("a.md"));
        page.contains(&format!("/{name}"))
    };
    let choices = [&["--open-with", "file://"][..], &[], &["--publish", "https://example.invalid"]];
    assert_eq!(choices.map(holds_path), [true, false, false]);
}

#[test]
fn a_change_is_given_with_what_it_breaks_and_reaches() {
    let files = [("a.md", "[[b]]"), ("b.md", ""), ("tax.py", ""), ("cart.py", "import tax")];
    let repository = Repository::checkout(&files);
    repository.git(&["rm", "b.md"]);
    repository.write("tax.py", "RATE = 1");
    let change = repository.page_data(&["--since", "HEAD"])["change"].take();
    let paths = |list: &str| {
        Value::from_iter(change[list].as_array().unwrap().iter().map(|it| it["path"].clone()))
    };
    assert_eq!(
        ["files", "broken", "code"].map(paths),
        [json!(["b.md", "tax.py"]), json!(["a.md"]), json!(["cart.py"])]
    );
    assert_eq!(repository.run(&["view", "--since", "nowhere"]).code, Some(2));
}

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(repository: &Repository) -> Self {
        let mut command = repository.command(&["view", "--serve"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<_> = address.split('/').collect();
        Self { child, host: parts[2].into(), token: parts[3].into() }
    }

    /// The status and the body.
    fn ask(&self, host: &str, path: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, route: &str) -> (u16, String) {
        self.ask(&self.host, &format!("/{}/{route}", self.token))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_server_gives_only_discovered_files_and_only_to_its_own_address() {
    let files = [("a b.md", "Text"), (".gitignore", "secret.md"), ("secret.md", "Secret")];
    let (repository, outside) = (Repository::checkout(&files), Repository::new(&files));
    let elsewhere = outside.0.path().join("secret.md");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&elsewhere, repository.0.path().join("link.md")).unwrap();
    let server = Server::start(&repository);
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32);
    assert_eq!(server.get("source/a%20b.md"), (200, "Text".into()));

    let beside = format!("..%2F{}%2Fsecret.md", outside.0.path().file_name().unwrap().display());
    for path in ["secret.md", ".git/config", "link.md", &beside, elsewhere.to_str().unwrap(), "%FF"]
    {
        assert_eq!(server.get(&format!("source/{path}")).0, 404, "{path}");
    }
    for path in ["/", "//", "/data", "//data", &format!("/{}/", "0".repeat(32))] {
        assert_eq!(server.ask(&server.host, path).0, 403, "{path}");
    }
    let hosts = ["localhost", "example.invalid", "127.0.0.1.example.invalid", ""];
    let own = format!("/{}/", server.token);
    assert_eq!(hosts.map(|host| server.ask(host, &own).0), [200, 403, 403, 403]);
}

#[test]
fn the_server_follows_the_disk_and_its_token_ends_with_it() {
    let repository = Repository::checkout(&[("a/x.py", "import b.y"), ("b/y.py", "import a.x")]);
    let server = Server::start(&repository);
    let data = || serde_json::from_str::<Value>(&server.get("data").1).unwrap();
    let codes = || {
        Vec::from_iter(data()["problems"].as_array().unwrap().iter().map(|it| it["code"].clone()))
    };
    assert_eq!(codes(), ["cycle"]);
    repository.write("aeromd.toml", "[severity]\ncycle = 'off'");
    assert_eq!(codes(), [""; 0]);
    repository.write("a/x.py", "def new(): ...");
    assert_eq!(data()["symbols"][0]["name"], "new");

    let token = server.token.clone();
    drop(server);
    assert_ne!(Server::start(&repository).token, token);
}

#[test]
#[ignore = "needs Chromium, Node and `npm install`"]
fn every_control_works_in_chromium() {
    let (shop, empty, single) = (shop(), Repository::new(&[]), Repository::new(&[("a.md", "")]));
    let pages = [
        shop.page("own.html", &["--open-with", "vscode://file"]),
        shop.page("published.html", &["--publish", "https://example.invalid/blob/main"]),
        shop.page("changed.html", &["--since", "HEAD~1"]),
        empty.page("page.html", &[]),
        single.page("page.html", &["--active", "a.md"]),
    ];
    shop.drive("offline", &pages.each_ref().map(String::as_str));
}

#[test]
#[ignore = "needs Chromium, Node and `npm install`"]
fn every_answer_is_right_and_readable_in_chromium() {
    let repository = monorepo();
    repository.drive("answers", &[&repository.page("page.html", &["--since", "HEAD"])]);
}

#[test]
fn a_change_reaches_no_test_of_another_project() {
    let impact = monorepo().run(&["impact", "--since", "HEAD", "--format", "json"]).stdout;
    let tests = serde_json::from_str::<Value>(&impact).unwrap()["tests"].take();
    let paths =
        Vec::from_iter(tests.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()));
    assert_eq!(paths, ["apps/one/main.test.ts"]);
}

#[test]
#[ignore = "needs Chromium, Node and `npm install`"]
fn a_served_page_follows_the_disk_and_falls_silent_after_its_server_in_chromium() {
    shop().drive("served", &[env!("CARGO_BIN_EXE_aeromd")]);
}
