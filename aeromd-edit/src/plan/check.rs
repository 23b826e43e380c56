//! Holds a plan against the workspace, and works out each step, before anything is written.

use std::collections::BTreeSet;

use aeromd_core::{ContentVersion, LineIndex, ReadError, Scope, SourceText, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};

use super::step::Step;
use super::{EditPlan, FORMAT_VERSION, FileEdit, PlanError};
use crate::EditError;

/// The most bytes that common file systems allow in one name.
const LONGEST_NAME: usize = 255;

pub(super) fn steps(
    plan: &EditPlan,
    snapshot: &Snapshot,
    task: &Task,
) -> Result<Vec<Step>, EditError> {
    if plan.version != FORMAT_VERSION || plan.fingerprint != plan.expected_fingerprint() {
        return Err(PlanError::Damaged("it does not fit its fingerprint".into()).into());
    }
    let mut steps = Vec::new();
    for file in &plan.edits {
        let (path, old) = current(snapshot, &file.path, file.version)?;
        let new = decoded(&old.encode(&edited(&path, &old, file)?))?;
        steps.push(Step::Replace { path, old, new });
    }
    for moved in &plan.moves {
        let from = snapshot.path(&moved.from)?;
        match moved_version(snapshot, &from, task) {
            Ok(version) if version == moved.version => {
                steps.push(Step::Move { from, to: snapshot.path(&moved.to)? })
            }
            Ok(_) | Err(Error::NotFound(_)) => {
                return Err(PlanError::Stale(moved.from.clone()).into());
            }
            Err(error) => return Err(error.into()),
        }
    }
    for created in &plan.creations {
        steps.push(Step::Create {
            path: snapshot.path(&created.path)?,
            text: decoded(created.text.as_bytes())?,
        });
    }
    for deleted in &plan.deletions {
        let (path, old) = current(snapshot, &deleted.path, deleted.version)?;
        steps.push(Step::Delete { path, old });
    }
    if let Some(scope) = &plan.scope
        && scope.current_version(snapshot, task)? != scope.version
    {
        return Err(PlanError::StaleScope.into());
    }
    check_apart(&steps)?;
    check_destinations(&steps, snapshot, task)?;
    Ok(steps)
}

fn current(
    snapshot: &Snapshot,
    id: &str,
    version: ContentVersion,
) -> Result<(WorkspacePath, SourceText), EditError> {
    match snapshot.read(id) {
        Ok(text) if text.version() == version => match snapshot.path(id)? {
            path if text.encoding_gap(&path).is_some() => Err(PlanError::Encoding(path).into()),
            path => Ok((path, text)),
        },
        Ok(_) | Err(Error::NotFound(_) | Error::Read { source: ReadError::Stale, .. }) => {
            Err(PlanError::Stale(id.into()).into())
        }
        Err(error) => Err(error.into()),
    }
}

pub(super) fn decoded(bytes: &[u8]) -> Result<SourceText, PlanError> {
    SourceText::decode(bytes).map_err(|_| PlanError::Damaged("a new text holds NUL".into()))
}

fn edited(path: &WorkspacePath, old: &SourceText, file: &FileEdit) -> Result<String, PlanError> {
    let (text, lines) = (old.as_str(), LineIndex::new(old.as_str()));
    let (mut new, mut done) = (String::with_capacity(text.len()), 0);
    for edit in &file.edits {
        let bytes = lines
            .span(edit.range)
            .map(|span| span.bytes())
            .filter(|it| text[it.clone()] == edit.old_text);
        let bytes =
            bytes.ok_or_else(|| PlanError::Damaged(format!("an old text is not in `{path}`")))?;
        new.push_str(text.get(done..bytes.start).ok_or_else(|| PlanError::Overlap(path.clone()))?);
        new.push_str(&edit.new_text);
        done = bytes.end;
    }
    Ok(new + &text[done..])
}

/// A file may be edited and then moved. Otherwise no path is at or below another.
fn check_apart(steps: &[Step]) -> Result<(), PlanError> {
    let (edits, rest): (Vec<_>, Vec<_>) =
        steps.iter().partition(|step| matches!(step, Step::Replace { .. }));
    let moved_to = rest
        .iter()
        .filter(|step| matches!(step, Step::Move { .. }))
        .filter_map(|step| step.destination());
    let reshaped: Vec<_> = rest.iter().map(|step| step.path()).chain(moved_to).collect();
    for paths in [edits.iter().map(|step| step.path()).collect(), reshaped] {
        let mut seen = BTreeSet::new();
        let repeated = paths.iter().find(|&&path| !seen.insert(path));
        let nested = || {
            paths.iter().find(|path| path.ancestors().skip(1).any(|above| seen.contains(&above)))
        };
        if let Some(&path) = repeated.or_else(nested) {
            return Err(PlanError::Overlap(path.clone()));
        }
    }
    if steps.is_empty() { Err(PlanError::Empty) } else { Ok(()) }
}

/// Each new name must be free, and one that discovery would find.
fn check_destinations(steps: &[Step], snapshot: &Snapshot, task: &Task) -> Result<(), EditError> {
    let destinations: Vec<_> = steps.iter().filter_map(Step::destination).collect();
    let is_too_long =
        |path: &WorkspacePath| path.relative().split('/').any(|it| it.len() > LONGEST_NAME);
    if let Some(&long) = destinations.iter().find(|path| is_too_long(path)) {
        return Err(PlanError::TooLong(long.clone()).into());
    }
    if let Some(&taken) = destinations.iter().find(|path| snapshot.exists(path)) {
        return Err(PlanError::Exists(taken.clone()).into());
    }
    if let Some(twin) = steps.iter().find_map(|step| twin_in_the_way(step, snapshot)) {
        return Err(PlanError::Exists(twin).into());
    }
    if destinations.is_empty() {
        return Ok(());
    }
    // The plan's own edits to an ignore file must not let it in.
    let after = snapshot.with_changes(
        steps.iter().filter(|it| it.destination().is_some()).map(Step::change),
        task,
    )?;
    let found: BTreeSet<_> = after.files().into_iter().chain(after.folders()).collect();
    match destinations.into_iter().find(|path| !found.contains(*path) || path.is_in_git()) {
        Some(excluded) => Err(Error::Excluded(excluded.clone()).into()),
        None => Ok(()),
    }
}

/// Where letter case is ignored, a name is also taken by its other spellings, unless it is the
/// very thing that moves which has one.
fn twin_in_the_way(step: &Step, snapshot: &Snapshot) -> Option<WorkspacePath> {
    let destination = step.destination()?;
    let twins = destination.ancestors().filter_map(|name| {
        snapshot.sources().twin(&name).filter(|twin| name != *destination || twin != step.path())
    });
    twins.last()
}

/// The names of the files at and below `from`, with the texts of those that are nodes.
pub(super) fn moved_version(
    snapshot: &Snapshot,
    from: &WorkspacePath,
    task: &Task,
) -> Result<ContentVersion, Error> {
    if snapshot.folders().binary_search(from).is_err() {
        // Any failure but these says that it is no discovered file.
        match snapshot.facts(from) {
            Ok(_) | Err(Error::NotANode(_)) => {}
            Err(error) => return Err(error),
        }
    }
    version_of(snapshot, |path| path.below(from).is_some(), task)
}

/// The texts are read again, so that a change that the snapshot has not seen yet shows too.
pub(super) fn version_of(
    snapshot: &Snapshot,
    wanted: impl FnMut(&WorkspacePath) -> bool,
    task: &Task,
) -> Result<ContentVersion, Error> {
    let selection = snapshot.select(&Scope::default(), task)?.retain(wanted);
    let versions = selection.scan(task, |_, text| Ok([text.version().to_string()]))?.items;
    let names = selection.files().iter().map(|path| path.to_string());
    Ok(ContentVersion::of(&names.chain(versions).collect::<Vec<_>>().join("\0")))
}
