//! What a change breaks: references that held before, names that are gone, and calls that no longer fit.

use std::collections::BTreeSet;

use aeromd_core::{FileKind, LanguageInfo, Scope, Task, WorkspacePath};
use aeromd_graph::{Baseline, CheckOptions, CheckReport, Problem, ProblemCode};

use crate::diff::Revised;
use crate::judge::Judge;
use crate::{ChangeError, Changes, Edit, Status};

impl Changes {
    /// The problems that the head has and the base has not. Besides those of any check, they are the
    /// uses of a name that is gone and the calls that no longer fit. A baseline in `options` is not used.
    ///
    /// # Errors
    /// If a file cannot be read, or the task is stopped.
    pub fn check(&self, options: &CheckOptions, task: &Task) -> Result<CheckReport, ChangeError> {
        let followed = |mut problem: Problem| {
            problem.path = self.followed(&problem.path).clone();
            problem
        };
        // A file that has moved can have been outside the scope.
        let scope = options.scope_for(ProblemCode::MissingName);
        let at_base = match scope.filter(|_| self.departed().next().is_none()) {
            Some(scope) => options.everywhere().scope(scope.clone()),
            None => options.everywhere(),
        };
        let known: Vec<_> =
            self.base.check(&at_base, task)?.problems.into_iter().map(followed).collect();
        let options = options.clone().baseline(Baseline::from_iter(&known)).fixtures(true);

        let scope = options.scope_for(ProblemCode::MissingName);
        let mut names =
            scope.map(|it| self.head.missing_names(it, task)).transpose()?.unwrap_or_default();
        let (uses, searched) = self.broken_uses(task)?;
        let imports: BTreeSet<_> = names.iter().map(|it| (it.path.clone(), it.range.end)).collect();
        names.extend(
            uses.into_iter().filter(|it| !imports.contains(&(it.path.clone(), it.range.end))),
        );

        names.extend(self.regressions());
        names.extend(self.lost_paths(task)?);
        let reported: BTreeSet<_> =
            names.iter().map(|it| (it.path.clone(), it.range.end)).collect();
        names.extend(
            self.leftovers(task)?
                .into_iter()
                .filter(|it| !reported.contains(&(it.path.clone(), it.range.end))),
        );

        let mut report = self.head().check_with(&options, Some(names), Vec::new());
        // Where a package is many files, the file graph has reported the name too.
        let is_name =
            |it: &Problem| matches!(it.code, ProblemCode::MissingName | ProblemCode::RemovedName);
        report.problems.dedup_by(|later, first| {
            is_name(later) && later.path == first.path && later.range.end == first.range.end
        });
        let gaps = self.head.coverage_of(&searched).analysis.skipped;
        report.coverage.analysis = report.coverage.analysis.skipping(gaps);
        Ok(report)
    }

    /// The changed files and what links to the pages among them, if the change only rewrites code
    /// and pages, and leaves every name, signature and import in place. A check of these is quick,
    /// and finds what such a change is likely to break.
    pub fn local_scope(&self) -> Option<Scope> {
        let is_local = |file: &Revised| {
            let language = LanguageInfo::of(file.change.path.name());
            file.change.status == Status::Modified
                && language.is_some_and(|it| matches!(it.kind, FileKind::Code | FileKind::Page))
                && file.before.names.is_subset(&file.after.names)
                && !file.lost_lines().any(|(_, line)| is_about_exports(line))
        };
        let is_reshaped = self.symbols.iter().any(|it| it.edit == Some(Edit::Signature));
        (!is_reshaped && self.revised.iter().all(is_local)).then_some(())?;
        let changed = || self.files().map(|it| &it.path);
        let pages = changed().filter(|it| LanguageInfo::is_page(it.name()));
        let linking = pages.flat_map(|it| self.head().referrers(it));
        Some(changed().chain(linking).fold(Scope::default(), Scope::with))
    }

    /// The broken uses, and the files that were searched for them.
    fn broken_uses(&self, task: &Task) -> Result<(Vec<Problem>, Vec<WorkspacePath>), ChangeError> {
        let lost = self.revised.iter().flat_map(|it| it.before.names.difference(&it.after.names));
        let reshaped = self
            .symbols
            .iter()
            .filter(|it| it.edit == Some(Edit::Signature) || it.status != Status::Modified);
        // A constructor is called by the name of its class, which also takes its fields.
        let callable = reshaped.flat_map(|change| {
            let mut names = change.symbol.id.name().rsplit('.');
            let (name, holder) = (names.next(), names.next());
            let is_new = change.status == Status::Added;
            let constructs = |_: &&str| {
                name.is_some_and(|it| CONSTRUCTORS.contains(&it))
                    || change.status == Status::Removed
            };
            name.filter(|_| !is_new).into_iter().chain(holder.filter(constructs))
        });
        let mut names: BTreeSet<_> =
            lost.map(|(_, name)| &**name).chain(callable).map(String::from).collect();
        let modules = Vec::from_iter(self.files().map(|it| &it.path));
        let files = Vec::from_iter(self.head.spellers(&mut names, &modules, task)?);

        let judge = Judge::new(self, names, task);
        let problems = self.head().threads().run(task, "uses", &files, |it| judge.file(it))?;
        task.check()?;
        Ok((problems.concat(), files))
    }
}

const CONSTRUCTORS: [&str; 2] = ["__init__", "constructor"];

/// Whether a line can pass on names that it does not spell.
fn is_about_exports(line: &str) -> bool {
    ["export ", "import *", "::*", "__all__"].iter().any(|it| line.contains(it))
}
