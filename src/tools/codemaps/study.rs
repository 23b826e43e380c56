//! The tools for learning from a saved map.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::codemap;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AskCodemap {
    id: String,
    question: String,
}

impl Tool for AskCodemap {
    const NAME: &str = "aeromd_ask_codemap";
    const TITLE: &str = "Ask about a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Has the host's model answer from a saved map's verified traces.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let report = context.library().get(&self.id, context.task())?;
        let answer =
            context.mapper()?.ask(context.snapshot(), &report, &self.question, context.task())?;
        Ok(
            json!({"answer": answer.text, "citations": answer.citations, "truncated": answer.truncated}),
        )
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

impl Tool for QuizCodemap {
    const NAME: &str = "aeromd_quiz_codemap";
    const TITLE: &str = "Recall quiz";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Fetches;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Returns recall questions about a saved map, and grades any answers.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let report = context.library().get(&self.id, context.task())?;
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
        Ok(json!({"questions": questions, "grades": grades, "score": score}))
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

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let [left, right] =
            [&self.left, &self.right].map(|id| context.library().get(id, context.task()));
        Ok(json!(codemap::compare(&left?, &right?)?))
    }
}
