//! History, read through Git.

use crate::{ProviderError, Root, Task};

/// Runs Git for a root. A host without Git gives none, and hands in finished values instead.
pub trait Git: Send + Sync {
    /// Runs `git` with `arguments` in the root's folder, and returns its standard output. A
    /// failure carries what Git said.
    fn run(
        &self,
        root: &Root,
        arguments: &[&str],
        input: &[u8],
        task: &Task,
    ) -> Result<Vec<u8>, ProviderError>;

    /// The same for output that is text, without its last line break.
    fn text(&self, root: &Root, arguments: &[&str], task: &Task) -> Result<String, ProviderError> {
        let output = self.run(root, arguments, &[], task)?;
        Ok(String::from_utf8_lossy(output.strip_suffix(b"\n").unwrap_or(&output)).into())
    }

    /// The full id of the commit that a revision names.
    fn commit(&self, root: &Root, revision: &str, task: &Task) -> Result<String, ProviderError> {
        let commit = format!("{revision}^{{commit}}");
        self.text(root, &["rev-parse", "--verify", "--end-of-options", &commit], task).map_err(
            |error| match error {
                ProviderError::Failed(cause) => ProviderError::Failed(format!(
                    "`{revision}` is no commit here ({cause}); name a branch, a tag or an id"
                )),
                other => other,
            },
        )
    }
}

/// The `git` on the `PATH`.
#[cfg(feature = "git")]
#[derive(Clone, Copy, Debug, Default)]
pub struct GitCommand;

#[cfg(feature = "git")]
impl Git for GitCommand {
    fn run(
        &self,
        root: &Root,
        arguments: &[&str],
        input: &[u8],
        task: &Task,
    ) -> Result<Vec<u8>, ProviderError> {
        use std::io::{Read, Write};
        use std::process::{Command, Stdio};
        use std::sync::mpsc::{self, RecvTimeoutError};

        let unavailable = |cause: &dyn std::fmt::Display| {
            ProviderError::Unavailable(format!(
                "cannot run Git: {cause}; install it, and open a checkout"
            ))
        };
        let folder = root.location().ok_or_else(|| unavailable(&"the root is not on a disk"))?;
        let mut command = Command::new("git");
        // Settings that would run other programs, or add to the output.
        command.args([
            "-c",
            "core.fsmonitor=false",
            "-c",
            "log.showSignature=false",
            "--no-pager",
            "--literal-pathspecs",
            "--no-optional-locks",
        ]);
        command
            .args(arguments)
            .current_dir(format!("{folder}/"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| unavailable(&error))?;

        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (finished, output) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
            let complaint =
                scope.spawn(|| stderr.and_then(|pipe| std::io::read_to_string(pipe).ok()));
            scope.spawn(move || {
                let mut bytes = Vec::new();
                stdout
                    .and_then(|mut pipe| pipe.read_to_end(&mut bytes).ok())
                    .and_then(|_| finished.send(bytes).ok())
            });
            let bytes = loop {
                match (output.recv_timeout(std::time::Duration::from_millis(20)), task.check()) {
                    (Err(RecvTimeoutError::Timeout), Ok(())) => {}
                    (bytes, Ok(())) => break bytes.ok(),
                    (_, Err(stopped)) => {
                        child.kill().and_then(|()| child.wait()).ok();
                        return Err(stopped.into());
                    }
                }
            };
            let succeeded = child.wait().is_ok_and(|status| status.success());
            let complaint = complaint.join().ok().flatten().unwrap_or_default();
            bytes
                .filter(|_| succeeded)
                .ok_or_else(|| ProviderError::Failed(format!("Git says: {}", complaint.trim())))
        })
    }
}
