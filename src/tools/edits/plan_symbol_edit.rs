use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::ide::{Placement, Selector, plan_symbol_edit};
use crate::tools::input::{At, Choice};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanSymbolEdit {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    /// Such as `Cart.add`, or a heading's text. Give this or `position`.
    symbol: Option<String>,
    position: Option<At>,
    #[serde(default)]
    operation: Choice<Placement>,
    /// A replacement includes the decorators or the heading. It is indented to fit.
    #[serde(alias = "newText")]
    text: String,
}

impl Tool for PlanSymbolEdit {
    const NAME: &str = "aeromd_plan_symbol_edit";
    const TITLE: &str = "Plan an edit of a symbol";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "\
        Plans to replace a Python class or function or a Markdown section, or to insert beside \
        it. Like every plan, it changes nothing until aeromd_apply_edit_plan.";
    type Output = Planned;

    fn run(self, context: &Context) -> Result<Planned, ToolError> {
        let selector = match (self.position, &self.symbol) {
            (Some(position), None) => Selector::At(position.into()),
            (None, Some(name)) => Selector::Name(name.trim()),
            _ => return Err(ToolError::invalid("symbol", "give either `symbol` or `position`")),
        };
        let (snapshot, path) = context.file(&self.path)?;
        let preview = plan_symbol_edit(
            &snapshot,
            &path,
            selector,
            self.operation.0,
            &self.text,
            context.task(),
        )?;
        Ok(super::previewed(context, preview, Default::default()))
    }
}
