//! Paths that are no references of the graph: in templates, configuration, scripts and strings.
//!
//! One that leads to what moves is spelled anew. Any other place that spells its name is listed.

mod docstrings;
mod patterns;

use std::ops::Range as Bytes;

use aeromd_core::{FileKind, LanguageInfo, Range, Scope, WorkspacePath};
use aeromd_graph::{Doubt, FileOccurrences, Occurrence, PathReference, Verdict};
use aeromd_parse::symbols::Passage;

use super::{Mover, Repairs};
use crate::text::Text;
use crate::{Concern, EditError};

/// What is known before the other repairs, and reported after them.
pub(super) struct Leftovers {
    pub(super) found: FileOccurrences,
    /// The paths that could not be spelled anew.
    unrepaired: Vec<Occurrence>,
}

enum Finding {
    Edit(WorkspacePath, Bytes<usize>, String),
    Left(Occurrence),
}

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<Leftovers, EditError> {
    let (before, task) = (mover.before, mover.task);
    let mut subjects = Vec::from_iter(mover.moves.iter().map(|(from, _)| from.clone()));
    subjects.sort();
    let everything = before.select(&Scope::default(), task)?;
    let found = everything.file_occurrences(&subjects, task)?;

    let sources = found.uses.iter().map(|it| it.evidence.source.clone());
    let sources = before.select_files(sources.chain(mover.moves.files(before)));
    let mut findings = sources.search(task, |text| in_text(mover, text))?.items;
    findings.extend(docstrings::links_shown_by_moving_pages(mover)?.into_iter().map(Finding::Left));
    let mut unrepaired = Vec::new();
    for finding in findings {
        match finding {
            Finding::Edit(file, bytes, new) => repairs.edits.add(&file, bytes, new),
            Finding::Left(occurrence) => unrepaired.push(occurrence),
        }
    }
    patterns::report(mover, everything, repairs)?;
    Ok(Leftovers { found, unrepaired })
}

impl Leftovers {
    /// Lists each place that no edit has covered.
    pub(super) fn report(&self, mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
        let spelled = self
            .found
            .others
            .iter()
            .flat_map(|(subject, all)| all.iter().map(move |it| (it, subject.name())));
        let mut all =
            Vec::from_iter(spelled.chain(self.unrepaired.iter().map(|it| (it, &*it.text))));
        all.sort();
        for in_file in all.chunk_by(|a, b| a.0.path == b.0.path) {
            let (path, source) = (&in_file[0].0.path, mover.before.read(&in_file[0].0.path)?);
            let text = Text::new(mover.before, path, source.as_str(), mover.task);
            let is_covered = |range: Range| repairs.edits.overlap(path, &text.bytes(range));
            for &(place, name) in in_file.iter().filter(|it| !is_covered(it.0.range)) {
                if let Verdict::Doubt(reason) = place.verdict {
                    repairs.draft.doubt(path, place.range, name, reason);
                }
                repairs.draft.mentions.push(place.clone().into());
            }
        }
        let gaps = self
            .found
            .coverage
            .skipped()
            .filter(|it| it.reason != aeromd_core::SkipReason::Encoding);
        repairs.draft.concerns.extend(gaps.map(Concern::of_gap));
        Ok(())
    }
}

fn in_text(mover: Mover<'_>, text: &Text<'_>) -> Vec<Finding> {
    let is_moving = mover.moves.takes(text.path);
    let mut references = mover.before.paths_in(text);
    let mut found = if is_moving { own_folder_uses(mover, text, &references) } else { Vec::new() };
    references.retain(|it| it.place().is_some_and(|it| is_moving || mover.moves.takes(it)));
    // After `COPY a.sh ./`, a Dockerfile's other paths name the copy, which need not move.
    let copied = references.iter().filter(|it| it.is_copied()).filter_map(PathReference::place);
    let copied = Vec::from_iter(copied.filter(|it| mover.moves.takes(it)));
    let is_of_a_copy = |reference: &PathReference| {
        let place = reference.place().filter(|_| !reference.is_copied());
        place.is_some_and(|place| copied.iter().any(|it| place.below(it).is_some()))
    };
    found.extend(references.iter().filter_map(|reference| {
        let bytes = reference.span().bytes();
        match is_of_a_copy(reference) && !text.is_prose(&bytes) {
            true => Some(Finding::Left(text.occurrence(&bytes, Verdict::Doubt(Doubt::Setting)))),
            false => judge(mover, text, reference),
        }
    }));
    found
}

/// There is nothing for a path that still holds.
fn judge(mover: Mover<'_>, text: &Text<'_>, reference: &PathReference) -> Option<Finding> {
    let (bytes, place) = (reference.span().bytes(), reference.place()?);
    let new = mover.after.respelled_path(reference, |it| mover.moved(it));
    if new
        .as_ref()
        .is_some_and(|it| *it == text.text[bytes.clone()] || *it == reference.evidence.text)
    {
        return None;
    }
    let is_code = text.kind() == Some(FileKind::Code);
    let left = |is_prose: bool| {
        let verdict =
            if is_prose { Verdict::Prose } else { Verdict::Doubt(text.doubt_at(bytes.start)) };
        Some(Finding::Left(text.occurrence(&bytes, verdict)))
    };
    let is_there = mover.before.exists(place);
    if !is_there && !reference.is_hard() && (is_code || !reference.evidence.text.starts_with("../"))
    {
        return left(is_code || !mover.moves.takes(place) || text.is_prose(&bytes));
    }
    // A program or a script can start a path from wherever it is run.
    let is_script = ["sh", "env"].iter().any(|it| text.path.name().ends_with(it));
    let is_run =
        (is_code || is_script || text.text.starts_with("#!")) && !reference.has_known_start();
    let has_new_start = reference.starts_in_own_folder()
        && mover.moved(text.path).parent() != text.path.parent().map(|it| mover.moved(&it));
    let is_quoted = text.text[..bytes.start].ends_with(['"', '\'']);
    let is_safe = |path: &String| {
        let added = |c: char| path.matches(c).count() > text.text[bytes.clone()].matches(c).count();
        let special = if is_quoted { "\\\n`$" } else { "\\\n`$ ()#:" };
        !special.chars().any(added) && !mover.moved(place).as_str().contains(['"', '\''])
    };
    match new.filter(|it| is_safe(it) && !(is_run && has_new_start)) {
        Some(new) => Some(Finding::Edit(text.path.clone(), bytes, new)),
        None => left(
            text.is_prose(&bytes)
                && (LanguageInfo::is_page(text.path.name()) || !reference.has_known_start()),
        ),
    }
}

/// What a file computes from its own folder holds only while all around it keeps its place.
fn own_folder_uses(
    mover: Mover<'_>,
    text: &Text<'_>,
    references: &[PathReference],
) -> Vec<Finding> {
    let Some((old, new)) = text.path.parent().zip(mover.moved(text.path).parent()) else {
        return Vec::new();
    };
    let holds = mover.moved(&old) == new && old.ancestors().count() == new.ancestors().count();
    if holds || text.kind() != Some(FileKind::Code) {
        return Vec::new();
    }
    let starts_a_path = |anchor: &Bytes<usize>| {
        let next =
            references.iter().find(|it| it.span().bytes().start >= anchor.end && it.is_hard());
        let between = next
            .filter(|it| it.place().is_some())
            .map(|it| &text.text[anchor.end..it.span().bytes().start]);
        between.is_some_and(|it| it.chars().all(|c| c.is_whitespace() || ",/+\"'`".contains(c)))
    };
    let is_code =
        |it: &Bytes<usize>| !matches!(text.passage(it.start).0, Passage::Comment | Passage::String);
    let uses = aeromd_parse::paths::own_folder_uses(text.text).into_iter();
    let open = uses.filter(|it| is_code(it) && !starts_a_path(it));
    open.map(|it| Finding::Left(text.occurrence(&it, Verdict::Doubt(Doubt::Computed)))).collect()
}
