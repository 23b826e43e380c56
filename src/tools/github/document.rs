//! The two places where a work document can be: a saved file, or a host's buffer.

use serde::Serialize;

use crate::github::work::{Document, FILE_ENDING};
use crate::ide::{Draft, EditPlan};
use crate::tools::{Area, Context, Data, Effect, ToolError};
use crate::{ContentVersion, LineIndex, SavedError, SavedFile, WorkspacePath};

pub(super) trait Home: 'static {
    /// The names of the tools that create, inspect, update, refresh, import and export.
    const NAMES: [&str; 6];
    const DESCRIPTIONS: [&str; 6];
    const AREA: Area;
    const CHANGING: Effect;
    const REFRESHING: Effect;
    /// What a change returns.
    type Stored: Data;

    fn read(context: &Context, path: &WorkspacePath) -> Result<String, ToolError>;

    /// Stores `text` if the document has `version`, or for `None` does not exist.
    fn write(
        context: &Context,
        path: &WorkspacePath,
        version: Option<ContentVersion>,
        text: &str,
    ) -> Result<Self::Stored, ToolError>;

    fn open(
        context: &Context,
        path: &str,
    ) -> Result<(WorkspacePath, Document, ContentVersion), ToolError> {
        let path = context.path(path)?;
        let text = Self::read(context, &path)?;
        Ok((path, Document::parse(&text)?, ContentVersion::of(&text)))
    }

    /// The version is looked at before `change`, which may be slow, and again when writing.
    fn change(
        context: &Context,
        path: &str,
        expected: ContentVersion,
        change: impl FnOnce(&mut Document) -> Result<(), ToolError>,
    ) -> Result<Self::Stored, ToolError> {
        let (path, mut document, version) = Self::open(context, path)?;
        if version != expected {
            return Err(SavedError::Changed(path).into());
        }
        change(&mut document)?;
        Self::write(context, &path, Some(version), &document.to_text())
    }
}

pub(super) struct Saved;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct SavedWork {
    path: WorkspacePath,
    /// The document's new version.
    version: ContentVersion,
}

impl Home for Saved {
    const NAMES: [&str; 6] = [
        "aeromd_saved_work_create",
        "aeromd_saved_work_inspect",
        "aeromd_saved_work_update",
        "aeromd_saved_work_refresh",
        "aeromd_saved_work_import",
        "aeromd_saved_work_export",
    ];
    const DESCRIPTIONS: [&str; 6] = [
        "Creates a work document: a file that tracks and plans the issues and pull requests of some repositories.",
        "Reads a work document as cards, a table, a schedule or one item's context, with the `version` that changes need.",
        "Changes a work document's repositories, groups, links, estimates or schedule.",
        "Fetches issues and pull requests from GitHub into a work document. Nothing else does.",
        "Stores issues and pull requests that you fetched yourself in a work document.",
        "Returns a pull request of a work document with its commits and files, to start a review from.",
    ];
    const AREA: Area = Area::GitHub;
    const CHANGING: Effect = Effect::Writes;
    const REFRESHING: Effect = Effect::WritesAndFetches;
    type Stored = SavedWork;

    fn read(context: &Context, path: &WorkspacePath) -> Result<String, ToolError> {
        Ok(SavedFile::open_within(&*context.writer()?, path, FILE_ENDING, context.task())?
            .text()?
            .into())
    }

    fn write(
        context: &Context,
        path: &WorkspacePath,
        version: Option<ContentVersion>,
        text: &str,
    ) -> Result<SavedWork, ToolError> {
        if context.is_unsaved(path) {
            return Err(crate::ide::PlanError::Unsaved(path.clone()).into());
        }
        let writer = context.writer()?;
        let mut file = SavedFile::open_within(&*writer, path, FILE_ENDING, context.task())?;
        file.expect(version)?;
        Ok(SavedWork { path: path.clone(), version: file.write(text)? })
    }
}

pub(super) struct Live;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct PlannedWork {
    path: WorkspacePath,
    /// The edit for the editor to apply, or null if nothing changes.
    plan: Option<EditPlan>,
    /// The document's version, only if nothing changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<ContentVersion>,
}

impl Home for Live {
    const NAMES: [&str; 6] = [
        "aeromd_work_create",
        "aeromd_work_inspect",
        "aeromd_work_update",
        "aeromd_work_refresh",
        "aeromd_work_import",
        "aeromd_work_export",
    ];
    const DESCRIPTIONS: [&str; 6] = [
        "As aeromd_saved_work_create, but returns a plan for an editor to apply.",
        "As aeromd_saved_work_inspect, on an editor's buffer.",
        "As aeromd_saved_work_update, but returns a plan for an editor's buffer.",
        "As aeromd_saved_work_refresh, but returns a plan for an editor's buffer.",
        "As aeromd_saved_work_import, but returns a plan for an editor's buffer.",
        "As aeromd_saved_work_export, on an editor's buffer.",
    ];
    const AREA: Area = Area::Editor;
    const CHANGING: Effect = Effect::Reads;
    const REFRESHING: Effect = Effect::Fetches;
    type Stored = PlannedWork;

    fn read(context: &Context, path: &WorkspacePath) -> Result<String, ToolError> {
        Ok(context.read(path)?.into_string())
    }

    fn write(
        context: &Context,
        path: &WorkspacePath,
        version: Option<ContentVersion>,
        text: &str,
    ) -> Result<PlannedWork, ToolError> {
        let mut draft = Draft::default();
        match version {
            None if !path.name().ends_with(FILE_ENDING) => {
                return Err(SavedError::Name { path: path.clone(), ending: FILE_ENDING }.into());
            }
            None => draft.create(path.clone(), text),
            Some(_) => {
                let old = Self::read(context, path)?;
                if old.lines().eq(text.lines()) {
                    return Ok(PlannedWork { path: path.clone(), plan: None, version });
                }
                // Only the lines that differ are replaced, so that cursors elsewhere stay.
                let [old_lines, new_lines] =
                    [&*old, text].map(|it| it.split_inclusive('\n').collect::<Vec<_>>());
                let is_same = |(a, b): &(&&str, &&str)| {
                    a.trim_end_matches(['\r', '\n']) == b.trim_end_matches('\n')
                };
                let head = old_lines.iter().zip(&new_lines).take_while(is_same).count();
                let tail = old_lines[head..]
                    .iter()
                    .rev()
                    .zip(new_lines[head..].iter().rev())
                    .take_while(is_same)
                    .count();
                let [start, end] = [head, old_lines.len() - tail]
                    .map(|lines| old_lines[..lines].iter().map(|it| it.len()).sum::<usize>());
                draft.edit(
                    path,
                    LineIndex::new(&old).range((start..end).into()),
                    new_lines[head..new_lines.len() - tail].concat(),
                );
            }
        }
        let title = format!("Update `{path}`");
        let preview = draft.preview(context.snapshot(), &title, context.task())?;
        Ok(PlannedWork { path: path.clone(), plan: Some(preview.plan), version: None })
    }
}
