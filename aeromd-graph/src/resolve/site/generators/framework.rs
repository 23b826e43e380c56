use super::docusaurus::without_numbers;
use super::{base_of, strings_after};
use crate::resolve::site::translations::language_suffix;
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap};

/// Its files and assets are checked. A route is followed where it is its page's path, and is otherwise unchecked.
pub(super) struct Framework;

impl Router for Framework {
    fn usual_root(&self) -> &'static str {
        "content"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        let file =
            ["astro.config", "next.config"].iter().find_map(|stem| reader.script(&home, stem));
        let script = file.and_then(|file| reader.text(&file)).unwrap_or_default();
        let text = script.to_lowercase();
        let has_pages = ["astro", "nextra", "mdx"].iter().any(|it| text.contains(it));
        let pages = ["src/pages", "pages", "src/app", "app"].into_iter().filter(|_| has_pages);
        let folders = ["content", "src/content", "_posts"]
            .into_iter()
            .chain(pages)
            .filter_map(|it| reader.first(&home, &[it]));
        let contents: Vec<_> = folders.map(|folder| Content::new(folder, "", Kind::Docs)).collect();
        site.statics = ["public", "static"].iter().filter_map(|it| home.join(it)).collect();
        (
            site.options.follows_rooted_files,
            site.options.has_html_routes,
            site.options.has_templates,
        ) = (true, true, true);
        (!contents.is_empty()).then(|| site.contents = contents)?;
        if text.contains("nextra") || text.contains("fumadocs") {
            read_routes(site, reader, &script);
        }
        Some(())
    }

    /// Each framework has its own meaning for these settings.
    fn models_route_of(&self, page: &Page<'_>) -> bool {
        ["slug", "permalink"].into_iter().all(|key| page.setting(key).is_none())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md", "mdx"])?;
        let suffix = language_suffix(page.path).map_or(0, |it| it.len() + 1);
        let name = without_numbers(name.get(..name.len().saturating_sub(suffix))?);
        // A folder such as `(guides)` only groups pages.
        let is_group = |folder: &str| folder.starts_with('(') && folder.ends_with(")/");
        let folders: String = folders.split_inclusive('/').filter(|it| !is_group(it)).collect();
        let name = if matches!(&*name, "index" | "page") { "" } else { &name };
        Some(page.content.route(&(without_numbers(&folders) + name)))
    }
}

/// Nextra and Fumadocs give each page the route of its path, so one that is not there is missing.
fn read_routes(site: &mut SiteMap, reader: &mut Reader<'_>, script: &str) -> Option<()> {
    let (home, root) = (site.home.clone(), site.root().clone());
    let sources = Vec::from_iter(strings_after(script, "source"));
    let destinations = Vec::from_iter(strings_after(script, "destination"));
    let has_rules = ["redirects", "rewrites"].iter().any(|it| script.contains(it));
    site.options.has_known_routes = sources.len() == destinations.len()
        && (!has_rules || !(sources.is_empty() || script.contains(".map(")));
    let rules = sources.into_iter().zip(destinations);
    site.redirects.extend(rules.map(|(from, to)| (from.into(), to.into())));

    site.contents[0].prefix =
        strings_after(script, "contentDirBasePath").next().map_or(String::new(), base_of);
    let loader = ["lib/source", "src/lib/source", "app/source"];
    let loader = loader.iter().find_map(|stem| reader.script(&home, stem));
    let loader = loader.and_then(|it| reader.text(&it)).unwrap_or_default();
    if let Some(base) = strings_after(&loader, "baseUrl").next() {
        let docs = reader.first(&root, &["docs"]);
        site.contents.extend(docs.map(|it| Content::new(it, &base_of(base), Kind::Docs)));
    }
    let english = reader.first(&root, &["en", "en-US"])?;
    site.contents.push(Content::new(english, &site.contents[0].prefix.clone(), Kind::Docs));
    site.redirects.push(("en/:rest".into(), "/:rest".into()));
    site.add_translations(reader, &root, "", site.contents.len() - 1);
    Some(())
}
