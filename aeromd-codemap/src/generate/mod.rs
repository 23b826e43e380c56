//! Writes a map in two phases: the model researches with read-only actions, then writes up.

mod actions;
mod draft;
mod research;

use aeromd_core::{ContentVersion, Interrupted, Task};
use aeromd_graph::Snapshot;
use draft::Draft;
use research::Findings;

use crate::error::checked;
use crate::mapper::CAUTION;
use crate::{Check, Codemap, CodemapError, Mapper, Reply, Report, verify};

/// OpenAI limits the size of an enum, and a long one is slow for a local model.
const MOST_CHOICES: usize = 100;

impl Mapper {
    /// Researches a query, writes a map of the answer, and verifies and [grades](Self::grade) it.
    /// The map is not saved.
    ///
    /// A map with faults goes back to the model once. Locations that are still wrong stay in it,
    /// and leave their traces unverified. Progress has the stages `research`, `write`, `verify`
    /// and `grade`.
    ///
    /// If the service fails or time runs out, the next call with this query takes up the research.
    ///
    /// # Errors
    /// If the query is blank or too long, the model gives no usable map, or the task is stopped.
    pub fn generate(
        &self,
        snapshot: &Snapshot,
        query: &str,
        task: &Task,
    ) -> Result<Report, CodemapError> {
        let query = checked("query", query)?;
        let task = &task.clone().timeout(self.clock.clone(), self.limits.time);
        let roots: Vec<_> = snapshot.roots().map(|it| it.location().unwrap_or(it.name())).collect();
        let name =
            format!("research-v1-{}.json", ContentVersion::of(&format!("{roots:?} {query}")));
        let earlier = self.store.read(&name).ok().flatten();
        let earlier = earlier.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();

        let mut findings = Findings::default();
        let written = self
            .research(snapshot, query, earlier, &mut findings, task)
            .and_then(|()| self.write_up(snapshot, query, &findings, task));
        let can_resume = written.as_ref().is_err_and(|error| match error {
            CodemapError::Model(error) => error.is_passing(),
            CodemapError::Reply(_) => true,
            other => other.interrupted() == Some(Interrupted::TimedOut),
        });
        // A store that fails only costs the next call its turns.
        match serde_json::to_vec(&findings.actions) {
            Ok(json) if can_resume && !findings.actions.is_empty() => {
                self.store.write(&name, &json)
            }
            _ => self.store.remove(&name),
        }
        .ok();
        self.grade(snapshot, written?, task)
    }

    fn write_up(
        &self,
        snapshot: &Snapshot,
        query: &str,
        findings: &Findings,
        task: &Task,
    ) -> Result<Report, CodemapError> {
        let choices =
            Vec::from_iter(findings.shown.iter().take(MOST_CHOICES).map(ToString::to_string));
        let (notes, listed) = (&findings.notes, choices.join(" "));
        let message = format!(
            "What you found:\n{notes}\nLocations to choose from: {listed}\nAny other lines that are shown above can be cited too.\n\nWrite the map that answers: {query}"
        );
        let files = findings.shown.iter().map(|it| &*it.file).collect();
        let system = format!("{} {CAUTION}", draft::INSTRUCTIONS);
        let mut prompt = self.prompt(&system, message).fitting(draft::schema(&choices, &files));
        let read = |reply: &Reply| {
            let draft: Draft = reply.json().map_err(CodemapError::Reply)?;
            let (map, faults) = draft.into_map(query)?;
            let map = Codemap { model: self.model.info(), log: findings.log.clone(), ..map };
            let mut report = verify::against(snapshot, map, &Default::default(), task)?;
            report.warnings.extend(faults.iter().chain(&findings.ending).cloned());
            Ok::<_, CodemapError>((report, faults))
        };

        task.report("write", 0, Some(2));
        let reply = self.model.complete(&prompt, task)?;
        let (first, complaints) = match read(&reply) {
            Ok((report, faults)) => {
                let complaints = [faults, faults_of(&report)].concat();
                (Some(report), complaints)
            }
            Err(CodemapError::Reply(fault)) => (None, vec![format!("your reply {fault}")]),
            Err(error) => return Err(error),
        };
        match first {
            Some(report) if complaints.is_empty() => Ok(report),
            first => {
                task.report("write", 1, Some(2));
                let faults = crate::cited::listed(complaints, 2000);
                let request = format!(
                    "That cannot be used:\n{faults}Reply with the whole map again, corrected and brief, as JSON alone."
                );
                prompt.respond(&reply, self.limits.context_bytes / 4, request);
                let second =
                    self.model.complete(&prompt, task).map_err(Into::into).and_then(|it| read(&it));
                match (second, first) {
                    (Ok((report, _)), _) => Ok(report),
                    (Err(error), Some(mut report)) if !error.is_cancellation() => {
                        report.warnings.push(format!("the map was not corrected: {error}"));
                        Ok(report)
                    }
                    (Err(error), _) => Err(error),
                }
            }
        }
    }
}

fn faults_of(report: &Report) -> Vec<String> {
    let mut faults = Vec::new();
    for (step, trace) in report.traces() {
        faults.extend(trace.locations.is_empty().then(|| format!("{} cites no lines", trace.id)));
        let unseen = step.claim.unseen_names.iter();
        faults.extend(
            unseen.map(|name| format!("{} names `{name}`, which its lines do not have", trace.id)),
        );
        for (location, check) in trace.locations.iter().zip(&step.checks) {
            if let Check::Invalid { reason } = check {
                faults.push(format!("{} cites {location}, but {reason}", trace.id));
            }
        }
    }
    faults
}
