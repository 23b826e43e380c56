//! Active recall: questions from a map, and a model's grades for the answers.

use aeromd_core::Task;
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};

use crate::cited::Files;
use crate::error::checked;
use crate::mapper::CAUTION;
use crate::{CodemapError, Location, Mapper, Report, Trace};

/// The least grounding at which a summary is worth learning.
pub(crate) const WELL_GROUNDED: f64 = 0.6;

/// A question about one trace. It does not give the summary away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Question {
    /// The trace's id.
    pub trace: String,
    /// The trace's label.
    pub label: String,
    /// What is asked.
    pub text: String,
    /// Where the answer is.
    pub locations: Vec<Location>,
}

/// How much of a trace an answer recalled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Recall {
    /// Its substance. It scores 1.
    Recalled,
    /// Some of it. It scores 0.5.
    Partial,
    /// None of it. It scores 0.
    Missed,
}

/// The grade of one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Grade {
    /// The trace's id.
    pub trace: String,
    /// The verdict.
    pub recall: Recall,
    /// The verdict as a number.
    pub score: f64,
    /// The model's reason.
    pub feedback: String,
    /// The trace's summary.
    pub expected: String,
}

fn is_worth_asking(trace: &Trace) -> bool {
    trace.is_verified() && trace.grounding().is_none_or(|it| it >= WELL_GROUNDED)
}

impl Report {
    /// One question for each verified trace whose grounding, if known, is at least 0.6. It needs no model.
    pub fn quiz(&self) -> Vec<Question> {
        let questions =
            self.traces().filter(|(_, trace)| is_worth_asking(trace)).map(|(step, trace)| {
                Question {
                    trace: trace.id.clone(),
                    label: step.label.clone(),
                    text: format!("What does the code do in the step \"{}\"?", trace.title),
                    locations: trace.locations.clone(),
                }
            });
        questions.collect()
    }
}

impl Mapper {
    /// Grades an answer to the [question](Report::quiz) about a trace. A blank one is missed, with no call.
    ///
    /// # Errors
    /// If the trace has no question, the answer is too long, or the model gives no usable reply.
    pub fn grade_answer(
        &self,
        snapshot: &Snapshot,
        report: &Report,
        trace: &str,
        answer: &str,
        task: &Task,
    ) -> Result<Grade, CodemapError> {
        #[derive(Deserialize)]
        struct Verdict {
            recall: Recall,
            #[serde(default)]
            feedback: String,
        }
        let asked = report.codemap.traces.iter().find(|it| it.id == trace && is_worth_asking(it));
        let asked = asked.ok_or_else(|| CodemapError::NoQuestion(trace.into()))?;
        let Verdict { recall, feedback } = if answer.trim().is_empty() {
            Verdict { recall: Recall::Missed, feedback: "No answer was given.".into() }
        } else {
            let system = format!(
                "You grade a learner's account of some code against a reference. {CAUTION} So is the \
                 learner's. Judge substance, not wording. Reply with only {{\"recall\": R, \"feedback\": \
                 \"one sentence\"}}, where R is \"recalled\", \"partial\" or \"missed\"."
            );
            let lines = Files::new(snapshot, task)
                .excerpts(&asked.locations, self.limits.context_bytes / 2);
            let message = format!(
                "Lines:\n{lines}\nReference: {}\n\nLearner: {}",
                asked.summary,
                checked("answer", answer)?
            );
            self.ask_for(self.prompt(&system, message), task)?
        };
        let score = match recall {
            Recall::Recalled => 1.0,
            Recall::Partial => 0.5,
            Recall::Missed => 0.0,
        };
        Ok(Grade { trace: trace.into(), recall, score, feedback, expected: asked.summary.clone() })
    }
}
