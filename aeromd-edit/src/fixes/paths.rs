//! Finds the file that a reference which has gone astray must mean.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{LanguageInfo, Scope, Span, Task, WorkspacePath};
use aeromd_graph::{Change, FileCategory, Resolution, Rule, Snapshot};
use aeromd_parse::{Notation, Reference};
use percent_encoding::percent_decode_str;

use super::history::History;
use super::{Basis, Chosen};
use crate::EditError;
use crate::languages::is_script;
use crate::text::Edits;

/// The file that a reference named and the rule by which it did, and the file that it means now.
type Meaning = ((WorkspacePath, Rule), WorkspacePath);

/// Adds the edits, and gives the references that they repair.
pub(super) fn repair(
    snapshot: &Snapshot,
    astray: &Chosen,
    scope: &Scope,
    history: &History<'_>,
    least: Basis,
    edits: &mut Edits,
    task: &Task,
) -> Result<Chosen, EditError> {
    let (mut examined, mut untouched) = (astray.clone(), BTreeSet::new());
    for file in history.just_moved.keys().filter(|it| scope.contains(it)) {
        let last = history.earlier_texts(file, snapshot.budgets().file_bytes).next();
        if let Ok(facts) = snapshot.facts(file)
            && let Some((last, now)) = last.zip(snapshot.read(file).ok())
            && last.as_str().lines().eq(now.as_str().lines())
        {
            examined.entry(file.clone()).or_default().extend(0..facts.references().len());
            untouched.insert(file);
        }
    }
    let past = with_old_paths(snapshot, &examined, history, task)?;
    let seeker = Seeker { snapshot, past, history, untouched, by_name: OnceCell::new() };
    let mut repaired = Chosen::new();
    for (file, places) in examined.iter().filter(|it| !it.1.is_empty()) {
        task.check()?;
        let (text, references) = (snapshot.read(file)?, snapshot.facts(file)?.references());
        for &place in places.iter().filter(|&&it| is_a_path(&references[it])) {
            let reference = &references[place];
            let is_reported = astray.get(file).is_some_and(|it| it.contains(&place));
            let source = (file, text.as_str());
            let exactly = || {
                let (((old, rule), new), basis) = seeker.meaning(file, reference, is_reported)?;
                Some((snapshot.spelled(source, reference, (&old, rule), &new)?, basis))
            };
            let in_its_style =
                is_reported.then(|| seeker.followed_inexactly(source, reference)).flatten();
            if let Some(((span, spelling), basis)) =
                in_its_style.map(|it| (it, Basis::Evidence)).or_else(exactly)
                && basis.of_change(&text.as_str()[span.bytes()], &spelling) >= least
            {
                edits.add(file, span.bytes(), spelling);
                repaired.entry(file.clone()).or_default().insert(place);
            }
        }
    }
    Ok(repaired)
}

/// To respell the name of a module would also change what the code calls it.
fn is_a_path(reference: &Reference) -> bool {
    use Notation::{
        FilePath, PageName, Route, ScriptPath, Snippet, Specifier, Url, WikiDefinition, WikiName,
    };
    let is_pattern = reference.target().contains('*');
    let is_own_file = reference.target().starts_with('#') && reference.notation() != Specifier;
    !is_pattern
        && !is_own_file
        && matches!(
            reference.notation(),
            Url | WikiName
                | WikiDefinition
                | FilePath
                | Snippet
                | Route
                | PageName
                | Specifier
                | ScriptPath
        )
}

/// What links call a file: its name without the extension, or its folder's if it stands for that.
fn short_name(path: &str) -> String {
    let mut names = path.trim_end_matches('/').rsplit('/');
    let name = names.next().unwrap_or_default();
    let stem = name
        .rsplit_once('.')
        .filter(|it| LanguageInfo::of(name).is_some() || it.1 == "html")
        .map_or(name, |it| it.0);
    let is_entry = ["index", "_index", "readme"].iter().any(|it| it.eq_ignore_ascii_case(stem));
    if is_entry { names.next().unwrap_or_default() } else { stem }.to_lowercase()
}

/// The workspace with a copy of each moved file at its old path, if one of the references could name it.
fn with_old_paths(
    snapshot: &Snapshot,
    examined: &Chosen,
    history: &History<'_>,
    task: &Task,
) -> Result<Snapshot, EditError> {
    let mut names = BTreeSet::new();
    for (file, places) in examined.iter().filter(|it| !it.1.is_empty()) {
        let references = snapshot.facts(file)?.references();
        for written in places.iter().map(|&it| references[it].target()) {
            let path = written.split(['#', '?']).next().unwrap_or_default();
            names.insert(short_name(&percent_decode_str(path).decode_utf8_lossy()));
        }
    }
    let is_named = |old: &WorkspacePath, new| {
        names.contains(&short_name(old.relative()))
            || LanguageInfo::is_entry(old.name())
            || examined.contains_key(new)
    };
    let is_free = |old: &WorkspacePath| {
        old.ancestors().skip(1).all(|folder| {
            snapshot.sources().kind(&folder) != Some(aeromd_core::EntryKind::File)
                && !history.moved.contains_key(&folder)
        })
    };
    let copies = history.moved.iter().filter(|(old, new)| is_named(old, *new) && is_free(old)).map(
        |(old, new)| {
            Change::write(
                old,
                snapshot
                    .facts(new)
                    .and_then(|_| snapshot.read(new))
                    .map(|it| it.into_string())
                    .unwrap_or_default(),
            )
        },
    );
    Ok(snapshot.with_changes(copies, task)?)
}

struct Seeker<'a> {
    snapshot: &'a Snapshot,
    past: Snapshot,
    history: &'a History<'a>,
    /// The files that have moved since the last commit, with their text unchanged.
    untouched: BTreeSet<&'a WorkspacePath>,
    by_name: OnceCell<BTreeMap<String, Vec<WorkspacePath>>>,
}

impl Seeker<'_> {
    fn meaning(
        &self,
        file: &WorkspacePath,
        reference: &Reference,
        is_reported: bool,
    ) -> Option<(Meaning, Basis)> {
        let now = self.snapshot.resolve(file, reference).pop()?.resolution;
        match (&self.by_history(file, reference)[..], now) {
            ([_, _, ..], _) => None,
            // Its problem was silenced.
            (
                _,
                Resolution::Missing
                | Resolution::Ambiguous { .. }
                | Resolution::Resolved { inexact: true, .. },
            ) if !is_reported => None,
            ([(_, new)], Resolution::Resolved { path, inexact: false, .. }) if *new == path => None,
            // A link that works was made for where its file is now, unless the file has only just moved.
            ([_], Resolution::Resolved { inexact: false, .. })
                if !self.untouched.contains(file) =>
            {
                None
            }
            ([only], _) => Some((only.clone(), Basis::Evidence)),
            ([], Resolution::Resolved { path, rule, inexact: true, .. }) => {
                Some((((path.clone(), rule), path), Basis::of_spelling(rule.generator())))
            }
            ([], Resolution::Missing) => Some((self.by_name(file, reference)?, Basis::Name)),
            _ => None,
        }
    }

    /// A path such as `setup/` is for some reader other than GitHub, so it keeps its style when Git
    /// saw its file or its target move.
    fn followed_inexactly(
        &self,
        (file, text): (&WorkspacePath, &str),
        reference: &Reference,
    ) -> Option<(Span, String)> {
        let by_path = |snapshot: &Snapshot, source, reference: &Reference| match snapshot
            .resolve(source, reference)
            .pop()?
            .resolution
        {
            Resolution::Resolved {
                path,
                rule: rule @ (Rule::Relative | Rule::Root),
                inexact,
                ..
            } => Some((path, rule, inexact)),
            _ => None,
        };
        let old_file = self.history.just_moved.get(file).unwrap_or(file);
        let (old, rule, _) = by_path(&self.past, old_file, reference).filter(|it| it.2)?;
        let new = self.history.moved.get(&old).unwrap_or(&old);
        let leads_there = |reference: &Reference| {
            by_path(self.snapshot, file, reference).is_some_and(|it| it.0 == *new)
        };
        let (span, spellings) = self
            .snapshot
            .spellings((file, text), reference, (&old, rule), new)
            .filter(|_| !leads_there(reference))?;
        Some((span, spellings.into_iter().find(|it| leads_there(&reference.respelled(it)))?))
    }

    /// What the reference meant before its file or its target moved.
    fn by_history(&self, file: &WorkspacePath, reference: &Reference) -> Vec<Meaning> {
        let from =
            |source: &WorkspacePath| match self.past.resolve(source, reference).pop()?.resolution {
                Resolution::Resolved { path, rule, inexact: false, .. } => {
                    let now = self.history.moved.get(&path).unwrap_or(&path).clone();
                    Some(((path, rule), now))
                }
                _ => None,
            };
        if let Some(meaning) = self.history.just_moved.get(file).and_then(from) {
            return vec![meaning];
        }
        let sources = self.history.earlier_paths(file).into_iter().chain([file]);
        let mut meanings: Vec<_> = sources.filter_map(from).collect();
        meanings.dedup_by(|a, b| a.1 == b.1);
        meanings
    }

    /// The file that differs only in letter case, or else the one file of that name.
    fn by_name(&self, file: &WorkspacePath, reference: &Reference) -> Option<Meaning> {
        let (sought, rule) = self.snapshot.sought(file, reference)?;
        let name = Some(short_name(sought.relative())).filter(|it| !it.is_empty())?;
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            self.snapshot
                .files()
                .into_iter()
                .for_each(|it| by_name.entry(short_name(it.relative())).or_default().push(it));
            by_name
        });
        let kind = |name: &str| LanguageInfo::of(name).map(|it| it.family);
        let is_of_its_kind = |other: &&WorkspacePath| match kind(sought.name()) {
            Some(family) => kind(other.name()) == Some(family),
            None if other.name().eq_ignore_ascii_case(sought.name()) => true,
            None if reference.notation() == Notation::Specifier => is_script(other),
            None => LanguageInfo::is_page(other.name()),
        };
        let namesakes: Vec<_> = by_name.get(&name)?.iter().filter(is_of_its_kind).collect();
        let is_in_place = |other: &&&WorkspacePath| {
            other.split().0.to_lowercase() == sought.split().0.to_lowercase()
        };
        // The namesake of a file that was deleted is another file.
        let was_deleted =
            || self.history.deleted.iter().any(|it| short_name(it.relative()) == name);
        let site = |path: &WorkspacePath| self.snapshot.site_of(path).map(|it| it.root);
        let is_within_reach = |other: &&&WorkspacePath| {
            site(file).is_none()
                || site(other) == site(file)
                || (site(other).is_none() && !LanguageInfo::is_page(other.name()))
        };
        let only = match Vec::from_iter(namesakes.iter().filter(is_in_place))[..] {
            [&only] if !LanguageInfo::is_entry(only.name()) => only,
            _ => match Vec::from_iter(namesakes.iter().filter(is_within_reach))[..] {
                [&only]
                    if only != file
                        && !was_deleted()
                        && [None, FileCategory::of(file)].contains(&FileCategory::of(only)) =>
                {
                    only
                }
                _ => return None,
            },
        };
        Some(((sought, rule), only.clone()))
    }
}
