use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finish_review::FinishReview;
use crate::github::{ItemId, PublishError};
use crate::review::{Attempt, Draft, Edit, FILE_ENDING, Finding, Payload, Report};
use crate::tools::{Area, Context, Effect, Tool, ToolError};
use crate::{SavedError, SavedFile};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Save,
    Show,
    Edit,
    Revalidate,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReviewDraft {
    /// `revalidate` holds the draft to its commit and to GitHub's diff.
    action: Action,
    /// A file whose name ends in `.aeroreview.json`.
    path: String,
    /// To save: as `aeromd_finish_review` returned it.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    report: Option<Report>,
    /// To save, in place of `report`: the input of `aeromd_finish_review`.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    review: Option<FinishReview>,
    /// To save: such as `owner/name#12`.
    #[schemars(with = "Option<String>")]
    pull_request: Option<ItemId>,
    /// Any of: event (COMMENT, APPROVE or `REQUEST_CHANGES`), summary, messages {finding number:
    /// text}, remove [finding numbers], counted from zero.
    #[serde(default)]
    #[schemars(schema_with = "crate::tools::schema::object")]
    edit: Option<Edit>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct DraftState {
    path: String,
    /// After saving a `review`, only the payload has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
    payload: Payload,
    /// Whether the user has approved this very payload.
    approved: bool,
    /// Null until it is submitted.
    attempt: Option<Attempt>,
}

impl Tool for ReviewDraft {
    const NAME: &str = "aeromd_review_draft";
    const TITLE: &str = "Review draft";
    const AREA: Area = Area::Review;
    const EFFECT: Effect = Effect::WritesAndFetches;
    const DESCRIPTION: &str = "\
        Saves, shows, edits or revalidates the draft of a pull request review. Only the user can \
        approve it, in the host, and any edit voids that.";
    type Output = DraftState;

    fn run(self, context: &Context) -> Result<DraftState, ToolError> {
        let writer = context.writer()?;
        let mut file = SavedFile::open_within(
            &*writer,
            &context.path(&self.path)?,
            FILE_ENDING,
            context.task(),
        )?;
        let needed = |field| ToolError::invalid(field, "this action needs it");
        let has_them = self.review.is_some();
        let mut draft = match (self.action, file.text()) {
            (Action::Save, old) => {
                let target = self.pull_request.ok_or_else(|| needed("pullRequest"))?.to_string();
                let report = match (self.report, self.review) {
                    (Some(report), None) => report,
                    (None, Some(review)) => review.report(context)?,
                    _ => return Err(ToolError::invalid("report", "give either it, or `review`")),
                };
                let new = Draft::new(report, &target)?;
                match old {
                    Err(SavedError::Missing(_)) => new,
                    old => new.replacing(&Draft::parse(old?)?)?,
                }
            }
            (_, text) => Draft::parse(text?)?,
        };
        match (self.action, self.edit) {
            (Action::Save | Action::Edit, Some(edit)) => draft.edit(edit)?,
            (Action::Edit, None) => return Err(needed("edit")),
            (_, Some(_)) => {
                return Err(ToolError::invalid("edit", "only `save` and `edit` take it"));
            }
            (Action::Revalidate, None) => {
                let payload = draft.payload();
                let target = payload.target.parse().map_err(PublishError::from)?;
                let hunks = context.github()?.hunks(&target, &payload.commit, context.task())?;
                // The commit need not be checked out.
                let at_commit = |git| context.at(git, &payload.commit, context.task()).ok();
                let sources = context.services.git.as_deref().and_then(at_commit);
                draft.revalidate(sources.as_ref().unwrap_or(context.snapshot()), |path| {
                    hunks.get(path).cloned().unwrap_or_default()
                })?;
            }
            (Action::Save | Action::Show, None) => {}
        }
        if self.action != Action::Show {
            file.write(&draft.to_text())?;
        }
        let approved =
            context.services.review_approvals.as_deref().is_some_and(|it| draft.is_approved(it));
        Ok(DraftState {
            path: self.path,
            findings: (!has_them).then(|| draft.findings().into()),
            payload: draft.payload(),
            approved,
            attempt: draft.attempt().cloned(),
        })
    }
}
