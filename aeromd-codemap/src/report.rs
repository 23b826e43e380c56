use serde::Serialize;

use crate::anchors::Anchor;
use crate::{Claim, Codemap, Drift, Flowchart, Location, Support, Trace};

/// A map as it stands against one snapshot. Only verification makes one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "CodemapReport"))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub(crate) codemap: Codemap,
    pub(crate) steps: Vec<Step>,
    /// How the overview stands, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) overview: Option<Claim>,
    pub(crate) diagram: Flowchart,
    pub(crate) warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) anchors: Vec<Anchor>,
}

impl Report {
    /// The map, with each trace's confidence recomputed and moved lines followed.
    pub fn codemap(&self) -> &Codemap {
        &self.codemap
    }

    /// The traces in reading order, each before its children.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// A diagram of the traces, in which an arrow is a call or else marked as a claim.
    pub fn diagram(&self) -> &Flowchart {
        &self.diagram
    }

    /// What else is amiss, such as a citation of no trace.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Records the commit that is checked out.
    #[must_use]
    pub fn at_commit(mut self, commit: Option<String>) -> Self {
        self.codemap.repo.commit = commit;
        self
    }

    /// How many traces have this standing.
    pub fn count(&self, standing: TraceStatus) -> usize {
        self.steps.iter().filter(|it| it.standing == standing).count()
    }

    /// How the overview stands, if there is one.
    pub fn overview(&self) -> Option<&Claim> {
        self.overview.as_ref()
    }

    /// How many claims have this support. Each trace makes one, and so does the overview.
    pub fn claims(&self, support: Support) -> usize {
        let all = self.steps.iter().map(|it| &it.claim).chain(&self.overview);
        all.filter(|it| it.support == support).count()
    }

    /// Notes a model's grade of a step, or with `None` of the overview.
    pub(crate) fn set_grade(&mut self, step: Option<usize>, grade: Option<f64>) {
        let Some(step) = step.map(|it| &mut self.steps[it]) else {
            self.overview = self.overview.take().map(|it| it.graded(grade));
            return;
        };
        step.claim = std::mem::take(&mut step.claim).graded(grade);
        let confidence = &mut self.codemap.traces[step.place].confidence;
        confidence.iter_mut().for_each(|it| it.summary_grounded = grade);
    }

    /// The lines of every verified trace, which are what the overview rests on.
    pub(crate) fn verified_locations(&self) -> Vec<Location> {
        let verified = self.codemap.traces.iter().filter(|it| it.is_verified());
        verified.flat_map(|it| it.locations.clone()).collect()
    }

    /// Each step with its trace.
    pub fn traces(&self) -> impl Iterator<Item = (&Step, &Trace)> {
        self.steps.iter().map(|step| (step, &self.codemap.traces[step.place]))
    }
}

/// A trace's place in the tree, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// The trace's id.
    pub id: String,
    /// Such as `1`, `1a` or `1a1`.
    pub label: String,
    /// The id of the trace that holds it.
    pub parent: Option<String>,
    /// The worst of its locations.
    pub standing: TraceStatus,
    /// Whether what it says holds.
    pub claim: Claim,
    /// One for each location.
    pub checks: Vec<Check>,
    /// The ids of the traces that its lines call, as the symbol graph confirms, among those that it has an edge to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confirmed: Vec<String>,
    /// What became of its stale lines, where history tells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<Drift>,
    #[serde(skip)]
    pub(crate) place: usize,
}

/// Whether a trace's lines are there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TraceStatus {
    /// They exist, and say what they said when the map was saved. Its summary may still be wrong.
    Verified,
    /// They have changed since.
    Stale,
    /// Some do not exist, or it cites none.
    Unverified,
}

/// What became of one location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "LocationCheck"))]
#[serde(tag = "status", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    /// The lines are there.
    Found,
    /// The same lines are elsewhere, and the location now says where.
    #[non_exhaustive]
    Moved {
        /// Where they were.
        from: Location,
    },
    /// The lines have changed, or their file has gone, since the map was saved.
    Stale,
    /// The lines do not exist.
    #[non_exhaustive]
    Invalid {
        /// Why not.
        reason: String,
    },
}

impl Check {
    /// What it makes of its trace.
    pub fn standing(&self) -> TraceStatus {
        match self {
            Self::Found | Self::Moved { .. } => TraceStatus::Verified,
            Self::Stale => TraceStatus::Stale,
            Self::Invalid { .. } => TraceStatus::Unverified,
        }
    }
}
