//! The problems of one file's references.

use std::collections::BTreeMap;

use aeromd_core::{Range, WorkspacePath};
use aeromd_parse::{Notation, Reference};

use super::anchors::{Verdict, verdict};
use super::ignores::Ignores;
use super::includes::closes_a_loop;
use super::layers::is_import;
use super::suggest::Suggester;
use super::{CheckOptions, Problem, ProblemCode, Severity};
use crate::index::{FileId, Record};
use crate::query::range_of;
use crate::resolve::{Inferred, Link, Outcome, fragment_of, has_scheme, resolver_of};
use crate::{Evidence, Rule, Snapshot};

pub(crate) struct Checker<'a> {
    snapshot: &'a Snapshot,
    severities: BTreeMap<ProblemCode, Severity>,
    working_directory: Option<WorkspacePath>,
    suggester: Option<Suggester<'a>>,
    pub(super) ignores: Ignores,
    /// How many of the references so far only a build can check.
    pub(super) unchecked: usize,
    /// A warning for each inferred rewrite, at the first link that needed it.
    pub(super) rewrites: BTreeMap<&'a Inferred, Problem>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, options: &CheckOptions) -> Self {
        Self {
            severities: options.severities.clone(),
            working_directory: options.working_directory.clone(),
            suggester: Some(Suggester::new(snapshot)),
            ..Self::plain(snapshot)
        }
    }

    /// One that makes no suggestions, since those depend on the whole workspace.
    pub(crate) fn plain(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            severities: BTreeMap::new(),
            working_directory: None,
            suggester: None,
            ignores: Ignores::default(),
            unchecked: 0,
            rewrites: BTreeMap::new(),
        }
    }

    /// The problems of one file, in the order of its text.
    pub(crate) fn file(&mut self, path: &WorkspacePath) -> Vec<Problem> {
        let snapshot = self.snapshot;
        let refusals = snapshot.setup().refused.iter().filter(|(file, _)| file == path);
        let mut problems: Vec<_> = refusals
            .map(|(_, it)| Problem::new(path, it.range, ProblemCode::Config, it.message.clone()))
            .collect();
        if let Some((id, source)) = snapshot.index().find(path.as_str()) {
            for (reference, link) in source.links() {
                self.link((id, source), reference, link, &mut problems);
            }
        }
        self.unchecked += problems.iter().filter(|it| it.code == ProblemCode::Unchecked).count();
        problems.into_iter().filter_map(|problem| self.reported(problem)).collect()
    }

    /// A problem as it is reported, unless a comment silences it or it is off.
    pub(super) fn reported(&mut self, problem: Problem) -> Option<Problem> {
        let is_silenced = self.ignores.silence(self.snapshot, &problem);
        self.graded(problem).filter(|_| !is_silenced)
    }

    /// A problem with the severity that the options or the configuration give it, unless it is off.
    pub(super) fn graded(&self, problem: Problem) -> Option<Problem> {
        let configured =
            || self.snapshot.config(&problem.path).severity(problem.code, &problem.path);
        let severity = self.severities.get(&problem.code).copied().unwrap_or_else(configured);
        (severity != Severity::Off).then_some(Problem { severity, ..problem })
    }

    /// A file's name in a message.
    pub(super) fn shown(&self, path: &WorkspacePath) -> String {
        let relative = self.working_directory.as_ref().and_then(|folder| path.relative_to(folder));
        relative.unwrap_or_else(|| path.to_string())
    }

    fn link(
        &mut self,
        (own, source): (FileId, &Record),
        reference: &Reference,
        link: &Link,
        problems: &mut Vec<Problem>,
    ) {
        let index = self.snapshot.index();
        let text = || Evidence::written(reference, link);
        let unchecked = || format!("only a build can tell whether `{}` exists", text());
        // What answers at an address that is not declared is only known in part.
        let is_guessed = has_scheme(reference.target())
            && reference.notation() == Notation::Url
            && !self.snapshot.config(source.path()).declares(reference.target());
        let mut report = |code, message, suggestion| {
            let is_lacking = matches!(code, ProblemCode::Missing | ProblemCode::MissingAnchor);
            let code = if is_guessed && is_lacking { ProblemCode::OwnAddress } else { code };
            let problem =
                Problem::at(source.path(), range_of(reference, link), code, message, text());
            problems.push(problem.suggesting(suggestion));
        };
        let rewritten = self.snapshot.rewritten(source.path(), reference, &link.outcome);
        if let Some((inferred, outcome)) = &rewritten {
            let (path, range) = (source.path(), range_of(reference, link));
            self.rewrites.entry(inferred).or_insert_with(|| rewrite_problem(inferred, path, range));
            if outcome.target().is_some() {
                report(ProblemCode::Unchecked, unchecked(), None);
            }
        }
        match rewritten.as_ref().map_or(&link.outcome, |it| &it.1) {
            // A name can mean a note in any folder.
            Outcome::Missing
                if reference.notation() == Notation::WikiName
                    && self.snapshot.is_partly_absent() =>
            {
                let message =
                    format!("`{}` may be among the files that are not checked out", text());
                report(ProblemCode::Unchecked, message, None);
            }
            Outcome::Missing => {
                let likely = self
                    .suggester
                    .as_mut()
                    .and_then(|it| it.file(source.path(), reference, &text()));
                let fault = resolver_of(reference).map_or("", |it| it.fault(reference));
                let code = resolver_of(reference)
                    .map_or(ProblemCode::Missing, |resolver| resolver.missing_code(reference));
                report(code, format!("`{}` {fault}", text()), likely);
            }
            Outcome::Ambiguous(candidates) => {
                let message = format!("`{}` could mean {}", text(), self.some_of(candidates));
                report(ProblemCode::Ambiguous, message, None);
            }
            Outcome::Outside => {
                report(
                    ProblemCode::Outside,
                    format!("`{}` leads outside the workspace", text()),
                    None,
                );
            }
            &Outcome::Resolved { target: id, rule, inexact, past_end } => {
                let Some(target) = index.get(id).map(Record::path) else { return };
                if is_import(reference)
                    && let Some(rule) =
                        self.snapshot.config(source.path()).objection(source.path(), target)
                {
                    report(ProblemCode::Layer, format!("`{}` breaks a rule: {rule}", text()), None);
                }
                if inexact {
                    let reader = rule.generator().map_or("GitHub".into(), |it| it.to_string());
                    let exact = match (rule.generator(), &self.suggester) {
                        (Some(_), Some(_)) => self
                            .snapshot
                            .spelled((source.path(), ""), reference, (target, rule), target)
                            .map(|it| it.1),
                        _ => exact_link(source.path(), target),
                    };
                    report(
                        ProblemCode::Inexact,
                        format!("{reader} would not follow `{}`", text()),
                        exact,
                    );
                }
                if reference.includes_whole() && closes_a_loop(index, own, id) {
                    report(
                        ProblemCode::IncludeLoop,
                        format!("`{}` includes this page again, without end", text()),
                        None,
                    );
                }
                let Some(fragment) = fragment_of(reference) else { return };
                let lacks =
                    |checker: &Self| format!("`{}` has no `#{fragment}`", checker.shown(target));
                let site = self.snapshot.setup().sites.of(target);
                let is_unmodelled = rule == Rule::Rewrite
                    || (rule.generator().is_some()
                        && site.is_some_and(|it| it.has_unmodelled_ids()));
                match verdict(index, (own, id), reference, rule, &fragment, is_unmodelled) {
                    _ if past_end => report(
                        ProblemCode::MissingAnchor,
                        lacks(self) + ", since it is shorter",
                        None,
                    ),
                    Verdict::Holds => {}
                    Verdict::Unchecked => report(ProblemCode::Unchecked, unchecked(), None),
                    Verdict::Lacking(anchors) => {
                        let likely = self
                            .suggester
                            .as_mut()
                            .and_then(|it| it.anchor(reference, rule, &fragment, anchors));
                        report(ProblemCode::MissingAnchor, lacks(self), likely);
                    }
                }
            }
            Outcome::Unchecked => report(ProblemCode::Unchecked, unchecked(), None),
            Outcome::Excluded | Outcome::External => {}
        }
    }

    fn some_of(&self, candidates: &[WorkspacePath]) -> String {
        const SHOWN: usize = 5;
        let mut names: Vec<_> =
            candidates.iter().take(SHOWN).map(|it| format!("`{}`", self.shown(it))).collect();
        if candidates.len() > SHOWN {
            names.push(format!("{} more", candidates.len() - SHOWN));
        }
        names.join(" or ")
    }
}

fn rewrite_problem((rewrite, count): &Inferred, path: &WorkspacePath, range: Range) -> Problem {
    let [from, to] = [&rewrite.from, &rewrite.to].map(|it| serde_json::Value::from(it.as_str()));
    let message = format!(
        "{count} targets exist only if {from} stands for {to}; if it does, put `rewrites.{from} = {to}` in `aeromd.toml`, and else mend them"
    );
    Problem::at(path, range, ProblemCode::Rewrite, message, rewrite.from.clone())
}

fn exact_link(source: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
    let path = target.relative_to(&source.parent()?).filter(|path| !path.is_empty())?;
    Some(crate::encode_path(&path))
}
