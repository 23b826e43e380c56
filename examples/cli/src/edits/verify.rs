//! Runs the user's own check after a plan is written.

use std::io;
use std::process::{Command, Stdio};

use aeromd::Workspace;

use crate::failure::Failure;
use crate::output;

/// Whether the command passed. If it did not, the plan has been taken back.
pub(super) fn passes(command: &str, workspace: &mut Workspace) -> Result<bool, Failure> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    // Standard output is for the diff or the JSON alone.
    let status = Command::new(shell)
        .args([flag, command])
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status();
    if status.as_ref().is_ok_and(|it| it.success()) {
        return Ok(true);
    }
    workspace.undo_unproved()?;
    let status = status.map_err(|error| Failure::Verify(command.into(), error))?;
    output::note(format_args!("error: `{command}` failed ({status}), so the plan was taken back"));
    Ok(false)
}
