//! The tasks that a manifest or a Makefile defines.

use aeromd_parse::data::Format;

use super::convention::{Lookup, Place};
use super::table::CONVENTIONS;

/// Whether a file of this name and text has a task.
pub(crate) fn defines_task(file_name: &str, text: &str, task: &str) -> bool {
    if let Some(format) = Format::of(file_name) {
        return format.read(text).value.field("scripts").field(task).is_present();
    }
    let rules = text.lines().filter(|line| !line.starts_with([' ', '\t', '#']));
    let mut heads = rules.filter_map(|it| it.split_once(':')).filter(|it| !it.1.starts_with('='));
    // A rule for `%`, or for a variable, can be that of any task.
    let fits = |name: &str| name == task || name == "%" || name.starts_with("$(");
    heads.any(|(names, _)| names.split([' ', '@']).any(fits))
}

fn lookups() -> impl Iterator<Item = &'static Lookup> {
    CONVENTIONS.iter().flat_map(|it| it.lookups).filter(|it| it.names_a_task())
}

/// The names of the files that define tasks.
pub(crate) fn task_files() -> impl Iterator<Item = &'static str> {
    let places = lookups().flat_map(|it| it.places);
    places.filter_map(|it| if let Place::Task(name) = it { Some(*name) } else { None })
}

/// A quick test of whether a word after this text could be the name of a task.
pub(crate) fn could_run_a_task(before: &str) -> bool {
    ["run ", "run-script ", "make ", "just "].iter().any(|it| before.ends_with(it))
}
