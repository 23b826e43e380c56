//! The tools that plan a change, and the one that writes it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, PAGE};
use crate::changes::Changes;
use crate::ide::{
    Document, Include, Placement, Preview, Replacement, Selector, plan_moves, plan_replacements,
    plan_symbol_edit,
};
use crate::tools::input::Choice;
use crate::tools::{Area, Context, Effect, Tool, ToolError};
use crate::{CheckOptions, Severity};

const DOUBTS_SHOWN: usize = 12;

/// What is left to do, the changed lines, and how to go on.
fn previewed(context: &Context, preview: &Preview, breakage: &str) -> String {
    context.plans.keep(&preview.plan);
    let concerns = preview.concerns.iter().map(|it| answer::line(format_args!("! {it}")));
    let unconfirmed = preview.unconfirmed.iter().filter_map(|site| match &site.document {
        Document::Path(path) => {
            Some(answer::line(format_args!("? {path}:{}", site.range.start.line + 1)))
        }
        Document::Uri(_) => None,
    });
    let doubts: Vec<_> = concerns.chain(unconfirmed).collect();
    let mut text = doubts[..doubts.len().min(DOUBTS_SHOWN)].concat() + breakage;

    let mut rows = changed_lines(&preview.diff).into_iter().peekable();
    while let Some(row) = rows.next_if(|row| text.len() + row.len() <= PAGE / 2) {
        text += &row;
    }
    if rows.peek().is_some() {
        text += &answer::line(format_args!("and {} more lines of diff", rows.count()));
    }
    let standing = match preview.is_complete() {
        true if breakage.is_empty() => "complete".into(),
        true => "it breaks the uses above".into(),
        false => format!("incomplete, with {} doubts", doubts.len()),
    };
    format!("{text}plan {}: {standing}; `apply` writes it", preview.plan.id())
}

/// Each file's name, and then its new lines by number. Lines that go with none in their place are counted.
fn changed_lines(diff: &str) -> Vec<String> {
    let (mut rows, mut number, mut removed, mut is_in_hunk) = (Vec::new(), 0_usize, 0, false);
    for row in diff.lines().chain([""]) {
        let (mark, text) = row.split_at_checked(1).unwrap_or_default();
        if removed > 0 && !matches!(mark, "+" | "-" | "\\") {
            rows.push(format!("{removed} lines removed before {number}\n"));
        }
        removed = if is_in_hunk && mark == "-" {
            removed + 1
        } else {
            removed * usize::from(mark == "\\")
        };
        is_in_hunk = mark == "@" || (is_in_hunk && mark != "d");
        match mark {
            "@" => {
                number = text
                    .split('+')
                    .nth(1)
                    .and_then(|it| it.split([',', ' ']).next()?.parse().ok())
                    .unwrap_or(0)
            }
            "+" if is_in_hunk => rows.push(answer::line(format_args!("{number}|{}", text.trim()))),
            "+" => rows.push(answer::line(row.trim_start_matches("+++ b/"))),
            _ if mark == "#" || row.starts_with("rename to ") => rows.push(answer::line(row)),
            _ => {}
        }
        number += usize::from(is_in_hunk && matches!(mark, "+" | " "));
    }
    rows
}

/// The errors and warnings that a plan would add, such as calls that no longer fit.
fn breakage(context: &Context, preview: &Preview) -> Result<String, ToolError> {
    let (before, task) = (context.snapshot(), context.task());
    let after = before.with_changes(preview.plan.changes(before, task)?, task)?;
    let report = Changes::between(before, context.graph().at(&after), task)?
        .check(&CheckOptions::default(), task)?;
    let broken = report.problems.iter().filter(|it| it.severity >= Severity::Warning);
    let lines: Vec<_> =
        broken.map(|it| format!("would break {}", super::changes::problem(it))).collect();
    let more = lines.len().checked_sub(DOUBTS_SHOWN + 1).map(|it| format!("and {} more\n", it + 1));
    Ok(lines.into_iter().take(DOUBTS_SHOWN).chain(more).collect())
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
        Ok(previewed(context, &navigator.plan_rename_including(&at, &self.to, &include, task)?, ""))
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
            "",
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    /// Exact texts to replace, in any files.
    #[serde(default)]
    replace: Vec<Swap>,
    /// Or a declaration to replace whole, to insert beside, or to delete if it is unused.
    symbol: Option<String>,
    #[serde(default)]
    operation: Choice<Placement>,
    /// A whole declaration. It is indented to fit.
    #[serde(default)]
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Swap {
    /// `path` or `path:line`.
    at: String,
    old: String,
    new: String,
}

impl From<&Swap> for Replacement {
    fn from(Swap { at, old, new }: &Swap) -> Self {
        match at.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))) {
            Some((path, line)) => Self::new(path, old, new).on_line(line),
            None => Self::new(at, old, new),
        }
    }
}

impl Tool for Edit {
    const NAME: &str = "edit";
    const TITLE: &str = "Plan an edit";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "Plans edits, and says which uses they would break.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (snapshot, task) = (context.snapshot(), context.task());
        let preview = match (&self.symbol, &self.replace[..]) {
            (None, [_, ..]) => plan_replacements(
                snapshot,
                &Vec::from_iter(self.replace.iter().map(Into::into)),
                task,
            )?,
            (Some(_), [])
                if self.text.trim().is_empty() && self.operation.0 != Placement::Delete =>
            {
                return Err(ToolError::invalid("text", "give the new text"));
            }
            (Some(name), []) => {
                let symbol = context.symbol(name)?.remove(0);
                let at = Selector::At(symbol.selection_range.start);
                plan_symbol_edit(snapshot, &symbol.path, at, self.operation.0, &self.text, task)?
            }
            _ => return Err(ToolError::invalid("replace", "give either this or `symbol`")),
        };
        Ok(previewed(context, &preview, &breakage(context, &preview)?))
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
