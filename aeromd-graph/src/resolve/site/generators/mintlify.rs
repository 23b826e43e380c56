use super::owned;
use crate::resolve::site::{Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Mintlify;

impl Router for Mintlify {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let file = reader.first(&site.home, &["docs.json", "mint.json"])?;
        let text = reader.text(&file)?;
        (text.contains("\"navigation\"") && text.contains("\"colors\"")).then_some(())?;
        site.navigation.push(file.clone());
        let config = reader.settings(Some(file), &site.home).values;
        for rule in config.get("redirects").items() {
            let pair = rule.get("source").text().zip(rule.get("destination").text());
            site.redirects.extend(pair.map(|(from, to)| (from.into(), to.into())));
        }
        site.generated = owned(&["llms.txt", "llms-full.txt", "sitemap.xml", "mcp"]);
        // The pages of an API's description have no files.
        let folders = config.anywhere("directory").filter_map(|it| it.text());
        let usual =
            ["openapi", "asyncapi"].iter().any(|it| text.contains(it)).then_some("api-reference");
        site.generated.extend(folders.chain(usual).map(String::from));
        // The first page is also the front page.
        site.redirects.push((String::new(), "sitemap.xml".into()));
        let options = &mut site.options;
        (options.follows_rooted_files, options.has_html_routes) = (true, true);
        Some(())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md", "mdx"])?;
        Some(format!("{folders}{}", if name == "index" { "" } else { name }))
    }

    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        _: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let found = site.page_at(probe, site.root(), name, &[".mdx", ".md", ""]);
        found.or_else(|| site.at_route(probe, name))
    }
}
