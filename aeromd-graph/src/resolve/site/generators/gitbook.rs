use crate::resolve::site::{Page, Reader, Router, SiteMap};

/// Its links name files, as GitHub's do. Its routes follow its table of contents, and are not modelled.
pub(super) struct GitBook;

impl Router for GitBook {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let file = reader.first(&site.home, &[".gitbook.yaml", ".gitbook.yml"]);
        let config = reader.settings(file, &site.home).values;
        let root = site.home.join(config.get("root").text().unwrap_or_default())?;
        let summary = config.get("structure.summary").text().unwrap_or("SUMMARY.md");
        site.navigation.extend(root.join(summary));
        site.contents[0].folder = root;
        site.options.follows_rooted_files = true;
        Some(())
    }

    fn route(&self, _: &SiteMap, _: &Page<'_>) -> Option<String> {
        None
    }
}
