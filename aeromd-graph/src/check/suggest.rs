//! Guesses what a broken reference meant. A guess is only ever offered, never followed.

use std::cell::OnceCell;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{AnchorKind, Anchors, Notation, Reference, slug};

use crate::index::{Index, Key, fold, stem};
use crate::resolve::LocalTarget;

/// How many names one check may compare, so that thousands of broken links in a huge workspace
/// stay quick. Past it, problems come without suggestions.
const COMPARISONS: usize = 2_000_000;

pub(crate) struct Suggester<'a> {
    index: &'a Index,
    /// Every file with its bare name, by that name and then by path.
    files: OnceCell<Vec<(String, &'a WorkspacePath)>>,
    comparisons_left: usize,
}

impl<'a> Suggester<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        Self { index, files: OnceCell::new(), comparisons_left: COMPARISONS }
    }

    /// A file of the same name elsewhere, else one with a similar name. Of several, the one whose
    /// path is most like the reference's.
    pub(super) fn file(
        &mut self,
        source: &WorkspacePath,
        reference: &Reference,
        text: &str,
    ) -> Option<String> {
        let written = match reference.notation() {
            Notation::PythonModule => python_path(text),
            Notation::Specifier | Notation::RustFile => text.to_owned(),
            _ => LocalTarget::of(reference)?.path.replace('\\', "/"),
        };
        let expected = source.parent()?.join(&written).filter(|it| !it.is_root())?;
        let (folder, name) = expected.split();
        let bare = bare_name(name);
        let fits = |path: &WorkspacePath| path != source && is_plausible(reference, name, path);

        let index = self.index;
        let files = self.files.get_or_init(|| {
            let files = index.records().filter(|(_, it)| it.is_file()).map(|(_, it)| it.path());
            let mut files: Vec<_> = files.map(|path| (bare_name(path.name()), path)).collect();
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
            return Some(moved.to_string());
        }

        // A wiki name can be anywhere. Any other reference has told us the folder.
        let similar = if reference.notation() == Notation::WikiName {
            spend(left, files.len())?;
            closest(
                &bare,
                files.iter().filter(|(_, path)| fits(path)).map(|(name, path)| (name, *path)),
            )
        } else {
            let siblings = index.under(Key::children(folder)).map(|(_, it)| it);
            spend(left, siblings.size_hint().1.unwrap_or_default())?;
            let siblings =
                siblings.filter(|it| it.is_folder() || (it.is_file() && fits(it.path())));
            closest(&bare, siblings.map(|it| (bare_name(it.path().name()), it.path())))
        };
        similar.map(WorkspacePath::to_string)
    }

    /// The most similar anchor, written as this kind of link would.
    pub(super) fn anchor(
        &mut self,
        reference: &Reference,
        fragment: &str,
        anchors: &Anchors,
    ) -> Option<String> {
        spend(&mut self.comparisons_left, anchors.all().len())?;
        let candidates = anchors.all().iter().enumerate().map(|(place, it)| (slug(it.id()), place));
        let anchor = &anchors.all()[closest(&slug(fragment), candidates)?];
        let by_text = reference.notation() != Notation::Url
            && matches!(anchor.kind(), AnchorKind::Heading(_));
        Some(format!("#{}", if by_text { anchor.text() } else { anchor.id() }))
    }
}

fn spend(left: &mut usize, comparisons: usize) -> Option<()> {
    *left = left.checked_sub(comparisons)?;
    Some(())
}

/// `..a.b` as `../a/b`.
fn python_path(module: &str) -> String {
    let name = module.trim_start_matches('.');
    "../".repeat((module.len() - name.len()).saturating_sub(1)) + &name.replace('.', "/")
}

/// A name without its spelling, its separators and the extension of a node.
fn bare_name(name: &str) -> String {
    let base = name.rsplit_once('.').filter(|_| Language::of(name).is_some());
    fold(base.map_or(stem(name), |(base, _)| base)).replace([' ', '_', '-'], "")
}

/// Whether `candidate` is the kind of file that the reference, which says `name`, could mean.
fn is_plausible(reference: &Reference, name: &str, candidate: &WorkspacePath) -> bool {
    let is_script = |language| matches!(language, Language::JavaScript | Language::TypeScript);
    match (reference.notation(), Language::of(name), Language::of(candidate.name())) {
        (Notation::PythonModule, _, language) => language == Some(Language::Python),
        (Notation::Specifier, _, language) => language.is_none_or(is_script),
        (_, Some(named), Some(language)) => {
            named == language || (is_script(named) && is_script(language))
        }
        (_, named, language) => {
            named.is_none() && language.is_none_or(|it| it == Language::Markdown)
        }
    }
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
    const LONGEST: usize = 100;
    let allowed = (wanted.chars().count() / 4).min(3);
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let close = candidates.filter_map(|(name, value)| {
        let name = name.as_ref();
        (wanted.len() <= LONGEST && name.len().abs_diff(wanted.len()) <= allowed).then_some(())?;
        let slips = strsim::osa_distance(name, wanted);
        // Another date or number is another document, not a slip.
        (slips <= allowed && digits(name) == digits(wanted)).then_some((slips, value))
    });
    close.min().map(|(_, value)| value)
}
