use aeromd_core::{Order, WorkspacePath};
use aeromd_parse::data::{Literal, Value};
use aeromd_parse::site::Slugs;

use super::{address_of, base_of, dated, filled, owned, pairs};
use crate::resolve::markdown::search::search;
use crate::resolve::site::routes::UNKNOWN_PART;
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Hugo;

const FILES: &[&str] = &[
    "hugo.toml",
    "hugo.yaml",
    "hugo.yml",
    "hugo.json",
    "config.toml",
    "config.yaml",
    "config.yml",
];
pub(in crate::resolve::site) const ENDINGS: &[&str] =
    &["", ".md", "/index.md", "/_index.md", ".html", "/_index.html"];

/// The switches that change routes in ways that are not followed here.
const UNMODELLED: &[&str] = &["removePathAccents"];

/// A title as Hugo puts it in a path.
fn urlized(title: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || c.is_whitespace() || "._#+~-@/".contains(*c);
    let kept = String::from_iter(title.chars().filter(is_kept));
    kept.split_whitespace().fold(String::new(), |path, word| {
        let is_joined = path.is_empty() || path.ends_with('-') || word.starts_with('-');
        path + if is_joined { "" } else { "-" } + word
    })
}

/// Whether a page is only a resource of the `index.md` beside it or above it.
pub(in crate::resolve::site) fn is_in_a_bundle(
    site: &SiteMap,
    probe: &mut Probe<'_>,
    page: &WorkspacePath,
) -> bool {
    let is_inside = |it: &WorkspacePath| site.content_of(it).is_some_and(|own| own.folder != *it);
    let mut folders = page.ancestors().skip(1).take_while(is_inside);
    page.name().ends_with(".md")
        && !page.name().starts_with("index.")
        && folders.any(|it| probe.holds(&it, "index.md"))
}

impl Router for Hugo {
    fn usual_root(&self) -> &'static str {
        "content"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let (home, shared) = (site.home.clone(), site.home.join("config/_default")?);
        let file = reader.first(&home, FILES).or_else(|| reader.first(&shared, FILES))?;
        // Many programs have a `config.toml`.
        let is_hugos = file.name().starts_with("hugo")
            || reader.first(&home, &["content"]).is_some()
                && reader.text(&file)?.to_lowercase().contains("baseurl");
        let config = reader.settings(is_hugos.then_some(file)?.into(), &home).values;
        let mut part = |name: &str| {
            let file = reader.first(&shared, &[&format!("{name}.toml"), &format!("{name}.yaml")]);
            file.map_or_else(
                || config.get(name).clone(),
                |file| reader.settings(Some(file), &home).values,
            )
        };
        let (languages, module, permalinks, markup) =
            (part("languages"), part("module"), part("permalinks"), part("markup"));

        site.base = base_of(config.get("baseURL").text().unwrap_or_default());
        site.contents[0].folder =
            home.join(config.get("contentDir").text().unwrap_or("content"))?;
        let default = config.get("defaultContentLanguage").text().unwrap_or("en");
        let has_prefix = config.get("defaultContentLanguageInSubdir").is(true);
        let prefix = |language: &str| {
            if language == default && !has_prefix { String::new() } else { language.to_lowercase() }
        };
        site.contents[0].prefix = prefix(default);
        site.address = address_of(config.get("baseURL"), "");
        let others = languages.entries().map(|it| it.0).filter(|it| *it != default);
        site.languages = [default].into_iter().chain(others).map(str::to_lowercase).collect();
        let by_language = languages
            .entries()
            .filter_map(|(name, it)| Some((it.get("contentDir").text()?, name, "")));
        let mounts = module.get("mounts").items().iter().filter_map(|mount| {
            let language =
                mount.get("lang").text().or(mount.get("sites.matrix.languages").texts().next());
            Some((
                mount.get("source").text()?,
                language.unwrap_or(default),
                mount.get("target").text()?.strip_prefix("content")?,
            ))
        });
        let stated = by_language.chain(mounts).filter_map(|(folder, language, below)| {
            Some(Content::new(
                home.join(folder)?,
                &(prefix(language) + below),
                if language == default { Kind::Docs } else { Kind::Copy },
            ))
        });
        let mut stated: Vec<_> = stated.collect();
        stated.order_by_key(|content| content.kind != Kind::Docs);
        if stated.iter().any(|it| it.kind == Kind::Docs) {
            site.contents.clear();
        }
        site.contents.extend(stated);
        site.redirects.extend(has_prefix.then(|| (String::new(), prefix(default))));

        let themes = reader.folders(&home.join("themes")?);
        let has_hook = |folder: &WorkspacePath| {
            reader
                .first(
                    folder,
                    &[
                        "layouts/_default/_markup/render-link.html",
                        "layouts/_markup/render-link.html",
                    ],
                )
                .is_some()
        };
        let has_hook = themes.iter().chain([&home]).any(has_hook);
        let folders = config
            .get("staticDir")
            .texts()
            .chain(["static", "assets"])
            .filter_map(|it| home.join(it));
        site.statics =
            folders.chain(themes.iter().filter_map(|theme| theme.join("static"))).collect();
        let options = &mut site.options;
        options.has_outside_parts =
            config.get("theme").is_present() || module.get("imports").is_present();
        let embedded = markup.get("goldmark.renderHooks.link");
        let is_embedded =
            embedded.get("enableDefault").is(true) || embedded.mentions(&["always", "fallback"]);
        options.follows_file_links =
            has_hook || is_embedded || options.has_outside_parts || languages.entries().len() > 1;
        (options.follows_rooted_files, options.adds_base) =
            (options.follows_file_links, options.follows_file_links);
        (options.has_templates, options.has_html_routes) = (true, config.get("uglyURLs").is(true));
        options.has_own_code = has_hook;
        options.has_unmodelled_routes = UNMODELLED.iter().any(|it| config.get(it).is(true))
            || config.get("uglyURLs").entries().len() > 0
            || config.anywhere("cascade").any(|it| it.anywhere("url").next().is_some())
            || matches!(permalinks.value, Value::List(_))
            || languages.anywhere("permalinks").next().is_some();
        options.keeps_case = config.get("disablePathToLower").is(true);
        options.hides_drafts = !config.get("buildDrafts").is(true);
        let ids =
            ["autoHeadingIDType", "autoIDType"].map(|it| markup.get("goldmark.parser").get(it));
        options.has_unmodelled_ids =
            ids.iter().any(|it| it.text().is_some_and(|it| it != "github"));
        site.flavor.slugs = Slugs::Typeset;
        site.flavor.has_term_ids = markup.get("goldmark.parser.autoDefinitionTermID").is(true);
        site.permalinks = pairs(&permalinks).chain(pairs(permalinks.get("page"))).collect();
        let sections = pairs(permalinks.get("section"));
        site.permalinks.extend(sections.map(|(name, pattern)| (name + "/_index", pattern)));
        site.generated =
            owned(&["tags", "categories", "sitemap.xml", "index.xml", "404", "robots.txt"]);
        site.generated.extend(
            config
                .get("taxonomies")
                .entries()
                .filter_map(|(_, it)| Literal::text(it))
                .map(String::from),
        );
        Some(())
    }

    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md", "markdown", "html", "adoc", "org"])?;
        if let Some(url) = page.setting("url") {
            return Some(url.trim_start_matches('/').into());
        }
        let is_known = |code: &str| site.languages.contains(&code.to_lowercase());
        let (name, language) =
            name.rsplit_once('.').filter(|it| is_known(it.1)).unwrap_or((name, ""));
        let (above, own) = match name {
            "index" | "_index" => folders
                .trim_end_matches('/')
                .rsplit_once('/')
                .unwrap_or(("", folders.trim_end_matches('/'))),
            _ => (folders, name),
        };
        let slug = page.setting("slug").filter(|_| name != "_index");
        let title = || page.setting("title").map_or(UNKNOWN_PART.into(), urlized);
        let section = folders.split('/').next().unwrap_or_default();
        let key = if name == "_index" { format!("{section}/_index") } else { section.into() };
        let pattern = site.permalinks.iter().find(|it| it.0 == key).map(|it| it.1.as_str());
        let date = |part: usize| Some(dated(page.setting("date")?)?.0[part].to_owned());
        let value = |token: &str| match token {
            "year" => date(0),
            "month" => date(1),
            "day" => date(2),
            "section" => Some(section.into()),
            "sections" if name == "_index" && pattern.is_some() => Some(folders.into()),
            "sections" => Some(above.into()),
            "filename" | "contentbasename" => Some(own.into()),
            "slugorfilename" | "slugorcontentbasename" => Some(slug.unwrap_or(own).into()),
            "slug" => Some(slug.map_or_else(title, String::from)),
            "title" => Some(title()),
            _ => Some(UNKNOWN_PART.into()),
        };
        let mut route = filled(pattern.unwrap_or(":sections/:slugorfilename/"), value)?;
        if site.options.has_html_routes && name != "_index" && !route.ends_with(".html") {
            route = format!("{}.html", route.trim_end_matches('/'));
        }
        let parts = Vec::from_iter(route.split(UNKNOWN_PART).map(urlized));
        let mut route = parts.join(UNKNOWN_PART);
        if !site.options.keeps_case {
            route = route.to_lowercase();
        }
        let language = language.to_lowercase();
        let is_default = language.is_empty()
            || site.languages.first() == Some(&language)
            || language == page.content.prefix;
        Some(if is_default { page.content.route(&route) } else { format!("{language}/{route}") })
    }

    /// `ref` looks beside the page, from the top, and then for the name anywhere.
    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let own = site.content_of(origin.path).map(|content| &content.folder);
        let near = [&origin.folder].into_iter().filter(|_| !name.starts_with('/'));
        let mut folders =
            near.chain(own).chain(site.contents.iter().map(|content| &content.folder));
        let (bare, lower) = (name.trim_end_matches(".md"), name.to_lowercase());
        let found = folders.find_map(|folder| {
            [name, bare, &lower].iter().find_map(|it| site.page_at(probe, folder, it, ENDINGS))
        });
        found.or_else(|| site.at_route(probe, name)).or_else(|| {
            let names = [bare.into(), format!("{bare}/index.md"), format!("{bare}/_index.md")];
            let mut found = names
                .iter()
                .filter(|_| !name.starts_with('/'))
                .map(|it| search(probe, own.unwrap_or(site.root()), None, it));
            found
                .find(|it| !matches!(it, Outcome::Missing | Outcome::Outside))
                .map(|it| it.by(site.rule()).inexact(false))
        })
    }
}
