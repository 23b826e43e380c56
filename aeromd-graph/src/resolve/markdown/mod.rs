//! Resolves standard links and wiki-links.

use std::borrow::Cow;

use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::{Anchor, Anchors, Notation, Reference};

use super::spelling::Style;
use super::{
    Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought, has_scheme, is_explicitly_relative,
    mention,
};
use crate::index::{FileId, Question, Record, Spelling, last_segments, stem};

pub(super) struct Markdown;

impl Resolver for Markdown {
    fn reads(&self, notation: Notation) -> bool {
        use Notation::{BarePath, Url, WikiDefinition, WikiName};
        matches!(notation, Url | WikiName | WikiDefinition | BarePath)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        for (place, reference) in references.iter().enumerate() {
            let outcome = match reference.notation() {
                Notation::BarePath => mention(probe, &origin.folder, reference.target()),
                _ => Some(link(probe, origin.path, &origin.folder, reference)),
            };
            outcome.into_iter().for_each(|outcome| add(place, None, outcome));
        }
    }

    fn path_part<'t>(&self, notation: Notation, target: &'t str) -> &'t str {
        let ends: &[char] = match notation {
            Notation::BarePath => &[],
            Notation::WikiName => &['#'],
            _ => &['#', '?'],
        };
        target.split(ends).next().unwrap_or_default().trim_end()
    }

    fn spell(&self, _: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let notation = request.reference.notation();
        let written = self.path_part(notation, request.reference.target());
        let is_url = matches!(notation, Notation::Url | Notation::WikiDefinition);
        let written = if is_url { decode(written) } else { written.into() };
        let spellings = Style { request, written, needs_dot: false }.spellings().into_iter();
        let fit = |path: String| match notation {
            Notation::WikiName => {
                (!path.contains(['#', '|', '[', ']', '"', '\n', '\r'])).then_some(path)
            }
            Notation::BarePath => {
                (!path.contains(['"', '\'', '`', '\\', '\n', '\r'])).then_some(path)
            }
            _ => Some(request.encoded(&path)),
        };
        spellings.filter_map(fit).collect()
    }

    fn suggest(
        &self,
        _: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        _: &str,
    ) -> Option<Sought> {
        let written = LocalTarget::of(reference)?.path.replace('\\', "/");
        let is_name =
            reference.notation() == Notation::WikiName && !is_explicitly_relative(&written);
        let base = if written.starts_with('/') { &origin.folder.root() } else { &origin.folder };
        Some(Sought {
            path: base.join(&written)?,
            rule: if is_name { Rule::UniqueName } else { Rule::Relative },
            could_be: |sought, name| match (Language::of(sought), Language::of(name)) {
                (Some(sought), Some(language)) => sought.info().family == language.info().family,
                (sought, language) => {
                    sought.is_none() && (language.is_none() || LanguageInfo::is_page(name))
                }
            },
        })
    }
}

/// The parts of a link that stays in the workspace.
pub(crate) struct LocalTarget<'a> {
    pub(crate) path: Cow<'a, str>,
    pub(crate) query: &'a str,
    pub(crate) fragment: Option<Cow<'a, str>>,
}

impl<'a> LocalTarget<'a> {
    /// It is `None` for an external link, and for what is no link.
    pub(crate) fn of(reference: &'a Reference) -> Option<Self> {
        let target = reference.target();
        let (path, fragment) = target.split_once('#').map_or((target, None), |(a, b)| (a, Some(b)));
        match reference.notation() {
            // A colon alone is common in the title of a note.
            Notation::WikiName if !(has_scheme(target) && target.contains("://")) => Some(Self {
                path: path.trim().into(),
                query: "",
                fragment: fragment.map(|fragment| fragment.trim().into()),
            }),
            Notation::Url | Notation::WikiDefinition
                if !has_scheme(target) && !target.starts_with("//") =>
            {
                let (path, query) = path.split_once('?').unwrap_or((path, ""));
                Some(Self { path: decode(path), query, fragment: fragment.map(decode) })
            }
            _ => None,
        }
    }
}

/// The anchor that a link's fragment names.
pub(crate) fn named_anchor<'a>(
    anchors: &'a Anchors,
    notation: Notation,
    fragment: &str,
) -> Option<&'a Anchor> {
    // What follows `:~:` asks the browser to search the page.
    let id = fragment.split(":~:").next().filter(|id| !id.is_empty())?;
    if notation == Notation::Url {
        // GitHub prefixes every id.
        return anchors.by_id(id).or_else(|| anchors.by_id(id.strip_prefix("user-content-")?));
    }
    anchors.by_wiki_path(id)?.pop()
}

fn decode(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    percent_encoding::percent_decode_str(text).decode_utf8().unwrap_or(text.into())
}

fn link(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    reference: &Reference,
) -> Outcome {
    let Some(LocalTarget { path, .. }) = LocalTarget::of(reference) else {
        return Outcome::External;
    };
    let outcome = match &*path {
        "" => probe.file(source, Rule::Relative).unwrap_or(Outcome::Missing),
        path => search(probe, folder, path),
    };
    match (outcome, reference.notation()) {
        (Outcome::Resolved { target, .. }, Notation::WikiDefinition) => {
            Outcome::resolved(target, Rule::Definition)
        }
        (Outcome::Resolved { target, rule, .. }, Notation::WikiName) => {
            Outcome::resolved(target, rule)
        }
        (outcome, _) => outcome,
    }
}

fn search(probe: &mut Probe<'_>, folder: &WorkspacePath, path: &str) -> Outcome {
    let wants_folder = path.ends_with('/');
    let is_rooted = path.starts_with('/');
    let (base, rule) =
        if is_rooted { (&folder.root(), Rule::Root) } else { (folder, Rule::Relative) };
    let Some(beside) = probe.join(base, path) else { return Outcome::Outside };
    // A bare name lies beside its source or in the root, and neither of those is left out.
    let is_bare = !path.contains('/') && !is_explicitly_relative(path);
    let look = |probe: &mut Probe<'_>, place: &WorkspacePath, rule| {
        let found = at(probe, place, wants_folder, rule);
        found.or_else(|| (!is_bare && exists_unlisted(probe, place)).then_some(Outcome::Excluded))
    };
    if let Some(found) = look(probe, &beside, rule) {
        return found;
    }
    if is_rooted || is_explicitly_relative(path) {
        return Outcome::Missing;
    }
    let from_root = folder.root().join(path).filter(|from_root| *from_root != beside);
    let found = from_root.and_then(|from_root| look(probe, &from_root, Rule::Root));
    match found.unwrap_or_else(|| by_ending(probe, path)) {
        Outcome::Resolved { target, rule, .. } => Outcome::Resolved { target, rule, inexact: true },
        other => other,
    }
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
fn at(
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
    Some(match Outcome::at(page.unwrap_or((id, record)), rule) {
        Outcome::Resolved { target, rule, .. } => Outcome::Resolved { target, rule, inexact },
        other => other,
    })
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
        let pages = pages.into_iter().filter(|it| {
            LanguageInfo::is_page(it.found.1.path().name())
                && it.found.1.path().split().0 == folder.as_str()
        });
        pages.min_by_key(|it| (it.rank, it.found.1.path())).map(|it| it.found)
    })
}

/// The one discovered file whose path ends in `segments`.
fn by_ending(probe: &mut Probe<'_>, segments: &str) -> Outcome {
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
        found.retain(|it| it.found.1.is_file());
        match best(&found) {
            Some(Ok(best)) => Outcome::at(best.found, Rule::UniqueName),
            Some(Err(ambiguous)) => ambiguous,
            None => Outcome::Missing,
        }
    };
    match probe.under(Question::Ending(stem(segments))).nth(CROWD) {
        Some(_) => probe.remember(segments, |probe| ByEnding(sift(probe))).0.clone(),
        None => sift(probe),
    }
}
