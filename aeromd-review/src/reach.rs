//! What the graph knows about a change.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_changes::{Changes, ImpactOptions};
use aeromd_core::{Git, Task};
use aeromd_graph::{Change, ProblemCode, Severity, Snapshot};
use serde::{Deserialize, Serialize};

use crate::{FrozenFile, Omission, OmissionReason, ReviewError};

/// What depends on the changed files. Each list holds the first 50, or by hunks the first 10.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reach {
    /// Code that is no test, nearest first.
    pub dependents: Vec<String>,
    /// Tests, likeliest first.
    pub tests: Vec<String>,
    /// Pages, nearest first.
    pub documents: Vec<String>,
    /// References, uses and calls that held at the base and no longer do.
    pub broken: Vec<Broken>,
    /// Whether a list was cut, or something that could belong in one went unseen.
    pub partial: bool,
    /// How long each list would be, if one was cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub totals: Option<Totals>,
}

/// The whole lengths of the lists of a [`Reach`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReachTotals"))]
#[non_exhaustive]
pub struct Totals {
    /// Of the code.
    pub dependents: usize,
    /// Of the tests.
    pub tests: usize,
    /// Of the pages.
    pub documents: usize,
    /// Of what is broken.
    pub broken: usize,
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
        changes: &Changes,
        git: Option<&dyn Git>,
        listed: usize,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        let impact = changes.impact(
            &git.into_iter().fold(ImpactOptions::default(), ImpactOptions::history),
            task,
        )?;
        let grave = impact
            .broken
            .into_iter()
            .filter(|it| it.severity == Severity::Error || it.code == ProblemCode::RemovedName);
        let mut broken: Vec<_> = grave
            .map(|problem| Broken {
                path: problem.path.to_string(),
                line: problem.range.start.line + 1,
                message: problem.message,
            })
            .collect();
        broken.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));

        let changed: BTreeSet<_> = changes.files().map(|it| &it.path).collect();
        let mut lists: [Vec<_>; 3] = [impact.code, impact.tests, impact.documents].map(|all| {
            let others = all.into_iter().filter(|it| !changed.contains(&it.path));
            others.map(|it| it.path.to_string()).collect()
        });
        let [dependents, tests, documents] = lists.each_ref().map(Vec::len);
        let is_cut = [dependents, tests, documents, broken.len()].iter().any(|&it| it > listed);
        let totals =
            is_cut.then_some(Totals { dependents, tests, documents, broken: broken.len() });

        lists.iter_mut().for_each(|list| list.truncate(listed));
        broken.truncate(listed);
        let [dependents, tests, documents] = lists;
        let partial = is_cut || !impact.coverage.is_complete();
        Ok(Self { dependents, tests, documents, broken, partial, totals })
    }
}

/// The change that the caller attests, and whether it omits a file whose old text could matter.
pub(crate) fn changes(
    head: &Snapshot,
    files: &[FrozenFile],
    omissions: &[Omission],
    task: &Task,
) -> Result<(Changes, bool), ReviewError> {
    let (mut paths, mut renamed, mut undone) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
    let mut is_partial = false;
    for Omission { path, reason } in omissions {
        let Ok(path) = head.path(path) else { continue };
        let is_gone = matches!(reason, OmissionReason::Deleted | OmissionReason::RenamedFrom);
        undone.extend((is_gone && !head.exists(&path)).then(|| Change::write(&path, "")));
        is_partial |= head.facts(&path).is_ok();
        paths.insert(path);
    }
    for file in files {
        let path = head.path(&file.path)?;
        let previous = file.previous_path.as_ref().map(|it| head.path(it)).transpose()?;
        undone.push(Change::delete(&path));
        undone.extend(
            file.base_text
                .as_deref()
                .map(|text| Change::write(previous.as_ref().unwrap_or(&path), text)),
        );
        renamed.extend(previous.map(|previous| (previous, path.clone())));
        paths.insert(path);
    }
    let base = head.with_changes(undone, task)?;
    Ok((Changes::among(&base, &paths, &renamed, head.into(), task)?, is_partial))
}
