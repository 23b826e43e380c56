//! Finds the file that a path or a name means, as GitHub and notes apps do.

use aeromd_core::{LanguageInfo, WorkspacePath};

use crate::index::{FileId, Question, Record, Spelling, last_segments, stem};
use crate::resolve::{Outcome, Probe, Rule, is_explicitly_relative};

/// In a vault, paths start from its folder, and a name means only its own files.
pub(in crate::resolve) fn search(
    probe: &mut Probe<'_>,
    folder: &WorkspacePath,
    vault: Option<&WorkspacePath>,
    path: &str,
) -> Outcome {
    let root = || vault.cloned().unwrap_or_else(|| folder.root());
    let wants_folder = path.ends_with('/');
    let is_rooted = path.starts_with('/');
    let (base, rule) = if is_rooted { (&root(), Rule::Root) } else { (folder, Rule::Relative) };
    let Some(beside) = probe.join(base, path) else { return Outcome::Outside };
    // A bare name lies beside its source or in the root, and neither of those is left out.
    let is_bare = !path.contains('/') && !is_explicitly_relative(path);
    let look = |probe: &mut Probe<'_>, place: &WorkspacePath, rule| {
        let found = at(probe, place, wants_folder, rule);
        found.or_else(|| (!is_bare && exists_unlisted(probe, place)).then_some(Outcome::Excluded))
    };
    // Obsidian tries the path from the top of its vault before a neighbour.
    let from_top = vault.filter(|_| !is_explicitly_relative(path)).and_then(|it| it.join(path));
    if let Some(place) = from_top
        && let Some(found) = at(probe, &place, wants_folder, Rule::Root)
        && let Some(file) = found.target().and_then(|it| probe.path_of(it))
        && file.parent() == place.parent()
        && file.name().contains('.')
    {
        return found;
    }
    if let Some(found) = look(probe, &beside, rule) {
        return found;
    }
    if is_rooted || is_explicitly_relative(path) {
        return Outcome::Missing;
    }
    let from_root = root().join(path).filter(|from_root| *from_root != beside);
    let found = from_root.and_then(|from_root| look(probe, &from_root, Rule::Root));
    found.unwrap_or_else(|| by_ending(probe, vault, path)).inexact(true)
}

/// How a record's name completes a link's, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    FolderWithSlash,
    AsWritten,
    WithMd,
    WithOtherExtension,
    Folder,
}

#[derive(Clone, Copy)]
struct Match<'a> {
    rank: (Spelling, Form),
    found: (FileId, &'a Record),
}

/// The records that `wanted` names, as written or with a Markdown extension. `part` picks what
/// is compared from each record's path.
fn matches<'a>(
    probe: &mut Probe<'a>,
    wanted: &str,
    ask: fn(&str) -> Question<'_>,
    part: impl Fn(&'a WorkspacePath) -> &'a str,
) -> Vec<Match<'a>> {
    let as_written = (stem(wanted) != wanted).then(|| probe.under(ask(stem(wanted))));
    let candidates = probe.under(ask(wanted)).chain(as_written.into_iter().flatten());
    let rank = |record: &'a Record| {
        let name = part(record.path());
        if let Some(spelling) = Spelling::between(name, wanted) {
            return Some((
                spelling,
                if record.is_folder() { Form::Folder } else { Form::AsWritten },
            ));
        }
        let form = if name.ends_with(".md") { Form::WithMd } else { Form::WithOtherExtension };
        let is_document = LanguageInfo::is_page(name) && !record.is_folder();
        Some((Spelling::between(stem(name), wanted).filter(|_| is_document)?, form))
    };
    candidates.filter_map(|found| Some(Match { rank: rank(found.1)?, found })).collect()
}

/// The best match, or `Err` with the ambiguity if several are equally good.
fn best<'a>(matches: &[Match<'a>]) -> Option<Result<Match<'a>, Outcome>> {
    let first = *matches.iter().min_by_key(|it| it.rank)?;
    let tied = matches.iter().filter(|it| it.rank == first.rank);
    Some(match tied.clone().count() {
        1 => Ok(first),
        _ => Err(Outcome::ambiguous(tied.map(|it| it.found.1.path().clone()))),
    })
}

/// The file at `path`, with or without `.md`, or that folder's front page.
pub(in crate::resolve) fn at(
    probe: &mut Probe<'_>,
    path: &WorkspacePath,
    wants_folder: bool,
    rule: Rule,
) -> Option<Outcome> {
    let mut matches = matches(probe, path.as_str(), |it| Question::Stem(it), WorkspacePath::as_str);
    for folder in matches.iter_mut().filter(|it| wants_folder && it.rank.1 == Form::Folder) {
        folder.rank.1 = Form::FolderWithSlash;
    }
    let (id, record) = match best(&matches)? {
        Ok(best) => best.found,
        Err(ambiguous) => return Some(ambiguous),
    };
    let inexact = record.path() != path;
    let page = record.is_folder().then(|| front_page(probe, record.path())).flatten();
    Some(Outcome::at(page.unwrap_or((id, record)), rule).inexact(inexact))
}

fn exists_unlisted(probe: &mut Probe<'_>, path: &WorkspacePath) -> bool {
    let Some(folder) = path.parent().filter(|folder| probe.is_left_out(folder)) else {
        return false;
    };
    let names = ["", ".md"].map(|extension| folder.join(&format!("{}{extension}", path.name())));
    names.iter().flatten().any(|path| probe.left_out(path).is_some())
}

fn front_page<'a>(probe: &mut Probe<'a>, folder: &WorkspacePath) -> Option<(FileId, &'a Record)> {
    ["README", "index"].into_iter().find_map(|name| {
        let pages = matches(
            probe,
            folder.join(name)?.as_str(),
            |it| Question::Stem(it),
            WorkspacePath::as_str,
        );
        let pages = pages.into_iter().filter(|page| {
            LanguageInfo::is_page(page.found.1.path().name())
                && page.found.1.path().split().0 == folder.as_str()
        });
        pages.min_by_key(|it| (it.rank, it.found.1.path())).map(|it| it.found)
    })
}

/// The first few files and folders whose paths end in `segments`, with or without `.md`.
pub(super) fn ending_in<'a>(probe: &mut Probe<'a>, segments: &str) -> Vec<&'a WorkspacePath> {
    const FEW: usize = 16;
    if probe.under(Question::Ending(stem(segments))).nth(FEW * FEW).is_some() {
        return Vec::new();
    }
    let count = segments.split('/').count();
    let found = matches(
        probe,
        segments,
        |it| Question::Ending(it),
        |it| last_segments(it.relative(), count),
    );
    found.into_iter().map(|it| it.found.1.path()).take(FEW).collect()
}

/// The one discovered file whose path ends in `segments`.
fn by_ending(probe: &mut Probe<'_>, vault: Option<&WorkspacePath>, segments: &str) -> Outcome {
    /// With this many namesakes, sifting them once per link would be quadratic.
    const CROWD: usize = 16;
    struct ByEnding(Outcome);

    let sift = |probe: &mut Probe<'_>| {
        let count = segments.split('/').count();
        let mut found = matches(
            probe,
            segments,
            |it| Question::Ending(it),
            |it| last_segments(it.relative(), count),
        );
        let sites = probe.sites();
        let is_own = |file| vault.is_none() || sites.vault_of(file) == vault;
        found.retain(|it| it.found.1.is_file() && is_own(it.found.1.path()));
        match best(&found) {
            Some(Ok(best)) => Outcome::at(best.found, Rule::UniqueName),
            Some(Err(ambiguous)) => ambiguous,
            None => Outcome::Missing,
        }
    };
    match probe.under(Question::Ending(stem(segments))).nth(CROWD) {
        Some(_) => {
            let subject = vault.map_or(segments.into(), |vault| format!("{vault}//{segments}"));
            probe.remember(subject, |probe| ByEnding(sift(probe))).0.clone()
        }
        None => sift(probe),
    }
}
