use crate::resolve::site::{Page, Reader, Router, SiteMap};

/// A vault has names, so [`search`](crate::resolve::markdown::search) resolves its links.
pub(super) struct Obsidian;

impl Router for Obsidian {
    fn usual_root(&self) -> &'static str {
        ""
    }

    /// Most vaults keep `.obsidian` out of their repository. Obsidian Publish's style sheet still
    /// shows one, and so does the ignore file of a repository that is no program.
    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = &site.home;
        let quartz = home.parent().and_then(|it| reader.script(&it, "quartz.config"));
        if quartz.is_some() && matches!(home.name(), "content" | "docs") && reader.exists(home) {
            site.generated = super::owned(&["tags", "static", "index.xml", "sitemap.xml"]);
            return Some(());
        }
        if reader.first(home, &[".obsidian"]).is_some() {
            return Some(());
        }
        let ignored = reader
            .text(&home.root().join(".gitignore")?)
            .is_some_and(|it| it.contains(".obsidian"));
        let manifests = aeromd_core::DiscoveryRules::default().manifests;
        let is_program = |reader: &mut Reader<'_>| {
            reader.first(home, &Vec::from_iter(manifests.iter().map(String::as_str))).is_some()
        };
        (ignored && !is_program(reader)).then_some(())
    }

    /// Only Quartz publishes a vault under routes.
    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md"]).filter(|_| site.has_routes())?;
        let path = format!("{folders}{name}").replace(' ', "-").replace('&', "-and-");
        Some(path.replace('%', "-percent").replace(['?', '#'], ""))
    }
}
