//! Resolves a reference in a site: as a file first, and then as a route.

use std::borrow::Cow;

use aeromd_core::{LanguageInfo, Scope, WorkspacePath, is_attachment};
use aeromd_parse::{Facts, Generator, Notation, Reference, ReferenceKind};

use super::routes::{below, follow};
use super::{SiteMap, generators};
use crate::resolve::markdown::search;
use crate::resolve::markdown::target::fragment_of;
use crate::resolve::{Origin, Outcome, Probe, is_explicitly_relative};

/// Whether a template fills in a part of a path.
pub(in crate::resolve) fn has_placeholder(path: &str) -> bool {
    let is_constant =
        path.contains('_') && path.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    is_constant || ["{{", "{%", "<%"].iter().any(|mark| path.contains(mark))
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
            Notation::Label => {
                // A changelog cites other projects freely.
                let is_foreign = self.options.has_outside_parts && crate::is_record(origin.path);
                let found = generators::sphinx::label(self, probe, path, true);
                found.or(is_foreign.then_some(Outcome::Unchecked))
            }
            Notation::PageName if path.is_empty() && reference.kind() != ReferenceKind::Nav => {
                probe.file(origin.path, self.rule())
            }
            Notation::PageName => self.router().page_named(self, probe, origin, path),
            Notation::FilePath | Notation::Snippet => {
                self.included(probe, origin, reference.notation(), path)
            }
            Notation::Marker => self.marked(probe, origin, reference, path),
            Notation::Route => self
                .file_link(probe, origin, &format!("/{path}"))
                .or_else(|| self.at_route(probe, path)),
            _ if path.is_empty() => self.own_page(probe, origin, reference),
            _ if reference.is_html() && self.options.leaves_html_alone => {
                let in_a_browser = self.route_link(probe, origin, path);
                in_a_browser.or_else(|| Some(self.url(probe, origin, path)?.inexact(true)))
            }
            _ => self.url(probe, origin, path),
        };
        let found = found.map(|it| self.as_readers_find(probe, origin, reference, it));
        let is_filled_in = self.options.has_templates && has_placeholder(reference.target());
        match found {
            // A fragment can be filled in as well.
            Some(found) if found.target().is_some() && !reference.target().contains('{') => found,
            _ if is_filled_in => Outcome::Unchecked,
            found => found.unwrap_or(Outcome::Missing),
        }
    }

    /// The page that a link brings readers to, which is inexact if it is not published.
    fn as_readers_find(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        found: Outcome,
    ) -> Outcome {
        let target = found.target().and_then(|it| probe.path_of(it));
        let Some(page) = target.filter(|_| reference.kind() == ReferenceKind::Link) else {
            return found;
        };
        if !self.publishes(probe, page) && self.publishes(probe, origin.path) {
            return found.inexact(true);
        }
        // A framework may keep its reader's language, so a heading of either page will do.
        let is_a_route =
            self.generator == Generator::Framework && !LanguageInfo::is_page(reference.target());
        let lacks = |id: Cow<'_, str>| {
            let anchors = probe.all_facts(page).map(Facts::anchors);
            anchors.is_some_and(|it| it.by_id(&id).or(it.by_spelled_id(&id)).is_none())
        };
        let translated = (is_a_route && fragment_of(reference).is_none_or(lacks))
            .then(|| self.in_language_of(origin.path, page))
            .flatten();
        translated.and_then(|it| probe.file(&it, self.rule())).unwrap_or(found)
    }

    /// Whether nothing says that the build leaves a file out.
    pub(in crate::resolve) fn publishes(
        &self,
        probe: &mut Probe<'_>,
        file: &WorkspacePath,
    ) -> bool {
        struct Unpublished(Option<Scope>);
        let is_draft = |facts: &Facts| {
            facts.setting("draft").eq(["true"]) && self.generator != Generator::Jekyll
                || facts.setting("published").eq(["false"]) && self.generator == Generator::Jekyll
        };
        if self.options.hides_drafts && probe.facts(file).is_some_and(is_draft) {
            return false;
        }
        if self.generator == Generator::Hugo && generators::hugo::is_in_a_bundle(self, probe, file)
        {
            return false;
        }
        let below = file.below(self.root()).filter(|_| !self.unpublished.is_empty());
        let Some(Ok(path)) = below.map(|it| WorkspacePath::parse(it, 1)) else { return true };
        let left_out = probe.remember(self.subject(), |_| {
            Unpublished(Scope::new(self.unpublished.iter().flat_map(|it| globs(it))).ok())
        });
        !left_out.0.as_ref().is_some_and(|it| it.contains(&path))
    }

    /// The included file, if it has the text at which the include starts or ends.
    fn marked(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        path: &str,
    ) -> Option<Outcome> {
        let (_, marker) = reference.target().split_once('#')?;
        let found = self.included(probe, origin, Notation::FilePath, path);
        let file = found.as_ref().and_then(|it| probe.path_of(it.target()?));
        match file.and_then(|it| probe.text(it)?.ok()) {
            // The include itself says what is wrong with its file.
            None => Some(Outcome::Excluded),
            Some(text) => found.filter(|_| text.contains(marker)),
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
            Generator::Docsify | Generator::GitBook => true,
            _ if !is_page => is_published || self.generator != Generator::MkDocs,
            _ => {
                self.options.follows_file_links
                    && (self.options.follows_rooted_files || !path.starts_with('/'))
                    && (is_published
                        || self.generator == Generator::Docusaurus
                        || (self.generator == Generator::MdBook
                            && probe.sites().of(place).is_some()))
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
                return (self.has_partials()
                    && !LanguageInfo::is_page(path)
                    && !path.contains('.'))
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
            Generator::Jekyll | Generator::GitBook => {
                let found = search::search(probe, &origin.folder, None, path);
                let is_written = found.target().and_then(|it| probe.path_of(it));
                let is_a_folder = is_written.is_some_and(|it| LanguageInfo::is_entry(it.name()));
                let is_followed = self.generator == Generator::GitBook && is_a_folder;
                Some(if is_followed { found.inexact(false) } else { found })
            }
            // A folder's route leads to its first page.
            Generator::Mintlify if path.starts_with('/') => {
                let folder = probe.find(self.root().join(path)?).filter(|it| it.1.is_folder());
                folder.map(|it| Outcome::at(it, self.rule()))
            }
            // Its links start from its top.
            Generator::Docsify => self.at_route(probe, &follow("", path.trim_end_matches(".md"))?),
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
        .filter(|found| !matches!(found, Outcome::Missing | Outcome::Outside))
        .or_else(|| {
            let base = if path.starts_with('/') { self.root() } else { &origin.folder };
            let Some(place) = probe.join(base, path) else {
                let is_inside = self.route_of(probe, origin.path).and_then(|it| follow(&it, path));
                return is_inside.is_none().then_some(Outcome::Outside);
            };
            let near = search::at(probe, &place, path.ends_with('/'), self.rule())
                .map(|it| it.inexact(true));
            // Hugo makes no page of a folder that has none.
            let file = near.as_ref().and_then(|it| probe.path_of(it.target()?));
            let near = near.filter(|_| self.generator != Generator::Hugo || file != Some(&place));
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

/// The globs that mean what a line of an ignore file does.
fn globs(line: &str) -> [String; 2] {
    let (sign, pattern) = line.strip_prefix('!').map_or(("", line), |it| ("!", it));
    let pattern = pattern.trim_end_matches('/');
    let start = if pattern.contains('/') { "./" } else { "**/" };
    ["", "/**"].map(|end| format!("{sign}{start}{}{end}", pattern.trim_start_matches('/')))
}
