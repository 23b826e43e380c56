use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::ide::Include;
use crate::tools::failures;
use crate::tools::input::{At, Bounded};
use crate::tools::navigation::Detail;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Edit, Error, Target};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanRename {
    /// An id, a name such as `Cart.add`, or `page.md#heading`. Give this, or `path` and `position`.
    symbol: Option<String>,
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: Option<String>,
    position: Option<At>,
    new_name: String,
    /// Rename every `unconfirmed` site too.
    #[serde(default)]
    include_unconfirmed: bool,
    /// Rename the `unconfirmed` sites that start at these places too.
    #[serde(default)]
    include: Vec<Start>,
    #[serde(default)]
    timeout_ms: Bounded<1, 30_000, 30_000>,
    #[serde(default)]
    include_analysis_details: Detail,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Start {
    path: String,
    position: At,
}

impl Tool for PlanRename {
    const NAME: &str = "aeromd_plan_rename";
    const TITLE: &str = "Plan a rename";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "\
        Plans a new name for a symbol, with its uses, overrides and mentions in documents, or for \
        a Markdown heading, with its links. Unless `analysis.complete`, something may break.";
    type Output = Planned;

    fn run(self, context: &Context) -> Result<Planned, ToolError> {
        let (context, detail) =
            (&context.within(self.timeout_ms.duration()), self.include_analysis_details);
        let target = match (&self.symbol, &self.path, self.position) {
            (Some(symbol), None, None) => symbol.into(),
            (None, Some(path), Some(position)) => Target::at(path, position.into()),
            _ => {
                return Err(ToolError::invalid(
                    "position",
                    "give `symbol`, or `path` and `position`",
                ));
            }
        };
        let starts =
            self.include.iter().map(|it| Ok((context.path(&it.path)?, it.position.into())));
        let starts = starts.collect::<Result<_, ToolError>>()?;
        let include = if self.include_unconfirmed { Include::All } else { Include::At(starts) };
        match context.plan(Edit::rename_including(target, &self.new_name, include)) {
            Err(Error::Edit(error)) => Err(failures::of_edit(&error, detail)),
            preview => super::previewed(context, preview?, detail),
        }
    }
}
