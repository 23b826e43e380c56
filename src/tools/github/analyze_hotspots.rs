use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::{GitError, Repository};
use crate::github::Timestamp;
use crate::github::hotspots::{self, Options, Report};
use crate::tools::input::{Bounded, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, ErrorCode, Tool, ToolError};
use crate::{Cap, ProviderError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct AnalyzeHotspots {
    /// A branch, tag or commit; without it, `HEAD`.
    revision: Option<String>,
    /// A date such as `2026-01-31`; without it, all history.
    #[schemars(with = "Option<String>")]
    since: Option<Timestamp>,
    #[serde(default)]
    glob: Glob,
    /// The number of the root.
    #[serde(default)]
    root: usize,
    /// Give every week, five commits and ten functions of each file.
    #[serde(default)]
    detail: bool,
    /// Rank lock files and generated files too.
    #[serde(default)]
    generated: bool,
    #[serde(default)]
    max_results: Bounded<1, 20, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Hotspots {
    #[serde(flatten)]
    report: Report,
    /// How `priority` is computed.
    formula: &'static str,
    /// Whether `files` was cut.
    truncated: bool,
}

const FORMULA: &str =
    "commits * (1 + ln(1 + additions + deletions)) * (1 + min(highest complexity, 30) / 30)";

impl Tool for AnalyzeHotspots {
    const NAME: &str = "aeromd_analyze_hotspots";
    const TITLE: &str = "Hotspots";
    const AREA: Area = Area::GitHub;
    const EFFECT: Effect = Effect::Fetches;
    const DESCRIPTION: &str = "\
        Ranks files by how often and how much they changed in Git history, with their most \
        complex functions and the files that change with them.";
    type Output = Hotspots;

    fn run(self, context: &Context) -> Result<Hotspots, ToolError> {
        let mut options = Options::default();
        options.revision = self.revision.unwrap_or(options.revision);
        (options.since, options.scope, options.root, options.max_results) =
            (self.since, self.glob.0, self.root, self.offset.get() + self.max_results.0);
        options.with_generated = self.generated;
        let report = context.hotspots(&options)?;
        let mut report = if self.detail { report } else { report.brief() };
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().graph_bytes };
        report.files = Page::at(self.offset, report.files, cap).items;
        Ok(Hotspots {
            formula: FORMULA,
            truncated: self.offset.get() + report.files.len() < report.total_files,
            report,
        })
    }
}

impl Context {
    /// Hotspots from the root's own history, or from GitHub if it is in no checkout.
    ///
    /// # Errors
    /// If there is no such root, or neither Git nor GitHub gives its history.
    pub fn hotspots(&self, options: &Options) -> Result<Report, ToolError> {
        let (snapshot, task) = (self.snapshot(), self.task());
        let root = snapshot
            .roots()
            .nth(options.root)
            .ok_or(hotspots::HotspotError::NoRoot(options.root))?;
        let local = self.git.as_deref().map(|git| Repository::open(git, root, task).map(|_| git));
        let cause = match local {
            Some(Ok(git)) => return Ok(hotspots::from_git(snapshot, git, options, task)?),
            Some(Err(
                error @ (GitError::NoCheckout(_)
                | GitError::Provider(ProviderError::Unavailable(_))),
            )) => error.to_string(),
            Some(Err(error)) => return Err(ProviderError::from(error).into()),
            None => "this host has no Git; build it with the `git` feature".into(),
        };
        let checkout = self
            .checkouts(|_| true)
            .ok()
            .and_then(|all| all.into_iter().find(|it| it.root == options.root));
        let missing = || {
            ToolError::new(
                ErrorCode::BackendUnavailable,
                format!(
                    "there is no history ({cause}); open a checkout, or name the repository to the host"
                ),
            )
        };
        Ok(hotspots::from_api(
            snapshot,
            self.github().map_err(|_| missing())?,
            &checkout.ok_or_else(missing)?,
            options,
            task,
        )?)
    }
}
