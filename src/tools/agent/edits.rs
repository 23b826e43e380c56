//! The tools that plan a change, and the one that writes it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, PAGE};
use crate::ide::{Document, Include, Placement, Preview, Selector, plan_moves, plan_symbol_edit};
use crate::tools::input::Choice;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

const DOUBTS_SHOWN: usize = 12;

/// What is left to do, the changed lines, and how to go on.
fn previewed(context: &Context, preview: &Preview) -> String {
    context.plans.keep(&preview.plan);
    let concerns = preview.concerns.iter().map(|it| answer::line(format_args!("! {it}")));
    let unconfirmed = preview.unconfirmed.iter().filter_map(|it| match &it.document {
        Document::Path(path) => {
            Some(answer::line(format_args!("? {path}:{}", it.range.start.line + 1)))
        }
        Document::Uri(_) => None,
    });
    let doubts: Vec<_> = concerns.chain(unconfirmed).collect();
    let mut text = doubts[..doubts.len().min(DOUBTS_SHOWN)].concat();

    let is_telling = |row: &&str| row.starts_with(['+', '-', '@']) || row.starts_with("rename to ");
    let mut rows = preview
        .diff
        .lines()
        .filter(is_telling)
        .filter(|it| !it.starts_with("--- a/"))
        .map(answer::line)
        .peekable();
    while let Some(row) = rows.next_if(|row| text.len() + row.len() <= PAGE / 2) {
        text += &row;
    }
    if rows.peek().is_some() {
        text += &answer::line(format_args!("and {} more lines of diff", rows.count()));
    }
    let standing = match preview.is_complete() {
        true => "complete".into(),
        false => format!("incomplete, with {} doubts", doubts.len()),
    };
    format!("{text}plan {}: {standing}; `apply` writes it", preview.plan.id())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rename {
    symbol: String,
    to: String,
    /// Also rename the sites marked `?`.
    #[serde(default)]
    unconfirmed: bool,
}

impl Tool for Rename {
    const NAME: &str = "rename";
    const TITLE: &str = "Plan a rename";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str =
        "Plans a new name for a symbol, with its uses, overrides and mentions in docs.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (navigator, task) = (&context.navigator, context.task());
        let at =
            navigator.place_of(context.snapshot(), &context.symbol(&self.symbol)?[0].id, task)?;
        let include = if self.unconfirmed { Include::All } else { Include::None };
        Ok(previewed(context, &navigator.plan_rename_including(&at, &self.to, &include, task)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    from: String,
    to: String,
}

impl Tool for Move {
    const NAME: &str = "move";
    const TITLE: &str = "Plan a move";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str =
        "Plans to move a file or folder, and to repair its imports and links.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        if !context.snapshot().exists(&context.snapshot().path(&self.from)?) {
            return Err(context.miss(&self.from));
        }
        Ok(previewed(
            context,
            &plan_moves(context.snapshot(), &[(self.from, self.to)], context.task())?,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    symbol: String,
    #[serde(default)]
    operation: Choice<Placement>,
    /// A whole declaration. It is indented to fit.
    #[serde(default)]
    text: String,
}

impl Tool for Edit {
    const NAME: &str = "edit";
    const TITLE: &str = "Plan an edit";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str =
        "Plans to replace a declaration, to insert beside it, or to delete it if it is unused.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        if self.text.trim().is_empty() && self.operation.0 != Placement::Delete {
            return Err(ToolError::invalid("text", "give the new text"));
        }
        let symbol = context.symbol(&self.symbol)?.remove(0);
        let at = Selector::At(symbol.selection_range.start);
        let preview = plan_symbol_edit(
            context.snapshot(),
            &symbol.path,
            at,
            self.operation.0,
            &self.text,
            context.task(),
        )?;
        Ok(previewed(context, &preview))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Apply {
    id: String,
}

impl Tool for Apply {
    const NAME: &str = "apply";
    const TITLE: &str = "Apply a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str = "Writes a plan, all or nothing.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (plan, writer, approval) =
            (context.plans.get(&self.id)?, context.writer()?, context.approval()?);
        let applied =
            context.journal.apply(&plan, context.snapshot(), writer, approval, context.task())?;
        Ok(format!("changed {} paths", applied.paths().len()))
    }
}
