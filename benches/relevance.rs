//! Our side of the `search` suite: `relevance FOLDER QUERY...` builds the index and prints the
//! median seconds of a warm query.

use std::io::Write;
use std::time::Instant;

use aeromd::search::{Query, Searcher};
use aeromd::{Task, Workspace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let snapshot = Workspace::open(arguments.next().unwrap_or(".".into()))?.snapshot();
    let (searcher, task) = (Searcher::default(), Task::default());
    searcher.search(&snapshot, &Query::new("first"), &task)?;

    let mut times = Vec::new();
    for query in arguments.map(Query::new) {
        let started = Instant::now();
        searcher.search(&snapshot, &query, &task)?;
        times.push(started.elapsed());
    }
    times.sort();
    let median = times.get(times.len() / 2).copied().unwrap_or_default();
    Ok(writeln!(std::io::stdout(), "{}", median.as_secs_f64())?)
}
