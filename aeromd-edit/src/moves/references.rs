//! Respells the links and imports that the moves would break.

use std::ops::Range as Bytes;

use aeromd_core::{Language, Span, UnreadFormat, WorkspacePath, is_attachment, is_binary_format};
use aeromd_graph::{Destination, Resolution, encode_path};
use aeromd_parse::{Facts, Notation, Reference, ReferenceKind};

use super::{Mover, Repairs};
use crate::{EditError, languages};

pub(crate) type Edit = (Span, String);

/// One file whose references are being repaired.
pub(crate) struct Source<'a> {
    pub(crate) mover: Mover<'a>,
    /// Its path before the move, and after.
    pub(crate) old: &'a WorkspacePath,
    pub(crate) new: WorkspacePath,
    pub(crate) text: &'a str,
}

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    for file in mover.before.files() {
        mover.task.check()?;
        let Ok(facts) = mover.before.facts(&file) else { continue };
        let unused = unused_definitions(mover, &file, facts);
        let broken = facts.references().iter().chain(&unused).filter_map(|reference| {
            let targets = mover.before.resolve(&file, reference);
            (!still_holds(mover, &file, reference, &targets)).then_some((reference, targets))
        });
        let broken: Vec<_> = broken.collect();
        if broken.is_empty() {
            continue;
        }
        let text = mover.before.read(&file)?;
        let source = Source { mover, old: &file, new: mover.moved(&file), text: text.as_str() };
        for (reference, targets) in broken {
            if tells_of_the_past(&file, reference.kind()) {
                continue;
            }
            let edits = match languages::of(&file) {
                Some(language) => language.repair_import(&source, facts, reference, &targets),
                None => source.respelled(reference, &targets),
            };
            let fault =
                || targets.iter().find_map(|it| run_time_fault(mover, &file, reference, it));
            if let Some(fault) = edits.is_none().then(fault).flatten() {
                let message = format!("`{}` {fault}; mend it", reference.target());
                repairs.leave(&file, reference.range(), message);
            }
            for (span, new) in edits.into_iter().flatten() {
                repairs.edits.add(&file, span.bytes(), new);
            }
        }
    }
    Ok(())
}

/// A changelog's link must go on working, but its words tell where a file was then.
pub(crate) fn tells_of_the_past(file: &WorkspacePath, kind: ReferenceKind) -> bool {
    kind == ReferenceKind::Mention && aeromd_graph::is_record(file)
}

/// The graph knows a link definition only through its uses, so each is given one.
fn unused_definitions(mover: Mover<'_>, file: &WorkspacePath, facts: &Facts) -> Vec<Reference> {
    let is_markdown = matches!(Language::of(file.name()), Some(Language::Markdown | Language::Mdx));
    let Some(source) = is_markdown.then(|| mover.before.read(file).ok()).flatten() else {
        return Vec::new();
    };
    let text = source.as_str();
    let labels = text
        .split(['\n', '\r'])
        .filter_map(|it| Some(it.trim_start().strip_prefix('[')?.split_once("]:")?.0));
    let uses: String = labels.map(|label| format!("\n\n[{label}]")).collect();
    if uses.is_empty() {
        return Vec::new();
    }
    let is_used = |reference: &Reference| {
        facts.references().iter().any(|known| known.target_span() == reference.target_span())
    };
    let all = mover.before.scan(file, &format!("{text}{uses}"));
    let added = all.references().iter().filter(|it| it.span().bytes().start >= text.len());
    added.filter(|it| it.target_span().bytes().end <= text.len() && !is_used(it)).cloned().collect()
}

/// Whether a reference means after the move what it meant before.
fn still_holds(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    before: &[Destination],
) -> bool {
    // Nothing tells where such a path should lead but its own spelling.
    if before.iter().all(|it| it.resolution.target().is_none()) && is_relative(reference) {
        return !is_surely_a_path(mover, file, reference, before)
            || rebased(mover, file, reference).is_none();
    }
    // Code that only looked like a path is no reference, whatever it comes to name.
    before.is_empty() || leads_alike(mover, file, reference, before)
}

fn leads_alike(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    before: &[Destination],
) -> bool {
    let after = mover.after.resolve(&mover.moved(file), reference);
    let is_kept = |old: &Destination| {
        after
            .iter()
            .any(|new| old.name == new.name && agrees(mover, &old.resolution, &new.resolution))
            && run_time_fault(mover, file, reference, old).is_none()
    };
    before.len() == after.len() && before.iter().all(is_kept)
}

fn run_time_fault(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    destination: &Destination,
) -> Option<&'static str> {
    languages::of(file)?.run_time_fault(mover, file, reference, destination)
}

fn agrees(mover: Mover<'_>, old: &Resolution, new: &Resolution) -> bool {
    match (old, new) {
        (
            Resolution::Resolved { path, inexact, .. },
            Resolution::Resolved { path: now, inexact: is_inexact, .. },
        ) => mover.moved(path) == *now && is_inexact <= inexact,
        (Resolution::Resolved { .. }, _) => false,
        (Resolution::Missing | Resolution::Ambiguous { .. }, _) => true,
        _ => old == new,
    }
}

/// Whether a reference is written as a path from its own file's folder.
fn is_relative(reference: &Reference) -> bool {
    let written = reference.target();
    match reference.notation() {
        Notation::Specifier | Notation::ScriptGlob => {
            written.starts_with("./") || written.starts_with("../")
        }
        notation if notation.is_plain_path() => {
            !written.is_empty()
                && !written.starts_with(['/', '#', '?', '@', '~', '{', '$', '<', '%'])
                && !written.contains(':')
        }
        _ => false,
    }
}

/// A link that leads to no known file can also be the name of an object, as `shop.Cart` is in
/// Sphinx, or start with a word that is replaced, as `IMG_URL/logo.png` does.
fn is_surely_a_path(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    before: &[Destination],
) -> bool {
    let path = reference.target().split(['#', '?']).next().unwrap_or_default();
    let first = path.split('/').next().unwrap_or_default();
    let is_there =
        file.parent().and_then(|it| it.join(first)).is_some_and(|it| mover.before.exists(&it));
    let is_file_name =
        UnreadFormat::of(path).is_some() || is_attachment(path) || is_binary_format(path);
    let is_built = before.iter().any(|it| it.resolution == Resolution::Unchecked);
    let is_placeholder = first.contains('{') || !first.contains(char::is_lowercase);
    reference.notation() != Notation::Url
        || first.starts_with('.')
        || is_there
        || (is_file_name && (first == path || (is_built && !is_placeholder)))
}

/// The path in a relative reference from its file's new folder, if that is another. It may lead
/// above the root, as `../../issues` does.
fn rebased(mover: Mover<'_>, file: &WorkspacePath, reference: &Reference) -> Option<String> {
    let written = reference.target().split(['#', '?']).next().filter(|_| is_relative(reference))?;
    let (old, new) = (file.parent()?, mover.moved(file).parent()?);
    let path = match old.join(written) {
        Some(target) if new.join(written) == Some(mover.moved(&target)) => return None,
        Some(target) => mover.moved(&target).relative_to(&new)?,
        None => {
            let (up, rest) = (old.ancestors().count() - 1, written.trim_start_matches("./"));
            let beyond = rest.strip_prefix(&"../".repeat(up))?;
            "../".repeat(new.ancestors().count() - 1) + beyond
        }
    };
    let needs_dot = written.starts_with("./")
        || matches!(reference.notation(), Notation::Specifier | Notation::ScriptGlob);
    let dot = if path.is_empty() || (needs_dot && !path.starts_with("..")) { "./" } else { "" };
    let slash =
        if written.ends_with('/') && !path.is_empty() && !path.ends_with('/') { "/" } else { "" };
    Some(format!("{dot}{path}{slash}")).filter(|it| it != written)
}

impl Source<'_> {
    /// The edit that makes a reference to a file lead where it led.
    pub(crate) fn respelled(
        &self,
        reference: &Reference,
        before: &[Destination],
    ) -> Option<Vec<Edit>> {
        Some(vec![self.respell(reference, before).or_else(|| self.rebase(reference, before))?])
    }

    /// The likeliest spelling that leads where the reference led. A query and a fragment stay.
    fn respell(&self, reference: &Reference, before: &[Destination]) -> Option<Edit> {
        let Resolution::Resolved { path: old, rule, .. } = &before.first()?.resolution else {
            return None;
        };
        let (place, new) = ((&self.new, self.text), self.mover.moved(old));
        let (span, spellings) = self.mover.after.spellings(place, reference, (old, *rule), &new)?;
        let leads_there = |spelling: &String| {
            leads_alike(self.mover, self.old, &reference.respelled(spelling), before)
        };
        Some((span, spellings.into_iter().find(leads_there)?))
    }

    /// The same path from the file's new folder, for a pattern and for what leads to no known file.
    fn rebase(&self, reference: &Reference, before: &[Destination]) -> Option<Edit> {
        let path = rebased(self.mover, self.old, reference)?;
        let is_known = before.iter().any(|it| it.resolution.target().is_some());
        if is_known && !leads_alike(self.mover, self.old, &reference.respelled(&path), before) {
            return None;
        }
        let whole: Bytes<usize> = reference.target_span().bytes();
        let written = self.text.get(whole.clone())?.split(['#', '?']).next()?;
        // What the author wrote stays as it is, with its escapes.
        let kept =
            path.split('/').rev().zip(written.split('/').rev()).take_while(|(a, b)| a == b).count();
        let is_url = matches!(reference.notation(), Notation::Url | Notation::WikiDefinition);
        let count = path.split('/').count();
        let parts = path.split('/').enumerate().map(|(place, part)| {
            if is_url && place + kept < count { encode_path(part) } else { part.into() }
        });
        Some(((whole.start..whole.start + written.len()).into(), Vec::from_iter(parts).join("/")))
    }
}
