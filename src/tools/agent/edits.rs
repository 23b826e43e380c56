//! The tools that plan a change, and the one that writes it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, PAGE};
use crate::ide::{Include, Placement, Preview, Replacement};
use crate::tools::input::Choice;
use crate::tools::{Area, Context, Effect, Tool, ToolError};
use crate::workspace::Writing;
use crate::{CheckOptions, Position, Severity, WorkspacePath};

const DOUBTS_SHOWN: usize = 12;

/// What is left to do, the changed lines, and how to go on. Only a plan that is complete and breaks
/// nothing is written.
fn concluded(
    context: &Context,
    preview: &Preview,
    breakage: &str,
    should_write: bool,
) -> Result<String, ToolError> {
    context.keep_plan(&preview.plan)?;
    let row = |concern: &crate::ide::Concern| match (
        concern.reason,
        concern.range.zip(concern.line.as_ref()),
    ) {
        (Some(reason), Some((range, line))) => answer::line(format_args!(
            "? {}:{} {reason}: {line}",
            concern.path,
            range.start.line + 1
        )),
        _ => answer::line(format_args!("! {concern}")),
    };
    let doubts: Vec<_> = preview.concerns.iter().map(row).collect();
    let mut text = doubts[..doubts.len().min(DOUBTS_SHOWN)].concat() + breakage;

    let mut rows = changed_lines(&preview.diff).into_iter().peekable();
    while let Some(row) = rows.next_if(|row| text.len() + row.len() <= PAGE / 2) {
        text += &row;
    }
    if rows.peek().is_some() {
        text += &answer::line(format_args!("and {} more lines of diff", rows.count()));
    }
    if should_write && preview.is_complete() && breakage.is_empty() {
        let applied = context.write(Writing::Plan(&preview.plan))?;
        return Ok(format!(
            "{text}complete, and written to {}",
            answer::counted(applied.paths().len(), "path")
        ));
    }
    let status = match preview.is_complete() {
        true if breakage.is_empty() => "complete".into(),
        true => "it breaks the uses above".into(),
        false => format!("incomplete, with {} doubts", doubts.len()),
    };
    let unwritten = if should_write { ", so nothing was written" } else { "" };
    Ok(format!("{text}plan {}: {status}{unwritten}; `apply` writes it", preview.plan.id()))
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
    let report = after.compared_with(before)?.check(&CheckOptions::default())?;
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
    /// Or only those at these `path:line`.
    #[serde(default)]
    include: Vec<String>,
    /// Write it if it is complete.
    #[serde(default)]
    write: bool,
}

impl Tool for Rename {
    const NAME: &str = "rename";
    const TITLE: &str = "Rename";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str =
        "Plans a new name for a symbol or `page.md#heading`, with its uses, overrides and links.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let plan =
            |include| context.plan(crate::Edit::rename_including(&self.symbol, &self.to, include));
        let mut preview = plan(if self.unconfirmed { Include::All } else { Include::None })?;
        if !self.include.is_empty() && !self.unconfirmed {
            let places = self.include.iter().map(|it| doubts_on(&preview, it));
            preview = plan(Include::At(places.collect::<Result<Vec<_>, _>>()?.concat()))?;
        }
        concluded(context, &preview, "", self.write)
    }
}

/// Where the doubts on a `path:line` start.
fn doubts_on(preview: &Preview, line: &str) -> Result<Vec<(WorkspacePath, Position)>, ToolError> {
    let doubts = preview.concerns.iter().filter(|it| it.is_doubt());
    let mut places =
        Vec::from_iter(doubts.filter_map(|it| Some((it.path.clone(), it.range?.start))));
    places.retain(|(path, start)| format!("{path}:{}", start.line + 1) == line.trim());
    if places.is_empty() {
        let cause = format!("the plan has no doubt at `{line}`; give the `path:line` of one");
        return Err(ToolError::invalid("include", cause));
    }
    Ok(places)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    from: String,
    to: String,
    #[serde(default)]
    write: bool,
}

impl Tool for Move {
    const NAME: &str = "move";
    const TITLE: &str = "Move";
    const EFFECT: Effect = Effect::Writes;
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str =
        "Plans to move a file or folder, and to repair its imports and links.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        concluded(
            context,
            &context.plan(crate::Edit::moves([(self.from, self.to)]))?,
            "",
            self.write,
        )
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
    #[serde(default)]
    write: bool,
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
    const TITLE: &str = "Edit";
    const EFFECT: Effect = Effect::Writes;
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "Plans edits, and says which uses they would break.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let edit = match (&self.symbol, &self.replace[..]) {
            (None, [_, ..]) => crate::Edit::replacements(self.replace.iter().map(Into::into)),
            (Some(_), [])
                if self.text.trim().is_empty() && self.operation.0 != Placement::Delete =>
            {
                return Err(ToolError::invalid("text", "give the new text"));
            }
            (Some(name), []) => crate::Edit::declaration(name, self.operation.0, &self.text),
            _ => return Err(ToolError::invalid("replace", "give either this or `symbol`")),
        };
        let preview = context.plan(edit)?;
        concluded(context, &preview, &breakage(context, &preview)?, self.write)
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
        let applied = context.write(Writing::Plan(&context.kept_plan(&self.id)?))?;
        Ok(format!("changed {} paths", applied.paths().len()))
    }
}
