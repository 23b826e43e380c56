//! The problems of one file's references.

use std::collections::BTreeMap;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Anchors, Notation, Reference};

use super::suggest::Suggester;
use super::{CheckOptions, Problem, ProblemCode, Severity};
use crate::index::Record;
use crate::query::range_of;
use crate::resolve::{Link, LocalTarget, Outcome, named_anchor, resolver_of};
use crate::{Evidence, Snapshot};

pub(crate) struct Checker<'a> {
    snapshot: &'a Snapshot,
    severities: BTreeMap<ProblemCode, Severity>,
    standpoint: Option<WorkspacePath>,
    suggester: Option<Suggester<'a>>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, options: &CheckOptions) -> Self {
        let CheckOptions { severities, standpoint, .. } = options.clone();
        Self { snapshot, severities, standpoint, suggester: Some(Suggester::new(snapshot)) }
    }

    /// One that makes no suggestions, since those depend on the whole workspace.
    pub(crate) fn plain(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, severities: BTreeMap::new(), standpoint: None, suggester: None }
    }

    /// The problems of one file, in the order of its text.
    pub(crate) fn file(&mut self, path: &WorkspacePath) -> Vec<Problem> {
        let snapshot = self.snapshot;
        let refusals = snapshot.setup().refused.iter().filter(|(file, _)| file == path);
        let mut problems: Vec<_> = refusals
            .map(|(_, it)| Problem::new(path, it.range, ProblemCode::Config, it.message.clone()))
            .collect();
        if let Some((_, source)) = snapshot.index().find(path.as_str()) {
            for (reference, link) in source.links() {
                self.link(source, reference, link, &mut problems);
            }
        }
        problems.into_iter().filter_map(|problem| self.graded(problem)).collect()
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
        let relative = self.standpoint.as_ref().and_then(|folder| path.relative_to(folder));
        relative.unwrap_or_else(|| path.to_string())
    }

    fn link(
        &mut self,
        source: &Record,
        reference: &Reference,
        link: &Link,
        problems: &mut Vec<Problem>,
    ) {
        let index = self.snapshot.index();
        let text = || Evidence::written(reference, link);
        let mut report = |code, message, suggestion| {
            let problem =
                Problem::at(source.path(), range_of(reference, link), code, message, text());
            problems.push(problem.suggesting(suggestion));
        };
        match &link.outcome {
            Outcome::Missing => {
                let likely = self
                    .suggester
                    .as_mut()
                    .and_then(|it| it.file(source.path(), reference, &text()));
                let fault = resolver_of(reference).map_or("", |it| it.fault(reference));
                report(ProblemCode::Missing, format!("`{}` {fault}", text()), likely);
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
            &Outcome::Resolved { target, inexact, .. } => {
                let Some(target) = index.get(target) else { return };
                if inexact {
                    let message = format!("GitHub would not follow `{}`", text());
                    report(ProblemCode::Inexact, message, exact_link(source.path(), target.path()));
                }
                if let Some((fragment, anchors)) = missing_fragment(reference, target) {
                    let likely = self
                        .suggester
                        .as_mut()
                        .and_then(|it| it.anchor(reference, &fragment, anchors));
                    let message = format!("`{}` has no `#{fragment}`", self.shown(target.path()));
                    report(ProblemCode::MissingAnchor, message, likely);
                }
            }
            Outcome::Excluded | Outcome::External | Outcome::Unchecked => {}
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

fn exact_link(source: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
    let path = target.relative_to(&source.parent()?).filter(|path| !path.is_empty())?;
    Some(crate::encode_path(&path))
}

/// The fragment of a link, if its target is readable Markdown that lacks it.
fn missing_fragment<'a>(
    reference: &Reference,
    target: &'a Record,
) -> Option<(String, &'a Anchors)> {
    let node = target.node.as_ref().filter(|node| node.language == Language::Markdown)?;
    node.parsed.version?;
    let anchors = node.parsed.facts.anchors();
    let LocalTarget { fragment, query, path } = LocalTarget::of(reference)?;
    let fragment = fragment?;
    let id = fragment.split(":~:").next().unwrap_or_default();
    // GitHub numbers the lines of the plain view, and gives a folder's page an anchor.
    let is_githubs = (query.contains("plain=1") && id.starts_with('L'))
        || (id == "readme" && !path.is_empty() && Language::of(&path).is_none());
    let holds = id.is_empty()
        || id.eq_ignore_ascii_case("top")
        || (is_githubs && reference.notation() == Notation::Url)
        || named_anchor(anchors, reference.notation(), &fragment).is_some();
    (!holds).then(|| (fragment.into_owned(), anchors))
}
