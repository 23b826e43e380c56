//! The hotspots of the page.

use aeromd::github::hotspots;
use aeromd::view::page::{History, Hotspot};
use aeromd::{GitCommand, Language, Scope, Snapshot, Task};

const MOST_HOTSPOTS: usize = 60;

pub(super) fn read(snapshot: &Snapshot, max_commits: usize) -> History {
    let mut history = History::default();
    if max_commits == 0 {
        history.notes.push("No history was read, since `--max-commits` is 0.".into());
        return history;
    }
    let extensions = Language::ALL.iter().flat_map(|language| language.info().extensions);
    let mut options = hotspots::Options::default();
    options.scope = Scope::new(extensions.map(|(it, _)| format!("**/*.{it}"))).unwrap_or_default();
    (options.max_results, options.max_commits) = (MOST_HOTSPOTS, max_commits);
    for (index, root) in snapshot.roots().enumerate() {
        options.root = index;
        let name = root.name();
        // Git's own words can hold absolute paths, which a published page must not.
        let Ok(report) = hotspots::from_git(snapshot, &GitCommand, &options, &Task::default())
        else {
            let note = format!("{name} has no history to read. `aeromd hotspots` says why.");
            history.notes.push(note);
            continue;
        };
        let commits = crate::output::counted(report.total_commits, "commit");
        let more = match report.complete {
            true => "",
            false => " That may not be all: see `--max-commits` and `aeromd hotspots`.",
        };
        history.notes.push(format!("From the latest {commits} of {name}.{more}"));
        history.hotspots.extend(report.files.into_iter().map(|file| Hotspot {
            worst: file.functions.first().map(|it| (it.name.to_string(), it.complexity)),
            path: file.path,
            priority: file.priority,
            commits: file.commits,
            churn: file.additions + file.deletions,
        }));
    }
    history.hotspots.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    history
}
