//! Calls every tool in each way that gives its result other fields. The envelopes are held to the
//! tools' schemas. A new tool needs a call here.

mod codemaps;
pub(crate) mod fakes;
mod files;
mod github;

use std::path::Path;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use aeromd::tools::{Context, Envelope, Registry};
use aeromd::{ApprovalRequest, Budgets, Root, Task, Watcher, Workspace, WorkspaceBuilder};
use serde_json::Value;

pub(crate) static ENVELOPES: LazyLock<Vec<Envelope>> = LazyLock::new(|| {
    let parts = [
        files::repository,
        files::graph,
        files::search,
        files::navigation,
        files::edits,
        files::editor,
        github::related_work,
        github::work_documents,
        github::review,
        github::changes,
        codemaps::codemaps,
    ];
    let run = |part: fn(&mut Tour)| {
        let mut tour = Tour::start();
        part(&mut tour);
        tour.envelopes
    };
    parts.into_iter().flat_map(run).collect()
});

const FILES: &[(&str, &[u8])] = &[
    (
        "README.md",
        b"---\ntags: [a]\n---\n# Shop\nSee [the cart](cart.py), `rate` in tax.py, [[same]], [[guide]],\n\
          [one](Guide.md#no), [two](tax.pi), [three](../out.md) and [four](build/made.md).\n",
    ),
    ("guide.md", b"# Guide\n## Refunds\nBack to [the shop](README.md#shop).\n"),
    ("a/same.md", b"---\nowner: [\n---\n"),
    ("b/same.md", b"caf\xe9\n"),
    ("build/made.md", b""),
    (".gitignore", b"build\n"),
    ("logo.png", b"\0"),
    ("notes.txt", b"rate\n"),
    ("cart.py", b"import os\nfrom tax import rate\ndef total(items):\n    return sum(items) * rate()\n"),
    ("tax.py", b"def rate():\n    return 1.2\nclass Band:\n    def holds(self): ...\n"),
    ("half.py", b"import importlib, tax\ndef rate(:\n"),
    ("tests/test_tax.py", b"import tax\n"),
];

/// A checkout of [`FILES`], opened anew for each call.
struct Tour {
    folder: tempfile::TempDir,
    registry: Registry,
    budgets: Budgets,
    /// Gives a call what this part of the tour needs.
    equip: Box<dyn Fn(WorkspaceBuilder) -> WorkspaceBuilder>,
    watcher: Option<Watcher>,
    envelopes: Vec<Envelope>,
}

impl Tour {
    fn start() -> Self {
        let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::new());
        let (budgets, equip) = (Budgets::default(), Box::new(|it| it));
        let tour = Self { folder, registry, budgets, equip, watcher: None, envelopes: Vec::new() };
        FILES.iter().for_each(|(path, bytes)| tour.write(path, bytes));
        tour.git(&["init", "--initial-branch=main"]);
        tour.commit();
        tour
    }

    fn root(&self) -> &Path {
        self.folder.path()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .current_dir(self.root())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, "2026-01-05T09:00:00Z")))
            .args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn commit(&self) -> String {
        self.git(&["add", "."]);
        self.git(&["commit", "--message", "Work"]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn equip(&mut self, equip: impl Fn(WorkspaceBuilder) -> WorkspaceBuilder + 'static) {
        self.equip = Box::new(equip);
    }

    fn invoke(&mut self, tool: &str, input: Value) -> Envelope {
        let builder = Workspace::builder().root(Root::disk(self.root()).unwrap());
        let builder = builder.budgets(self.budgets).clock(Arc::new(fakes::StoppedClock));
        let mut workspace =
            (self.equip)(builder.approval(Arc::new(|_: &ApprovalRequest<'_>| true)))
                .open()
                .unwrap();
        if let Some(watcher) = self.watcher.take() {
            workspace.watch(watcher);
            workspace.sync(&Task::default()).unwrap();
        }
        let prefix = if tool.starts_with("webmcp_") { "" } else { "aeromd_" };
        let envelope = self.registry.invoke(
            &format!("{prefix}{tool}"),
            input,
            &Context::new(workspace.snapshot()),
        );
        self.envelopes.push(envelope.clone());
        envelope
    }

    fn call(&mut self, tool: &str, input: Value) -> Value {
        self.invoke(tool, input).result.unwrap_or_else(|error| panic!("{tool}: {error}"))
    }

    fn fail(&mut self, tool: &str, input: Value) {
        assert!(self.invoke(tool, input).result.is_err(), "{tool} should have failed");
    }
}
