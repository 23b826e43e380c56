//! What a search leaves out: the files in formats that are not read.

use aeromd_core::{Analysis, SkipReason, Skipped, Task, UnreadFormat, WorkspacePath};
use aeromd_graph::{Error, Selection};

/// The most text that one search looks through to rule those files out, in bytes.
const MOST_BYTES: usize = 16 << 20;

/// Names the unread formats among the files that a search `left_out`. It is incomplete unless
/// `could_fit` rules out each of those files, so that one shell script does not spoil every answer.
pub(crate) fn admit(
    mut analysis: Analysis,
    left_out: &Selection,
    task: &Task,
    mut could_fit: impl FnMut(&WorkspacePath, &str) -> bool,
) -> Result<Analysis, Error> {
    analysis.unread = left_out.unread();
    let mut bytes = 0;
    for path in left_out.files() {
        let Some(UnreadFormat { extension, .. }) = UnreadFormat::of(path.name()) else { continue };
        task.check()?;
        let is_ruled_out = left_out.snapshot().read(path).is_ok_and(|text| {
            bytes += text.as_str().len();
            bytes <= MOST_BYTES && !could_fit(path, text.as_str())
        });
        if !is_ruled_out {
            let message = format!(
                "could fit, but this search does not read `.{extension}` files; search their text"
            );
            return Ok(analysis.skipping([Skipped::new(
                path.clone(),
                SkipReason::Unread,
                message,
            )]));
        }
    }
    Ok(analysis)
}
