use aeromd_parse::data::Literal;
use aeromd_parse::site::Slugs;

use super::{address_of, base_of, owned, pairs};
use crate::resolve::site::{Content, Kind, Page, Reader, Router, SiteMap, is_language_code};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct MkDocs;

/// Its own, and those of its two successors.
const FILES: &[&str] =
    &["mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "zensical.toml", "zensical.yml"];

impl Router for MkDocs {
    fn usual_root(&self) -> &'static str {
        "docs"
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        let file = reader.first(&home, FILES);
        let own = reader.settings(file, &home);
        let parent = own.values.get("INHERIT").text().and_then(|path| home.join(path));
        let inherited = reader.settings(parent, &home);
        // A translation that takes all from its original is a part of that site.
        if is_language_code(home.name())
            && inherited.file.ancestors().nth(2) == home.parent()
            && inherited.file != home
        {
            return None;
        }
        let layers = [own.values.get("project"), &own.values, &inherited.values];
        let get = |key: &str| {
            layers
                .iter()
                .map(|it| it.get(key))
                .find(|it| it.is_present())
                .unwrap_or(layers[0].get(key))
        };
        let (extensions, plugins) = (get("markdown_extensions"), get("plugins"));
        let is_zensical = own.file.name().starts_with("zensical") && !extensions.is_present();

        let root = home.join(get("docs_dir").text().unwrap_or("docs"))?;
        site.contents[0].folder = root.clone();
        site.base = base_of(get("site_url").text().unwrap_or_default());
        site.address = address_of(get("site_url"), "");
        let patterns = ["exclude_docs", "draft_docs"].into_iter().filter_map(|it| get(it).text());
        let patterns =
            patterns.flat_map(str::lines).map(|it| it.split('#').next().unwrap_or(it).trim());
        site.unpublished = patterns.filter(|it| !it.is_empty()).map(String::from).collect();
        site.statics.extend(get("theme").get("custom_dir").text().and_then(|it| home.join(it)));
        site.navigation = FILES.iter().filter_map(|it| home.join(it)).collect();
        site.navigation.extend(root.join("SUMMARY.md"));
        let stated = extensions
            .anywhere("base_path")
            .chain(plugins.anywhere("include_dir"))
            .flat_map(Literal::texts);
        let folders = stated.flat_map(|it| [home.join(it), home.root().join(it)]).flatten();
        // The working folder is the home, or the top of the repository with `-f`.
        site.include_folders = folders.chain([home.clone(), home.root()]).collect();

        site.flavor.has_snippets = is_zensical || extensions.mentions(&["snippets"]);
        site.flavor.has_brace_includes = extensions.mentions(&["mdx_include", "markdown_include"]);
        let has_macros = plugins.mentions(&["macros", "markdownextradata", "jinja"])
            || extensions.mentions(&["macros"]);
        site.flavor.has_tag_includes = plugins.mentions(&["include-markdown"]);
        site.flavor.has_hooks = has_macros || get("hooks").is_present();
        site.flavor.slugs = slugs(extensions);
        let separator = extensions.anywhere("toc").find_map(|it| it.get("separator").text());
        site.flavor.word_separator =
            separator.and_then(|it| it.chars().next()).filter(|&it| it != '-');

        let options = &mut site.options;
        options.has_html_routes = get("use_directory_urls").is(false);
        options.follows_rooted_files = get("validation").mentions(&["relative_to_docs"]);
        options.has_unmodelled_ids =
            extensions.anywhere("slugify").next().is_some() && site.flavor.slugs == Slugs::Ascii;
        options.adds_base = options.follows_rooted_files;
        options.leaves_html_alone =
            !own.file.name().starts_with("zensical") && !options.has_html_routes;
        options.has_templates = site.flavor.has_hooks;
        options.generates_folders = get("hooks").is_present()
            || plugins.mentions(&[
                "gen-files",
                "autoapi",
                "api-autonav",
                "multirepo",
                "monorepo",
                "gallery",
                "doxy",
                "coverage",
            ]);
        options.has_outside_parts = plugins.mentions(&["autorefs", "mkdocstrings"])
            || extensions.anywhere("auto_append").next().is_some();
        site.generated = owned(&["sitemap.xml", "search", "404", "objects.inv"]);
        site.generated.extend(plugins.mentions(&["blog"]).then(|| {
            plugins.anywhere("blog_dir").find_map(Literal::text).unwrap_or("blog").into()
        }));
        site.generated.extend(
            plugins
                .mentions(&["llmstxt"])
                .then(|| owned(&["llms.txt", "llms-full.txt"]))
                .into_iter()
                .flatten(),
        );
        for (from, to) in plugins.anywhere("redirect_maps").flat_map(pairs) {
            let route = |path: &str| {
                self.route(site, &Page { content: &site.contents[0], path, facts: None })
            };
            let to = route(to.split('#').next().unwrap_or_default()).unwrap_or(to);
            site.redirects.extend(route(&from).map(|from| (from, to)));
        }

        if is_language_code(home.name()) {
            site.add_translations(reader, &home.parent()?, root.below(&home)?, 0);
        } else if plugins.anywhere("docs_structure").any(|it| it.text() == Some("folder")) {
            let is_default = |language: &&Literal| language.get("default").is(true);
            let default = plugins.anywhere("languages").flat_map(Literal::items).find(is_default);
            let original =
                root.join(default.and_then(|it| it.get("locale").text()).unwrap_or("en"))?;
            site.contents.push(Content::new(original, "", Kind::Docs));
            site.add_translations(reader, &root, "", 1);
        }
        Some(())
    }

    fn route(&self, site: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["md", "markdown", "ipynb"])?;
        Some(page.content.route(&match name {
            "index" | "README" => folders.into(),
            _ if site.options.has_html_routes => format!("{folders}{name}.html"),
            _ => format!("{folders}{name}/"),
        }))
    }

    /// An entry of `nav`, which can also be a folder.
    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let docs = site.contents.iter().filter(|it| it.kind == Kind::Docs).map(|it| &it.folder);
        let bases: Vec<_> =
            if origin.path.name().starts_with('.') { vec![&origin.folder] } else { docs.collect() };
        let places: Vec<_> = bases.iter().filter_map(|base| base.join(name)).collect();
        let found =
            places.iter().find_map(|place| Some(Outcome::at(probe.find(place)?, site.rule())));
        found
            .or_else(|| probe.file(places.first()?, site.rule()))
            .or_else(|| site.at_route(probe, name))
            .or_else(|| {
                site.is_made_by_the_build(
                    probe,
                    &places.first()?.join(if name.contains('.') { "" } else { "index.md" })?,
                )
                .then_some(Outcome::Unchecked)
            })
    }
}

/// The `toc` extension names its function by a YAML tag, or in TOML by a text or an `object`.
fn slugs(extensions: &Literal) -> Slugs {
    let mut tocs = extensions.anywhere("toc").chain(extensions.anywhere("markdown.extensions.toc"));
    match tocs.next().map(|toc| toc.get("slugify")) {
        Some(function) if function.mentions(&["pymdownx.slugs"]) => {
            Slugs::Pymdownx { keeps_case: !function.mentions(&["lower", "uslugify"]) }
        }
        Some(function) if function.mentions(&["slugify_unicode"]) => Slugs::Unicode,
        _ => Slugs::Ascii,
    }
}
