//! The table of a site's routes, and the way from a route to a file.

use std::sync::Arc;

use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_parse::data::Format;
use aeromd_parse::{Facts, Generator};
use rustc_hash::FxHashMap;

use super::translations::{is_english, is_language_code, language_suffix};
use super::{Content, Kind, Page, SiteMap, generators};
use crate::index::{FileId, Question, Record};
use crate::resolve::{Outcome, Probe, Rule, Step, has_scheme};

/// The most redirects and translations that one route is followed through.
const MOST_STEPS: usize = 8;

/// It stands in a route for what a token that is not modelled would give.
pub(super) const UNKNOWN_PART: &str = "[?]";

#[derive(Default)]
pub(super) struct Routes {
    /// By [`key`], each with its page and its own spelling.
    by_route: FxHashMap<String, (FileId, String)>,
    /// By the generator's own name for a page.
    pub(super) by_name: FxHashMap<String, FileId>,
    /// The routes of the lists that the build makes for folders.
    lists: Vec<String>,
    /// The routes below which a component makes pages from parameters.
    open_ended: Vec<String>,
    /// What is known of the start and the end of each route that has an [`UNKNOWN_PART`].
    partly_known: Vec<(String, String)>,
}

/// The form that the spellings of one route share.
fn key(route: &str) -> &str {
    let route = route.trim_matches('/');
    let route = route.strip_suffix(".html").unwrap_or(route);
    if route == "index" { "" } else { route.strip_suffix("/index").unwrap_or(route) }
}

/// The rest of a route, if it is `prefix` or lies below it.
pub(super) fn below<'a>(route: &'a str, prefix: &str) -> Option<&'a str> {
    let rest = route.strip_prefix(prefix)?;
    if prefix.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Follows a relative URL from a route, unless it climbs above the base.
pub(super) fn follow(route: &str, relative: &str) -> Option<String> {
    let folder = route.rsplit_once('/').map_or("", |(folder, _)| folder);
    Some(WorkspacePath::of_root(0, 1).join(folder)?.join(relative)?.to_string())
}

impl SiteMap {
    /// A name for it among remembered values.
    pub(super) fn subject(&self) -> String {
        format!("{:?} {} {}", self.generator, self.home, self.root())
    }

    pub(super) fn rule(&self) -> Rule {
        Rule::of(self.generator)
    }

    pub(super) fn page<'a>(
        &'a self,
        file: &'a WorkspacePath,
        facts: Option<&'a Facts>,
    ) -> Option<Page<'a>> {
        let content = self.content_of(file)?;
        Some(Page { content, path: file.below(&content.folder)?, facts })
    }

    /// The route of a file, which need not exist.
    pub(super) fn route_of(&self, probe: &mut Probe<'_>, file: &WorkspacePath) -> Option<String> {
        self.router().route(self, &self.page(file, probe.facts(file))?)
    }

    /// The files of all its contents, each once.
    pub(super) fn files<'a>(&self, probe: &mut Probe<'a>) -> Vec<(FileId, &'a Record)> {
        let own = |content: &Content| {
            let mut files = probe.files_below(&content.folder);
            files.retain(|(_, record)| self.content_of(record.path()) == Some(content));
            files
        };
        self.contents.iter().flat_map(own).collect()
    }

    pub(super) fn routes(&self, probe: &mut Probe<'_>) -> Arc<Routes> {
        probe.remember(self.subject(), |probe| {
            let (mut routes, mut aliases) = (Routes::default(), Vec::new());
            for (id, record) in self.files(probe) {
                let file = record.path();
                let template = self.template_facts(probe, file);
                let facts =
                    if record.node.is_some() { probe.facts(file) } else { template.as_ref() };
                let Some(page) = self.page(file, facts) else { continue };
                routes.lists.extend(self.category_route(probe, &page, file));
                let Some(route) = self.router().route(self, &page) else { continue };
                let route = match language_suffix(file.name()) {
                    Some(code) if self.generator == Generator::Framework && !is_english(code) => {
                        format!("{code}/{route}")
                    }
                    _ => route,
                };
                let folded = self.folded(key(&route));
                let known_ends =
                    folded.split_once(UNKNOWN_PART).zip(folded.rsplit_once(UNKNOWN_PART));
                match (known_ends, route.split_once('[')) {
                    (Some(((start, _), (_, end))), _) => {
                        routes.partly_known.push((start.into(), end.into()))
                    }
                    (None, Some((fixed, _))) => routes.open_ended.push(fixed.into()),
                    (None, None) => {}
                }
                if let Some(name) = self.router().name(&page) {
                    routes.by_name.entry(name).or_insert(id);
                }
                let has_aliases = matches!(self.generator, Generator::Hugo | Generator::Obsidian);
                let alias_key = if has_aliases { "aliases" } else { "redirect_from" };
                for alias in facts.into_iter().flat_map(|facts| facts.setting(alias_key)) {
                    let from =
                        if alias.starts_with('/') { "" } else { route.trim_end_matches('/') };
                    aliases.extend(
                        [follow(from, alias), follow("", alias)]
                            .into_iter()
                            .flatten()
                            .map(|alias| (alias, id)),
                    );
                }
                if known_ends.is_none() {
                    routes.by_route.entry(folded).or_insert((id, route));
                }
            }
            for (alias, id) in aliases {
                routes.by_route.entry(self.folded(key(&alias))).or_insert((id, alias));
            }
            routes
        })
    }

    /// The route that a `_category_` file gives to the list of its folder.
    fn category_route(
        &self,
        probe: &mut Probe<'_>,
        page: &Page<'_>,
        file: &WorkspacePath,
    ) -> Option<String> {
        let format = Format::of(file.name()).filter(|_| file.name().starts_with("_category_."))?;
        let settings = format.read(&probe.text(file)?.ok()?).value;
        let slug = settings.get("link.slug").text()?;
        let from = if slug.starts_with('/') { "" } else { page.path };
        Some(page.content.route(&follow(from, slug)?))
    }

    /// The frontmatter of a template, which is no node.
    fn template_facts(&self, probe: &mut Probe<'_>, file: &WorkspacePath) -> Option<Facts> {
        let extensions = match self.generator {
            Generator::Jekyll => generators::jekyll::TEMPLATES,
            Generator::Hugo => &["html"],
            _ => &[],
        };
        let (_, extension) = file.name().rsplit_once('.')?;
        let text = extensions.contains(&extension).then(|| probe.text(file)?.ok())??;
        let is_page = text.starts_with("---") || text.starts_with("+++");
        is_page.then(|| {
            self.flavor.scan(&text, aeromd_parse::Dialect::Markdown, probe.budgets.frontmatter)
        })
    }

    fn folded(&self, route: &str) -> String {
        if self.generator == Generator::Hugo { route.to_lowercase() } else { route.into() }
    }

    /// What is published at a route from the base.
    pub(in crate::resolve) fn at_route(
        &self,
        probe: &mut Probe<'_>,
        route: &str,
    ) -> Option<Outcome> {
        let (routes, mut route) = (self.routes(probe), route.trim_start_matches('/').to_owned());
        for _ in 0..MOST_STEPS {
            probe.trace(|| Step::Route(format!("/{route}")));
            if let Some((id, own)) = routes.by_route.get(&self.folded(key(&route))) {
                let names_a_file = route.ends_with(".html") && !route.ends_with("index.html");
                let is_inexact = (own.ends_with('/') && names_a_file) || key(own) != key(&route);
                return Some(Outcome::resolved(*id, self.rule()).inexact(is_inexact));
            }
            if let Some(found) = self.published_file(probe, &route) {
                return Some(found);
            }
            let redirected =
                self.redirects.iter().find_map(|(from, to)| redirect(from, to, &route));
            match redirected.or_else(|| self.untranslated(&route)) {
                Some(next) if has_scheme(&next) => return Some(Outcome::External),
                Some(next) if next.contains([':', '$']) => return Some(Outcome::Unchecked),
                Some(next) => route = next.split(['#', '?']).next()?.trim_start_matches('/').into(),
                None => break,
            }
        }
        let is_open = |fixed: &String| route.starts_with(fixed) && !fixed.is_empty();
        let is_made = self.generated.iter().any(|prefix| below(key(&route), key(prefix)).is_some());
        let folded = self.folded(key(&route));
        let could_be_it = |(start, end): &(String, String)| {
            folded.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
        };
        (is_made
            || routes.lists.iter().any(|it| key(it) == key(&route))
            || routes.open_ended.iter().any(is_open)
            || routes.partly_known.iter().any(could_be_it)
            || self.could_generate(probe, &route))
        .then_some(Outcome::Unchecked)
    }

    /// Where the source of a route would be.
    fn places(&self, route: &str) -> Vec<WorkspacePath> {
        let contents = self.contents.iter().filter(|it| it.kind != Kind::Pages);
        let in_contents = contents.filter_map(|it| it.folder.join(below(route, &it.prefix)?));
        self.statics.iter().filter_map(|folder| folder.join(route)).chain(in_contents).collect()
    }

    fn is_static(&self, file: &WorkspacePath) -> bool {
        self.statics.iter().any(|folder| file.below(folder).is_some())
    }

    /// A file that is published as it is.
    fn published_file(&self, probe: &mut Probe<'_>, route: &str) -> Option<Outcome> {
        let is_source =
            |file: &WorkspacePath| LanguageInfo::is_page(file.name()) && !self.is_static(file);
        let spellings = [route.into(), format!("{route}/index.html"), format!("{route}.html")];
        let mut places =
            spellings.iter().flat_map(|it| self.places(it)).filter(|it| !is_source(it));
        let found = places.find_map(|path| probe.file(&path, self.rule()));
        // Hugo makes a list of each folder at the top.
        let is_section = self.generator == Generator::Hugo && !key(route).contains('/');
        found.or_else(|| {
            Some(Outcome::at(
                probe.find(self.root().join(route).filter(|_| is_section)?)?,
                self.rule(),
            ))
        })
    }

    /// The route in the language that a translation falls back to.
    fn untranslated(&self, route: &str) -> Option<String> {
        let translated =
            self.contents.iter().filter_map(|it| Some((it.fallback?, below(route, &it.prefix)?)));
        let (original, rest) = translated.min_by_key(|(_, rest)| rest.len())?;
        Some(self.contents[original].route(rest))
    }

    fn could_generate(&self, probe: &mut Probe<'_>, route: &str) -> bool {
        let name = route.rsplit('/').next().unwrap_or_default();
        let is_asset = name.contains('.') && !name.ends_with(".html");
        let ending = if route.ends_with('/') { "/index.md" } else { ".md" };
        let source = if is_asset { route.into() } else { format!("{}{ending}", key(route)) };
        let flat = self.places(&format!("{}.md", key(route))).into_iter().filter(|_| !is_asset);
        let is_themes = self.options.has_outside_parts
            && [".css", ".js", ".xml"].iter().any(|it| name.ends_with(it));
        let places = self
            .places(&source)
            .into_iter()
            .chain(flat)
            .filter(|it| is_asset || self.content_of(it).is_some());
        is_themes
            || (self.generator == Generator::Framework
                && !is_asset
                && !(self.options.has_known_routes && self.could_only_be_a_page(probe, route)))
            || places.collect::<Vec<_>>().iter().any(|file| self.is_made_by_the_build(probe, file))
    }

    /// Whether a route would be in a folder of pages, and no component has its name.
    fn could_only_be_a_page(&self, probe: &mut Probe<'_>, route: &str) -> bool {
        let name = key(route).rsplit('/').next().unwrap_or_default();
        let places = self.places(key(route));
        let mut folders =
            places.iter().filter(|it| !self.is_static(it)).filter_map(|it| it.parent());
        let is_named = |probe: &mut Probe<'_>, ending: &str| {
            let name = format!("{name}{ending}");
            let mut all = probe.under(Question::Ending(&name));
            all.any(|(_, it)| {
                it.path().below(&self.home).is_some() && !LanguageInfo::is_page(it.path().name())
            })
        };
        // A component such as `[tag]` takes any name, and `[...path]` is what shows the pages.
        let parent = key(route).strip_suffix(name).unwrap_or_default();
        let is_open = |probe: &mut Probe<'_>, top: &str| {
            let folder = self.home.join(&format!("{top}/{parent}"));
            let mut inside =
                folder.iter().flat_map(|it| probe.under(Question::Children(it.as_str())));
            inside.any(|(_, it)| {
                let name = it.path().name();
                name.starts_with('[')
                    && !name.contains("...")
                    && !matches!(name, "[lang]" | "[locale]")
            })
        };
        !name.is_empty()
            && !["app", "pages", "src/app", "src/pages"].iter().any(|it| is_open(probe, it))
            && !is_language_code(name)
            && folders.any(|it| probe.find(&it).is_some())
            && !["", ".js", ".jsx", ".ts", ".tsx"].iter().any(|it| is_named(probe, it))
    }

    /// Whether the repository shows that a file which is not there is written before the site is built.
    pub(super) fn is_made_by_the_build(&self, probe: &mut Probe<'_>, file: &WorkspacePath) -> bool {
        let has_no_folder = |probe: &mut Probe<'_>| {
            probe.with_stem(file.split().0.into()).next().is_none()
                && self.content_of(file).is_some()
                && !self.is_static(file)
        };
        probe.would_be_ignored(file) || (self.options.generates_folders && has_no_folder(probe))
    }
}

/// Where a rule sends a route. `*` or `:name` takes the rest of it.
fn redirect(from: &str, to: &str, route: &str) -> Option<String> {
    let Some(wildcard) = from.find(['*', ':', '(']) else {
        return (key(from) == key(route)).then(|| to.into());
    };
    // A rule for every route is a fallback page, which mends no link.
    let fixed = Some(from[..wildcard].trim_start_matches('/')).filter(|fixed| !fixed.is_empty())?;
    let rest = route.strip_prefix(fixed).or((key(route) == key(fixed)).then_some(""))?;
    // A rule such as `/docs/:path*.md` takes only the routes that end so.
    let ending = from[wildcard..].rsplit_once("*.").map_or("", |it| it.1);
    route.ends_with(ending.trim_end_matches(')')).then_some(())?;
    let is_simple = !from[wildcard..].contains('/') && !has_scheme(to);
    Some(
        to.split_once([':', '$'])
            .filter(|_| is_simple)
            .map_or(to.into(), |(start, _)| format!("{start}{rest}")),
    )
}
