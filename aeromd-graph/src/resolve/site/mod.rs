//! Sites: folders that a generator or a notes app owns, and whose links follow its rules.

mod address;
mod find;
mod generators;
mod includes;
mod link;
mod reader;
mod redirects;
mod routes;
mod spell;
mod translations;

pub(super) use address::own_address;
use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::site::Flavor;
use aeromd_parse::{Facts, Generator};
pub(crate) use find::Sites;
pub(super) use includes::includers;
pub(super) use link::has_placeholder;
use reader::Reader;
pub use redirects::{NoRedirects, Redirect};
use serde::Serialize;
pub(super) use spell::spellings;
use translations::is_language_code;

use super::{Origin, Outcome, Probe};

/// A folder whose pages are read as a generator or a notes app reads them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Site {
    /// Whose rules hold.
    pub generator: Generator,
    /// The folder of its pages.
    pub root: WorkspacePath,
}

/// All that a site's configuration says about where its links lead.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SiteMap {
    pub(crate) generator: Generator,
    /// The folder of its configuration.
    home: WorkspacePath,
    /// The files that it was read from.
    configuration: Vec<WorkspacePath>,
    flavor: Flavor,
    /// The first is the main one.
    contents: Vec<Content>,
    /// The folders whose files are published as they are.
    statics: Vec<WorkspacePath>,
    include_folders: Vec<WorkspacePath>,
    /// The files, or folders of scripts, that list its pages.
    navigation: Vec<WorkspacePath>,
    /// The path that it is published under, without slashes at its ends.
    base: String,
    /// Its public address, without the scheme.
    address: Option<String>,
    /// Routes that lead to others.
    redirects: Vec<(String, String)>,
    /// The routes at and below which the build makes pages of its own.
    generated: Vec<String>,
    /// The start of some pages' paths, and the pattern of their routes. The first that fits decides.
    permalinks: Vec<(String, String)>,
    /// The patterns, as an ignore file writes them, of the pages that the build leaves out.
    unpublished: Vec<String>,
    /// The codes of its languages, the default one first.
    languages: Vec<String>,
    options: SiteOptions,
}

/// What differs between two sites of one generator, or is too small to be a rule of its own.
#[derive(Clone, Debug, Default, PartialEq)]
struct SiteOptions {
    /// `other.md` becomes that page's route.
    follows_file_links: bool,
    /// So does `/sub/other.md`.
    follows_rooted_files: bool,
    /// The base is put before a link that starts with `/`.
    adds_base: bool,
    /// Routes end in `.html`, and not in `/`.
    has_html_routes: bool,
    /// `{{ }}` is filled in.
    has_templates: bool,
    /// A plugin writes whole folders of pages.
    generates_folders: bool,
    /// A theme or a plugin brings includes, assets or labels from outside the workspace.
    has_outside_parts: bool,
    /// A link hook or an extension of its own can give a bare word any meaning.
    has_own_code: bool,
    /// Another project's pages can be named without a prefix.
    has_foreign_pages: bool,
    /// A setting changes routes in a way that is not modelled, so none is respelled.
    has_unmodelled_routes: bool,
    /// Another changes the ids of headings so.
    has_unmodelled_ids: bool,
    /// Each section's title is a label.
    labels_sections: bool,
    /// A page that says it is a draft is left out.
    hides_drafts: bool,
    /// A link in HTML is left to the browser, even if it names a source file.
    leaves_html_alone: bool,
    /// A number at the start of a name stays in its route.
    keeps_numbers: bool,
    /// Capitals stay in its routes, where its generator would drop them.
    keeps_case: bool,
    /// A web framework's routes are those of its pages and its components.
    has_known_routes: bool,
}

/// A folder of pages.
#[derive(Clone, Debug, PartialEq)]
struct Content {
    folder: WorkspacePath,
    /// The start of its routes, without slashes at its ends.
    prefix: String,
    kind: Kind,
    /// The place of the content whose pages stand in for those that this one lacks.
    fallback: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Docs,
    /// Docs of an older version or in another language.
    Copy,
    Blog,
    /// Components, each of which is a page.
    Pages,
}

/// One file in a [`Content`].
struct Page<'a> {
    content: &'a Content,
    /// Its path below that folder.
    path: &'a str,
    facts: Option<&'a Facts>,
}

/// The seam between sites and each generator.
trait Router: Sync {
    /// The usual folder of its pages, from that of its configuration.
    fn usual_root(&self) -> &'static str;

    /// Fills in a site from the configuration in its home. It is `None` if that is no such site.
    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()>;

    /// A file's route from the site's base, if it is built as a page. Whether it ends in `/` matters.
    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String>;

    /// Whether that route takes in all that the page says of itself, so that a link may be given it.
    fn models_route_of(&self, _page: &Page<'_>) -> bool {
        true
    }

    /// The page that the generator's own name for one means.
    fn page_named(
        &self,
        _site: &SiteMap,
        _probe: &mut Probe<'_>,
        _origin: &Origin<'_>,
        _name: &str,
    ) -> Option<Outcome> {
        None
    }

    /// That name, where it is not the page's path.
    fn name(&self, _page: &Page<'_>) -> Option<String> {
        None
    }

    /// Whether a link to a page's source leads to that page, where such links do at all.
    fn follows_link(
        &self,
        _site: &SiteMap,
        _probe: &mut Probe<'_>,
        _from: &WorkspacePath,
        _to: &WorkspacePath,
    ) -> bool {
        true
    }
}

impl SiteMap {
    fn configure(&mut self, reader: &mut Reader<'_>) -> Option<()> {
        reader.read.clear();
        let configured = self.router().configure(self, reader);
        self.configuration = std::mem::take(&mut reader.read);
        configured
    }

    fn new(generator: Generator, home: &WorkspacePath) -> Option<Self> {
        let folder = home.join(generators::router(generator).usual_root())?;
        let (statics, include_folders, navigation, base, redirects, generated, permalinks) =
            Default::default();
        Some(Self {
            generator,
            home: home.clone(),
            configuration: Vec::new(),
            flavor: Flavor { generator: Some(generator), ..Flavor::default() },
            contents: vec![Content::new(folder, "", Kind::Docs)],
            statics,
            include_folders,
            navigation,
            base,
            address: None,
            redirects,
            generated,
            permalinks,
            unpublished: Vec::new(),
            languages: Vec::new(),
            options: SiteOptions { follows_file_links: true, ..SiteOptions::default() },
        })
    }

    pub(crate) fn root(&self) -> &WorkspacePath {
        &self.contents[0].folder
    }

    /// The folder of its configuration, if it has components of its own.
    pub(super) fn home(&self) -> &WorkspacePath {
        &self.home
    }

    /// Whether `[[name]]` is meant as a link here, by itself or through a common plugin.
    pub(super) fn has_wiki_links(&self) -> bool {
        matches!(self.generator, Generator::Obsidian | Generator::MkDocs | Generator::Jekyll)
    }

    /// Whether a setting or the generator itself makes heading ids in a way that is not modelled.
    pub(crate) fn has_unmodelled_ids(&self) -> bool {
        self.options.has_unmodelled_ids
            || matches!(
                self.generator,
                Generator::Docsify | Generator::Mintlify | Generator::GitBook
            )
    }

    /// Whether a vault is published, so that its notes have routes as well as names.
    pub(super) fn has_routes(&self) -> bool {
        !self.generated.is_empty()
    }

    /// Whether readers come to a page with no link: a home page, an error page or the navigation.
    pub(crate) fn starts_at(&self, page: &WorkspacePath) -> bool {
        let is_home = LanguageInfo::is_entry(page.name().trim_start_matches('_'));
        let is_at_the_top =
            self.content_of(page).is_some_and(|it| page.parent().as_ref() == Some(&it.folder));
        self.is_navigation(page) || (is_at_the_top && (is_home || page.name().starts_with("404.")))
    }

    /// Whether the build can put a page in a menu or a list of its own accord.
    pub(crate) fn lists_pages(&self, has_navigation: bool) -> bool {
        match self.generator {
            Generator::Obsidian | Generator::Sphinx | Generator::MdBook => false,
            Generator::Mintlify | Generator::Docsify => false,
            Generator::MkDocs | Generator::VitePress | Generator::GitBook => !has_navigation,
            _ => true,
        }
    }

    /// Whether its pages can import pieces that have no route.
    fn has_partials(&self) -> bool {
        matches!(
            self.generator,
            Generator::Docusaurus | Generator::Starlight | Generator::Framework
        )
    }

    fn router(&self) -> &'static dyn Router {
        generators::router(self.generator)
    }

    /// The innermost content that holds a file.
    fn content_of(&self, file: &WorkspacePath) -> Option<&Content> {
        let holding = self.contents.iter().rev().filter(|it| file.below(&it.folder).is_some());
        holding.max_by_key(|content| content.folder.as_str().len())
    }

    fn is_navigation(&self, file: &WorkspacePath) -> bool {
        self.navigation
            .iter()
            .any(|listing| file.below(listing).is_some_and(|rest| !rest.starts_with("theme/")))
    }

    /// How near this site is to a file that it reads. Of several sites, the nearest owns the file.
    fn claim(&self, file: &WorkspacePath) -> Option<(usize, bool)> {
        let is_at_home = file.below(&self.home).is_some();
        let is_partial = || {
            self.has_partials() && is_at_home && Language::of(file.name()) == Some(Language::Mdx)
        };
        match self.content_of(file) {
            _ if self.is_navigation(file) => Some((usize::MAX, is_at_home)),
            Some(content) => Some((content.folder.as_str().len(), is_at_home)),
            None => is_partial().then_some((self.home.as_str().len(), false)),
        }
    }
}

impl Content {
    fn new(folder: WorkspacePath, prefix: &str, kind: Kind) -> Self {
        Self { folder, prefix: prefix.trim_matches('/').into(), kind, fallback: None }
    }

    /// A route that starts from this content.
    fn route(&self, rest: &str) -> String {
        let rest = rest.trim_start_matches('/');
        if self.prefix.is_empty() { rest.into() } else { format!("{}/{rest}", self.prefix) }
    }
}

impl Page<'_> {
    /// Its folders, each with its `/`, and its name without the extension, if that is one of these.
    fn split(&self, extensions: &[&str]) -> Option<(&str, &str)> {
        let (stem, _) = self.path.rsplit_once('.').filter(|(_, it)| extensions.contains(it))?;
        Some(stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1)))
    }

    fn setting(&self, key: &'static str) -> Option<&str> {
        self.facts?.setting(key).next()
    }
}
