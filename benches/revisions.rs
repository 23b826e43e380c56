//! Holds a snapshot of each of 20 past commits to a fresh build of its checkout, and times both.
//!
//! `cargo bench --bench revisions -- CHECKOUT` leaves the checkout alone, and works in a clone.
#![expect(clippy::print_stdout, reason = "it prints its figures")]

use std::error::Error;
use std::time::Instant;

use aeromd::git::Repository;
use aeromd::{CheckOptions, Git, GitCommand, Root, Task, Workspace};

const COMMITS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("give the path of a checkout")?;
    let (source, scratch, task) = (Root::disk(folder)?, tempfile::tempdir()?, Task::default());
    let clone = scratch.path().join(source.name());
    GitCommand.text(&source, &["clone", "--shared", ".", &clone.to_string_lossy()], &task)?;
    let (repository, clone) = (Repository::open(&GitCommand, &source, &task)?, Root::disk(clone)?);

    let commits = GitCommand.text(&source, &["rev-list", "HEAD"], &task)?;
    let commits: Vec<_> = commits.lines().collect();
    for commit in commits.iter().step_by((commits.len() / COMMITS).max(1)).take(COMMITS) {
        GitCommand.text(&clone, &["checkout", "--detach", commit], &task)?;
        let timed = |root| {
            let start = Instant::now();
            Workspace::builder()
                .root(root)
                .tolerate_bad_config()
                .open()
                .map(|it| (it.snapshot(), start.elapsed()))
        };
        let (past, from_git) = timed(Root::new(source.name(), repository.files(commit)?))?;
        let (fresh, from_disk) = timed(clone.clone())?;

        let (graph, options) = (past.graph(), CheckOptions::default());
        if graph != fresh.graph()
            || past.files() != fresh.files()
            || past.check(&options) != fresh.check(&options)
            || !past.changes_since(&fresh).is_empty()
        {
            return Err(format!("{commit} differs: {:?}", past.changes_since(&fresh)).into());
        }
        let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
        println!(
            "{commit:.10} is equal: {nodes} nodes, {edges} edges, {from_git:.0?} from Git, {from_disk:.0?} from the disk"
        );
    }
    Ok(())
}
