//! The three tools that take a position and return locations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ConcernSummary, Detail, Yield};
use crate::ide::{Located, Location, Place};
use crate::tools::input::{At, MaxResults, Offset, TimeoutMs};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Error, Snapshot};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Input {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    position: At,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
    #[serde(default)]
    timeout_ms: TimeoutMs,
    #[serde(default)]
    include_analysis_details: Detail,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Sites {
    provider: String,
    result: Yield,
    /// Whether there are none, which proves nothing.
    inconclusive: bool,
    /// The sites that are known to be this symbol.
    locations: Vec<Location>,
    total_locations: usize,
    /// Sites with the same name that could not be resolved.
    unconfirmed: Vec<Location>,
    total_unconfirmed: usize,
    /// Whether a list was cut.
    truncated: bool,
    analysis: ConcernSummary,
}

type Question = fn(&Snapshot, &Place) -> Result<Located, Error>;

impl Input {
    fn answer(self, context: &Context, question: Question) -> Result<Sites, ToolError> {
        let context = context.within(self.timeout_ms.duration());
        let (snapshot, path) = context.file(&self.path)?;
        let found = question(&snapshot, &Place::new(&snapshot, &path, self.position.into())?)?;
        let cap = context.list_cap(self.max_results.0);
        let (locations, unconfirmed) = (
            Page::at(self.offset, found.locations, cap),
            Page::at(self.offset, found.unconfirmed, cap),
        );
        let unread = snapshot.coverage().analysis.unread;
        Ok(Sites {
            provider: found.provider,
            result: Yield::of(locations.total),
            inconclusive: locations.total == 0,
            truncated: locations.is_truncated() || unconfirmed.is_truncated(),
            locations: locations.items,
            total_locations: locations.total,
            unconfirmed: unconfirmed.items,
            total_unconfirmed: unconfirmed.total,
            analysis: self.include_analysis_details.analysis(
                found.complete,
                &found.concerns,
                unread,
            ),
        })
    }
}

macro_rules! locating_tool {
    ($tool:ident, $question:expr, $name:literal, $title:literal, $description:literal) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub(super) struct $tool(Input);

        impl Tool for $tool {
            const NAME: &str = $name;
            const TITLE: &str = $title;
            const AREA: Area = Area::Navigation;
            const DESCRIPTION: &str = $description;
            type Output = Sites;

            fn run(self, context: &Context) -> Result<Sites, ToolError> {
                self.0.answer(context, $question)
            }
        }
    };
}

locating_tool!(
    GetDefinition,
    |snapshot, at| snapshot.definition(at),
    "aeromd_get_definition",
    "Go to definition",
    "Finds where the name at a position is declared, following imports and types."
);
locating_tool!(
    GetSymbolReferences,
    Snapshot::located_uses,
    "aeromd_get_symbol_references",
    "Uses of a symbol",
    "Finds the declarations and uses of the name at a position. `unconfirmed` holds sites with that name whose type is unknown. For what imports a file, use aeromd_get_backlinks."
);
locating_tool!(
    GetImplementations,
    Snapshot::located_implementations,
    "aeromd_get_implementations",
    "Implementations",
    "Finds the subclasses or overrides of the class, interface or method at a position."
);
