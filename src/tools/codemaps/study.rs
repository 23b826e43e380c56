//! The tools for learning from a saved map.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::codemap::{self, Comparison, Grade, Question};
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AskCodemap {
    id: String,
    question: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct MapAnswer {
    answer: String,
    /// The ids of the traces that it cites.
    citations: Vec<String>,
    /// Whether the model stopped at its length limit.
    truncated: bool,
}

impl Tool for AskCodemap {
    const NAME: &str = "aeromd_ask_codemap";
    const TITLE: &str = "Ask about a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Has the host's model answer from a saved map's verified traces.";
    type Output = MapAnswer;

    fn run(self, context: &Context) -> Result<MapAnswer, ToolError> {
        let report = context.codemaps().get(&self.id, context.task())?;
        let answer =
            context.mapper()?.ask(context.snapshot(), &report, &self.question, context.task())?;
        Ok(MapAnswer {
            answer: answer.text,
            citations: answer.citations,
            truncated: answer.truncated,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct QuizCodemap {
    id: String,
    /// The user's answers, for the host's model to grade.
    #[serde(default)]
    answers: Vec<Given>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Given {
    /// The question's `trace`.
    trace: String,
    answer: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Quiz {
    questions: Vec<Question>,
    /// One for each answer that was given.
    grades: Vec<Grade>,
    /// Their mean, from 0 to 1.
    score: Option<f64>,
}

impl Tool for QuizCodemap {
    const NAME: &str = "aeromd_quiz_codemap";
    const TITLE: &str = "Recall quiz";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Returns recall questions about a saved map, and grades any answers.";
    type Output = Quiz;

    fn run(self, context: &Context) -> Result<Quiz, ToolError> {
        let report = context.codemaps().get(&self.id, context.task())?;
        let questions = report.quiz();
        if self.answers.len() > questions.len() {
            return Err(ToolError::invalid(
                "answers",
                format_args!("expected at most {}, one for each question", questions.len()),
            ));
        }
        let mut grades = Vec::new();
        for Given { trace, answer } in &self.answers {
            grades.push(context.mapper()?.grade_answer(
                context.snapshot(),
                &report,
                trace,
                answer,
                context.task(),
            )?);
        }
        let score = (!grades.is_empty())
            .then(|| grades.iter().map(|it| it.score).sum::<f64>() / grades.len() as f64);
        Ok(Quiz { questions, grades, score })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CompareCodemaps {
    /// A map's id.
    left: String,
    /// Another's.
    right: String,
}

impl Tool for CompareCodemaps {
    const NAME: &str = "aeromd_compare_codemaps";
    const TITLE: &str = "Compare codemaps";
    const AREA: Area = Area::Codemaps;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Shows where two saved maps of one query cite the same lines.";
    type Output = Comparison;

    fn run(self, context: &Context) -> Result<Comparison, ToolError> {
        let [left, right] =
            [&self.left, &self.right].map(|id| context.codemaps().get(id, context.task()));
        Ok(codemap::compare(&left?, &right?)?)
    }
}
