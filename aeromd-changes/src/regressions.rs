//! References that led somewhere before a change, and that a plain check now lets pass.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{CheckOptions, Evidence, Problem, ProblemCode, Resolution, Severity, Snapshot};

use crate::Changes;

impl Changes {
    pub(crate) fn regressions(&self) -> Vec<Problem> {
        let mut problems = self.orphaned_imports();
        let mut earlier = BTreeMap::new();
        for Problem { path, range, target, .. } in tolerated(self.head()) {
            let targets =
                earlier.entry(path.clone()).or_insert_with(|| self.earlier_targets(&path));
            if let Some((text, old)) = target.and_then(|it| targets.get_key_value(&it)) {
                let message = format!("`{text}` led to `{old}`, and no longer does; mend it");
                problems.push(Problem::at(
                    &path,
                    range,
                    ProblemCode::Missing,
                    message,
                    text.clone(),
                ));
            }
        }
        problems
    }

    /// Where each reference of a file led at the base, if it was known to hold.
    fn earlier_targets(&self, file: &WorkspacePath) -> BTreeMap<String, WorkspacePath> {
        let old_path = self.revised(file).and_then(|it| it.change.previous_path.as_ref());
        let links =
            self.base().references(old_path.unwrap_or(file)).into_iter().flat_map(|it| it.items);
        let has_its_anchor = |link: &Evidence| link.anchor.is_some() || !link.text.contains('#');
        let held = links.filter(has_its_anchor);
        held.filter_map(|it| Some((it.text, it.resolution.target()?.clone()))).collect()
    }

    /// To the file graph, an import of a module that has gone can look like one of a library.
    fn orphaned_imports(&self) -> Vec<Problem> {
        let mut lost = BTreeMap::<_, BTreeMap<_, _>>::new();
        for gone in self.departed() {
            for link in self.base().backlinks(gone).into_iter().flat_map(|it| it.items) {
                lost.entry(self.followed(&link.source).clone())
                    .or_default()
                    .insert(link.text, gone);
            }
        }
        let declared = if lost.is_empty() { BTreeSet::new() } else { self.new_dependencies() };
        let is_orphaned = |link: &Evidence| {
            let library = link.text.split(['.', '/', ':']).find(|it| !it.starts_with('@'));
            link.resolution == Resolution::External
                && library.is_none_or(|it| !declared.contains(it))
        };
        let mut problems = Vec::new();
        for (source, targets) in &lost {
            let now = self.head().references(source).into_iter().flat_map(|it| it.items);
            for Evidence { text, range, .. } in now.filter(is_orphaned) {
                let Some(gone) = targets.get(&text) else { continue };
                let message = format!(
                    "`{text}` led to `{gone}`, which is gone; change this import, or declare a library that supplies it"
                );
                problems.push(Problem::at(source, range, ProblemCode::RemovedName, message, text));
            }
        }
        problems
    }

    /// The words that the change adds to manifests and lists of requirements.
    fn new_dependencies(&self) -> BTreeSet<&str> {
        let is_manifest = |name: &str| {
            let mut languages = Language::ALL.iter().map(|it| it.info());
            name.starts_with("requirements") || languages.any(|it| it.manifests.contains(&name))
        };
        let manifests = self.revised.iter().filter(|it| is_manifest(it.change.path.name()));
        let words =
            |(_, line)| str::split(line, |c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let mut added = BTreeSet::new();
        for manifest in manifests {
            let known: BTreeSet<_> = manifest.lost_lines().flat_map(words).collect();
            added.extend(manifest.new_lines().flat_map(words).filter(|it| !known.contains(it)));
        }
        added
    }
}

/// The references that are not known to hold and are no error, whatever the configuration reports.
fn tolerated(snapshot: &Snapshot) -> Vec<Problem> {
    let graded = |options: CheckOptions, &code| {
        let is_wanted =
            matches!(code, ProblemCode::Outside | ProblemCode::Unchecked | ProblemCode::OwnAddress);
        options.severity(code, if is_wanted { Severity::Note } else { Severity::Off })
    };
    snapshot
        .check(&ProblemCode::ALL.iter().fold(CheckOptions::default().fixtures(true), graded))
        .problems
}
