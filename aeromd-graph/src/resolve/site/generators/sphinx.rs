use aeromd_core::LanguageInfo;
use aeromd_parse::{AnchorKind, Notation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{owned, strings_after};
use crate::index::FileId;
use crate::resolve::site::{Page, Reader, Router, SiteMap};
use crate::resolve::{Origin, Outcome, Probe};

pub(super) struct Sphinx;

const ENDINGS: &[&str] = &[".rst", ".md", ".ipynb", ".txt", ".py", ""];
const BUILT_IN: &[&str] = &["genindex", "modindex", "py-modindex", "search"];

/// The page that declares each label, in lower case.
struct Labels(FxHashMap<String, FileId>);

impl Router for Sphinx {
    fn usual_root(&self) -> &'static str {
        ""
    }

    fn configure(&self, site: &mut SiteMap, reader: &mut Reader<'_>) -> Option<()> {
        let home = site.home.clone();
        let (file, toc) = (reader.first(&home, &["conf.py"]), reader.first(&home, &["_toc.yml"]));
        // Settings are often built up step by step, so the text tells more than its literals do.
        let text = file.and_then(|file| reader.text(&file)).unwrap_or_default();
        let text: String =
            text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        let names = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let has_front_page =
            reader.first(&home, &["index.rst", "index.md", "contents.rst"]).is_some();
        (toc.is_some()
            || names(&["html_theme", "master_doc", "root_doc", "sphinx.ext"])
            || has_front_page && names(&["project", "extensions"]))
        .then_some(())?;

        site.navigation.extend(toc);
        let address = strings_after(&text, "html_baseurl").find_map(|it| it.split_once("://"));
        site.address = address.map(|it| it.1.trim_end_matches('/').into());
        site.flavor.has_default_role =
            strings_after(&text, "default_role").any(|it| matches!(it, "any" | "doc"));
        site.generated = owned(BUILT_IN);
        site.generated.extend(owned(&["_static", "_images", "_modules", "objects.inv"]));
        let options = &mut site.options;
        (options.has_html_routes, options.follows_rooted_files, options.has_templates) =
            (true, true, true);
        options.generates_folders =
            names(&["autosummary", "apidoc", "autoapi", "gallery", "autodoc2", "exhale"]);
        options.has_outside_parts = names(&["intersphinx_"]);
        options.has_foreign_pages = names(&["intersphinx_disabled_reftypes"]);
        let quoted = text
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .filter(|it| it.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let modules = quoted
            .take(100)
            .flat_map(|it| [".", "..", "_ext", "ext"].map(|folder| format!("{folder}/{it}.py")));
        let mut extensions =
            modules.filter_map(|it| home.join(&it)).filter(|_| names(&["sys.path"]));
        options.has_own_code = extensions.any(|file| {
            reader.text(&file).is_some_and(|source| {
                source.contains("def setup(")
                    && source.contains("add_directive")
                    && source.contains(".. _")
            })
        });
        options.has_unmodelled_ids = names(&["myst_heading_slug_func"]);
        options.labels_sections = names(&["autosectionlabel"]);
        Some(())
    }

    fn route(&self, _: &SiteMap, page: &Page<'_>) -> Option<String> {
        let (folders, name) = page.split(&["rst", "md", "ipynb"])?;
        Some(format!("{folders}{name}.html"))
    }

    fn page_named(
        &self,
        site: &SiteMap,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        name: &str,
    ) -> Option<Outcome> {
        let base = if name.starts_with('/') { site.root() } else { &origin.folder };
        site.page_at(probe, base, name, ENDINGS).or_else(|| {
            let is_foreign = name.contains(':')
                || BUILT_IN.contains(&name.trim_start_matches('/'))
                || (site.options.has_foreign_pages
                    && probe.find(base.join(name.split('/').next()?)?).is_none()
                    && name.contains('/'));
            (is_foreign || site.is_made_by_the_build(probe, &base.join(&format!("{name}.rst"))?))
                .then_some(Outcome::Unchecked)
        })
    }
}

/// The page that declares a label. If none does and it `can_be_foreign`, another project's may.
pub(in crate::resolve::site) fn label(
    site: &SiteMap,
    probe: &mut Probe<'_>,
    name: &str,
    can_be_foreign: bool,
) -> Option<Outcome> {
    let labels = probe.remember(site.subject(), |probe| labels(site, probe));
    let found = labels.0.get(&name.to_lowercase()).map(|&id| Outcome::resolved(id, site.rule()));
    let mut is_foreign = || {
        BUILT_IN.contains(&name)
            || could_be_elsewhere(site, probe, name)
            || is_in_a_docstring(site, probe, name)
    };
    found.or_else(|| (can_be_foreign && is_foreign()).then_some(Outcome::Unchecked))
}

/// What a Markdown link means that names no file: a document, a label or an object.
pub(in crate::resolve::site) fn any(
    site: &SiteMap,
    probe: &mut Probe<'_>,
    origin: &Origin<'_>,
    name: &str,
) -> Option<Outcome> {
    let is_name = !name.contains('/') && aeromd_core::Language::of(name).is_none();
    let is_object = is_name && name.contains('.') && !aeromd_core::is_binary_format(name);
    let found =
        Sphinx.page_named(site, probe, origin, name).or_else(|| label(site, probe, name, is_name));
    found.or(is_object.then_some(Outcome::Unchecked))
}

fn labels(site: &SiteMap, probe: &mut Probe<'_>) -> Labels {
    let (mut labels, mut pages) = (FxHashMap::default(), site.files(probe));
    pages.retain(|(_, page)| page.node.is_some());
    let (own, mut next) = (pages.len(), 0);
    while let Some(&(id, page)) = pages.get(next) {
        let facts = if site.options.labels_sections {
            probe.all_facts(page.path())
        } else {
            probe.facts(page.path())
        };
        let document =
            page.path().below(site.root()).and_then(|it| it.rsplit_once('.')).map_or("", |it| it.0);
        for anchor in facts.into_iter().flat_map(|facts| facts.anchors().all()) {
            let names: Vec<String> = match anchor.kind() {
                AnchorKind::Label => vec![anchor.id().into()],
                AnchorKind::Heading(_) if site.options.labels_sections => {
                    vec![anchor.text().into(), format!("{document}:{}", anchor.text())]
                }
                _ => Vec::new(),
            };
            for name in names {
                labels.entry(name.to_lowercase()).or_insert(id);
            }
        }
        // A page's labels include those of the files that it takes in from outside the site.
        let includes = facts
            .into_iter()
            .flat_map(|facts| facts.references())
            .filter(|it| next < own && it.kind() == aeromd_parse::ReferenceKind::Include);
        for include in includes {
            let found = site.included(
                probe,
                &Origin::new(page.path()),
                Notation::FilePath,
                include.target(),
            );
            let file = found.and_then(|it| probe.path_of(it.target()?));
            pages.extend(file.and_then(|file| probe.find(file)));
        }
        next += 1;
    }
    Labels(labels)
}

/// Whether a label could be another project's, an extension's, or in a page that cannot be read.
/// A site that writes `project:label`, and has hardly any unknown label without one, is taken to write it always.
fn could_be_elsewhere(site: &SiteMap, probe: &mut Probe<'_>, name: &str) -> bool {
    const HARDLY_ANY: usize = 5;
    struct Doubt(bool);
    let doubt = probe.remember(site.subject(), |probe| {
        let labels = probe.remember(site.subject(), |probe| labels(site, probe));
        let (mut names_projects, mut has_unread_page, mut unknown) =
            (false, false, FxHashSet::default());
        for (_, page) in
            site.files(probe).into_iter().filter(|(_, it)| LanguageInfo::is_page(it.path().name()))
        {
            has_unread_page |= page.node.as_ref().is_none_or(|node| node.parsed.version.is_none());
            for reference in
                probe.all_facts(page.path()).into_iter().flat_map(|facts| facts.references())
            {
                let target = reference.target().to_lowercase();
                match reference.notation() {
                    Notation::Label | Notation::PageName if labels.0.contains_key(&target) => {}
                    Notation::Label | Notation::PageName if target.contains(':') => {
                        names_projects = true
                    }
                    Notation::Label if !BUILT_IN.contains(&&*target) => {
                        drop(unknown.replace(target))
                    }
                    _ => {}
                }
            }
        }
        let is_explicit = names_projects && unknown.len() <= HARDLY_ANY;
        Doubt(has_unread_page || (site.options.has_outside_parts && !is_explicit))
    });
    doubt.0 || site.options.has_own_code || (site.options.has_outside_parts && name.contains(':'))
}

/// Docstrings become pages too. They are read only when a label is in no page.
fn is_in_a_docstring(site: &SiteMap, probe: &mut Probe<'_>, name: &str) -> bool {
    struct InDocstrings(Vec<String>);
    let root = site.home.root();
    let declared = probe.remember(&root, |probe| {
        let sources = probe
            .files_below(&root)
            .into_iter()
            .filter(|(_, it)| it.path().name().ends_with(".py"));
        let texts = sources.filter_map(|(_, source)| probe.text(source.path())?.ok());
        let label =
            |line: &str| Some(line.trim().strip_prefix(".. _")?.strip_suffix(':')?.to_lowercase());
        InDocstrings(
            texts.flat_map(|text| text.lines().filter_map(label).collect::<Vec<_>>()).collect(),
        )
    });
    declared.0.contains(&name.to_lowercase())
}
