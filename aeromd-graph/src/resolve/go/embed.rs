//! The files that a `//go:embed` pattern takes in.

use aeromd_core::WorkspacePath;
use globset::Glob;

use crate::index::Question;
use crate::resolve::{Outcome, Probe, Rule};

const WILD: [char; 3] = ['*', '?', '['];

pub(super) fn files(probe: &mut Probe<'_>, folder: &WorkspacePath, written: &str) -> Vec<Outcome> {
    let pattern = written.strip_prefix("all:").unwrap_or(written);
    let (mut reached, mut found) = (vec![folder.clone()], Vec::new());
    for segment in pattern.split('/') {
        reached = reached.iter().flat_map(|it| matching(probe, it, segment)).collect();
    }
    reached.sort_unstable();
    for path in &reached {
        let rule = if pattern.contains(WILD) { Rule::Pattern } else { Rule::Relative };
        match probe.find(path) {
            Some((_, record)) if record.is_folder() => {
                let is_hidden = |it: &str| it.split('/').any(|name| name.starts_with(['.', '_']));
                let takes = |file: &WorkspacePath| {
                    pattern != written || !file.below(path).is_some_and(is_hidden)
                };
                let below = probe.files_below(path).into_iter().filter(|(_, it)| takes(it.path()));
                found.extend(below.map(|(id, _)| Outcome::resolved(id, Rule::Pattern)));
            }
            Some(record) => found.push(Outcome::at(record, rule)),
            None => found.extend(probe.left_out(path).map(|_| Outcome::Excluded)),
        }
    }
    if !found.is_empty() {
        return found;
    }
    let Some(sample) = folder.join(&pattern.replace(WILD, "a")) else {
        return vec![Outcome::Outside];
    };
    let inside = sample.join("a").unwrap_or_else(|| sample.clone());
    vec![if pattern.contains(WILD) && probe.is_left_out(&sample) {
        Outcome::Excluded
    } else if probe.would_be_ignored(&sample) || probe.would_be_ignored(&inside) {
        Outcome::Unchecked
    } else {
        Outcome::Missing
    }]
}

fn matching(probe: &mut Probe<'_>, folder: &WorkspacePath, segment: &str) -> Vec<WorkspacePath> {
    if !segment.contains(WILD) {
        return Vec::from_iter(folder.join(segment));
    }
    // Go's patterns take braces literally.
    let Ok(glob) = Glob::new(&segment.replace('{', "[{]").replace('}', "[}]")) else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let children = probe.under(Question::Children(folder.as_str())).map(|(_, it)| it.path());
    children.filter(|it| glob.is_match(it.name())).cloned().collect()
}
