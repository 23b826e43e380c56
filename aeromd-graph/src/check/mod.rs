mod anchors;
mod baseline;
mod ignores;
pub(crate) mod includes;
mod layers;
mod lost;
mod paths;
mod problem;
mod references;
pub(crate) mod suggest;

use std::collections::BTreeMap;

use aeromd_core::{
    Coverage, Found, LanguageInfo, Order, Range, Scope, SkipReason, Skipped, Task, WorkspacePath,
};
pub use baseline::{Baseline, BaselineError};
pub use lost::Earlier;
pub use problem::{Problem, ProblemCode, Severity};
pub(crate) use references::Checker;
use serde::Serialize;

use crate::index::Record;
use crate::{Cycle, Error, FileCategory, Rule, Site, Snapshot};

/// What a [`check`](Snapshot::check) reports, and what makes it fail.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CheckOptions {
    severities: BTreeMap<ProblemCode, Severity>,
    scope: Scope,
    strict: bool,
    shows_fixtures: bool,
    working_directory: Option<WorkspacePath>,
    baseline: Baseline,
    found_elsewhere: Vec<Problem>,
}

impl CheckOptions {
    /// Reports this code with this severity, or not at all with [`Severity::Off`], whatever the
    /// [`Config`](crate::Config) says.
    pub fn severity(mut self, code: ProblemCode, severity: Severity) -> Self {
        self.severities.insert(code, severity);
        self
    }

    /// Reports only on these files. Their references still resolve against the whole workspace.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Names files in messages by their paths from this folder, and not by their ids.
    pub fn seen_from(self, folder: WorkspacePath) -> Self {
        Self { working_directory: Some(folder), ..self }
    }

    /// Leaves out the problems that a baseline lists.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    /// Reports these problems too. Severities, comments and the baseline apply to them alike.
    pub fn adding(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.found_elsewhere.extend(problems);
        self
    }

    /// The same options for all files, with no baseline.
    pub fn everywhere(&self) -> Self {
        Self { severities: self.severities.clone(), shows_fixtures: true, ..Self::default() }
    }

    /// Whether the problems in [fixtures](FileCategory::Fixture) are listed, and not only counted. They
    /// always are if the scope holds nothing else.
    pub fn fixtures(self, shows_fixtures: bool) -> Self {
        Self { shows_fixtures, ..self }
    }

    /// The files in which to look for a code, unless these options turn it off.
    pub fn scope_for(&self, code: ProblemCode) -> Option<&Scope> {
        (self.severities.get(&code) != Some(&Severity::Off)).then_some(&self.scope)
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
    /// How many problems were left out because the baseline lists them.
    pub known: usize,
    /// How many that it lists no longer occur.
    pub mended: usize,
    /// How many were left out because they are in fixtures.
    #[serde(rename = "inFixtures")]
    pub in_fixtures: usize,
    /// How many references only a build can check.
    pub unchecked: usize,
    /// The sites whose rules were applied.
    pub sites: Vec<Site>,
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
    /// Finds every broken reference and import cycle.
    pub fn check(&self, options: &CheckOptions) -> CheckReport {
        self.check_with(options, None, Vec::new())
    }

    /// The same with the `missing-name` problems if they were sought, and the gaps in that search.
    /// The options apply to them alike.
    pub fn check_with(
        &self,
        options: &CheckOptions,
        names: Option<Vec<Problem>>,
        gaps: Vec<Skipped>,
    ) -> CheckReport {
        let unsought = names.is_none().then_some(ProblemCode::MissingName);
        let scope = &options.scope;
        let mut checker = Checker::new(self, options);
        let refused = self.setup().refused.iter().map(|(file, _)| file.clone());
        let nodes = self.paths(|record| record.node.is_some() && scope.contains(record.path()));
        // A check of nothing but unread files has checked nothing.
        let is_unread = |record: &Record| {
            record.unread_format().is_some_and(|it| !it.has_only_paths())
                && scope.contains(record.path())
        };
        let unread = (nodes.is_empty() && !scope.is_everything()).then(|| self.paths(is_unread));
        let mut coverage = self.coverage_about(unread.iter().flatten());
        coverage.analysis = coverage.analysis.skipping(gaps).reading_paths();
        let mut problems: Vec<_> =
            nodes.iter().cloned().chain(refused).flat_map(|it| checker.file(&it)).collect();

        let mut extra = [names.unwrap_or_default(), options.found_elsewhere.clone()].concat();
        let mut with_paths = nodes.clone();
        with_paths.extend(self.files_with_hard_paths(|it| scope.contains(it)));
        extra.extend(self.threads().map(&with_paths, |it| self.missing_paths(it)).concat());
        extra.extend(self.layer_problems());
        let has_rules = !self.setup().extensions.rules.is_empty();
        let ruled = has_rules.then(|| self.paths(|it| it.is_file() && scope.contains(it.path())));
        let ruled = self.threads().map(&ruled.unwrap_or_default(), |it| self.host_problems(it));
        let (found, failures): (Vec<_>, Vec<_>) = ruled.into_iter().unzip();
        extra.extend(found.concat());
        coverage.analysis = coverage.analysis.skipping(failures.concat());
        extra.extend(std::mem::take(&mut checker.rewrites).into_values());
        if nodes.iter().any(|it| checker.graded(orphan_problem(it)).is_some()) {
            match self.unreached_pages(scope, &Task::default()) {
                Ok(pages) => {
                    let orphans = pages.items.iter().filter(|it| !it.is_in_doubt());
                    extra.extend(orphans.map(|it| orphan_problem(&it.path)));
                }
                Err(error) => {
                    let roots = self.sources().root_paths();
                    let gaps = roots.map(|it| Skipped::new(it, SkipReason::Stale, &error));
                    coverage.analysis = coverage.analysis.skipping(gaps);
                }
            }
        }
        extra.retain(|problem| scope.contains(&problem.path));
        let cycles = self.cycles_through(|path| scope.contains(path));
        extra.extend(cycles.iter().filter_map(|cycle| self.cycle_problem(cycle, &checker)));
        // A path that is missing can be stale too.
        let missing = extra.iter().filter(|it| it.code == ProblemCode::Missing);
        let missing: Vec<_> = missing.map(|it| (it.path.clone(), it.range)).collect();
        extra.retain(|it| {
            it.code != ProblemCode::StalePath || !missing.contains(&(it.path.clone(), it.range))
        });
        extra.order_by(|a, b| (&a.path, a.range, a.code).cmp(&(&b.path, b.range, b.code)));
        extra.dedup_by(|a, b| {
            (&a.path, a.range, a.code, &a.target) == (&b.path, b.range, b.code, &b.target)
                && a.code == ProblemCode::Missing
        });
        problems.extend(extra.into_iter().filter_map(|it| checker.reported(it)));
        let unused = nodes.iter().flat_map(|file| checker.ignores.unused(self, file, unsought));
        problems.extend(unused.filter_map(|it| checker.graded(it)));
        problems.order_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));

        let (mut baseline, found) = (options.baseline.clone(), problems.len());
        problems.retain(|problem| !baseline.take(problem));
        let (known, listed) = (found - problems.len(), problems.len());
        let is_fixture = |it: &WorkspacePath| self.is_fixture(it);
        if !options.shows_fixtures && !nodes.iter().all(is_fixture) {
            problems.retain(|problem| !is_fixture(&problem.path));
        }
        // The rest of a project holds none of the references that were to be checked.
        let is_covered = coverage.skipped().all(|gap| gap.reason == SkipReason::PartOfProject);
        let passed = problems.iter().all(|problem| problem.severity != Severity::Error)
            && (!options.strict || is_covered);
        CheckReport {
            passed,
            known,
            in_fixtures: listed - problems.len(),
            mended: baseline.count(|path| self.path(path).is_ok_and(|it| scope.contains(&it))),
            problems,
            unchecked: checker.unchecked,
            sites: self.sites(),
            coverage,
        }
    }

    /// The problems of one file's references, at their configured severities. Cycles, orphans and
    /// unused ignores belong to the whole graph, so only [`check`](Self::check) reports them.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn problems(&self, path: impl AsRef<str>) -> Result<Found<Problem>, Error> {
        self.problems_with(&self.path(path)?, Vec::new())
    }

    /// The same with more problems of that file, to which its configuration and comments apply alike.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn problems_with(
        &self,
        path: &WorkspacePath,
        more: Vec<Problem>,
    ) -> Result<Found<Problem>, Error> {
        let (_, record) = self.file(path.as_str())?;
        let mut problems = Checker::new(self, &CheckOptions::default()).file(path);
        let (ruled, failures) = self.host_problems(path);
        problems.extend(self.reported([more, self.missing_paths(path), ruled].concat()));
        problems.order_by_key(|problem| problem.range.start);
        let mut coverage = self.coverage_of(record);
        coverage.analysis = coverage.analysis.skipping(failures);
        Ok(Found::new(problems, coverage))
    }

    /// Problems at their configured severities, without those that are off or that a comment silences.
    pub fn reported(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let mut checker = Checker::plain(self);
        problems.into_iter().filter_map(|problem| checker.reported(problem)).collect()
    }

    /// Problems in groups that one repair would mend, such as all the links to one missing file. The
    /// groups keep the order of their first problems.
    pub fn by_cause<'a>(&self, problems: &'a [Problem]) -> Vec<Vec<&'a Problem>> {
        let (mut places, mut groups) = (BTreeMap::new(), Vec::<Vec<_>>::new());
        for problem in problems {
            let sought = || {
                let reference =
                    self.reference_of(problem).filter(|_| problem.code == ProblemCode::Missing)?;
                Some(match self.sought(&problem.path, reference)? {
                    (path, Rule::UniqueName) => path.name().to_lowercase(),
                    (path, _) => format!("/{path}"),
                })
            };
            let cause = (
                problem.code,
                problem.severity,
                sought().unwrap_or_else(|| problem.message.clone()),
            );
            let place = *places.entry(cause).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(problem);
        }
        groups
    }

    /// The reference that a problem is about, if it is about a whole one.
    pub fn reference_of(&self, problem: &Problem) -> Option<&aeromd_parse::Reference> {
        let references = self.facts(&problem.path).ok()?.references();
        let from_there =
            &references[references.partition_point(|it| it.range().start < problem.range.start)..];
        from_there
            .iter()
            .take_while(|it| it.range().start == problem.range.start)
            .find(|it| it.range() == problem.range)
    }

    /// Whether a file is an input of tests. Deep among them, so is what is no test and is not imported.
    fn is_fixture(&self, file: &WorkspacePath) -> bool {
        let tests = file.ancestors().skip(1).position(|it| matches!(it.name(), "test" | "tests"));
        let name = file.name().to_lowercase();
        let is_input = |depth: usize| match LanguageInfo::of(&name) {
            _ if LanguageInfo::is_page(&name) => depth > 0 && !name.starts_with("readme"),
            Some(language) if language.loads_in_order => {
                let is_a_test = ["test", "spec", "__init__"].iter().any(|it| name.contains(it));
                depth > 1 && !is_a_test && self.referrers(file).next().is_none()
            }
            _ => false,
        };
        FileCategory::of(file) == Some(FileCategory::Fixture) || tests.is_some_and(is_input)
    }

    /// A cycle is reported once, at the import that starts its example.
    fn cycle_problem(&self, cycle: &Cycle, checker: &Checker<'_>) -> Option<Problem> {
        const STEPS_SHOWN: usize = 8;
        let first = cycle.example.first()?;
        let (target, _) = self.index().find(first.target.as_str())?;
        let (_, source) = self.index().find(first.source.as_str())?;
        let (reference, link) = source
            .links()
            .find(|(it, link)| it.loads_at_start() && link.outcome.target() == Some(target))?;

        let mut steps: Vec<_> =
            cycle.example.iter().take(STEPS_SHOWN).map(|it| checker.shown(&it.source)).collect();
        steps.extend((cycle.example.len() > STEPS_SHOWN).then(|| "...".into()));
        steps.push(checker.shown(&first.source));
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

fn orphan_problem(page: &WorkspacePath) -> Problem {
    let message = "nothing leads to this page; link to it, or delete it".into();
    Problem::new(page, Range::default(), ProblemCode::Orphan, message)
}
