use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::SavedFile;
use crate::github::PublishError;
use crate::review::{AttemptStatus, FILE_ENDING};
use crate::tools::{Area, Context, Effect, ErrorCode, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SubmitReview {
    /// The draft's file.
    path: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct PublishedReview {
    /// Always `published`. Any other outcome is an error, with its `details.status`.
    status: AttemptStatus,
    /// The review's page.
    url: String,
}

impl Tool for SubmitReview {
    const NAME: &str = "aeromd_submit_review";
    const TITLE: &str = "Publish a review";
    const AREA: Area = Area::Review;
    const EFFECT: Effect = Effect::WritesAndFetches;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "\
        Publishes a draft that the user has approved, as one GitHub review. It is safe to call \
        again: it then only finds out what became of the first attempt.";
    type Output = PublishedReview;

    fn run(self, context: &Context) -> Result<PublishedReview, ToolError> {
        let approvals =
            context.services.review_approvals.as_deref().ok_or(PublishError::NotApproved)?;
        let (github, writer) = (context.github()?, context.writer()?);
        let mut file = SavedFile::open_within(
            &*writer,
            &context.path(&self.path)?,
            FILE_ENDING,
            context.task(),
        )?;
        let attempt = github.publish(&mut file, approvals, context.task())?;
        match attempt.standing {
            AttemptStatus::Published => {
                Ok(PublishedReview { status: attempt.standing, url: attempt.detail })
            }
            AttemptStatus::Rejected => {
                Err(ToolError::new(ErrorCode::RemoteError, attempt.detail)
                    .with("status", "rejected"))
            }
            _ => {
                Err(ToolError::new(ErrorCode::Uncertain, attempt.detail)
                    .with("status", "uncertain"))
            }
        }
    }
}
