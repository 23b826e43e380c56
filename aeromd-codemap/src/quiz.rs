//! Active recall: questions from a map, and a model's grades for the answers.

use aeromd_core::Task;
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};

use crate::cited::Files;
use crate::error::checked;
use crate::mapper::CAUTION;
use crate::{CodemapError, Location, Mapper, Report, Step, Support, Trace};

/// A question about one trace. It does not give the answer away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Question {
    /// The trace's id.
    pub trace: String,
    /// The trace's label.
    pub label: String,
    /// Which kind of question it is.
    pub kind: QuestionKind,
    /// What is asked.
    pub text: String,
    /// Where the answer is.
    pub locations: Vec<Location>,
    #[serde(skip)]
    expected: String,
}

/// What a [`Question`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum QuestionKind {
    /// What a step does.
    What,
    /// Where something is done.
    Where,
    /// What a step calls, or what calls it.
    Flow,
    /// Why a step exists.
    Why,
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
    /// What the map says.
    pub expected: String,
}

impl Report {
    /// One question for each verified trace that is not in doubt, with the kinds taking turns. It needs no model.
    pub fn quiz(&self) -> Vec<Question> {
        let sound = self
            .traces()
            .filter(|(step, it)| it.is_verified() && step.claim.support != Support::Doubted);
        let mut questions = Vec::<Question>::new();
        for (step, trace) in sound {
            let asked = |kind| questions.iter().filter(|it| it.kind == kind).count();
            let choice = self.questions_on(step, trace).min_by_key(|it| asked(it.0));
            questions.extend(choice.map(|(kind, text, expected)| Question {
                trace: trace.id.clone(),
                label: step.label.clone(),
                kind,
                text,
                locations: trace.locations.clone(),
                expected,
            }));
        }
        questions
    }

    /// Each question that a trace can answer, with that answer.
    fn questions_on(
        &self,
        step: &Step,
        trace: &Trace,
    ) -> impl Iterator<Item = (QuestionKind, String, String)> {
        let titles = |is_meant: &dyn Fn(&Step) -> bool| {
            let meant = self.traces().filter(|it| is_meant(it.0)).map(|it| it.1.title.as_str());
            Vec::from_iter(meant).join("; ")
        };
        let Trace { title, summary, motivation, locations, .. } = trace;
        let places = Vec::from_iter(locations.iter().map(Location::to_string)).join(", ");
        let all = [
            (
                QuestionKind::What,
                format!("What does the code do in the step \"{title}\"?"),
                summary.clone(),
            ),
            (
                QuestionKind::Flow,
                format!("What does the step \"{title}\" call?"),
                titles(&|it| step.confirmed.contains(&it.id)),
            ),
            (
                QuestionKind::Flow,
                format!("What calls the step \"{title}\"?"),
                titles(&|it| it.confirmed.contains(&step.id)),
            ),
            (
                QuestionKind::Where,
                format!("Which file or function does this? {summary}"),
                format!("{title}, at {places}"),
            ),
            (
                QuestionKind::Why,
                format!("Why is the step \"{title}\" needed?"),
                motivation.clone().unwrap_or_default(),
            ),
        ];
        all.into_iter()
            .filter(|(kind, _, expected)| *kind == QuestionKind::What || !expected.is_empty())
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
        let asked = report.quiz().into_iter().find(|it| it.trace == trace);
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
                "Lines:\n{lines}\nQuestion: {}\nReference: {}\n\nLearner: {}",
                asked.text,
                asked.expected,
                checked("answer", answer)?
            );
            self.ask_for(self.prompt(&system, message), task)?
        };
        let score = match recall {
            Recall::Recalled => 1.0,
            Recall::Partial => 0.5,
            Recall::Missed => 0.0,
        };
        Ok(Grade { trace: trace.into(), recall, score, feedback, expected: asked.expected })
    }
}
