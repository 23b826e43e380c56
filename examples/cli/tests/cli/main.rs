//! Runs the `aeromd` binary as its users do. Edge cases belong in the library's tests.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod agent;
mod agreement;
mod changes;
mod checkouts;
#[cfg(feature = "http")]
mod codemap;
mod dead;
mod doubts;
mod edits;
#[cfg(feature = "http")]
#[path = "../../../../aeromd-github/tests/github/fake.rs"]
mod fake;
mod gates;
#[cfg(feature = "http")]
mod github;
mod graph;
mod hook;
mod lsp;
mod manual;
mod mcp;
#[cfg(feature = "http")]
mod review;
mod safety;
mod search;
mod slow;
mod symbols;
mod tools;
mod view;
mod writers;

use std::process::Command;

use serde_json::Value;

struct Repository(tempfile::TempDir);

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Repository {
    fn new(files: &[(&str, &str)]) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| repository.write(path, text));
        repository
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn text(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aeromd"));
        command.current_dir(self.0.path()).args(arguments);
        for name in ["GH_HOST", "GH_TOKEN", "GITHUB_TOKEN", "GITHUB_API_URL"] {
            command.env_remove(name);
        }
        command.env("AEROMD_CACHE", self.0.path().join(".git/cache"));
        command.env("XDG_CONFIG_HOME", self.0.path().join(".git/settings"));
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    fn git_command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.current_dir(self.0.path()).env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments);
        git
    }

    fn git(&self, arguments: &[&str]) -> String {
        let outcome = Outcome::from(self.git_command(arguments).output().unwrap());
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome.stdout.trim().into()
    }

    /// A checkout of `acme/shop` with one commit.
    fn checkout(files: &[(&str, &str)]) -> Self {
        let repository = Self::new(files);
        for arguments in [
            &["init", "--initial-branch=main"][..],
            &["remote", "add", "origin", "git@github.com:acme/shop.git"],
            &["add", "."],
            &["commit", "-m", "Start"],
        ] {
            repository.git(arguments);
        }
        repository
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_in("", arguments)
    }

    fn run_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        self.command(arguments).current_dir(self.0.path().join(folder)).output().unwrap().into()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
