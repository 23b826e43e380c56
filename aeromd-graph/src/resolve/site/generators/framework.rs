use super::docusaurus::without_numbers;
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
        let text = file.and_then(|file| reader.text(&file)).unwrap_or_default().to_lowercase();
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
        (!contents.is_empty()).then(|| site.contents = contents)
    }

    /// Each framework has its own meaning for these settings.
    fn models_route_of(&self, page: &Page<'_>) -> bool {
        ["slug", "permalink"].into_iter().all(|key| page.setting(key).is_none())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md", "mdx"])?;
        let name = without_numbers(name);
        // A folder such as `(guides)` only groups pages.
        let is_group = |folder: &str| folder.starts_with('(') && folder.ends_with(")/");
        let folders: String = folders.split_inclusive('/').filter(|it| !is_group(it)).collect();
        Some(
            without_numbers(&folders) + if matches!(&*name, "index" | "page") { "" } else { &name },
        )
    }
}
