//! The six tools of a work document, for either of its homes.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::detached::Detached;
use super::document::Home;
use super::provenance::Provenance;
use super::work_view::{ExportedWork, InspectedWork, WorkView};
use crate::ContentVersion;
use crate::github::work::{Document, Parts, Removal};
use crate::github::{Capture, ItemFilter, ItemId, Repository, Timestamp};
use crate::tools::input::{Choice, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, Registry, Tool, ToolError};

pub(super) fn add_to<H: Home>(registry: &mut Registry) {
    registry.add_built_in::<In<H, Create>>();
    registry.add_built_in::<In<H, Inspect>>();
    registry.add_built_in::<In<H, Update>>();
    registry.add_built_in::<In<H, Refresh>>();
    registry.add_built_in::<In<H, Import>>();
    registry.add_built_in::<In<H, Export>>();
}

/// An operation's input, for a document in `H`.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent, bound = "I: serde::de::DeserializeOwned")]
#[schemars(bound = "I: JsonSchema")]
struct In<H, I>(I, #[serde(skip)] PhantomData<H>);

macro_rules! operation {
    ($input:ident, $place:literal, $title:literal, $effect:expr, $output:ty) => {
        impl<H: Home> Tool for In<H, $input> {
            const NAME: &str = H::NAMES[$place];
            const TITLE: &str = $title;
            const AREA: Area = H::AREA;
            const EFFECT: Effect = $effect;
            const USES_GRAPH: bool = false;
            const DESCRIPTION: &str = H::DESCRIPTIONS[$place];
            type Output = $output;

            fn run(self, context: &Context) -> Result<$output, ToolError> {
                self.0.run::<H>(context)
            }
        }
    };
}

operation!(Create, 0, "Create a work document", H::CHANGING, H::Stored);
operation!(Inspect, 1, "Read a work document", Effect::Reads, InspectedWork);
operation!(Update, 2, "Change a work document", H::CHANGING, Updated<H::Stored>);
operation!(Refresh, 3, "Refresh a work document", H::REFRESHING, Refreshed<H::Stored>);
operation!(Import, 4, "Import a snapshot", H::CHANGING, H::Stored);
operation!(Export, 5, "Export a review target", Effect::Reads, ExportedWork);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Create {
    /// A new file whose name ends in `.aerowork.json`.
    path: String,
    title: Option<String>,
    /// Each as `owner/name`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    repositories: Vec<Repository>,
}

impl Create {
    fn run<H: Home>(self, context: &Context) -> Result<H::Stored, ToolError> {
        let (mut document, mut parts) = (Document::default(), Parts::default());
        (parts.title, parts.repositories) = (self.title, self.repositories);
        document.update(parts, &Removal::default())?;
        H::write(context, &context.path(&self.path)?, None, &document.to_text())
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Shown {
    #[default]
    Cards,
    Table,
    Schedule,
    Gantt,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Inspect {
    path: String,
    #[serde(default)]
    view: Shown,
    /// Only this group's repositories.
    group: Option<String>,
    /// Add the context of this item, such as `owner/name#12`.
    #[schemars(with = "Option<String>")]
    item: Option<ItemId>,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

impl Inspect {
    fn run<H: Home>(self, context: &Context) -> Result<InspectedWork, ToolError> {
        let (path, document, version) = H::open(context, &self.path)?;
        let repositories = document.repositories_in(self.group.as_deref())?;
        let schedule = || {
            let whole = document.schedule(Timestamp::now(context.clock()?).date());
            Ok::<_, ToolError>(if self.group.is_some() {
                whole.within(repositories)
            } else {
                whole
            })
        };
        let view = match (self.item, self.view) {
            (Some(item), _) => WorkView::Item { context: Detached::new(document.context(&item)?) },
            (None, Shown::Table) => WorkView::Table { table: document.table(repositories) },
            (None, Shown::Schedule) => {
                let schedule = schedule()?;
                WorkView::Schedule { mermaid: schedule.to_mermaid(), schedule }
            }
            (None, Shown::Gantt) => WorkView::Gantt { svg: schedule()?.to_svg() },
            (None, Shown::Cards) => {
                let cards = document.cards(repositories).into_iter().map(Detached::new);
                let page = Page::at(self.offset, cards, context.list_cap(self.max_results.0));
                let truncated = page.is_truncated();
                WorkView::Cards { cards: page.items, total_cards: page.total, truncated }
            }
        };
        let snapshots = document.captures().map(Provenance::from).collect();
        let (warnings, document) = (document.warnings(), document.parts().clone());
        Ok(InspectedWork { path, version, document, snapshots, warnings, view })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Update {
    path: String,
    #[schemars(with = "String")]
    version: ContentVersion,
    /// Any of: title, repositories, groups [{name, repositories}], ticketPrefixes [{prefix, url}],
    /// links [{from, kind: blocks, relates, meeting or chat, to}], estimates [{item, days, start,
    /// sprint}], schedule {start, sprintDays}.
    #[serde(default)]
    #[schemars(with = "Option<Map<String, Value>>")]
    set: Parts,
    /// Lists of repositories, groups, ticketPrefixes and estimates by name, and of links.
    #[serde(default)]
    #[schemars(with = "Option<Map<String, Value>>")]
    remove: Removal,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Updated{T}"))]
struct Updated<T> {
    #[serde(flatten)]
    stored: T,
    /// The estimates and links whose items no snapshot holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Update {
    fn run<H: Home>(self, context: &Context) -> Result<Updated<H::Stored>, ToolError> {
        let mut warnings = Vec::new();
        let stored = H::change(context, &self.path, self.version, |document| {
            document.update(self.set, &self.remove)?;
            warnings = document.warnings();
            Ok(())
        })?;
        Ok(Updated { stored, warnings })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Refresh {
    path: String,
    #[schemars(with = "String")]
    version: ContentVersion,
    /// Only these. Without them or a group, all.
    #[schemars(with = "Option<Vec<String>>")]
    repositories: Option<Vec<Repository>>,
    group: Option<String>,
    #[serde(default)]
    state: Choice<ItemFilter>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Refreshed{T}"))]
struct Refreshed<T> {
    #[serde(flatten)]
    stored: T,
    /// Why a repository keeps its earlier snapshot.
    failures: Vec<ToolError>,
}

impl Refresh {
    fn run<H: Home>(self, context: &Context) -> Result<Refreshed<H::Stored>, ToolError> {
        let mut failed = Vec::new();
        let stored = H::change(context, &self.path, self.version, |document| {
            let chosen = self
                .repositories
                .unwrap_or(document.repositories_in(self.group.as_deref())?.into());
            let failures =
                document.refresh(context.github()?, &chosen, self.state.0, context.task())?;
            failed.extend(
                failures
                    .into_iter()
                    .map(|(it, error)| ToolError::from(error).with("repository", it.to_string())),
            );
            failed.first().filter(|_| failed.len() == chosen.len()).cloned().map_or(Ok(()), Err)
        })?;
        Ok(Refreshed { stored, failures: failed })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Import {
    path: String,
    #[schemars(with = "String")]
    version: ContentVersion,
    /// {repository, source, fetchedAt, complete, notes, items: [{number, kind: issue or
    /// pull-request, title, state, author, body, labels, links: [{item, relation}]}]}. A pull request
    /// also takes head and base (commit ids, which a review needs), draft, checks: success, failure or
    /// pending, review: approved, changes-requested or required, commits: [{id, summary}] and
    /// files: [{path, additions, deletions}].
    #[schemars(with = "Map<String, Value>")]
    snapshot: Value,
}

impl Import {
    fn run<H: Home>(self, context: &Context) -> Result<H::Stored, ToolError> {
        let snapshot = Capture::from_import(&self.snapshot)
            .map_err(|it| ToolError::invalid("snapshot", it))?;
        // It would shut out every real snapshot until then.
        if context
            .clock()
            .map(Timestamp::now)
            .is_ok_and(|now| snapshot.fetched_at.date() > now.date())
        {
            return Err(ToolError::invalid(
                "snapshot.fetchedAt",
                "it lies in the future; give the time of the fetch",
            ));
        }
        H::change(context, &self.path, self.version, |document| Ok(document.import(snapshot)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Export {
    path: String,
    /// Such as `owner/name#12`.
    #[schemars(with = "String")]
    pull_request: ItemId,
}

impl Export {
    fn run<H: Home>(self, context: &Context) -> Result<ExportedWork, ToolError> {
        let (path, document, version) = H::open(context, &self.path)?;
        let snapshot = document
            .captures()
            .find(|it| it.repository == self.pull_request.repository)
            .map(Provenance::from);
        let target = document.review_target(&self.pull_request)?;
        let warning = target.range.is_none().then_some(
            "the snapshot lacks its `head` or its `base`, so there is no range to review; import it with both, or refresh",
        );
        Ok(ExportedWork { path, version, target: Detached::new(target), snapshot, warning })
    }
}
