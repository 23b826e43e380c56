//! Git as a child process.

use std::fmt;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Git, Pipe};
use crate::{ProviderError, Root, Task};

/// The `git` on the `PATH`.
#[derive(Clone, Copy, Debug, Default)]
pub struct GitCommand;

/// Git sets these for a hook. They would make it take any folder for the top of that checkout.
const LOCAL_VARIABLES: [&str; 4] = ["GIT_COMMON_DIR", "GIT_DIR", "GIT_PREFIX", "GIT_WORK_TREE"];

/// It is ended when it is dropped.
struct Running(Child);

impl Running {
    fn git(root: &Root, arguments: &[&str], complaints: Stdio) -> io::Result<Self> {
        let folder =
            root.location().ok_or_else(|| io::Error::other("the root is not on a disk"))?;
        let mut git = Command::new("git");
        // Settings that would run other programs, or add to the output.
        git.args(["-c", "core.fsmonitor=false", "-c", "log.showSignature=false"])
            .args(["--no-pager", "--literal-pathspecs", "--no-optional-locks"])
            .args(arguments)
            .env("GIT_NO_LAZY_FETCH", "1")
            // Only its words tell one refusal from another.
            .env("LC_ALL", "C")
            .current_dir(format!("{folder}/"));
        LOCAL_VARIABLES.iter().fold(&mut git, Command::env_remove);
        // Under `git commit --all`, only this names what is about to be committed.
        if arguments.last() != Some(&"write-tree") {
            git.env_remove("GIT_INDEX_FILE");
        }
        Self::start(&mut git, complaints)
    }

    fn start(command: &mut Command, complaints: Stdio) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(complaints).spawn().map(Self)
    }

    fn output(self, input: &[u8], task: &Task) -> Result<Vec<u8>, ProviderError> {
        let (finished, output) = mpsc::channel();
        std::thread::scope(|scope| {
            // Dropping it closes the pipes, which ends the threads.
            let mut running = self;
            let child = &mut running.0;
            let (stdin, stdout, stderr) =
                (child.stdin.take(), child.stdout.take(), child.stderr.take());
            scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
            let complaint = scope.spawn(|| read_all(stderr));
            scope.spawn(move || finished.send(read_all(stdout)));
            let bytes = loop {
                let received = output.recv_timeout(Duration::from_millis(20));
                task.check()?;
                if received != Err(RecvTimeoutError::Timeout) {
                    break received.ok().flatten();
                }
            };
            let succeeded = child.wait().is_ok_and(|status| status.success());
            let complaint = complaint.join().ok().flatten().unwrap_or_default();
            bytes.filter(|_| succeeded).ok_or_else(|| {
                let complaint = String::from_utf8_lossy(&complaint);
                ProviderError::Failed(format!("Git says: {}", complaint.trim()))
            })
        })
    }
}

impl Git for GitCommand {
    fn run(
        &self,
        root: &Root,
        arguments: &[&str],
        input: &[u8],
        task: &Task,
    ) -> Result<Vec<u8>, ProviderError> {
        task.check()?;
        Running::git(root, arguments, Stdio::piped()).map_err(unavailable)?.output(input, task)
    }

    fn start(&self, root: &Root, arguments: &[&str]) -> io::Result<Option<Box<dyn Pipe>>> {
        Ok(Some(Box::new(Running::git(root, arguments, Stdio::null())?)))
    }

    /// `ssh -G` prints its settings, and connects to nothing.
    fn ssh_host_name(&self, alias: &str, task: &Task) -> Option<String> {
        // A repository names the alias, and the user's settings may put it in a shell command.
        let is_plain = alias.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it));
        let ssh = is_plain
            .then(|| Running::start(Command::new("ssh").args(["-G", "--", alias]), Stdio::null()));
        let settings = String::from_utf8(ssh?.ok()?.output(&[], task).ok()?).ok()?;
        settings.lines().find_map(|it| Some(it.strip_prefix("hostname ")?.into()))
    }
}

fn read_all(pipe: Option<impl Read>) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe?.read_to_end(&mut bytes).ok().map(|_| bytes)
}

fn unavailable(cause: impl fmt::Display) -> ProviderError {
    ProviderError::Unavailable(format!("cannot run Git: {cause}; install it, and open a checkout"))
}

impl Pipe for Running {}

impl Read for Running {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.read(buffer)
    }
}

impl Write for Running {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
