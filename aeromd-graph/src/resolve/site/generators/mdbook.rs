use std::collections::BTreeSet;

use aeromd_core::WorkspacePath;
use aeromd_parse::site::Slugs;

use super::{owned, pairs};
use crate::resolve::markdown::target::local_path;
use crate::resolve::site::routes::follow;
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap};
use crate::resolve::{Probe, has_scheme};

pub(super) struct MdBook;

/// The files that `SUMMARY.md` lists, which are all that is built.
struct Chapters(BTreeSet<WorkspacePath>);

impl Router for MdBook {
    fn usual_root(&self) -> &'static str {
        "src"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let file = reader.first(&site.home, &["book.toml"]);
        let config = reader.settings(file, &site.home).values;
        let root = site.home.join(config.get("book.src").text().unwrap_or("src"))?;
        site.navigation.extend(root.join("SUMMARY.md"));
        site.contents[0].folder = root;
        let html = config.get("output.html");
        let is_typeset = !html.get("smart-punctuation").is(false);
        site.flavor.slugs = if is_typeset { Slugs::Typeset } else { Slugs::GitHub };
        site.flavor.has_term_ids = !html.get("definition-lists").is(false);
        site.options.has_html_routes = true;
        site.options.follows_rooted_files = true;
        // A preprocessor can rewrite anything, and labels are what they most often supply.
        site.options.has_templates = config.get("preprocessor").is_present();
        site.options.has_outside_parts = site.options.has_templates;
        site.generated = owned(&["print", "toc", "404"]);
        for (from, to) in pairs(html.get("redirect")).filter(|(from, _)| !from.contains('#')) {
            let above = || "above:".into();
            let to = if has_scheme(&to) || to.starts_with('/') {
                to
            } else {
                follow(&from, &to).unwrap_or_else(above)
            };
            site.redirects.push((from, to));
        }
        // The books and loose chapters beside it are published with it.
        for folder in reader
            .folders(&site.home)
            .into_iter()
            .filter(|it| site.root().below(it).is_none())
            .collect::<Vec<_>>()
        {
            match reader
                .first(&folder, &["book.toml", "SUMMARY.md"])
                .as_ref()
                .map(WorkspacePath::name)
            {
                Some("book.toml") => site.generated.push(folder.name().into()),
                Some(_) => site.contents.push(Content::new(folder, "", Kind::Copy)),
                None => {}
            }
        }
        // The first chapter is also the front page.
        site.redirects.push((String::new(), "print".into()));
        Some(())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md"])?;
        Some(format!(
            "{folders}{}.html",
            if name.eq_ignore_ascii_case("readme") { "index" } else { name }
        ))
    }

    /// A link to `README.md` becomes one to `README.html`, which is not built.
    fn follows_link(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> bool {
        let chapters = probe.remember(site.subject(), |probe| {
            let summary = site.navigation.first().and_then(|file| probe.all_facts(file));
            let links = summary.into_iter().flat_map(|facts| facts.references());
            Chapters(links.filter_map(|link| site.root().join(&local_path(link)?)).collect())
        });
        let is_built = chapters.0.contains(to) && !to.name().eq_ignore_ascii_case("readme.md");
        is_built || !chapters.0.contains(from) || to.below(site.root()).is_none()
    }
}
