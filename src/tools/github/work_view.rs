//! What is read from a work document.

use serde::Serialize;

use super::detached::Detached;
use super::provenance::Provenance;
use crate::github::work::{Card, Context, Parts, ReviewTarget, Schedule};
use crate::{ContentVersion, WorkspacePath};

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct InspectedWork {
    pub(super) path: WorkspacePath,
    /// What a change must name.
    pub(super) version: ContentVersion,
    pub(super) document: Parts,
    pub(super) snapshots: Vec<Provenance>,
    /// The estimates and links whose items no snapshot holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    #[serde(flatten)]
    pub(super) view: WorkView,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum WorkView {
    #[serde(rename_all = "camelCase")]
    Cards {
        /// In the `cards` view.
        cards: Vec<Detached<Card<'static>>>,
        total_cards: usize,
        /// Whether `cards` was cut.
        truncated: bool,
    },
    Table {
        /// In the `table` view, as Markdown.
        table: String,
    },
    Schedule {
        /// In the `schedule` view.
        schedule: Schedule,
        /// The schedule as a Gantt chart.
        mermaid: String,
    },
    Gantt {
        /// In the `gantt` view: the schedule as a picture, with arrows.
        svg: String,
    },
    Item {
        /// With an `item`, in place of any view.
        context: Detached<Context<'static>>,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ExportedWork {
    pub(super) path: WorkspacePath,
    pub(super) version: ContentVersion,
    pub(super) target: Detached<ReviewTarget<'static>>,
    /// The capture that it comes from.
    pub(super) snapshot: Option<Provenance>,
    /// Why it cannot be reviewed as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) warning: Option<&'static str>,
}
