//! Our side of the `symbols` suite: `symbols FILE NAME` prints the seconds of the whole symbol
//! graph, and the median seconds of an edit to `FILE` with the callers of its `NAME` after it.

use std::io::Write;
use std::time::Instant;

use aeromd::symbols::SymbolGraph;
use aeromd::{Change, Scope, Task, Workspace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let [file, name] = &arguments[..] else { return Ok(()) };
    let mut workspace = Workspace::builder().threads(1).folder(".")?.open()?;
    let (task, id) = (Task::default(), format!("{file}#{name}"));
    let text = workspace.snapshot().read(file)?.into_string();

    workspace.snapshot().callers(&id, 1)?;
    let mut times = Vec::new();
    for round in 1..10 {
        let started = Instant::now();
        workspace.apply(Change::write(file, "\n".repeat(round) + &text))?;
        std::hint::black_box(workspace.snapshot().callers(&id, 1)?);
        times.push(started.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);

    let (started, graph) = (Instant::now(), SymbolGraph::new(&workspace.snapshot()));
    let _all = graph.inventory(&Scope::default(), &task)?;
    let whole = started.elapsed().as_secs_f64();
    let result = serde_json::json!({"whole": whole, "warm": times[times.len() / 2]});
    Ok(writeln!(std::io::stdout(), "{result}")?)
}
