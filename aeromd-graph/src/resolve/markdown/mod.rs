//! Resolves the links, includes and navigation entries of pages.

mod github;
pub(crate) mod rewrites;
pub(super) mod search;
pub(super) mod target;

use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::{AnchorKind, Facts, Generator, Notation, Reference, ReferenceKind};
use target::{decode, is_url, local_path};
pub(crate) use target::{fragment_of, named_anchor, numbered_lines};

use super::site::{self, SiteMap};
use super::spelling::Style;
use super::{
    Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought, has_scheme, is_explicitly_relative,
    mention,
};

pub(super) struct Markdown;

impl Resolver for Markdown {
    fn reads(&self, notation: Notation) -> bool {
        use Notation::{
            BarePath, FilePath, Label, Marker, PageName, Route, Snippet, UndefinedLabel, Url,
            WikiDefinition, WikiName,
        };
        matches!(
            notation,
            Url | WikiName
                | WikiDefinition
                | BarePath
                | UndefinedLabel
                | FilePath
                | Snippet
                | Route
                | PageName
                | Label
                | Marker
        )
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let site = probe.sites().of(origin.path);
        for (place, reference) in references.iter().enumerate() {
            match (reference.notation(), site) {
                (Notation::BarePath, _) => {
                    mention(probe, &origin.folder, reference.target())
                        .into_iter()
                        .for_each(|it| add(place, None, it));
                }
                // Most text in a default role names an object, and no page.
                (Notation::PageName, _) if reference.kind() == ReferenceKind::Mention => {
                    let found = link(probe, origin, site, reference);
                    let page = found.target().and_then(|it| probe.path_of(it));
                    if page.is_some_and(|it| LanguageInfo::is_page(it.name())) {
                        add(place, None, found);
                    }
                }
                (Notation::PageName, Some(site)) if reference.target().contains('*') => {
                    site.pages_like(probe, origin, reference.target())
                        .into_iter()
                        .for_each(|it| add(place, None, it));
                }
                (notation, _) => match as_published(probe, origin, site, reference) {
                    // To most generators, `[[toc]]` and its like are no links.
                    Outcome::Missing | Outcome::Ambiguous(_)
                        if notation == Notation::WikiName
                            && site.is_some_and(|it| !it.has_wiki_links()) => {}
                    outcome => add(place, None, outcome),
                },
            }
        }
    }

    fn missing_code(&self, reference: &Reference) -> crate::ProblemCode {
        match reference.notation() {
            Notation::UndefinedLabel => crate::ProblemCode::UndefinedLabel,
            _ => crate::ProblemCode::Missing,
        }
    }

    fn path_part<'t>(&self, notation: Notation, target: &'t str) -> &'t str {
        target::path_part(notation, target)
    }

    fn spell(&self, probe: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let notation = request.reference.notation();
        let written = self.path_part(notation, request.reference.target());
        let written = if is_url(notation) { decode(written) } else { written.into() };
        let host = shown_from(probe, request, &written);
        let origin = &Origin::new(host.as_ref().unwrap_or(request.origin.path));
        let request = &Respelling { origin, ..*request };
        let mut spellings = match request.rule {
            _ if notation == Notation::Marker => return Vec::new(),
            Rule::Rewrite => rewrites::spellings(probe, request, &written),
            Rule::Repository => {
                let start = written.trim_end_matches('/').strip_suffix(request.old.relative());
                Vec::from_iter(start.map(|it| format!("{it}{}", request.new.relative())))
            }
            _ => site::spellings(probe, request, &written),
        };
        let is_name = notation == Notation::WikiName;
        let rule = match request.rule.generator() {
            Some(_) if is_name => Rule::UniqueName,
            Some(_) => Rule::Relative,
            None => request.rule,
        };
        // A web framework follows only its routes, so a path cannot take the place of one.
        let is_a_route = request.rule == Rule::Framework && written.starts_with('/');
        if !is_a_route
            && request.rule != Rule::Rewrite
            && !(is_url(notation) && has_scheme(&written))
        {
            let request = &Respelling { rule, ..*request };
            spellings.extend(Style { request, written, needs_dot: false }.spellings());
        }
        let fit = |path: String| match notation {
            Notation::WikiName => {
                (!path.contains(['#', '|', '[', ']', '"', '\n', '\r'])).then_some(path)
            }
            _ if is_url(notation) => Some(request.encoded(&path)),
            _ => (!path.contains(['"', '\'', '`', '\\', '\n', '\r'])).then_some(path),
        };
        spellings.into_iter().filter_map(fit).collect()
    }

    /// Where it is published, its labels, and what it includes.
    fn interface<'f>(&self, facts: &'f Facts) -> Vec<&'f str> {
        let labels = facts.anchors().all().iter().filter(|it| it.kind() == AnchorKind::Label);
        let includes = facts.references().iter().filter(|it| it.kind() == ReferenceKind::Include);
        let settings = facts.settings().flat_map(|(key, value)| [key, value]);
        settings
            .chain(labels.flat_map(|it| ["label", it.id()]))
            .chain(includes.flat_map(|it| ["include", it.target()]))
            .collect()
    }

    fn fault(&self, reference: &Reference) -> &'static str {
        match reference.notation() {
            Notation::UndefinedLabel => "has no definition, so this is shown as text",
            Notation::Label => "is no label in this site",
            Notation::Marker => "names text that the included file does not have",
            _ => "does not exist",
        }
    }

    fn suggest(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        _: &str,
    ) -> Option<Sought> {
        let notation = Some(reference.notation()).filter(|it| {
            !matches!(it, Notation::Label | Notation::UndefinedLabel | Notation::Marker)
        })?;
        let written = local_path(reference)?.replace('\\', "/");
        let site = probe.sites().of(origin.path);
        let written = if site.is_some() { written.trim_end_matches(".html") } else { &written };
        let is_name = notation == Notation::WikiName && !is_explicitly_relative(written);
        let root = site.map_or_else(|| origin.folder.root(), |site| site.root().clone());
        let is_rooted = written.starts_with('/')
            || reference.kind() == ReferenceKind::Nav && !LanguageInfo::is_page(origin.path.name());
        Some(Sought {
            path: if is_rooted { root.join(written)? } else { origin.folder.join(written)? },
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

/// What fails where it is written can still hold in a page that includes it.
fn as_published(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    site: Option<&SiteMap>,
    reference: &Reference,
) -> Outcome {
    let own = link(probe, origin, site, reference);
    let is_lost = |it: &Outcome| matches!(it, Outcome::Missing | Outcome::Outside);
    let is_relative =
        local_path(reference).is_some_and(|it| !it.is_empty() && !it.starts_with('/'));
    let could_be_a_part = own.target().is_some()
        && is_relative
        && reference.kind() != ReferenceKind::Include
        && (!own.is_exact() || site.is_none_or(|it| !it.publishes(probe, origin.path)));
    if !is_lost(&own) && !could_be_a_part {
        return own;
    }
    let mut hosts = site::includers(probe, origin.path);
    hosts.retain(|it| it.is_verbatim || is_lost(&own));
    let shown_in =
        |host: &WorkspacePath| link(probe, &Origin::new(host), probe.sites().of(host), reference);
    let outcomes = Vec::from_iter(hosts.iter().map(|it| &it.page).map(shown_in));
    let is_sphinxs =
        matches!(reference.notation(), Notation::PageName | Notation::Label | Notation::Marker);
    match (reference.notation(), hosts.first()) {
        // Another part of the page may define it.
        (Notation::UndefinedLabel, Some(_)) => Outcome::Unchecked,
        (_, None) if is_sphinxs && site.is_none() => Outcome::Unchecked,
        (_, Some(host)) if own.is_exact() && outcomes.iter().all(is_lost) => {
            let site = probe.sites().of(&host.page);
            site.map_or(own.clone(), |it| own.by(Rule::of(it.generator)).inexact(true))
        }
        _ if own.is_exact() => own,
        _ => {
            let better = |it: &Outcome| it.is_exact() || (is_lost(&own) && !is_lost(it));
            outcomes.into_iter().find(better).unwrap_or(own)
        }
    }
}

/// The including page from which a fragment's link was written, if it was not from its own folder.
fn shown_from(
    probe: &mut Probe<'_>,
    request: &Respelling<'_>,
    written: &str,
) -> Option<WorkspacePath> {
    let leads_there = |page: &WorkspacePath| {
        page.parent().and_then(|it| it.join(written)).as_ref() == Some(request.old)
    };
    (!leads_there(request.origin.path)).then_some(())?;
    site::includers(probe, request.origin.path).into_iter().map(|it| it.page).find(leads_there)
}

fn link(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    site: Option<&SiteMap>,
    reference: &Reference,
) -> Outcome {
    let Some(path) = local_path(reference) else {
        return site::own_address(probe, origin, reference).unwrap_or(Outcome::External);
    };
    let own = local_link(probe, origin, site, reference, &path);
    let has_failed = !own.is_exact() && !matches!(own, Outcome::Excluded | Outcome::External);
    let rewritten = has_failed.then(|| rewrites::declared(probe, origin, reference, &path));
    rewritten.flatten().unwrap_or(own)
}

fn local_link(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    site: Option<&SiteMap>,
    reference: &Reference,
    path: &str,
) -> Outcome {
    let notation = reference.notation();
    let is_wiki = matches!(notation, Notation::WikiName | Notation::WikiDefinition);
    let (vault, site) = (
        site.filter(|it| it.generator == Generator::Obsidian),
        site.filter(|it| it.generator != Generator::Obsidian),
    );
    if let Some(site) = site.filter(|_| !is_wiki) {
        return site.link(probe, origin, reference, path);
    }
    let outcome = match (notation, path) {
        (Notation::UndefinedLabel | Notation::PageName | Notation::Label | Notation::Marker, _) => {
            return Outcome::Missing;
        }
        (_, "") => probe.file(origin.path, Rule::Relative).unwrap_or(Outcome::Missing),
        (_, path) => search::search(probe, &origin.folder, vault.map(SiteMap::root), path),
    };
    match (outcome, vault) {
        (Outcome::Missing | Outcome::Outside, _)
            if github::is_repository_page(origin.path, path) =>
        {
            Outcome::External
        }
        (Outcome::Missing, Some(_)) if site::has_placeholder(path) => Outcome::Unchecked,
        // A generator that we do not know fills these in, and `@` marks a term in CommonMark's own spec.
        (Outcome::Missing, None) if path.starts_with("{{") || path == "@" => Outcome::Unchecked,
        (Outcome::Missing, _) if github::is_placeholder(origin.path, path) => Outcome::Unchecked,
        (Outcome::Missing, Some(vault)) if vault.has_routes() => {
            vault.at_route(probe, path).map_or(Outcome::Missing, |it| it.inexact(false))
        }
        (outcome, _) if notation == Notation::WikiDefinition => {
            outcome.by(Rule::Definition).inexact(false)
        }
        (outcome, Some(_)) => outcome.by(Rule::Obsidian).inexact(false),
        (outcome, None) if notation != Notation::Url => outcome.inexact(false),
        (outcome, None) => github::with_lines_checked(probe, reference, outcome),
    }
}
