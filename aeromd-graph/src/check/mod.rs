mod problem;
mod references;
mod suggest;

use std::collections::BTreeMap;

use aeromd_core::{Coverage, Found, Language, Range, Scope};
pub use problem::{Problem, ProblemCode, Severity};
pub(crate) use references::reference_problems;
use serde::Serialize;
use suggest::Suggester;

use crate::{Cycle, Error, Snapshot};

/// What a [`check`](Snapshot::check) reports, and what makes it fail.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CheckOptions {
    severities: BTreeMap<ProblemCode, Severity>,
    scope: Scope,
    strict: bool,
}

impl CheckOptions {
    /// Reports this code with this severity, or not at all with [`Severity::Off`].
    pub fn severity(mut self, code: ProblemCode, severity: Severity) -> Self {
        self.severities.insert(code, severity);
        self
    }

    /// Reports only on these files. Their references still resolve against the whole workspace.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Whether incomplete coverage fails the check.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }
}

/// The result of a [`check`](Snapshot::check).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether there is no error, and under [`CheckOptions::strict`] no gap in coverage.
    pub passed: bool,
    /// The problems, by path and then by position.
    pub problems: Vec<Problem>,
    /// What was checked.
    #[serde(flatten)]
    pub coverage: Coverage,
}

impl CheckReport {
    /// How many problems have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }
}

impl Snapshot {
    /// Finds every broken reference, import cycle and orphan document.
    pub fn check(&self, options: &CheckOptions) -> CheckReport {
        let (index, scope) = (self.index(), &options.scope);
        let mut nodes: Vec<_> =
            index.records().map(|(_, it)| it).filter(|it| it.node.is_some()).collect();
        nodes.retain(|record| scope.contains(record.path()));
        nodes.sort_unstable_by_key(|record| record.path());

        let mut suggester = Suggester::new(index);
        let mut problems: Vec<_> = nodes
            .iter()
            .flat_map(|it| reference_problems(index, it, Some(&mut suggester)))
            .collect();
        let cycles = self.cycles_through(|path| scope.contains(path));
        problems.extend(cycles.iter().filter_map(|cycle| self.cycle_problem(cycle)));
        for orphan in self.orphans().items {
            if orphan.kind == Language::Markdown && scope.contains(&orphan.id) {
                let message = "no file links to this document, and it links to none".into();
                problems.push(Problem::new(
                    &orphan.id,
                    Range::default(),
                    ProblemCode::Orphan,
                    message,
                ));
            }
        }

        problems.retain_mut(|problem| {
            problem.severity = *options.severities.get(&problem.code).unwrap_or(&problem.severity);
            problem.severity != Severity::Off
        });
        problems.sort_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
        let coverage = self.coverage();
        let passed = problems.iter().all(|problem| problem.severity != Severity::Error)
            && (!options.strict || coverage.is_complete());
        CheckReport { passed, problems, coverage }
    }

    /// The problems of one file's references, at their default severities. Cycles and orphans
    /// belong to the whole graph, so only [`check`](Self::check) reports them.
    pub fn problems(&self, path: impl AsRef<str>) -> Result<Found<Problem>, Error> {
        let (_, record) = self.file(path.as_ref())?;
        let problems =
            reference_problems(self.index(), record, Some(&mut Suggester::new(self.index())));
        Ok(Found::new(problems, self.coverage()))
    }

    /// A cycle is reported once, at the import that starts its example.
    fn cycle_problem(&self, cycle: &Cycle) -> Option<Problem> {
        const STEPS_SHOWN: usize = 8;
        let first = cycle.example.first()?;
        let (target, _) = self.index().find(first.target.as_str())?;
        let (_, source) = self.index().find(first.source.as_str())?;
        let (reference, link) = source
            .links()
            .find(|(it, link)| it.kind().loads_code() && link.outcome.target() == Some(target))?;

        let mut steps: Vec<_> =
            cycle.example.iter().take(STEPS_SHOWN).map(|it| it.source.as_str()).collect();
        steps.extend((cycle.example.len() > STEPS_SHOWN).then_some("..."));
        steps.push(first.source.as_str());
        let message =
            format!("import cycle among {} files: {}", cycle.files.len(), steps.join(" -> "));
        Some(Problem::new(
            &first.source,
            crate::query::range_of(reference, link),
            ProblemCode::Cycle,
            message,
        ))
    }
}
