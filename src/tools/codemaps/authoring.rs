//! The tools that make a map.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::VerifiedMap;
use crate::codemap::{self, Codemap, Report, Suggestion};
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Glob};
use crate::tools::schema::object;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SuggestCodemaps {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: Bounded<1, 6, 20>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Suggestions {
    suggestions: Vec<Suggestion>,
    /// Whether the host's model reworded them.
    improved: bool,
    /// Why it did not.
    warnings: Vec<String>,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for SuggestCodemaps {
    const NAME: &str = "aeromd_suggest_codemaps";
    const TITLE: &str = "Suggest codemaps";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Suggests questions worth tracing, from entry points and the most-imported files. It needs no model.";
    type Output = Suggestions;

    fn run(self, context: &Context) -> Result<Suggestions, ToolError> {
        let mut found =
            codemap::suggest(context.snapshot(), &self.glob.0, self.max_results.0, context.task())?;
        let improved =
            context.services.mapper.as_ref().map(|it| it.improve(&mut found.items, context.task()));
        Ok(Suggestions {
            suggestions: found.items,
            improved: matches!(improved, Some(Ok(()))),
            warnings: Vec::from_iter(improved.and_then(Result::err).map(|it| it.to_string())),
            coverage: context.covered(&found.coverage),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateCodemap {
    /// The flow or feature to trace.
    query: String,
}

impl Tool for GenerateCodemap {
    const NAME: &str = "aeromd_generate_codemap";
    const TITLE: &str = "Generate a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::WritesAndFetches;
    const DESCRIPTION: &str = "\
        Has the host's model research a question and write nested traces tied to lines, then \
        verifies and saves them. It can take minutes.";
    type Output = VerifiedMap;

    fn run(self, context: &Context) -> Result<VerifiedMap, ToolError> {
        // Minutes of work must not end in a map that cannot be kept.
        let (mapper, _) = (context.mapper()?, context.writer()?);
        context.save(mapper.generate(context.snapshot(), &self.query, context.task())?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TraceCodemap {
    /// The entry point, such as `App.run`.
    symbol: String,
    /// Another symbol, to map only a shortest chain of calls to it.
    to: Option<String>,
    /// How many calls to follow.
    #[serde(default)]
    depth: Bounded<1, 2, 12>,
}

impl Tool for TraceCodemap {
    const NAME: &str = "aeromd_trace_codemap";
    const TITLE: &str = "Map calls";
    const AREA: Area = Area::Codemaps;
    const DESCRIPTION: &str = "\
        Makes a codemap of the calls from a symbol, or between two, with doc comments as \
        summaries. It needs no model, and saves nothing.";
    type Output = VerifiedMap;

    fn run(self, context: &Context) -> Result<VerifiedMap, ToolError> {
        Ok(context.report(context.trace(
            self.symbol,
            self.to.map(Into::into),
            self.depth.0 as u32,
        )?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct VerifyCodemap {
    /// `{query, overview, traces: [{id, title, summary, locations: [{file, start_line, end_line}],
    /// children}], edges: [{from, to, label}]}`. Lines count from one, and the overview cites `[t1]`.
    #[schemars(schema_with = "object")]
    codemap: Codemap,
    /// Also have the host's model grade each summary.
    #[serde(default)]
    grade: bool,
}

impl Tool for VerifyCodemap {
    const NAME: &str = "aeromd_verify_codemap";
    const TITLE: &str = "Verify a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Checks that every location of a map exists, and recomputes each trace's confidence. It \
        needs no model, so use it on a map that you wrote.";
    type Output = VerifiedMap;

    fn run(self, context: &Context) -> Result<VerifiedMap, ToolError> {
        Ok(context.report(checked(context, self.codemap, self.grade)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveCodemap {
    /// As for `aeromd_verify_codemap`.
    #[schemars(schema_with = "object")]
    codemap: Codemap,
    /// Also have the host's model grade each summary.
    #[serde(default)]
    grade: bool,
}

impl Tool for SaveCodemap {
    const NAME: &str = "aeromd_save_codemap";
    const TITLE: &str = "Save a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::WritesAndFetches;
    const DESCRIPTION: &str = "Verifies a map that you wrote, and saves it under a new id.";
    type Output = VerifiedMap;

    fn run(self, context: &Context) -> Result<VerifiedMap, ToolError> {
        context.save(checked(context, self.codemap, self.grade)?)
    }
}

fn checked(context: &Context, map: Codemap, grade: bool) -> Result<Report, ToolError> {
    let report = context.codemaps().verify(map, context.task())?;
    Ok(if grade {
        context.mapper()?.grade(context.snapshot(), report, context.task())?
    } else {
        report
    })
}
