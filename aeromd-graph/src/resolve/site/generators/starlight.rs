use aeromd_core::Order;
use aeromd_parse::data::Literal;
use aeromd_parse::site::Slugs;
use aeromd_parse::slug;

use super::{address_of, base_of, owned};
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Starlight;

impl Router for Starlight {
    fn usual_root(&self) -> &'static str {
        "src/content/docs"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        let file = reader.script(&home, "astro.config")?;
        let text = reader.text(&file).filter(|text| text.contains("@astrojs/starlight"))?;
        site.navigation.push(file.clone());
        let settings = reader.settings(Some(file), &home);
        let config = &settings.values;
        let source =
            home.join(&reader.value(&settings, config, "srcDir").unwrap_or("src".into()))?;
        let root = source.join("content/docs")?;
        site.contents = vec![
            Content::new(root.clone(), "", Kind::Docs),
            Content::new(source.join("pages")?, "", Kind::Pages),
        ];
        site.statics.extend(home.join(config.get("publicDir").text().unwrap_or("public")));
        site.base = base_of(&reader.value(&settings, config, "base").unwrap_or_default());
        site.address = address_of(config.get("site"), &site.base);
        site.options.hides_drafts = true;
        if !config.get("markdown.smartypants").is(false) {
            site.flavor.slugs = Slugs::Typeset;
        }
        site.options.follows_file_links =
            ["relative-markdown-links", "rehype-relative"].iter().any(|it| text.contains(it));
        site.generated =
            owned(&["sitemap-index.xml", "404", "llms.txt", "llms-full.txt", "llms-small.txt"]);
        for (from, to) in config.get("redirects").entries() {
            site.redirects.extend(
                to.text()
                    .or(to.get("destination").text())
                    .map(|to| (from.replace('[', ":"), to.replace('[', ":"))),
            );
        }

        let integrations = config.get("integrations");
        let plugins: Vec<_> = integrations.anywhere("plugins").collect();
        let stated = ["base", "output", "prefix"]
            .into_iter()
            .flat_map(|key| plugins.iter().flat_map(move |it| it.anywhere(key)));
        site.generated
            .extend(stated.filter_map(Literal::text).map(base_of).filter(|it| !it.is_empty()));
        let usual = [("starlight-blog", "blog"), ("starlight-typedoc", "api")]
            .into_iter()
            .filter(|(plugin, _)| text.contains(plugin));
        site.generated.extend(usual.map(|(_, route)| route.into()));

        // Each language has every page of the default one, whether or not it has a folder.
        let default = integrations
            .anywhere("defaultLocale")
            .find_map(Literal::text)
            .filter(|it| *it != "root");
        let mut languages: Vec<_> = integrations
            .anywhere("locales")
            .flat_map(Literal::entries)
            .map(|(name, _)| name)
            .collect();
        let default = default.filter(|_| !languages.contains(&"root"));
        languages.retain(|name| *name != "root");
        languages.order_by_key(|name| Some(*name) != default);
        let original = if default.is_some() { site.contents.len() } else { 0 };
        for name in &languages {
            let fallback = (Some(*name) != default).then_some(original);
            site.contents.push(Content {
                fallback,
                ..Content::new(root.join(name)?, &slug(name), Kind::Copy)
            });
        }
        if languages.is_empty() && integrations.anywhere("locales").next().is_some() {
            site.add_translations(reader, &root, "", 0);
        }
        Some(())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let is_pages = page.content.kind == Kind::Pages;
        let (folders, name) = page.split(if is_pages {
            &["md", "mdx", "astro", "html", "js", "ts"]
        } else {
            &["md", "mdx", "mdoc"]
        })?;
        if name.starts_with('_') {
            return None;
        }
        let path = if name == "index" { folders.into() } else { format!("{folders}{name}/") };
        Some(match page.setting("slug") {
            _ if is_pages => path,
            Some(own) => format!("{}/", own.trim_matches('/')),
            None => page.content.route(&path.split('/').map(slug).collect::<Vec<_>>().join("/")),
        })
    }

    /// A slug, which leaves out the language.
    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        _: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let mut originals = site.contents.iter().filter(|it| it.fallback.is_none());
        originals.find_map(|content| site.at_route(probe, &content.route(name)))
    }
}
