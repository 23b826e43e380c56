//! The problems of one file's references.

use std::fmt::Display;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Anchors, Notation, Reference};

use super::suggest::Suggester;
use super::{Problem, ProblemCode};
use crate::Evidence;
use crate::index::{Index, Record};
use crate::query::range_of;
use crate::resolve::{LocalTarget, Outcome, is_explicitly_relative, named_anchor};

/// The problems of `source`, in the order of its text. They have suggestions only if a
/// `suggester` is given, since those depend on the whole workspace.
pub(crate) fn reference_problems(
    index: &Index,
    source: &Record,
    mut suggester: Option<&mut Suggester<'_>>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (reference, link) in source.links() {
        let text = || Evidence::new(index, source, reference, link).text;
        let problem =
            |code, message| Problem::new(source.path(), range_of(reference, link), code, message);
        match &link.outcome {
            Outcome::Missing => {
                let likely =
                    suggester.as_mut().and_then(|it| it.file(source.path(), reference, &text()));
                let is_bare = reference.notation() == Notation::Specifier
                    && !is_explicitly_relative(reference.target());
                let fault = if is_bare {
                    "is not exported, or its alias or package entry leads to no file"
                } else {
                    "does not exist"
                };
                let message = format!("`{}` {fault}", text());
                problems.push(problem(ProblemCode::Missing, message).suggesting(likely));
            }
            Outcome::Ambiguous(candidates) => {
                let message = format!("`{}` could mean {}", text(), some_of(candidates));
                problems.push(problem(ProblemCode::Ambiguous, message));
            }
            Outcome::Outside => {
                let message = format!("`{}` leads outside the workspace", text());
                problems.push(problem(ProblemCode::Outside, message));
            }
            &Outcome::Resolved { target, inexact, .. } => {
                let Some(target) = index.get(target) else { continue };
                if inexact {
                    let message = format!("GitHub would not follow `{}`", text());
                    let exact = exact_link(source.path(), target.path());
                    problems.push(problem(ProblemCode::Inexact, message).suggesting(exact));
                }
                if let Some((fragment, anchors)) = missing_fragment(reference, target) {
                    let likely =
                        suggester.as_mut().and_then(|it| it.anchor(reference, &fragment, anchors));
                    let message = format!("`{}` has no `#{fragment}`", target.path());
                    problems.push(problem(ProblemCode::MissingAnchor, message).suggesting(likely));
                }
            }
            Outcome::Excluded | Outcome::External => {}
        }
    }
    problems
}

fn some_of(candidates: &[impl Display]) -> String {
    const SHOWN: usize = 5;
    let mut names: Vec<_> = candidates.iter().take(SHOWN).map(|it| format!("`{it}`")).collect();
    if candidates.len() > SHOWN {
        names.push(format!("{} more", candidates.len() - SHOWN));
    }
    names.join(" or ")
}

fn exact_link(source: &WorkspacePath, target: &WorkspacePath) -> Option<String> {
    let path = target.relative_to(&source.parent()?).filter(|path| !path.is_empty())?;
    Some(path.replace('%', "%25").replace(' ', "%20").replace('#', "%23").replace('?', "%3F"))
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
