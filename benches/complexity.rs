//! For the `history` suite: prints every Python function of the current folder, with its path.

use aeromd::parse::{Dialect, functions};
use aeromd::{SyntaxLimits, Task, Workspace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (snapshot, mut limits, mut found) =
        (Workspace::open(".")?.snapshot(), SyntaxLimits::default(), Vec::new());
    (limits.bytes, limits.nodes) = (usize::MAX, usize::MAX);
    for path in snapshot.files().into_iter().filter(|it| it.name().ends_with(".py")) {
        let all =
            functions(snapshot.read(&path)?.as_str(), Dialect::Python, limits, &Task::default())?;
        found.extend(all.into_iter().map(|function| (path.clone(), function)));
    }
    Ok(serde_json::to_writer(std::io::stdout().lock(), &found)?)
}
