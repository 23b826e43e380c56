use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{self, Skip, counted};
use crate::symbols::{Certainty, Symbol, UseKind, UseSite};
use crate::tools::input::Bounded;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Doubt, Error, LineIndex, Role, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Refs {
    /// A symbol, a file or `page.md#heading`.
    target: String,
    #[serde(default)]
    kind: Question,
    /// How many calls to follow.
    depth: Option<Bounded<1, 1, 12>>,
    /// Another symbol, for a chain of calls to it.
    to: Option<String>,
    #[serde(default)]
    skip: Skip,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Question {
    #[default]
    Uses,
    Callers,
    Callees,
    Implementations,
}

impl Tool for Refs {
    const NAME: &str = "refs";
    const TITLE: &str = "References";
    const AREA: Area = Area::Navigation;
    const DESCRIPTION: &str = "The exact uses, callers, callees or implementations of a symbol, in code and docs. A line marked `?` has the name, and may mean something else. Any other name gives its word matches.";
    type Output = String;

    fn run(self, context: &Context) -> Result<String, ToolError> {
        let (target, end, depth) =
            (&self.target, self.to.as_ref(), self.depth.map(|it| it.0 as u32));
        let found = match (end, self.kind) {
            (Some(end), _) => context.call_path(target, end, depth.unwrap_or(8)),
            (_, Question::Uses) if depth.is_none() => context.uses(target),
            (_, Question::Uses | Question::Callers) => context.callers(target, depth.unwrap_or(1)),
            (_, Question::Callees) => context.callees(target, depth.unwrap_or(1)),
            (_, Question::Implementations) => context.implementations(target),
        };
        let mut found = match found {
            Err(Error::NotFound { ref nearest, .. })
                if end.is_none()
                    && self.kind != Question::Callees
                    && let Some(lines) =
                        super::words::spelled(context, target, nearest, self.skip)? =>
            {
                return Ok(lines);
            }
            Err(Error::Ambiguous { ref target, ref choices })
                if *target == self.target
                    && choices.len() <= CHOICES_ANSWERED
                    && self.skip.0 == 0 =>
            {
                let answers = choices.iter().map(|it| {
                    Self { target: it.clone(), to: self.to.clone(), ..self }.run(context)
                });
                return Ok(answers.collect::<Result<Vec<_>, _>>()?.join("\n"));
            }
            found => found?,
        };
        if let ([from, .., to], true) =
            (&found.symbols[..], end.is_some() && found.sites.is_empty())
        {
            let possible = context.symbol_graph().possible_call_path(
                from,
                to,
                depth.unwrap_or(8),
                context.task(),
            );
            found = possible.map_err(Error::from)?;
        }
        match self.kind {
            _ if end.is_some() && found.sites.is_empty() => {
                return super::calls::nearest_ends(context, &found);
            }
            _ if end.is_some() => {}
            Question::Implementations => found.sites.clear(),
            Question::Callees => return super::calls::callees(context, &found, self.skip),
            Question::Uses | Question::Callers => found.sites.sort_by_cached_key(|site| {
                (site.depth, is_in_a_test(site), answer::precedence(&site.path))
            }),
        }
        let used = |site: &UseSite| used(context, site, end.is_some());
        // Each call of a chain names both of its ends.
        let shown = found.symbols.iter().filter(|_| end.is_none());
        let declarations = shown.map(|it| declared(context, it));
        let mut entries: Vec<_> = declarations.collect();
        let runs =
            found.sites.chunk_by(|a, b| a.path == b.path && is_in_a_test(a) && is_in_a_test(b));
        for (first, rest) in runs.map(|it| it.split_at(it.len().min(TESTS_SHOWN))) {
            entries.extend(first.iter().map(used));
            let numbers = |sites: &[UseSite]| {
                String::from_iter(sites.iter().map(|it| format!(" {}", it.range.start.line + 1)))
            };
            entries.extend(rest.chunks(50).map(|chunk| {
                answer::line(format_args!("and in its tests on the lines{}", numbers(chunk)))
            }));
        }
        entries.extend(found.unresolved.iter().map(used));
        entries.dedup();
        let totals = match self.kind {
            _ if end.is_some() => {
                format!(
                    "a shortest chain, of {}; there can be others",
                    counted(found.sites.len(), "call")
                )
            }
            Question::Implementations => counted(found.symbols.len(), "implementation"),
            _ => format!(
                "{}, {} unresolved",
                counted(found.sites.len(), "use"),
                found.unresolved.len()
            ),
        };
        Ok(format!(
            "{}{totals}; {}",
            context.page(&entries, self.skip, Clone::clone),
            answer::coverage(&found.coverage)
        ))
    }
}

/// A name that fits no more targets than this is answered for each.
const CHOICES_ANSWERED: usize = 3;
/// Of the uses in one file of tests, the rest are given by line alone.
const TESTS_SHOWN: usize = 3;

fn is_in_a_test(site: &UseSite) -> bool {
    Role::of(&site.path) == Role::Test
        || site.within.as_ref().is_some_and(|id| id.name().starts_with("tests."))
}

fn source_line(context: &Context, path: &WorkspacePath, line: u32) -> String {
    let text = context.read(path).map(|it| it.into_string()).unwrap_or_default();
    text[LineIndex::new(&text).line_span(line).unwrap_or_default().bytes()].into()
}

fn declared(context: &Context, symbol: &Symbol) -> String {
    let line = symbol.selection_range.start.line;
    context.row(
        &symbol.path,
        line + 1,
        &format!("declares {}", symbol.id.name()),
        &source_line(context, &symbol.path, line),
    )
}

fn used(context: &Context, site: &UseSite, shows_target: bool) -> String {
    let target = site.targets.first().filter(|_| shows_target || site.depth > Some(1));
    let target = target.map(|id| format!("-> {}", id.name()));
    let through = site
        .through
        .iter()
        .filter(|_| site.kind != UseKind::Construction)
        .map(|id| format!("through {}", id.name()));
    let within = site.within.iter().map(|id| id.name().to_owned());
    let doubt = match site.reason.filter(|it| *it != Doubt::Unresolved) {
        Some(reason) => Some(format!("? {reason}")),
        None => (site.certainty != Certainty::Exact).then(|| "?".into()),
    };
    let about =
        Vec::from_iter(doubt.into_iter().chain(within).chain(through).chain(target)).join(" ");
    context.row(
        &site.path,
        site.range.start.line + 1,
        &about,
        site.line.as_deref().unwrap_or_default(),
    )
}
