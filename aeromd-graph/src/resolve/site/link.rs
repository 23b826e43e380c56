//! Resolves a reference in a site: as a file first, and then as a route.

use aeromd_core::{LanguageInfo, WorkspacePath, is_attachment};
use aeromd_parse::{Generator, Notation, Reference, ReferenceKind};

use super::routes::{below, follow};
use super::{SiteMap, generators};
use crate::resolve::markdown::search;
use crate::resolve::markdown::target::{decode, fragment_of, is_url};
use crate::resolve::{Origin, Outcome, Probe, is_explicitly_relative};

/// Whether a template fills in a part of a path.
pub(in crate::resolve) fn has_placeholder(path: &str) -> bool {
    let is_constant =
        path.contains('_') && path.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    is_constant || ["{{", "{%", "<%"].iter().any(|mark| path.contains(mark))
}

/// Where an absolute link leads, if it is to the declared address of a site.
pub(in crate::resolve) fn own_address(
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    reference: &Reference,
) -> Option<Outcome> {
    let sites =
        probe.sites().all.iter().filter(|it| it.home.root_index() == origin.path.root_index());
    let routes = sites.filter_map(|site| {
        let address = site.address.as_ref().filter(|_| is_url(reference.notation()))?;
        let url = reference.target().split_once("//")?.1.split(['#', '?']).next()?;
        Some((site, below(url, address)?))
    });
    let (site, route) = routes.min_by_key(|(_, route)| route.len())?;
    Some(site.at_route(probe, &decode(route)).unwrap_or(Outcome::Missing))
}

impl SiteMap {
    pub(in crate::resolve) fn link(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        path: &str,
    ) -> Outcome {
        let found = match reference.notation() {
            Notation::UndefinedLabel => {
                self.may_define_labels(probe, origin).then_some(Outcome::Unchecked)
            }
            Notation::Label => generators::sphinx::label(self, probe, path, true),
            Notation::PageName if path.is_empty() && reference.kind() != ReferenceKind::Nav => {
                probe.file(origin.path, self.rule())
            }
            Notation::PageName => self.router().page_named(self, probe, origin, path),
            Notation::FilePath | Notation::Snippet => {
                self.included(probe, origin, reference.notation(), path)
            }
            Notation::Route => self
                .file_link(probe, origin, &format!("/{path}"))
                .or_else(|| self.at_route(probe, path)),
            _ if path.is_empty() => self.own_page(probe, origin, reference),
            _ => self.url(probe, origin, path),
        };
        let is_filled_in = self.options.has_templates && has_placeholder(reference.target());
        match found {
            // A fragment can be filled in as well.
            Some(found) if found.target().is_some() && !reference.target().contains('{') => found,
            _ if is_filled_in => Outcome::Unchecked,
            found => found.unwrap_or(Outcome::Missing),
        }
    }

    /// A plugin can take a label for the name of an object, and an included page can define it.
    fn may_define_labels(&self, probe: &mut Probe<'_>, origin: &Origin<'_>) -> bool {
        let references = probe.facts(origin.path).into_iter().flat_map(|facts| facts.references());
        let mut includes = references.filter(|it| it.kind() == ReferenceKind::Include);
        self.options.has_outside_parts || includes.any(|it| LanguageInfo::is_page(it.target()))
    }

    /// In Sphinx, a fragment alone can name a label of another page.
    fn own_page(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
    ) -> Option<Outcome> {
        let name = fragment_of(reference).filter(|_| self.generator == Generator::Sphinx);
        let name = name.filter(|name| {
            probe.all_facts(origin.path).is_none_or(|it| it.anchors().by_id(name).is_none())
        });
        name.and_then(|name| generators::sphinx::label(self, probe, &name, false))
            .or_else(|| probe.file(origin.path, self.rule()))
    }

    /// The file that a directive names.
    pub(super) fn included(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        notation: Notation,
        path: &str,
    ) -> Option<Outcome> {
        let rooted = path
            .strip_prefix('/')
            .or(path.strip_prefix('@').filter(|_| self.generator == Generator::VitePress));
        let bases = match (notation, rooted) {
            (Notation::Snippet, _) => self.include_folders.iter().collect(),
            (_, Some(_)) => vec![self.root()],
            _ if self.generator == Generator::MkDocs && !is_explicitly_relative(path) => {
                [self.root(), &origin.folder].into_iter().chain(&self.include_folders).collect()
            }
            _ => vec![&origin.folder],
        };
        let places: Vec<_> =
            bases.into_iter().filter_map(|base| probe.join(base, rooted.unwrap_or(path))).collect();
        let found = places.iter().find_map(|place| match place.name().strip_suffix(".*") {
            // Sphinx picks the format of an image.
            Some(stem) => ["svg", "png", "jpg", "gif", "pdf"]
                .iter()
                .find_map(|it| probe.file(&place.join(&format!("../{stem}.{it}"))?, self.rule())),
            None => probe.file(place, self.rule()),
        });
        let is_themes = notation == Notation::Snippet
            && self.generator == Generator::Jekyll
            && self.options.has_outside_parts;
        found.or_else(|| match places.first() {
            None => Some(Outcome::Outside),
            Some(place) => {
                (is_themes || self.is_made_by_the_build(probe, place)).then_some(Outcome::Unchecked)
            }
        })
    }

    fn url(&self, probe: &mut Probe<'_>, origin: &Origin<'_>, path: &str) -> Option<Outcome> {
        self.file_link(probe, origin, path)
            .or_else(|| match self.route_link(probe, origin, path)? {
                // Only the path, and not its route, can show that the build writes it.
                Outcome::Unchecked if self.takes_as_a_path(probe, origin, path) => None,
                found => Some(found),
            })
            .or_else(|| self.by_other_name(probe, origin, path))
    }

    /// Whether it names a page, or an attachment whose folder exists and is not above the link's.
    fn takes_as_a_path(&self, probe: &mut Probe<'_>, origin: &Origin<'_>, path: &str) -> bool {
        if self.generator != Generator::MkDocs || path.starts_with('/') {
            return false;
        }
        let folder = probe.join(&origin.folder, path).and_then(|it| it.parent());
        let folder = folder.filter(|it| *it == origin.folder || origin.folder.below(it).is_none());
        LanguageInfo::is_page(path)
            || (is_attachment(path) && folder.is_some_and(|it| probe.find(&it).is_some()))
    }

    /// A link that names a source file.
    fn file_link(&self, probe: &mut Probe<'_>, origin: &Origin<'_>, path: &str) -> Option<Outcome> {
        let is_page = LanguageInfo::is_page(path);
        let places = self.file_places(probe, origin, path, is_page);
        let Some((place, found)) =
            places.iter().find_map(|it| Some((it, probe.file(it, self.rule())?)))
        else {
            // These only change the extension, so the route can be another file's.
            let is_textual = matches!(self.generator, Generator::MdBook | Generator::VitePress);
            return self.route_link(
                probe,
                origin,
                &format!("{}.html", path.strip_suffix(".md").filter(|_| is_textual)?),
            );
        };
        let is_published =
            self.content_of(place).is_some() || self.content_of(origin.path).is_none();
        let is_followed = match self.generator {
            Generator::Jekyll | Generator::Sphinx | Generator::Framework => true,
            _ if !is_page => is_published || self.generator != Generator::MkDocs,
            _ => {
                self.options.follows_file_links
                    && (self.options.follows_rooted_files || !path.starts_with('/'))
                    && (is_published
                        || matches!(self.generator, Generator::MdBook | Generator::Docusaurus))
                    && self.router().follows_link(self, probe, origin.path, place)
            }
        };
        Some(found.inexact(!is_followed))
    }

    fn file_places(
        &self,
        probe: &Probe<'_>,
        origin: &Origin<'_>,
        path: &str,
        is_page: bool,
    ) -> Vec<WorkspacePath> {
        let aliased = [("@site/", "."), ("~/", "src"), ("@/", "src")]
            .into_iter()
            .find_map(|(alias, folder)| self.home.join(folder)?.join(path.strip_prefix(alias)?));
        let own = self.content_of(origin.path).unwrap_or(&self.contents[0]);
        let original = own.fallback.map(|place| &self.contents[place].folder);
        let mut places = Vec::from_iter(aliased);
        if !path.starts_with('/') {
            let beside = probe.join(&origin.folder, path);
            let untranslated = beside
                .as_ref()
                .zip(original)
                .and_then(|(it, folder)| folder.join(it.below(&own.folder)?));
            places.extend(beside.into_iter().chain(untranslated));
        }
        let is_bare = self.generator == Generator::Docusaurus && !is_explicitly_relative(path);
        if is_page && (path.starts_with('/') || is_bare) {
            places.extend(
                [&own.folder]
                    .into_iter()
                    .chain(original)
                    .chain([&self.home])
                    .filter_map(|base| base.join(path)),
            );
        }
        places
    }

    /// A link that is left to the browser.
    fn route_link(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        path: &str,
    ) -> Option<Outcome> {
        let Some(rooted) = path.strip_prefix('/') else {
            let Some(own) = self.route_of(probe, origin.path) else {
                // A partial's links start from the pages that show it.
                let is_partial =
                    matches!(self.generator, Generator::Docusaurus | Generator::Starlight);
                return (is_partial && !LanguageInfo::is_page(path) && !path.contains('.'))
                    .then_some(Outcome::Unchecked);
            };
            let is_among_others = matches!(self.generator, Generator::MdBook | Generator::Sphinx)
                && !LanguageInfo::is_page(path);
            return match follow(&own, path) {
                Some(route) => self.at_route(probe, &route),
                None => is_among_others.then_some(Outcome::Unchecked),
            };
        };
        match below(rooted, &self.base) {
            Some(route) if !self.options.adds_base => self.at_route(probe, route),
            Some(route) => self.at_route(probe, rooted).or_else(|| self.at_route(probe, route)),
            None if self.options.adds_base => self.at_route(probe, rooted),
            // It leaves the site for the rest of its host, unless the base was forgotten.
            None => {
                Some(self.at_route(probe, rooted).map_or(Outcome::Unchecked, |it| it.inexact(true)))
            }
        }
    }

    /// What the author may have meant, or what is not there yet.
    fn by_other_name(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        path: &str,
    ) -> Option<Outcome> {
        match self.generator {
            // Its files are read on GitHub as much as on the site.
            Generator::Jekyll => Some(search::search(probe, &origin.folder, None, path)),
            Generator::Sphinx => generators::sphinx::any(self, probe, origin, path),
            Generator::Hugo if self.options.follows_file_links => {
                let is_word = self.options.has_own_code && !path.contains(['/', '.']);
                let found = [&origin.folder, self.root()]
                    .into_iter()
                    .find_map(|it| self.page_at(probe, it, path, generators::hugo::ENDINGS));
                found
                    .or_else(|| self.at_route(probe, path))
                    .or(is_word.then_some(Outcome::Unchecked))
            }
            _ => None,
        }
        .filter(|found| !matches!(found, Outcome::Missing))
        .or_else(|| {
            let base = if path.starts_with('/') { self.root() } else { &origin.folder };
            let Some(place) = probe.join(base, path) else { return Some(Outcome::Outside) };
            let near = search::at(probe, &place, path.ends_with('/'), self.rule())
                .map(|it| it.inexact(true));
            near.or_else(|| {
                (path.contains('.') && self.is_made_by_the_build(probe, &place))
                    .then_some(Outcome::Unchecked)
            })
        })
    }

    /// The page at `name` from a folder, with one of some endings.
    pub(super) fn page_at(
        &self,
        probe: &mut Probe<'_>,
        folder: &WorkspacePath,
        name: &str,
        endings: &[&str],
    ) -> Option<Outcome> {
        let name = name.trim_end_matches('/');
        endings
            .iter()
            .find_map(|ending| probe.file(&folder.join(&format!("{name}{ending}"))?, self.rule()))
    }

    /// The other pages that a pattern in a table of contents names.
    pub(in crate::resolve) fn pages_like(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        pattern: &str,
    ) -> Vec<Outcome> {
        let base = if pattern.starts_with('/') { self.root() } else { &origin.folder };
        let patterns = ["", ".rst", ".md", ".ipynb"].map(|ending| format!("{pattern}{ending}"));
        let found = crate::resolve::pattern::files_like(probe, base, &patterns, &[]);
        let pages =
            found.into_iter().filter(|(_, it)| it.node.is_some() && it.path() != origin.path);
        pages.map(|(id, _)| Outcome::resolved(id, self.rule())).collect()
    }
}
