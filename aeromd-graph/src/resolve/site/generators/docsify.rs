use crate::resolve::site::{Page, Reader, Router, SiteMap};

pub(super) struct Docsify;

impl Router for Docsify {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let page = reader.text(&site.home.join("index.html")?)?;
        let (_, settings) = page.split_once("$docsify")?;
        (site.options.follows_rooted_files, site.options.has_html_routes) = (true, true);
        // An alias is a regular expression, of which the plain words are taken.
        let aliases = settings.split_once("alias").and_then(|it| it.1.split('}').next());
        for pattern in aliases.unwrap_or_default().split(['"', '\'']).skip(1).step_by(4) {
            let fixed = pattern.trim_start_matches(['.', '*', '?', '/']).split('(').next();
            let route = fixed.unwrap_or_default().trim_end_matches(".md").trim_matches('/');
            site.generated.extend((!route.is_empty()).then(|| route.into()));
        }
        Some(())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md"])?;
        Some(format!("{folders}{}", if name == "README" { "" } else { name }))
    }
}
