//! Our side of the `scale` suite: `updates FOLDER` prints the seconds of a build, and the median
//! seconds of an edit and of a new file, each with the backlinks after it.

use std::io::Write;
use std::time::Instant;

use aeromd::{Change, Error, Workspace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(folder) = std::env::args().skip(1).find(|argument| argument != "--bench") else {
        return Ok(());
    };
    let started = Instant::now();
    let mut workspace = Workspace::builder().threads(1).folder(folder)?.open()?;
    let build = started.elapsed().as_secs_f64();

    let files = workspace.snapshot().files();
    let mut median = |prefix: &str| -> Result<f64, Error> {
        let mut times = Vec::new();
        for file in files.iter().step_by(files.len() / 300 + 1) {
            let held = workspace.snapshot();
            let text = held.read(file)?.into_string();
            let shorter = text.split_once('\n').map_or("", |(_, rest)| rest);
            let path = format!("{}/{prefix}{}", file.split().0, file.name());
            let started = Instant::now();
            workspace.apply(Change::write(&path, shorter))?;
            std::hint::black_box(workspace.snapshot().backlinks(&path)?);
            times.push(started.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    };
    let result = serde_json::json!({"build": build, "edit": median("")?, "new": median("new_")?});
    Ok(writeln!(std::io::stdout(), "{result}")?)
}
