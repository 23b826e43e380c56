//! Prints the median microseconds of a keystroke with its file's problems, among 200 files and among
//! 2,000, and their ratio.

use std::io::Write;
use std::time::Instant;

use aeromd::{Change, Error, Workspace};

fn module(number: usize) -> String {
    let imports = (1..4).filter_map(|back| number.checked_sub(back));
    let imports = String::from_iter(imports.map(|it| format!("from app.m{it} import f{it}\n")));
    format!("{imports}def f{number}():\n    return 1\n")
}

fn keystroke(files: usize) -> Result<f64, Error> {
    let modules = (0..files).map(|number| (format!("app/m{number}.py"), module(number)));
    let mut workspace =
        Workspace::from_files(modules.chain([("app/__init__.py".into(), String::new())]))?;
    let mut times = Vec::new();
    for round in 0..201 {
        let text = format!("{}from app.m3 import typo{round}\n", module(100));
        let started = Instant::now();
        workspace.apply(Change::write("app/m100.py", text))?;
        std::hint::black_box(workspace.snapshot().problems("app/m100.py")?);
        times.push(started.elapsed().as_secs_f64() * 1e6);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (small, large) = (keystroke(200)?, keystroke(2000)?);
    let result = serde_json::json!({"200": small, "2000": large, "ratio": large / small});
    Ok(writeln!(std::io::stdout(), "{result}")?)
}
