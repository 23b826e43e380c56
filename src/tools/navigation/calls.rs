//! The tools that take a symbol and follow calls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::symbols::{Sites, Symbol, UseSite};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Error, Snapshot};

/// A common name is in many files, and the first question parses them.
type TimeoutMs = Bounded<1, 30_000, 120_000>;
type Depth = Bounded<1, 1, 12>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetCallers {
    /// A name such as `Cart.add`, an id, or `path:line:column`, counted from one.
    symbol: String,
    /// How many calls to follow.
    #[serde(default)]
    depth: Depth,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetCallees {
    /// A name such as `Cart.add`, an id, or `path:line:column`, counted from one.
    symbol: String,
    /// Another symbol, to return only a shortest chain of calls to it.
    to: Option<String>,
    /// How many calls to follow: by default 1, or 8 with `to`.
    depth: Option<Depth>,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Calls {
    /// The declarations of what was asked about.
    symbols: Vec<Symbol>,
    /// The calls, nearest first.
    calls: Vec<UseSite>,
    total_calls: usize,
    /// Calls that might belong among them, but whose target is not known.
    unresolved: Vec<UseSite>,
    total_unresolved: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

fn answer(
    context: &Context,
    (offset, count, timeout): (Offset, MaxResults, TimeoutMs),
    question: impl FnOnce(&Snapshot) -> Result<Sites, Error>,
) -> Result<Calls, ToolError> {
    let found = question(&context.within(timeout.duration()))?;
    let cap = context.list_cap(count.0);
    let symbols = Page::of(found.symbols, context.limits().diagnostics);
    let (calls, unresolved) =
        (Page::at(offset, found.sites, cap), Page::at(offset, found.unresolved, cap));
    Ok(Calls {
        truncated: symbols.is_truncated() || calls.is_truncated() || unresolved.is_truncated(),
        symbols: symbols.items,
        calls: calls.items,
        total_calls: calls.total,
        unresolved: unresolved.items,
        total_unresolved: unresolved.total,
        coverage: context.covered(&found.coverage),
    })
}

impl Tool for GetCallers {
    const NAME: &str = "aeromd_get_callers";
    const TITLE: &str = "Callers";
    const AREA: Area = Area::Navigation;
    const DESCRIPTION: &str = "\
        Lists the calls of a function, method or class, each with its source line and the symbol \
        around it. Those that reach a method through one that it overrides have `through`. None is \
        proof only if `unresolved` is empty too. An ambiguous name returns the choices.";
    type Output = Calls;

    fn run(self, context: &Context) -> Result<Calls, ToolError> {
        answer(context, (self.offset, self.max_results, self.timeout_ms), |snapshot| {
            snapshot.callers(self.symbol, self.depth.0 as u32)
        })
    }
}

impl Tool for GetCallees {
    const NAME: &str = "aeromd_get_callees";
    const TITLE: &str = "Callees";
    const AREA: Area = Area::Navigation;
    const DESCRIPTION: &str = "\
        Lists the calls that a function makes into the workspace, each with its source line and \
        its targets. With `to`, it shows how one symbol comes to call another.";
    type Output = Calls;

    fn run(self, context: &Context) -> Result<Calls, ToolError> {
        let (symbol, depth) = (self.symbol.as_str(), self.depth.map(|it| it.0 as u32));
        answer(context, (self.offset, self.max_results, self.timeout_ms), |snapshot| {
            match self.to.as_deref() {
                Some(to) => snapshot.call_path(symbol, to, depth.unwrap_or(8)),
                None => snapshot.callees(symbol, depth.unwrap_or(1)),
            }
        })
    }
}
