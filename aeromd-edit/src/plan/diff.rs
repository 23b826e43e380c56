use aeromd_core::{Interrupted, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use similar::TextDiff;

use super::step::Step;
use crate::moves::undiscovered_below;

/// The steps as one diff that `git apply` reads. Comments before it count the files that it cannot show.
pub(super) fn unified(
    steps: &[Step],
    snapshot: &Snapshot,
    task: &Task,
) -> Result<String, Interrupted> {
    let mut diff = String::new();
    for step in steps {
        let Step::Move { from, .. } = step else { continue };
        let (files, verb) = match undiscovered_below(snapshot, from, task)?.len() {
            0 => continue,
            1 => ("1 file".into(), "goes"),
            count => (format!("{count} files"), "go"),
        };
        diff += &format!(
            "# {files} that discovery leaves out {verb} along with {}\n",
            quoted(from.as_str())
        );
    }
    let moved = |file: &WorkspacePath| {
        steps.iter().find_map(|step| {
            if let Step::Move { from, to } = step { to.join(file.below(from)?) } else { None }
        })
    };
    let is_edited = |file: &WorkspacePath| {
        steps.iter().any(|step| matches!(step, Step::Replace { path, .. } if path == file))
    };
    let section = |step: &Step| {
        let path = step.path().as_str();
        match step {
            Step::Replace { path: file, old, new } => {
                let to = moved(file).unwrap_or_else(|| file.clone());
                header(path, to.as_str())
                    + &hunks(&side("a", path), &side("b", to.as_str()), old.as_str(), new.as_str())
            }
            Step::Move { from, .. } => {
                let files = snapshot
                    .files()
                    .into_iter()
                    .filter(|file| file.below(from).is_some() && !is_edited(file));
                files
                    .filter_map(|file| Some(header(file.as_str(), moved(&file)?.as_str())))
                    .collect()
            }
            Step::Create { text, .. } => {
                header(path, path)
                    + "new file mode 100644\n"
                    + &hunks("/dev/null", &side("b", path), "", text.as_str())
            }
            Step::Delete { old, .. } => {
                header(path, path)
                    + "deleted file mode 100644\n"
                    + &hunks(&side("a", path), "/dev/null", old.as_str(), "")
            }
        }
    };
    diff.extend(steps.iter().map(section));
    Ok(diff)
}

fn header(from: &str, to: &str) -> String {
    let rename = if from == to {
        String::new()
    } else {
        format!("rename from {}\nrename to {}\n", quoted(from), quoted(to))
    };
    format!("diff --git {} {}\n{rename}", side("a", from), side("b", to))
}

fn hunks(from: &str, to: &str, old: &str, new: &str) -> String {
    TextDiff::from_lines(old, new).unified_diff().header(from, to).to_string()
}

fn side(side: &str, path: &str) -> String {
    quoted(&format!("{side}/{path}"))
}

/// A line break in a name must not start a line of the diff.
fn quoted(name: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    let escaped = name
        .chars()
        .map(|c| if is_special(c) { format!("\\{:03o}", u32::from(c)) } else { c.into() });
    if name.contains(is_special) {
        format!("\"{}\"", String::from_iter(escaped))
    } else {
        name.into()
    }
}
