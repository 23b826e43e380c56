use aeromd_parse::data::{Literal, Value};

use super::{address_of, base_of, chosen_base, dated, owned};
use crate::resolve::site::reader::Settings;
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Docusaurus;

impl Router for Docusaurus {
    fn usual_root(&self) -> &'static str {
        "docs"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        let file = reader.script(&home, "docusaurus.config");
        let settings = reader.settings(file, &home);
        let config = &settings.values;
        let (presets, plugins) = (config.get("presets"), config.get("plugins"));
        site.base = chosen_base(config.get("baseUrl"));
        site.address = address_of(config.get("url"), &site.base);
        site.options.hides_drafts = true;
        let parser = config.anywhere("numberPrefixParser").next();
        site.options.keeps_numbers = parser.is_some_and(|it| it.is(false));
        site.options.has_unmodelled_routes =
            parser.is_some_and(|it| it.text().is_none() && !it.is(false) && !it.is(true));
        let statics = config.get("staticDirectories").items().iter().filter_map(Literal::path);
        site.statics = statics.chain(["static".into()]).filter_map(|it| home.join(&it)).collect();
        (site.options.adds_base, site.options.follows_rooted_files) = (true, true);
        site.options.has_html_routes = !config.get("trailingSlash").is(true);
        site.options.generates_folders =
            plugins.mentions(&["typedoc", "Typedoc", "openapi", "remote-content", "graphql"]);
        site.generated = owned(&["search", "sitemap.xml", "404", "llms.txt", "llms-full.txt"]);

        let absent = Literal::default();
        let instances = |part: &str| {
            let of_preset = presets
                .items()
                .iter()
                .flat_map(Literal::items)
                .map(|it| it.get(part))
                .find(|it| it.is_present());
            let name = format!("content-{part}");
            let of_plugins = plugins
                .items()
                .iter()
                .map(Literal::items)
                .filter(|it| it.first().is_some_and(|it| it.mentions(&[&name])));
            let all = std::iter::once(of_preset.unwrap_or(&absent))
                .chain(of_plugins.map(|it| it.get(1).unwrap_or(&absent)));
            all.filter(|options| !options.is(false)).collect::<Vec<_>>()
        };
        let usual = site.contents.remove(0);
        for options in instances("docs") {
            add_docs(site, reader, &settings, options);
        }
        if site.contents.is_empty() {
            site.contents.push(usual);
        }
        for (part, kind, folder, prefix) in
            [("blog", Kind::Blog, "blog", "blog"), ("pages", Kind::Pages, "src/pages", "")]
        {
            for options in instances(part) {
                let Some(folder) = home.join(&options.get("path").path().unwrap_or(folder.into()))
                else {
                    continue;
                };
                let content = Content::new(
                    folder,
                    options.get("routeBasePath").text().unwrap_or(prefix),
                    kind,
                );
                let lists =
                    ["tags", "page", "archive", "authors", "rss.xml", "atom.xml", "feed.json"];
                site.generated.extend(
                    lists.iter().filter(|_| kind == Kind::Blog).map(|it| content.route(it)),
                );
                site.redirects.extend(
                    (kind == Kind::Blog).then(|| (content.route(""), content.route("page"))),
                );
                site.contents.push(content);
                site.add_translations(
                    reader,
                    &home.join("i18n")?,
                    &format!("docusaurus-plugin-content-{part}"),
                    site.contents.len() - 1,
                );
            }
        }
        let own_routes = ["route", "routePath", "routeBasePath"].into_iter().flat_map(|key| {
            let others = plugins
                .items()
                .iter()
                .chain(presets.items())
                .filter(|it| !it.mentions(&["content-", "classic"]));
            others.flat_map(move |it| it.anywhere(key)).filter_map(Literal::text)
        });
        site.generated.extend(own_routes.map(base_of).filter(|it| !it.is_empty()));
        for rule in plugins.anywhere("redirects").flat_map(Literal::items) {
            let Some(to) = rule.get("to").text() else { continue };
            site.redirects.extend(rule.get("from").texts().map(|from| (from.into(), to.into())));
        }
        Some(())
    }

    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let is_pages = page.content.kind == Kind::Pages;
        let (folders, name) = page.split(if is_pages {
            &["md", "mdx", "js", "jsx", "ts", "tsx"]
        } else {
            &["md", "mdx"]
        })?;
        if page.path.split('/').any(|segment| segment.starts_with('_')) {
            return None;
        }
        let slug = page.setting("slug");
        let route = match page.content.kind {
            Kind::Pages => slug.map_or_else(
                || format!("{folders}{}", if name == "index" { "" } else { name }),
                String::from,
            ),
            Kind::Blog => slug.map_or_else(
                || {
                    let path = format!("{folders}{name}");
                    let path = path.trim_end_matches("/index");
                    let starts = path.match_indices('/').map(|it| it.0 + 1);
                    let post = [0].into_iter().chain(starts).find_map(|start| {
                        let (date, title) = dated(&path[start..])?;
                        Some(format!("{}/{}{title}", date.join("/"), &path[..start]))
                    });
                    post.unwrap_or(path.into())
                },
                String::from,
            ),
            Kind::Docs | Kind::Copy => {
                let is_index = ["index", "readme", folders.rsplit('/').nth(1).unwrap_or_default()]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(name));
                let without_numbers = |path: &str| match site.options.keeps_numbers {
                    true => path.into(),
                    false => without_numbers(path),
                };
                let folders = without_numbers(folders);
                match slug {
                    Some(slug) if slug.starts_with('/') => slug.into(),
                    Some(slug) => crate::resolve::site::routes::follow(&folders, slug)?,
                    None if is_index => folders,
                    None => {
                        folders
                            + &page
                                .setting("id")
                                .map_or_else(|| without_numbers(name), String::from)
                    }
                }
            }
        };
        let slash = if site.options.has_html_routes || route.ends_with('/') || route.is_empty() {
            ""
        } else {
            "/"
        };
        Some(page.content.route(&(route + slash)))
    }

    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        _: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let bare = if site.options.keeps_numbers { without_numbers(name) } else { name.into() };
        let found =
            site.routes(probe).by_name.get(&bare).map(|&id| Outcome::resolved(id, site.rule()));
        found.or_else(|| {
            site.is_made_by_the_build(probe, &site.root().join(&format!("{name}.md"))?)
                .then_some(Outcome::Unchecked)
        })
    }

    fn name(&self, page: &Page<'_>) -> Option<String> {
        let (folders, name) =
            page.split(&["md", "mdx"]).filter(|_| page.content.kind == Kind::Docs)?;
        Some(
            without_numbers(folders)
                + &page.setting("id").map_or_else(|| without_numbers(name), String::from),
        )
    }
}

/// Adds one instance of the docs plugin, with its versions and translations.
fn add_docs(
    site: &mut SiteMap,
    reader: &mut Reader<'_>,
    settings: &Settings,
    options: &Literal,
) -> Option<()> {
    let home = site.home.clone();
    let folder = home.join(&reader.value(settings, options, "path").unwrap_or("docs".into()))?;
    let prefix = reader.value(settings, options, "routeBasePath").unwrap_or("docs".into());
    let id = options.get("id").text().filter(|id| *id != "default");
    let own = |name: &str| id.map_or(name.into(), |id| format!("{id}_{name}"));
    let file = reader
        .first(&home, &[&own("versions.json")])
        .filter(|_| !options.get("disableVersioning").is(true));
    let versions = reader.settings(file, &home).values;
    let last = options.get("lastVersion").text().or(versions.texts().next()).unwrap_or("current");

    // A version that is no longer listed is still written as the site's pages are.
    let folders = reader.folders(&home.join(&own("versioned_docs"))?);
    let kept = folders.iter().filter_map(|it| it.name().strip_prefix("version-"));
    let unlisted = kept.filter(|version| versions.texts().all(|it| it != *version));
    for version in std::iter::once("current").chain(versions.texts()).chain(unlisted) {
        let usual = if version == last {
            ""
        } else if version == "current" {
            "next"
        } else {
            version
        };
        let path = options.get("versions").field(version).get("path").text().unwrap_or(usual);
        let (folder, kind, name) = match version {
            "current" => (folder.clone(), Kind::Docs, version.into()),
            _ => (
                home.join(&format!("{}/version-{version}", own("versioned_docs")))?,
                Kind::Copy,
                format!("version-{version}"),
            ),
        };
        let content = Content::new(folder, &format!("{}/{path}", prefix.trim_matches('/')), kind);
        site.generated.extend(["category", "tags"].map(|list| content.route(list)));
        site.contents.push(content);
        let plugin = id.map_or(String::new(), |id| format!("-{id}"));
        site.add_translations(
            reader,
            &home.join("i18n")?,
            &format!("docusaurus-plugin-content-docs{plugin}/{name}"),
            site.contents.len() - 1,
        );
    }

    let stem = options.get("sidebarPath").path().unwrap_or("sidebars.js".into());
    let sidebars = reader.script(&home, stem.rsplit_once('.').map_or(&*stem, |it| it.0))?;
    site.navigation.push(sidebars.clone());
    let text = reader.text(&sidebars)?;
    let (script, _) =
        aeromd_parse::data::literals(&text, aeromd_parse::Dialect::of(sidebars.name())?).ok()?;
    let is_index = |item: &&Literal| {
        matches!(item.value, Value::Table(_)) && item.get("type").text() == Some("generated-index")
    };
    let slugs = script.all().into_iter().filter(is_index).filter_map(|it| it.get("slug").text());
    for slug in slugs {
        let lists =
            site.contents.iter().map(|content| (content.route(slug), content.route("category")));
        site.redirects.extend(lists.collect::<Vec<_>>());
    }
    Some(())
}

/// A path without the `01-` that orders each segment. A date or a version keeps its numbers.
pub(super) fn without_numbers(path: &str) -> String {
    fn bare(segment: &str) -> &str {
        let rest = segment.trim_start_matches(|c: char| c.is_ascii_digit());
        let name = rest.trim_start().trim_start_matches(['-', '_', '.']).trim_start();
        let is_numbered =
            rest.len() < segment.len() && rest.trim_start().starts_with(['-', '_', '.']);
        let is_date = rest.get(1..).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        if is_numbered && !is_date && !name.is_empty() { name } else { segment }
    }
    path.split('/').map(bare).collect::<Vec<_>>().join("/")
}
