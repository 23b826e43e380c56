use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Planned;
use crate::Edit;
use crate::ide::{Place, Refactor};
use crate::tools::input::{At, TimeoutMs};
use crate::tools::navigation::Yield;
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanRefactor {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    position: At,
    /// The end of a selection that starts at `position`.
    end: Option<At>,
    /// The `id` of a listed action, to plan it. `move:PATH` moves the declaration to any file.
    action: Option<String>,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

/// With an `action`, a plan. Without one, the actions on offer.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum Refactoring {
    Planned(Box<Planned>),
    Offered(OfferedRefactors),
}

/// What a provider offers at a position or selection.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct OfferedRefactors {
    provider: String,
    result: Yield,
    capability: Capability,
    actions: Vec<Refactor>,
    total_actions: usize,
    /// Whether a list was cut.
    truncated: bool,
}

/// Whether the provider is known to refactor at all.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "status", rename_all = "lowercase")]
enum Capability {
    Available,
    Unknown,
}

impl Tool for PlanRefactor {
    const NAME: &str = "aeromd_plan_refactor";
    const TITLE: &str = "List or plan refactors";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "Lists the refactors at a position or selection, or plans one: a move of a declaration to another file, or what a language server offers.";
    type Output = Refactoring;

    fn run(self, context: &Context) -> Result<Refactoring, ToolError> {
        let context = &context.within(self.timeout_ms.duration());
        let at = Place::new(context.snapshot(), &self.path, self.position.into())?;
        let end = self.end.unwrap_or(self.position).into();
        if let Some(id) = &self.action {
            let preview = context.plan(Edit::refactor(at, end, id))?;
            let planned = super::previewed(context, preview, Default::default())?;
            return Ok(Refactoring::Planned(Box::new(planned)));
        }
        let page = Page::of(context.refactors(&at, end)?, context.list_cap(100));
        Ok(Refactoring::Offered(OfferedRefactors {
            provider: context.provider(&at.path).map_or("aeromd", |it| it.name()).into(),
            result: Yield::of(page.total),
            capability: if page.total == 0 { Capability::Unknown } else { Capability::Available },
            total_actions: page.total,
            truncated: page.is_truncated(),
            actions: page.items,
        }))
    }
}
