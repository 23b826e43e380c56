use aeromd_core::WorkspacePath;
use aeromd_parse::data::Value;
use aeromd_parse::site::Slugs;

use super::{address_of, chosen_base, owned, pairs, strings_after};
use crate::resolve::site::{Page, Reader, Router, SiteMap};

pub(super) struct VitePress;

impl Router for VitePress {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let folder = site.home.join(".vitepress")?;
        let file =
            reader.script(&folder, "config").or_else(|| reader.script(&folder, "config/index"));
        let scripts = file.as_ref().map_or(String::new(), |it| with_imports(reader, it));
        let settings = reader.settings(file, &folder);
        let config = &settings.values;
        let root =
            site.home.join(&reader.value(&settings, config, "srcDir").unwrap_or_default())?;
        site.statics =
            [root.join("public"), site.home.join("public")].into_iter().flatten().collect();
        site.contents[0].folder = root;
        site.base = chosen_base(config.get("base"));
        site.address = address_of(config.get("sitemap.hostname"), &site.base);
        site.unpublished = config.get("srcExclude").texts().map(|it| format!("/{it}")).collect();
        site.navigation.push(folder);
        site.permalinks = pairs(config.get("rewrites")).collect();
        site.generated = owned(&["sitemap.xml", "404", "llms.txt", "llms-full.txt"]);
        site.generated.extend(
            config
                .get("buildEnd")
                .is_present()
                .then(|| owned(&["blog.rss", "feed.rss"]))
                .into_iter()
                .flatten(),
        );
        site.flavor.slugs = Slugs::VitePress;
        let options = &mut site.options;
        options.has_unmodelled_ids = scripts.contains("slugify");
        options.has_unmodelled_routes = matches!(config.get("rewrites").value, Value::Computed(..));
        (options.adds_base, options.follows_rooted_files, options.has_html_routes) =
            (true, true, true);
        Some(())
    }

    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let rewritten = site.permalinks.iter().find_map(|(from, to)| rewrite(from, to, page.path));
        let page = Page { path: rewritten.as_deref().unwrap_or(page.path), ..*page };
        let (folders, name) = page.split(&["md"])?;
        Some(if name == "index" { folders.into() } else { format!("{folders}{name}.html") })
    }
}

/// The text of a script, and of those that it imports from beside it.
fn with_imports(reader: &mut Reader<'_>, file: &WorkspacePath) -> String {
    let own = reader.text(file).unwrap_or_default();
    let stems = strings_after(&own, "from").filter(|it| it.starts_with("./"));
    let imported = stems.filter_map(|stem| {
        let script =
            reader.script(&file.parent()?, stem.trim_end_matches(".ts").trim_end_matches(".js"))?;
        reader.text(&script)
    });
    String::from_iter(imported) + &own
}

/// Applies a rule such as `packages/:name/src/:rest*` to `:name/:rest*`.
fn rewrite(from: &str, to: &str, path: &str) -> Option<String> {
    let (mut rest, mut values) = (path, Vec::new());
    for segment in from.split('/') {
        let takes_all = segment.ends_with(['*', '+', ')']);
        let (value, after) = rest.split_once('/').filter(|_| !takes_all).unwrap_or((rest, ""));
        (segment.starts_with([':', '(']) || segment == value).then_some(())?;
        values.push((segment, value));
        rest = after;
    }
    let value =
        |segment| values.iter().find(|(name, _)| *name == segment).map_or(segment, |it| it.1);
    rest.is_empty().then(|| to.split('/').map(value).collect::<Vec<_>>().join("/"))
}
