use aeromd_parse::data::Literal;
use aeromd_parse::site::Slugs;

use super::{address_of, base_of, dated, filled, owned};
use crate::resolve::site::routes::UNKNOWN_PART;
use crate::resolve::site::{Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Jekyll;

/// The extensions of the other files that are pages if they have frontmatter.
pub(in crate::resolve::site) const TEMPLATES: &[&str] =
    &["html", "json", "sass", "scss", "txt", "xml"];
const POSTS: &str = "_posts";
const KEPT_IN_TITLES: &str = "._~!$&'()+,;=@";

/// Each run of other signs than letters, digits and the `kept` ones is one hyphen.
fn slugified(name: &str, kept: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !kept.contains(c));
    Vec::from_iter(words.filter(|it| !it.is_empty())).join("-")
}

impl Router for Jekyll {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        // Jupyter Book and Hexo use the same name.
        reader.first(&home, &["_toc.yml", "scaffolds"]).is_none().then_some(())?;
        let file = reader.first(&home, &["_config.yml", "_config.yaml"]);
        let config = reader.settings(file, &home).values;
        let root = home.join(config.get("source").text().unwrap_or_default())?;
        site.include_folders
            .extend(root.join(config.get("includes_dir").text().unwrap_or("_includes")));
        site.contents[0].folder = root;
        site.base = base_of(config.get("baseurl").text().unwrap_or_default());
        site.address = address_of(config.get("url"), &site.base);
        site.flavor.slugs = Slugs::Typeset;
        site.options.has_templates = true;
        site.options.has_unmodelled_ids =
            config.get("kramdown.input").text().is_some_and(|it| it != "GFM")
                || config.get("markdown").text().is_some_and(|it| it != "kramdown");
        site.options.hides_drafts = !config.get("unpublished").is(true);
        site.options.has_outside_parts =
            ["theme", "remote_theme"].iter().any(|key| config.get(key).is_present());
        site.generated = owned(&["feed.xml", "sitemap.xml", "404"]);
        site.generated.extend(
            config
                .get("jekyll-archives")
                .is_present()
                .then(|| owned(&["tags", "categories", "tag", "category"]))
                .into_iter()
                .flatten(),
        );

        let style = match config.get("permalink").text().unwrap_or("date") {
            "date" => "/:categories/:year/:month/:day/:title:output_ext",
            "pretty" => "/:categories/:year/:month/:day/:title/",
            "none" => "/:categories/:title:output_ext",
            "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
            "weekdate" => "/:categories/:year/W:week/:short_day/:title:output_ext",
            own => own,
        };
        site.options.has_html_routes = !style.ends_with('/');
        let by_scope = |entry: &Literal| {
            let scope = entry.get("scope");
            let collection =
                scope.get("type").text().filter(|it| *it != "pages").map(|it| format!("_{it}"));
            let path = scope.get("path").text().map(String::from);
            let collection =
                collection.filter(|_| path.as_ref().is_none_or(|it| !it.starts_with('_')));
            Some((collection.or(path)?, entry.get("values.permalink").text()?.into()))
        };
        site.permalinks =
            config.get("defaults").items().iter().rev().filter_map(by_scope).collect();
        let usual = if site.options.has_html_routes {
            "/:collection/:path:output_ext"
        } else {
            "/:collection/:path/"
        };
        for (name, collection) in config.get("collections").entries() {
            let pattern = collection.get("permalink").text().unwrap_or(if name == "posts" {
                style
            } else {
                usual
            });
            site.permalinks.push((format!("_{name}"), pattern.into()));
        }
        site.permalinks.push((POSTS.into(), style.into()));
        Some(())
    }

    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let in_a_collection = page.path.starts_with('_') && page.facts.is_some();
        let other = page.split(&["txt"]).filter(|_| in_a_collection);
        let Some((folders, name)) = page.split(&["md", "markdown", "html"]).or(other) else {
            let stated = page.setting("permalink").map(|it| it.trim_start_matches('/').into());
            let sheet = page.split(&["sass", "scss"]).filter(|_| page.facts.is_some());
            return stated.or(sheet.map(|(folders, name)| format!("{folders}{name}.css")));
        };
        let (above, inside) = folders.split_at(folders.find("/_").map_or(0, |at| at + 1));
        let (collection, below) =
            inside.split_once('/').filter(|_| inside.starts_with('_')).unwrap_or(("", inside));
        let fits = |scope: &String| {
            if collection.is_empty() {
                !scope.starts_with('_') && page.path.starts_with(scope)
            } else {
                scope == collection
                    || (scope.starts_with('_') && page.path.starts_with(&format!("{scope}/")))
            }
        };
        let stated = page.setting("permalink").or(site
            .permalinks
            .iter()
            .find(|(scope, _)| fits(scope))
            .map(|(_, it)| it.as_str()));
        let usual = match name {
            _ if !collection.is_empty() => None,
            "index" => Some("/:folders/"),
            // A plugin makes a folder's page of a README that has no frontmatter.
            "README" if page.facts.is_none_or(|it| it.settings().next().is_none()) => {
                Some("/:folders/")
            }
            _ => Some(if site.options.has_html_routes { "/:path:output_ext" } else { "/:path/" }),
        };
        let (date, title) = dated(name)
            .filter(|_| collection == POSTS)
            .map_or((None, name), |(date, title)| (Some(date), title));
        let date = page.setting("date").and_then(dated).map(|it| it.0).or(date);
        let categories = ["categories", "category"]
            .into_iter()
            .flat_map(|key| page.facts.into_iter().flat_map(move |it| it.setting(key)));
        let categories: Vec<_> =
            above.split('/').chain(categories.flat_map(str::split_whitespace)).collect();
        filled(stated.or(usual)?, |token| {
            Some(match token {
                "year" => date?[0].into(),
                "month" => date?[1].into(),
                "day" => date?[2].into(),
                "short_year" => date?[0][2..].into(),
                "i_month" => date?[1].trim_start_matches('0').into(),
                "i_day" => date?[2].trim_start_matches('0').into(),
                "categories" => categories.join("/").to_lowercase(),
                "collection" => collection.trim_start_matches('_').into(),
                "folders" => below.into(),
                "path" => format!("{below}{name}"),
                "output_ext" => ".html".into(),
                "basename" => name.into(),
                "name" => slugified(name, "").to_lowercase(),
                "slug" => slugified(page.setting("slug").unwrap_or(title), "").to_lowercase(),
                "title" => slugified(page.setting("slug").unwrap_or(title), KEPT_IN_TITLES),
                _ => UNKNOWN_PART.into(),
            })
        })
    }

    /// The path of `link`, or the name of `post_url`.
    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        _: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        site.page_at(probe, site.root(), name, &[""]).or_else(|| {
            let post = *site.routes(probe).by_name.get(name.rsplit('/').next()?)?;
            Some(Outcome::resolved(post, site.rule()))
        })
    }

    fn name(&self, page: &Page<'_>) -> Option<String> {
        page.split(&["md", "markdown", "html"])
            .filter(|(folders, _)| folders.contains(POSTS))
            .map(|(_, name)| name.into())
    }
}
