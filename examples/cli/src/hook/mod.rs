//! `aeromd hook`: tells a coding agent what its edits broke, without being asked.

mod protocol;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use aeromd::changes::Affected;
use aeromd::{CheckOptions, Comparison, ContentVersion, Problem, Severity, Store};
pub(crate) use protocol::entries;
use protocol::{Event, Moment};

use crate::failure::Failure;
use crate::output::{self, printable};
use crate::setup::Client;
use crate::{cache, workspace};

const DEADLINE: Duration = Duration::from_secs(20);
/// The most bytes of a message. The rest of 1 KB is for the JSON around it.
const LONGEST_MESSAGE: usize = 800;
const LONGEST_LINE: usize = 200;
const FILES_NAMED: usize = 3;

/// A fault of ours must not stop the agent, so every failure is silence.
pub(crate) fn run(workspace: &workspace::Options, client: Client) -> ExitCode {
    let ((sender, receiver), workspace) = (mpsc::channel(), workspace.clone());
    std::thread::spawn(move || {
        let reply = Event::read().and_then(|event| {
            let message = message(&workspace, &event).ok()??;
            Some(event.reply(client, &message))
        });
        sender.send(reply).ok();
    });
    if let Ok(Some(reply)) = receiver.recv_timeout(DEADLINE) {
        output::print_json(&reply).ok();
    }
    ExitCode::SUCCESS
}

fn message(workspace: &workspace::Options, event: &Event) -> Result<Option<String>, Failure> {
    let Some(moment) = event.moment() else { return Ok(None) };
    event.folder().map(std::env::set_current_dir).transpose()?;
    let snapshot = Box::leak(Box::new(workspace.builder()?.0.open()?)).snapshot();
    // The process ends sooner than this could be freed.
    let change = Box::leak(Box::new(snapshot.since("HEAD")?));
    let store = cache::of_workspace(snapshot.roots())?;
    match moment {
        Moment::AfterEdit => after_an_edit(change, &store),
        Moment::Stop => before_the_stop(change, &store),
    }
}

fn after_an_edit(change: &Comparison, store: &dyn Store) -> Result<Option<String>, Failure> {
    let mut problems = Vec::new();
    if change.changes().files().next().is_some() {
        let scope = change.changes().local_scope().unwrap_or_default();
        problems = change.check(&CheckOptions::default().scope(scope))?.problems;
    }
    problems.retain(|it| it.severity >= Severity::Warning);
    let told = swap(store, "hook-problems", problems.iter().map(|it| &*it.fingerprint))?;
    problems.retain(|it| !told.contains(&it.fingerprint));
    Ok((!problems.is_empty()).then(|| listed("AeroMD: that edit broke these:", &problems, "")))
}

fn before_the_stop(change: &Comparison, store: &dyn Store) -> Result<Option<String>, Failure> {
    let mut impact = change.impact()?;
    impact.broken.retain(|it| it.severity >= Severity::Warning);
    impact.tests.retain(|it| !it.reason.is_doubt());
    // A page that the agent has edited is no longer behind the code.
    let is_changed = |page: &Affected| impact.changed.iter().any(|it| it.path == page.path);
    impact.documents.retain(|it| it.line.is_some() && !is_changed(it));
    let advice = named("Tests to run, unless you have", &impact.tests)
        + &named("Pages that describe what changed", &impact.documents);
    let message = match (&impact.broken[..], advice.is_empty()) {
        ([], true) => String::new(),
        ([], false) => format!("AeroMD: the uncommitted edits break no reference.{advice}"),
        (broken, _) => listed("AeroMD: the uncommitted edits still break these:", broken, &advice),
    };
    let digest = ContentVersion::of(&message).to_string();
    let is_new = !swap(store, "hook-stop", [&*digest])?.contains(&digest);
    Ok(Some(message).filter(|it| is_new && !it.is_empty()))
}

/// Records what the agent knows now, and gives what it knew before.
fn swap<'a>(
    store: &dyn Store,
    name: &str,
    keys: impl IntoIterator<Item = &'a str>,
) -> Result<BTreeSet<String>, Failure> {
    let (before, now) = (store.read(name)?.unwrap_or_default(), Vec::from_iter(keys).join("\n"));
    if before != now.as_bytes() {
        store.write(name, now.as_bytes())?;
    }
    Ok(String::from_utf8_lossy(&before).lines().map(Into::into).collect())
}

/// A title, as many problems as fit, and an ending.
fn listed(title: &str, problems: &[Problem], ending: &str) -> String {
    let mut text = title.to_owned();
    for (place, problem) in problems.iter().enumerate() {
        let number = problem.range.start.line + 1;
        let line = one_line(&format!("- {}:{number}: {}", problem.path, problem.message));
        if text.len() + line.len() + ending.len() > LONGEST_MESSAGE && place > 0 {
            text += &format!("\nand {} more; `aeromd impact` lists them", problems.len() - place);
            break;
        }
        text += &line;
    }
    text + ending
}

fn named(title: &str, files: &[Affected]) -> String {
    let paths = Vec::from_iter(files.iter().take(FILES_NAMED).map(|it| format!("`{}`", it.path)));
    match files.len() {
        0 => String::new(),
        1..=FILES_NAMED => one_line(&format!("{title}: {}", paths.join(", "))),
        count => one_line(&format!("{title}, the likeliest of {count}: {}", paths.join(", "))),
    }
}

/// A line break, and then a text that cannot start a line of its own.
fn one_line(text: &str) -> String {
    let text = printable(text);
    format!("\n{}", &text[..text.floor_char_boundary(LONGEST_LINE)])
}
