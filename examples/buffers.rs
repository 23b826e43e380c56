//! An editor's loop, on files in memory: `cargo run --example buffers`.
#![expect(clippy::print_stdout, reason = "an example prints what it finds")]

use aeromd::{Change, Workspace};

fn main() -> Result<(), aeromd::Error> {
    let mut workspace =
        Workspace::from_files([("home.md", "[[setup#Linux]]"), ("setup.md", "# Linux")])?;
    for (what, change) in [
        ("The user retypes a heading", Change::write("setup.md", "# Linus")),
        ("The user closes the buffer without saving", Change::discard("setup.md")),
    ] {
        println!("{what}.");
        let delta = workspace.apply(change)?;
        // Only these files need their diagnostics published again.
        for path in delta.problems_changed {
            let problems = workspace.snapshot().problems(&path)?.items;
            println!("  {path} now has {} problem(s)", problems.len());
            problems.iter().for_each(|problem| println!("  {problem}"));
        }
    }
    Ok(())
}
