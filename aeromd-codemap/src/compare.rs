//! Sets two maps of one query side by side, by the lines that they cite.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::{CodemapError, ModelInfo, Report, Trace};

/// Where two maps agree. Only verified traces count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    /// The first map.
    pub left: Side,
    /// The second.
    pub right: Side,
    /// The files that both cite.
    pub shared_files: Vec<String>,
    /// The lines that both cite, as a share of those that either does.
    pub line_overlap: f64,
    /// Each trace of the first map with the trace of the second that shares most of its lines.
    pub matches: Vec<Match>,
}

/// One map of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Side {
    /// Its id.
    pub id: String,
    /// Who wrote it.
    pub model: ModelInfo,
    /// How many traces it has.
    pub traces: usize,
    /// How many are verified.
    pub verified: usize,
    /// The mean grounding of those that were graded.
    pub grounding: Option<f64>,
    /// The files that only it cites.
    pub own_files: Vec<String>,
    /// The ids of its traces that share no line with the other map.
    pub own_traces: Vec<String>,
}

/// Two traces that cite some of the same lines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Match {
    /// The id in the first map.
    pub left: String,
    /// The id in the second.
    pub right: String,
    /// As in the whole comparison.
    pub line_overlap: f64,
}

/// Compares two maps whose queries differ at most in letter case, spacing and punctuation.
///
/// # Errors
/// If the queries differ by more.
pub fn compare(left: &Report, right: &Report) -> Result<Comparison, CodemapError> {
    let [left_query, right_query] = [left, right].map(|it| &it.codemap.query);
    let letters = |query: &str| query.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if letters(left_query) != letters(right_query) {
        return Err(CodemapError::OtherQuery(left_query.clone(), right_query.clone()));
    }
    let best_match = |trace: &Trace| {
        let scored = verified(right).map(|other| (overlap(&[trace], &[other]), other));
        let (line_overlap, other) =
            scored.filter(|it| it.0 > 0.0).min_by(|a, b| b.0.total_cmp(&a.0))?;
        Some(Match { left: trace.id.clone(), right: other.id.clone(), line_overlap })
    };
    Ok(Comparison {
        shared_files: files(left).intersection(&files(right)).cloned().collect(),
        line_overlap: overlap(&Vec::from_iter(verified(left)), &Vec::from_iter(verified(right))),
        matches: verified(left).filter_map(best_match).collect(),
        left: side(left, right),
        right: side(right, left),
    })
}

fn side(own: &Report, other: &Report) -> Side {
    let (grades, others): (Vec<_>, Vec<_>) =
        (verified(own).filter_map(Trace::grounding).collect(), verified(other).collect());
    Side {
        id: own.codemap.id.clone(),
        model: own.codemap.model.clone(),
        traces: own.steps.len(),
        verified: verified(own).count(),
        grounding: (!grades.is_empty()).then(|| grades.iter().sum::<f64>() / grades.len() as f64),
        own_files: files(own).difference(&files(other)).cloned().collect(),
        own_traces: verified(own)
            .filter(|&it| overlap(&[it], &others) == 0.0)
            .map(|it| it.id.clone())
            .collect(),
    }
}

fn verified(report: &Report) -> impl Iterator<Item = &Trace> {
    report.traces().map(|(_, trace)| trace).filter(|it| it.is_verified())
}

fn files(report: &Report) -> BTreeSet<String> {
    verified(report).flat_map(|it| &it.locations).map(|it| it.file.clone()).collect()
}

fn overlap(left: &[&Trace], right: &[&Trace]) -> f64 {
    let either = line_count(left.iter().chain(right));
    let both = line_count(left.iter()) + line_count(right.iter()) - either;
    both as f64 / either.max(1) as f64
}

/// How many different lines some traces cite.
fn line_count<'a>(traces: impl Iterator<Item = &'a &'a Trace>) -> u64 {
    let in_order: BTreeSet<_> = traces.flat_map(|it| &it.locations).collect();
    let mut reached = BTreeMap::new();
    let new_lines = in_order.into_iter().map(|location| {
        let last = reached.entry(&location.file).or_insert(0);
        let count =
            location.end_line.saturating_sub(location.start_line.saturating_sub(1).max(*last));
        *last = location.end_line.max(*last);
        u64::from(count)
    });
    new_lines.sum()
}
