use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::ide::Placement;
use crate::tools::input::{At, Choice};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Edit, Target};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanSymbolEdit {
    /// The file, from the root. A `symbol` of code that is unique needs none.
    #[serde(alias = "uri", alias = "nodeId")]
    path: Option<String>,
    /// Such as `Cart.add`, or a heading's text. Give this or `position`.
    symbol: Option<String>,
    position: Option<At>,
    #[serde(default)]
    operation: Choice<Placement>,
    /// A replacement includes the decorators or the heading. It is indented to fit.
    #[serde(alias = "newText")]
    text: Option<String>,
}

impl Tool for PlanSymbolEdit {
    const NAME: &str = "aeromd_plan_symbol_edit";
    const TITLE: &str = "Plan an edit of a symbol";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "\
        Plans to replace a declaration or a Markdown section, to insert beside it, or to delete it \
        if it is unused. Like every plan, it changes nothing until aeromd_apply_edit_plan.";
    type Output = Planned;

    fn run(self, context: &Context) -> Result<Planned, ToolError> {
        let target = match (&self.path, self.position, &self.symbol) {
            (Some(path), Some(position), None) => Target::at(path, position.into()),
            (Some(path), None, Some(name)) => {
                format!("{}#{}", context.path(path)?, name.trim()).into()
            }
            (None, None, Some(name)) => name.into(),
            _ => {
                return Err(ToolError::invalid(
                    "symbol",
                    "give `symbol`, or `path` and `position`",
                ));
            }
        };
        let text = self.text.or((self.operation.0 == Placement::Delete).then(String::new));
        let text = text.ok_or_else(|| ToolError::invalid("text", "give the new text"))?;
        let snapshot = match &self.path {
            Some(path) => context.file(path)?.0,
            None => context.snapshot().clone(),
        };
        let preview = snapshot.plan(Edit::declaration(target, self.operation.0, &text))?;
        super::previewed(context, preview, Default::default())
    }
}
