//! The first phase: one action a turn, until the model is done or a limit is reached.

use aeromd_core::{Interrupted, Scope, Task};
use aeromd_graph::Snapshot;

use super::actions::{self, Action, Explorer};
use crate::cited::{self, Files};
use crate::mapper::CAUTION;
use crate::{CodemapError, Location, LogEntry, Mapper, Reply};

/// A model that cannot write an action this many times running will not learn to.
const MOST_STRIKES: usize = 2;

#[derive(Default)]
pub(super) struct Findings {
    /// Each action with what it showed.
    pub(super) notes: String,
    pub(super) log: Vec<LogEntry>,
    /// Those that the model chose, by which a later call can find the same again.
    pub(super) actions: Vec<Action>,
    /// The stretches that a map can cite.
    pub(super) shown: Vec<Location>,
    /// Why research stopped before the model was done.
    pub(super) ending: Option<String>,
}

impl Mapper {
    pub(super) fn research(
        &self,
        snapshot: &Snapshot,
        query: &str,
        earlier: Vec<Action>,
        findings: &mut Findings,
        whole: &Task,
    ) -> Result<(), CodemapError> {
        let half = whole.time_left().unwrap_or(self.limits.time) / 2;
        let task = &whole.silent().timeout(self.clock.clone(), half);
        // The rest is kept for the write-up and its correction.
        let room = self.limits.context_bytes / 4 * 3;
        let mut explorer = Explorer {
            files: Files::new(snapshot, task),
            graph: snapshot.into(),
            searcher: &self.searcher,
            limit: room / 6,
            shown: Vec::new(),
        };

        let hubs = snapshot.hubs(&Scope::default(), 6, &whole.silent())?.items;
        let hubs: Vec<_> = hubs.iter().map(|it| cited::spelled(&it.id)).collect();
        let matches = findings.record(&mut explorer, &Action::Context { query: query.into() });
        let opening = format!(
            "Question: {query}\n\nMuch-imported files, as a hint only: {}\n\n{matches}",
            hubs.join(", ")
        );
        findings.actions.clear();
        // A server that drops the start of a long conversation still keeps this.
        let system = format!("{} {CAUTION}\nQuestion: {query}", actions::INSTRUCTIONS);
        let mut prompt = self.prompt(&system, opening).fitting(actions::schema());
        for action in earlier {
            if prompt.bytes() + explorer.limit <= room {
                let reply = Reply::new(serde_json::json!(action).to_string(), false);
                prompt.respond(&reply, 500, findings.record(&mut explorer, &action));
            }
        }

        let (mut turns, mut strikes) = (0, 0);
        let limit: String = loop {
            whole.check()?;
            match () {
                () if strikes == MOST_STRIKES => {
                    break "the model's replies were no actions".into();
                }
                () if turns == self.limits.turns => break "its turns ran out".into(),
                () if prompt.bytes() + explorer.limit > room => {
                    break "its size limit was reached".into();
                }
                () => whole.report("research", turns, Some(self.limits.turns)),
            }
            turns += 1;
            let reply = match self.model.complete(&prompt, task) {
                Err(error) if error.interrupted() == Some(Interrupted::TimedOut) => {
                    break "its time ran out".into();
                }
                // Writing up is another, smaller conversation, which may well be answered.
                Err(error)
                    if error.interrupted().is_none()
                        && !error.is_passing()
                        && !findings.actions.is_empty() =>
                {
                    break error.to_string();
                }
                reply => reply?,
            };
            let action = reply.json();
            strikes = if action.is_ok() { 0 } else { strikes + 1 };
            let answer = match action {
                Ok(Action::Done) => return Ok(()),
                Ok(action) => findings.record(&mut explorer, &action),
                Err(fault) => format!("Your reply {fault}. Reply with one action, as JSON alone."),
            };
            prompt.respond(&reply, 500, answer);
        };
        findings.ending = Some(format!("research stopped early: {limit}"));
        Ok(())
    }
}

impl Findings {
    /// Runs an action, and returns what to tell the model.
    fn record(&mut self, explorer: &mut Explorer<'_>, action: &Action) -> String {
        let mut input = serde_json::json!(action);
        let heading = input.to_string();
        let tool = input.as_object_mut().and_then(|it| it.remove("action")).unwrap_or_default();
        let entry = LogEntry {
            tool: tool.as_str().unwrap_or_default().into(),
            input,
            rest: Default::default(),
        };
        if self.log.contains(&entry) {
            return "You have done that already. Choose another action, or done.".into();
        }
        match explorer.run(action) {
            Ok(shown) => {
                let note = format!(
                    "{heading}\n{}",
                    if shown.is_empty() { "Nothing was found.\n" } else { &shown }
                );
                self.notes.extend([&note, "\n"]);
                self.shown.clone_from(&explorer.shown);
                self.log.push(entry);
                self.actions.push(action.clone());
                note
            }
            Err(error) => format!("That failed: {error}"),
        }
    }
}
