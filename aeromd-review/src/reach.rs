//! What the graph knows about a change.

use std::collections::BTreeSet;

use aeromd_core::Task;
use aeromd_graph::{Change, CheckOptions, Error, Severity, Snapshot, Traversal};
use serde::{Deserialize, Serialize};

use crate::{FrozenFile, Omission, OmissionReason};

const LISTED: usize = 50;

/// What depends on the changed files. Each list holds the first 50, nearest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reach {
    /// Code that is no test.
    pub dependents: Vec<String>,
    /// Tests.
    pub tests: Vec<String>,
    /// Markdown.
    pub documents: Vec<String>,
    /// References that held at the base and no longer do.
    pub broken: Vec<Broken>,
    /// Whether a list was cut, or something that could belong in one went unseen.
    pub partial: bool,
}

/// A reference that a change breaks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Broken {
    /// Its file.
    pub path: String,
    /// Its line, counted from one.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

impl Reach {
    pub(crate) fn of(
        head: &Snapshot,
        files: &[FrozenFile],
        omissions: &[Omission],
        task: &Task,
    ) -> Result<Self, Error> {
        let gone = omissions.iter().filter(|it| {
            matches!(it.reason, OmissionReason::Deleted | OmissionReason::RenamedFrom)
        });
        let gone: Vec<_> =
            gone.filter_map(|it| head.path(&it.path).ok()).filter(|it| !head.exists(it)).collect();
        let undone = files.iter().flat_map(|file| {
            let old = file
                .base_text
                .as_deref()
                .map(|text| Change::write(file.previous_path.as_ref().unwrap_or(&file.path), text));
            std::iter::once(Change::delete(&file.path)).chain(old)
        });
        let base =
            head.with_changes(gone.iter().map(|it| Change::write(it, "")).chain(undone), task)?;

        let known = base.check(&CheckOptions::default()).problems.iter().collect();
        let new = head.check(&CheckOptions::default().baseline(known)).problems;
        let new = new.into_iter().filter(|it| it.severity == Severity::Error);
        let mut broken: Vec<_> = new
            .map(|it| Broken {
                path: it.path.to_string(),
                line: it.range.start.line + 1,
                message: it.message,
            })
            .collect();
        // An import of a module that has gone is no problem to the graph: it looks like a package.
        for link in gone.iter().filter_map(|path| base.backlinks(path).ok()).flat_map(|it| it.items)
        {
            let now = head.references(&link.source).into_iter().flat_map(|it| it.items);
            let lost = now.filter(|it| it.text == link.text && it.resolution.target().is_none());
            let message = format!("`{}` led to a file that the change removes", link.text);
            broken.extend(lost.map(|it| Broken {
                path: it.source.to_string(),
                line: it.range.start.line + 1,
                message: message.clone(),
            }));
        }
        broken.sort();
        broken.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));

        // An omitted file has dependents too, but without its old text what it breaks is unknown.
        let omitted = omissions.iter().filter_map(|it| head.path(&it.path).ok());
        let omitted: Vec<_> = omitted.filter(|it| head.exists(it)).collect();
        let reviewed = files.iter().filter_map(|it| head.path(&it.path).ok());
        let changed: Vec<_> = reviewed.chain(omitted.iter().cloned()).collect();
        let impacts = [
            head.impact(&changed, Traversal::default())?,
            base.impact(&gone, Traversal::default())?,
        ];
        let mut partial = broken.len() > LISTED
            || omitted.iter().any(|it| head.facts(it).is_ok())
            || impacts.iter().any(|it| !it.coverage.is_complete());
        let mut list = |pick: fn(&aeromd_graph::Impact) -> &[aeromd_graph::Reached]| {
            let mut all: Vec<_> =
                impacts.iter().flat_map(pick).filter(|it| !changed.contains(&it.id)).collect();
            all.sort_by_key(|it| (it.distance, &it.id));
            let mut seen = BTreeSet::new();
            all.retain(|it| seen.insert(&it.id));
            partial |= all.len() > LISTED;
            all.iter().take(LISTED).map(|it| it.id.to_string()).collect()
        };
        let (dependents, tests, documents) =
            (list(|it| &it.code), list(|it| &it.tests), list(|it| &it.documents));
        broken.truncate(LISTED);
        Ok(Self { dependents, tests, documents, broken, partial })
    }
}
