//! Guesses what a broken reference meant. A guess is only ever offered, never followed.

use std::cell::OnceCell;

use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::{AnchorKind, Anchors, Notation, Reference, slug};

use crate::index::{Question, Record, fold, stem};
use crate::resolve::{Origin, Sought, named_anchor, resolver_of};
use crate::{Rule, Snapshot};

/// How many names one check may compare, so that thousands of broken links in a huge workspace
/// stay quick. Past it, problems come without suggestions.
const COMPARISONS: usize = 2_000_000;

pub(crate) struct Suggester<'a> {
    snapshot: &'a Snapshot,
    /// Every file with each of its bare names, by that name and then by path.
    files: OnceCell<Vec<(String, &'a WorkspacePath)>>,
    comparisons_left: usize,
}

impl<'a> Suggester<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, files: OnceCell::new(), comparisons_left: COMPARISONS }
    }

    /// The file that a missing reference likely meant, as that reference would spell it.
    pub(super) fn file(
        &mut self,
        source: &WorkspacePath,
        reference: &Reference,
        text: &str,
    ) -> Option<String> {
        let snapshot = self.snapshot;
        let sought = resolver_of(reference)?.suggest(
            &mut snapshot.probe(),
            &Origin::new(source),
            reference,
            text,
        )?;
        let likely = self.likely(source, &sought)?;
        let spelled =
            snapshot.spelled((source, ""), reference, (&sought.path, sought.rule), likely);
        Some(spelled.map_or_else(|| likely.to_string(), |it| it.1))
    }

    /// A file of the same name elsewhere, else one with a similar name. Of several, the one whose
    /// path is most like the sought one.
    fn likely(&mut self, source: &WorkspacePath, sought: &Sought) -> Option<&'a WorkspacePath> {
        let expected = Some(&sought.path).filter(|path| !path.is_root())?;
        let (folder, name) = expected.split();
        let bare = bare_name(name);
        let sites = &self.snapshot.setup().sites;
        let own_vault = sites.vault_of(source);
        let fits = |path: &'a WorkspacePath| {
            path != source
                && (sought.could_be)(name, path.name())
                && sites.vault_of(path) == own_vault
        };

        let index = self.snapshot.index();
        let files = self.files.get_or_init(|| {
            let records = index.records().map(|(_, it)| it).filter(|it| it.is_file());
            let mut files: Vec<_> =
                records.flat_map(|it| names(it).map(|name| (bare_name(name), it.path()))).collect();
            files.sort_unstable();
            files
        });
        let namesakes = &files[files.partition_point(|(it, _)| *it < bare)..];
        let namesakes = &namesakes[..namesakes.partition_point(|(it, _)| *it == bare)];
        let left = &mut self.comparisons_left;
        spend(left, namesakes.len())?;
        let likeness = |path: &WorkspacePath| shared_segments(path.as_str(), expected.as_str());
        let moved = namesakes.iter().map(|&(_, path)| path).filter(|path| fits(path));
        if let Some(moved) = moved.rev().max_by_key(|path| likeness(path)) {
            return Some(moved);
        }

        // A wiki name can be anywhere. Any other reference has told us the folder.
        if sought.rule == Rule::UniqueName {
            spend(left, files.len())?;
            let slips = slips_from(&bare);
            let close = files.iter().filter_map(|(name, path)| Some((slips(name)?, *path)));
            close.filter(|(_, path)| fits(path)).min().map(|(_, path)| path)
        } else {
            spend(left, 1)?;
            let siblings: Vec<_> =
                index.under(Question::Children(folder)).map(|(_, it)| it).collect();
            *left = left.saturating_sub(siblings.len());
            let siblings = siblings
                .into_iter()
                .filter(|it| it.is_folder() || (it.is_file() && fits(it.path())));
            closest(&bare, siblings.map(|it| (bare_name(it.path().name()), it.path())))
        }
    }

    /// The most similar anchor, written as this kind of link would.
    pub(super) fn anchor(
        &mut self,
        reference: &Reference,
        rule: Rule,
        fragment: &str,
        anchors: &Anchors,
    ) -> Option<String> {
        spend(&mut self.comparisons_left, anchors.all().len())?;
        let candidates = anchors.all().iter().enumerate().map(|(place, it)| (slug(it.id()), place));
        let anchor = &anchors.all()[closest(&slug(fragment), candidates)?];
        let by_text = matches!(reference.notation(), Notation::WikiName | Notation::WikiDefinition)
            && matches!(anchor.kind(), AnchorKind::Heading(_));
        let spellings = [anchor.text().into(), anchor.id().into(), slug(anchor.text())];
        let holds = |it: &String| named_anchor(anchors, reference.notation(), rule, it).is_some();
        Some(format!("#{}", spellings.into_iter().skip(usize::from(!by_text)).find(holds)?))
    }
}

/// What people call a file: its name, its aliases, and its folder's name if it is that folder's page.
fn names(file: &Record) -> impl Iterator<Item = &str> {
    let (folder, name) = file.path().split();
    let is_front_page =
        LanguageInfo::is_page(name) && LanguageInfo::is_entry(name.trim_start_matches('_'));
    let aliases = file.node.iter().flat_map(|node| node.parsed.facts.aliases());
    std::iter::once(name).chain(folder.rsplit('/').next().filter(|_| is_front_page)).chain(aliases)
}

fn spend(left: &mut usize, comparisons: usize) -> Option<()> {
    *left = left.checked_sub(comparisons)?;
    Some(())
}

pub(crate) fn without_extension(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|_| Language::of(name).is_some())
        .map_or(stem(name), |(base, _)| base)
}

/// A name without its spelling, its separators and the extension of a node.
fn bare_name(name: &str) -> String {
    fold(without_extension(name)).replace([' ', '_', '-'], "")
}

/// How many segments two paths share at their ends and at their starts.
fn shared_segments(a: &str, b: &str) -> (usize, usize) {
    let ends = a.rsplit('/').zip(b.rsplit('/')).skip(1).take_while(|(a, b)| a == b).count();
    (ends, a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count())
}

/// The candidate that is fewest typing slips from `wanted`, if that is few for its length.
fn closest<T: Ord>(
    wanted: &str,
    candidates: impl Iterator<Item = (impl AsRef<str>, T)>,
) -> Option<T> {
    let slips = slips_from(wanted);
    let close = candidates.filter_map(|(name, value)| Some((slips(name.as_ref())?, value)));
    close.min().map(|(_, value)| value)
}

/// Counts the typing slips between a name and `wanted`, if they are few for its length.
fn slips_from(wanted: &str) -> impl Fn(&str) -> Option<usize> {
    const LONGEST: usize = 100;
    let letters = |name: &str| name.chars().fold(0_u64, |set, c| set | 1 << (u32::from(c) % 64));
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let (allowed, own) = ((wanted.chars().count() / 4).min(3), letters(wanted));
    move |name| {
        // A slip adds at most one letter and drops at most one, which rules out most names cheaply.
        let could_be_close = wanted.len() <= LONGEST
            && name.len().abs_diff(wanted.len()) <= allowed
            && (letters(name) ^ own).count_ones() as usize <= 2 * allowed;
        let slips = could_be_close.then(|| strsim::osa_distance(name, wanted))?;
        // Another date or number is another document, not a slip.
        (slips <= allowed && digits(name) == digits(wanted)).then_some(slips)
    }
}
